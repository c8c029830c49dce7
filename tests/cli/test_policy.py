"""Rules and ignore comments mean the same to every reader, and cannot hide that something was not checked."""

import pytest

from tests.cli.support import write

VPC = "awscc.ec2.Vpc {{\n  cidr_block = 'wide' {}\n}}\n"
IGNORED = VPC.format("# carina-ls: ignore[constraint-violation]")
UNPARSED = "let a = = 1"


def rule(code, level):
    return f'#- carina-ls.toml\nschemas = ["schemas"]\n[rules]\n{code} = "{level}"\n#- schemas/.keep\n'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (VPC.format(""), "have 1 error, which `carina-ls check` lists, so"),
        (IGNORED, "have 1 error that a rule or an ignore comment silences, so"),
        (VPC.format("") + rule("constraint-violation", "off"), "have 1 error that a rule"),
        (f"let a = {IGNORED}let b = {VPC.format('')}", "1 error, which `carina-ls check` lists, and 1 error that"),
    ],
)
def test_a_plan_says_which_errors_check_lists(project, run, text, said):
    write(project, text)
    assert said in " ".join(run("plan").out.split())


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("state-unreadable", "#- carina.state.json\n{"),
        ("schema-decode", "#- schemas/demo.json\n{"),
        ("invalid-setting", '#- carina-ls.toml\ncolour = 1\n[rules]\ninvalid-setting = "@"\n'),
    ],
)
@pytest.mark.parametrize(("level", "expected"), [("off", []), ("hint", ["hint"]), ("error", ["error"])])
def test_rules_apply_outside_source_files(check, code, files, level, expected):
    outcome = check("exports { a = 1 }\n" + rule(code, level) + files.replace("@", level), "--format", "json")
    assert [each["severity"] for each in outcome.json["diagnostics"]] == expected


@pytest.mark.parametrize("level", ["off", "hint", "warning"])
@pytest.mark.parametrize("code", ["syntax-error", "internal-error", "limit-exceeded", "unreadable-file"])
def test_a_rule_cannot_hide_what_was_not_checked(check, code, level):
    outcome = check(f"{UNPARSED}\n{rule(code, level)}", "--format", "json")
    assert (outcome.status, outcome.codes) == (1, ["invalid-setting", "syntax-error"])


@pytest.mark.parametrize(
    "text", [f"# carina-ls: ignore[syntax-error]\n{UNPARSED}\n", f"{UNPARSED} // carina-ls: ignore[syntax-error]\n"]
)
def test_nor_can_a_comment(check, text):
    outcome = check(text, "--format", "json")
    assert (outcome.status, sorted(outcome.codes)) == (1, ["invalid-setting", "syntax-error"])
