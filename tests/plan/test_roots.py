from pathlib import Path

import pytest

from carina_analysis.plan.roots import short_names


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["/r/envs/dev", "/r/envs/prod"], ["dev", "prod"]),
        (["/r/eu/prod", "/r/us/prod", "/r/us/dev"], ["eu/prod", "us/prod", "dev"]),
        (["/prod", "/r/prod"], ["/prod", "r/prod"]),
        (["/r/prod", "/r/prod"], ["prod"]),
    ],
)
def test_a_root_is_named_by_its_shortest_unique_path(paths, names):
    assert list(short_names(map(Path, paths)).values()) == names
