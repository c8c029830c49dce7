"""The client's open documents, and which file each one stands for."""

from dataclasses import dataclass
from pathlib import Path

from carina_analysis.syntax.document import Document
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.uris import Spellings, path_of


@dataclass(eq=False)
class Buffer:
    uri: str
    path: Path
    version: int
    parked: str | None = None
    """Its text, while another buffer of the same file (opened through a link) is the one being analysed."""


class Buffers:
    def __init__(self, workspace: Workspace) -> None:
        self.spellings = Spellings()
        self._workspace = workspace
        self._by_uri: dict[str, Buffer] = {}
        self._analysed: dict[Path, Buffer] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._analysed

    def get(self, path: Path) -> Buffer | None:
        return self._analysed.get(path)

    def path(self, uri: str) -> Path:
        return buffer.path if (buffer := self._by_uri.get(uri)) else path_of(uri)

    def uri(self, path: Path) -> str:
        return buffer.uri if (buffer := self._analysed.get(path)) else self.spellings.uri_of(path)

    def version(self, path: Path) -> int | None:
        return buffer.version if (buffer := self._analysed.get(path)) else None

    def open(self, uri: str, version: int, text: str) -> Path:
        self.close(uri)
        self.spellings.learn(uri.rpartition("/")[0] + "/")
        buffer = self._by_uri[uri] = Buffer(uri, path_of(uri), version, text)
        self._analyse(buffer)
        return buffer.path

    def begin_edit(self, uri: str, version: int) -> tuple[Path, Document] | None:
        """What the changes that lead to `version` apply to; nothing if the document is not open."""
        if (buffer := self._by_uri.get(uri)) is None:
            return None
        buffer.version = version
        self._analyse(buffer)
        document = self._workspace.document(buffer.path)
        return None if document is None else (buffer.path, document)

    def close(self, uri: str) -> Path | None:
        if (buffer := self._by_uri.pop(uri, None)) is None:
            return None
        if buffer.parked is None:
            del self._analysed[buffer.path]
            self._workspace.inputs.close(buffer.path)
            if twin := next((other for other in self._by_uri.values() if other.path == buffer.path), None):
                self._analyse(twin)
        return buffer.path

    def _analyse(self, buffer: Buffer) -> None:
        if buffer.parked is None:
            return
        text, buffer.parked = buffer.parked, None
        twin = self._analysed.get(buffer.path)
        self._analysed[buffer.path] = buffer
        if twin is None:
            self._workspace.inputs.open(buffer.path, text)
        else:
            twin.parked = document.text if (document := self._workspace.document(buffer.path)) else ""
            self._workspace.inputs.replace(buffer.path, text)
