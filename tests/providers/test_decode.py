import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carina_analysis.providers.decode import BAD, decode_resource, decode_type
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identity import Identity
from carina_analysis.typesystem.patterns import pattern_matches
from tests.providers.builders import STRING, attribute, field, ref, resource, struct, union

ID = Identity("demo", ("net", "Thing"), "Id")
INT = {"type": "Int"}


def decode(node):
    return decode_resource(node, "demo", "a test")


def custom(name, base, **keys):
    return {"type": "custom", "name": name, "base": base, **keys}


def layered(tag, identity_layer, member_layer):
    return {"type": tag, "identity_layer": identity_layer, "member_layer": member_layer}


def pattern(regex, kind):
    return {"regex": regex, "mode": {"kind": kind}}


BASELINE = [
    ({"type": "String", "identity": "", "length": [None, None], "validate": 1, "new": 2}, t.STRING),
    (
        {"type": "String", "identity": str(ID), "pattern": "^a", "length": [None, 9]},
        t.Str(ID, "^a", t.Bounds(0, 9)),
    ),
    (
        {"type": "String", "to_dsl": {"type": "StripSuffix", "value": "."}},
        t.Str(transform=t.Transform("StripSuffix", ".")),
    ),
    ({"type": "String", "to_dsl": {"type": "Rot13", "value": 13}}, t.STRING),
    ({"type": "Int", "range": [None, 2**63 - 1]}, t.Int(range=t.Bounds(None, 2**63 - 1))),
    ({"type": "Float", "identity": str(ID), "range": [0.5, 1]}, t.Float(ID, t.Bounds(0.5, 1))),
    ({"type": "Bool"}, t.BOOL),
    ({"type": "Duration"}, t.DURATION),
    (
        {
            "type": "string_enum",
            "name": "Id",
            "namespace": "demo.net.Thing",
            "values": ["A"],
            "dsl_aliases": [["A", "a"]],
        },
        t.Enum(ID, ("A",), (("A", "a"),)),
    ),
    ({"type": "string_enum", "values": ["a"], "namespace": None}, t.Enum(Identity("", (), ""), ("a",))),
    (
        {"type": "custom_enum", "name": "Id", "namespace": "demo.net.Thing", "base": STRING}
        | {"dsl_transform": {"type": "ReplaceTable", "value": [["-1", "all"]]}},
        t.Enum(ID, None, transform=t.Transform("ReplaceTable", table=(("-1", "all"),))),
    ),
    ({"type": "list", "element_type": INT, "ordered": False, "length": [1, 2]}, t.List(t.INT, t.Bounds(1, 2), False)),
    ({"type": "map", "key": STRING, "inner": INT}, t.Map(t.STRING, t.INT)),
    (union(INT, union(STRING, INT)), t.Union((t.INT, t.STRING))),
    (struct("S", field("a", required=True)), t.Struct((t.Field("a", t.STRING),), "S")),
]
LEGACY = [
    ({"type": "list", "inner": INT}, t.List(t.INT)),
    (
        custom(
            str(ID),
            custom("Inner", {"type": "String", "pattern": "base"}, pattern="inner", length=[1, 2]),
            length=[3, 4],
        ),
        t.Str(ID, "inner", t.Bounds(3, 4)),
    ),
    (custom("", {"type": "String", "identity": "Own", "pattern": "own", "length": [1, 2]}), t.STRING),
    (custom("", STRING, to_dsl={"type": "HyphenToUnderscore"}), t.Str(transform=t.Transform("HyphenToUnderscore"))),
    (custom(str(ID), INT, length=[1, 5]), t.Int(ID, t.Bounds(1, 5))),
    (custom(str(ID), {"type": "Float", "range": [0, 1]}, length=[1, 5]), t.Float(ID)),
    (custom("L", {"type": "list", "inner": INT, "length": [7, 8]}, length=[1, 5]), t.List(t.INT, t.Bounds(1, 5))),
]
LATE = [
    (layered("String", {}, {}), t.STRING),
    (
        layered("String", {"identity": str(ID), "length": [1, 32]}, {"length": [2, None]}),
        t.Str(ID, None, t.Bounds(2, 32)),
    ),
    (layered("String", {}, {"pattern": pattern("b", "substring")}), t.Str(pattern="b")),
    (
        layered("String", {"pattern": pattern("a", "substring")}, {"pattern": pattern("b", "full")}),
        t.Str(pattern="a", own_pattern="^(?:b)$"),
    ),
    (layered("Int", {"identity": str(ID), "range": [1, 99]}, {"range": [None, 20]}), t.Int(ID, t.Bounds(1, 20))),
    (
        {
            "type": "reference",
            "identity": {"provider": "demo", "segments": ["net", "Thing"], "kind": "Id"},
            "length": [1, 5],
        },
        t.Str(ID, None, t.Bounds(1, 5)),
    ),
]


