"""Reading a late attribute through a `wait`."""

from collections.abc import Iterator
from itertools import count

from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.suggestions.literals import literals, takes
from carina_analysis.ide.suggestions.visible import VisibleNames, resource_of
from carina_analysis.semantics.api import NameKey, Namespace, Site
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code

_SOUNDS_READY = ("true", "issued", "available", "active", "ready", "deployed", "running", "complete", "up")
_MOST_CONDITIONS = 4


def add_wait(context: FixContext) -> Iterator[Fix]:
    path = next((node for node in reversed(context.cursor.nodes) if isinstance(node, tree.Dotted)), None)
    if path is None:
        return
    head, attribute = path.segments[:2]
    analysis, visible = context.cursor.analysis, VisibleNames(context.cursor)
    unit, value = analysis.index.first(NameKey(Namespace.BINDING, head.text)), visible.value(head.text)
    if head.text in visible.locals or not (unit and resource_of(unit) and value):
        return
    if not isinstance(value.data, v.ResourceHandle) or value.data.schema is None:
        return
    covering = list(_waits_on(context, head.text, attribute.text))
    for name in covering:
        yield Fix(f"Read it through `{name}`", (context.edit(span(head), name),), preferred=True)
    if covering:
        return
    names = (f"{head.text}_ready{number if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if visible.value(name) is None)
    text, body = unit.chunk.text, value.data.schema.body
    for condition in _conditions(body, attribute.text, exactly=context.finding.code == Code.UNCOVERED_WAIT):
        until = f"{head.text}.{condition}"
        gap = "\n" if text.endswith(("\n", "\r")) else "\n\n"
        block = f"{gap}let {name} = wait {head.text} {{\n  until = {until}\n}}\n"
        edits = context.edit_at(Site(unit, (len(text), len(text))), block), context.edit(span(head), name)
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
    """On the attribute itself if its values are few. Otherwise a status is what users wait for."""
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
