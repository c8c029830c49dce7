"""Which source text spells out a secret. Excerpts, diffs, hover and inlay hints all ask here.

Text is secret if it is handed to `secret`, if such a text is made from it, or if it meets a `Secret` type. Names are
followed through the scopes and links, so dead and damaged code is covered too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from carina_analysis.semantics.api import (
    BUILTINS,
    DirectoryAnalysis,
    Facts,
    NameKey,
    Namespace,
    NameUse,
    Role,
    Unit,
    default_of,
    reachable,
)
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Span
from carina_analysis.workspace.workspace import Workspace

_CONCEALING = frozenset(name for name, builtin in BUILTINS.items() if builtin.conceals)
_EXTERNAL = frozenset(name for name, builtin in BUILTINS.items() if builtin.is_external)
_LITERAL_TOKENS = (TokenKind.STRING, TokenKind.NUMBER, TokenKind.ERROR)


class SecretText:
    """The secret text of a workspace. It is worked out at the first question, and holds until the next edit."""

    def __init__(self, workspace: Workspace, *also: DirectoryAnalysis) -> None:
        """`also` are directories that count although the workspace may not have found them yet."""
        self._workspace = workspace
        self._also = also
        self._spans: dict[Chunk, list[Span]] = {}

    def covers(self, unit: Unit, where: Span) -> bool:
        """Whether a piece of a unit is secret text, or the name of a declaration whose value is."""
        if where in self._trace.names.get(unit.chunk, ()):
            return True
        return any(start <= where[0] and where[1] <= end for start, end in self._in_chunk(unit.path, unit.chunk))

    def columns(self, path: Path, line: int) -> list[range]:
        """The secret columns of a line."""
        document = self._workspace.document(path)
        if document is None or line >= document.line_count:
            return []
        first, length = document.offset(line, 0), len(document.line_text(line))
        found, position = [], first
        while position < first + length and (chunk := document.chunk_at(position)):
            shift = document.start_of(chunk) - first
            spans = self._in_chunk(path, chunk)
            found += [range(max(start + shift, 0), min(end + shift, length)) for start, end in spans]
            position = document.start_of(chunk) + len(chunk.text)
        return [columns for columns in found if columns]

    def is_in_statement(self, path: Path, line: int, column: int) -> bool:
        """Whether the statement at a position has secret text anywhere."""
        document = self._workspace.document(path)
        if document is None or line >= document.line_count:
            return False
        chunk = document.chunk_at(document.offset(line, column))
        return bool(chunk and self._in_chunk(path, chunk))

    @cached_property
    def _trace(self) -> "_Trace":
        roots = [*self._workspace.module_graph.reported, *self._also]
        return _Trace(list(reachable(roots, DirectoryAnalysis.modules)))

    def _in_chunk(self, path: Path, chunk: Chunk) -> list[Span]:
        if chunk not in self._spans:
            views = self._trace.by_directory.get(path.parent, ())
            facts = [analysis.facts(unit) for analysis in views for unit in analysis.index.units_in(chunk)]
            self._spans[chunk] = [*self._trace.spans.get(chunk, ()), *_typed_as_secret(facts)]
        return self._spans[chunk]


def _typed_as_secret(all_facts: Iterable[Facts]) -> Iterator[Span]:
    """The written values that meet a `Secret` type. The arguments of `secret` are left to the trace."""
    for facts in all_facts:
        for where, record in facts.flows.items():
            if not t.mentions(record.sink, t.Secret):
                continue
            is_wanted = any(isinstance(option, t.Secret) for option in t.members(record.sink))
            value = facts.values.get(where)
            if value and not value.secret and (is_wanted or record.is_leaf):
                yield where


class _Source(NamedTuple):
    """An expression that a secret is made from."""

    analysis: DirectoryAnalysis
    unit: Unit
    node: tree.Node
    in_secret_call: bool = False
    """It is reached as a function's result, so the arguments that matter are secret text already."""


