"""Every flow ends in a recorded outcome, and only a known value or a proof is a success."""

from textwrap import dedent

import pytest

from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.outcomes import (
    CheckedAtEachCall,
    Failed,
    NotEvaluated,
    ProvenByType,
    Skipped,
    Unchecked,
    ValueChecked,
)
from carina_analysis.typesystem.types import Reason
from tests import acme
from tests.projects import project

LAN = "let lan = acme.net.Lan {}\n"


def outcome_at_cursor(directory, text):
    made = project(directory, dedent(text) + acme.files())
    path, offset = made.cursor
    document, analysis = made.workspace.document(path), made.workspace.analysis(path.parent)
    chunk = document.chunk_at(offset)
    start = offset - document.start_of(chunk)
    records = [record for unit in analysis.index.units_in(chunk) for record in analysis.facts(unit).flows.values()]
    return max((record for record in records if record.span[0] == start), key=lambda record: record.span).outcome


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("acme.net.Lan { cidr = $0'10.0.0.0/8' }", ValueChecked()),
        (LAN + "acme.net.Host { lan = $0lan.id }", ProvenByType()),
        (LAN + "acme.net.Host { lans = $0[lan.id] }", ProvenByType()),
        ("acme.net.Lan { cidr = $0env('X') }", Unchecked(Reason.EXTERNAL_INPUT)),
        ("acme.net.Lan { cidr = $0'x' }", Failed(Code.CONSTRAINT_VIOLATION)),
        ("fn sub(net: String) { cidr_subnet($0net, 8, 1) }", Unchecked(Reason.PARAMETER)),
        ("fn sub(net: String) { cidr_subnet($0net, 8, 1) }\nlet a = sub(env('X'))", CheckedAtEachCall()),
        ("fn sub(net: String) { cidr_subnet(net, 8, 1) }\nlet a = sub($0env('X'))", Unchecked(Reason.EXTERNAL_INPUT)),
        ("fn sub(net: String) { cidr_subnet(net, 8, 1) }\nlet a = sub($0'x')", Failed(Code.CONSTRAINT_VIOLATION)),
        ("let a = if false { acme.net.Lan { cidr = $0env('X') } }", NotEvaluated(Skipped.DEAD_CODE)),
        ("let a = 'a' ?? cidr_subnet($0env('X'), 1, 1)", NotEvaluated(Skipped.DEAD_CODE)),
        ("acme.net.Lan {\n  cidr = $0env('X')\n  zone =\n}", NotEvaluated(Skipped.SYNTAX_ERROR)),
        ("acme.net.Host { lans = $0[nobody.id] }", Unchecked(Reason.ERROR)),
        ("let a: Nothing = $0'x'", Unchecked(Reason.ERROR)),
        ("for c in ['10.0.0.0/8', env('X')] { acme.net.Lan { cidr = $0c } }", Unchecked(Reason.EXTERNAL_INPUT)),
        ("for c in [env('X'), '10.0.0.0/8'] { acme.net.Lan { cidr = $0c } }", Unchecked(Reason.EXTERNAL_INPUT)),
        ("for c in [] { acme.net.Lan { cidr = $0c } }", Unchecked(Reason.ERROR)),
    ],
)
def test_outcome(tmp_path, text, outcome):
    assert outcome_at_cursor(tmp_path, text) == outcome


@pytest.mark.parametrize(
    ("text", "checked"),
    [
        ("let a = if false { acme.net.Lan { cidr = env('X') } }", 2),
        ("acme.net.Lan {\n  cidr = '10.0.0.0/8'\n  zone =\n}", 0),
    ],
)
def test_only_successes_are_counted(tmp_path, text, checked):
    assert project(tmp_path, text + acme.files()).report().checked == checked


def test_the_result_of_a_composition_has_no_outcome_of_its_inner_steps(tmp_path):
    made = project(tmp_path, "let edit = split('-') >> join('_')\nlet text = edit('a-b')\n")
    analysis = made.workspace.analysis(made.root)
    unit = next(unit for unit in analysis.index.units() if "let text" in unit.chunk.text)
    assert [unit.chunk.text[start:end] for start, end in analysis.facts(unit).flows] == ["'a-b'"]
