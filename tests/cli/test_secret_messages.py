"""No message of the command line quotes a value on its way into a secret."""

import pytest

from tests.cli.support import write

TAGGED = "awscc.ec2.InternetGateway { tags = { Key = %s } }\n"
VAULT = "#- vault/main.crn\narguments { key: Ipv4Cidr }\n" + TAGGED % "secret(key)"
ROUTES = {
    "function": "fn hide(x: Ipv4Cidr) { secret(x) }\n" + TAGGED % "hide('hunter2')",
    "let": "let a = 'hunter'\nlet b: Ipv4Cidr = \"${a}2\"\n" + TAGGED % "secret(b)",
    "module": "let vault = use { source = './vault' }\nvault { key = 'hunter2' }\n" + VAULT,
}


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize("route", ROUTES)
def test_check_hides_it_and_still_shows_other_values(project, run, route, form):
    write(project, "awscc.ec2.Vpc { cidr_block = 'plain' }\n" + ROUTES[route])
    status, out, _ = run("check", "--format", form)
    assert status == 1 and "hunter" not in out
    assert "expected Ipv4Cidr, found (not shown)" in out and "found String 'plain'" in out


@pytest.mark.parametrize("route", ROUTES)
def test_a_plan_hides_it(project, run, route):
    write(project, "provider awscc { region = awscc.Region.us_east_1 }\n" + ROUTES[route])
    out = run("plan").out
    assert "config_" in out and "hunter" not in out


def test_check_hides_it_as_a_subscript(project, run):
    write(project, "fn both(x: String) { [{ a = 'b' }[x], secret(x)] }\nlet pair = both('hunter2')\n")
    status, out, _ = run("check")
    assert status == 1 and "has no field (not shown)" in out and "hunter" not in out
