"""The state blocks that go with a rename, so that the next plan moves resources and destroys none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from carina_analysis.ide.navigation.occurrences import binding_of
from carina_analysis.ide.navigation.references import dependents
from carina_analysis.ide.renaming.address_changes import AddressChange, address_changes
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, rewrite, try_out
from carina_analysis.plan.model import Delete, Plan
from carina_analysis.semantics.api import Definition, Namespace, Site, Unit, entry_value
from carina_analysis.state.address import canonical
from carina_analysis.state.backend import RemoteBackend
from carina_analysis.state.model import EMPTY, EXACT_VERSION, NEWEST_VERSION, State
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.display import quote
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Workspace

_MOST_ROUNDS = 8


def state_rewrites(
    workspace: Workspace, after: Workspace, rewrites: Sequence[Rewrite], renamed: Definition, new: str
) -> list[Rewrite]:
    """For every root that the `rewrites` reach. `after` is the workspace with them made."""
    reached = dependents(workspace, sorted({each.path.parent for each in rewrites}), with_upstreams=False)
    roots = [analysis.directory for analysis in reached if analysis not in workspace.module_graph.imported]
    return [each for root in roots for each in _Root(workspace, after, root, rewrites, renamed, new).rewrites()]


class _Root:
    def __init__(
        self, before: Workspace, after: Workspace, root: Path, made: Sequence[Rewrite], renamed: Definition, new: str
    ) -> None:
        self._before, self._after, self._root = before, after, root
        self._made, self._renamed, self._new = made, renamed, new
        analysis = before.analysis(root)
        self._blocks = [unit for unit in analysis.index.units() if isinstance(unit.node, tree.StateBlock)]
        backend = analysis.backend()
        self._state = before.states.known(root, backend)
        """None if it is remote or cannot be read."""
        self._is_remote = isinstance(before.states.backend(root, backend), RemoteBackend)

    def rewrites(self) -> list[Rewrite]:
        is_empty = self._state is not None and not self._state.rows
        if is_empty and (not self._blocks or self._plan(self._before).addresses is None):
            return self._rewrites([])
        if self._is_remote:
            # Loops name their instances by the version of the state, which is not known.
            found = [self._remote_changes(State(version)) for version in (EXACT_VERSION, NEWEST_VERSION)]
            return self._rewrites(list(dict.fromkeys(change for each in found for change in each)))
        return self._settled_rewrites()

    def _remote_changes(self, assumed: State) -> list[AddressChange]:
        before = self._plan(self._before, assumed)
        if before.addresses is None and assumed.version != EXACT_VERSION:
            return []
        return self._changes(before, self._plan(self._after, assumed))

    def _settled_rewrites(self) -> list[Rewrite]:
        """A move can change other names: it lets a loop over a stored value expand, for one."""
        before, found = self._plan(self._before), self._rewrites([])
        for _ in range(_MOST_ROUNDS):
            try_out(self._before, self._after, [*self._made, *found], self._root)
            after = self._plan(self._after)
            found, tried = self._rewrites(self._changes(before, after)), found
            if found == tried:
                self._check_harmless(before, after)
                return found
        raise RefusedError(f"The `moved` blocks for {self._root.name} cannot be worked out.")

    def _plan(self, workspace: Workspace, assumed: State = EMPTY) -> Plan:
        """Remote state is never read for a rename."""
        return plan_directory(workspace, self._root, remote=lambda _: assumed)

    def _changes(self, before: Plan, after: Plan) -> list[AddressChange]:
        if before.addresses is None or after.addresses is None:
            verb, plan = ("cannot", before) if before.addresses is None else ("could no longer", after)
            raise RefusedError(
                f"{self._root.name} {verb} be planned, so its `moved` blocks cannot be worked out: "
                f"{plan.errors[0].message}"
            )
        in_module = self._renamed.directory != self._root and self._renamed.key.namespace is not Namespace.EXPORT
        return address_changes(before.addresses, after.addresses, self._state, in_module)

    def _check_harmless(self, before: Plan, after: Plan) -> None:
        # Until the upstream is applied, whatever reads a renamed export is unknown, and looks changed.
        if self._renamed.key.namespace is Namespace.EXPORT:
            return
        if more := _deletes(after) - _deletes(before):
            old = {effect.subject.name for effect in before.effects if isinstance(effect, Delete)}
            names = [e.subject.name for e in after.effects if isinstance(e, Delete) and e.subject.type in more]
            name = min(names, key=old.__contains__)
            raise RefusedError(f"Even with `moved` blocks, the plan of {self._root.name} would destroy `{name}`.")
        if len(after.errors) > len(before.errors):
            raise RefusedError(f"The plan of {self._root.name} would get an error: {after.errors[-1].message}")

    def _rewrites(self, found: list[AddressChange]) -> list[Rewrite]:
        by_old, taken = {(each.type, each.old): each for each in found}, {(each.type, each.new) for each in found}
        sources = {address[0] for unit in self._blocks if (address := _address(unit, "from"))}
        rewrites = [each for unit in self._blocks for each in self._updated(unit, by_old, taken)]
        texts: dict[Path, str] = {}
        for change in found:
            if change.stored and change.stored != change.new and (change.type, change.stored) not in sources:
                path = self._root / change.file
                texts[path] = texts.get(path, "") + _moved(change.type, change.stored, change.new)
        return rewrites + [self._appended(path, text) for path, text in texts.items()]

    def _updated(
        self, unit: Unit, by_old: dict[tuple[str, str], AddressChange], taken: set[tuple[str, str]]
    ) -> Iterator[Rewrite]:
        source, target = _address(unit, "from"), _address(unit, "to")
        change = target and by_old.get(target[0])
        new = change.new if change else target and self._by_binding(target[0][1])
        if source and target and new == source[0][1]:
            yield self._removal(unit)  # The rename undoes this move.
        elif source and source[0] in taken:
            where = place(self._before, Site(unit, unit.name_span))
            raise RefusedError(f"The block at {where} takes `{source[0][1]}` out of the state; remove it first.")
        elif target and new and not (source and self._is_stored(*target[0])):
            yield rewrite(self._before, Site(unit, span(target[1])), _quoted(new))

    def _by_binding(self, identity: str) -> str | None:
        """The new name of an instance that no plan lists."""
        (namespace, old), is_own = self._renamed.key, self._renamed.directory == self._root
        is_renamed = is_own and namespace is Namespace.BINDING and binding_of(identity) == old
        return self._new + identity[len(old) :] if is_renamed else None

    def _is_stored(self, type_name: str, identity: str) -> bool:
        provider, _, name = type_name.partition(".")
        return self._state is not None and self._state.row(provider, name, identity) is not None

    def _text(self, path: Path) -> str:
        return self._before.sources.folder(self._root).documents[path].text

    def _removal(self, unit: Unit) -> Rewrite:
        """A block that ends its line takes the white space before it along."""
        found, text = rewrite(self._before, Site(unit, span(unit.node)), ""), self._text(unit.path)
        ends_line = text[found.end : found.end + 1] in "\r\n"
        return found._replace(start=len(text[: found.start].rstrip())) if ends_line else found

    def _appended(self, path: Path, blocks: str) -> Rewrite:
        text = self._text(path)
        blocks = blocks if text.endswith("\n") else "\n" + blocks
        return Rewrite(path, len(text), len(text), blocks.replace("\n", "\r\n") if "\r\n" in text else blocks)


def _address(unit: Unit, end: str) -> tuple[tuple[str, str], tree.String] | None:
    """The type and the identity under `from` or `to`, and where that is written."""
    address = entry_value(unit.node.body, end) if isinstance(unit.node, tree.StateBlock) else None
    if not isinstance(address, tree.Address) or address.name.constant is None:
        return None
    return (address.type.text, canonical(address.name.constant)), address.name


def _deletes(plan: Plan) -> Counter[str]:
    return Counter(effect.subject.type for effect in plan.effects if isinstance(effect, Delete))


def _moved(type_name: str, old: str, new: str) -> str:
    return f"\nmoved {{\n  from = {type_name} {_quoted(old)}\n  to = {type_name} {_quoted(new)}\n}}\n"


def _quoted(identity: str) -> str:
    is_plain = identity.isprintable() and not any(mark in identity for mark in '"\\$')
    return f'"{identity}"' if "'" in identity and is_plain else quote(identity)
