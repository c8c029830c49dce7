"""A plan for people to read, with Carina's signs and tree."""

from collections import defaultdict
from collections.abc import Iterator
from typing import assert_never

from carina_analysis.plan import model as m
from carina_analysis.plan.effects.data_loss import data_losses, data_lost_by
from carina_analysis.plan.formats.details import INDENT, Line, Tone, cause_text, inline
from carina_analysis.plan.formats.diff_lines import DiffLine, Mark, effect_diff, export_diff
from carina_analysis.plan.formats.forest import Node, forest
from carina_analysis.typesystem.display import plural

_MAX_MARGIN = 96
"""A long chain of dependencies stops being indented here."""
_MOST_PENDING_CHECKS = 10
_MARKS: dict[Mark, tuple[str, Tone]] = {
    "plain": (" ", "plain"), "context": (" ", "faint"), "fold": (" ", "faint"),
    "add": ("+", "add"), "remove": ("-", "destroy"), "change": ("~", "change"),
}  # fmt: skip
_TOTALS: dict[m.Total, str] = {
    "read": "to read", "import": "to import", "create": "to add", "update": "to change", "replace": "to replace",
    "delete": "to destroy", "remove": "to remove from the state", "move": "to move", "wait": "to wait for",
    "state_update": "to update in the state only", "entry_release": "to release",
}  # fmt: skip


def as_text(plan: m.Plan) -> str:
    """The whole plan, without colours."""
    return "".join(f"{line.margin}{printable(line.text)}\n" for line in text_lines(plan))


