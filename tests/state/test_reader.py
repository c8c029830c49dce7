"""Versions 1 to 10."""

from pathlib import Path

import pytest

from carina_analysis.state import model as m
from carina_analysis.state.address import Address
from carina_analysis.state.reader import read_state
from tests.state.samples import document, read_row, read_value, row, state_of

LEAF = {"kind": "leaf"}
NO_CHILDREN = {"kind": "struct", "children": {}}


def test_every_field_of_a_row():
    written = row(
        identity='v["a"]',
        binding='v["a"]',
        attributes={"cidr": "10.0.0.0/16", "id": None},
        directives={
            "prevent_destroy": True,
            "create_before_destroy": True,
            "force_delete": True,
            "depends_on": ["z", "y"],
            "provider_instance": "us",
        },
        dependency_bindings=["z", 'w["k"]', "w.k"],
        prefixes={"name": "app-"},
        name_overrides={"name": {"temp_value": "t", "original_value": "o"}, "old": "u"},
        deposed=[{"key": "k", "identifier": "net-0", "attributes": {"a": 1}, "dependency_bindings": ["w['k']"]}],
        partial_read={"detail": "cut short", "missing_attributes": ["cidr", "id"]},
        lifecycle={"force_delete": False},
    )
    assert read_row(written) == m.Row(
        address=Address("demo", "net.Network", "v.a", "us"),
        identifier="net-1",
        attributes={"cidr": "10.0.0.0/16"},
        directives=m.Directives(True, True, True, ("z", "y")),
        binding="v.a",
        dependencies=("w.k", "z"),
        prefixes={"name": "app-"},
        name_overrides={"name": m.NameOverride("t", "o"), "old": m.NameOverride("u")},
        deposed=(m.Deposed("k", "net-0", None, {"a": 1}, ("w.k",)),),
        missing=frozenset({"id"}),
    )


@pytest.mark.parametrize("version", range(1, 11))
@pytest.mark.parametrize("key", ["identity", "name"])
def test_a_minimal_row_in_each_version(version, key):
    written = row()
    written[key] = written.pop("identity")
    state = state_of(written, version=version)
    assert state == m.State(version, (m.Row(Address("demo", "net.Network", "core"), "net-1"),), carina_version="0.1.0")


def test_a_row_is_found_whatever_its_provider_instance():
    state = state_of(row(directives={"provider_instance": "us"}), row(identity=""))
    assert state.row("demo", "net.Network", "core") is state.rows[0]
    assert state.row("demo", "net.Network", "") is state.rows[1]
    assert state.row("other", "net.Network", "core") is None


def test_a_row_without_identifier_stays_only_for_its_deposed_instances():
    deposed = [{"key": "k", "identifier": "net-0", "attributes": {}}]
    state = state_of(row(identifier=None), row(identity="shell", identifier=None, deposed=deposed))
    assert [(found.address.identity, found.identifier) for found in state.rows] == [("shell", None)]


@pytest.mark.parametrize(
    ("version", "fields", "tree"),
    [
        (5, {"desired_keys": ["a"]}, m.Fields({"a": m.LEAF})),
        (5, {"desired_keys": []}, m.LEAF),
        (6, {"desired_keys": ["a"]}, m.LEAF),
        (6, {"explicit": NO_CHILDREN}, m.UNRECORDED),
        (6, {"explicit": {"kind": "struct", "children": {"a": NO_CHILDREN}}}, m.Fields({"a": m.Fields({})})),
        (7, {"explicit": NO_CHILDREN}, m.Fields({})),
        (7, {"explicit": {"kind": "list", "element": LEAF}}, m.EveryItem(m.LEAF)),
        (
            10,
            {"explicit": {"kind": "list-elements", "elements": [LEAF, {"kind": "unrecorded"}]}},
            m.EachItem((m.LEAF, m.UNRECORDED)),
        ),
    ],
)
def test_the_explicit_tree(version, fields, tree):
    assert read_row(row(**fields), version).explicit == tree


def test_nulls_are_dropped_and_keys_sorted():
    value = read_value({"b": [None, {"z": 1, "n": None, "a": 2}], "a": False})
    assert repr(value) == "{'a': False, 'b': [{'a': 2, 'z': 1}]}"


def test_numbers_keep_their_kind_unless_too_large_for_an_int():
    assert [type(number) for number in read_value([1, 1.0, True, 2**63 - 1, 2**63])] == [int, float, bool, int, float]


def test_only_a_whole_enum_tag_is_an_enum():
    payload = {"identity": {"provider": "demo", "segments": [], "kind": "Tier"}, "api_value": "GOLD"}
    assert read_value([{"Enum": payload}]) == [m.StoredEnum("GOLD")]
    for plain in ({"Enum": "x"}, {"Enum": payload, "more": 1}, {"$enum": payload}, {"$$x": 1}):
        assert read_value(plain) == plain
    assert read_row(row(attributes={"Enum": payload})).attributes == {"Enum": payload}


def test_a_missing_file_is_the_empty_state(tmp_path):
    assert read_state(tmp_path / "absent" / "carina.state.json") is m.EMPTY


def test_a_file_from_windows(tmp_path):
    path = tmp_path / "carina.state.json"
    path.write_bytes(b"\xef\xbb\xbf" + document(row()).replace(b"\n", b"\r\n"))
    assert read_state(path) == state_of(row())


def test_every_sample_state_is_read():
    paths = list((Path(__file__).parents[3] / "shared/corpus").rglob("*.state.json"))
    if not paths:
        pytest.skip("there are no samples beside this checkout")
    assert [(path, state) for path in paths if not isinstance(state := read_state(path), m.State)] == []
