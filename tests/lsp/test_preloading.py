"""The cache of lsprotocol's generated code. Each import needs a process of its own."""

import os
import subprocess
import sys

SCRIPT = """
import builtins, sys
compiled = []
sys.addaudithook(lambda event, args: event == "compile" and "lsprotocol" in str(args[1]) and compiled.append(args[1]))
usual = builtins.compile
import carina_server.lsp
from lsprotocol.types import Location, Position, Range
place = Range(Position(1, 2), Position(3, 4))
assert builtins.compile is usual and Location("a", place).range == place
print(sum(name.startswith("<") for name in compiled))
"""


def compilations(home):
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    return int(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment))


def test_a_second_start_compiles_nothing(tmp_path):
    assert compilations(tmp_path) > 100
    assert compilations(tmp_path) == 0


def test_a_damaged_cache_is_rebuilt(tmp_path):
    everything = compilations(tmp_path)
    (file,) = tmp_path.rglob("protocol-*")
    file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    assert [compilations(tmp_path), compilations(tmp_path)] == [everything, 0]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert compilations(tmp_path) > 100
