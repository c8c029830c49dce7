"""Schemas from a `<provider>.json` file, and what is wrong with them."""

import codecs
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from carina_analysis.providers import wire
from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.providers.decode import Decoded, Fault, Place, decode_resource
from carina_analysis.providers.edges import Edges
from carina_analysis.providers.identities import by_identity
from carina_analysis.providers.kms import KEY_EDGES
from carina_analysis.syntax.messages import lookalike_before
from carina_analysis.syntax.utf8 import NotUtf8Error, decode_utf8
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.patterns import pattern_problem

LARGEST_MB = 200


class SchemaProblem(NamedTuple):
    """Something wrong with a schema file, and where it is."""

    path: Path
    message: str
    line: int = 1
    column: int = 1


class _Envelope(msgspec.Struct):
    """What late protocols wrap the array in. Its `reference_forms` constrain no value, so they are not read."""

    resources: list[msgspec.Raw]
    assignability_edges: object = None


class _Entry(NamedTuple):
    start: int
    text: bytes


def read_schema_file(path: Path) -> "SchemaFile | SchemaProblem":
    """The schemas in a file, or the problem that loses all of them."""
    data = _read(path)
    if isinstance(data, str):
        return SchemaProblem(path, data)
    return parse_schemas(data, path, path.stem, f"the schema file {path.name}")


def parse_schemas(data: bytes, path: Path, provider: str, source: str) -> "SchemaFile | SchemaProblem":
    try:
        document: list[msgspec.Raw] | _Envelope = msgspec.json.decode(data, type=list[msgspec.Raw] | _Envelope)
    except msgspec.ValidationError as error:
        return SchemaProblem(path, f"the file is not an array of resource schemas: {error}")
    except msgspec.DecodeError as error:
        cause, _, offset = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
        at = int(offset.rstrip(")")) if offset else len(data)
        return _located(path, data, [(at, f"the file is not valid JSON: {cause}{lookalike_before(data, at)}")])[0]
    except RecursionError:
        return SchemaProblem(path, "the file's JSON is nested too deeply")
    envelope = document if isinstance(document, _Envelope) else _Envelope(document)
    file = SchemaFile(path, data, envelope, provider, source)
    return file.problems[0] if envelope.resources and not file.type_names else file


def _read(path: Path) -> bytes | str:
    """The file as UTF-8, or why it cannot be had."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return "it is not a regular file"
        if status.st_size > LARGEST_MB * 1024 * 1024:
            return f"the file is larger than the limit of {LARGEST_MB} MB"
        data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        decode_utf8(data)
    except OSError as error:
        return f"the file cannot be read: {error.strerror}"
    except NotUtf8Error as error:
        return f"the file {error}"
    return data if data.strip() else "the file is empty"


class SchemaFile:
    """The schemas of one provider from a file or a plugin, each decoded when first needed."""

    def __init__(self, path: Path, data: bytes, envelope: _Envelope, provider: str, source: str) -> None:
        self.source = source
        self._provider = provider
        self._path = path
        self._data = data
        self._entries: dict[tuple[str, bool], _Entry] = {}
        self._skipped: list[tuple[int, str]] = []
        self._decoded: dict[tuple[str, bool], Decoded] = {}
        edges = list(self._readable_edges(envelope.assignability_edges or []))
        if provider in AWS_PROVIDERS:
            edges += KEY_EDGES
        self.edges = Edges(edges)
        end = 0
        for number, text in enumerate(map(bytes, envelope.resources), 1):
            start = data.find(text, end)
            end = start + len(text)
            self._add(number, _Entry(start, text))
        self.type_names: Collection[str] = dict.fromkeys(name for name, _ in self._entries).keys()

    @property
    def identity_names(self) -> Collection[str]:
        return self._identities.keys()

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        return self._decode((name, data_source)).resource if (name, data_source) in self._entries else None

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        return self._identities.get(identity, ())

    @cached_property
    def problems(self) -> list[SchemaProblem]:
        """All that the file's author could mend, patterns that do not compile included."""
        return self._problems(lambda decoded: [*decoded.faults, *_pattern_faults(decoded)])

    @cached_property
    def decoding_problems(self) -> list[SchemaProblem]:
        """The parts that could not be read. A pattern that does not compile is not one: it shows where it is used."""
        return self._problems(lambda decoded: decoded.faults)

    def _problems(self, faults_of: Callable[[Decoded], list[Fault]]) -> list[SchemaProblem]:
        found = list(self._skipped)
        for key, entry in self._entries.items():
            for place, message in faults_of(self._decode(key)):
                where = f"{key[0]}, at `{'.'.join(place)}`" if place else key[0]
                found.append((entry.start + _offset(entry.text, place), f"{where}: {message}"))
        return _located(self._path, self._data, found)

    @cached_property
    def _identities(self) -> dict[str, list[t.Type]]:
        return by_identity(leaf for key in self._entries for _, leaf in self._decode(key).leaves)

    def _readable_edges(self, nodes: object) -> Iterator[wire.Edge]:
        if not isinstance(nodes, list):
            nodes = [nodes]
        for node in nodes:
            try:
                yield msgspec.convert(node, wire.Edge)
            except msgspec.ValidationError as error:
                start = max(self._data.find(b'"assignability_edges"'), 0)
                self._skipped.append((start, f"an assignability edge is malformed: {error}"))

    def _add(self, number: int, entry: _Entry) -> None:
        try:
            heading = msgspec.json.decode(entry.text, type=wire.Heading)
        except (msgspec.DecodeError, RecursionError) as error:
            self._skipped.append((entry.start, f"item {number} is not a resource schema: {error}"))
            return
        key = (heading.resource_type, heading.kind == "data_source")
        if self._entries.setdefault(key, entry) is not entry:
            self._skipped.append((entry.start, f"{heading.resource_type}: it is declared twice; the first is used"))

    def _decode(self, key: tuple[str, bool]) -> Decoded:
        if key not in self._decoded:
            try:
                node = msgspec.json.decode(self._entries[key].text)
            except (msgspec.DecodeError, RecursionError) as error:
                self._decoded[key] = Decoded(None, [Fault((), str(error))], [])
            else:
                self._decoded[key] = decode_resource(node, self._provider, self.source, self.edges)
        return self._decoded[key]


def _pattern_faults(decoded: Decoded) -> Iterator[Fault]:
    for place, leaf in decoded.leaves:
        if not isinstance(leaf, t.Str):
            continue
        for pattern in (leaf.pattern, leaf.own_pattern):
            if pattern and (cause := pattern_problem(pattern)):
                yield Fault(place, f"the pattern does not compile, so values are not checked against it: {cause}")


def _offset(text: bytes, place: Place) -> int:
    """Near where a node is written: each name on the way to it is looked for after the one before."""
    offset = 0
    for name in place:
        quoted = re.escape(msgspec.json.encode(name))
        if found := re.compile(rb'%b\s*:\s*\{|"name"\s*:\s*%b' % (quoted, quoted)).search(text, offset):
            offset = found.start()
    return offset


def _located(path: Path, data: bytes, found: Iterable[tuple[int, str]]) -> list[SchemaProblem]:
    """From byte offsets to lines and columns, in one pass over the file."""
    problems = []
    start, line, column = 0, 1, 1
    for offset, message in sorted(set(found)):
        passed = data[start:offset].decode(errors="replace").split("\n")
        line += len(passed) - 1
        column = (column if len(passed) == 1 else 1) + len(passed[-1])
        start = offset
        problems.append(SchemaProblem(path, message, line, column))
    return problems
