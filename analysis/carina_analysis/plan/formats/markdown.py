"""Plans as a comment on a pull request. Whatever a user wrote stays inside code, where it cannot act as markup."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from carina_analysis.plan import model as m
from carina_analysis.plan.effects.data_loss import data_lost_by
from carina_analysis.plan.formats.details import Line
from carina_analysis.plan.formats.fitting import most_that_fit, size_of
from carina_analysis.plan.formats.overview import Overview, has_details, shared_state
from carina_analysis.plan.formats.text import (
    change_section,
    data_loss_texts,
    notice_text,
    pending_check_texts,
    printable,
    release_text,
    totals,
)
from carina_analysis.plan.roots import RootPlan
from carina_analysis.typesystem.display import plural

_SIZE = 65_000
"""GitHub takes 65,536 characters in a comment. The rest is left for a marker or a footer."""
_TABLE_SIZE = 20_000
_LOSSES_SIZE = 15_000
_FEWEST_LINES = 10
_WIDTH = 300
"""The length that lines are cut to, once something has to be left out."""
_DATA_LOSS = "DATA LOSS"
_SEE_ALL = "`--format text` or `--format json` has everything."
_COLUMNS: dict[m.Total, str] = {"delete": "Destroy", "replace": "Replace", "update": "Change", "create": "Add"}
_MARKS = {"add": "+", "destroy": "-", "change": "!", "replace": "!"}
"""A `diff` block is coloured by the first character of each line."""


class _Block(NamedTuple):
    """The lines of a code block."""

    language: str
    lines: list[str]


_Part: TypeAlias = str | _Block


def as_markdown(plan: m.Plan) -> str:
    """The totals as a heading, then the notices, the changes and the pending checks."""
    heading, parts = f"### {totals(plan)[0]}", list(_plan_parts(plan))
    if size_of(whole := _joined([heading, *parts], None)) <= _SIZE:
        return whole
    start = [heading, f"This plan is too long for a comment, so lines are left out or cut. {_SEE_ALL}"]
    start += _losses(list(_loss_lines(plan, "")))
    return _shortened(start, parts)


def overview_markdown(overview: Overview) -> str:
    """A table of the roots, all that is lost, and each root's plan in a fold."""
    losses = [line for root in overview.roots for line in _losses_of(overview, root)]
    start = [f"### {overview.headline()}", _table(overview), *_losses(losses)]
    if state := shared_state(overview):
        start.append(f"Compared with {_code(state)}.")
    folds = [parts for root in overview.roots if (parts := list(_folds(overview, root)))]

    def first(count: int) -> list[_Part]:
        return [part for fold in folds[:count] for part in fold]

    def notice(count: int) -> str:
        omitted = f", as are the details of the last {plural(len(folds) - count, 'root')}" if count < len(folds) else ""
        return f"The plans are too long for a comment, so lines are left out or cut{omitted}. {_SEE_ALL}"

    if size_of(whole := _joined([*start, *first(len(folds))], None)) <= _SIZE:
        return whole
    count = most_that_fit(lambda n: _joined([*start, notice(n), *first(n)], _FEWEST_LINES), 0, len(folds), _SIZE)
    return _shortened([*start, notice(count)], first(count))


def _shortened(start: list[str], parts: list[_Part]) -> str:
    """The text with every code block cut to one length, so that a short plan stays whole beside a long one."""
    longest = max((len(part.lines) for part in parts if isinstance(part, _Block)), default=0)
    lines = most_that_fit(lambda count: _joined([*start, *parts], count), 0, min(longest, _SIZE), _SIZE)
    return _joined([*start, *parts], lines)


def _table(overview: Overview) -> str:
    head = [f"| Root | {' | '.join(_COLUMNS.values())} | Notes |", "| --- | --: | --: | --: | --: | --- |"]
    rows = [_row(overview, root) for root in overview.roots]

    def table(count: int) -> str:
        rest = [f"\nThe table leaves out the last {plural(len(rows) - count, 'root')}."] if count < len(rows) else []
        return "\n".join([*head, *rows[:count], *rest])

    return table(most_that_fit(table, 0, len(rows), _TABLE_SIZE))


