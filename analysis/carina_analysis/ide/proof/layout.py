"""Keeping formatted files formatted: a longer key, for one, moves the `=` of its neighbours."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path

from carina_analysis.ide.formatting import format_file
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import Rewrite, by_file, composed, line_end, rewritten
from carina_analysis.plan.inputs import Steps
from carina_analysis.syntax.formatter import FormatError
from carina_analysis.syntax.source import LINE_BREAK


def keeping_format(trial: Trial) -> Steps[list[Rewrite]]:
    """The trial's rewrites, with those that format each file that is new or was formatted before."""
    found: list[Rewrite] = []
    for path, rewrites in by_file(trial.rewrites).items():
        edited = rewritten(trial.text(path), rewrites)
        found += composed(edited, rewrites, list(_differences(path, edited, _wanted_text(trial, path, edited))))
        yield
    return found


def _wanted_text(trial: Trial, path: Path, edited: str) -> str:
    try:
        if path not in trial.new_files and format_file(trial.before, path):
            return edited
        replacements = format_file(trial.after, path)
    except FormatError:
        return edited
    return LINE_BREAK.sub(line_end(edited), replacements[0].text) if replacements else edited


def _differences(path: Path, old: str, new: str) -> Iterator[Rewrite]:
    """Small rewrites that turn one text into the other, so that cursors and marks stay where they are."""
    if old == new:
        return
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old_lines))]
    if len(old_lines) == len(new_lines):
        parts = list(zip(starts, old_lines, new_lines, strict=False))
    else:
        parts = [
            (starts[first], "".join(old_lines[first:last]), "".join(new_lines[new_first:new_last]))
            for _, first, last, new_first, new_last in SequenceMatcher(None, old_lines, new_lines).get_opcodes()
        ]
    for start, was, now in parts:
        if was != now:
            head = _common_start(was, now)
            tail = _common_start(was[head:][::-1], now[head:][::-1])
            yield Rewrite(path, start + head, start + len(was) - tail, now[head : len(now) - tail])


def _common_start(first: str, second: str) -> int:
    """How many characters two texts begin with alike."""
    shorter = min(len(first), len(second))
    return next((offset for offset in range(shorter) if first[offset] != second[offset]), shorter)
