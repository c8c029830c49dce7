"""Half-typed text gives one nearby error and keeps the rest of the tree."""

import random

import pytest

from carina_analysis.syntax import lexer, tree
from carina_analysis.syntax.document import Document
from tests.syntax.support import problems, sketches

LATER = "let z = ['w', \"v\"] /* c */\n"


@pytest.mark.parametrize("indent", ["  ", ""])
@pytest.mark.parametrize(
    ("line", "marked", "kept"),
    [
        ("x = vpc.", ".", "x=Field(vpc <>)"),
        ("x =", "=", "x=?"),
        ("hal", "hal", "hal=?"),
        ("x = 'abc", "'abc", "x=s('abc')"),
        ('x = "a${vpc.}"', ".", "x=s('a' Hole(Field(vpc <>)))"),
        ('x = "a${vpc"', "${", "x=s('a' Hole(vpc))"),
        ('x = "a${', "${", "x=s('a' Hole())"),
        ("x = [1,", "[", "x=List(1)"),
        ("x = [1 2]", "1", "x=List(1 2)"),
        ("x = f(a, ", ",", "x=Call(f a ?)"),
        ("x = a |>", "|>", "x=Pipe(a Call(<>))"),
        ("x = if a", "a", "x=If(a Branch(?))"),
        ("x = <<END", "<<END", "x=s()"),
        ("x = 1 /* open", "/*", "x=1"),
        ("x = 1 2", "2", "x=1"),
        ("x: 1", ":", "x=1"),
        ("x = 1;", ";", "x=1"),
        ("rule 'label' {}", "'label'", "Block(rule {})"),
        ("let q", "q", "Let(q ?)"),
    ],
)
def test_in_a_body(line, marked, kept, indent):
    text = f"let v = a.B {{\n{indent}p = 1\n{indent}{line}\n{indent}y = 'q'\n}}\n{LATER}"
    assert [problem[:2] for problem in problems(text)] == [(2, marked)]
    assert sketches(text) == [f"Let(v Resource(a.B {{p=1 {kept} y=s('q')}}))", *sketches(LATER)]


@pytest.mark.parametrize("later", [LATER, "", "exports {\n  a = 'b'\n}\n", "fn f() { 'a' }\n", "backend s3 {}\n"])
@pytest.mark.parametrize(
    ("text", "line", "kept"),
    [
        ("let x =", 0, "Let(x ?)"),
        ("let x = awscc.ec2.", 0, "Let(x Field(awscc.ec2 <>))"),
        ("let x = awscc.ec2. {\n  a = 1\n}", 0, "Let(x Resource(awscc.ec2. {a=1}))"),
        ("let x = read awscc.", 0, "Let(x Resource(True awscc. {}))"),
        ("awscc.ec2.", 0, "Resource(awscc.ec2. {})"),
        ("let x = a.B {\n  a = 1", 0, "Let(x Resource(a.B {a=1}))"),
        ("let x = a.B {\na = 1", 0, "Let(x Resource(a.B {a=1}))"),
        ("let x = a.B {\n  a = v.", 1, "Let(x Resource(a.B {a=Field(v <>)}))"),
        ("a.B {\n  t = {\n    k = 1\n  n = 2\n}", 1, "Resource(a.B {t={k=1} n=2})"),
        ("a.B {\n  t\n    k = 1\n  }\n}", 1, "Resource(a.B {Block(t {k=1})})"),
        ("a.B {\n  x = v.\n  t {}\n}", 1, "Resource(a.B {x=Field(v <>) Block(t {})})"),
        ("a.B {\n  s = 'a\nlet b = 1\n'\n  x =\n}", 4, r"Resource(a.B {s=s('a\nlet b = 1\n') x=?})"),
        ("let x = 'abc", 0, "Let(x s('abc'))"),
        ('let x = "${a', 0, "Let(x s(Hole(a)))"),
        ("let x = <<E\nsome prose", 0, "Let(x s())"),
        ("/* open\nsome prose", 0, "Junk()"),
        ("x = 1", 0, "Junk()"),
        ("for x in", 0, "For(element x ? Branch(?))"),
        ("fn g(", 0, "Function(g Branch(?))"),
        ("arguments {\n  a: aws.\n  b: B\n}", 1, "Arguments(Parameter(a NamedType(aws.)) Parameter(b NamedType(B)))"),
    ],
)
def test_at_top_level(text, line, kept, later):
    assert [problem[0] for problem in problems(f"{text}\n{later}")] == [line]
    assert sketches(f"{text}\n{later}") == [kept, *sketches(later)]


def test_the_cursor_finds_what_is_missing():
    text = "a.B {\n  x = \n  y = v.\n  \n"
    [chunk] = Document(text).chunks
    assert isinstance(tree.nodes_at(chunk.statement, text.index("\n  y"))[-1], tree.Missing)
    assert tree.nodes_at(chunk.statement, text.index("v.") + 2)[-1].text == ""
    assert isinstance(tree.nodes_at(chunk.statement, len(text) - 1)[-1], tree.Body)


def test_binary_input_gives_few_errors():
    text = random.Random(1).randbytes(20_000).decode(errors="replace")
    assert 1 <= len(problems(text)) <= 20


@pytest.mark.parametrize(
    "broken",
    [
        "let a = [",
        "let a = a.B {",
        "for a in b {",
        "let a = 'x",
        'let a = "${a',
        "let a = <<E",
        "let a = 1 /*",
        "let a =",
    ],
)
def test_work_on_broken_statements_is_linear(broken, monkeypatch):
    made = []
    lexeme = lexer.Lexeme
    monkeypatch.setattr(lexer, "Lexeme", lambda *parts: made.append(parts) or lexeme(*parts))
    document = Document(f"{broken}\n" * 400)
    assert [len(chunk.problems) for chunk in document.chunks] == [1] * 400
    assert len(made) < 400 * 150
