"""What later protocols add, from a schema to a verdict."""

from itertools import product

import pytest

from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.verdicts import PROVEN
from tests import projects
from tests.providers.builders import STRING, attribute, field, resource, struct, write


def string(identity=None, pattern=None, own=None):
    def layer(regex):
        return {"pattern": {"regex": regex, "mode": {"kind": "full"}}} if regex else {}

    return {"type": "String", "identity_layer": {"identity": identity, **layer(pattern)}, "member_layer": layer(own)}


def edges(*pairs):
    return [{"source": f"demo.{source}", "sink": f"demo.{sink}"} for source, sink in pairs]


@pytest.fixture
def check(tmp_path):
    def check(text, *attributes, edges=(), **keys):
        write(tmp_path / "schemas", {"resources": [resource(*attributes, **keys)], "assignability_edges": edges})
        return projects.check(tmp_path, text, schemas=(tmp_path / "schemas",), catalog=False)

    return check


def test_the_patterns_of_both_layers_hold_and_an_identity_vouches_only_for_its_own(check):
    check(
        """
        let a = demo.net.Thing { both = 'ab' }
        demo.net.Thing { both = 'a1' }    # error: [constraint-violation]
        demo.net.Thing { both = 'bb' }    # error: [constraint-violation]
        demo.net.Thing { member = a.out } # unchecked: [after-apply]
        demo.net.Thing { both = a.like }
        """,
        attribute("both", string("demo.Name", "[a-z]+", "a.*")),
        attribute("member", string("demo.Name", None, "a.*")),
        attribute("out", string("demo.Name", "[a-z]+"), read_only=True),
        attribute("like", string("demo.Name", "[a-z]+", "a.*"), read_only=True),
    )


def test_a_map_has_a_length(check):
    check(
        """
        let a = demo.net.Thing { few = { a = 'x' } }
        demo.net.Thing { few = {} }                   # error: [constraint-violation]
        demo.net.Thing { few = { a = 'x', b = 'y' } } # error: [constraint-violation]
        demo.net.Thing { few = a.any }                # unchecked: [after-apply]
        """,
        attribute("few", {"type": "map", "key": STRING, "inner": STRING, "length": [1, 1]}),
        attribute("any", {"type": "map", "key": STRING, "inner": STRING}, read_only=True),
    )


def test_the_items_of_a_unique_list_differ(check):
    check(
        """
        let a = demo.net.Thing { set = ['x', 'X'] }
        demo.net.Thing { bag = ['x', 'x'] }
        demo.net.Thing { set = ['x', a.id, 'x'] }                           # error: [constraint-violation]
        demo.net.Thing { pairs = [{ a = 'x', b = 'y' }, { b = 'y', a = 'x' }] } # error: [constraint-violation]
        demo.net.Thing { set = [a.id] }
        demo.net.Thing { set = ['x', a.id] }                                # unchecked: [after-apply]
        demo.net.Thing { set = a.out }                                      # unchecked: [after-apply]
        """,
        attribute("id", read_only=True),
        attribute("set", {"type": "list", "element_type": STRING, "elements": "unique"}),
        attribute("bag", {"type": "list", "element_type": STRING, "elements": "allow_duplicates"}),
        attribute("out", {"type": "list", "element_type": STRING}, read_only=True),
        attribute("pairs", {"type": "list", "element_type": struct("P", field("a"), field("b")), "elements": "unique"}),
    )


def test_edges_chain_in_one_direction(check):
    check(
        """
        let a = demo.net.Thing {}
        demo.net.Thing { b = a.a }
        demo.net.Thing { c = a.a }
        demo.net.Thing { a = a.c } # error: [identity-mismatch]
        demo.net.Thing { d = a.a } # error: [identity-mismatch]
        exports {
          wide: demo.C = a.a
        }
        """,
        *(attribute(name, string(f"demo.{name.upper()}")) for name in "abcd"),
        edges=edges(("A", "B"), ("B", "C")),
    )


def test_proofs_stay_transitive_across_providers_with_different_edges(tmp_path):
    names = ["A", "B", "C", "x.Y.B", "x.Y.C"]
    thing = resource(*(attribute(name, string(f"demo.{name}")) for name in names))
    declared = {"p": edges(("A", "B"), ("B", "A")), "q": edges(("B", "C")), "r": edges(("A", "x.Y.C")), "s": []}
    files = [write(tmp_path, {"resources": [thing], "assignability_edges": e}, name) for name, e in declared.items()]
    schemas = Schemas(files, catalog=False)
    types = {f.type for name in declared for f in schemas.provider(name).resource("net.Thing", False).body.fields}
    proven = {(a, b) for a, b in product(types, repeat=2) if judge(a, b) == PROVEN}
    assert any(a.identity.kind != b.identity.kind for a, b in proven)
    assert all((a, d) in proven for (a, b), (c, d) in product(proven, repeat=2) if b == c)


def test_a_malformed_edge_is_reported_and_spares_the_provider(tmp_path):
    path = write(tmp_path, {"resources": [resource()], "assignability_edges": [{"from": "a"}]})
    schemas = Schemas([path], catalog=False)
    assert ["edge is malformed" in problem.message for problem in schemas.problems] == [True]
    assert schemas.provider("demo").resource("net.Thing", False)
