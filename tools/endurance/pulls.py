"""Pull diagnostics, with the bookkeeping of VS Code's language client."""

from functools import partial
from typing import Any

from tools.endurance.client import Client

CAPABILITIES = {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}


class Pulls:
    """The findings that a client which pulls them has on show.

    An open file is pulled singly, and the workspace's report on it is dropped. A file that closes is pulled once more,
    in vain, and its result id is forgotten.
    """

    def __init__(self, client: Client) -> None:
        self.shown: dict[str, list[Any]] = {}
        self._client = client
        self._open: set[str] = set()
        self._document_ids: dict[str, str | None] = {}
        self._workspace_ids: dict[str, str] = {}
        self._is_polling = False

    def edited(self, uri: str) -> None:
        with self._client.news:
            self._open.add(uri)
        self._pull(uri)

    def closing(self, uri: str) -> None:
        with self._client.news:
            self._open.discard(uri)
            self._workspace_ids.pop(uri, None)
        self._pull(uri)

    def poll(self) -> None:
        """Obey the server's requests to refresh, and pull the workspace unless that is under way."""
        while self._client.refreshes:
            self._client.answer(self._client.refreshes.pop())
            for uri in sorted(self._open):
                self._pull(uri)
        with self._client.news:
            if self._is_polling:
                return
            self._is_polling = True
            ids = {uri: self._document_ids.get(uri, known) for uri, known in self._workspace_ids.items()}
        previous = [{"uri": uri, "value": known} for uri, known in ids.items() if known]
        self._client.request("workspace/diagnostic", {"previousResultIds": previous}, self._workspace_reported)

    def _pull(self, uri: str) -> None:
        with self._client.news:
            known = self._document_ids.setdefault(uri, None)
        params = {"textDocument": {"uri": uri}, "previousResultId": known}
        self._client.request("textDocument/diagnostic", params, partial(self._document_reported, uri))

    def _document_reported(self, uri: str, report: Any) -> None:
        if uri not in self._open:
            self._document_ids.pop(uri, None)
            return
        self._document_ids[uri] = report["resultId"]
        if report["kind"] == "full":
            self.shown[uri] = report["items"]

    def _workspace_reported(self, answer: Any) -> None:
        self._is_polling = False
        for report in answer["items"]:
            self._workspace_ids[report["uri"]] = report["resultId"]
            if report["kind"] == "full" and report["uri"] not in self._document_ids:
                self.shown[report["uri"]] = report["items"]