@pytest.mark.parametrize(("node", "expected"), BASELINE + LEGACY + LATE)
def test_types(node, expected):
    assert decode_type(node) == expected


def test_a_full_pattern_matches_only_whole_values():
    lifted = decode_type(layered("String", {"pattern": pattern("a|b", "full")}, {}))
    assert [text for text in ("a", "b", "ab", "ax", "xb", "a\n") if pattern_matches(lifted.pattern, text)] == ["a", "b"]


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"type": "string"}, "unknown type tag `string`"),
        ("String", "an object with a `type` tag"),
        (None, "an object with a `type` tag"),
        (ref("Nowhere"), "`Nowhere` is not among"),
        (custom("C", {"type": "Bool"}), "cannot be based on `Bool`"),
        ({"type": "string_enum"}, "missing required field `values`"),
        ({"type": "String", "length": [1]}, "length"),
        ({"type": "Int", "range": [2, 1]}, "minimum 2 is above the maximum 1"),
        ({"type": "String", "pattern": pattern("a", "fuzzy")}, "fuzzy"),
        (union(), "no members"),
        (struct("S", {"required": True}), "a field of `S` has no name"),
    ],
)
def test_a_faulty_node_is_unknown_and_spares_its_neighbours(node, cause):
    decoded = decode(resource(attribute("outer", struct("S", field("bad", node), field("good")))))
    fields = decoded.resource.body.by_name["outer"].type.by_name
    assert (fields["bad"].type, fields["good"].type) == (BAD, t.STRING)
    [(place, message)] = decoded.faults
    assert place == ("outer", "bad")
    assert cause in message


def test_containers_outlive_their_contents():
    assert decode_type({"type": "list", "element_type": {"type": "new"}}) == t.List(BAD)
    assert decode_type({"type": "map", "key": INT, "inner": INT}) == t.Map(BAD, t.INT)
    assert decode_type(union(INT, {"type": "new"})) == t.Union((t.INT, BAD))
    assert decode_type(struct("S", field("a"), field("a", INT))).fields == (t.Field("a", BAD, t.Mode.OPTIONAL),)


def test_flags():
    flags = {"create_only": True, "write_only": True, "removable": False, "block_name": "rule", "provider_name": "A"}
    node = attribute("a", required=True, default={"k": [False]}, deferred_populate=True, description="Words.", **flags)
    a, b, c = decode(resource(node, attribute("b", read_only=True), attribute("c", default=False))).resource.body.fields
    assert a == t.Field("a", t.STRING, default='{"k":[false]}', late=True, description="Words.", **flags)
    assert (b.mode, c.mode, c.default) == (t.Mode.PROVIDER_SET, t.Mode.OPTIONAL, "false")


@pytest.mark.parametrize(
    ("flag", "names_resource", "role"),
    [
        (True, True, "none"),
        (False, False, "none"),
        ("none", False, "none"),
        ("required", False, "required"),
        ("when_present", False, "when_present"),
    ],
)
def test_the_naming_flag_in_both_protocols(flag, names_resource, role):
    (field,) = decode(resource(attribute("a", identity=flag))).resource.body.fields
    assert (field.names_resource, field.identity) == (names_resource, role)


def test_protection_and_keyed_lists():
    decoded = decode(resource(attribute("a", keyed_partial_update="key"), default_prevent_destroy=True)).resource
    assert decoded.default_prevent_destroy
    assert decoded.body.fields[0].keyed_partial_update == "key"


@pytest.mark.parametrize(
    ("flags", "cause"), [({"required": True, "read_only": True}, "both"), ({"required": "yes"}, "required")]
)
def test_faulty_flags_neither_demand_nor_forbid_the_attribute(flags, cause):
    decoded = decode(resource(attribute("a", **flags)))
    assert decoded.resource.body.fields == (t.Field("a", BAD, t.Mode.OPTIONAL),)
    assert cause in decoded.faults[0].message


