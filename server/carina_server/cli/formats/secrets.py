"""Where source text spells out a secret, so that an excerpt can hide it.

Names are followed by spelling, whatever their scope, since hiding too much does less harm than hiding too little.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.workspace import Workspace
from carina_server.cli.formats.excerpts import Place

_SECRET = "secret"


class _Home(NamedTuple):
    path: Path
    document: Document
    chunk: Chunk

    def nodes(self) -> Iterable[tree.Node]:
        return tree.walk(self.chunk.statement) if self.chunk.statement else ()

    def lines(self, start: int, end: int) -> Iterator[tuple[int, range]]:
        base = self.document.start_of(self.chunk)
        first, left = self.document.position(base + start)
        last, right = self.document.position(base + end)
        for line in range(first, last + 1):
            yield (
                line,
                range(left if line == first else 0, right if line == last else len(self.document.line_text(line))),
            )


_Values = list[tuple[_Home, tree.Node]]


class Secrets(NamedTuple):
    columns: dict[Place, list[range]]
    arguments: frozenset[str]
    """The names of the modules' arguments that secrets are made from."""


def find_secrets(workspace: Workspace, arguments: frozenset[str] = frozenset()) -> Secrets:
    """`arguments` are known to be secret from modules outside this workspace."""
    documents = {path: document for path in workspace.reporter.files() if (document := workspace.document(path))}
    homes = [_Home(path, document, chunk) for path, document in documents.items() for chunk in document.chunks]
    found, names = defaultdict(list), set(arguments)
    for home, start, end in _secret_spans(homes, names):
        for line, columns in home.lines(start, end):
            found[home.path, line].append(columns)
    return Secrets(dict(found), frozenset(names))


def _secret_spans(homes: list[_Home], arguments: set[str]) -> Iterator[tuple[_Home, int, int]]:
    """What is handed to `secret`, and the values of the names that it is made from. It adds to `arguments`."""
    pending: _Values = []
    for home in homes:
        if _SECRET not in home.chunk.text:
            continue
        for callee, given in _calls(home):
            pending += [(home, argument) for argument in given if callee == _SECRET]
        if home.chunk.damaged and _SECRET in home.chunk.words():
            # The tree is a guess, so any literal may be the secret.
            kinds = (TokenKind.STRING, TokenKind.NUMBER, TokenKind.ERROR)
            yield from ((home, token.start, token.end) for token in home.chunk.tokens() if token.kind in kinds)
    if not (pending or arguments):
        return
    to_functions, to_modules = _passed(homes)
    values, parameters = _values_of_names(homes, to_functions), set(_module_parameters(homes))
    for name in arguments:
        pending += to_modules.pop(name, [])
    while pending:
        home, value = pending.pop()
        yield home, value.start, value.end
        for node in tree.walk(value):
            if isinstance(node, tree.Name):
                pending += values.pop((home.path.parent, node.text), [])
                if (home.path.parent, node.text) in parameters:
                    arguments.add(node.text)
                    pending += to_modules.pop(node.text, [])


def _calls(home: _Home) -> Iterator[tuple[str, tuple[tree.Node, ...]]]:
    piped: dict[tree.Node, tuple[tree.Node, ...]] = {}
    for node in home.nodes():
        if isinstance(node, tree.Pipe):
            piped[node.call] = (node.value,)
        elif isinstance(node, tree.Call):
            yield node.callee.text, (*node.arguments, *piped.get(node, ()))


def _values_of_names(
    homes: list[_Home], to_functions: dict[tuple[Path, str, int], _Values]
) -> dict[tuple[Path, str], _Values]:
    """By directory and name: the values of `let`s, the defaults of parameters, and what functions are passed."""
    values: dict[tuple[Path, str], _Values] = defaultdict(list)
    for home in homes:
        directory = home.path.parent
        for node in home.nodes():
            match node:
                case tree.Let() if not isinstance(node.value, tree.Declaration):
                    values[directory, node.name.text].append((home, node.value))
                case tree.Parameter():
                    defaults: list[tree.Node] = (
                        [node.default] if node.default else _assigned(node.body).get("default", [])
                    )
                    values[directory, node.name.text] += [(home, default) for default in defaults]
                case tree.Function():
                    for position, parameter in enumerate(node.parameters):
                        values[directory, parameter.name.text] += to_functions[directory, node.name.text, position]
    return values


def _module_parameters(homes: list[_Home]) -> Iterator[tuple[Path, str]]:
    for home in homes:
        for block in (node for node in home.nodes() if isinstance(node, tree.Arguments)):
            yield from ((home.path.parent, one.name.text) for one in block.entries if isinstance(one, tree.Parameter))


def _passed(homes: list[_Home]) -> tuple[dict[tuple[Path, str, int], _Values], dict[str, _Values]]:
    """Arguments: of functions by directory, name and position, and of modules by their own name."""
    to_functions: dict[tuple[Path, str, int], _Values] = defaultdict(list)
    to_modules: dict[str, _Values] = defaultdict(list)
    for home in homes:
        for callee, arguments in _calls(home):
            for position, argument in enumerate(arguments):
                to_functions[home.path.parent, callee, position].append((home, argument))
        for call in (node for node in home.nodes() if isinstance(node, tree.ModuleCall)):
            for name, given in _assigned(call.body).items():
                to_modules[name] += [(home, value) for value in given]
    return to_functions, to_modules


def _assigned(body: tree.Body | None) -> dict[str, list[tree.Node]]:
    found: dict[str, list[tree.Node]] = defaultdict(list)
    for entry in body.entries if body else ():
        if isinstance(entry, tree.Attribute):
            found[entry.key.text].append(entry.value)
    return found
