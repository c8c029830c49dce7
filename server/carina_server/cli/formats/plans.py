"""The output of `plan`, for one root or for several."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, assert_never

import click

from carina_analysis.plan.formats.details import Line, Tone
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown, overview_markdown
from carina_analysis.plan.formats.mermaid import as_mermaid, overview_mermaid
from carina_analysis.plan.formats.overview import Overview, overview_json, overview_lines
from carina_analysis.plan.formats.text import printable, text_lines
from carina_analysis.plan.model import Plan
from carina_analysis.plan.roots import RootPlan
from carina_server.cli.terminal import relative, wants_colour

Format = Literal["text", "json", "markdown", "mermaid"]

_COLOURS: dict[Tone, str] = {
    "add": "green", "change": "yellow", "replace": "magenta", "destroy": "red", "other": "cyan", "error": "red",
}  # fmt: skip


def rendered_plan(plan: Plan, form: Format) -> str:
    match form:
        case "text":
            return _text(text_lines(plan))
        case "json":
            return json.dumps(as_json(plan)) + "\n"
        case "markdown":
            return as_markdown(plan)
        case "mermaid":
            return as_mermaid(plan)
        case _:
            assert_never(form)


def rendered_plans(roots: Sequence[RootPlan], form: Format) -> str:
    match form:
        case "text":
            return _text(overview_lines(Overview(roots)))
        case "json":
            return json.dumps(overview_json(roots, {root.directory: relative(root.directory) for root in roots})) + "\n"
        case "markdown":
            return overview_markdown(Overview(roots))
        case "mermaid":
            return overview_mermaid(Overview(roots))
        case _:
            assert_never(form)


def _text(lines: Iterable[Line]) -> str:
    style = _coloured if wants_colour() else lambda text, _: text
    return "".join(f"{margin}{style(printable(text), tone)}\n" for text, tone, margin in lines)


def _coloured(text: str, tone: Tone) -> str:
    return click.style(text, _COLOURS.get(tone), bold=tone in ("heading", "error") or None, dim=tone == "faint" or None)
