"""The plans of several roots as text and JSON, and the words that every format has for them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from carina_analysis.plan import model as m
from carina_analysis.plan.formats.details import INDENT, Line
from carina_analysis.plan.formats.json import FORMAT, as_json
from carina_analysis.plan.formats.text import text_lines, totals
from carina_analysis.plan.roots import Impact, RootPlan, impact_of, short_names
from carina_analysis.typesystem.display import plural

_VERBS = {Impact.CHANGE: "change", Impact.REPLACE: "replace resources", Impact.DESTROY: "destroy resources"}


class Overview:
    """Some roots with their names, the worst first: those that lose something, that failed, that change, the rest."""

    def __init__(self, roots: Sequence[RootPlan]) -> None:
        self.names = short_names(root.directory for root in roots)
        self.roots = sorted(roots, key=lambda root: (-root.gravity, self.names[root.directory]))

    def headline(self) -> str:
        """How many roots change and how many have errors. It says "no changes" only if that holds for all."""
        changing = sum(root.impact > Impact.NONE for root in self.roots)
        failed = sum(root.has_errors for root in self.roots)
        if not (changing or failed):
            doubt = ", but not everything could be compared" if any(root.has_gaps for root in self.roots) else ""
            return f"No changes in {plural(len(self.roots), 'root')}{doubt}."
        parts = [f"{count} with {what}" for count, what in ((changing, "changes"), (failed, "errors")) if count]
        return f"{plural(len(self.roots), 'root').capitalize()}: {', '.join(parts)}."

    def outcome(self, root: RootPlan) -> str:
        """One line on a root, which holds names that a user wrote."""
        now = totals(root.plan)[0].removeprefix("Plan: ").removesuffix(".").lower()
        if root.later and now == "no changes":
            now = "no changes yet"
        return "; ".join([now, *self.remarks(root)])

    def remarks(self, root: RootPlan) -> Iterator[str]:
        """What a root's totals do not show."""
        if root.later:
            verb = "have errors" if root.later.errors else _VERBS.get(impact_of(root.later), "be as planned")
            yield f"will {verb} {self.condition(root)}"
        if root.plan.errors:
            yield plural(len(root.plan.errors), "error")
        if root.plan.warnings:
            yield plural(len(root.plan.warnings), "warning")
        if root.has_gaps:
            yield "not everything could be compared"

    def condition(self, root: RootPlan) -> str:
        names = [self.names[upstream] for upstream in root.waits_for]
        return f"once {' and '.join(names)} {'is' if len(names) == 1 else 'are'} applied"


def overview_lines(overview: Overview) -> Iterator[Line]:
    """Each plan that has something to show, and then a line for every root."""
    for root in overview.roots:
        name, plan = overview.names[root.directory], root.plan
        if has_details(plan):
            yield from _section(name, plan)
        if root.later:
            yield from _section(f"{name}, {overview.condition(root)}", root.later)
    yield Line(overview.headline(), "heading")
    for root in overview.roots:
        is_loss = root.has_errors or root.impact >= Impact.REPLACE
        text = f"{overview.names[root.directory]}: {overview.outcome(root)}"
        yield Line(text, "destroy" if is_loss else "plain", INDENT)
    if state := shared_state(overview):
        yield Line(f"Compared with {state}.", "faint")


def overview_json(roots: Sequence[RootPlan], paths: Mapping[Path, str]) -> dict[str, Any]:
    """The plans in format 1, each with the path that the caller has for its directory."""
    plans = []
    for root in roots:
        later = root.later and {"upstreams": [paths[each] for each in root.waits_for], **as_json(root.later)}
        plans.append({"path": paths[root.directory], **as_json(root.plan), "once_applied": later})
    counts = [m.summary(root.plan) for root in roots]
    summary = {total: sum(count[total] for count in counts) for total in get_args(m.Total)}
    return {"format": FORMAT, "plans": plans, "summary": summary}


def has_details(plan: m.Plan) -> bool:
    return bool(plan.effects or plan.exports or plan.errors or plan.warnings or plan.ignored)


def shared_state(overview: Overview) -> str | None:
    """What the roots without details were compared with, if that is the same for all of them."""
    states = {root.plan.state for root in overview.roots if not has_details(root.plan)}
    return states.pop() if len(states) == 1 else None


def _section(title: str, plan: m.Plan) -> Iterator[Line]:
    yield Line(f"── {title} ──", "heading")
    yield Line("")
    yield from text_lines(plan)
    yield Line("")