def printable(text: str) -> str:
    """A text with its control characters escaped, so that no name or value leaves its line."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def text_lines(plan: m.Plan) -> Iterator[Line]:
    """The lines of the whole plan. Their text is still to be made `printable`."""
    if plan.effects or plan.exports or plan.ignored:
        yield Line("Execution plan:", "heading")
        yield from change_section(plan)
        yield Line("")
    yield from (Line(text, "heading") for text in totals(plan))
    yield from (Line(f"Data loss: {text}", "destroy") for text in data_loss_texts(plan))
    if plan.effects or plan.exports or not plan.errors:
        yield Line(f"Compared with {plan.state}.", "faint")
    if plan.release:
        yield Line(release_text(plan.release), "faint")
    if plan.pending_checks:
        yield Line("")
        yield Line(f"Owed at apply: {plural(len(plan.pending_checks), 'type check')}", "heading")
        yield from (Line(text, "plain", INDENT) for text in pending_check_texts(plan))
    if plan.warnings or (plan.errors and plan.effects):
        yield Line("")
    yield from (Line(f"warning{notice_text(warning)}", "change") for warning in plan.warnings)
    yield from (Line(f"error{notice_text(error)}", "error") for error in plan.errors)


def change_section(plan: m.Plan) -> Iterator[Line]:
    """The effects by module, then the differences that are ignored, then the exports."""
    groups = defaultdict(list)
    for root in forest(plan):
        groups[root.effect.subject.module].append(root)
    for module in sorted(groups, key=lambda module: module.name if module else ""):
        if module:
            yield Line("")
            yield Line(f"module {module.name} ({module.source})", "heading", INDENT)
        for root in groups[module]:
            yield Line("")
            yield from _tree(root, INDENT * (2 if module else 1))
    if plan.ignored:
        yield Line("")
        yield Line("Hidden by ignore_changes:", "heading")
        for each in plan.ignored:
            counted = f"{plural(len(each.paths), 'difference')} ({', '.join(each.paths)})"
            yield Line(f"{each.subject.type} {each.subject.name}: {counted}", "faint", INDENT)
    if plan.exports:
        yield Line("")
        yield Line("Exports:", "heading")
        for export in plan.exports:
            yield from (_diff_line(line).under(INDENT) for line in export_diff(export))


def release_text(release: m.AssumedRelease) -> str:
    """The sentence that says which release was assumed. It holds nothing that a user wrote."""
    return f"Assuming {release.title}, since {release.reason}."


def totals(plan: m.Plan) -> list[str]:
    """The line of totals, and then one for each loop whose size is not known."""
    if not (plan.effects or plan.exports):
        return ["No plan could be made." if plan.errors else "No changes."]
    counts = m.summary(plan)
    parts = [f"{counts[k]} {words}" for k, words in _TOTALS.items() if counts[k] or k in ("create", "update", "delete")]
    if counts["exports"]:
        parts.append(plural(counts["exports"], "export change"))
    deferred = [
        f"N to {'add' if isinstance(effect, m.DeferredCreate) else 'replace'} once {effect.source} is known."
        for effect in plan.effects
        if isinstance(effect, m.DeferredCreate | m.DeferredReplace)
    ]
    return [f"Plan: {', '.join(parts)}.", *deferred]


def data_loss_texts(plan: m.Plan) -> list[str]:
    """A line for each destroyed resource that holds data."""
    return [f"{subject.type} {subject.name} is destroyed, with {lost}." for subject, lost in data_losses(plan)]


def pending_check_texts(plan: m.Plan) -> list[str]:
    texts = [
        f"{_place(o.location)}: {o.value} must be {o.expected} ({o.reason})"
        for o in plan.pending_checks[:_MOST_PENDING_CHECKS]
    ]
    more = len(plan.pending_checks) - len(texts)
    return [*texts, f"and {more} more, which `--format json` lists"] if more else texts


def notice_text(notice: m.Notice) -> str:
    place = _place(notice.location) if notice.location else ""
    subject = " ".join(filter(None, (notice.type, notice.name)))
    return f"[{notice.code}]: " + ": ".join(filter(None, (place, subject, notice.message)))


def _place(location: m.Location) -> str:
    return f"{location.file}:{location.line}:{location.column}"


def _tree(root: Node, margin: str) -> Iterator[Line]:
    pending = [(root, margin, margin)]
    while pending:
        node, first, rest = pending.pop()
        if node is not root:
            yield Line("", "faint", first[:-3] + "│")
        yield headline(node).under(first)
        if origin := node.effect.subject.origin:
            yield _origin(origin).under(rest + INDENT * 2)
        yield from (line.under(rest + INDENT * 2) for line in _body(node.effect))
        stem = rest + INDENT * 3 if len(rest) < _MAX_MARGIN else rest[:-3]
        for place, child in enumerate(reversed(node.children)):
            pending.append((child, stem + ("├─ " if place else "└─ "), stem + ("│  " if place else "   ")))


def _origin(origin: m.Origin) -> Line:
    element = "" if origin.key is None else f"element {inline(origin.key)} of "
    return Line(f"# from {element}the `{origin.construct}` at {origin.location.file}:{origin.location.line}", "faint")


def headline(node: Node) -> Line:
    effect, subject = node.effect, node.effect.subject
    sign, tone, note = sign_of(effect)
    name = subject.name
    if isinstance(effect, m.DeferredCreate | m.DeferredReplace):
        name = "" if name.rpartition(".")[2].startswith("_") else f"{name}[*]"
    notes = (
        note,
        node.moved_from and f"moved from {node.moved_from}",
        subject.provider_instance and f"provider {subject.provider_instance}",
    )
    said = ", ".join(filter(None, notes))
    return Line(" ".join(filter(None, (sign, subject.type, name, said and f"({said})"))), tone)


def sign_of(effect: m.Effect) -> tuple[str, Tone, str]:
    """The sign and the tone of an effect, and the note that goes after its name."""
    match effect:
        case m.Create(replacement=m.Replacement(strategy="create_before_destroy")):
            return "+/-", "replace", "replace, new one first"
        case m.Create():
            return ("-/+", "replace", "replace, old one first") if effect.replacement else ("+", "add", "")
        case m.Update():
            return "~", "change", ""
        case m.Delete():
            return "-", "destroy", f"deposed {effect.deposed}" if effect.deposed else ""
        case m.Read():
            return "<=", "other", "data source"
        case m.Wait():
            return ">", "other", "wait"
        case m.Import():
            return "<-", "other", "import"
        case m.Remove():
            return "~", "change", "remove from the state"
        case m.Move():
            return "->", "other", f"moved from {effect.from_name}"
        case m.StateUpdate():
            return "~", "other", "state only"
        case m.EntryRelease():
            return "!", "other", "release an entry"
        case m.DeferredCreate():
            return "+", "add", "deferred"
        case m.DeferredReplace():
            return "+/-", "replace", f"deferred, replaces {plural(len(effect.replaces), 'instance')}"
        case _:
            assert_never(effect)


def _body(effect: m.Effect) -> Iterator[Line]:
    if lost := data_lost_by(effect):
        yield Line(f"# DATA LOSS: {lost}", "destroy")
    yield from (Line(f"# {cause_text(cause)}", "faint") for cause in effect.causes)
    if isinstance(effect, m.DeferredCreate | m.DeferredReplace):
        yield Line(effect.header, "faint")
    yield from map(_diff_line, effect_diff(effect))
    yield from _remarks(effect)


def _remarks(effect: m.Effect) -> Iterator[Line]:
    match effect:
        case m.Create(replacement=m.Replacement(temporary_name=name)):
            if name:
                then = "and is then renamed" if name.can_rename else "and keeps that name"
                yield Line(f"# the new one is created with {name.attribute} {inline(name.temporary)} {then}", "faint")
        case m.Create():
            yield from (Line(f"{name}: {inline(value)} (default)", "faint") for name, value in effect.defaults.items())
            yield from (Line(f"{name}: (known after apply)", "faint") for name in effect.computed)
        case m.EntryRelease():
            yield Line("# it is no longer managed, and keeps this value", "faint")
        case m.Wait():
            yield Line(f"until {effect.until}, for at most {effect.timeout} s")
        case m.Import():
            yield Line(f"id: {inline(effect.import_id)}")
        case m.Update() | m.StateUpdate() | m.Delete() | m.Read() | m.Remove() | m.Move():
            pass
        case m.DeferredCreate() | m.DeferredReplace():
            pass
        case _:
            assert_never(effect)


def _diff_line(line: DiffLine) -> Line:
    """A part's sign stands in its indentation, so that changed and unchanged parts line up."""
    sign, tone = _MARKS[line.mark]
    text = f"{line.old} → {line.text}" if line.old else line.text
    if line.mark == "fold":
        text = f"# ({text} hidden)"
    notes = (line.note and f"({line.note})", "(forces replacement)" if line.forces_replacement else "")
    words = " ".join(filter(None, (line.label, text, *notes)))
    if line.depth == 0 and line.mark not in ("add", "remove"):
        return Line(words, tone)
    return Line(f"{sign} {words}", tone, INDENT * max(line.depth - 1, 0))
