"""The laws that hold for every well-formed program. Each leaves the files as they were, unless it fails."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from random import Random
from typing import TypeAlias

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.completion.items import Kind
from carina_analysis.ide.cursor import Cursor, cursor_at
from carina_analysis.ide.fixes.actions import actions
from carina_analysis.ide.formatting import format_file
from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.symbols import document_symbols
from carina_analysis.ide.renaming.rename import rename
from carina_analysis.ide.rewrites import RefusedError, rewritten
from carina_analysis.plan import model as m
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.mermaid import as_mermaid
from carina_analysis.plan.formats.text import as_text
from carina_analysis.semantics.api import StateOf, StoredValues
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.verdicts import holds
from carina_server.cli.group import dispatch
from tools.programs.apply import SECRET_HASH, changes, empty_state
from tools.programs.demands import require, require_equal
from tools.programs.expressions import SECRET_TEXT
from tools.programs.outputs import Place, findings, hovers, places, plans, some, without_locations
from tools.programs.project import Project
from tools.programs.provider import LABEL
from tools.programs.refactorings import refactorings_only_move

Law: TypeAlias = Callable[[Project, Random], Iterator[str]]
"""It yields a few words for each check that has passed, and raises at the first that fails."""


def _errors(project: Project) -> list[str]:
    found = [each for each in project.diagnostics() if each.severity is Severity.ERROR]
    return [f"{each.location.path}:{each.location.start.line + 1}: {each.code}: {each.message}" for each in found]


def _name(project: Project, place: Place) -> str:
    text = place.path.read_text(encoding="utf-8")
    line = text.count("\n", 0, place.start) + 1
    return f"`{text[place.start : place.end]}` at {place.path}:{line}"


def _cursor(project: Project, path: Path, offset: int) -> Cursor:
    cursor = cursor_at(project.workspace, path, offset)
    assert cursor is not None
    return cursor


def no_errors(project: Project, random: Random) -> Iterator[str]:
    """Neither the checker nor the planner finds an error, and that includes `internal-error`."""
    require_equal(_errors(project), [], "a well-formed program has errors")
    for root in project.roots:
        plan = project.plan(root)
        require_equal(plan.errors, (), f"the plan of {root} has errors")
        yield "plan with changes" if changes(plan) else "plan without changes"


def ticks_are_earned(project: Project, random: Random) -> Iterator[str]:
    """Where hover shows a tick, the value is known or its type proves that it fits."""
    for place in places(project, tree.Key):
        shown = hover(project.workspace, place.path, place.start)
        if shown is None or not isinstance(place.parent, tree.Attribute):
            continue
        cursor, span = _cursor(project, place.path, place.start), tree.span(place.parent.value)
        if "✓" not in shown.plain or span not in cursor.facts.flows:
            yield "no tick"
            continue
        value, sink = _with_state(cursor, cursor.facts.values[span]), cursor.facts.flows[span].sink
        if _differs_by_round(cursor, value):
            yield "tick in a loop"
            continue
        require(_is_settled(value, sink), f"{_name(project, place)} has a tick that it has not earned: {shown.plain}")
        yield "tick by proof" if v.first_unknown(value) else "tick by value"


def _differs_by_round(cursor: Cursor, value: v.Value) -> bool:
    """Whether it is one of the values of an unrolled loop, for which the Facts hold only a type."""
    loops = [node for node in cursor.nodes if isinstance(node, tree.For)]
    iterables = [_with_state(cursor, cursor.facts.values[tree.span(loop.iterable)]) for loop in loops]
    is_unrolled = any(isinstance(iterable.data, v.Items | v.Entries) for iterable in iterables)
    return is_unrolled and value.data == v.Unknown(t.Reason.PARAMETER)


def _with_state(cursor: Cursor, value: v.Value) -> v.Value:
    stored = StoredValues(cursor.analysis.directory, lambda directory: cursor.analysis.answer(StateOf(directory)))
    return resolve(value, stored).value


def _is_settled(value: v.Value, sink: t.Type) -> bool:
    """Whether each unknown part of a value has a type that fits its part of the sink."""
    if not v.first_unknown(value):
        return True
    if any(holds(judge(type_, sink)) for type_ in [v.type_of(value), *(piece.type for piece in value.evidence)]):
        return True
    for member in t.members(sink):
        match value.data, member:
            case _, t.Secret():
                return _is_settled(value, member.inner)
            case v.Items(parts=parts), t.List():
                return all(_is_settled(part, member.element) for part in parts)
            case v.Entries(parts=parts), t.Map():
                return all(_is_settled(part, member.value) for part in parts)
            case v.Entries() as entries, t.Struct():
                fields = {field.name: field.type for field in member.fields}
                return all(_is_settled(part, fields[name]) for name, part in entries.pairs())
    choice = value.data.one_of if isinstance(value.data, v.Unknown) else None
    if choice is None:
        return False
    if choice.container:
        return _is_settled(v.Value(v.items(choice.choices)), sink)
    return all(_is_settled(each, sink) for each in choice.choices)


def late_errors_were_unchecked(project: Project, random: Random) -> Iterator[str]:
    """Whatever a bad value from the cloud makes an error was listed as a `?` point while there was no state."""
    states = project.states()
    with project.changed(dict.fromkeys(states, empty_state(project.program.state_version))):
        points = [point for path in project.sources() for point in project.workspace.reporter.unchecked(path)]
    with project.changed({path: text.replace(LABEL, "No slug!") for path, text in states.items()}):
        for error in project.diagnostics():
            if error.severity is Severity.ERROR:
                was_listed = any(point.location == error.location for point in points)
                require(was_listed, f"this was not listed as unchecked before the state had its value: {error}")
                yield "late error"


_NAMES = (Kind.VARIABLE, Kind.REFERENCE, Kind.FUNCTION)
_UNRESOLVED = (Code.UNDEFINED_NAME, Code.UNKNOWN_FUNCTION, Code.UNKNOWN_ATTRIBUTE, Code.INTERNAL_ERROR)


def offered_names_resolve(project: Project, random: Random) -> Iterator[str]:
    """Each name that completion offers in place of a reference, or of its last word, means something once accepted."""
    sources = project.sources()
    for place in some(random, filter(_is_value, places(project, tree.Name, tree.Dotted)), 5):
        text, start = sources[place.path], place.start
        if isinstance(place.node, tree.Dotted) and random.random() < 0.5:
            start = text.rindex(".", start, place.end) + 1
        # One letter stays typed, as when a user asks for completion.
        typed = text[: start + 1] + text[place.end :]
        project.workspace.inputs.open(place.path, typed)
        offers = [each for each in complete(project.workspace, place.path, start + 1).items if each[0].kind in _NAMES]
        for item, (first, last) in random.sample(offers, min(len(offers), 4)):
            inserted = f"{item.label}('a')" if item.kind is Kind.FUNCTION else item.label
            project.workspace.inputs.replace(place.path, typed[:first] + inserted + typed[last:])
            require(
                _resolves(project, place, first + len(item.label)),
                f"`{item.label}` is offered for {_name(project, place)}, but does not resolve",
            )
            yield item.kind.name.lower()
        project.workspace.inputs.close(place.path)


def _is_value(place: Place) -> bool:
    parent = place.parent
    if isinstance(parent, tree.Attribute):
        return place.node is parent.value and parent.key.text not in ("mode", "until")
    if isinstance(parent, tree.Let):
        return place.node is parent.value
    return isinstance(parent, tree.Group | tree.Binary) or (
        isinstance(parent, tree.Call) and place.node is not parent.callee
    )


def _resolves(project: Project, place: Place, end: int) -> bool:
    cursor = _cursor(project, place.path, place.start)
    span = place.start - cursor.base, end - cursor.base
    value = cursor.facts.values.get(span)
    is_bare_word = value is not None and isinstance(value.data, v.Word) and span not in cursor.facts.uses
    faults = [each for each in cursor.facts.findings if each.code in _UNRESOLVED and each.site.unit is cursor.unit]
    return not (is_bare_word or any(span[0] <= each.site.span[0] < span[1] for each in faults))


def formatting_changes_nothing(project: Project, random: Random) -> Iterator[str]:
    """Formatted sources have the same plans and the same findings, but for the lists that have become blocks."""

    def meaning() -> object:
        kept = {key: count for key, count in findings(project).items() if key[1] != Code.PREFER_BLOCKS}
        return sorted(kept.items()), without_locations(plans(project))

    before = meaning()
    formatted = {path: edit.text for path in project.sources() for edit in format_file(project.workspace, path)}
    with project.changed(formatted):
        require_equal(before, meaning(), "formatting has changed a finding or a plan")
        for path in formatted:
            require_equal(format_file(project.workspace, path), [], f"formatting {path} again changes it")
            yield "file changed"


def renames_only_move(project: Project, random: Random) -> Iterator[str]:
    """In a deployed project a rename is refused, or it adds no error and leaves plans of moves only.

    Each root is applied before the next is planned, since only that gives a renamed export its value.
    """
    sources, names = project.sources(), list(places(project, tree.Name, tree.Key))
    declarations = [place for place in names if isinstance(place.parent, tree.Let) and place.node is place.parent.name]
    for place in [*random.sample(names, 3), *random.sample(declarations, 3)]:
        other = random.choice(declarations)
        new = random.choice(["renamed", "renamed", sources[other.path][other.start : other.end]])
        try:
            rewrites = rename(project.workspace, place.path, place.start, new)
        except RefusedError:
            yield "refused"
            continue
        action = f"renaming {_name(project, place)} to `{new}`"
        renamed = {path: rewritten(sources.get(path, ""), each) for path, each in rewrites.items()}
        with project.changed(renamed | project.states()):
            require_equal(_errors(project), [], f"{action} adds errors")
            effects = []
            for root in project.roots:
                effects += changes(project.plan(root))
                others = [effect for effect in effects if not isinstance(effect, m.Move)]
                require_equal(others, [], f"{action} changes the resources of {root}")
                project.apply(root)
            yield "moves" if effects else "no moves"


def incremental_equals_batch(project: Project, random: Random) -> Iterator[str]:
    """After edits, and after undoing them, diagnostics, hovers and plans are those of a fresh analysis."""
    before = project.diagnostics()
    with project.changed(_edit(project, random)):
        yield from _compare_with_batch(project, random)
        with project.changed(_edit(project, random) | _edit(project, random) | _edit(project, random)):
            yield from _compare_with_batch(project, random)
            yield "edit that changes diagnostics" if project.diagnostics() != before else "harmless edit"
    yield from _compare_with_batch(project, random)


def _edit(project: Project, random: Random) -> dict[Path, str]:
    """Put another value in a value's place, or remove a binding, or add a comment."""
    sources = project.sources()
    values = [
        place
        for place in places(project, tree.String, tree.Bool, tree.Int, tree.Name)
        if not isinstance(place.node, tree.Name) or _is_value(place)
    ]
    place, other = random.choice(values), random.choice(values)
    text = sources[place.path]
    same_kind = random.choice([each for each in values if type(each.node) is type(place.node)])
    replacements = [sources[each.path][each.start : each.end] for each in (other, same_kind, same_kind)]
    edits = [text[: place.start] + replacement + text[place.end :] for replacement in replacements]
    statement = _cursor(project, place.path, place.start)
    head, tail = text[: statement.base], text[statement.base + len(statement.unit.chunk.text) :]
    return {place.path: random.choice([*edits, head + tail, "# A comment.\n" + text])}


