"""Formatting a file or a selection of a workspace."""

import pytest

from carina_analysis.ide.formatting import format_file, format_selection
from carina_analysis.syntax.formatter import FormatError
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme
from tests.projects import project


def test_formatting_keeps_comments_with_their_attributes_and_is_idempotent(tmp_path):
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


def test_formatting_checks_nothing(tmp_path):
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
