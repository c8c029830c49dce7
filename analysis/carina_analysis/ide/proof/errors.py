"""The check that an edit adds no error, and hides none."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from carina_analysis.ide.proof.edit import Reach
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.plan.inputs import Steps
from carina_analysis.semantics.api import DirectoryAnalysis, Finding
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace.policy import ignore_comment


def check_no_new_errors(trial: Trial, directories: Iterable[Path]) -> Steps[None]:
    """Refuse if a file gets more errors of some code, under any profile that its directory is seen in.

    Errors under an ignore comment are counted apart, so that none comes under one or out from under it.
    Refuse too if the edit writes a kind of thing that the project's Carina may not accept, and that it did not have.
    """
    tolerated: set[str] = set()
    unportable: list[Finding] = []
    for directory in directories:
        for analysis in trial.before.views(directory) or [trial.before.analysis(directory)]:
            twin, is_module = trial.twin(analysis), analysis in trial.before.module_graph.imported
            before = yield from _findings(trial, analysis, twin, is_module)
            after = yield from _findings(trial, twin, analysis, is_module)
            for module in twin.modules():
                if module.directory in trial.new_directories:
                    after += yield from _findings(trial, module, analysis, is_module=True)
            _compare_errors(trial, _errors(trial, analysis, before), _errors(trial, analysis, after))
            if trial.edit.carried:
                for module in analysis.modules():
                    before += yield from _findings(trial, module, analysis, is_module=True)
            tolerated |= set(map(_doubt, before))
            unportable += filter(_doubt, after)
    for finding in unportable:
        if _doubt(finding) not in tolerated:
            where = place(trial.after, finding.site)
            raise RefusedError(f"The statement at {where} would get a warning: {finding.message}")


def _doubt(finding: Finding) -> str:
    """What kind of thing some release of Carina refuses, if a finding says that one does."""
    if finding.code is Code.NOT_PORTABLE:
        return finding.message
    return finding.code if finding.code in (Code.UNPROVEN_IDENTITY, Code.UNPROVEN_REFINEMENT) else ""


def _compare_errors(trial: Trial, before: list[Finding], after: list[Finding]) -> None:
    def kind(error: Finding) -> tuple[Path | None, str, bool]:
        """What identifies an error across an edit, which may change its place and the names in its message."""
        return None if trial.edit.carried else error.site.unit.path, error.code, _is_ignored(error)

    counts = Counter(map(kind, after)) - Counter(map(kind, before))
    if suspects := [error for error in after if kind(error) in counts]:
        known = {error.message for error in before}
        error = min(suspects, key=lambda each: each.message in known)
        what = "an error that an ignore comment hides" if _is_ignored(error) else "an error"
        raise RefusedError(f"The statement at {place(trial.after, error.site)} would get {what}: {error.message}")


def _is_ignored(finding: Finding) -> bool:
    return ignore_comment(finding.site, finding.code) is not None


def _errors(trial: Trial, analysis: DirectoryAnalysis, findings: list[Finding]) -> list[Finding]:
    """The findings that are errors in some release of Carina, or by the project's own rules."""
    rules = trial.before.profiles.settings(analysis.profile).rules
    return [each for each in findings if Severity.ERROR in (each.code.severity, rules.get(each.code))]


def _findings(
    trial: Trial, analysis: DirectoryAnalysis, other: DirectoryAnalysis, is_module: bool
) -> Steps[list[Finding]]:
    """The findings of an analysis. If the edit reaches no further, only those of the statements that `other` lacks."""
    findings: list[Finding] = []
    if trial.edit.reach is Reach.STATEMENTS:
        unedited = {(unit.path, unit.chunk.text) for unit in other.index.units()}
        units = [unit for unit in analysis.index.units() if (unit.path, unit.chunk.text) not in unedited]
    else:
        while not analysis.is_checked():
            analysis.step()
            yield
        units = analysis.index.units()
        findings += [finding for path in analysis.index.documents for finding in analysis.collisions(path)]
    findings += [finding for unit in units for finding in analysis.facts(unit).findings]
    return [finding for finding in findings if finding.as_module in (None, is_module)]
