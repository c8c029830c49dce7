"""Names and paths: references, field selection, subscripts and enum identifiers."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import readdress
from carina_analysis.semantics.computing.deriving import STATIC_REASONS
from carina_analysis.semantics.computing.operations import step_of
from carina_analysis.semantics.computing.selection import select, select_unknown
from carina_analysis.semantics.expressions.lateness import late_read, relayed_late
from carina_analysis.semantics.expressions.lookup import binding, undefined
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model.declared import TEMPLATE
from carina_analysis.semantics.model.facts import Definition, Origin
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Dialect, Precedes
from carina_analysis.semantics.model.things import Absent, ModuleInstance, ResourceHandle, Upstream
from carina_analysis.state.address import keyed
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.display import show_step, show_type
from carina_analysis.typesystem.near import nearest
from carina_analysis.typesystem.projection import Projection, field_names, project
from carina_analysis.typesystem.values import Raw, Span
from carina_analysis.typesystem.verdicts import Gap, Refuted

_INDEX = t.Union((t.INT, t.STRING))
_ENUM_SHAPE = re.compile(
    r"(?:[a-z]+\.(?:\w+\.)?)?[A-Z]\w*\.\w+ | [a-z]+\.[a-z0-9]+\.\w+\.[A-Z]\w*(?:\.\w+)+", re.VERBOSE | re.ASCII
)


class _Step(NamedTuple):
    node: tree.Name | tree.Index
    end: int


def name(walk: Walk, node: tree.Name) -> Raw:
    written = v.Written(span(node), name=node.text)
    if (value := binding(walk, node)) is not None:
        return replace(relayed_late(walk, node, _present(walk, node, value)), written=written)
    if node.text == "null":
        return Raw(v.Nothing(), written=written)
    walk.stray_words[written.span] = node.text
    return Raw(v.Word(node.text), written=written)


def path(walk: Walk, node: tree.Dotted | tree.Field | tree.Index) -> Raw:
    head, steps = _flatten(node)
    if not isinstance(head, tree.Name):
        walk.later_syntax(steps[0].node, "an access after something other than a name")
        return _follow(walk, node, head, walk.evaluate(head), steps)
    if (value := binding(walk, head)) is not None:
        walk.note(span(head), value)
        return _follow(walk, node, head, _present(walk, head, value), steps)
    if isinstance(node, tree.Dotted) and _ENUM_SHAPE.fullmatch(node.text):
        return _qualified_word(walk, node)
    for step in steps:
        if isinstance(step.node, tree.Index):
            walk.evaluate(step.node.index)
    if walk.context.schemas.uses_namespace(head.text):
        message = (
            f"`{walk.text(node)}` is neither a reference nor an enum value, which is written `provider.Type.value`"
        )
        return walk.report("undefined-name", node, message)
    failed, names = undefined(walk, head), [step.node.text for step in steps if isinstance(step.node, tree.Name)]
    if len(names) < len(steps):
        return failed
    # In a resource without a schema Carina lets this through, as a reference that nothing will resolve.
    reference = v.Reference((head.text,), tuple(names))
    return replace(failed, data=v.Unknown(t.Reason.ERROR, reference), mentions=frozenset({reference.address}))


def _flatten(node: tree.Expression) -> tuple[tree.Expression, list[_Step]]:
    steps = []
    while isinstance(node, (tree.Field, tree.Index)):
        steps.append(_Step(node.name if isinstance(node, tree.Field) else node, node.end))
        node = node.target
    if isinstance(node, tree.Dotted):
        steps += [_Step(segment, segment.end) for segment in reversed(node.segments[1:])]
        node = node.segments[0]
    return node, steps[::-1]


def _qualified_word(walk: Walk, node: tree.Dotted) -> Raw:
    words = [segment.text for segment in node.segments]
    owners = (walk.context.schemas.identity(".".join(words[:length])) for length in range(len(words) - 1, 1, -1))
    enum = next((owner for owner in owners if isinstance(owner, t.Enum)), t.Dynamic(t.Reason.NO_SCHEMA))
    return Raw(v.Word(node.text), (v.Fact(enum, v.Source.COMPUTED),))


def _present(walk: Walk, node: tree.Name, value: Raw) -> Raw:
    """Code under the same false condition may use what an `if` did not declare."""
    if not isinstance(value.data, Absent):
        return value
    if walk.dead:
        return value.data.otherwise
    if walk.tolerant:
        return Raw(v.Nothing())
    refused = walk.ask(Precedes(Key(Space.BINDING, node.text), walk.unit))
    message = f"`{node.text}` does not exist, because its `if` is false and has no `else`"
    walk.report("absent-binding", node, message, about=value, softened=not refused)
    return v.excused(value.data.otherwise)


def _follow(walk: Walk, node: tree.Node, head: tree.Node, value: Raw, steps: list[_Step]) -> Raw:
    resource: ResourceHandle | None = None
    late = False
    for step in steps:
        whole, where = value, (head.start, step.end)
        index = _subscript(walk, step.node) if isinstance(step.node, tree.Index) else Raw(v.Text(step.node.text))
        if v.failed(index) or (key := step_of(index)) is None:
            value = v.FAILED if v.failed(index) or v.failed(whole) else select_unknown(whole, index)
        elif walk.tolerant and isinstance(whole.data, v.Nothing):
            continue
        else:
            # An argument that serves as a subscript is to blame for what it selects.
            blamed = whole if whole.slot is not None or index.slot is None else replace(whole, slot=index.slot)
            value = _step(walk, blamed, key, step, head.start)
            found = project(whole.facts[0].type, key) if whole.facts else None
            field = found.field if isinstance(found, Projection) else None
            if isinstance(whole.data, ResourceHandle):
                resource = whole.data
                if (walk.passing or resource.address[0] == v.OUTER) and not resource.through:
                    value = replace(value, symbol=v.Reference(resource.address, (key,)))
            elif isinstance(whole.data, Upstream):
                _check_export(walk, value, span(node))
            late |= bool(field and field.late)
            if field and resource:
                _note_field(walk, where, field, whole, value)
        if step is not steps[-1]:
            walk.note(where, value)
    return late_read(walk, node, value, resource) if late else relayed_late(walk, node, value)


def _subscript(walk: Walk, node: tree.Index) -> Raw:
    with walk.setting(tolerant=False):
        index = walk.flow(walk.evaluate(node.index), _INDEX).value
    if v.failed(index) or (step_of(index) is not None and not index.secret):
        return index
    if isinstance(index.data, v.Unknown) and index.data.reason in STATIC_REASONS:
        return index
    message = "a subscript must be a String or an Int from 0, and known before anything is applied"
    return walk.report("invalid-index", node.index, message, about=index)


def _step(walk: Walk, whole: Raw, key: v.Step, step: _Step, start: int) -> Raw:
    if key == "" and isinstance(step.node, tree.Name):
        return v.FAILED
    data, node = whole.data, step.node
    is_spelt_out = isinstance(node, tree.Name) or isinstance(node.index, tree.String)
    if isinstance(data, ModuleInstance | Upstream) and data.directory and isinstance(key, str) and is_spelt_out:
        space = Space.ATTRIBUTE if isinstance(data, ModuleInstance) else Space.EXPORT
        walk.facts.uses[span(_blamed(node))] = Definition(data.directory, Key(space, key))
    if isinstance(data, v.Items) and data.keys and isinstance(key, int) and walk.ask(Dialect()) == "latest":
        message = "the instances of this loop are named by their element; `for (i, x)` numbers them"
        return walk.report("invalid-index", _blamed(node), message)
    found = _instance(whole, key) or select(whole, key)
    if isinstance(found, Raw):
        return found
    if walk.tolerant and found.code != "type-mismatch" and not isinstance(data, ResourceHandle):
        return Raw(v.Nothing())
    owner = walk.unit.chunk.text[start : node.target.end if isinstance(node, tree.Index) else node.start].rstrip(". ")
    return _as_reference(whole, key, _refuse(walk, whole, key, found, _blamed(node), owner))


def _as_reference(whole: Raw, key: v.Step, failed: Raw) -> Raw:
    """A state may have what the types deny, and a type error stops no plan, so the reference is kept."""
    data = whole.data
    if isinstance(data, Upstream | ResourceHandle):
        stored = v.StoredExports(str(data.directory)) if isinstance(data, Upstream) and data.directory else None
        reference = v.Reference(data.address, (key,), stored)
    elif isinstance(data, v.Unknown) and isinstance(data.recipe, v.Reference):
        reference = replace(data.recipe, path=(*data.recipe.path, key))
    else:
        return failed
    return replace(failed, data=v.Unknown(t.Reason.ERROR, reference), mentions=frozenset({reference.address}))


def _blamed(node: tree.Name | tree.Index) -> tree.Node:
    return node if isinstance(node, tree.Name) else node.index


def _instance(loop: Raw, key: v.Step) -> Raw | None:
    """One instance of a deferred loop: its template under the instance's name."""
    among = loop.data.among if isinstance(loop.data, v.Unknown) else None
    if not (among and among.container and len(among.choices) == 1):
        return None
    template = among.choices[0]
    if not (
        isinstance(template.data, ResourceHandle | ModuleInstance) and template.data.address[-1].endswith(TEMPLATE)
    ):
        return None
    old = template.data.address
    new = (*old[:-1], keyed(old[-1].removesuffix(TEMPLATE), key))
    if isinstance(template.data, ResourceHandle):
        template = replace(template, data=replace(template.data, attributes=v.entries({})))
    return readdress(template, lambda address: new + address[len(old) :] if address[: len(old)] == old else address)


