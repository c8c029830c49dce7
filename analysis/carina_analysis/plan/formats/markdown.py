"""A plan for a pull request. Whatever a user wrote stays inside code, where it cannot act as markup."""

import re
from collections.abc import Iterable

from carina_analysis.plan.formats.details import Line, plural
from carina_analysis.plan.formats.text import (
    change_section,
    notice_text,
    pending_check_texts,
    printable,
    release_text,
    totals,
)
from carina_analysis.plan.model import Plan

_MARKS = {"add": "+", "destroy": "-", "change": "!", "replace": "!"}
"""A `diff` block is coloured by the first character of each line."""


def as_markdown(plan: Plan) -> str:
    """The totals as a heading, then the notices, the changes and the pending checks."""
    headline, *deferred = totals(plan)
    parts = [f"### {headline}", *map(_code, deferred)]
    if plan.effects or plan.exports or not plan.errors:
        parts.append(f"Compared with {_code(plan.state)}.")
    if plan.release:
        parts.append(release_text(plan.release))
    for title, notices in (("Errors", plan.errors), ("Warnings", plan.warnings)):
        if notices:
            parts += [f"**{title}**", _fenced("text", map(notice_text, notices))]
    if lines := list(change_section(plan))[1:]:
        parts.append(_fenced("diff", map(_marked, lines)))
    if plan.pending_checks:
        opening = f"<details><summary>Owed at apply: {plural(len(plan.pending_checks), 'type check')}</summary>"
        parts += [opening, _fenced("text", pending_check_texts(plan)), "</details>"]
    return "\n\n".join(parts) + "\n"


def _marked(line: Line) -> str:
    return f"{_MARKS.get(line.tone, ' ')}{line.margin}{line.text}".rstrip()


def _fenced(language: str, lines: Iterable[str]) -> str:
    body = "\n".join(map(printable, lines))
    fence = _backticks(body, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def _code(text: str) -> str:
    fence = _backticks(text, 1)
    return f"{fence} {printable(text)} {fence}"


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])