def _row(overview: Overview, root: RootPlan) -> str:
    counts, remarks = m.summary(root.plan), list(overview.remarks(root))
    if root.later:
        remarks[0] = _code(remarks[0])
    if others := sum(count for total, count in counts.items() if total not in (*_COLUMNS, "exports")):
        remarks.append(plural(others, "other effect"))
    if counts["exports"]:
        remarks.append(plural(counts["exports"], "export change"))
    if not (any(counts.values()) or root.later):
        remarks.insert(0, "**no plan could be made**" if root.plan.errors else "no changes")
    numbers = [str(counts[total] or "") for total in _COLUMNS]
    cells = [_code(overview.names[root.directory]), *numbers, "; ".join(remarks)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _losses_of(overview: Overview, root: RootPlan) -> list[str]:
    name = overview.names[root.directory]
    now = list(_loss_lines(root.plan, f"{name}: "))
    if root.later is None:
        return now
    listed, later = set(now), _loss_lines(root.later, f"{name}: ")
    return now + [f"{line}, {overview.condition(root)}" for line in later if line not in listed]


def _loss_lines(plan: m.Plan, prefix: str) -> Iterator[str]:
    for effect in plan.effects:
        if isinstance(effect, m.Delete | m.DeferredReplace):
            verb = "destroy" if isinstance(effect, m.Delete) and not effect.replacement else "replace"
            data = f" ({_DATA_LOSS}: {lost})" if (lost := data_lost_by(effect)) else ""
            yield f"- {prefix}{verb} {effect.subject.type} {effect.subject.name}{data}"


def _losses(lines: list[str]) -> list[str]:
    """The list of what is destroyed or replaced, starting with whatever holds data."""
    if not lines:
        return []
    block = _Block("diff", sorted(lines, key=lambda line: _DATA_LOSS not in line))
    count = most_that_fit(lambda most: _fenced(block, most), 0, len(lines), _LOSSES_SIZE)
    return ["**Destroyed or replaced**", _fenced(block, count)]


def _folds(overview: Overview, root: RootPlan) -> Iterator[_Part]:
    name = _html_code(overview.names[root.directory])
    if has_details(root.plan):
        yield from _fold(name, root.plan)
    if root.later:
        yield from _fold(f"{name}, {_html_code(overview.condition(root))}", root.later)


def _fold(title: str, plan: m.Plan) -> Iterator[_Part]:
    yield f"<details><summary>{title}: {totals(plan)[0].removeprefix('Plan: ')}</summary>"
    yield from _plan_parts(plan)
    yield "</details>"


def _plan_parts(plan: m.Plan) -> Iterator[_Part]:
    if deferred := totals(plan)[1:]:
        yield _Block("text", deferred)
    if plan.effects or plan.exports or not plan.errors:
        yield f"Compared with {_code(plan.state)}."
    if plan.release:
        yield release_text(plan.release)
    errors, warnings = list(map(notice_text, plan.errors)), list(map(notice_text, plan.warnings))
    for title, lines in (("Errors", errors), ("Data loss", data_loss_texts(plan)), ("Warnings", warnings)):
        if lines:
            yield from (f"**{title}**", _Block("text", lines))
    if changes := list(change_section(plan))[1:]:
        yield _Block("diff", list(map(_marked, changes)))
    if plan.pending_checks:
        opening = f"<details><summary>Owed at apply: {plural(len(plan.pending_checks), 'type check')}</summary>"
        yield from (opening, _Block("text", pending_check_texts(plan)), "</details>")


def _marked(line: Line) -> str:
    return f"{_MARKS.get(line.tone, ' ')}{line.margin}{line.text}".rstrip()


def _joined(parts: Sequence[_Part], most_lines: int | None) -> str:
    return "\n\n".join(part if isinstance(part, str) else _fenced(part, most_lines) for part in parts) + "\n"


def _fenced(block: _Block, most_lines: int | None) -> str:
    lines = block.lines
    if most_lines is not None:
        rest = len(lines) - most_lines
        lines = list(map(_cut, lines[:most_lines]))
        lines += [f"# {plural(rest, 'more line')} left out"] if rest > 0 else []
    body = "\n".join(map(printable, lines))
    fence = _backticks(body, 3)
    return f"{fence}{block.language}\n{body}\n{fence}"


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "…"


def _code(text: str) -> str:
    fence = _backticks(_cut(text), 1)
    return f"{fence} {printable(_cut(text))} {fence}"


def _html_code(text: str) -> str:
    return f"<code>{html.escape(printable(_cut(text)))}</code>"


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])
