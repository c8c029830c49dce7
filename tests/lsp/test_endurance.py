"""A short run of `python -m tools.endurance`."""

import sys

import pytest

from tools.endurance.run import endure


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
@pytest.mark.parametrize("pull", [False, True])
def test_random_edits_end_where_a_fresh_check_does(tmp_path, pull):
    checkpoints = list(endure(tmp_path, edits=400, checkpoints=2, seed=1, pull=pull))
    assert [at.faults for at in checkpoints] == [[], []]
    assert checkpoints[-1].edits >= 400
    assert all(at.requests and at.findings for at in checkpoints)
