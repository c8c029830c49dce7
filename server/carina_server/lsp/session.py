"""What every feature is given: the workspace, the client, and conversions between their terms."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.workspace import PositionCodec

from carina_analysis.syntax.document import Document
from carina_analysis.workspace.files import is_directory
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.buffers import Buffers
from carina_server.lsp.client import Client
from carina_server.lsp.failures import Failures
from carina_server.lsp.protocol import Server
from carina_server.lsp.scheduler import Scheduler
from carina_server.lsp.settings import Settings

T = TypeVar("T")
AtPosition: TypeAlias = types.RenameParams | types.ReferenceParams


class Cursor(NamedTuple):
    """A position of the client, as an offset in a document."""

    path: Path
    document: Document
    offset: int


class Session:
    """One editor's connection: its workspace, buffers and settings, which all features share."""

    def __init__(
        self, server: Server, workspace: Workspace, params: types.InitializeParams, has_input: Callable[[], bool]
    ) -> None:
        self.server = server
        self.workspace = workspace
        self.initialize_params = params
        self.client = Client.of(params)
        self.settings = Settings()
        self.settings_known = asyncio.Event()
        """Set once the client has answered the first request for its settings, or at once if it takes none."""
        self.buffers = Buffers(workspace)
        self.failures = Failures(self.warn)
        self.scheduler = Scheduler(workspace, self.buffers, has_input, self.failures)
        self.on_initialized: list[Callable[[], None]] = []
        """Called once the client may be sent requests."""
        self.on_settings: list[Callable[[], None]] = []
        """Called when `settings` has changed."""
        self.on_buffer: list[Callable[[Path], None]] = []
        """Called when the client has opened, edited or closed a file, before anything is checked."""
        self.plan_diagnostics: Callable[[Path], list[Diagnostic]] = lambda _: []
        """What the plans of the present text say of a file. It is empty while they are being made."""
        self.on_plan_diagnostics: list[Callable[[Path], None]] = []
        """Called with each file for which new plans have diagnostics."""
        self._codec = PositionCodec(self.client.encoding)
        self._refreshes: dict[str, bool] = {}

    def cursor(self, document: types.TextDocumentIdentifier, position: types.Position) -> Cursor | None:
        path = self.buffers.path(document.uri)
        text = self.workspace.document(path)
        return None if text is None else Cursor(path, text, self.offset(text, position))

    async def at_cursor(self, params: AtPosition, work: Callable[[Cursor], T]) -> T | None:
        """Do work for a position that needs the whole workspace. It is refused if its document is edited meanwhile."""
        if (cursor := self.cursor(params.text_document, params.position)) is None:
            return None
        text = cursor.document.text

        def if_unchanged() -> T:
            if cursor.document.text is not text:
                raise JsonRpcException("The document has changed.", types.LSPErrorCodes.ContentModified)
            return work(cursor)

        return await self.scheduler.run(if_unchanged)

    def directory(self, uri: str) -> Path:
        """A source file stands for its directory."""
        path = self.buffers.file(uri)
        return path.parent if path in self.buffers or (path.suffix == ".crn" and not is_directory(path)) else path

    def offset(self, document: Document, position: types.Position) -> int:
        return document.offset(position.line, position.character, self.client.encoding)

    def span(self, document: Document, start: int, end: int) -> types.Range:
        encoding = self.client.encoding
        return types.Range(
            types.Position(*document.position(start, encoding)), types.Position(*document.position(end, encoding))
        )

    def position(self, path: Path, position: Position) -> types.Position:
        return types.Position(position.line, self.column(path, position))

    def column(self, path: Path, position: Position) -> int:
        before = self.workspace.reporter.line_text(path, position.line)[: position.column]
        return position.column if before.isascii() else self.width(before)

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else self._codec.client_num_units(text)

    def range(self, location: Location) -> types.Range:
        return types.Range(self.position(location.path, location.start), self.position(location.path, location.end))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.buffers.uri(location.path), self.range(location))

    def warn(self, message: str) -> None:
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def subscribe(self, method: str, options: object) -> None:
        registration = types.Registration(id=method, method=method, register_options=options)
        self.server.client_register_capability(types.RegistrationParams([registration]))

    def refresh(self, method: str) -> None:
        """Sends a `workspace/…/refresh` request. Those that come up before it is answered make one more."""
        unanswered = method in self._refreshes
        self._refreshes[method] = unanswered
        if not unanswered:
            self.server.protocol.send_request(method).add_done_callback(lambda _: self._refreshed(method))

    def _refreshed(self, method: str) -> None:
        if self._refreshes.pop(method) and not self.server.protocol.is_shut_down:
            self.refresh(method)
