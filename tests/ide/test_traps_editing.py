"""Mistakes that other language servers have made in completion, fixes and formatting."""

from pathlib import Path

import pytest

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.fixes.actions import actions
from carina_analysis.ide.formatting import format_file, format_selection
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.syntax.formatter import FormatError
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme
from tests.ide.editing import NETWORK, accepted, labels, offered
from tests.projects import project

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").resolve().rglob("*.crn"))


@pytest.mark.parametrize("damage", ["let a = {\n", "let a = 'open\n", "let a = vpc.\n", 'let a = "${}"\n'])
def test_trap_03_damage_nearby_does_not_stop_completion(tmp_path, damage):
    text = f"{damage}\nawscc.ec2.Subnet {{\n  vpc_id = $0\n}}\n#- /broken.crn\n{damage}{NETWORK}"
    assert labels(tmp_path, text)[0] == "vpc.vpc_id"


@pytest.mark.parametrize("key", ["lan", "lans", "name", "port", "tags", "note"])
def test_trap_07_completion_and_the_checker_agree(tmp_path, key):
    values = {"none": "[]", "slug": "'abc'", "shout": "'ABC'", "zero": "0", "one": "1", "ids": "['lan-1']"}
    names = "".join(f"let {name} = {value}\n" for name, value in values.items())
    names += "let net = acme.net.Lan { note = 'NO SLUG' }\n"
    loop = f"for each in ['lan-2'] {{\n  acme.net.Host {{ {key} = $0 }}\n}}\n"
    made, found = offered(tmp_path, names + loop + acme.files())
    fitting = {item.label for item, _ in found.items if item.rank is not Rank.LEAD}
    path, offset = made.cursor
    for value in [*values, "each", "net.id", "net.note", "net.label", "net.mtu"]:
        made.workspace.inputs.open(path, made.texts[path][:offset] + value + made.texts[path][offset:])
        errors = [each.code for each in made.report().diagnostics if each.severity.value == "error"]
        assert (value in fitting) == (not errors), (value, errors)


def test_trap_11_completion_yields_valid_text(tmp_path):
    region = "provider awscc { region = aws.Region.us_east_1 }"
    assert accepted(tmp_path, "provider awscc { region = aws.Region.us_$0 }", "aws.Region.us_east_1") == region
    assert accepted(tmp_path, "provider awscc { region = aws.Reg$0ion.x }", "aws.Region.us_east_1") == region
    found = labels(tmp_path, "awscc.ec2.Subnet { vpc_id = $0 }" + NETWORK)
    assert "web.subnet_id" not in found and found.index("env") > found.index("vpc.vpc_id")
    assert labels(tmp_path, "let a = nothing.$0") == []


@pytest.mark.parametrize(
    "text",
    ["# vpc.$0", "let a = 1 // $0\n", "/* /* */ awscc.$0 */", "let a = 'vpc.$0'", 'let a = "{ $0"', "let a = '${$0}'",
     "let a = <<END\nvpc.$0\nEND\n", "let a = {\n  '$0' = 1\n}", "awscc.ec2.Vpc {\n  # $0\n}", "let a = 'open $0"],
)  # fmt: skip
def test_trap_12_nothing_is_offered_in_strings_and_comments(tmp_path, text):
    assert labels(tmp_path, text + NETWORK) == []


def test_trap_12_what_strings_and_comments_hold_opens_nothing(tmp_path):
    text = "awscc.ec2.Subnet {\n  tags = { a = '/* } #' } # awscc.s3.Bucket {\n  $0\n}\n"
    assert labels(tmp_path, text)[0] == "vpc_id"


def test_trap_13_formatting_keeps_comments_with_their_attributes_and_is_idempotent(tmp_path):
    text = "acme.net.Host {\nport=1 # the port\n# the routes\nroutes=[{via='lan-1' # the way\n}]\n}\n"
    made = project(tmp_path, text + acme.files())
    path = made.root / "main.crn"
    (edit,) = format_file(made.workspace, path)
    assert [" ".join(line.split()) for line in edit.text.splitlines() if line] == [
        "acme.net.Host {", "port = 1 # the port", "# the routes", "route {", "via = 'lan-1' # the way", "}", "}",
    ]  # fmt: skip
    for ending in ("\n", "\r\n"):
        made.workspace.inputs.open(path, edit.text.replace("\n", ending))
        assert format_file(made.workspace, path) == []


def test_trap_14_formatting_checks_nothing(tmp_path):
    workspace, path = Workspace(Options()), tmp_path.resolve() / "main.crn"
    workspace.inputs.open(path, "awscc.ec2.SecurityGroup {\nsecurity_group_ingress=[{ip_protocol=tcp}]\n}\n")
    assert "security_group_ingress {" in format_file(workspace, path)[0].text
    assert format_selection(workspace, path, 0, 1)
    assert workspace.analysis(path.parent).checks == 0


def test_a_selection_is_formatted_although_another_statement_is_broken(tmp_path):
    made = project(tmp_path, "let  a=1\nlet  b=2\nlet c = ]\n")
    path = made.root / "main.crn"
    assert format_selection(made.workspace, path, 10, 25) == [(9, 17, "let b = 2")]
    with pytest.raises(FormatError):
        format_file(made.workspace, path)


@pytest.fixture(scope="module")
def workspace():
    """One for all the examples, so that the schemas are decoded once."""
    return Workspace(Options())


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_each_token_of_the_examples_and_of_their_beginnings_gets_an_answer(workspace, path):
    text = path.read_text(encoding="utf-8")
    workspace.inputs.open(path, text)
    document = workspace.document(path)
    ends = [document.start_of(chunk) + token.end for chunk in document.chunks for token in chunk.tokens()]
    # The others repeat the same constructs, so a sample of their tokens keeps this quick.
    ends = ends if "faulty" in path.parts[-3:] else ends[::-13]
    for cut, offset in [(len(text), end) for end in [0, *ends]] + [(end, end) for end in ends]:
        workspace.inputs.open(path, text[:cut])
        for _, (start, end) in complete(workspace, path, offset).items:
            assert 0 <= start <= offset <= end <= cut and "\n" not in text[start:end]
        for action in actions(workspace, path, offset, offset):
            for edit in action.fix.rewrites:
                assert 0 <= edit.start <= edit.end <= len(workspace.document(edit.path).text)
