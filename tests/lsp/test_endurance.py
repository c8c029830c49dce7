"""A short run of `python -m tools.endurance`."""

import sys

import pytest

from tools.endurance.run import endure


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_random_edits_end_where_a_fresh_check_does(tmp_path):
    checkpoints = list(endure(tmp_path, edits=400, checkpoints=2, seed=1))
    assert [(at.edits, at.faults) for at in checkpoints] == [(200, []), (400, [])]
    assert all(at.requests and at.findings for at in checkpoints)
