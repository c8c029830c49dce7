"""Laws that hold along seeded histories of edits."""

import json
import sys
from graphlib import TopologicalSorter
from random import Random

import msgspec
import pytest

from carina_analysis.plan import model as m
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.text import as_text
from tests.plan.cloud import outline, row

NAMES = "abcdefgh"


def configuration(random):
    """The order of dependency is drawn anew each time, so edits also reverse dependencies."""
    lines, earlier = [], []
    for name in random.sample(NAMES, random.randint(3, len(NAMES))):
        choices = {
            "zone": random.choice(["'x'", "'x'", "'y'"]),
            "mode": random.choice(["open", "shut"]),
            "labels": str(random.sample(NAMES, 2)),
            "actions": random.choice(["'p'", "['p', 'q']"]),
            "tags": f"{{ {random.choice('AB')} = 'x' }}",
            "rules": f"[{{ port = {random.randint(1, 2)} }}, {{ port = 3, open = true }}]",
        }
        choices |= {key: f"{random.choice(earlier)}.id" for key in ("parent", "peer") if earlier}
        body = [f"{key} = {value}" for key, value in choices.items() if random.random() < 0.6]
        directives = [f"depends_on = [{random.choice(earlier or [name])}]", "create_before_destroy = true"]
        body.append("directives {\n" + "\n".join(each for each in directives if random.random() < 0.2) + "\n}")
        lines.append(f"let {name} = acme.net.Lan {{\n" + "\n".join(body) + "\n}")
        earlier.append(name)
    return "\n".join(random.sample(lines, len(lines)))


def assert_lawful(plan):
    shown = as_json(plan)
    TopologicalSorter({effect["id"]: effect["after"] for effect in shown["effects"]}).prepare()
    assert json.loads(json.dumps(shown)) == shown
    # The exports for a root's consumers are values of a state, which no format shows.
    plan = msgspec.structs.replace(plan, next_exports=None)
    fields = [field for field in msgspec.structs.fields(m.Plan) if field.name != "next_exports"]
    data = json.loads(msgspec.json.encode(plan))
    revived = m.Plan(**{field.name: msgspec.convert(data[field.name], field.type) for field in fields})
    assert (revived, as_json(revived), as_text(revived)) == (plan, shown, as_text(plan))


@pytest.mark.parametrize("seed", range(25))
def test_a_plan_is_acyclic_survives_json_and_leaves_nothing_to_do(cloud, seed):
    random = Random(seed)
    for _ in range(4):
        plan = cloud.apply(configuration(random))
        assert plan.effects
        assert_lawful(plan)
        assert outline(cloud.plan()) == []


@pytest.mark.parametrize("seed", range(25))
def test_a_plan_is_acyclic_whatever_dependencies_the_state_claims(cloud, seed):
    random = Random(seed)
    old = [{"key": "k", "identifier": "old", "attributes": {}, "dependency_bindings": random.sample(NAMES, 2)}]
    cloud.store(
        *[row("Lan", n, {"zone": "x"}, dependency_bindings=random.sample(NAMES, 3), deposed=old) for n in NAMES]
    )
    plan = cloud.plan(configuration(random))
    assert_lawful(plan)
    assert as_text(plan).count("acme.net.Lan") == len(outline(plan))


def test_every_kind_of_effect_survives_json(cloud):
    cloud.store(*[row("Lan", name) for name in ("old", "kept", "gone", "edited", "again[0]")], exports={"x": 1})
    plan = cloud.plan("""
        let image = read acme.net.Image {}
        let a = acme.net.Lan { tags = { '$secret' = image.id } }
        let ready = wait a { until = a.mode == open }
        let edited = acme.net.Lan { peer = ready.id }
        let each = for port in a.ports { acme.net.Lan { size = port } }
        let again = for port in a.ports { acme.net.Lan { size = port } }
        moved {\n from = acme.net.Lan 'old'\n to = acme.net.Lan 'new'\n}
        removed { from = acme.net.Lan 'kept' }
        import {\n to = acme.net.Lan 'found'\n id = 'x'\n}
    """)
    assert len({effect.kind for effect in plan.effects}) == 10
    assert plan.effects[1].attributes == {"tags": {"$$secret": {"$unknown": "image.id"}}}
    assert_lawful(plan)


def test_work_and_output_grow_linearly_along_a_chain_of_replacements(cloud):
    def cost(length):
        cloud.store(
            *[row("Lan", f"r{n}", {"parent": f"id-r{n - 1}"}, dependency_bindings=[f"r{n - 1}"]) for n in range(length)]
        )
        text = "".join(f"let r{n} = acme.net.Lan {{ parent = r{n - 1}.id }}\n" for n in range(1, length))
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            plan = cloud.plan("let r0 = acme.net.Lan { parent = 'new' }\n" + text)
            size = len(as_text(plan)) + len(json.dumps(as_json(plan)))
        finally:
            sys.setprofile(None)
        assert m.summary(plan)["replace"] == length
        return len(calls), size

    assert all(long < 4.5 * short for short, long in zip(cost(300), cost(1200), strict=True))
