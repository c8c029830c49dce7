"""Statements as text: taking them out of a file with their comments, and putting them together somewhere else."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.proof.edit import Written
from carina_analysis.ide.refactor.lines import end_with_comments, start_with_comments
from carina_analysis.ide.refactor.model import Selection
from carina_analysis.ide.rewrites import Rewrite, line_end, rewrite, rewritten
from carina_analysis.semantics.api import Site, Unit
from carina_analysis.syntax.lexer import BOM
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.typesystem.values import Span

Replacements: TypeAlias = Mapping[Site, str]


class Piece(NamedTuple):
    """The text of one statement with its comments."""

    text: str
    origin: Unit | None = None
    """The statement that it was."""


class Insertion(NamedTuple):
    """Statements that are written in one place."""

    rewrite: Rewrite
    places: dict[Unit | None, Written]
    """Where the last piece of each origin is."""


def extent(selection: Selection, unit: Unit) -> Span:
    """A statement with the comments that go with it: those right above, those beside it, and those selected."""
    chunk, start = unit.chunk, start_with_comments(unit)
    if unit in selection.units:
        base = selection.document.start_of(chunk)
        start = min([start, *(each.start for each in chunk.comments if base + each.start >= selection.start)])
    return start, end_with_comments(unit)


def replaced(site: Site, replacements: Replacements) -> str:
    """The text of a site with the replacements that lie in it."""
    unit, (start, end) = site.unit, site.span
    inside = sorted(
        Rewrite(unit.path, each.span[0] - start, each.span[1] - start, text)
        for each, text in replacements.items()
        if each.unit is unit and start <= each.span[0] and each.span[1] <= end
    )
    return rewritten(unit.chunk.text[start:end], inside)


def cut(selection: Selection, unit: Unit) -> Rewrite:
    """The removal of a statement with its comments, and with the blank lines above it."""
    text, (start, _) = unit.chunk.text, extent(selection, unit)
    if not text[:start].removeprefix(BOM).strip():
        start = int(text.startswith(BOM))
    return rewrite(selection.workspace, Site(unit, (start, len(text))), "")


def in_place_of(selection: Selection, unit: Unit, pieces: Iterable[Piece]) -> Insertion:
    place = rewrite(selection.workspace, Site(unit, extent(selection, unit)), "")
    return _inserted(place, pieces, line_end(selection.document.text))


def at_end_of(selection: Selection, path: Path, pieces: Iterable[Piece]) -> Insertion:
    """Statements for the end of a file, which may be a new one."""
    document = selection.workspace.document(path)
    text = document.text if document else ""
    newline, gap = line_end(text or selection.document.text), ""
    if text.strip():
        gap = newline if text.endswith(("\n", "\r")) else newline + newline
    return _inserted(Rewrite(path, len(text), len(text), gap), pieces, newline, ending=newline)


def block(head: str, entries: Iterable[str]) -> str:
    lines = "".join(f"  {entry}\n" for entry in entries)
    return f"{head} {{\n{lines}}}" if lines else f"{head} {{}}"


def _inserted(place: Rewrite, pieces: Iterable[Piece], newline: str, ending: str = "") -> Insertion:
    """Blank lines part the pieces, unless two in a row have one line each."""
    text, previous, offsets = place.text, "", {}
    for piece in pieces:
        if previous:
            text += newline + newline if LINE_BREAK.search(previous + piece.text) else newline
        offsets[piece.origin] = len(text)
        text += LINE_BREAK.sub(newline, piece.text)
        previous = piece.text
    whole = place._replace(text=text + ending)
    return Insertion(whole, {origin: Written(whole, offset) for origin, offset in offsets.items()})
