"""Diagnostics, pushed or pulled. At any time a file's findings reach the client in just one of the two ways."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from carina_server.lsp.buffers import Buffer, Buffers
from carina_server.lsp.findings import SOURCE, converted
from carina_server.lsp.protocol import Json, Plain
from carina_server.lsp.session import Session


class _Result(NamedTuple):
    id: str
    items: list[Json]

    def report(self, known_id: str | None) -> Json:
        content = {"kind": "unchanged"} if self.id == known_id else {"kind": "full", "items": self.items}
        return {"resultId": self.id, **content}


class _Pushed(NamedTuple):
    uri: str
    buffer: Buffer | None
    version: int | None
    result: _Result


_CLEAN = _Result("clean", [])
_REPEATS = 2
"""How many workspace reports give a file in full after the client has pulled it singly."""


def register(session: Session) -> None:
    delivery, reports = _Delivery(session), _WorkspaceReports(session.buffers)
    session.scheduler.on_file_checked.append(delivery.file_checked)
    session.scheduler.on_early_answer.append(delivery.file_checked)
    session.on_plan_diagnostics.append(delivery.file_checked)
    if not session.client.pulls_diagnostics:
        return
    session.on_buffer.append(delivery.expect_pull)
    options = types.DiagnosticOptions(identifier=SOURCE, inter_file_dependencies=True, workspace_diagnostics=True)

    @session.server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
    async def on_document(params: types.DocumentDiagnosticParams) -> Plain:
        uri = params.text_document.uri
        await session.scheduler.answered(session.buffers.file(uri))
        reports.pulled_singly(uri)
        return Plain(delivery.pull(session.buffers.file(uri)).report(params.previous_result_id))

    @session.server.feature(types.WORKSPACE_DIAGNOSTIC)
    async def on_workspace(params: types.WorkspaceDiagnosticParams) -> Plain:
        await session.scheduler.settled()
        return Plain({"items": list(reports.of(delivery.pull_all(), params.previous_result_ids))})


class _WorkspaceReports:
    """The answers to `workspace/diagnostic`, which leave no outdated finding on show.

    The result ids that VS Code sends do not tell what it shows. When a tab closes, it keeps the findings and forgets
    their id. While it pulls a file singly, it drops the workspace's report on that file and keeps the report's id.
    """

    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._uris: dict[Path, str] = {}
        """Every file for which the client may have been given findings."""
        self._repeats: dict[Path, int] = {}

    def pulled_singly(self, uri: str) -> None:
        path = self._buffers.file(uri)
        self._uris[path], self._repeats[path] = uri, _REPEATS

    def of(self, results: dict[Path, _Result], previous: Sequence[types.PreviousResultId]) -> Iterator[Json]:
        known = {self._buffers.file(each.uri): each for each in previous}
        self._uris |= {path: self._buffers.uri(path) for path in results if path not in self._uris}
        self._uris |= {path: each.uri for path, each in known.items() if path not in self._repeats}
        for path, uri in self._uris.items():
            known_id = known[path].value if path in known and path not in self._repeats else None
            yield {"uri": uri, "version": self._buffers.version(path), **results.get(path, _CLEAN).report(known_id)}
        self._repeats = {path: left - 1 for path, left in self._repeats.items() if left > 1}


class _Delivery:
    """No capability says whether a client pulls unopened files too, so they are pushed until it first does."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._ids = map(str, count())
        self._results: dict[Path, _Result] = {}
        self._pushed: dict[Path, _Pushed] = {}
        self._pulls_all = False
        self._about_to_pull: set[Path] = set()

    def file_checked(self, path: Path) -> None:
        before = self._results.get(path, _CLEAN)
        try:
            self._update(path)
        finally:
            result = self._results.get(path, _CLEAN)
            pulled = self._is_pulled(path)
            self._push(path, _CLEAN if pulled else result)
            if pulled and result is not before and path not in self._about_to_pull:
                self._session.refresh(types.WORKSPACE_DIAGNOSTIC_REFRESH)
            self._about_to_pull.discard(path)

    def expect_pull(self, path: Path) -> None:
        """A client pulls unprompted after it has opened or edited a file."""
        if path in self._session.buffers:
            self._about_to_pull.add(path)
            self._push(path, _CLEAN)
        else:
            self._about_to_pull.discard(path)

    def pull(self, path: Path) -> _Result:
        self._about_to_pull.discard(path)
        self._update(path)
        self._session.scheduler.wake()
        return self._results.get(path, _CLEAN) if self._is_pulled(path) else _CLEAN

    def pull_all(self) -> dict[Path, _Result]:
        self._pulls_all = True
        for path in list(self._pushed):
            self._push(path, _CLEAN)
        return self._results

    def _is_pulled(self, path: Path) -> bool:
        return self._pulls_all or (self._session.client.pulls_diagnostics and path in self._session.buffers)

    def _update(self, path: Path) -> None:
        """Check a file and keep the result. If checking fails, the old findings are dropped all the same."""
        before = self._results.pop(path, _CLEAN)
        if items := converted(self._session, path):
            self._results[path] = before if items == before.items else _Result(next(self._ids), items)

    def _push(self, path: Path, result: _Result) -> None:
        buffers = self._session.buffers
        new = _Pushed(buffers.uri(path), buffers.get(path), buffers.version(path), result)
        old = self._pushed.pop(path, None)
        if old and old.uri != new.uri:
            self._publish(_Pushed(old.uri, None, None, _CLEAN))
            old = None
        if old is None and result is _CLEAN:
            return
        # Some clients forget a file's findings when it opens or closes. One that checks versions drops those that
        # cross a newer edit on the wire.
        versioned = self._session.client.checks_versions and new.buffer is not None and not self._is_pulled(path)
        holds = old and old.buffer is new.buffer and not (versioned and old.version != new.version)
        if not (old and holds and old.result is result):
            self._publish(new)
        if result is not _CLEAN or versioned:
            self._pushed[path] = new

    def _publish(self, pushed: _Pushed) -> None:
        version = {} if pushed.version is None else {"version": pushed.version}
        params = {"uri": pushed.uri, "diagnostics": pushed.result.items, **version}
        self._session.server.protocol.notify_plainly(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
