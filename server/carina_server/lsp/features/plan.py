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

from carina_analysis.ide.reach import Focus, Outlook
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.text import as_text
from carina_analysis.plan.roots import RootPlan
from carina_server.lsp.features import lenses
from carina_server.lsp.planner import BASE_REF, REMOTE_STATE
from carina_server.lsp.plans import Plans
from carina_server.lsp.session import Session

PLAN = "carina.plan"
PLANS = "carina.plans"
REFRESH_STATE = "carina.refreshState"
PLANS_STALE = "carina/plansStale"


def register(session: Session, plans: Plans) -> None:
    lenses.register(session, plans)
    if session.client.follows_plans:
        plans.on_stale.append(lambda: session.server.protocol.notify(PLANS_STALE, {}))

    async def named(target: object) -> Path:
        if not (isinstance(target, dict) and isinstance(uri := target.get("uri"), str)):
            raise JsonRpcInvalidParams('The argument must be {"uri": …}, naming a file or its directory.')
        await session.scheduler.settled()
        return session.directory(uri)

    async def outlook_at(target: Any) -> Outlook:
        directory, path = await named(target), session.buffers.file(target["uri"])
        return await (plans.current(Focus(directory)) if path == directory else plans.of_file(path))

    def remote(root: Path) -> dict[str, Any]:
        if (freshness := plans.planner.freshness(root)) is None:
            return {}
        read_at, failure = freshness
        read = {"readAt": round(read_at * 1000)} if read_at else {}
        failed = {"failure": {"code": failure.code, "message": failure.message, "location": None}} if failure else {}
        return {"remote": read | failed}

    @session.server.command(PLAN)
    async def on_plan(target: Any) -> dict[str, Any]:
        outlook = await plans.current(Focus(await named(target)))
        worst = outlook.callers[0]
        caller = {"directory": session.buffers.uri(worst.directory)} if worst.directory != outlook.directory else {}
        # A plan is immutable, so another thread may render it.
        rendered = await asyncio.to_thread(lambda: as_json(worst.plan) | {"text": as_text(worst.plan)})
        return rendered | caller | _base(outlook, worst)

    @session.server.command(PLANS)
    async def on_plans(target: Any) -> dict[str, Any]:
        outlook = await outlook_at(target)
        if outlook.reach.is_unused:
            return {"roots": []}
        places = [{"uri": session.buffers.uri(root.directory)} | remote(root.directory) for root in outlook.roots]
        rendered = await asyncio.to_thread(lambda: [_root_json(outlook, root) for root in outlook.roots])
        return {"roots": [place | root for place, root in zip(places, rendered, strict=True)]}

    @session.server.command(REFRESH_STATE)
    async def on_refresh_state(target: Any) -> dict[str, Any]:
        root = await named(target)
        await plans.planner.refresh(root)
        return remote(root)

    @session.server.command(lenses.SHOW_PLAN)
    async def on_show_plan(target: Any) -> str:
        outlook = await outlook_at(target)
        file = await asyncio.to_thread(_write, outlook, Path(_scratch().name))
        if session.client.shows_documents:
            session.server.window_show_document(types.ShowDocumentParams(file.as_uri(), take_focus=True))
        else:
            session.server.window_show_message(
                types.ShowMessageParams(types.MessageType.Info, f"The plan is in {file}")
            )
        return file.as_uri()


def _root_json(outlook: Outlook, root: RootPlan) -> dict[str, Any]:
    """A root that its upstreams will change has the plan that it will have then."""
    plan = as_json(root.plans[-1])
    for error in plan["errors"]:
        if error["code"] in ("base_unreadable", "base_invalid"):
            error["setting"] = BASE_REF
        elif REMOTE_STATE in error["message"]:
            error["setting"] = REMOTE_STATE
    later = {"changesAfter": outlook.awaited(root)} if root.later else {}
    gaps = {"hasGaps": True} if root.has_gaps else {}
    return {"name": outlook.name(root), "plan": plan} | _base(outlook, root) | later | gaps


def _base(outlook: Outlook, root: RootPlan) -> dict[str, str]:
    return {"base": outlook.bases[root.directory]} if root.directory in outlook.bases else {}


def _text(outlook: Outlook) -> str:
    if len(outlook.roots) == 1:
        return as_text(outlook.roots[0].plan)
    sections = []
    for root in outlook.roots:
        sections.append(f"== {outlook.name(root)} ==\n\n{as_text(root.plan)}")
        if root.later:
            upstreams = ", ".join(outlook.awaited(root))
            sections.append(f"== {outlook.name(root)}, after the apply of {upstreams} ==\n\n{as_text(root.later)}")
    return "\n".join(sections)


@cache
def _scratch() -> TemporaryDirectory[str]:
    """A temporary directory that only the user can read, and that goes when the server does."""
    return TemporaryDirectory(prefix="carina-ls-", ignore_cleanup_errors=True)


def _write(outlook: Outlook, scratch: Path) -> Path:
    directory = outlook.directory
    file = scratch / f"plan-{directory.name[:40]}-{sha256(os.fsencode(directory)).hexdigest()[:6]}.txt"
    file.write_text(_text(outlook), encoding="utf-8", errors="replace")
    return file
