"""Values as they enter a call and come back from it."""

from collections.abc import Callable
from typing import assert_never

from msgspec.structs import replace

from carina_analysis.semantics.model.declared import Sender
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.slots import ArgumentDefault, ArgumentPart, Blame, Slot
from carina_analysis.typesystem.values import OUTER, Address, Span, Value, detach


class CallBoundary:
    """The translation of values between a caller and the module or function that it calls.

    The callee knows the parts of its arguments by number alone, so equal calls can share an expansion. `instance` is a
    module instance's name. A function has none, since it shares its caller's addresses.
    """

    def __init__(self, call: Span, instance: str | None = None) -> None:
        self._call = Sender(call, None)
        self._senders: list[Sender] = []
        self._instance = instance

    def enter(self, argument: Value) -> Value:
        """An argument as the callee sees it: none of the caller's slots and places is left in it, however deep."""
        numbered = self._number(argument, argument, self._call.span)
        return numbered if self._instance is None else readdress(numbered, lambda address: (OUTER, *address))

    def leave(self, value: Value) -> Value:
        """A value of the callee as the caller sees it."""
        return _Rewrite(self._outward, lambda slot: self.sender(slot).slot).value(detach(value))

    def senders(self) -> tuple[Sender, ...]:
        """The sender of each `ArgumentPart`, by its number."""
        return tuple(self._senders)

    def sender(self, slot: Slot | None) -> Sender:
        """What the caller blames for a slot of the callee."""
        match slot:
            case ArgumentPart():
                return self._senders[slot.number]
            case ArgumentDefault() | Blame() | None:
                return self._call
            case _:
                assert_never(slot)

    def _number(self, part: Value, argument: Value, within: Span) -> Value:
        where, slot = part.written.span if part.written else within, None
        if part.written or part.slot or part is argument:
            slot = self._new_slot(Sender(where, part.slot or argument.slot))
        # Slots also hide where no text is written: in recipes, in resources' attributes and in closures.
        hidden = _Rewrite(lambda address: address, lambda outer: self._new_slot(Sender(where, outer)))
        data = v.map_parts(hidden.besides_parts(part.data), lambda inner: self._number(inner, argument, where))
        return replace(part, data=data, written=None, slot=slot, symbol=part.symbol and hidden.symbol(part.symbol))

    def _new_slot(self, sender: Sender) -> ArgumentPart:
        self._senders.append(sender)
        return ArgumentPart(len(self._senders) - 1)

    def _outward(self, address: Address) -> Address:
        if self._instance is None:
            return address
        return address[1:] if address[0] == OUTER else (self._instance, *address)


def readdress(value: Value, move: Callable[[Address], Address]) -> Value:
    return _Rewrite(move, lambda slot: slot).value(value)


class _Rewrite:
    """Every address and slot in a value, however deep."""

    def __init__(self, move: Callable[[Address], Address], renumber: Callable[[Slot], Slot | None]) -> None:
        self._move = move
        self._renumber = renumber

    def value(self, value: Value) -> Value:
        return replace(
            value,
            data=v.map_parts(self.besides_parts(value.data), self.value),
            slot=None if value.slot is None else self._renumber(value.slot),
            mentions=value.mentions and frozenset(map(self._move, value.mentions)),
            symbol=value.symbol and self.symbol(value.symbol),
        )

    def besides_parts(self, data: v.Data) -> v.Data:
        """The data with all rewritten but its elements, entries or choices."""
        if isinstance(data, v.Unknown) and data.recipe:
            return replace(data, recipe=self.symbol(data.recipe))
        if isinstance(data, v.ResourceHandle):
            through = data.through and replace(data.through, address=self._move(data.through.address))
            attributes = data.attributes and self._entries(data.attributes)
            return replace(data, address=self._move(data.address), attributes=attributes, through=through)
        if isinstance(data, v.ModuleInstance):
            return replace(data, address=self._move(data.address), outputs=self._entries(data.outputs))
        if isinstance(data, v.Absent):
            return v.Absent(self.value(data.otherwise))
        if isinstance(data, v.Closure):
            return v.Closure(tuple(replace(step, given=tuple(map(self.value, step.given))) for step in data.steps))
        return data

    def _entries(self, data: v.Entries) -> v.Entries:
        return replace(data, parts=tuple(map(self.value, data.parts)))

    def symbol(self, symbol: v.Symbolic) -> v.Symbolic:
        if isinstance(symbol, v.Reference):
            return replace(symbol, address=self._move(symbol.address))
        return replace(symbol, operands=tuple(map(self.value, symbol.operands)))
