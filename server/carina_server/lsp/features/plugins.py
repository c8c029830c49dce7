"""Installed plugins, read one at a time on another thread. The catalogue serves meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from carina_analysis.providers.plugins.answers import Failure
from carina_analysis.providers.plugins.plugin import Plugin
from carina_analysis.workspace.plugins import PluginFile
from carina_server.lsp.progress import progress
from carina_server.lsp.session import Session

T = TypeVar("T")


def register(session: Session) -> None:
    permitted = session.workspace.options.plugins

    def follow_setting() -> None:
        session.workspace.inputs.use_plugins(permitted and session.settings.plugins)
        session.scheduler.changed()

    session.workspace.inputs.use_plugins(permitted and session.settings.plugins)
    session.on_settings.append(follow_setting)
    session.workspace.plugin_files.on_unread = _Reader(session).wake


class _Reader:
    """Handing over what was read has everything checked again, so it is done for many files at once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = session.workspace.plugin_files
        self._task: asyncio.Task[None] | None = None
        self._held: list[PluginFile] = []

    def wake(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._read_all())

    async def _read_all(self) -> None:
        # The answer may be that no plugin is to run.
        await self._session.settings_known.wait()
        while file := next(iter(self._files.unread), None):
            self._files.outcomes[file] = await self._read(file)
            self._files.unread.pop(file, None)
            self._held.append(file)
            if not (self._files.unread or self._is_awaited()):
                await self._session.scheduler.settled()
            if not self._files.unread:
                self._hand_over()

    async def _read(self, file: PluginFile) -> Plugin | Failure:
        loop = asyncio.get_running_loop()

        def read() -> Plugin | Failure:
            return self._files.library.read(
                file.path, file.provider, lambda: loop.call_soon_threadsafe(self._hand_over)
            )

        try:
            async with progress(self._session, f"Reading the {file.provider} plugin", cancellable=False):
                return await _on_thread(read)
        except Exception as error:
            self._session.failures.report("reading a plugin", error)
            return Failure("could not be read, through a fault in carina-ls")

    def _is_awaited(self) -> bool:
        directories = {path.parent for path in self._session.workspace.sources.open_files}
        return any(not directories.isdisjoint(file.path.parents) for file in self._held)

    def _hand_over(self) -> None:
        if self._held and not self._session.server.protocol.is_shut_down:
            self._held.clear()
            self._session.workspace.inputs.plugins_changed()
            self._session.scheduler.changed()


async def _on_thread(job: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, it does not keep the server from exiting."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