class _Trace:
    """Follows the arguments of `secret` back to all the text that they are made from."""

    def __init__(self, analyses: list[DirectoryAnalysis]) -> None:
        self.analyses = analyses
        self.by_directory: dict[Path, list[DirectoryAnalysis]] = {}
        for analysis in analyses:
            self.by_directory.setdefault(analysis.directory, []).append(analysis)
        self.spans: defaultdict[Chunk, set[Span]] = defaultdict(set)
        self.names: defaultdict[Chunk, set[Span]] = defaultdict(set)
        """The names of the declarations whose values are secret text."""
        self._users: dict[DirectoryAnalysis, dict[NameKey, list[Unit]]] = {}
        self._followed: set[tuple[Unit, tree.Name, bool]] = set()
        pending = [source for analysis in analyses for source in self._arguments_of_secret(analysis)]
        seen = set()
        while pending:
            if (source := pending.pop()) not in seen:
                seen.add(source)
                self.spans[source.unit.chunk].add(span(source.node))
                pending += self._made_from(source, source.node)

    def _arguments_of_secret(self, analysis: DirectoryAnalysis) -> Iterator[_Source]:
        index = analysis.index
        chunks = [chunk for each in index.documents.values() if _may_conceal(each.text) for chunk in each.chunks]
        for unit in (unit for chunk in chunks if _may_conceal(chunk.text) for unit in index.units_in(chunk)):
            for callee, arguments in filter(None, map(_as_call, tree.walk(unit.node))):
                if callee.text in _CONCEALING:
                    yield from (_Source(analysis, unit, argument) for argument in arguments)
            if unit.chunk.damaged and _CONCEALING.intersection(unit.chunk.words()):
                # The tree is a guess, so any literal may be the secret.
                literals = [token for token in unit.chunk.tokens() if token.kind in _LITERAL_TOKENS]
                self.spans[unit.chunk].update((token.start, token.end) for token in literals)

    def _made_from(self, source: _Source, node: tree.Node) -> Iterator[_Source]:
        """The expressions behind the names in `node`, which is a part of the source."""
        if isinstance(node, tree.Name) and (use := source.unit.scopes.uses.get(node)):
            yield from self._behind_name(source, node, use)
        elif (call := _as_call(node)) and call[0].text in _EXTERNAL:
            return  # Its arguments only say where the value is to be found.
        elif isinstance(node, tree.Dotted | tree.Field | tree.Index):
            yield from self._behind_path(source, node)
        for child in tree.children(node):
            yield from self._made_from(source, child)

    def _behind_name(self, source: _Source, name: tree.Name, use: NameUse) -> Iterator[_Source]:
        analysis = source.analysis
        if use.role is Role.CALLEE:
            for unit in analysis.index.declaring(NameKey(Namespace.FUNCTION, name.text)):
                assert isinstance(unit.node, tree.Function)
                yield _Source(analysis, unit, unit.node.body.result, in_secret_call=True)
        if use.local:
            yield from self._behind_declaration(source, use.local)
        elif use.role is not Role.TYPE:
            for unit in _bindings(source, name):
                assert isinstance(unit.node, tree.Let | tree.Parameter)
                yield from self._behind_declaration(_Source(analysis, unit, unit.node), unit.node.name)

    def _behind_declaration(self, source: _Source, name: tree.Name) -> Iterator[_Source]:
        """The values of the `let`, loop variable or parameter that is declared at `name` in the source's unit."""
        analysis, unit = source.analysis, source.unit
        if (unit, name, source.in_secret_call) in self._followed:
            return
        self._followed.add((unit, name, source.in_secret_call))
        owner = next(node for node in tree.walk(unit.node) if name in tree.children(node))
        if isinstance(owner, tree.Let) and _declarations(owner.value):
            return  # Only the members that are read count.
        self.names[unit.chunk].add(span(name))
        if isinstance(owner, tree.Let):
            yield source._replace(node=owner.value)
        elif isinstance(owner, tree.For):
            yield source._replace(node=owner.iterable)
        elif isinstance(owner, tree.Parameter):
            if default := default_of(owner):
                yield source._replace(node=default)
            if not isinstance(unit.node, tree.Function):
                yield from self._passed_to_module(analysis, name.text)
            elif not source.in_secret_call:
                position = unit.node.parameters.index(owner)
                for caller, arguments in self._calls(analysis, unit.node.name.text):
                    yield from (_Source(analysis, caller, given) for given in arguments[position : position + 1])

    def _behind_path(self, source: _Source, path: tree.Node) -> Iterator[_Source]:
        """The text of the resource's attribute, module's output or upstream's export that a path reads."""
        analysis = source.analysis
        head, steps = _split_path(path)
        for unit in _bindings(source, head):
            for node, member in product(_declarations(unit.subject), steps):
                if isinstance(node, tree.Resource):
                    yield from (_Source(analysis, unit, value) for value in _assigned(node.body, member))
                elif isinstance(node, tree.ModuleCall):
                    yield from self._output(analysis, node.module.text, NameKey(Namespace.ATTRIBUTE, member))
                elif isinstance(node, tree.Upstream) and unit.defines:
                    yield from self._output(analysis, unit.defines.name, NameKey(Namespace.EXPORT, member))

    def _output(self, analysis: DirectoryAnalysis, binding: str, key: NameKey) -> Iterator[_Source]:
        """An output of the directory that the `use` or `upstream_state` of this binding leads to."""
        for link in analysis.links():
            if link.unit.defines == NameKey(Namespace.BINDING, binding) and (target := analysis.target(link)):
                for unit in target.index.declaring(key):
                    assert isinstance(unit.node, tree.Output)
                    self.names[unit.chunk].add(span(unit.node.name))
                    yield _Source(target, unit, unit.node.value)

    def _passed_to_module(self, module: DirectoryAnalysis, argument: str) -> Iterator[_Source]:
        """What the calls of a module give an argument. A `use` whose source is unknown may lead to it too."""
        for caller in self.analyses:
            for link in caller.links():
                if not link.is_module or (alias := link.unit.defines) is None:
                    continue
                if (target := caller.target(link)) and target.directory != module.directory:
                    continue
                for unit in self._users_of(caller, alias):
                    for node in tree.walk(unit.node):
                        if isinstance(node, tree.ModuleCall) and node.module.text == alias.name:
                            yield from (_Source(caller, unit, value) for value in _assigned(node.body, argument))

    def _calls(self, analysis: DirectoryAnalysis, function: str) -> Iterator[tuple[Unit, tuple[tree.Node, ...]]]:
        """The arguments of each call of a function."""
        for unit in self._users_of(analysis, NameKey(Namespace.FUNCTION, function)):
            for call in filter(None, map(_as_call, tree.walk(unit.node))):
                if call[0].text == function:
                    yield unit, call[1]

    def _users_of(self, analysis: DirectoryAnalysis, key: NameKey) -> list[Unit]:
        if analysis not in self._users:
            users = self._users[analysis] = defaultdict(list)
            for unit in analysis.index.units():
                for dependency in unit.dependencies:
                    users[dependency].append(unit)
        return self._users[analysis].get(key, [])


