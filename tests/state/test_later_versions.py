"""Versions 11 to 21."""

import pytest

from carina_analysis.state import model as m
from carina_analysis.state.reader import Part, decode_state
from tests.state.samples import applied, document, later_row, read_row, read_value, refusal, row, state_of

ENUM = {"identity": {"provider": "demo", "segments": [], "kind": "Tier"}, "api_value": "GOLD"}


def steps(*path):
    return [{"kind": "list_index" if isinstance(step, int) else "struct_field", "value": step} for step in path]


@pytest.mark.parametrize("version", range(11, 22))
def test_each_is_read_without_a_warning(version):
    fields = {"attributes": {"a": 1}, "partial_read": {"missing_attributes": ["b"]}}
    state = state_of(row(**fields) if version < 15 else later_row(applied(**fields)), version=version)
    assert state.rows == state_of(row(**fields)).rows
    assert (state.version, state.carina_version, state.notes) == (version, "0.1.0", ())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"version": 22, "resources": {}}', "version 22"),
        (document(version=21, exports_version=2), "exports version 2"),
    ],
)
def test_a_version_that_we_do_not_know_is_refused_before_its_rows_are_read(data, cause):
    assert cause in refusal(decode_state(data), "state_too_new")


def test_exports_are_read_without_the_rows_or_their_version():
    data = b'{"version": 22, "exports_version": 1, "resources": 0, "exports": {"tier": {"$enum": {"api_value": "A"}}}}'
    assert decode_state(data, part=Part.EXPORTS) == m.State(22, exports={"tier": m.StoredEnum("A")})
    assert decode_state(document(row(), row(), exports={"a": 1}), part=Part.EXPORTS) == m.State(10, exports={"a": 1})
    assert "version 22" in refusal(decode_state(b'{"version": 22}', part=Part.EXPORTS), "state_too_new")


def test_tags_change_at_13():
    assert read_value({"Enum": ENUM}, 12) == read_value({"$enum": ENUM}, 13) == m.StoredEnum("GOLD")
    assert read_value({"Enum": ENUM}, 13) == {"Enum": ENUM}
    assert read_value({"$$enum": ENUM}, 13) == {"$enum": ENUM}
    assert read_value({"$$secret": "x", "$$$y": 1}, 14) == {"$secret": "x", "$$y": 1}


@pytest.mark.parametrize(
    "kind", ["missing_identifier", "create_in_flight", "create_outcome_unknown", "from_the_future"]
)
def test_an_unfinished_create_is_kept_and_named(kind):
    state = state_of(later_row({"kind": kind}), version=21)
    (found,) = state.rows
    assert (found.unsettled, found.identifier) == (True, None)
    assert (state.notes[0].code, state.notes[0].address) == ("state_unsettled", found.address)


def test_a_row_with_no_instance_stays_only_for_its_deposed_ones():
    deposed = [{"key": "k", "identifier": "net-0", "attributes": {}}]
    found = read_row(later_row({"kind": "none"}, deposed=deposed), 21)
    assert (found.unsettled, found.identifier, len(found.deposed)) == (False, None, 1)
    assert state_of(later_row({"kind": "none"}), version=21).rows == ()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (True, True),
        (False, None),
        ({"kind": "explicit", "value": True}, True),
        ({"kind": "explicit", "value": False}, False),
        ({"kind": "unspecified"}, None),
    ],
)
def test_prevent_destroy(written, meant):
    assert read_row(later_row(directives={"prevent_destroy": written}), 20).directives.prevent_destroy is meant


def test_dependencies_as_resource_ids():
    ids = [{"provider": "demo", "resource_type": "net.Zone", "identity": "m.zone"}]
    deposed = [{"key": "k", "identifier": "net-0", "attributes": {}, "dependency_bindings": ids}]
    found = read_row(later_row(dependency_bindings=ids, directives={"depends_on": ids}, deposed=deposed), 21)
    assert found.dependencies == found.directives.depends_on == found.deposed[0].dependencies == ("m.zone",)


def test_an_unknown_explicit_node_is_a_leaf():
    explicit = {"kind": "struct", "children": {"rules": {"kind": "whole-value"}}}
    assert read_row(later_row(explicit=explicit), 16).explicit == m.Fields({"rules": m.LEAF})


def test_write_only_values_go_back_where_they_stood():
    taken = [[steps(1, "login", "password"), {"$secret": "?"}], [steps(2, "gone"), 1], [steps(0, "a", "b"), 1], [[], 1]]
    current = applied(attributes={"rules": [{}, {"login": {"user": "u"}}]}, nested_write_only={"rules": taken})
    assert read_row(later_row(current), 18).attributes == {
        "rules": [{}, {"login": {"password": m.StoredSecret(None), "user": "u"}}]
    }


def test_write_only_values_cannot_be_stacked_past_the_limit():
    taken = [[steps(*["k"] * depth), {}] for depth in range(1, 202)]
    current = applied(attributes={"a": {}}, nested_write_only={"a": taken})
    assert "limit of 200" in refusal(decode_state(document(later_row(current), version=21)))