def _compare_with_batch(project: Project, random: Random) -> Iterator[str]:
    fresh = Project(project.directory, project.program)
    require_equal(project.diagnostics(), fresh.diagnostics(), "diagnostics differ from those of a fresh analysis")
    require(all(each.code != Code.INTERNAL_ERROR for each in fresh.diagnostics()), "an edit gives `internal-error`")
    require_equal(plans(project), plans(fresh), "plans differ from those of a fresh analysis")
    where = some(random, places(project, tree.Name, tree.Key), 60)
    shown = hovers(project, where)
    require_equal(shown, hovers(fresh, where), "hovers differ from those of a fresh analysis")
    yield from ["hover"] * sum(each is not None for each in shown)
    yield "diagnostics and plans"


def secrets_stay_hidden(project: Project, random: Random) -> Iterator[str]:
    """No diagnostic, excerpt, hover, hint, symbol, fix or plan has a secret's text in it.

    That holds too where a secret does not fit, and where the state has it in the clear.
    """
    yield from _look_for_secrets(project, random)
    values = places(project, tree.String, tree.Name, tree.Dotted, tree.Int, tree.Bool)
    sources, edits = project.sources(), {}
    for place in some(random, filter(_is_value, values), 6):
        text = sources[place.path]
        edits[place.path] = f"{text[: place.start]}secret('{SECRET_TEXT}!'){text[place.end :]}"
    exposed = {path: text.replace(SECRET_HASH, f"{SECRET_TEXT}1") for path, text in project.states().items()}
    with project.changed(edits):
        yield from _look_for_secrets(project, random)
        yield from ["misplaced secret"] * len(_errors(project))
    with project.changed(exposed):
        yield from _look_for_secrets(project, random)


