from pathlib import Path

import pytest

from carina_analysis.syntax.formatter import format_text
from tests.cli.support import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture
def example(run, monkeypatch):
    def example(name):
        monkeypatch.chdir(EXAMPLES / name)
        return run("check", "--strict", "--format", "json")

    return example


def rows(findings, label):
    """Each finding as its file, its label and the text that it marks."""
    found = []
    for finding in findings:
        line = Path(finding["path"]).read_text(encoding="utf-8").splitlines()[finding["line"] - 1]
        found.append((finding["path"], finding[label], line[finding["column"] - 1 : finding["end_column"] - 1]))
    return found


def test_the_clean_example_has_one_unchecked_value(example):
    outcome = example("clean")
    assert (outcome.status, outcome.codes) == (0, [])
    assert rows(outcome.json["unchecked"], "reason") == [("shop/main.crn", "upstream-state", "network.app_net")]


@pytest.mark.parametrize("root", ["dev", "prod"])
def test_the_environments_are_applied(run, example, root):
    assert example("environments").codes == []
    plan = run("plan", root, "--format", "json").json
    assert (plan["effects"], plan["errors"], plan["warnings"]) == ([], [], [])


def test_the_faulty_example_has_its_five_mistakes(example):
    outcome = example("faulty")
    assert outcome.status == 1
    assert rows(outcome.json["diagnostics"], "code") == [
        ("main.crn", "constraint-violation", "'10.0.0.0/33'"),
        ("main.crn", "quoted-enum", "'dedicated'"),
        ("main.crn", "unknown-attribute", "enable_dns_suport"),
        ("main.crn", "constraint-violation", "'10.0.2.0'"),
        ("main.crn", "identity-mismatch", "front.id"),
    ]
    assert outcome.json["unchecked"] == []


@pytest.mark.parametrize("path", sorted(EXAMPLES.rglob("*.crn")), ids=lambda path: str(path.relative_to(EXAMPLES)))
def test_examples_are_formatted(path):
    text = path.read_text(encoding="utf-8")
    assert format_text(text) == text
