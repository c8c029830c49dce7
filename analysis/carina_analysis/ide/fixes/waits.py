"""Fixes that read a late attribute through a `wait`."""

from collections.abc import Iterator
from itertools import count

from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.suggestions.literals import literals, takes
from carina_analysis.ide.suggestions.visible import VisibleNames, resource_of
from carina_analysis.semantics.api import NameKey, Namespace, Site
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.payloads import LateRead

_SOUNDS_READY = ("true", "issued", "available", "active", "ready", "deployed", "running", "complete", "up")
_MOST_CONDITIONS = 4


def add_wait(context: FixContext) -> Iterator[Fix]:
    """Read the attribute through a wait that covers it, or else through a new one."""
    if not isinstance(read := context.finding.payload, LateRead):
        return
    analysis, visible = context.cursor.analysis, VisibleNames(context.cursor)
    unit, value = analysis.index.first(NameKey(Namespace.BINDING, read.resource)), visible.value(read.resource)
    if not (unit and resource_of(unit) and value):
        return
    if not isinstance(value.data, v.ResourceHandle) or value.data.schema is None:
        return
    covering = list(_waits_on(context, read.resource, read.attribute))
    for name in covering:
        yield Fix(f"Read it through `{name}`", (context.edit(read.resource_span, name),), preferred=True)
    if covering:
        return
    names = (f"{read.resource}_ready{number if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if not visible.sees(name))
    text, body = unit.chunk.text, value.data.schema.body
    for condition in _conditions(body, read.attribute, exactly=context.finding.code == Code.UNCOVERED_WAIT):
        until = f"{read.resource}.{condition}"
        gap = "\n" if text.endswith(("\n", "\r")) else "\n\n"
        block = f"{gap}let {name} = wait {read.resource} {{\n  until = {until}\n}}\n"
        edits = context.edit_at(Site(unit, (len(text), len(text))), block), context.edit(read.resource_span, name)
        yield Fix(f"Wait until `{until}`", edits)


def _waits_on(context: FixContext, target: str, attribute: str) -> Iterator[str]:
    analysis = context.cursor.analysis
    for unit in list(analysis.index.declaring(NameKey(Namespace.AWAITED, target))):
        meaning = analysis.facts(unit).meaning
        through = (
            meaning.data.through
            if isinstance(meaning, v.Value) and isinstance(meaning.data, v.ResourceHandle)
            else None
        )
        if through and through.attribute == attribute:
            yield through.address[-1]


def _conditions(body: t.Struct, attribute: str, exactly: bool) -> list[str]:
    """The conditions to offer: on the attribute itself if its values are few, and otherwise on a status."""
    own = body.by_name.get(attribute)
    if own and (found := _comparisons([own])):
        return found
    reported = [field for field in body.fields if field.mode is t.Mode.PROVIDER_SET and not exactly]
    found = _comparisons([field for field in reported if field.name.endswith(("status", "state"))])
    return found + ([f"{attribute} == 'TODO'"] if own and takes(own.type, v.Text("TODO")) else [])


def _comparisons(fields: list[t.Field]) -> list[str]:
    pairs = [(field.name, each.text) for field in fields for each in literals(field.type) if not each.is_sample]
    pairs.sort(key=lambda pair: pair[1].rpartition(".")[2].lower() not in _SOUNDS_READY)
    return [f"{name} == {value}" for name, value in pairs[:_MOST_CONDITIONS]]
