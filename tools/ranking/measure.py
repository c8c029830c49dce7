"""Blanks one reference at a time and finds it again in the completion list."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import NamedTuple

from carina_analysis.ide.completion.complete import complete
from carina_analysis.semantics.api import NameKey, Namespace, Role
from carina_analysis.syntax import tree
from carina_analysis.workspace.workspace import Options, Workspace


class Place(StrEnum):
    """Where a reference stands, which decides how much is known about what is wanted."""

    VALUE = "as a value"
    HOLE = "in an interpolation"
    OUTPUT = "as an export"


class Reference(NamedTuple):
    """A name or a dotted path that begins with a binding or a local."""

    path: Path
    start: int
    text: str
    place: Place


class Result(NamedTuple):
    """A blanked reference, with the labels that completion offered in its place."""

    reference: Reference
    labels: list[str]

    def is_within(self, count: int) -> bool:
        return self.reference.text in self.labels[:count]


def measure(directory: Path, most: int, seed: int) -> Iterator[Result]:
    """The results for a sample of the references in one configuration."""
    workspace = Workspace(Options())
    workspace.inputs.add_configurations([directory])
    found = list(_references(workspace, directory))
    for reference in Random(seed).sample(found, min(most, len(found))):
        path, start, text, _ = reference
        document = workspace.document(path)
        assert document is not None
        original = document.text
        workspace.inputs.open(path, original[:start] + original[start + len(text) :])
        workspace.queue.finish()
        yield Result(reference, [item.label for item, _ in complete(workspace, path, start).items])
        workspace.inputs.open(path, original)


def _references(workspace: Workspace, directory: Path) -> Iterator[Reference]:
    index = workspace.analysis(directory).index
    for unit in index.units():
        document = workspace.document(unit.path)
        assert document is not None
        for name, use in unit.scopes.uses.items():
            if use.role is Role.VALUE and (use.local or index.declares(NameKey(Namespace.BINDING, name.text))):
                above = tree.nodes_at(unit.node, name.start + 1)
                node = next((each for each in above if isinstance(each, tree.Dotted)), name)
                start = document.start_of(unit.chunk) + node.start
                yield Reference(unit.path, start, node.text, _place(above))


def _place(above: list[tree.Node]) -> Place:
    if any(isinstance(node, tree.Hole) for node in above):
        return Place.HOLE
    return Place.OUTPUT if isinstance(above[0], tree.Output) else Place.VALUE
