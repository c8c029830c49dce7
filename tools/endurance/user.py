"""Someone who edits, moves files away and undoes it all, so that the project keeps its size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tools.endurance.client import Client
from tools.endurance.edits import Edit, random_edit, span
from tools.endurance.pulls import Pulls
from tools.endurance.requests import BROKEN_BODIES, random_request

_MOST_PENDING = 8
_CREATED, _DELETED = 1, 3


class User:
    """A simulated user, who takes one random action at each step."""

    def __init__(self, client: Client, root: Path, chance: Random, pulls: Pulls | None) -> None:
        self.edits = 0
        self._client = client
        self._pulls = pulls
        self._root = root
        self._chance = chance
        self._sources = sorted(root.rglob("*.crn"))
        self._buffers: dict[Path, str] = {}
        self._undo: list[Callable[[], None]] = []

    def step(self) -> None:
        chance = self._chance
        if not self._sources or chance.randrange(_MOST_PENDING) < len(self._undo):
            self._undo.pop()()
        elif chance.random() < 0.02:
            self._move_something()
        else:
            path = chance.choice(self._sources)
            edit = random_edit(self._open(path), chance)
            self._undo.append(partial(self._edit, path, edit.inverse(self._buffers[path])))
            self._edit(path, edit)
        if self._buffers and chance.random() < 0.3:
            self._ask(chance.choice(list(self._buffers)))
        if self._buffers and chance.random() < 0.02:
            self._close(chance.choice(list(self._buffers)))
        if self._buffers and chance.random() < 0.02:
            self._edit_and_discard(chance.choice(list(self._buffers)))
        if self._pulls and chance.random() < 0.1:
            self._pulls.poll()
        if chance.random() < 0.01:
            self._client.send(chance.choice(BROKEN_BODIES))
        if chance.random() < 0.5:
            self._client.wait_for_answers()

    def save_all(self) -> None:
        for path, text in self._buffers.items():
            path.write_bytes(text.encode())

    def _ask(self, path: Path) -> None:
        request = self._client.request(*random_request(path.as_uri(), self._buffers[path], self._chance))
        if self._chance.random() < 0.2:
            self._client.notify("$/cancelRequest", {"id": request})

    def _open(self, path: Path) -> str:
        if path not in self._buffers:
            text = self._buffers[path] = path.read_bytes().decode()
            item = {"uri": path.as_uri(), "languageId": "carina", "version": self.edits, "text": text}
            self._client.notify("textDocument/didOpen", {"textDocument": item})
        return self._buffers[path]

    def _close(self, path: Path) -> None:
        path.write_bytes(self._buffers[path].encode())
        self._close_unsaved(path)

    def _edit_and_discard(self, path: Path) -> None:
        path.write_bytes(self._buffers[path].encode())
        self._edit(path, random_edit(self._buffers[path], self._chance))
        self._client.wait_for_answers()
        self._close_unsaved(path)

    def _close_unsaved(self, path: Path) -> None:
        del self._buffers[path]
        if self._pulls:
            self._pulls.closing(path.as_uri())
        self._client.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def _edit(self, path: Path, edit: Edit) -> None:
        before = self._open(path)
        after = self._buffers[path] = edit.applied(before)
        self.edits += 1
        partly = {"range": span(before, edit.start, edit.end), "text": edit.text}
        change = {"text": after} if self._chance.random() < 0.05 else partly
        document = {"uri": path.as_uri(), "version": self.edits}
        self._client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        if self._pulls:
            self._pulls.edited(path.as_uri())

    def _move_something(self) -> None:
        """A file or a directory. Under another suffix, a file is as good as deleted."""
        old = self._chance.choice(sorted(self._root.rglob("*")))
        new = old.with_name(self._chance.choice([f"moved-{old.name}", f"{old.name}.bak"]))
        if not new.exists():
            self._undo.append(partial(self._move, new, old))
            self._move(old, new)

    def _move(self, old: Path, new: Path) -> None:
        for path in [path for path in self._buffers if path.is_relative_to(old)]:
            self._close(path)
        old.rename(new)
        self._sources = sorted(self._root.rglob("*.crn"))
        changes = [{"uri": old.as_uri(), "type": _DELETED}, {"uri": new.as_uri(), "type": _CREATED}]
        self._client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