def _look_for_secrets(project: Project, random: Random) -> Iterator[str]:
    for kind, text in _outputs(project, random):
        at = text.lower().find(SECRET_TEXT)
        require(at < 0, f"{kind} shows a secret: {text[max(at - 300, 0) : at + 100]}")
        yield f"{kind} near a secret" if "secret" in text.lower() else kind


def _outputs(project: Project, random: Random) -> Iterator[tuple[str, str]]:
    workspace = project.workspace
    with redirect_stdout(io.StringIO()) as printed:
        dispatch(["check", "--unchecked", "--jobs", "1", *(str(project.directory / root) for root in project.roots)])
    yield "check", printed.getvalue()
    for root in project.roots:
        plan = project.plan(root)
        yield "plan", "\n".join([repr(plan), as_text(plan), as_markdown(plan), as_mermaid(plan)])
    for path, text in project.sources().items():
        yield "hints", repr(inlay_hints(workspace, path, 0, len(text)))
        yield "symbols", repr(document_symbols(workspace, path))
        yield "fixes", repr([action.fix.title for action in actions(workspace, path, 0, len(text))])
    leaves = places(project, tree.Name, tree.Key, tree.String, tree.If)
    for shown in filter(None, hovers(project, some(random, leaves, 250))):
        yield "hover", shown.markdown + shown.plain


ANY_TIME: tuple[Law, ...] = (
    no_errors,
    ticks_are_earned,
    offered_names_resolve,
    formatting_changes_nothing,
    incremental_equals_batch,
    secrets_stay_hidden,
)
ONCE_DEPLOYED: tuple[Law, ...] = (late_errors_were_unchecked, renames_only_move, refactorings_only_move)


def check(law: Law, project: Project, seed: int) -> Counter[str]:
    """Run one law, and count its checks of each kind."""
    project.workspace.queue.finish()
    return Counter(law(project, Random(seed)))
