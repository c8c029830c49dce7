"""The report as SARIF 2.1.0, for code scanning."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from textwrap import shorten
from urllib.parse import quote

from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace.reports import Diagnostic, Location, Report
from carina_server.cli.formats.summary import UNCHECKED, findings_of, totals
from carina_server.cli.pages import Page, pages
from carina_server.cli.terminal import relative

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note", Severity.HINT: "note"}
_ROOT = "%SRCROOT%"
_LONGEST_DESCRIPTION = 1000
"""GitHub takes 1,024 characters."""
_UNCHECKED_PAGE = Page("A value could not be checked against the type that receives it. This is not a fault.")
_PLACEHOLDERS = str.maketrans({"{": "{{", "}": "}}"})
_LINKS = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


def print_sarif(report: Report, unchecked: bool) -> None:
    findings = findings_of(report, unchecked)
    codes = sorted({finding.code for finding in findings})
    known = pages() | {UNCHECKED: _UNCHECKED_PAGE}
    rules = [_rule(code, known[code]) for code in codes]
    run = {
        "tool": {"driver": {"name": "carina-ls", "version": version("carina-ls"), "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().resolve().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(finding, codes.index(finding.code), fingerprint)
            for finding, fingerprint in zip(findings, _fingerprints(findings), strict=True)
        ],
        "properties": totals(report),
    }
    print(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}))


def _rule(code: str, page: Page) -> dict[str, object]:
    explanation = page.markdown.translate(_PLACEHOLDERS)
    return {
        "id": code,
        "shortDescription": {"text": page.gist.translate(_PLACEHOLDERS)},
        "fullDescription": {"text": shorten(page.lead, _LONGEST_DESCRIPTION).translate(_PLACEHOLDERS)},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": _LEVELS[Severity.INFO if code == UNCHECKED else Code(code).severity]},
    }


def _fingerprints(findings: list[Diagnostic]) -> Iterator[str]:
    """What tells an alert from the others of its file, and stays the same when its line moves."""
    seen: Counter[str] = Counter()
    for finding in findings:
        identity = json.dumps([relative(finding.location.path), finding.code, finding.message])
        seen[identity] += 1
        yield f"{sha256(identity.encode()).hexdigest()[:16]}:{seen[identity]}"


def _result(finding: Diagnostic, rule_index: int, fingerprint: str) -> dict[str, object]:
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.location)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "relatedLocations": [
            {"id": index, **_location(note.location), "message": _message(note.message)}
            for index, note in enumerate(finding.related)
        ],
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads braces as placeholders and brackets as links."""
    return {"text": text.translate(_PLACEHOLDERS | _LINKS)}


def _location(location: Location) -> dict[str, object]:
    path, start, end = location
    region = {
        "startLine": start.line + 1,
        "startColumn": start.column + 1,
        "endLine": end.line + 1,
        "endColumn": end.column + 1,
    }
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _artifact(path: Path) -> dict[str, str]:
    """SARIF forbids `..` in a URI, so a file outside the current directory is named in full."""
    if path.is_relative_to(Path.cwd().resolve()):
        return {"uri": quote(os.fsencode(relative(path))), "uriBaseId": _ROOT}
    return {"uri": path.as_uri()}
