"""The report for scripts. Lines and columns count from 1, in code points."""

import json
from collections.abc import Mapping

from carina_analysis.workspace.reports import Diagnostic, Location, Report
from carina_server.cli.formats.summary import totals
from carina_server.cli.terminal import relative


def print_json(report: Report, more_keys: Mapping[str, object]) -> None:
    document = {
        "format": 1,
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in report.diagnostics],
        "unchecked": [
            {**_span(point.location), "reason": point.reason, "expected": point.expected} for point in report.unchecked
        ],
        "summary": totals(report),
        **more_keys,
    }
    print(json.dumps(document))


def _diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        **_span(diagnostic.location),
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "related": [{**_start(note.location), "message": note.message} for note in diagnostic.related],
    }


def _start(location: Location) -> dict[str, object]:
    return {"path": relative(location.path), "line": location.start.line + 1, "column": location.start.column + 1}


def _span(location: Location) -> dict[str, object]:
    return {**_start(location), "end_line": location.end.line + 1, "end_column": location.end.column + 1}
