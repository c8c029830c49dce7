import pytest

from carina_analysis.state.address import canonical, keyed


@pytest.mark.parametrize(
    ("key", "name"),
    [(0, "v[0]"), ("key", "v.key"), ("_a1", "v._a1"), ("a-b", "v['a-b']"), ("0", "v['0']"), ("é", "v['é']")],
)
def test_instance_names_are_canonical(key, name):
    assert keyed("v", key) == name == canonical(name)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ('v["key"]', "v.key"),
        ("v['key']", "v.key"),
        ("v[key]", "v.key"),
        ('v["a-b"]', "v['a-b']"),
        ('v["0"]', "v['0']"),
        ("v[12]", "v[12]"),
        ('m["a"].v["b"]', 'm["a"].v.b'),
        ('m["a"].v', 'm["a"].v'),
        ('v["]', "v['\"']"),
        ("v]", "v]"),
        ("", ""),
    ],
)
def test_only_a_final_key_is_respelled(written, name):
    assert canonical(written) == name
