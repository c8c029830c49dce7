"""Notices when a git ref that plans were made against has moved."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from carina_analysis.workspace.git.repository import GitError, Repository

_POLL_INTERVAL = 2.0


class Refs:
    """The refs that the present plans were made against. Git is asked about them in threads, for as long as any is."""

    def __init__(self, on_move: Callable[[], None]) -> None:
        self._on_move = on_move
        self._commits: dict[tuple[Path, str], str | None] = {}
        self._polling: asyncio.Task[None] | None = None

    async def watch(self, directory: Path, ref: str) -> None:
        """Call this before planning, so that no move is missed. A ref that comes into being has moved too."""
        key = await asyncio.to_thread(_top, directory), ref
        if key not in self._commits:
            commit = await asyncio.to_thread(_commit, *key)
            self._commits.setdefault(key, commit)
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())

    def forget(self) -> None:
        self._commits.clear()

    async def _poll(self) -> None:
        while self._commits:
            await asyncio.sleep(_POLL_INTERVAL)
            for key in list(self._commits):
                commit = await asyncio.to_thread(_commit, *key)
                if self._commits.get(key, commit) != commit:
                    self._on_move()


def _top(directory: Path) -> Path:
    """The directory in which git is asked, which the roots of one repository share."""
    try:
        return Repository.around(directory).top
    except GitError:
        return directory


def _commit(directory: Path, ref: str) -> str | None:
    try:
        return Repository(directory).commit(ref)
    except GitError:
        return None
