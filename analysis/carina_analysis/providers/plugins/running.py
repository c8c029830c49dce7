"""Starts the child process that runs a plugin, and waits for it."""

import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import msgspec

from carina_analysis.providers.plugins.answers import Answers, Failure

ANSWER_SECONDS: float = 30
"""For the plugin itself, once it is compiled."""
TOTAL_SECONDS: float = 300
_CHILD = "carina_analysis.providers.plugins.child"


def run(path: Path, digest: str) -> Answers | Failure:
    if find_spec("wasmtime") is None:
        return Failure("cannot be run, because the Python package wasmtime is not installed")
    # Without -P, Python would import modules from the current directory, which is the project's.
    command = [sys.executable, "-P", "-m", _CHILD, str(path), digest, str(ANSWER_SECONDS)]
    late = threading.Event()
    try:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except OSError as error:
        return Failure(f"cannot be run, because no process could be started ({error.strerror})")

    def stop() -> None:
        late.set()
        child.kill()

    with child:
        timer = threading.Timer(TOTAL_SECONDS, stop)
        timer.daemon = True
        timer.start()
        assert child.stdout is not None
        output = child.stdout.read()
        child.wait()
        timer.cancel()
    if late.is_set():
        return Failure(f"was not compiled and read within the limit of {TOTAL_SECONDS:g} seconds")
    try:
        outcome: Answers | Failure = msgspec.json.decode(output, type=Answers | Failure)
    except msgspec.DecodeError:
        return Failure(f"ended the process that ran it, with status {child.returncode}")
    return outcome
