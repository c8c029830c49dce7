"""Values as they leave a statement, enter a call and come back from it."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.semantics.model.entities import Absent, Closure, ModuleInstance, ResourceHandle
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import OUTER, Address, Span, Value

CALL_SLOT = 0
"""Stands for the call itself."""
PLACED = -1
"""Marks a finding whose place is final. Lower slots stand for the defaults of a module's arguments."""


def detach(value: Value) -> Value:
    """The value without its place in the text. One that has none has none in its parts either."""
    if value.written is None:
        return value
    return replace(value, data=_map_parts(value.data, detach), written=None)


def _map_parts(data: v.Data, change: Callable[[Value], Value]) -> v.Data:
    if isinstance(data, (v.Items, v.Entries)):
        return replace(data, parts=tuple(map(change, data.parts)))
    if isinstance(data, v.Unknown) and data.one_of:
        return replace(data, one_of=replace(data.one_of, choices=tuple(map(change, data.one_of.choices))))
    return data


class Sender(NamedTuple):
    span: Span
    slot: int | None
    """Its own slot, if the caller is being expanded too."""


class CallBoundary:
    """One call. The callee knows the parts of its arguments by number alone, so equal calls can share an expansion.

    `instance` is a module instance's name. A function has none, since it shares its caller's addresses.
    """

    def __init__(self, call: Span, instance: str | None = None) -> None:
        self.senders = [Sender(call, None)]
        self._instance = instance

    def enter(self, value: Value) -> Value:
        def number(part: Value, within: Span) -> Value:
            where, slot = part.written.span if part.written else within, None
            if part.written or part.slot is not None or part is value:
                slot = len(self.senders)
                self.senders.append(Sender(where, part.slot if part.slot is not None else value.slot))
            data = _map_parts(part.data, lambda inner: number(inner, where))
            return replace(part, data=data, written=None, slot=slot)

        numbered = number(value, self.senders[CALL_SLOT].span)
        return numbered if self._instance is None else readdress(numbered, lambda address: (OUTER, *address))

    def leave(self, value: Value) -> Value:
        def outward(address: Address) -> Address:
            if self._instance is None:
                return address
            return address[1:] if address[0] == OUTER else (self._instance, *address)

        return _Rewrite(outward, lambda slot: self.sender(slot).slot).value(detach(value))

    def sender(self, slot: int | None) -> Sender:
        return self.senders[slot if slot and slot > 0 else CALL_SLOT]


def readdress(value: Value, move: Callable[[Address], Address]) -> Value:
    return _Rewrite(move, lambda slot: slot).value(value)


class _Rewrite:
    """Every address and slot in a value, however deep."""

    def __init__(self, move: Callable[[Address], Address], renumber: Callable[[int], int | None]) -> None:
        self._move = move
        self._renumber = renumber

    def value(self, value: Value) -> Value:
        return replace(
            value,
            data=self._data(value.data),
            slot=None if value.slot is None else self._renumber(value.slot),
            mentions=value.mentions and frozenset(map(self._move, value.mentions)),
            symbol=value.symbol and self._symbol(value.symbol),
        )

    def _data(self, data: v.Data) -> v.Data:
        if isinstance(data, v.Unknown) and data.recipe:
            data = replace(data, recipe=self._symbol(data.recipe))
        elif isinstance(data, ResourceHandle):
            through = data.through and replace(data.through, address=self._move(data.through.address))
            attributes = data.attributes and self._entries(data.attributes)
            return replace(data, address=self._move(data.address), attributes=attributes, through=through)
        elif isinstance(data, ModuleInstance):
            return replace(data, address=self._move(data.address), outputs=self._entries(data.outputs))
        elif isinstance(data, Absent):
            return Absent(self.value(data.otherwise))
        elif isinstance(data, Closure):
            return Closure(tuple(replace(step, given=tuple(map(self.value, step.given))) for step in data.steps))
        return _map_parts(data, self.value)

    def _entries(self, data: v.Entries) -> v.Entries:
        return replace(data, parts=tuple(map(self.value, data.parts)))

    def _symbol(self, symbol: v.Symbolic) -> v.Symbolic:
        if isinstance(symbol, v.Reference):
            return replace(symbol, address=self._move(symbol.address))
        return replace(symbol, operands=tuple(map(self.value, symbol.operands)))
