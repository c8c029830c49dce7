"""`moved`, `import` and `removed`: effects that the user asks for, which may retract those that were chosen."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.model import Create, Delete, Effect, Import, Move, Remove, Subject
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.values.display import shown
from carina_analysis.semantics.api import DeclaredStateBlock
from carina_analysis.state.address import Address
from carina_analysis.state.model import Row
from carina_analysis.typesystem.values import Value


class _PlannedMove(NamedTuple):
    source: Address
    target: Subject


class StateBlocks:
    def __init__(self, inventory: Inventory, rows: Rows) -> None:
        self._inventory = inventory
        self._rows = rows
        self._moves: list[_PlannedMove] = []

    def claims(self) -> set[RowKey]:
        """What the user has addressed, and so no guess may touch."""
        claimed = set()
        for block in self._inventory.state_blocks:
            imports = block.keyword == "import"
            if (self._stored(block, "to") is None) if imports else self._stored(block, "from"):
                claimed |= {_address(block, end).key for end in block.addresses}
        return claimed

    def move_rows(self, notices: Notices) -> None:
        declared = _by_key(self._inventory.resources)
        sources: set[RowKey] = set()
        for block in self._of_kind("moved"):
            row, target = self._stored(block, "from"), _address(block, "to")
            if row is None:
                if not self._stored(block, "to"):
                    message = f"neither `{_address(block, 'from').identity}` nor `{target.identity}` is in the state"
                    notices.warn("move_unused", message, self._subject(block, target))
                continue
            if row.address.key == target.key:
                raise self._conflict(block, target, "this moves a resource to its own name")
            if row.address.key in sources:
                raise self._conflict(block, row.address, "two `moved` blocks have this source")
            if self._stored(block, "to"):
                raise self._conflict(block, target, "both ends of this move are in the state")
            if self._rows.get(target.key):
                raise self._conflict(block, target, "two `moved` blocks have this target")
            sources.add(row.address.key)
            owner = declared.get(target.key)
            target = owner.address if owner else replace(row.address, identity=target.identity)
            self._rows.rename(row, target)
            self._moves.append(_PlannedMove(row.address, self._subject(block, target)))

    def add_renames(self, renamed: Iterable[tuple[Row, Resource]]) -> None:
        self._moves += [_PlannedMove(row.address, resource.subject) for row, resource in renamed]

    def move_targets(self) -> set[tuple[str, str]]:
        return {(move.target.type, move.target.name) for move in self._moves}

    def apply(self, effects: list[Effect], resolve: Callable[[Value], Value]) -> list[Effect]:
        declared = _by_key(self._inventory.resources) if self._inventory.state_blocks else {}
        asked: dict[tuple[str, str, str], Effect] = {}
        for block in self._inventory.state_blocks:
            if block.import_id is not None and block.keyword == "import":
                target = _address(block, "to")
                if not self._rows.get(target.key):
                    subject = self._subject(block, declared[target.key].address if target.key in declared else target)
                    asked.setdefault(target.key, Import(subject=subject, import_id=shown(resolve(block.import_id))))
            elif "from" in block.addresses and (row := self._stored(block, "from")):
                if row.address.key in declared:
                    raise self._conflict(block, row.address, f"the source of this `{block.keyword}` is still declared")
                if block.keyword == "removed":
                    asked.setdefault(row.address.key, Remove(subject=self._subject(block, row.address)))
        retracted = {
            (Create if isinstance(e, Import) else Delete, e.subject.type, e.subject.name) for e in asked.values()
        }
        retracted |= {(Delete, *target) for target in self.move_targets()}
        kept = [effect for effect in effects if not _is_retracted(effect, retracted)]
        return [*kept, *asked.values(), *[Move(subject=m.target, from_name=m.source.identity) for m in self._moves]]

    def _of_kind(self, keyword: str) -> list[DeclaredStateBlock]:
        return [block for block in self._inventory.state_blocks if block.keyword == keyword]

    def _stored(self, block: DeclaredStateBlock, end: str) -> Row | None:
        """In the state as it was read."""
        return self._rows.state.row(*_address(block, end).key) if end in block.addresses else None

    def _subject(self, block: DeclaredStateBlock, address: Address) -> Subject:
        location = self._inventory.configuration.locate(block.site)
        return Subject(address.type_name, address.identity, address.provider_instance, location)

    def _conflict(self, block: DeclaredStateBlock, address: Address, message: str) -> NoPlanError:
        return NoPlanError(notice("state_block_conflict", message, self._subject(block, address)))


def _address(block: DeclaredStateBlock, end: str) -> Address:
    type_name, identity = block.addresses[end]
    provider, _, name = type_name.partition(".")
    return Address(provider, name, identity)


def _by_key(resources: list[Resource]) -> dict[RowKey, Resource]:
    return {resource.address.key: resource for resource in resources}


def _is_retracted(effect: Effect, retracted: set[tuple[type[Create] | type[Delete], str, str]]) -> bool:
    if not isinstance(effect, Create | Delete) or effect.replacement or (isinstance(effect, Delete) and effect.deposed):
        return False
    return (type(effect), effect.subject.type, effect.subject.name) in retracted
