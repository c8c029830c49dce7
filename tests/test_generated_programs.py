"""The laws of well-formed programs on a few seeds. `python -m tools.programs` tries more."""

from collections import Counter

import pytest

from carina_analysis.ide.completion.items import Completions, Item, Kind
from carina_analysis.ide.hover.hover import Hover
from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.syntax.formatter import Replacement
from carina_analysis.workspace.inputs import Inputs
from carina_analysis.workspace.reporter import Reporter
from tools.programs import laws
from tools.programs.apply import ApplyError, apply, changes
from tools.programs.demands import BrokenLawError
from tools.programs.generator import Program, generate
from tools.programs.project import Project

SEEDS = range(3)

CHECKS = {
    laws.no_errors: {"plan with changes", "plan without changes"},
    laws.ticks_are_earned: {"tick by value", "tick by proof", "no tick"},
    laws.offered_names_resolve: {"variable", "reference", "function"},
    laws.formatting_changes_nothing: {"file changed"},
    laws.incremental_equals_batch: {"edit that changes diagnostics", "hover", "diagnostics and plans"},
    laws.secrets_stay_hidden: {"hover near a secret", "plan near a secret", "check near a secret"},
    laws.late_errors_were_unchecked: {"late error"},
    laws.renames_only_move: {"moves", "no moves", "refused"},
    laws.refactorings_only_move: {
        "refactor.extract.module: Extract a module",
        "inlined again",
        "applied and inlined again",
        "refactor.extract: Extract the value into a",
        "refactor.extract: Extract the value into a wherever it is repeated",
        "refactor.extract: Extract the value into an argument of the module",
        "refactor.inline: Inline",
        "refactor.inline: Inline the call of",
        "refactor.move: Move into the module of",
        "refactor.move: Move to",
        "refactor.move: Move to a new file",
        "refactor.rewrite.loop: Fold the resources into a loop",
        "refactor.rewrite.loop: Name the instances by not by number",
        "refactor.rewrite: Give the loop a",
        "refactor.rewrite: Give the resource a",
        "moves",
        "moves without the state",
        "refused",
    },
}
"""The kinds of check that each law must have made, or it would hold for want of cases."""


@pytest.mark.parametrize("law", [*laws.ANY_TIME, *laws.ONCE_DEPLOYED], ids=lambda law: law.__name__)
def test_law(law, tmp_path):
    counts = Counter()
    for seed in SEEDS:
        project = Project.create(tmp_path / str(seed), generate(seed))
        if law in laws.ONCE_DEPLOYED or seed % 2:
            project.deploy()
        counts += laws.check(law, project, seed)
    assert CHECKS[law] <= counts.keys()


def test_a_seed_decides_its_program():
    assert generate(1) == generate(1) != generate(2)


def test_programs_use_the_whole_language():
    text = "".join(text for seed in range(10) for text in generate(seed).files.values())
    forms = ["\nfor ", "= for ", "\nif (", "\nfn ", " >> ", " |> ", " ?? ", 'source = "${', "= wait ", "upstream_state"]
    assert [form for form in forms if form not in text] == []


def small(directory, text):
    schema = {name: content for name, content in generate(0).files.items() if not name.endswith(".crn")}
    return Project.create(directory, Program(schema | {"app/main.crn": text}, ("app",)))


def kinds(project):
    return sorted(f"{effect.kind} {effect.subject.name}" for effect in changes(project.plan("app")))


BEFORE = """
let lan = acme.net.Lan { key = 'one' }
let host = acme.net.Host { lan = lan.id note = "in ${lan.id}" size = 1 }
let spare = acme.net.Host { key = 'spare' }
let many = for (i, alias) in lan.aliases { acme.net.Host { note = alias } }
"""


@pytest.mark.parametrize(
    ("old", "new", "planned"),
    [
        ("size = 1", "size = 2", ["update host"]),
        ("size = 1", "", ["update host"]),
        ("lan = lan.id", "lan = 'lan-9'", ["create host", "delete host"]),
        ("let spare = acme.net.Host { key = 'spare' }", "", ["delete spare"]),
        ("let spare", "moved { from = acme.net.Host 'spare' to = acme.net.Host 'kept' } let kept", ["move kept"]),
    ],
)
def test_apply_carries_out_each_kind_of_change(tmp_path, old, new, planned):
    project = small(tmp_path, BEFORE)
    project.deploy()
    assert kinds(project) == []
    assert [each.subject.name for each in project.plan("app").addresses.resources][-2:] == ["many[0]", "many[1]"]
    project.write({project.directory / "app/main.crn": BEFORE.replace(old, new)})
    assert kinds(project) == planned
    project.deploy()
    assert kinds(project) == []


def test_apply_gives_up_on_a_value_that_never_arrives(tmp_path):
    project = small(tmp_path, "let lan = acme.net.Lan { note = env('NOTE') }")
    with pytest.raises(ApplyError, match="stays in the plan"):
        apply(project.workspace, project.directory / "app")


VICTIM = """
let lan = acme.net.Lan { key = 'one' }
let word = 'red'
let host = acme.net.Host { slug = lan.label note = word password = secret('hushhush') }
"""


def offer_a_stranger(workspace, path, offset):
    return Completions([(Item("stranger", Kind.VARIABLE, None), (offset - 1, offset))])


def format_wrongly(workspace, path):
    return [Replacement(0, len(VICTIM), VICTIM.replace("red", "blue"))]


def rename_without_moving(workspace, path, offset, new):
    return {path: [Rewrite(path, 0, len(VICTIM), VICTIM.replace("let host", "let other"))]}


@pytest.mark.parametrize(
    ("law", "owner", "name", "fault"),
    [
        (laws.ticks_are_earned, laws, "hover", lambda *_: Hover(0, 0, "✓", "✓")),
        (laws.offered_names_resolve, laws, "complete", offer_a_stranger),
        (laws.formatting_changes_nothing, laws, "format_file", format_wrongly),
        (laws.renames_only_move, laws, "rename", rename_without_moving),
        (laws.secrets_stay_hidden, laws, "document_symbols", lambda _, path: path.read_text()),
        (laws.late_errors_were_unchecked, Reporter, "unchecked", lambda *_: []),
        (laws.incremental_equals_batch, Inputs, "disk_changed", lambda *_: None),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_law_notices_a_fault(law, owner, name, fault, tmp_path, monkeypatch):
    project = small(tmp_path, VICTIM)
    if law in laws.ONCE_DEPLOYED:
        project.deploy()
    laws.check(law, project, 0)
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(BrokenLawError):
        laws.check(law, project, 0)
