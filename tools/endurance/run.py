"""The session, and what is compared along the way."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeAlias

from tools.endurance.client import COMMAND, PATIENCE, Client
from tools.endurance.pulls import CAPABILITIES, Pulls
from tools.endurance.user import User

_EXAMPLES = Path(__file__).parents[2] / "examples"
_CAPABILITIES = {"general": {"positionEncodings": ["utf-32"]}}
_POLL_INTERVAL = 0.2
_STATE = {
    "version": 10,
    "serial": 1,
    "lineage": "endurance",
    "carina_version": "0",
    "resources": [],
    "exports": {"app_net": "not a range"},
}

_Finding: TypeAlias = tuple[str, int, int, int, int, str, str]


class Checkpoint(NamedTuple):
    """The counts and faults of a session at one moment."""

    edits: int
    requests: int
    findings: int
    megabytes: float
    faults: list[str]
    """The faults that are new since the last checkpoint."""


def endure(directory: Path, edits: int, checkpoints: int, seed: int, pull: bool = False) -> Iterator[Checkpoint]:
    """Run a session, and yield each checkpoint. The project has a module, and an upstream with a state."""
    root = shutil.copytree(_EXAMPLES / "clean", directory.resolve() / "project")
    (root / "network/carina.state.json").write_text(json.dumps(_STATE))
    (root / "carina-ls.toml").write_text("extensions = true\n")
    log = root.with_name("server.log")
    with log.open("wb") as output, closing(Client(output)) as client:
        pulls = Pulls(client) if pull else None
        capabilities = {**_CAPABILITIES, **(CAPABILITIES if pull else {})}
        client.request("initialize", {"capabilities": capabilities, "rootUri": root.as_uri()})
        client.notify("initialized", {})
        user, told = User(client, root, Random(seed), pulls), set[str]()
        for number in range(1, checkpoints + 1):
            while user.edits < edits * number // checkpoints:
                user.step()
            client.wait_for_answers()
            user.save_all()
            expected = _checked(root)
            crashes = [f"crashed: {finding}" for finding in expected if "internal-error" in finding]
            faults = [*crashes, *_differences(client, pulls, expected), *client.faults, *_logged_errors(log)]
            new = [fault for fault in dict.fromkeys(faults) if fault not in told]
            told.update(new)
            yield Checkpoint(user.edits, client.requests, len(expected), client.megabytes(), new)


def _checked(root: Path) -> set[_Finding]:
    command = [COMMAND, "check", "-r", "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE, timeout=PATIENCE).stdout)
    return {
        (
            (root / d["path"]).as_uri(),
            *(d["line"] - 1, d["column"] - 1, d["end_line"] - 1, d["end_column"] - 1),
            *(d["code"], d["message"]),
        )
        for d in report["diagnostics"]
    }


def _shown(client: Client, pulls: Pulls | None) -> set[_Finding]:
    pulled = list(pulls.shown.items()) if pulls else []
    return {
        (uri, start["line"], start["character"], end["line"], end["character"], d["code"], d["message"])
        for uri, diagnostics in list(client.published.items()) + pulled
        for d in diagnostics
        for start, end in [(d["range"]["start"], d["range"]["end"])]
    }


def _differences(client: Client, pulls: Pulls | None, expected: set[_Finding]) -> list[str]:
    end = time.monotonic() + PATIENCE
    while not client.wait(lambda: _shown(client, pulls) == expected, _POLL_INTERVAL) and time.monotonic() < end:
        if pulls:
            pulls.poll()
    shown = _shown(client, pulls)
    return [*(f"stale: {each}" for each in shown - expected), *(f"missing: {each}" for each in expected - shown)]


def _logged_errors(log: Path) -> list[str]:
    lines = log.read_text(errors="replace").splitlines()
    return [f"logged: {line.partition(' ERROR ')[2]}" for line in lines if " ERROR Failed while " in line]
