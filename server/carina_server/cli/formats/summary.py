"""What all formats say alike."""

from collections import Counter

from carina_analysis.typesystem.codes import Severity
from carina_analysis.typesystem.display import plural
from carina_analysis.workspace.reports import REMEDIES, Diagnostic, Report, Unchecked

UNCHECKED = "unchecked"
"""Stands for the code of a `?` point, in formats that know only findings."""


def totals(report: Report) -> dict[str, int]:
    severities = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    return {
        "errors": severities[Severity.ERROR],
        "warnings": severities[Severity.WARNING],
        "checked": report.checked,
        "unchecked": len(report.unchecked),
    }


def summary(report: Report) -> str:
    total = totals(report)
    findings = [plural(total["errors"], "error"), plural(total["warnings"], "warning")]
    if suggestions := len(report.diagnostics) - total["errors"] - total["warnings"]:
        findings.append(plural(suggestions, "suggestion"))
    return f"{', '.join(findings)}; {plural(total['checked'], 'flow')} checked, {total['unchecked']} unchecked"


def doubt(point: Unchecked) -> str:
    return "not checked" if point.expected == "?" else f"not checked against {point.expected}"


def findings_of(report: Report, unchecked: bool) -> list[Diagnostic]:
    points = report.unchecked if unchecked else []
    return report.diagnostics + [
        Diagnostic(
            point.location, Severity.INFO, UNCHECKED, f"{doubt(point)} ({point.reason}). {REMEDIES[point.reason]}"
        )
        for point in points
    ]
