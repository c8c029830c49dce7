"""Times the server as an editor feels it. Each timing ends when the right answer has come, never a stale one."""

import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from tools.bench.projects import BAD, GOOD, SHARED
from tools.endurance.client import COMMAND, Client

_ROUNDS = 100
_CAPABILITIES = {"workspace": {"codeLens": {"refreshSupport": True}}}
_PAUSES = [0.305 + 0.005 * step for step in range(20)]
"""Seconds. A plan begins 0.3 s after a keystroke, so the next one arrives while it is being made."""


def measure(root: Path, file: Path) -> Iterator[str]:
    began = time.perf_counter()
    subprocess.run([COMMAND, "check", "--recursive", "--strict", str(root)], check=True, stdout=subprocess.DEVNULL)
    yield f"check: {time.perf_counter() - began:.2f} s"
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        with closing(Client(log)) as client:
            editor = _Editor(client, file)
            editor.start(root, began)
            editor.type_on(" while checking", rounds=10)
            editor.wait_until_checked()
            editor.type_on("", _ROUNDS)
            editor.change_shared_value()
            yield f"peak memory: {client.megabytes(peak=True):.0f} MB"
            editor.type_with_preview()
    yield f"start: {editor.samples.pop('start')[0] / 1000:.2f} s"
    for name, ms in editor.samples.items():
        yield f"{name}: {statistics.median(ms):.1f}, {statistics.quantiles(ms, n=20, method='inclusive')[-1]:.1f} ms"


class _Editor:
    def __init__(self, client: Client, file: Path) -> None:
        self.samples: defaultdict[str, list[float]] = defaultdict(list)
        self._client = client
        self._file = file
        self._document = {"uri": file.as_uri()}
        self._version = 0
        lines = file.read_text().split("\n")
        self._places = [(n, len(line) - len(GOOD)) for n, line in enumerate(lines) if line.endswith(f".{GOOD}")]

    def start(self, root: Path, spawned: float) -> None:
        self._client.request("initialize", {"rootUri": root.as_uri(), "capabilities": _CAPABILITIES})
        self._client.wait_for_answers()
        self._client.notify("initialized", {})
        self._open(self._file, self._file.read_text().replace(f".{GOOD}\n", f".{BAD}\n", 1))
        self._timed("start", spawned, self._has_errors)
        self._edit("keystroke while checking", self._file, self._places[0], BAD, GOOD, breaks=False)

    def wait_until_checked(self) -> None:
        self._client.request("carina/unchecked", self._document)
        self._client.wait_for_answers()

    def type_on(self, when: str, rounds: int) -> None:
        for number in range(rounds):
            at = self._places[number * 7 % len(self._places)]
            self._edit(f"keystroke{when}", self._file, at, GOOD, BAD, breaks=True)
            self._edit(f"keystroke{when}", self._file, at, BAD, GOOD, breaks=False)
            self._ask(f"hover{when}", "hover", at)
            self._ask(f"completion after a dot{when}", "completion", at)
            self._ask(f"completion of a statement{when}", "completion", (0, 0))

    def change_shared_value(self) -> None:
        shared = self._file.with_name("shared.crn")
        self._open(shared, SHARED)
        for old, new in [("30", "'x'"), ("'x'", "30")] * 5:
            self._edit("shared value", shared, (0, SHARED.index("30")), old, new, breaks=old == "30")

    def type_with_preview(self) -> None:
        self.wait_until_checked()
        for pause, (old, new) in zip(_PAUSES * 2, [(GOOD, BAD), (BAD, GOOD)] * len(_PAUSES), strict=True):
            self._edit("keystroke with preview and lenses", self._file, self._places[0], old, new, breaks=new == BAD)
            command = {"command": "carina.plan", "arguments": [self._document]}
            plan = self._client.request("workspace/executeCommand", command)
            self._client.request("textDocument/codeLens", {"textDocument": self._document})
            time.sleep(pause)
            self._client.notify("$/cancelRequest", {"id": plan})

    def _has_errors(self) -> bool:
        return any(found["severity"] == 1 for found in self._client.published.get(self._document["uri"], ()))

    def _open(self, file: Path, text: str) -> None:
        document = {"uri": file.as_uri(), "languageId": "carina", "version": 0, "text": text}
        self._client.notify("textDocument/didOpen", {"textDocument": document})

    def _edit(self, name: str, file: Path, at: tuple[int, int], old: str, new: str, breaks: bool) -> None:
        self._version += 1
        ends = [{"line": at[0], "character": at[1] + width} for width in (0, len(old))]
        change = {"range": {"start": ends[0], "end": ends[1]}, "text": new}
        document, began = {"uri": file.as_uri(), "version": self._version}, time.perf_counter()
        self._client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        self._timed(name, began, lambda: self._has_errors() == breaks)

    def _ask(self, name: str, method: str, at: tuple[int, int]) -> None:
        began, position = time.perf_counter(), {"line": at[0], "character": at[1]}
        self._client.request(f"textDocument/{method}", {"textDocument": self._document, "position": position})
        self._timed(name, began, lambda: not self._client.unanswered)

    def _timed(self, name: str, began: float, holds: Callable[[], bool]) -> None:
        if not self._client.wait(holds) or self._client.faults:
            raise SystemExit(f"{name} did not get the right answer: {list(self._client.faults)}")
        self.samples[name].append((time.perf_counter() - began) * 1000)
