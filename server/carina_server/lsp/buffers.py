"""The client's open documents, and which file each one stands for."""

from dataclasses import dataclass
from pathlib import Path

from carina_analysis.workspace.files import read_text
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.uris import ClientUris, path_of, stand_in


@dataclass(eq=False)
class Buffer:
    """A document as the client has it."""

    uri: str
    path: Path
    version: int
    text: str


class Buffers:
    """The open documents, which it passes on to the workspace.

    Through links, or under another letter case, a client can have several buffers of one file. The workspace has one
    text for them all: that of the buffer which was edited last.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.uris = ClientUris()
        self._workspace = workspace
        self._by_uri: dict[str, Buffer] = {}
        """In the order of their last use."""
        self._by_path: dict[Path, Buffer] = {}
        """The buffer of each path that was used last."""

    def __contains__(self, path: object) -> bool:
        return path in self._by_path

    def get(self, path: Path) -> Buffer | None:
        return self._by_path.get(path)

    def file(self, uri: str) -> Path:
        """The canonical path of a URI."""
        return buffer.path if (buffer := self._by_uri.get(uri)) else path_of(uri)

    def path(self, uri: str) -> Path:
        """The path whose document answers a request about positions in `uri`.

        While another buffer's text is being analysed, positions would not match, so it is a path with no document.
        """
        buffer = self._by_uri.get(uri)
        return stand_in(uri) if buffer and not self._is_analysed(buffer) else self.file(uri)

    def uri(self, path: Path) -> str:
        return buffer.uri if (buffer := self._by_path.get(path)) else self.uris.uri_of(path)

    def version(self, path: Path) -> int | None:
        return buffer.version if (buffer := self._by_path.get(path)) else None

    def name_to_edit(self, path: Path) -> Path:
        """The one alias of a file under which edits are sent: that of the buffer being analysed, if it is open."""
        buffer = self._last_used(path)
        return buffer.path if buffer else self._workspace.aliases(path)[0]

    def open(self, uri: str, version: int, text: str) -> Path:
        self.close(uri)
        self.uris.learn(uri.rpartition("/")[0] + "/")
        buffer = Buffer(uri, path_of(uri), version, text)
        twin = self._last_used(buffer.path)
        self._use(buffer)
        self._workspace.inputs.open(buffer.path, text)
        if twin and twin.text != text and text == read_text(buffer.path)[0]:
            # Merely looking at the saved file under another name does not undo the unsaved edits.
            self._analyse(twin)
        return buffer.path

    def begin_edit(self, uri: str, version: int) -> Path | None:
        """Make the workspace hold the text that the changes up to `version` apply to. None if `uri` is not open."""
        if (buffer := self._by_uri.get(uri)) is None:
            return None
        buffer.version = version
        self._analyse(buffer)
        return buffer.path

    def end_edit(self, uri: str) -> None:
        buffer = self._by_uri[uri]
        buffer.text = self._workspace.sources.text(buffer.path) or ""

    def close(self, uri: str) -> Path | None:
        if (buffer := self._by_uri.pop(uri, None)) is None:
            return None
        twin = self._last_used(buffer.path)
        if same_path := [other for other in self._by_uri.values() if other.path == buffer.path]:
            self._by_path[buffer.path] = same_path[-1]
        else:
            del self._by_path[buffer.path]
            self._workspace.inputs.close(buffer.path)
        if twin:
            self._analyse(twin)
        return buffer.path

    def _last_used(self, path: Path) -> Buffer | None:
        aliases = self._workspace.aliases(path)
        return next((buffer for buffer in reversed(self._by_uri.values()) if buffer.path in aliases), None)

    def _use(self, buffer: Buffer) -> None:
        self._by_uri.pop(buffer.uri, None)
        self._by_uri[buffer.uri] = self._by_path[buffer.path] = buffer

    def _is_analysed(self, buffer: Buffer) -> bool:
        return self._workspace.sources.text(buffer.path) == buffer.text

    def _analyse(self, buffer: Buffer) -> None:
        self._use(buffer)
        if not self._is_analysed(buffer):
            self._workspace.inputs.replace(buffer.path, buffer.text)
