"""The fixes that come from plans: code actions for their diagnostics, and the command that keeps a resource."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from carina_analysis.ide.rewrites import RefusedError, Rewrite
from carina_analysis.ide.state_fixes.harm import Planning, roots_having
from carina_analysis.ide.state_fixes.keeping import keep
from carina_analysis.ide.state_fixes.moves import MoveFix, move_fix, prove_moves
from carina_analysis.ide.state_fixes.offers import moves_within, plain_fixes
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.planning import NO_EXPORTS, finished
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.plan_diagnostics import PlanDiagnostics
from carina_server.lsp.planner import Comparison
from carina_server.lsp.plans import Plans
from carina_server.lsp.progress import progress
from carina_server.lsp.refusals import refusing
from carina_server.lsp.session import Cursor, Session

KEEP = "carina.keep"
_FIX = types.CodeActionKind.QuickFix
_Form = TypeVar("_Form")


class _Moves(msgspec.Struct, tag="moves", tag_field="fix"):
    """The `data` of a listed fix, from which it is found again."""

    roots: list[str]
    may_rename: bool
    title: str


class _Resource(msgspec.Struct):
    type: str
    name: str


class _Kept(msgspec.Struct):
    """The argument of `carina.keep`."""

    uri: str
    resources: list[_Resource]


class StateFixes:
    """Lists the fixes at once from the last plans, and proves the chosen one by planning again."""

    def __init__(self, session: Session, plans: Plans, diagnostics: PlanDiagnostics) -> None:
        self._session = session
        self._plans = plans
        self._diagnostics = diagnostics
        if session.client.applies_edits:

            @session.server.command(KEEP)
            async def on_keep(target: Any) -> None:
                await self._keep(target)

    async def listed(self, cursor: Cursor, end: int, context: types.CodeActionContext) -> list[types.CodeAction]:
        """The fixes for a stretch of a file. Plans are awaited only if the client shows one of their diagnostics."""
        session, text = self._session, cursor.document.text
        if any(each.code in (Code.PROBABLE_MOVE, Code.APPLIED_BLOCK) for each in context.diagnostics):
            await self._diagnostics.current()
        if not self._diagnostics.is_current or cursor.document.text is not text:
            return []
        first, last = (Position(*cursor.document.position(offset)) for offset in (cursor.offset, end))
        place, shown = Location(cursor.path, first, last), self._diagnostics.of(cursor.path)

        def mended(diagnostics: Sequence[Diagnostic]) -> list[types.Diagnostic] | None:
            keys = [(session.range(each.location), each.code) for each in diagnostics]
            return [each for each in context.diagnostics if (each.range, each.code) in keys] or None

        found = [
            types.CodeAction(fix.title, _FIX, mended([each]), fix.preferred, edit=workspace_edit(session, fix.rewrites))
            for each, fix in plain_fixes(session.workspace, place, shown)
        ]
        if fix := moves_within(session.workspace, place, self._diagnostics.root_plans):
            moves = [each for each in shown if each.code == Code.PROBABLE_MOVE]
            action = types.CodeAction(fix.title, _FIX, mended(moves), is_preferred=True)
            await self._complete(action, fix)
            found.insert(0, action)
        return found

    def owns(self, data: object) -> bool:
        return isinstance(data, dict) and data.get("fix") == "moves"

    async def resolve(self, data: object) -> types.WorkspaceEdit:
        with refusing():
            return await self._moves_edit(_converted(data, _Moves))

    async def _complete(self, action: types.CodeAction, fix: MoveFix) -> None:
        """A client that cannot ask for the edit later gets it now, or the reason why there is none."""
        choice = _Moves(list(map(self._session.buffers.uri, fix.moves)), bool(fix.new_names), fix.title)
        if self._session.client.resolves_edits:
            action.data = msgspec.to_builtins(choice)
            return
        try:
            action.edit = await self._moves_edit(choice)
        except RefusedError as refusal:
            action.disabled = types.CodeActionDisabled(str(refusal))

    async def _moves_edit(self, choice: _Moves) -> types.WorkspaceEdit:
        workspace, roots = self._session.workspace, list(map(self._session.directory, choice.roots))

        def steps(planning: Planning) -> Steps[list[Rewrite]]:
            plans = {}
            for root in roots:
                plans[root] = yield from planning(workspace, root)
            fix = move_fix(workspace, plans, choice.may_rename)
            if fix is None or fix.title != choice.title:
                message = "The sources have changed since this was offered."
                raise JsonRpcException(message, types.LSPErrorCodes.ContentModified)
            return (yield from prove_moves(workspace, fix, planning))

        return await self._proven(roots, steps)

    async def _keep(self, target: object) -> None:
        session, kept = self._session, _converted(target, _Kept)
        root, names = session.directory(kept.uri), [(each.type, each.name) for each in kept.resources]
        if not (names and session.workspace.analysis(root).index.documents):
            raise JsonRpcInvalidParams(f"{KEEP} takes the URI of a root and at least one resource.")
        with refusing():
            edit = await self._proven([root], lambda planning: keep(session.workspace, root, names, planning))
        await session.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Add `removed` blocks"))

    async def _proven(
        self, roots: list[Path], steps: Callable[[Planning], Steps[list[Rewrite]]]
    ) -> types.WorkspaceEdit:
        """The edit of a fix in some roots. The others that share their files are compared as in the preview."""
        session, planner = self._session, self._plans.planner
        async with progress(session, "Checking the plans with this fix"):
            await session.scheduler.settled()
            files = [path for root in roots for path in session.workspace.analysis(root).index.documents]
            comparisons = await planner.comparisons(roots_having(session.workspace, files))

            def planning(workspace: Workspace, root: Path) -> Steps[Plan]:
                return planner.steps(root, comparisons.get(root, Comparison({})), NO_EXPORTS, workspace)

            async with self._plans.stepping:
                return await session.scheduler.run(lambda: workspace_edit(session, finished(steps(planning))))


def _converted(data: object, form: type[_Form]) -> _Form:
    try:
        return msgspec.convert(data, form)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"This does not describe a fix: {error}.") from None
