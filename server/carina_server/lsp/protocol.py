"""pygls's protocol, made to answer every request and to leave documents to us."""

import json
import logging
import time
from dataclasses import dataclass
from enum import Enum, EnumType
from typing import Any, TypeAlias, cast

from lsprotocol import types
from pygls.exceptions import (
    FeatureNotificationError,
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter

Json: TypeAlias = dict[str, Any]

log = logging.getLogger(__name__)

_OURS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
)
"""pygls would keep its own copy of each text, at a cost per edit that grows with the file."""


@dataclass(frozen=True)
class Plain:
    """A result that is JSON data already. lsprotocol's classes take too long to build and convert by the hundred."""

    data: Json


class Protocol(LanguageServerProtocol):
    """The JSON-RPC endpoint, which checks each message before pygls dispatches it.

    It overrides `_send_data` and calls `_serialize_message`, since pygls has no public way to send ready-made JSON.
    """

    def __init__(self, server: LanguageServer, converter: Any) -> None:
        super().__init__(server, converter)
        self.is_initialized = False
        self.is_shut_down = False
        self.last_activity = time.monotonic()
        """When the last message came, apart from the polling for diagnostics that an idle editor keeps up."""
        self.structure = converter.structure
        """Makes one of lsprotocol's objects from JSON data and its class."""
        self._unstructure = converter.unstructure
        for method in _OURS:
            del self.fm.builtin_features[method]
        self.fm.builtin_features[types.WORKSPACE_EXECUTE_COMMAND] = self._execute_command

    def receive(self, body: bytes) -> None:
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            return self._refuse(None, JsonRpcParseError(f"The message is not JSON: {error}"))
        if not isinstance(data, dict):
            return self._refuse(None, JsonRpcInvalidRequest("The message is not an object."))
        if data.get("method") != types.WORKSPACE_DIAGNOSTIC:
            self.last_activity = time.monotonic()
        if data.get("method") == types.EXIT and self.writer is not None:
            self.writer.close()
            return None
        try:
            self.handle_message(self._admit(data))
        except Exception as error:
            refusal = error if isinstance(error, JsonRpcException) else JsonRpcInvalidRequest(str(error))
            if "id" in data and "method" in data:
                self._refuse(data["id"], refusal)
            elif not self.is_shut_down:
                log.warning("Ignored %s: %s", data.get("method", "a response"), refusal)
        return None

    def plain(self, structure: object) -> Json:
        """One of lsprotocol's objects as JSON data."""
        return cast(Json, self._unstructure(structure))

    def notify_plainly(self, method: str, params: Json) -> None:
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    async def _execute_command(self, params: types.ExecuteCommandParams) -> Any:
        """pygls would answer a cancellation but let the command run on. Commands are async, and take one argument."""
        if (command := self.fm.commands.get(params.command)) is None:
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        return await command(next(iter(params.arguments or ()), None))

    def _admit(self, data: Json) -> Any:
        """The message as one of lsprotocol's objects. Raises if it is malformed or comes at the wrong time."""
        method = data.get("method")
        if data.get("jsonrpc") != self.VERSION or not isinstance(method, str | None):
            raise JsonRpcInvalidRequest("The message is not JSON-RPC 2.0.")
        if "id" in data and (not isinstance(data["id"], int | str) or (method is not None and "error" in data)):
            raise JsonRpcInvalidRequest("A request has a number or a string as its id, and no error.")
        if self.is_shut_down:
            raise JsonRpcInvalidRequest("The server has been shut down.")
        if method == types.INITIALIZE and self.is_initialized:
            raise JsonRpcInvalidRequest("The server is already initialized.")
        if method != types.INITIALIZE and not self.is_initialized:
            raise JsonRpcServerNotInitialized("The first request must be `initialize`.")
        try:
            message = self.structure_message({"params": None, **data} if method else data)
        except JsonRpcException as error:
            raise JsonRpcInvalidParams(f"The parameters do not fit {method}.") from error
        if "id" in data:
            self.is_initialized |= method == types.INITIALIZE
            self.is_shut_down |= method == types.SHUTDOWN
        return message

    def _refuse(self, request: object, error: JsonRpcException) -> None:
        known = request if isinstance(request, int | str) else None
        self._send_data({"jsonrpc": self.VERSION, "id": known, "error": {"code": error.code, "message": error.message}})

    def _send_data(self, data: Any) -> None:
        if isinstance(result := getattr(data, "result", None), Plain):
            data = {"jsonrpc": self.VERSION, "id": data.id, "result": result.data}
        try:
            body = json.dumps(data, default=self._serialize_message, separators=(",", ":"))
        except Exception as error:
            log.exception("A message could not be encoded")
            if hasattr(data, "result"):
                self._refuse(data.id, JsonRpcInternalError(f"The result could not be encoded: {error}"))
        else:
            if self.writer is not None:
                self.writer.write(body.encode())


def tolerant_converter() -> Any:
    """pygls's converter, but an enumeration's unknown value stays as it came, since a newer client may have more."""

    def structure(value: object, kind: type[Enum]) -> object:
        is_unknown = issubclass(kind, type(value)) and value not in list(kind)
        return value if is_unknown else kind(value)

    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, structure)
            converter.register_unstructure_hook(kind, lambda each: getattr(each, "value", each))
    return converter


class Server(LanguageServer):
    """The pygls server, with our protocol and without pop-ups for failures."""

    protocol: Protocol

    def __init__(self, version: str) -> None:
        super().__init__("carina-ls", version, protocol_cls=Protocol, converter_factory=tolerant_converter)

    def report_server_error(self, error: Exception, source: type[Exception]) -> None:
        """pygls logs a failed request itself, and would show a failed notification in a pop-up at each keystroke."""
        if source is FeatureNotificationError:
            log.exception("A notification failed")
