"""The formats that other programs turn into annotations."""

import json
from pathlib import Path

import jsonschema
import pytest

from carina_analysis.typesystem.codes import Severity
from carina_analysis.workspace.reports import Diagnostic, Location, Note, Position, Report
from carina_server.cli.formats.github import print_github
from carina_server.cli.formats.sarif import print_sarif
from tests.cli.support import BAD_CIDR, UNKNOWN_CIDR, WARNING

PACKAGES = Path(__file__).parents[2] / "editors/vscode/node_modules"
SARIF_SCHEMA = PACKAGES / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def at(name, last_line=1):
    return Location(Path(name).resolve(), Position(1, 2), Position(last_line, 5))


def report(location, message, *related):
    return Report([Diagnostic(location, Severity.ERROR, "type-mismatch", message, related)], [], {})


def test_sarif_results_point_at_their_rules(check, project):
    names = 'let aB = 1\nexports { both = "${name}${aB}" }\n'
    document = check(BAD_CIDR + WARNING + names + UNKNOWN_CIDR, "--format", "sarif", "--unchecked").json
    assert document["version"] == "2.1.0"
    [run] = document["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["originalUriBaseIds"] == {"%SRCROOT%": {"uri": f"{project.resolve().as_uri()}/"}}
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("constraint-violation", "error"),
        ("single-quoted-interpolation", "warning"),
        ("naming", "note"),
        ("unchecked", "note"),
    ]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert (rule["id"], rule["defaultConfiguration"]["level"]) == (result["ruleId"], result["level"])
        assert rule["shortDescription"]["text"].endswith(".")
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 16, "endLine": 2, "endColumn": 22}


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="`make check-vscode` installs the package that has the schema")
def test_sarif_fits_its_schema(check):
    twice = "let twice = 1\nlet twice = 2\n"
    document = check(BAD_CIDR + WARNING + twice + UNKNOWN_CIDR, "--format", "sarif", "--unchecked").json
    assert any(result["relatedLocations"] for result in document["runs"][0]["results"])
    jsonschema.validate(document, json.loads(SARIF_SCHEMA.read_bytes()))


def test_sarif_has_what_github_needs(check):
    def fingerprints(run):
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]

    text = "exports {\n  a = missing.id\n  b = missing.id\n}\n"
    [run], [moved] = (check(above + text, "--format", "sarif").json["runs"] for above in ("", "# Moved.\n"))
    assert len(set(fingerprints(run))) == 2
    assert fingerprints(moved) == fingerprints(run)
    [rule] = run["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"].startswith(rule["shortDescription"]["text"][:-1])


def test_sarif_escapes_uris_and_messages(project, capsys):
    print_sarif(report(at("a b/#1%é.crn"), "{0} [x](1) \\", Note(at("../up.crn"), "{here}")), unchecked=False)
    [result] = json.loads(capsys.readouterr().out)["runs"][0]["results"]
    assert result["message"] == {"text": "{{0}} \\[x\\](1) \\\\"}
    artifact = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert artifact == {"uri": "a%20b/%231%25%C3%A9.crn", "uriBaseId": "%SRCROOT%"}
    [related] = result["relatedLocations"]
    assert related["message"] == {"text": "{{here}}"}
    assert related["physicalLocation"]["artifactLocation"] == {"uri": (project.parent / "up.crn").resolve().as_uri()}


@pytest.mark.parametrize(("last_line", "lines"), [(1, "line=2,endLine=2,col=3,endColumn=6"), (4, "line=2,endLine=5")])
def test_github_commands_are_escaped(project, capsys, last_line, lines):
    print_github(report(at("a,b%.crn", last_line), "5%\r\n::warning::\x1b", Note(at("c.crn"), "here")), unchecked=False)
    assert capsys.readouterr().out.splitlines()[:-1] == [
        f"::error file=a%2Cb%25.crn,{lines},title=type-mismatch::5%25%0D%0A::warning::\\x1b%0Ac.crn:2:3: here"
    ]


def test_github_lists_unchecked_points_on_request(check):
    assert "::" not in check(UNKNOWN_CIDR, "--format", "github").out
    assert check(UNKNOWN_CIDR, "--format", "github", "--unchecked").out.startswith("::notice file=main.crn,line=2,")
