"""A bug of ours costs one statement."""

import pytest

from carina_analysis.semantics.evaluate.expressions import literals
from carina_analysis.semantics.names import resolver
from carina_analysis.syntax import tree
from carina_analysis.workspace.planning import plan_directory
from tests import acme
from tests.projects import project


def fail_on_poison(monkeypatch, owner, name):
    usual = getattr(owner, name)

    def failing(first, node):
        if isinstance(node, tree.String) and node.constant == "poison":
            raise KeyError("hunter2")
        return usual(first, node)

    monkeypatch.setattr(owner, name, failing)


@pytest.fixture(params=[(literals, "string"), (resolver._Resolver, "_expression")], ids=["evaluator", "resolver"])
def poisoned(request, monkeypatch):
    fail_on_poison(monkeypatch, *request.param)


def test_the_statement_is_reported_and_its_users_are_spared(poisoned, check):
    report = check("""
    let text = 'poison'                    # error: [internal-error]
    fn broken(x) { [x, 'poison'] }         # error: [internal-error]
    let m = use { source = './m' }
    let instance = m { size = 1 }
    acme.net.Host { name = text  note = broken(instance.out) }
    acme.net.Lan { cidr = 'x' }            # error: [constraint-violation]
    #- /m/main.crn
    arguments {
      size: Int
      name: String = 'poison'              # error: [internal-error]
    }
    attributes { out = name }
    """)
    assert not any("hunter2" in diagnostic.message for diagnostic in report.diagnostics)


def test_no_plan_leaves_the_statement_out(poisoned, tmp_path):
    made = project(tmp_path, "let lan = acme.net.Lan { zone = 'poison' }" + acme.files())
    plan = plan_directory(made.workspace, made.root)
    assert not plan.effects and "carina-ls failed" in plan.errors[0].message


def test_mending_the_statement_clears_it(poisoned, tmp_path):
    made = project(tmp_path, "let text = 'poison'\nlet size = length(text)")
    assert made.codes() == ["internal-error"]
    made.type("main.crn", "poison", "water")
    assert made.codes() == []
