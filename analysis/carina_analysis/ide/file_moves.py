"""Mending the paths that a move of files or directories would break: each `source`, and a local backend's `path`."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.rewrites import Rewrite, place, rewrite
from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, Site
from carina_analysis.state.backend import Local
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.display import quote
from carina_analysis.workspace.files import real, signature
from carina_analysis.workspace.workspace import Workspace


class Mending(NamedTuple):
    """What to rewrite before a move, and a sentence on each thing that is left to the user."""

    rewrites: list[Rewrite]
    warnings: list[str]


def mend_paths(workspace: Workspace, moves: Mapping[Path, Path]) -> Mending:
    """What keeps every path leading to the same thing once each key of `moves` has moved to its value.

    The workspace's queue must be empty, so that every user of a directory is known.
    """
    analyses = workspace.users().analyses
    mender = _Mender(workspace, _Moves(moves, analyses))
    for analysis in analyses:
        mender.follow_links(analysis)
        mender.follow_state(analysis)
        mender.follow_linked_files(analysis)
    return mender.result()


class _Moves:
    """Where each path is after the move."""

    def __init__(self, moves: Mapping[Path, Path], analyses: list[DirectoryAnalysis]) -> None:
        self._moves = moves
        self.homes: dict[Path, Path] = {}
        """The new directory of each whose sources all end up in one other, with or without the rest of its files."""
        for analysis in analyses:
            homes = {self.after(path).parent for path in analysis.index.documents}
            if len(homes) == 1 and analysis.directory not in homes:
                self.homes[analysis.directory] = homes.pop()

    def after(self, path: Path) -> Path:
        moved = next((each for each in (path, *path.parents) if each in self._moves), None)
        return path if moved is None else self._moves[moved] / path.relative_to(moved)

    def respelled(self, written: str, directory: Path, new_directory: Path) -> str:
        """A path that is written in one directory, as it must be written in the other after the move."""
        target = real(directory / written)
        named = _joined(directory, written)
        if real(named) != target:
            named = target  # After a link, `..` does not undo the name before it.
        if self.after(named) != named:
            wanted = self.after(named)
        elif (home := self.homes.get(target, self.after(target))) != target:
            wanted = home
        elif new_directory != directory:
            wanted = named
        else:
            return written
        return written if _joined(new_directory, written) == wanted else _in_style_of(written, wanted, new_directory)


class _Mender:
    """Collects what each written path must become."""

    def __init__(self, workspace: Workspace, moves: _Moves) -> None:
        self._workspace = workspace
        self._moves = moves
        self._warnings: list[str] = []
        self._literals: defaultdict[tuple[Path, int], list[tuple[Site, Rewrite | None]]] = defaultdict(list)
        """What each directory that shares a file needs of a string in it. None leaves the string as it is."""

    def follow_links(self, analysis: DirectoryAnalysis) -> None:
        for link in analysis.links():
            if link.expression is None:
                continue
            site = Site(link.unit, span(link.expression))
            home = self._moves.after(link.unit.path).parent
            if link.source is None:
                if self._moves.homes or home != analysis.directory:
                    self._warn(site, "The `source` at {} is not known; check that the move does not break it.")
            elif signature(analysis.directory / link.source):  # The move may be what mends a broken one.
                wanted = self._moves.respelled(link.source, analysis.directory, home)
                self._require(site, link.expression, link.source, wanted)

    def follow_state(self, analysis: DirectoryAnalysis) -> None:
        """Without its state, a configuration would plan to create everything again."""
        directory, backend = analysis.directory, analysis.backend()
        home = self._moves.homes.get(directory, directory)
        site, expression = _backend_path(analysis)
        if not isinstance(backend, Local):
            if site and expression and home != directory:
                self._warn(site, "The backend's `path` at {} is not known; check that it still leads to the state.")
            return
        if site is None or expression is None:
            if signature(backend.path) and self._moves.after(backend.path).parent != home:
                self._warnings.append(f"{directory.name}/{backend.path.name} stays behind; move it to {home.name} too.")
            return
        written = _literal(expression) or os.path.relpath(backend.path, directory)
        wanted = self._moves.respelled(written, directory, home)
        self._require(site, expression, written, wanted)
        if wanted != written and self._workspace.states.lock(directory):
            self._warn(site, "The backend lock still has the old `path` of {}, and Carina goes by the lock.")

    def follow_linked_files(self, analysis: DirectoryAnalysis) -> None:
        """An edit of text cannot mend a symbolic link."""
        for path in analysis.index.documents:
            if path.is_symlink():
                written, home = path.readlink().as_posix(), self._moves.after(path).parent
                wanted = self._moves.after(_joined(path.parent, written))
                if _joined(home, written) != wanted:
                    name, target = f"{home.name}/{self._moves.after(path).name}", _in_style_of(written, wanted, home)
                    self._warnings.append(f"The link {name} will break; make it lead to {quote(target)}.")

    def result(self) -> Mending:
        rewrites = []
        for needs in self._literals.values():
            site, first = needs[0]
            if len({each and each.text for _, each in needs}) > 1:
                self._warn(site, "The path at {} was not changed: the directories that share it need different ones.")
            elif first:
                rewrites.append(first)
        return Mending(rewrites, list(dict.fromkeys(self._warnings)))

    def _require(self, site: Site, expression: tree.Expression, written: str, wanted: str) -> None:
        if isinstance(expression, tree.String) and _literal(expression):
            change = rewrite(self._workspace, site, _quoted(wanted, expression.quoting))
            key = self._workspace.aliases(change.path)[0], change.start
            self._literals[key].append((site, None if wanted == written else change))
        elif wanted != written:
            where = place(self._workspace, site)
            self._warnings.append(f"The path at {where} is computed, and was not changed; make it {quote(wanted)}.")

    def _warn(self, site: Site, message: str) -> None:
        self._warnings.append(message.format(place(self._workspace, site)))


def _backend_path(analysis: DirectoryAnalysis) -> tuple[Site, tree.Expression] | tuple[None, None]:
    """The value of `path` in the directory's local backend, if it has one."""
    index = analysis.index
    unit = max(index.declaring(NameKey(Namespace.BACKEND)), key=index.position, default=None)
    if unit and isinstance(block := unit.subject, tree.Backend) and block.kind.text == "local":
        for entry in reversed(block.body.entries):
            if isinstance(entry, tree.Attribute) and entry.key.text == "path":
                return Site(unit, span(entry.value)), entry.value
    return None, None


def _literal(expression: tree.Expression) -> str | None:
    if isinstance(expression, tree.String) and expression.quoting is not tree.Quoting.HEREDOC:
        return expression.constant
    return None


def _joined(directory: Path, written: str) -> Path:
    return Path(os.path.normpath(directory / written))


def _in_style_of(written: str, target: Path, directory: Path) -> str:
    """The path from a directory to a target: absolute, with `./` or with a final slash if `written` is so."""
    if Path(written).is_absolute() or target.drive != directory.drive:
        text = target.as_posix()
    else:
        text = Path(os.path.relpath(target, directory)).as_posix()
        if written.startswith(("./", "../")) and text.partition("/")[0] not in (".", ".."):
            text = f"./{text}"
    return f"{text}/" if written.endswith("/") else text


def _quoted(text: str, quoting: tree.Quoting) -> str:
    needs_no_escape = text.isprintable() and set(text).isdisjoint('"\\$')
    return f'"{text}"' if quoting is tree.Quoting.DOUBLE and needs_no_escape else quote(text)
