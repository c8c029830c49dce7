"""Advice names only syntax that the project's Carina has."""

import pytest

from tests.cli.support import write


@pytest.mark.parametrize(("dialect", "has_casts"), [("2026-08", False), ("0.15", True), ("auto", True)])
def test_a_cast_is_advised_only_where_it_parses(project, run, dialect, has_casts):
    text = "let a = awscc.logs.LogGroup {}\nawscc.ec2.RouteTable { vpc_id = a.log_group_name }\n"
    write(project, f'{text}#- carina-ls.toml\ndialect = "{dialect}"\n')
    out = run("check").out
    assert "missing-identity" in out and ("cast it with `as`" in out) == has_casts
