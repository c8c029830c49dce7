"""What the editor shows of a finding: where it is, how to get rid of it, and what is not one."""

import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from carina_server.cli.pages import pages
from tests import acme
from tests.ide.marks import marked, marks, opened
from tests.projects import check, project

LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/16' }\n"


def test_unknown_is_not_wrong(tmp_path):
    text = f"""{LAN}
let thing = other.net.Thing {{ kind = other.Kind.big }}  # unchecked: [no-schema]
acme.net.Lan {{ cidr = env('RANGE') }}  # unchecked: [external-input]
acme.net.Host {{ name = lan.label }}  # unchecked: [after-apply]
acme.net.Host {{ lan = thing.i$0d }}  # unchecked: [no-schema]
{acme.files()}"""
    check(tmp_path, text)
    made = project(tmp_path, text)
    assert "`schemas` in carina-ls.toml" in hover(made.workspace, *made.cursor).plain


def test_ranges_come_from_the_tree(tmp_path):
    text = """
        # 'nope' lans
        acme.net.Host {
          note = 'nope'
          lans = ['lan-1', «'nope'», 'lan-2']
          route { via = 'lan-1'  metric = «100» }
        }
    """
    made = opened(tmp_path, text)
    assert marked(made, [found.location for found in made.report().diagnostics]) == marks(text)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 17), ("utf-16", 11), ("utf-32", 10)])
def test_positions_are_in_the_clients_encoding(encoding, column):
    """tests/lsp has the same for ranges, tokens and edits on the wire."""
    document = Document("/* 日本🚀 */ let a = 1\n")
    assert document.position(document.text.index("let"), encoding) == (0, column)
    assert document.offset(0, column, encoding) == document.text.index("let")
    assert document.offset(0, 999, encoding) == len(document.text) - 1
    assert document.offset(9, 0, encoding) == len(document.text)


def test_a_finding_has_a_code_an_explanation_and_a_way_out(tmp_path):
    made = opened(tmp_path, "acme.net.Lan { range = 'x' }\n")
    (code,) = made.codes()
    assert code == "unknown-attribute"
    assert set(Code) <= pages().keys()
    made.type("main.crn", "}", f"}}  # carina-ls: ignore[{code}]")
    assert made.codes() == []
