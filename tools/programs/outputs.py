"""What the product shows for a project, in forms that can be compared."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

from carina_analysis.ide.hover.hover import Hover, hover
from carina_analysis.plan.formats.json import as_json
from carina_analysis.syntax import tree
from tools.programs.project import Project

_Item = TypeVar("_Item")


class Place(NamedTuple):
    """A node of a source file, with its offsets in that file."""

    path: Path
    start: int
    end: int
    node: tree.Node
    parent: tree.Node


def places(project: Project, *kinds: type[tree.Node]) -> Iterator[Place]:
    """Every node of these kinds below a statement."""
    for path in project.sources():
        document = project.workspace.document(path)
        assert document is not None
        for chunk in document.chunks:
            if chunk.statement is None:
                continue
            base = document.start_of(chunk)
            for parent in tree.walk(chunk.statement):
                for node in tree.children(parent):
                    if isinstance(node, kinds):
                        yield Place(path, base + node.start, base + node.end, node, parent)


def some(random: Random, found: Iterable[_Item], count: int) -> list[_Item]:
    every = list(found)
    return random.sample(every, min(count, len(every)))


def hovers(project: Project, where: list[Place]) -> list[Hover | None]:
    return [hover(project.workspace, place.path, place.start) for place in where]


def findings(project: Project) -> Counter[tuple[str, str, str]]:
    """The file, code and message of each diagnostic."""
    return Counter((str(each.location.path), each.code, each.message) for each in project.diagnostics())


def plans(project: Project) -> list[dict[str, Any]]:
    return [as_json(project.plan(root)) for root in project.roots]


def without_locations(value: Any) -> Any:
    """A plan's JSON without its lines and columns."""
    if isinstance(value, dict):
        return {key: without_locations(part) for key, part in value.items() if key not in ("line", "column")}
    return [without_locations(part) for part in value] if isinstance(value, list) else value
