"""The plan: as JSON for the extension and scripts, as a document for other editors, and as lenses."""

import asyncio
import os
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from carina_analysis.ide.code_lenses import planned_directory
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.text import as_text
from carina_analysis.plan.model import Plan
from carina_server.lsp.features import lenses
from carina_server.lsp.plans import Plans
from carina_server.lsp.session import Session

PLAN = "carina.plan"
PLANS_STALE = "carina/plansStale"


def register(session: Session) -> None:
    plans = Plans(session)
    lenses.register(session, plans)
    if session.client.follows_plans:
        plans.on_stale.append(lambda: session.server.protocol.notify(PLANS_STALE, {}))

    async def planned(target: object) -> tuple[Path, Plan]:
        if not (isinstance(target, dict) and isinstance(uri := target.get("uri"), str)):
            raise JsonRpcInvalidParams('The argument must be {"uri": …}, naming a file or its directory.')
        await session.scheduler.settled()
        directory = planned_directory(session.workspace, session.directory(uri))
        return directory, await plans.current(directory)

    @session.server.command(PLAN)
    async def on_plan(target: Any) -> dict[str, Any]:
        directory, plan = await planned(target)
        is_callers = directory != session.directory(target["uri"])
        caller = {"directory": session.buffers.uri(directory)} if is_callers else {}
        # A plan is immutable, so another thread may render it.
        return await asyncio.to_thread(lambda: as_json(plan) | {"text": as_text(plan)} | caller)

    @session.server.command(lenses.SHOW_PLAN)
    async def on_show_plan(target: Any) -> str:
        directory, plan = await planned(target)
        file = await asyncio.to_thread(_write, directory, plan, Path(_scratch().name))
        if session.client.shows_documents:
            session.server.window_show_document(types.ShowDocumentParams(file.as_uri(), take_focus=True))
        else:
            session.server.window_show_message(
                types.ShowMessageParams(types.MessageType.Info, f"The plan is in {file}")
            )
        return file.as_uri()


@cache
def _scratch() -> TemporaryDirectory[str]:
    """A temporary directory that only the user can read, and that goes when the server does."""
    return TemporaryDirectory(prefix="carina-ls-", ignore_cleanup_errors=True)


def _write(directory: Path, plan: Plan, scratch: Path) -> Path:
    file = scratch / f"plan-{directory.name[:40]}-{sha256(os.fsencode(directory)).hexdigest()[:6]}.txt"
    file.write_text(as_text(plan), encoding="utf-8", errors="replace")
    return file
