import pytest

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.block_names import block_name_at

ITEMS = t.List(t.Struct(()))
INNER = t.Struct((t.Field("ports", ITEMS, block_name="port"), t.Field("same", ITEMS, block_name="same")))
BODY = t.Struct(
    (
        t.Field("rules", t.List(INNER), block_name="rule"),
        t.Field("same", ITEMS, block_name="same"),
        t.Field("address", t.ANY),
        t.Field("addresses", ITEMS, block_name="address"),
        t.Field("axes", ITEMS, block_name="ax"),
        t.Field("axs", ITEMS, block_name="ax"),
        t.Field("tags", t.Map(t.ANY, INNER), block_name="tag"),
        t.Field("either", t.Union((INNER, t.Map(t.ANY, ITEMS)))),
    )
)


@pytest.mark.parametrize(
    ("path", "name"),
    [("rules", "rule"), ("same", "same"), ("either.same", "same"), ("rules.ports", "port"), ("rule.ports", "port")],
)
def test_a_list_has_the_block_name_that_its_own_struct_gives(path, name):
    assert block_name_at(BODY, path.split(".")) == name


@pytest.mark.parametrize(
    "path", ["addresses", "axes", "axs", "tags", "ports", "tags.a.ports", "either.ports", "x.rules"]
)
def test_a_name_that_could_mean_something_else_is_not_used(path):
    assert block_name_at(BODY, path.split(".")) is None
