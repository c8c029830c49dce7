"""Which declaration after an edit is which before it, by following each statement to its new place."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from carina_analysis.ide.proof.edit import Carried, Written
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.jobs import pausing
from carina_analysis.plan.model import DynamicGroup, Location, PlannedAddress, TrailStep
from carina_analysis.semantics.api import Unit
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.workspace import Workspace

_Declared = TypeVar("_Declared", PlannedAddress, DynamicGroup)


class _Statement(NamedTuple):
    """A statement by its file, under the first of that file's aliases, and the offset at which its chunk starts."""

    path: Path
    start: int


class _Stop(NamedTuple):
    """A step of the trail that a declaration is expected to have after the edit."""

    statement: _Statement | None
    """None if it has been overwritten, and the edit does not say where it went."""
    key: int | str | None
    """The round, where the edit says which it is."""
    former: TrailStep | None
    """The step that it was, if its loop is to stay numbered or keyed."""


class Matching(NamedTuple, Generic[_Declared]):
    """Declarations before an edit, each with itself after the edit."""

    pairs: list[tuple[_Declared, _Declared]]
    is_complete: bool
    """Whether none is left over on either side."""


class Provenance:
    """Follows the declarations of one root through the edit, as the trial has it now."""

    def __init__(self, trial: Trial, directory: Path) -> None:
        self._trial = trial
        self._directory = directory
        self._located: dict[tuple[Workspace, Location], _Statement] = {}
        self._kept: dict[_Statement, _Statement | None] = {}
        self._carried = {tuple(map(self._of_unit, each.before)): each for each in trial.edit.carried}
        self._rekeyed = {self._of_unit(unit): keys for unit, keys in trial.edit.rekeyed.items()}
        self._keyed = {self._destination(each.after[-1]) for each in trial.edit.carried if each.key is not None}
        self._keyed |= {self._destination(self._last_place(unit)) for unit in trial.edit.rekeyed}

    def matched(self, before: Sequence[_Declared], after: Sequence[_Declared]) -> Matching[_Declared]:
        """Pair declarations by their trails, and the rounds of a loop in order.

        Those of overwritten statements are paired in order with whatever is left.
        """
        waiting: defaultdict[object, deque[int]] = defaultdict(deque)
        for number, each in enumerate(pausing(after)):
            statements = [(self._at(self._trial.after, step.location), step.key) for step in each.trail]
            waiting[tuple((at, key if at in self._keyed else None) for at, key in statements)].append(number)
        pairs: list[tuple[_Declared, _Declared]] = []
        overwritten = []
        for each in pausing(before):
            stops = list(self._expected(each.trail))
            if any(stop.statement is None for stop in stops):
                overwritten.append(each)
            elif found := waiting[tuple((stop.statement, stop.key) for stop in stops)]:
                pairs.append((each, after[found.popleft()]))
        left = sorted(number for numbers in waiting.values() for number in numbers)
        pairs += [(each, after[number]) for each, number in zip(overwritten, left, strict=False)]
        return Matching(pairs, len(pairs) == len(before) == len(after))

    def former_steps(self, trail: Sequence[TrailStep]) -> list[TrailStep | None]:
        """For each step of what a trail becomes, the step that it was, if its loop is to stay numbered or keyed."""
        return [stop.former for stop in self._expected(trail)]

    def _expected(self, trail: Sequence[TrailStep]) -> Iterator[_Stop]:
        statements = tuple(self._at(self._trial.before, step.location) for step in trail)
        position = 0
        while position < len(trail):
            carried = self._carried_from(statements[position:])
            position += len(carried.before) if carried else 1
            statement, step = statements[position - 1], trail[position - 1]
            if carried:
                yield from (_Stop(self._destination(call), None, None) for call in carried.after[:-1])
                stop = _Stop(self._destination(carried.after[-1]), carried.key, step)
            else:
                stop = _Stop(self._followed(statement), None, step)
            if statement in self._rekeyed:
                keys: dict[object, str] = dict(enumerate(self._rekeyed[statement]))
                stop = stop._replace(key=keys.get(step.key, step.key), former=None)
            yield stop

    def _last_place(self, unit: Unit) -> Unit | Written:
        carried = self._carried.get((self._of_unit(unit),))
        return carried.after[-1] if carried else unit

    def _carried_from(self, statements: tuple[_Statement, ...]) -> Carried | None:
        starts = (statements[:length] for length in range(len(statements), 0, -1))
        return next((self._carried[start] for start in starts if start in self._carried), None)

    def _destination(self, place: Unit | Written) -> _Statement | None:
        if isinstance(place, Unit):
            return self._followed(self._of_unit(place))
        rewrite = place.rewrite._replace(path=self._file(place.rewrite.path))
        of_file = self._trial.rewrites_of(rewrite.path)
        shift = sum(_growth(each) for each in of_file if each._replace(path=rewrite.path) < rewrite)
        return self._around(self._trial.after, rewrite.path, rewrite.start + shift + place.offset)

    def _followed(self, statement: _Statement) -> _Statement | None:
        """The statement that has the last character of this one after the edit, or else its first."""
        if not self._trial.rewrites_of(statement.path):
            return statement
        if statement not in self._kept:
            chunk = _document(self._trial.before, statement.path).chunk_at(statement.start)
            assert chunk and chunk.statement
            ends = (statement.start + chunk.statement.end - 1, statement.start + chunk.statement.start)
            self._kept[statement] = next(filter(None, (self._holding(statement.path, end) for end in ends)), None)
        return self._kept[statement]

    def _holding(self, path: Path, offset: int) -> _Statement | None:
        """The statement that has the character at an offset after the edit, unless that is overwritten."""
        earlier = [each for each in self._trial.rewrites_of(path) if each.start <= offset]
        if any(offset < each.end for each in earlier):
            return None
        return self._around(self._trial.after, path, offset + sum(map(_growth, earlier)))

    def _at(self, workspace: Workspace, location: Location) -> _Statement:
        if (workspace, location) not in self._located:
            path = Path(os.path.normpath(self._directory / location.file))
            offset = _document(workspace, path).offset(location.line - 1, location.column - 1)
            self._located[workspace, location] = self._around(workspace, path, offset)
        return self._located[workspace, location]

    def _of_unit(self, unit: Unit) -> _Statement:
        document = _document(self._trial.before, unit.path)
        return _Statement(self._file(unit.path), document.start_of(unit.chunk))

    def _around(self, workspace: Workspace, path: Path, offset: int) -> _Statement:
        document = _document(workspace, path)
        chunk = document.chunk_at(offset)
        assert chunk is not None
        return _Statement(self._file(path), document.start_of(chunk))

    def _file(self, path: Path) -> Path:
        return self._trial.before.aliases(path)[0]


def _document(workspace: Workspace, path: Path) -> Document:
    return workspace.sources.folder(path.parent).documents[path]


def _growth(rewrite: Rewrite) -> int:
    return len(rewrite.text) - (rewrite.end - rewrite.start)
