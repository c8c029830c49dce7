"""One step into a value: a field, a key or an index."""

from typing import assert_never, cast

from msgspec.structs import replace

from carina_analysis.semantics.operations.results import derive, pending
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.projection import parts_of, project, take
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Step, Value
from carina_analysis.typesystem.verdicts import MISMATCH, Refuted

_NO_SUCH_NAME = Refuted(Code.UNKNOWN_ATTRIBUTE)


def select(whole: Value, step: Step) -> Value | Refuted:
    found = _refusal(whole, step) or _part(whole, step)
    if isinstance(found, Refuted):
        return v.FAILED if v.failed(whole) else found
    part = take(whole, found, step)
    if isinstance(whole.symbol, v.Reference):
        return replace(part, symbol=replace(whole.symbol, path=(*whole.symbol.path, step)))
    return part


def select_unknown(whole: Value, index: Value) -> Value:
    """Any of the parts, since the index is not known."""
    parts = parts_of(whole)
    if isinstance(whole.data, v.Entries):
        options = t.members(v.type_of(index))
        if all(isinstance(option, t.Lit) for option in options):
            parts = [part for name, part in zip(whole.data.names, parts, strict=True) if t.Lit(name) in options]
    return derive(pending(None, [index], v.one_of(parts)), Construct.SELECT, (whole, index), opaque=False)


def each(whole: Value) -> Value:
    """What a loop variable is when it stands for all the elements at once."""
    choices = parts_of(whole)
    if isinstance(whole.data, v.Unknown) and not whole.data.one_of:
        return derive(choices[0], Construct.EACH, (whole,), opaque=False)
    return derive(pending(None, [whole], v.one_of(choices)), Construct.EACH, (whole,), opaque=False)


def _refusal(whole: Value, step: Step) -> Refuted | None:
    for position, piece in enumerate(whole.evidence):
        found = project(piece.type, step)
        # An upstream's state may have keys that its source no longer writes.
        lenient = position and piece.source is v.Source.COMPUTED and found == _NO_SUCH_NAME
        if isinstance(found, Refuted) and not lenient:
            return found
    return None


def _part(whole: Value, step: Step) -> Value | Refuted:
    data = whole.data
    if isinstance(data, v.Entity):
        return _member(data, step) if isinstance(step, str) else MISMATCH
    if isinstance(data, v.Entries) and isinstance(step, str):
        if any(piece.source is v.Source.SCHEMA for piece in whole.evidence):
            return data.get(step) or Value(v.Unknown(Reason.AFTER_APPLY))
        optional = any(isinstance(t.unfold(piece.type), t.Struct) for piece in whole.evidence)
        return data.get(step) or (Value(v.Nothing()) if optional else _NO_SUCH_NAME)
    if isinstance(data, v.Items) and (isinstance(step, int) or data.keys):
        position = data.keys.index(step) if step in data.keys else step
        inside = isinstance(position, int) and position < len(data.parts)
        return data.parts[cast(int, position)] if inside else Refuted(Code.INVALID_INDEX)
    return _unknown_part(whole, data, step) if isinstance(data, v.Unknown) else MISMATCH


def _unknown_part(whole: Value, data: v.Unknown, step: Step) -> Value | Refuted:
    one_of = None
    if data.one_of and data.one_of.container:
        one_of = v.one_of(data.one_of.choices)
    elif data.one_of:
        tries = [select(choice, step) for choice in data.one_of.choices]
        fitting = [found for found in tries if isinstance(found, Value)]
        if tries and not fitting:
            return tries[0]
        one_of = v.one_of(fitting)
    if isinstance(data.recipe, v.Reference):
        return Value(v.Unknown(data.reason, replace(data.recipe, path=(*data.recipe.path, step)), one_of))
    key = Value(v.Text(step) if isinstance(step, str) else v.Integer(step))
    return derive(Value(v.Unknown(data.reason, None, one_of)), Construct.SELECT, (whole, key), opaque=False)


def _member(entity: v.Entity, name: str) -> Value | Refuted:
    match entity:
        case v.ResourceHandle():
            return _attribute(entity, name)
        case v.ModuleInstance():
            output = entity.outputs.get(name)
            if output is None:
                return _NO_SUCH_NAME if entity.complete else v.FAILED
            return _read_through(output, entity.address, name)
        case v.Upstream():
            export = v.unknown(Reason.UPSTREAM_SOURCE) if entity.exports is None else entity.exports.get(name)
            if export is None or not isinstance(export.data, v.Unknown):
                return _NO_SUCH_NAME
            stored = v.StoredExports(str(entity.directory)) if entity.directory else None
            data = replace(export.data, recipe=v.Reference(entity.address, (name,), stored))
            return replace(export, data=data, mentions=frozenset({entity.address}))
        case v.Absent():
            return select(entity.otherwise, name)
        case v.ModuleImport() | v.ProviderInstance() | v.SecretHash():
            return MISMATCH
        case _:
            assert_never(entity)


def _attribute(resource: v.ResourceHandle, name: str) -> Value:
    configured = resource.attributes and resource.attributes.get(name)
    reason = Reason.DATA_SOURCE if resource.read else Reason.AFTER_APPLY
    if resource.attributes is None:
        value = v.FAILED
    elif configured and not _is_generated(configured):
        value = configured
    else:
        reference = v.Reference(resource.address, (name,), resource.stored)
        value = Value(v.Unknown(reason if resource.schema else Reason.NO_SCHEMA, reference))
    if resource.through:
        return _read_through(value, resource.through.address, name)
    return replace(value, mentions=frozenset({resource.address}))


def _is_generated(value: Value) -> bool:
    """Whether a value is a name made from a prefix, which is read like any value that only the state has."""
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    return isinstance(recipe, v.Computation) and recipe.operation is Construct.PREFIX


def _read_through(value: Value, address: v.Address, name: str) -> Value:
    """A value as it is read through a module call or a wait, where Carina keeps the reference."""
    if isinstance(value.data, v.Entity):
        return value
    return replace(value, mentions=frozenset({address}), symbol=v.Reference(address, (name,)))
