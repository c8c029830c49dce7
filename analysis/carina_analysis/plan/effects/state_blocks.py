"""`moved`, `import` and `removed`: effects that the user asks for, which may retract those that were chosen."""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.model import Create, Effect, Import, Location, Remove, Subject
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.values.display import shown
from carina_analysis.semantics.api import DeclaredStateBlock, reachable
from carina_analysis.state.address import Address
from carina_analysis.state.model import Row
from carina_analysis.typesystem.values import Value


class StateBlocks:
    """The `moved`, `import` and `removed` blocks of a root, applied to the rows and to the chosen effects."""

    def __init__(self, inventory: Inventory, rows: Rows) -> None:
        self._inventory = inventory
        self._rows = rows

    def claims(self) -> set[RowKey]:
        """The rows and resources that the user has addressed, and so no guess may touch."""
        claimed = set()
        for block in self._inventory.state_blocks:
            if self._is_pending(block):
                claimed |= {_address(block, end).key for end in block.addresses}
        return claimed

    def move_rows(self, notices: Notices) -> None:
        """Carry out the `moved` blocks."""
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
            self._rows.move(row, target, self._subject(block, target))

    def removed_rows(self) -> set[RowKey]:
        """The rows that are to leave the state without being destroyed."""
        return {_address(block, "from").key for block in self._of_kind("removed") if "from" in block.addresses}

    def applied(self) -> tuple[Location, ...]:
        """The `moved` and `import` blocks whose resource is stored under their target, or where later moves lead."""
        done = [block for block in self._of_kind("moved") if "to" in block.addresses and not self._is_pending(block)]
        sources: defaultdict[RowKey, list[RowKey]] = defaultdict(list)
        for block in done:
            sources[_address(block, "to").key] += [_address(block, end).key for end in block.addresses]
        blocks = [*done, *(block for block in self._of_kind("import") if "to" in block.addresses)]
        stored = [_address(block, "to").key for block in blocks if self._stored(block, "to")]
        reached = set(reachable(stored, sources.__getitem__))
        locate = self._inventory.configuration.locate_declaration
        return tuple(locate(block.site) for block in blocks if _address(block, "to").key in reached)

    def apply(self, effects: list[Effect], resolve: Callable[[Value], Value]) -> list[Effect]:
        """The effects with the imports, removals and moves, and without the creates that the imports make needless."""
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
        imported = {(each.subject.type, each.subject.name) for each in asked.values() if isinstance(each, Import)}
        kept = [effect for effect in effects if not _is_create_of(effect, imported)]
        return [*kept, *asked.values(), *self._rows.moves.values()]

    def _is_pending(self, block: DeclaredStateBlock) -> bool:
        """Whether the state shows that the block has not been applied yet."""
        if block.keyword == "import":
            return self._stored(block, "to") is None
        return self._stored(block, "from") is not None

    def _of_kind(self, keyword: str) -> list[DeclaredStateBlock]:
        return [block for block in self._inventory.state_blocks if block.keyword == keyword]

    def _stored(self, block: DeclaredStateBlock, end: str) -> Row | None:
        """The row that one end of a block names, in the state as it was read."""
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


def _is_create_of(effect: Effect, names: set[tuple[str, str]]) -> bool:
    return isinstance(effect, Create) and not effect.replacement and (effect.subject.type, effect.subject.name) in names
