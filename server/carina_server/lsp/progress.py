"""Shows the user work that takes long, with a way to cancel it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from carina_server.lsp.session import Session

_UNNOTICED = 0.5


@asynccontextmanager
async def progress(session: Session, title: str, cancellable: bool = True) -> AsyncIterator[None]:
    """Show progress while the block runs. If the user cancels it, the task that entered the block is cancelled."""
    bars, token, worker = session.server.work_done_progress, str(uuid4()), asyncio.current_task()

    async def show() -> None:
        await asyncio.sleep(_UNNOTICED)
        if worker is None or not session.client.shows_progress:
            return
        with suppress(JsonRpcException):
            request = types.WorkDoneProgressCreateParams(token)
            await asyncio.shield(session.server.window_work_done_progress_create_async(request))
            bars.begin(token, types.WorkDoneProgressBegin(title, cancellable=cancellable))
            if cancellable:
                bars.tokens[token].add_done_callback(lambda _: worker.cancel())

    showing = asyncio.create_task(show())
    try:
        yield
    finally:
        showing.cancel()
        if token in bars.tokens:
            bars.end(token, types.WorkDoneProgressEnd())
