import pytest

from tests.cli.support import BAD_CIDR, UNKNOWN_CIDR, WARNING, write

DEMO = """[{"resource_type": "net.Network", "attributes": {
  "name": {"name": "name", "required": true, "attr_type": {"type": "%s"}}}}]"""
JSON = ("--format", "json")


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize(
    ("text", "plain", "strict"),
    [("let a = 1", 0, 0), ("let aB = 1", 0, 0), (UNKNOWN_CIDR, 0, 0), (WARNING, 0, 1), (BAD_CIDR, 1, 1)],
    ids=["clean", "info", "unchecked", "warning", "error"],
)
def test_exit_status(check, form, text, plain, strict):
    assert check(text, "--format", form).status == plain
    assert check(text, "--format", form, "--strict").status == strict


def test_a_faulty_schema_is_shown_and_fails_only_when_strict(check):
    text = f"demo.net.Network {{ name = 'a' }}\n#- schemas/demo.json\n{DEMO % 'Text'}"
    outcome = check(text, "--schemas", "schemas", *JSON)
    assert (outcome.status, outcome.codes) == (0, ["schema-decode"])
    assert "schemas/demo.json" in check(text, "--schemas", "schemas").out
    assert check(text, "--schemas", "schemas", "--strict").status == 1


def test_schemas_may_be_repeated(check):
    text = "one.net.Network { name = 'a' }\ntwo.net.Network { name = 'a' }\n"
    text += f"#- a/one.json\n{DEMO % 'Int'}\n#- b/two.json\n{DEMO % 'Bool'}"
    assert check(text, "--schemas", "a", "--schemas", "b", *JSON).codes == ["type-mismatch"] * 2


def test_without_the_catalogue_nothing_is_known(check):
    outcome = check(BAD_CIDR, "--no-catalog", *JSON)
    assert outcome.codes == []
    assert {point["reason"] for point in outcome.json["unchecked"]} == {"no-schema"}


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        (["a"], ["a/main.crn", "a/other.crn"]),
        (["a/main.crn"], ["a/main.crn", "a/other.crn"]),
        (["a", "a/main.crn", "./a/"], ["a/main.crn", "a/other.crn"]),
        (["a/inner", "b"], ["a/inner/main.crn", "b/main.crn"]),
        (["-r", "a"], ["a/inner/main.crn", "a/main.crn", "a/other.crn"]),
        ([], ["a/inner/main.crn", "a/main.crn", "a/other.crn", "b/main.crn"]),
    ],
)
def test_what_paths_stand_for(check, arguments, found):
    text = "".join(f"#- {name}.crn\n{BAD_CIDR}" for name in ["a/main", "a/other", "a/inner/main", "b/main"])
    assert sorted(item["path"] for item in check(text, *arguments, *JSON).json["diagnostics"]) == found


def test_paths_are_relative_to_the_current_directory(project, run, monkeypatch):
    write(project, f"#- a/main.crn\n{BAD_CIDR}#- b/notes.txt\n")
    monkeypatch.chdir("b")
    assert run("check", str(project / "a"), *JSON).json["diagnostics"][0]["path"] == "../a/main.crn"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["check", "nowhere"], "nowhere"),
        (["check"], ".crn"),
        (["check", "--schemas", "nowhere"], "nowhere"),
        (["check", "--format", "xml"], "xml"),
        (["check", "--stric"], "--strict"),
        (["chek"], "chek"),
    ],
)
def test_what_cannot_run_says_why(project, run, arguments, named):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert named in outcome.err


def test_rules_and_ignore_comments_decide_the_status(check):
    assert check(BAD_CIDR.replace("'wide'", "'wide' # carina-ls: ignore[constraint-violation]")).status == 0
    assert check(BAD_CIDR.replace("{\n", "{\n  # carina-ls: ignore[constraint-violation]\n")).status == 0
    assert check('let aB = 1\n#- carina-ls.toml\n[rules]\nnaming = "error"\n').status == 1


def test_json_counts_from_one_in_code_points(check):
    text = "let range = '😀'\n/* 😀 */ awscc.ec2.Vpc { cidr_block = range }\n" + UNKNOWN_CIDR
    document = check(text, *JSON).json
    [diagnostic] = document["diagnostics"]
    assert "Ipv4Cidr" in diagnostic.pop("message")
    [note] = diagnostic.pop("related")
    assert "range" in note.pop("message")
    assert note == {"path": "main.crn", "line": 1, "column": 5}
    span = {"path": "main.crn", "line": 2, "column": 38, "end_line": 2, "end_column": 43}
    open_span = {"path": "main.crn", "line": 4, "column": 16, "end_line": 4, "end_column": 28}
    assert document == {
        "format": 1,
        "diagnostics": [{**span, "severity": "error", "code": "constraint-violation"}],
        "unchecked": [{**open_span, "reason": "external-input", "expected": "Ipv4Cidr"}],
        "summary": {"errors": 1, "warnings": 0, "checked": 1, "unchecked": 1},
    }
