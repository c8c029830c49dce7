"""Advice names only syntax that the project's Carina has."""

import pytest

from tests.cli.support import write


@pytest.mark.parametrize(("dialect", "has_casts"), [("2026-08", False), ("0.15", True), ("auto", True)])
def test_a_cast_is_advised_only_where_it_parses(project, run, dialect, has_casts):
    text = "let a = awscc.logs.LogGroup {}\nawscc.ec2.RouteTable { vpc_id = a.log_group_name }\n"
    write(project, f'{text}#- carina-ls.toml\ndialect = "{dialect}"\n')
    out = run("check").out
    assert "missing-identity" in out and ("cast it with `as`" in out) == has_casts


@pytest.mark.parametrize(("dialect", "is_later"), [("2026-08", False), ("0.15", True)])
@pytest.mark.parametrize(
    ("text", "meant"),
    [("fn f(x: Emai) { x }", "Email"), ("awscc.logs.LogGroup { directives { ignore_change = [] } }", "ignore_changes")],
)
def test_a_misspelt_word_is_corrected_only_to_one_that_parses(project, run, dialect, is_later, text, meant):
    write(project, f'{text}\n#- carina-ls.toml\ndialect = "{dialect}"\n')
    assert (f"did you mean `{meant}`" in run("check").out) == is_later
