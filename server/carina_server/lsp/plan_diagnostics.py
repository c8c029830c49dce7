"""The diagnostics that come from plans. They are made in the background, and go at the first change."""

import asyncio
from collections import defaultdict
from pathlib import Path

from carina_analysis.ide.reach import Focus
from carina_analysis.ide.state_fixes.harm import roots_having
from carina_analysis.plan.model import Plan
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.plan_findings import PlanFinding, findings_of, is_deployed, merged
from carina_analysis.workspace.planning import remote_requests
from carina_analysis.workspace.reports import Diagnostic
from carina_server.lsp.plans import Plans
from carina_server.lsp.session import Session


class PlanDiagnostics:
    """The findings in the plans of every deployed root that has an open file, be it through a module or a link."""

    def __init__(self, session: Session, plans: Plans) -> None:
        self.root_plans: dict[Path, Plan] = {}
        """The plans that the findings come from."""
        self._session = session
        self._plans = plans
        self._findings: dict[Path, list[PlanFinding]] = {}
        self._shown: set[Path] = set()
        self._revision = -1
        self._is_outdated = False
        self._task: asyncio.Task[None] | None = None
        session.plan_diagnostics = self.of
        plans.on_change.append(self._changed)

    @property
    def is_current(self) -> bool:
        return not self._is_outdated and self._revision == self._session.workspace.queue.revision

    async def current(self) -> None:
        """Returns when the findings are those of the present text."""
        await self._session.scheduler.settled()
        if not self.is_current:
            self._start()
        if self._task:
            await asyncio.shield(self._task)

    def of(self, path: Path) -> list[Diagnostic]:
        """The diagnostics of a file. A block has been applied only if all the roots that have the file say so."""
        if not (findings := self.findings(path)):
            return []
        workspace, roots = self._session.workspace, defaultdict(set)
        for root, diagnostic in findings:
            roots[diagnostic.location].add(root)
        sharers = {alias.parent for alias in workspace.aliases(path)} - workspace.queue.link_folders
        return [each for each in merged(findings) if each.code != Code.APPLIED_BLOCK or sharers <= roots[each.location]]

    def findings(self, path: Path) -> list[PlanFinding]:
        """The findings of a file, under all its names."""
        if not (self._findings and self.is_current):
            return []
        return [
            PlanFinding(root, diagnostic._replace(location=diagnostic.location._replace(path=path)))
            for alias in self._session.workspace.aliases(path)
            for root, diagnostic in self._findings.get(alias, ())
        ]

    def _changed(self) -> None:
        shown, self._shown, self._findings = self._shown, set(), {}
        if shown:
            self._session.scheduler.changed(*shown)
        self._start()

    def _start(self) -> None:
        self._is_outdated = True
        if self._task is None:
            self._task = asyncio.create_task(self._update())

    async def _update(self) -> None:
        try:
            while (plans := await self._fresh_plans()) is None:
                pass
            self._show(plans)
        except Exception as error:
            self._session.failures.report("looking for probable moves", error)
        finally:
            self._task = None

    async def _fresh_plans(self) -> dict[Path, Plan] | None:
        """None if something has changed while they were being made."""
        await self._plans.quiet()
        workspace, self._is_outdated = self._session.workspace, False
        found = {}
        for root in roots_having(workspace, filter(workspace.document, workspace.sources.open_files)):
            if not workspace.failure(root) and (is_deployed(workspace, root) or remote_requests(workspace, root)):
                found[root] = (await self._plans.unasked(Focus(root))).plan_of(root)
            if self._is_outdated:
                return None
        return found

    def _show(self, plans: dict[Path, Plan]) -> None:
        workspace, findings = self._session.workspace, defaultdict(list)
        for root, plan in plans.items():
            for finding in findings_of(workspace, root, plan):
                findings[finding.diagnostic.location.path].append(finding)
        self.root_plans, self._findings, self._revision = plans, findings, workspace.queue.revision
        self._shown = {alias for path in findings for alias in workspace.aliases(path)}
        for path in sorted(self._shown):
            for callback in self._session.on_plan_diagnostics:
                callback(path)
