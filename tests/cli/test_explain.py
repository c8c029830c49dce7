import re

import pytest

from carina_analysis.typesystem.codes import Code, Severity
from carina_server.cli.pages import pages, reference

HEADINGS = {
    Severity.ERROR: "Errors",
    Severity.WARNING: "Warnings",
    Severity.INFO: "Suggestions",
    Severity.HINT: "Suggestions",
}


def test_every_code_has_one_page_under_its_severity_and_the_reverse():
    found = [
        (code, group.split()[0])
        for group in reference().split("\n## ")[1:]
        for code in re.findall(r"^### (.*)", group, re.MULTILINE)
    ]
    assert sorted(found) == sorted((code, HEADINGS[code.severity]) for code in Code)


WITH_EXAMPLES = {code: page for code, page in pages().items() if code != Code.INTERNAL_ERROR}


@pytest.mark.parametrize(("code", "page"), WITH_EXAMPLES.items(), ids=WITH_EXAMPLES)
def test_a_pages_example_gives_its_code_and_no_other(check, code, page):
    meaning, example, remedy = re.split(r"^```(?:crn)?\n", page.markdown, flags=re.MULTILINE)
    assert meaning.strip() and remedy.strip()
    found = set(check(example, "--format", "json").codes)
    # An example is cut to what its code needs, so it may leave a name unused.
    assert code in found and found <= {code, Code.UNUSED_BINDING}


def test_a_page_is_printed_whole_and_alone(run):
    outcome = run("explain", "quoted-enum")
    assert outcome.status == 0
    assert outcome.out.startswith("# quoted-enum (error)\n\nAn enum value is written as a string.")
    assert outcome.out.endswith("`instance_tenancy = dedicated`.\n")


def test_no_code_lists_them_all(run):
    rows = [line.split(maxsplit=2) for line in run("explain").out.splitlines()]
    assert {code: severity for code, severity, _ in rows} == {code: code.severity for code in Code}
    assert ["unknown-resource-type", "error", "The provider has no such resource type."] in rows


@pytest.mark.parametrize(
    ("code", "advice"),
    [("quoted-enums", "did you mean `quoted-enum`?"), ("NAMING", "did you mean `naming`?"), ("E042", "lists them")],
)
def test_an_unknown_code_gets_advice(run, code, advice):
    outcome = run("explain", code)
    assert (outcome.status, outcome.out) == (2, "")
    assert advice in outcome.err
