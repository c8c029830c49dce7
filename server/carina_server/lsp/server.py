"""Puts the language server together and runs it."""

import asyncio
from collections.abc import Callable, Coroutine
from importlib.metadata import version

from lsprotocol import types

from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.lsp import process
from carina_server.lsp.features import (
    code_actions,
    completion,
    configuration,
    diagnostics,
    file_moves,
    folders,
    formatting,
    hints,
    hover,
    navigation,
    plan,
    plugins,
    ranges,
    rename,
    signatures,
    symbols,
    sync,
    tokens,
    unchecked,
)
from carina_server.lsp.plan_diagnostics import PlanDiagnostics
from carina_server.lsp.plans import Plans
from carina_server.lsp.protocol import Server
from carina_server.lsp.session import Session
from carina_server.lsp.state_fixes import StateFixes
from carina_server.lsp.transport import Stdio


def _register_with_plans(session: Session) -> None:
    """Register the features that share the session's plans."""
    plans = Plans(session)
    plan.register(session, plans)
    code_actions.register(session, StateFixes(session, plans, PlanDiagnostics(session, plans)))


FEATURES: list[Callable[[Session], None]] = [
    configuration.register,
    plugins.register,
    folders.register,
    sync.register,
    diagnostics.register,
    hover.register,
    completion.register,
    formatting.register,
    hints.register,
    navigation.register,
    symbols.register,
    ranges.register,
    signatures.register,
    tokens.register,
    _register_with_plans,
    unchecked.register,
    rename.register,
    file_moves.register,
]
"""Registered during `initialize`, when the client's capabilities are known; the server's follow from the handlers."""


def serve(options: Options, editor_process: int | None = None) -> int:
    """Serves standard input and output. The exit status is 0 if the client asked to shut down first."""
    process.prepare_interpreter()
    try:
        return asyncio.run(_Service(options).run(editor_process))
    except KeyboardInterrupt:
        return 130


class _Service:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._stdio = Stdio()
        self._server = Server(version("carina-ls"))
        self._tasks: list[asyncio.Task[None]] = []

    async def run(self, editor_process: int | None) -> int:
        self._start(process.end_with_editor(editor_process, self._stdio.close))
        self._server.protocol.set_writer(self._stdio)
        self._server.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        await self._stdio.listen(self._server.protocol.receive)
        return 0 if self._server.protocol.is_shut_down else 1

    def _initialize(self, params: types.InitializeParams) -> None:
        session = Session(self._server, Workspace(self._options), params, self._stdio.has_input)
        for register in FEATURES:
            register(session)
        background: list[asyncio.Task[None]] = []

        @self._server.feature(types.INITIALIZED)
        def initialized(_: types.InitializedParams) -> None:
            for callback in session.on_initialized:
                callback()

        @self._server.feature(types.SHUTDOWN)
        def shutdown(_: None) -> None:
            for task in background:
                task.cancel()

        background += map(self._start, (session.scheduler.check_forever(), session.scheduler.poll_forever()))
        self._start(process.collect_garbage_when_idle(lambda: self._server.protocol.last_activity))
        self._start(process.end_with_editor(params.process_id, self._stdio.close))

    def _start(self, job: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.append(asyncio.create_task(job))
        return self._tasks[-1]
