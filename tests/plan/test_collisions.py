"""The diagnostic for two anonymous resources with one name."""

from tests import acme
from tests.projects import check, project

LAN = "acme.net.Lan {{ cidr = {} }}\n"


def test_only_the_values_that_make_the_name_count(tmp_path):
    check(
        tmp_path,
        """
let range = '10.0.0.0/8'
acme.net.Lan { cidr = '10.0.0.0/8' }
acme.net.Lan { cidr = '10.1.0.0/16' }
let named = acme.net.Lan { cidr = range }
acme.net.Lan {  # error: [identity-collision]
  cidr = range
  note = 'other'
}
acme.net.Host { lan = named.id }
acme.net.Host { lan = named.id }  # error: [identity-collision]
acme.net.Host { port = 1 }
acme.net.Host { port = 2 }
for _ in [1, 2] { acme.net.Host { port = 1 } }
"""
        + acme.files(),
    )


def test_a_resource_with_an_error_is_not_blamed_twice(tmp_path):
    check(tmp_path, "acme.net.Lan { cidr = nowhere.x }  # error: [undefined-name]\n" * 2 + acme.files())


def test_the_newest_carina_refuses_equal_create_only_values(tmp_path):
    text = "acme.net.Lan { cidr = '10.0.0.0/8' }\n"
    text += "acme.net.Lan {  # error: [identity-collision]\n  cidr = '10.0.0.0/8'\n  note = 'x'\n}\n"
    copy = "acme.net.Lan { cidr = '10.0.0.0/8' }  # error: [identity-collision]\n"
    check(tmp_path, text + copy + acme.files(settings='dialect = "latest"'))


def test_a_call_is_blamed_only_for_what_its_arguments_cause(tmp_path):
    check(
        tmp_path,
        """
let pair = use { source = './pair' }
let fine = pair {
  a = 1
  b = 2
}
let same = pair {  # error: [identity-collision]
  a = 1
  b = 1
}
#- /pair/main.crn
arguments {
  a: Int
  b: Int
}
acme.net.Host { port = a }
acme.net.Host { port = b }
acme.net.Host { name = 'x' }
acme.net.Host { name = 'x' }  # error: [identity-collision]
"""
        + acme.files(),
    )


def test_an_edit_in_one_file_updates_the_other_and_checks_nothing_else(tmp_path):
    others = "".join(LAN.format(f"'10.{number}.0.0/16'") for number in range(20))
    text = f"#- /a.crn\nlet range = '11.0.0.0/8'\n#- /b.crn\n{LAN.format('range')}#- /c.crn\n{others}"
    made = project(tmp_path, text + acme.files())
    analysis = made.workspace.analysis(made.root)
    for old, new, expected in (("11.0.0.0/8", "10.7.0.0/16", ["identity-collision"]), ("10.7.", "11.7.", [])):
        made.workspace.queue.take_stale()
        before = analysis.checks
        made.type("a.crn", old, new)
        assert made.codes("c.crn") == expected
        assert made.root / "c.crn" in made.workspace.queue.take_stale()
        assert analysis.checks - before == 2
        assert made.report() == made.fresh_report()


def test_where_the_schema_is_a_guess_only_equal_bodies_collide(tmp_path):
    vpc = "aws.ec2.Vpc {{\n  cidr_block = '10.0.0.0/16'\n  enable_dns_support = {}\n}}\n"
    made = project(tmp_path, vpc.format("true") + vpc.format("false") + vpc.format("true"))
    found = [each.location.start.line for each in made.report().diagnostics if each.code == "identity-collision"]
    assert found == [8]
