"""Writing the state blocks that go with an edit, so that the next plan moves resources and destroys none."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.navigation.occurrences import binding_of
from carina_analysis.ide.proof.address_changes import AddressChange
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, Rewrite, line_end, place, rewrite
from carina_analysis.semantics.api import Definition, DirectoryAnalysis, NameKey, Namespace, Site, Unit, entry_value
from carina_analysis.state.address import canonical
from carina_analysis.state.model import State
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.display import quote
from carina_analysis.workspace.workspace import Workspace

_Key: TypeAlias = tuple[str, str]
"""The type and the name of a resource."""


class NewBlock(NamedTuple):
    """A state block for the end of a file."""

    path: Path
    text: str


class BlockEdits(NamedTuple):
    """What an edit needs of one root's state blocks."""

    updates: list[Rewrite]
    additions: list[NewBlock]


class _End(NamedTuple):
    """The `from` or the `to` of a state block."""

    key: _Key
    name: tree.String


class BlockWriter:
    """Brings the state blocks of one root in line with the new names of its resources."""

    def __init__(self, trial: Trial, root: DirectoryAnalysis, state: State | None) -> None:
        self._trial = trial
        self._root = root
        self._state = state
        self._blocks = [unit for unit in root.index.units() if isinstance(unit.node, tree.StateBlock)]

    def without_moves(self) -> list[Rewrite]:
        """The removal of all `moved` blocks."""
        return [self._removal(unit) for unit in self._blocks if _end(unit, "from") and _end(unit, "to")]

    def removed(self, type_name: str, name: str) -> NewBlock:
        """A `removed` block for a row."""
        documents = self._root.index.documents
        file = self._own_file(min(documents, key=lambda path: (path.name != "main.crn", path)))
        return NewBlock(file, f"\nremoved {{\n  from = {type_name} {_quoted(name)}\n}}\n")

    def edits(self, changes: list[AddressChange]) -> BlockEdits:
        """The updates of existing blocks, and the new ones, that these changes call for."""
        new_names = {(change.type, change.old): change.new for change in changes}
        taken = {(change.type, change.new) for change in changes}
        updates = [each for unit in self._blocks for each in self._updated(unit, new_names, taken)]
        sources = {end.key for unit in self._blocks if (end := _end(unit, "from"))}
        additions = [
            NewBlock(self._own_file(self._root.directory / change.file), _moved(change.type, change.stored, change.new))
            for change in changes
            if change.stored and change.stored != change.new and (change.type, change.stored) not in sources
        ]
        return BlockEdits(updates, additions)

    def _updated(self, unit: Unit, new_names: dict[_Key, str], taken: set[_Key]) -> Iterator[Rewrite]:
        source, target = _end(unit, "from"), _end(unit, "to")
        new = (new_names.get(target.key) or self._under_renamed_binding(target.key[1])) if target else None
        if source and new == source.key[1]:
            yield self._removal(unit)  # The edit undoes this move.
        elif source and source.key in taken:
            where = place(self._trial.before, Site(unit, unit.name_span))
            raise RefusedError(f"The block at {where} takes `{source.key[1]}` out of the state; remove it first.")
        elif target and new and new != target.key[1] and not (source and self._is_stored(*target.key)):
            yield rewrite(self._trial.before, Site(unit, span(target.name)), _quoted(new))

    def _under_renamed_binding(self, name: str) -> str | None:
        """The new name of an instance that no plan lists."""
        binding = binding_of(name)
        new = self._trial.edit.renamed.get(Definition(self._root.directory, NameKey(Namespace.BINDING, binding)))
        return new and new + name.removeprefix(binding)

    def _is_stored(self, type_name: str, name: str) -> bool:
        provider, _, rest = type_name.partition(".")
        return self._state is not None and self._state.row(provider, rest, name) is not None

    def _own_file(self, wanted: Path) -> Path:
        """That file or, if other directories have it too, one that only this root has: their states may differ."""
        files = [wanted, *sorted(self._root.index.documents, key=lambda path: (path.name != "main.crn", path))]
        return next((path for path in files if self._trial.before.aliases(path) == [path]), wanted)

    def _removal(self, unit: Unit) -> Rewrite:
        """The removal of a block, which stops short of the edit's own rewrites."""
        found, aliases = block_removal(self._trial.before, unit), self._trial.before.aliases(unit.path)
        edited = [each.end for each in self._trial.edit.rewrites if each.path in aliases and each.end < found.end]
        return found._replace(start=max([found.start, *edited]))


def block_removal(workspace: Workspace, unit: Unit) -> Rewrite:
    """The removal of a block. One that ends its line takes the white space before it along."""
    found = rewrite(workspace, Site(unit, span(unit.node)), "")
    text = workspace.sources.folder(unit.path.parent).documents[unit.path].text
    ends_line = text[found.end : found.end + 1] in "\r\n"
    return found._replace(start=len(text[: found.start].rstrip())) if ends_line else found


def appended(trial: Trial, blocks: Iterable[NewBlock]) -> list[Rewrite]:
    """The rewrites that add blocks to their files. One that several roots want in a linked file is added once."""
    by_path: dict[Path, dict[str, None]] = {}
    for block in blocks:
        by_path.setdefault(trial.before.aliases(block.path)[0], {})[block.text] = None
    rewrites = []
    for path, texts in by_path.items():
        text, added = trial.text(path), "".join(texts)
        if text and not text.endswith(("\n", "\r")):
            added = "\n" + added
        rewrites.append(Rewrite(path, len(text), len(text), added.replace("\n", line_end(text))))
    return rewrites


def _end(unit: Unit, key: str) -> _End | None:
    address = entry_value(unit.node.body, key) if isinstance(unit.node, tree.StateBlock) else None
    if not isinstance(address, tree.Address) or address.name.constant is None:
        return None
    return _End((address.type.text, canonical(address.name.constant)), address.name)


def _moved(type_name: str, old: str, new: str) -> str:
    return f"\nmoved {{\n  from = {type_name} {_quoted(old)}\n  to = {type_name} {_quoted(new)}\n}}\n"


def _quoted(name: str) -> str:
    is_plain = name.isprintable() and not any(mark in name for mark in '"\\$')
    return f'"{name}"' if "'" in name and is_plain else quote(name)
