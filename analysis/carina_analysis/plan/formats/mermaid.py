"""The order of execution as a Mermaid flowchart. A replacement shows as its two halves."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from carina_analysis.plan.effects.order import predecessors
from carina_analysis.plan.formats.fitting import most_that_fit, size_of
from carina_analysis.plan.formats.overview import Overview
from carina_analysis.plan.formats.text import notice_text, printable, sign_of, totals
from carina_analysis.plan.model import Effect, Plan, replacement_of
from carina_analysis.typesystem.display import plural

_EDGES = 500
_SIZE = 50_000
"""Mermaid draws nothing that has more edges or characters than these."""
_COLOURS = {"add": "#1a7f37", "change": "#9a6700", "replace": "#8250df", "destroy": "#cf222e", "other": "#0969da"}
_ARROW = " --> "

_Grouping: TypeAlias = Callable[[Effect], tuple[str, ...]]
"""What the effects that share a box have in common besides their action, as the lines of its label."""


class _Chart(NamedTuple):
    """A plan, with the effects that each of its effects follows."""

    plan: Plan
    earlier: Sequence[Sequence[int]]


def _by_module_and_type(effect: Effect) -> tuple[str, ...]:
    module = effect.subject.module
    return (effect.subject.type, f"in {module.name}") if module else (effect.subject.type,)


_GROUPINGS: tuple[_Grouping | None, ...] = (None, _by_module_and_type, lambda each: (each.subject.type,), lambda _: ())
"""From the finest, which gives each effect a box, to the coarsest."""


def as_mermaid(plan: Plan) -> str:
    """The source of a flowchart with a box for each effect and each error, or for each group if they are too many."""
    chart = _Chart(plan, predecessors(plan.effects))
    for grouping in _GROUPINGS:
        if _fits(text := _flowchart(list(_boxes(chart, grouping, "")))):
            break
    return text


def overview_mermaid(overview: Overview) -> str:
    """A flowchart with a frame for each root. If even groups are too many, each root is one box."""
    charts = [[_Chart(plan, predecessors(plan.effects)) for plan in root.plans] for root in overview.roots]
    for grouping in _GROUPINGS:
        if _fits(text := _flowchart(list(_frames(overview, charts, grouping)))):
            return text
    names = overview.names
    boxes = [f"r{n}[{_label(names[root.directory], overview.outcome(root))}]" for n, root in enumerate(overview.roots)]

    def first(count: int) -> str:
        rest = [f"rest[{_label(plural(len(boxes) - count, 'more root'))}]"] if count < len(boxes) else []
        return _flowchart([*boxes[:count], *rest])

    return first(most_that_fit(first, 0, len(boxes), _SIZE))


def _frames(overview: Overview, charts: list[list[_Chart]], grouping: _Grouping | None) -> Iterator[str]:
    """The frame of each plan, with an arrow from each upstream to the plans that wait for it."""
    last_frames = {root.directory: f"r{n}_{len(root.plans) - 1}" for n, root in enumerate(overview.roots)}
    for number, root in enumerate(overview.roots):
        name = overview.names[root.directory]
        for stage, chart in enumerate(charts[number]):
            yield f"subgraph r{number}_{stage}[{_label(f'{name}, {overview.condition(root)}' if stage else name)}]"
            yield from (f"  {line}" for line in _boxes(chart, grouping, f"r{number}_{stage}"))
            yield "end"
    for root in overview.roots:
        yield from (last_frames[upstream] + _ARROW + last_frames[root.directory] for upstream in root.waits_for)


def _boxes(chart: _Chart, grouping: _Grouping | None, prefix: str) -> Iterator[str]:
    plan = chart.plan
    groups: dict[object, list[int]] = defaultdict(list)
    for index, effect in enumerate(plan.effects):
        groups[(_action(effect), grouping(effect)) if grouping else index].append(index)
    box_of = {index: members[0] for members in groups.values() for index in members}
    for first, *others in groups.values():
        effect = plan.effects[first]
        action, tone = _action(effect)
        label = _label(f"{action} {effect.subject.name}", effect.subject.type)
        if grouping and others:
            label = _label(f"{action} {1 + len(others)} resources", *grouping(effect))
        yield f"{prefix}e{first}[{label}]:::{tone}"
    edges = {(box_of[other], box_of[index]): None for index, earlier in enumerate(chart.earlier) for other in earlier}
    yield from (f"{prefix}e{start}{_ARROW}{prefix}e{end}" for start, end in edges if start != end)
    if not plan.effects:
        yield f"{prefix}nothing[{_label(totals(plan)[0])}]"
    errors = ["error" + notice_text(error) for error in plan.errors]
    if grouping and errors:
        errors = [plural(len(errors), "error")]
    yield from (f"{prefix}p{number}[{_label(error)}]:::destroy" for number, error in enumerate(errors))


def _action(effect: Effect) -> tuple[str, str]:
    """What a box says that an effect does, and the class that colours it."""
    return (f"{effect.kind} (replace)", "replace") if replacement_of(effect) else (effect.kind, sign_of(effect)[1])


def _flowchart(lines: list[str]) -> str:
    styles = [f"classDef {tone} stroke:{colour},stroke-width:2px" for tone, colour in _COLOURS.items()]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in [*lines, *styles])


def _fits(text: str) -> bool:
    return text.count(_ARROW) < _EDGES and size_of(text) <= _SIZE


def _label(*lines: str) -> str:
    """All but the plainest characters are entities, so that no name is read as Mermaid, Markdown or HTML."""
    escaped = (re.sub(r"[^\w .,()]", lambda found: f"#{ord(found[0])};", printable(line)) for line in lines)
    return '"' + "<br>".join(escaped) + '"'
