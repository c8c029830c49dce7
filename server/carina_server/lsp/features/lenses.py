"""Code lenses that tell the plans. While new plans are awaited, the last ones are shown as stale."""

import asyncio
from pathlib import Path

from lsprotocol import types

from carina_analysis.ide.code_lenses import Captions, Lens, captions, is_invalid
from carina_analysis.ide.reach import Outlook, focus_of
from carina_analysis.ide.state_fixes.keeping import KeepOffer, keep_offers
from carina_analysis.syntax.document import Document
from carina_server.lsp.plans import Plans
from carina_server.lsp.session import Session
from carina_server.lsp.state_fixes import KEEP

SHOW_PLAN = "carina.showPlan"

_PATIENCE = 5.0
"""Seconds for which plans are awaited for a client that cannot be told to ask again."""


def register(session: Session, plans: Plans) -> None:
    lenses = _Lenses(session, plans)

    @session.server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def on_lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        return await lenses.of(session.buffers.path(params.text_document.uri))


class _Lenses:
    def __init__(self, session: Session, plans: Plans) -> None:
        self._session = session
        self._plans = plans
        self._last: dict[Path, tuple[Outlook, Captions] | None] = {}
        """What was last shown in each open file that has asked."""
        self._planning: dict[Path, asyncio.Task[Outlook]] = {}
        session.on_buffer.append(self._forget_closed)
        if session.client.refreshes_lenses:
            plans.on_stale.append(self._refresh)
            plans.on_fresh.append(self._refresh)

    async def of(self, path: Path) -> list[types.CodeLens]:
        session = self._session
        if path not in session.buffers:
            return []
        if self._outlook(path) is None:
            planning = self._plan_in_background(path)
            if session.client.awaits_lenses:
                await asyncio.wait([planning], timeout=_PATIENCE)
        if path not in session.buffers or (document := session.workspace.document(path)) is None:
            return []
        lenses = [
            types.CodeLens(session.span(document, lens.offset, lens.offset), self._command(path, lens))
            for lens in self._lenses(path, document)
        ]
        if session.client.applies_edits and (outlook := self._outlook(path)):
            top = session.span(document, 0, 0)
            lenses[1:1] = [types.CodeLens(top, self._keep_command(offer)) for offer in keep_offers(outlook)]
        return lenses

    def _keep_command(self, offer: KeepOffer) -> types.Command:
        resources = [{"type": each.type, "name": each.name} for each in offer.resources]
        target = {"uri": self._session.buffers.uri(offer.root), "resources": resources}
        return types.Command(offer.title, KEEP, arguments=[target])

    def _outlook(self, path: Path) -> Outlook | None:
        return self._plans.fresh(focus_of(self._session.workspace, path))

    def _lenses(self, path: Path, document: Document) -> list[Lens]:
        """The captions of the last plans outlive sources that cannot be understood."""
        outlook, last = self._outlook(path), self._last.setdefault(path, None)
        if outlook and (last is None or (last[0] is not outlook and (is_invalid(last[0]) or not is_invalid(outlook)))):
            last = self._last[path] = outlook, captions(self._session.workspace, path, outlook)
        if last is None:
            return [Lens(0, "Planning…")]
        source, found = last
        lenses = found.place(document, stale=source is not outlook)
        if outlook and source is not outlook:
            lenses[0] = Lens(0, captions(self._session.workspace, path, outlook).totals)
        return lenses

    def _command(self, path: Path, lens: Lens) -> types.Command:
        uri = self._session.buffers.uri
        card = {"card": lens.card._asdict() | {"root": uri(lens.card.root)}} if lens.card else {}
        return types.Command(lens.title, SHOW_PLAN, arguments=[{"uri": uri(path), **card}])

    def _plan_in_background(self, path: Path) -> asyncio.Task[Outlook]:
        def done(task: asyncio.Task[Outlook]) -> None:
            del self._planning[path]
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self._session.failures.report(f"planning {path.parent.name}", error)

        if path not in self._planning:
            self._planning[path] = asyncio.create_task(self._plans.of_file(path))
            self._planning[path].add_done_callback(done)
        return self._planning[path]

    def _refresh(self) -> None:
        if self._last and not self._session.server.protocol.is_shut_down:
            self._session.refresh(types.WORKSPACE_CODE_LENS_REFRESH)

    def _forget_closed(self, path: Path) -> None:
        if path not in self._session.buffers:
            self._last.pop(path, None)
