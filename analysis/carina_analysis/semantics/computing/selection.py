"""One step into a value: a field, a key or an index."""

from typing import assert_never, cast

from msgspec.structs import replace

from carina_analysis.semantics.computing.deriving import derive, pending
from carina_analysis.semantics.model.things import (
    Absent,
    Import,
    ModuleInstance,
    ProviderInstance,
    ResourceHandle,
    Thing,
    Upstream,
)
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.bodies import PREFIX
from carina_analysis.typesystem.projection import parts_of, project, take
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Raw, Step
from carina_analysis.typesystem.verdicts import MISMATCH, Refuted

SELECT, EACH = "select", "each"
_NO_SUCH_NAME = Refuted("unknown-attribute")


def select(whole: Raw, step: Step) -> Raw | Refuted:
    found = _refusal(whole, step) or _part(whole, step)
    if isinstance(found, Refuted):
        return v.FAILED if v.failed(whole) else found
    part = take(whole, found, step)
    if isinstance(whole.symbol, v.Reference):
        return replace(part, symbol=replace(whole.symbol, path=(*whole.symbol.path, step)))
    return part


def select_unknown(whole: Raw, index: Raw) -> Raw:
    """Any of the parts, since the index is not known."""
    parts = parts_of(whole)
    if isinstance(whole.data, v.Entries):
        options = t.members(v.type_of(index))
        if all(isinstance(option, t.Lit) for option in options):
            parts = [part for name, part in zip(whole.data.names, parts, strict=True) if t.Lit(name) in options]
    return derive(pending(None, [index], v.among(parts)), SELECT, (whole, index), opaque=False)


def each(whole: Raw) -> Raw:
    """What a loop variable is when it stands for all the elements at once."""
    choices = parts_of(whole)
    if isinstance(whole.data, v.Unknown) and not whole.data.among:
        return derive(choices[0], EACH, (whole,), opaque=False)
    return derive(pending(None, [whole], v.among(choices)), EACH, (whole,), opaque=False)


def _refusal(whole: Raw, step: Step) -> Refuted | None:
    for position, fact in enumerate(whole.facts):
        found = project(fact.type, step)
        # An upstream's state may have keys that its source no longer writes.
        lenient = position and fact.source is v.Source.COMPUTED and found == _NO_SUCH_NAME
        if isinstance(found, Refuted) and not lenient:
            return found
    return None


def _part(whole: Raw, step: Step) -> Raw | Refuted:
    data = whole.data
    if isinstance(data, v.Structural):
        return _member(cast(Thing, data), step) if isinstance(step, str) else MISMATCH
    if isinstance(data, v.Entries) and isinstance(step, str):
        if any(fact.source is v.Source.SCHEMA for fact in whole.facts):
            return data.get(step) or Raw(v.Unknown(Reason.AFTER_APPLY))
        optional = any(isinstance(t.unfold(fact.type), t.Struct) for fact in whole.facts)
        return data.get(step) or (Raw(v.Nothing()) if optional else _NO_SUCH_NAME)
    if isinstance(data, v.Items) and (isinstance(step, int) or data.keys):
        position = data.keys.index(step) if step in data.keys else step
        inside = isinstance(position, int) and position < len(data.parts)
        return data.parts[cast(int, position)] if inside else Refuted("invalid-index")
    return _unknown_part(whole, data, step) if isinstance(data, v.Unknown) else MISMATCH


def _unknown_part(whole: Raw, data: v.Unknown, step: Step) -> Raw | Refuted:
    among = None
    if data.among and data.among.container:
        among = v.among(data.among.choices)
    elif data.among:
        tries = [select(choice, step) for choice in data.among.choices]
        fitting = [found for found in tries if isinstance(found, Raw)]
        if tries and not fitting:
            return tries[0]
        among = v.among(fitting)
    if isinstance(data.recipe, v.Reference):
        return Raw(v.Unknown(data.reason, replace(data.recipe, path=(*data.recipe.path, step)), among))
    key = Raw(v.Text(step) if isinstance(step, str) else v.Integer(step))
    return derive(Raw(v.Unknown(data.reason, None, among)), SELECT, (whole, key), opaque=False)


def _member(thing: Thing, name: str) -> Raw | Refuted:
    match thing:
        case ResourceHandle():
            return _attribute(thing, name)
        case ModuleInstance():
            output = thing.outputs.get(name)
            if output is None:
                return _NO_SUCH_NAME if thing.complete else v.FAILED
            return _read_through(output, thing.address, name)
        case Upstream():
            export = v.unknown(Reason.UPSTREAM_SOURCE) if thing.exports is None else thing.exports.get(name)
            if export is None or not isinstance(export.data, v.Unknown):
                return _NO_SUCH_NAME
            stored = v.StoredExports(str(thing.directory)) if thing.directory else None
            data = replace(export.data, recipe=v.Reference(thing.address, (name,), stored))
            return replace(export, data=data, mentions=frozenset({thing.address}))
        case Absent():
            return select(thing.otherwise, name)
        case Import() | ProviderInstance():
            return MISMATCH
        case _:
            assert_never(thing)


def _attribute(resource: ResourceHandle, name: str) -> Raw:
    configured = resource.attributes and resource.attributes.get(name)
    reason = Reason.DATA_SOURCE if resource.read else Reason.AFTER_APPLY if resource.schema else Reason.NO_SCHEMA
    if resource.attributes is None:
        value = v.FAILED
    elif configured and not _is_generated(configured):
        value = configured
    else:
        reference = v.Reference(resource.address, (name,), resource.stored)
        value = Raw(v.Unknown(reason if resource.schema else Reason.NO_SCHEMA, reference))
    if resource.through:
        return _read_through(value, resource.through.address, name)
    return replace(value, mentions=frozenset({resource.address}))


def _is_generated(value: Raw) -> bool:
    """A name made from a prefix is read like any other value that only the state has."""
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    return isinstance(recipe, v.Computation) and recipe.operation == PREFIX


def _read_through(value: Raw, address: v.Address, name: str) -> Raw:
    """Carina does not inline what is read through a module call or a wait."""
    if isinstance(value.data, v.Structural):
        return value
    return replace(value, mentions=frozenset({address}), symbol=v.Reference(address, (name,)))
