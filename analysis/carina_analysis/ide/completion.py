"""Completion after a dot."""

from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.cursor import cursor_at
from carina_analysis.ide.descriptions import type_text
from carina_analysis.semantics.access import member_names
from carina_analysis.semantics.selection import select
from carina_analysis.syntax import tree
from carina_analysis.typesystem.values import Raw
from carina_analysis.workspace.workspace import Workspace


class Completion(NamedTuple):
    label: str
    detail: str
    start: int
    end: int


def complete(workspace: Workspace, path: Path, offset: int) -> list[Completion]:
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or len(cursor.nodes) < 2 or not isinstance(name := cursor.nodes[-1], tree.Name):
        return []
    parent = cursor.nodes[-2]
    if not isinstance(parent, tree.Dotted | tree.Field) or name.start == parent.start:
        return []
    owner = cursor.facts.values.get(
        (parent.start, parent.target.end if isinstance(parent, tree.Field) else name.start - 1)
    )
    parts = [(label, select(owner, label)) for label in member_names(owner) if label.isidentifier()] if owner else []
    start, end = cursor.base + name.start, cursor.base + name.end
    return [Completion(label, type_text(part), start, end) for label, part in parts if isinstance(part, Raw)]