def _refuse(walk: Walk, whole: Raw, key: v.Step, failure: Refuted, where: tree.Node, owner: str) -> Raw:
    data = whole.data
    owner = "this secret" if v.holds_secret(whole) and whole.written else f"`{owner}`"
    if failure.code == "type-mismatch":
        what = data.one if isinstance(data, v.Structural) else show_type(v.type_of(whole))
        return walk.report(failure.code, where, f"{owner} is {what}, so it has no `{show_step(key)}`", about=whole)
    if failure.code == "invalid-index":
        size = f" has {len(data.parts)} elements, and" if isinstance(data, v.Items) and not whole.secret else ""
        return walk.report(failure.code, where, f"{owner}{size} has no `{show_step(key)}`", about=whole)
    noun = {ModuleInstance: "output", Upstream: "export", ResourceHandle: "attribute"}.get(type(data), "field")
    suggestion = None if whole.secret or not isinstance(where, tree.Name) else nearest(str(key), member_names(whole))
    return walk.report(failure.code, where, f"{owner} has no {noun} `{key}`", about=whole, suggestion=suggestion)


def member_names(value: Raw) -> list[str]:
    """What may follow a dot."""
    data = value.data
    if isinstance(data, Absent):
        return member_names(data.otherwise)
    if isinstance(data, v.Unknown) and data.among and not data.among.container:
        return list(dict.fromkeys(name for choice in data.among.choices for name in member_names(choice)))
    table = data.outputs if isinstance(data, ModuleInstance) else data.exports if isinstance(data, Upstream) else data
    names = [name for fact in value.facts for name in field_names(fact.type)]
    return list(dict.fromkeys([*names, *(table.names if isinstance(table, v.Entries) and not value.secret else ())]))