@pytest.mark.parametrize(
    ("keys", "unique_name", "coexists", "faults"),
    [
        ({}, None, False, 0),
        ({"unique_name_attribute": "a"}, "a", False, 0),
        ({"name_attribute": "a"}, "a", False, 0),
        ({"unique_name_attribute": {"type": "attribute", "value": "a"}}, "a", False, 0),
        ({"unique_name_attribute": {"type": "coexisting"}}, None, True, 0),
        ({"unique_name_attribute": {"type": "conflicting"}}, None, False, 0),
        ({"unique_name_attribute": {"type": "attribute"}}, None, False, 1),
        ({"unique_name_attribute": 0}, None, False, 1),
    ],
)
def test_unique_names(keys, unique_name, coexists, faults):
    decoded = decode(resource(attribute("a"), **keys))
    assert (decoded.resource.unique_name, decoded.resource.coexistence is t.Coexistence.YES) == (unique_name, coexists)
    assert len(decoded.faults) == faults


def test_the_resource_itself():
    lifted = decode(resource(kind="data_source", validators=["tags_key_value_check", "new"], description="D")).resource
    assert (lifted.name, lifted.source, lifted.description) == ("demo.net.Thing", "a test", "D")
    assert lifted.data_source
    assert lifted.checks_tags


def test_groups_in_both_protocols():
    groups = [{"kind": kind, "fields": ["a", "b"]} for kind in ("at_least_one", "at_most_one", "all_or_none")]
    inner = struct("S", field("a"), field("b"), field_groups=groups[:1])
    decoded = decode(
        resource(
            attribute("a"), attribute("b", inner), exclusive_required=[["a", "b"], ["a", "z"]], field_groups=groups
        )
    )
    body = decoded.resource.body
    assert [group.count for group in body.groups] == [t.Bounds(1, 1), t.Bounds(1, None), t.Bounds(0, 1)]
    assert body.by_name["b"].type.groups == (t.Group(("a", "b"), t.Bounds(1, None)),)
    undeclared, unknown_kind = decoded.faults
    assert "`z`" in undeclared.message
    assert "all_or_none" in unknown_kind.message


def test_recursion_through_a_struct_is_kept():
    decoded = decode(resource(attribute("a", ref("Tree")), defs={"Tree": struct("Tree", field("next", ref("Tree")))}))
    tree = t.unfold(decoded.resource.body.fields[0].type)
    assert t.unfold(tree.by_name["next"].type) is tree
    assert not decoded.faults


def test_unguarded_recursion_never_reaches_the_checker():
    defs = {"Self": ref("Self"), "A": union(INT, ref("B")), "B": ref("A"), "User": union(STRING, ref("A"))}
    decoded = decode(resource(*(attribute(name, ref(name)) for name in defs), defs=defs))
    assert [t.members(one.type) for one in decoded.resource.body.fields] == [[BAD], [BAD], [BAD], [t.STRING, BAD]]
    assert [fault.place for fault in decoded.faults] == [("defs", "A"), ("defs", "B"), ("defs", "Self")]


def test_long_and_branching_chains_of_definitions_are_flattened():
    defs = {f"{x}{n}": union(INT, ref(f"a{n + 1}"), ref(f"b{n + 1}")) for n in range(2000) for x in "ab"}
    decoded = decode(resource(attribute("a", ref("a0")), defs=defs | {"a2000": STRING, "b2000": {"type": "Bool"}}))
    assert t.members(decoded.resource.body.fields[0].type) == [t.INT, t.STRING, t.BOOL]


@pytest.mark.parametrize(
    "wrap", [lambda inner: {"type": "list", "inner": inner}, lambda inner: struct("S", field("a", inner))]
)
def test_nesting_has_a_limit(wrap):
    node = STRING
    for _ in range(5000):
        node = wrap(node)
    [fault] = decode(resource(attribute("a", node))).faults
    assert "nested more than 200 deep" in fault.message


def slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [slot for key in keys for slot in ((node, key), *slots(node[key]))]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10_000), st.sampled_from([None, True, -1, 0.5, "", "ref", [], [None], {}, ref("D"), [[1, 2]]]))
def test_damage_anywhere_leaves_a_resource_that_can_be_walked(where, junk):
    attributes = [attribute(f"a{n}", node) for n, (node, _) in enumerate(BASELINE + LEGACY + LATE)]
    node = copy.deepcopy(resource(*attributes, attribute("d", ref("D")), defs={"D": union(INT, STRING)}))
    everywhere = slots(node)
    parent, key = everywhere[where % len(everywhere)]
    parent[key] = junk
    decoded = decode(node)
    if decoded.resource is None:
        assert decoded.faults
    else:
        assert BAD not in t.nested_types(decoded.resource.body) or decoded.faults
