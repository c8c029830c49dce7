"""Code lenses that tell the plan. While a new plan is awaited, the last ones are shown as stale."""

import asyncio
from pathlib import Path

from lsprotocol import types

from carina_analysis.ide.code_lenses import Captions, captions, is_invalid, planned_directory
from carina_analysis.plan.model import Plan
from carina_server.lsp.plans import Plans
from carina_server.lsp.session import Session

SHOW_PLAN = "carina.showPlan"


def register(session: Session, plans: Plans) -> None:
    lenses = _Lenses(session, plans)

    @session.server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def on_lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        return await lenses.of(session.buffers.path(params.text_document.uri))


class _Lenses:
    def __init__(self, session: Session, plans: Plans) -> None:
        self._session = session
        self._plans = plans
        self._last: dict[Path, tuple[Plan, Captions]] = {}
        self._planning: dict[Path, asyncio.Task[Plan]] = {}
        session.on_buffer.append(self._forget_closed)
        if session.client.refreshes_lenses:
            plans.on_stale.append(self._refresh)
            plans.on_fresh.append(self._refresh)

    async def of(self, path: Path) -> list[types.CodeLens]:
        """Only the first request for a file waits, and those of a client that cannot be told to ask again."""
        session = self._session
        if path not in session.buffers:
            return []
        directory = planned_directory(session.workspace, path.parent)
        plan = self._plans.fresh(directory)
        if plan is None and session.client.refreshes_lenses and path in self._last:
            self._plan_in_background(directory)
        elif plan is None:
            await session.scheduler.settled()
            directory = planned_directory(session.workspace, path.parent)
            plan = await self._plans.current(directory)
        if path not in session.buffers or (document := session.workspace.document(path)) is None:
            return []
        if plan is not None:
            self._learn(path, directory, plan)
        source, found = self._last[path]
        target = [{"uri": session.buffers.uri(directory)}]
        return [
            types.CodeLens(session.span(document, offset, offset), types.Command(title, SHOW_PLAN, arguments=target))
            for offset, title in found.place(document, stale=source is not plan)
        ]

    def _learn(self, path: Path, directory: Path, plan: Plan) -> None:
        """The captions of a plan end_with_editor sources that cannot be understood."""
        last = self._last.get(path)
        if last is None or (last[0] is not plan and (is_invalid(last[0]) or not is_invalid(plan))):
            self._last[path] = plan, captions(self._session.workspace, path, directory, plan)

    def _plan_in_background(self, directory: Path) -> None:
        def done(task: asyncio.Task[Plan]) -> None:
            del self._planning[directory]
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self._session.failures.report(f"planning {directory.name}", error)

        if directory not in self._planning:
            self._planning[directory] = asyncio.create_task(self._plans.current(directory))
            self._planning[directory].add_done_callback(done)

    def _refresh(self) -> None:
        if self._last and not self._session.server.protocol.is_shut_down:
            self._session.refresh(types.WORKSPACE_CODE_LENS_REFRESH)

    def _forget_closed(self, path: Path) -> None:
        if path not in self._session.buffers:
            self._last.pop(path, None)