def _may_conceal(text: str) -> bool:
    """A quick test that spares most statements a walk of their trees."""
    return any(name in text for name in _CONCEALING)


def _bindings(source: _Source, name: tree.Node) -> Iterable[Unit]:
    """The top-level declarations that a name in the source refers to."""
    if not isinstance(name, tree.Name):
        return ()
    use = source.unit.scopes.uses.get(name)
    if use is None or use.local or use.scope.top_level_bindings is None:
        return ()
    return source.analysis.index.declaring(NameKey(use.scope.top_level_bindings, name.text))


def _split_path(node: tree.Node) -> tuple[tree.Node, list[str]]:
    """What a path starts from, and the names of the members that it reads."""
    steps = []
    while isinstance(node, tree.Field | tree.Index):
        if isinstance(node, tree.Field):
            steps.append(node.name.text)
        elif isinstance(node.index, tree.String) and node.index.constant:
            steps.append(node.index.constant)
        node = node.target
    if isinstance(node, tree.Dotted):
        return node.segments[0], [*steps, *(segment.text for segment in node.segments[1:])]
    return node, steps


def _declarations(node: tree.Node) -> list[tree.Node]:
    """The resources, module calls and the like that an expression stands for."""
    if isinstance(node, tree.For):
        return _declarations(node.body.result)
    if isinstance(node, tree.If):
        branches = filter(None, (node.then, node.otherwise))
        return [found for branch in branches for found in _declarations(branch.result)]
    return [node] if isinstance(node, tree.Declaration) else []


def _as_call(node: tree.Node) -> tuple[tree.Name, tuple[tree.Node, ...]] | None:
    """The callee and the arguments of a call or a pipe."""
    if isinstance(node, tree.Pipe):
        return node.call.callee, (*node.call.arguments, node.value)
    return (node.callee, node.arguments) if isinstance(node, tree.Call) else None


def _assigned(body: tree.Body, key: str) -> list[tree.Node]:
    """All that a body gives a key, as an attribute or as blocks."""
    entries = [entry for entry in body.entries if not isinstance(entry, tree.Let) and entry.key.text == key]
    return [entry.value if isinstance(entry, tree.Attribute) else entry.body for entry in entries]
