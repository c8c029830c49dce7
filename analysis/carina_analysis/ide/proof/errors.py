"""The check that an edit adds no error."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from carina_analysis.ide.proof.edit import Reach
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.plan.inputs import Steps
from carina_analysis.semantics.api import DirectoryAnalysis, Finding
from carina_analysis.typesystem.codes import Severity


def check_no_new_errors(trial: Trial, directories: Iterable[Path]) -> Steps[None]:
    """Refuse if a file gets more errors of some code, under any profile that its directory is seen in."""
    for directory in directories:
        for analysis in trial.before.views(directory) or [trial.before.analysis(directory)]:
            twin, is_module = trial.twin(analysis), analysis in trial.before.module_graph.imported
            before = yield from _errors(trial, analysis, twin, is_module)
            after = yield from _errors(trial, twin, analysis, is_module)
            for module in twin.modules():
                if module.directory in trial.new_directories:
                    after += yield from _errors(trial, module, analysis, is_module=True)
            counts = Counter(map(_kind, after)) - Counter(map(_kind, before))
            if suspects := [error for error in after if _kind(error) in counts]:
                known = {error.message for error in before}
                error = min(suspects, key=lambda each: each.message in known)
                where = place(trial.after, error.site)
                raise RefusedError(f"The statement at {where} would get an error: {error.message}")


def _kind(error: Finding) -> tuple[Path, str]:
    """What identifies an error across an edit, which may change its place and the names in its message."""
    return error.site.unit.path, error.code


def _errors(
    trial: Trial, analysis: DirectoryAnalysis, other: DirectoryAnalysis, is_module: bool
) -> Steps[list[Finding]]:
    """The findings that are errors in some release of Carina, or by the project's own rules."""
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
    rules = trial.before.profiles.settings(analysis.profile).rules
    return [
        finding
        for finding in findings
        if finding.as_module in (None, is_module) and Severity.ERROR in (finding.code.severity, rules.get(finding.code))
    ]
