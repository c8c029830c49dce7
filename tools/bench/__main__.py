"""Times the server as an editor feels it, and `check`: `python -m tools.bench [LINES…]`."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tools.endurance.client import Client

COMMAND = str(Path(sys.executable).with_name("carina-ls"))
ROUNDS = 100
SERVICES_PER_FILE = 16
SHARED = "let retention = 30\nlet team = 'platform'\n"
SERVICE = """\
let net_{n} = awscc.ec2.Vpc {{
  cidr_block = cidr_subnet('10.0.0.0/8', 16, {n})

  tags = {{
    Team = "${{team}}-{n}"
  }}
}}

let guard_{n} = awscc.ec2.SecurityGroup {{
  group_description = 'service {n}'
  vpc_id            = net_{n}.vpc_id

  security_group_egress {{
    ip_protocol = tcp
    from_port   = 5432
    to_port     = 5432
    cidr_ip     = net_{n}.cidr_block
  }}
}}

awscc.ec2.VpcEndpoint {{
  vpc_id             = net_{n}.vpc_id
  service_name       = 'com.amazonaws.eu-west-1.logs'
  security_group_ids = [guard_{n}.group_id]
}}

awscc.logs.LogGroup {{
  log_group_name    = "/${{team}}/{n}"
  retention_in_days = retention
}}

"""
GOOD, BAD = "vpc_id", "cidr_block"


def write_project(root: Path, lines: int) -> Path:
    """Returns the file to edit."""
    count = lines // SERVICE.count("\n")
    (root / "shared.crn").write_text(SHARED)
    for first in range(0, count, SERVICES_PER_FILE):
        numbers = range(first, min(first + SERVICES_PER_FILE, count))
        (root / f"services_{first}.crn").write_text("".join(SERVICE.format(n=number) for number in numbers))
    return root / "services_0.crn"


class Editing:
    """Each timing ends when the right answer has come, so a stale one never counts."""

    def __init__(self, client: Client, file: Path) -> None:
        self.samples: defaultdict[str, list[float]] = defaultdict(list)
        self._client = client
        self._uri = file.as_uri()
        self._version = 0

    def timed(self, name: str, began: float, holds: Callable[[], bool]) -> None:
        if not self._client.wait(holds) or self._client.faults:
            raise SystemExit(f"{name} did not get the right answer: {list(self._client.faults)}")
        self.samples[name].append((time.perf_counter() - began) * 1000)

    def has_errors(self) -> bool:
        return any(found["severity"] == 1 for found in self._client.published.get(self._uri, ()))

    def open(self, file: Path, text: str) -> None:
        document = {"uri": file.as_uri(), "languageId": "carina", "version": 0, "text": text}
        self._client.notify("textDocument/didOpen", {"textDocument": document})

    def edit(self, name: str, file: Path, at: tuple[int, int], old: str, new: str, breaks: bool) -> None:
        self._version += 1
        ends = [{"line": at[0], "character": at[1] + width} for width in (0, len(old))]
        change = {"range": {"start": ends[0], "end": ends[1]}, "text": new}
        document, began = {"uri": file.as_uri(), "version": self._version}, time.perf_counter()
        self._client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        self.timed(name, began, lambda: self.has_errors() == breaks)

    def ask(self, name: str, at: tuple[int, int]) -> None:
        began, position = time.perf_counter(), {"line": at[0], "character": at[1]}
        self._client.request(f"textDocument/{name}", {"textDocument": {"uri": self._uri}, "position": position})
        self.timed(name, began, lambda: not self._client.unanswered)


def measure(root: Path, lines: int) -> str:
    file, shared = write_project(root, lines), root / "shared.crn"
    text = file.read_text()
    places = [(n, len(line) - len(GOOD)) for n, line in enumerate(text.split("\n")) if line.endswith(f".{GOOD}")]
    began = time.perf_counter()
    subprocess.run([COMMAND, "check", "--strict", str(root)], check=True, stdout=subprocess.DEVNULL)
    checking = time.perf_counter() - began
    with tempfile.TemporaryFile() as log:
        began, client = time.perf_counter(), Client(COMMAND, log)
        editing = Editing(client, file)
        client.request("initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": {}})
        client.wait_for_answers()
        client.notify("initialized", {})
        editing.open(file, text.replace(f".{GOOD}\n", f".{BAD}\n", 1))
        editing.timed("start", began, editing.has_errors)
        editing.edit("keystroke", file, places[0], BAD, GOOD, breaks=False)
        for at in (places[number % len(places)] for number in range(ROUNDS)):
            editing.edit("keystroke", file, at, GOOD, BAD, breaks=True)
            editing.edit("keystroke", file, at, BAD, GOOD, breaks=False)
            editing.ask("hover", at)
            editing.ask("completion", at)
        editing.open(shared, SHARED)
        for old, new in [("30", "'x'"), ("'x'", "30")] * 5:
            editing.edit("shared value", shared, (0, SHARED.index("30")), old, new, breaks=old == "30")
        memory = client.resident_megabytes()
        client.close()
    start = editing.samples.pop("start")[0] / 1000
    times = [
        f"{name} {statistics.median(ms):.1f} / {statistics.quantiles(ms, n=20, method='inclusive')[-1]:.1f} ms"
        for name, ms in editing.samples.items()
    ]
    return f"{lines:,} lines: start {start:.2f} s, {', '.join(times)}, memory {memory:.0f} MB, check {checking:.2f} s"


if __name__ == "__main__":
    print("Times in ms are the median / the 95th percentile.")
    for size in map(int, sys.argv[1:] or (1_000, 10_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder).resolve(), size))
