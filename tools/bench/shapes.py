"""Times edits that reach far or lie in a large statement: modules with many callers, long loops and large maps."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tools.endurance.client import Client

_KEYS = 20
_GAP = 0.15
"""Seconds between keys, in which the server's background work gets under way."""
_MARK = "192.0.2.0/24"
"""The text that the keys replace, by a wrong range and a right one in turn."""
_VPC = "let vpc = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }\n"
_MODULE = """arguments {
  name : String
  range: Ipv4Cidr
}

# Opens one port.
awscc.ec2.SecurityGroup {
  group_description = "for ${name}"

  security_group_ingress {
    ip_protocol = tcp
    from_port   = 443
    to_port     = 443
    cidr_ip     = range
  }

  security_group_egress {
    ip_protocol = all
    cidr_ip     = '@'
  }
}

awscc.logs.LogGroup { log_group_name = "/services/${name}" }
"""
_CALLS = """let service = use { source = '../service' }

let all = for name, team in teams {
  service {
    name  = "${name}-${team}"
    range = '@'
  }
}
"""
_RULE = "  {\n    ip_protocol = tcp\n    from_port = #\n    to_port = #\n    cidr_ip = '@'\n  },\n"
_SETS = "let sets = for name, range in ranges {\n  awscc.ec2.SecurityGroupIngress {\n    group_id = 'sg-12345678'\n"
_SETS += "    ip_protocol = all\n    description = name\n    cidr_ip = range\n  }\n}\n"


class Shape(NamedTuple):
    """A project, and the file in which `_MARK` stands."""

    files: dict[str, str]
    edited: str


def _range(number: int, marked: int) -> str:
    return _MARK if number == marked else f"10.{number // 256}.{number % 256}.0/24"


def _called_in_a_loop(size: int, edited: str) -> Shape:
    teams = "let teams = {\n" + "".join(f"  service_{n} = 'team-{n}'\n" for n in range(size)) + "}\n"
    files = {"service/main.crn": _MODULE, "env/main.crn": _CALLS, "env/teams.crn": teams}
    files[edited] = files[edited].replace("@", _MARK)
    return Shape({name: text.replace("@", "0.0.0.0/0") for name, text in files.items()}, edited)


def _large_map(size: int) -> Shape:
    ranges = "let ranges = {\n" + "".join(f"  site_{n} = '{_range(n, 7)}'\n" for n in range(size)) + "}\n"
    return Shape({"env/main.crn": ranges + _SETS}, "env/main.crn")


def _large_statement(lines: int) -> Shape:
    rules = (_RULE.replace("#", str(n + 1)).replace("@", _range(n, 7)) for n in range(lines // _RULE.count("\n")))
    items = "".join(rules)
    text = f"awscc.ec2.SecurityGroup {{\n  group_description = 'many'\n  security_group_ingress = [\n{items}  ]\n}}\n"
    return Shape({"env/main.crn": text}, "env/main.crn")


SHAPES: dict[str, Callable[[int], Shape]] = {
    "module": lambda scale: _called_in_a_loop(200 * scale, "service/main.crn"),
    "loop": lambda scale: _called_in_a_loop(200 * scale, "env/main.crn"),
    "map": lambda scale: _large_map(500 * scale),
    "statement": lambda scale: _large_statement(2_000 * scale),
}
"""Each takes how many times its usual size it is to have."""


def measure(root: Path, shape: Shape) -> Iterator[str]:
    for name, text in (shape.files | {"other/main.crn": _VPC}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    with tempfile.TemporaryFile() as log, closing(Client(log)) as client:
        typist = _Typist(client, root, root / shape.edited)
        keys, hovers = zip(*(typist.key_and_hover() for _ in range(_KEYS)), strict=True)
        yield f"keystroke: {statistics.median(keys):.1f} ms, at worst {max(keys):.1f}"
        yield f"hover elsewhere: {statistics.median(hovers):.1f} ms, at worst {max(hovers):.1f}"


class _Typist:
    def __init__(self, client: Client, root: Path, file: Path) -> None:
        self._client = client
        self._uri, self._other = file.as_uri(), (root / "other/main.crn").as_uri()
        self._version = 0
        self._typed = _MARK
        text = file.read_text()
        before = text[: text.index(_MARK)]
        self._line, self._column = before.count("\n"), len(before.rpartition("\n")[2])
        client.request("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
        client.wait_for_answers()
        client.notify("initialized", {})
        for uri, content in ((self._other, _VPC), (self._uri, text)):
            document = {"uri": uri, "languageId": "carina", "version": 0, "text": content}
            client.notify("textDocument/didOpen", {"textDocument": document})
        client.request("carina/unchecked", {"uri": self._uri})
        client.wait_for_answers()

    def key_and_hover(self) -> tuple[float, float]:
        """The milliseconds until a key's diagnostics are right, and those of a hover in another root soon after."""
        self._version += 1
        is_wrong = self._version % 2 == 1
        new = f"192.0.{self._version}.0/{99 if is_wrong else 24}"
        ends = [{"line": self._line, "character": self._column + width} for width in (0, len(self._typed))]
        change = {"range": {"start": ends[0], "end": ends[1]}, "text": new}
        self._typed, document, began = new, {"uri": self._uri, "version": self._version}, time.perf_counter()
        self._client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        key = self._milliseconds_until(began, lambda: self._has_errors() == is_wrong)
        time.sleep(_GAP / 3)
        at = {"textDocument": {"uri": self._other}, "position": {"line": 0, "character": _VPC.index("cidr_block")}}
        began = time.perf_counter()
        self._client.request("textDocument/hover", at)
        hover = self._milliseconds_until(began, lambda: not self._client.unanswered)
        time.sleep(_GAP * 2 / 3)
        return key, hover

    def _has_errors(self) -> bool:
        return any(found["severity"] == 1 for found in self._client.published.get(self._uri, ()))

    def _milliseconds_until(self, began: float, holds: Callable[[], bool]) -> float:
        if not self._client.wait(holds) or self._client.faults:
            raise SystemExit(f"An edit did not get the right answer: {list(self._client.faults)}")
        return (time.perf_counter() - began) * 1000