def _check_export(walk: Walk, export: Raw, where: Span) -> None:
    """What the upstream's state holds must be what its source declares, whatever the sink is."""
    if export.facts and export.facts[0].source is v.Source.ANNOTATION and isinstance(export.data, v.Unknown):
        walk.owe(Obligation(export, export.facts[0].type, Place(where), Gap.DYNAMIC, export.data.reason, visible=False))


def _note_field(walk: Walk, where: Span, field: t.Field, whole: Raw, value: Raw) -> None:
    table = whole.data.attributes if isinstance(whole.data, ResourceHandle) else whole.data
    if table is None:
        return
    if isinstance(table, v.Entries) and field.name in table.names:
        origin = Origin.USER
    elif field.mode is t.Mode.PROVIDER_SET or Origin.PROVIDER in _origins_of_prefix(walk, where):
        origin = Origin.PROVIDER
    else:
        origin = Origin.SERVER if field.default is None else Origin.DEFAULT
    walk.facts.fields[where], walk.facts.origins[where] = field, origin
    if field.write_only and origin is not Origin.USER and not walk.tolerant:
        message = f"`{field.name}` is never read back from the provider and is not set here, so it has no value"
        walk.lint("unset-write-only", where, message)


def _origins_of_prefix(walk: Walk, where: Span) -> list[Origin]:
    text = walk.unit.chunk.text
    ends = (end for end in range(where[0], where[1]) if text[end] in ".[")
    return [origin for end in ends if (origin := walk.facts.origins.get((where[0], end)))]
