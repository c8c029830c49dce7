import json
import random

import pytest

from carina_analysis.syntax.document import Document
from carina_analysis.syntax.formatter import FormatError, format_range, format_text
from tests.syntax.support import SAMPLE, SHARED, problems, sketches


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\ufefflet _=(1+2)*3??x as T", "let _ = (1 + 2) * 3 ?? x as T\n"),
        ('let a=["b","\\$","it\'s"]', 'let a = [\'b\', "\\$", "it\'s"]\n'),
        ("a.B{x=1 long={k=1} yy=2 z=3}", "a.B {\n  x = 1\n\n  long = {\n    k = 1\n  }\n\n  yy = 2\n  z  = 3\n}\n"),
        ("a.B{x=1\n# c\n\nyy=2}", "a.B {\n  x  = 1\n  # c\n  yy = 2\n}\n"),
        ("a.B{b{} # c\n}", "a.B {\n  b {}  # c\n}\n"),
        ("a.B{directives{depends_on=[b,a]}}", "a.B {\n  directives {\n    depends_on = [a, b]\n  }\n}\n"),
        ("let a = [\n1 # c\n]", "let a = [\n  1, # c\n]\n"),
        ("let a=f(1, # c\n  2)", "let a = f(1, # c\n  2)\n"),
        ("let a=f(<<E\nx\nE\n,1)", "let a = f(<<E\nx\nE\n, 1)\n"),
        ("let a=<<E\r\nx\r\nE\r\n", "let a = <<E\r\nx\r\nE\n"),
        ("let a=1 # carina-ls: ignore[x]\nlet b=2", "let a = 1  # carina-ls: ignore[x]\n\nlet b = 2\n"),
        ("fn f(){let a=b\n{k=a,j=1}}", "fn f(){let a=b\n{k=a,j=1}}\n"),
        ("type A(T)=fn(T)->struct{a?:Int(min=1)}", "type A(T) = fn(T) -> struct { a?: Int(min = 1) }\n"),
        (
            "arguments{a:Int{validation{condition=a>1 error_message='m'}}}",
            "arguments {\n  a: Int {\n    validation {\n      condition     = a>1\n"
            "      error_message = 'm'\n    }\n  }\n}\n",
        ),
    ],
)
def test_layout(text, expected):
    assert format_text(text) == expected
    assert format_text(expected) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for x in y{let a=x m{}}", "for x in y {\n    let a = x\n\n  m {}\n}\n"),
        ("if c{m{a=1}}else{m{}}", "if c {\n    m {\n    a = 1\n  }\n\n} else {\n    m {}\n\n}\n"),
        ("a.B{x=if c{let d=1 d}}", "a.B {\n  x = if c {\n        let d = 1\n\n    d\n  }\n}\n"),
        ("if c{let d=1 # e\n# f\nd}", "if c {\n    let d = 1  # e\n\n  # f\n  d\n}\n"),
        ("fn f(){let a=1 a}", "fn f() {\n  let a = 1\n  a\n}\n"),
    ],
)
def test_branches_have_the_layout_that_carina_would_restore(text, expected):
    assert format_text(text) == expected
    assert format_text(expected) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let a=a.B{x=1} IGNORE\n", "let a = a.B {x=1}  IGNORE\n"),
        ("a.B{\nIGNORE\nx={y=1}\nz=2}", "a.B {\n  IGNORE\n  x = {y=1}\n\n  z = 2\n}\n"),
        ("a.B{\nx=1 y=2 IGNORE\n}\n", "a.B{\nx=1 y=2 IGNORE\n}\n"),
        ("IGNORE\nlet a=f(\n1)\n", "IGNORE\nlet a=f(\n1)\n"),
    ],
)
def test_an_ignore_comment_covers_the_same_code_afterwards(text, expected):
    text, expected = (each.replace("IGNORE", "# carina-ls: ignore[c]") for each in (text, expected))
    assert format_text(text) == expected
    assert format_text(expected) == expected


def block_names(resource, path):
    return {("rules",): "rule", ("rules", "ports"): "port", ("elses",): "else"}.get(path)


def test_lists_become_blocks():
    formatted = format_text("a.B{n=1 rules=[{x=1\n\nyy=2 ports=[{p=1}]},{}]}", block_names)
    assert formatted == (
        "a.B {\n  n = 1\n  rule {\n    x  = 1\n    yy = 2\n    port {\n      p = 1\n    }\n  }\n  rule {}\n}\n"
    )


@pytest.mark.parametrize(
    "body",
    [
        "rules=[]",
        "rules=[{},x]",
        "rules=[{} /* c */]",
        "rule{} rules=[{}]",
        "x=provider rules=[{}]",
        "x=if c{1} elses=[{a=1}]",
        "rules=[{}] rules=[{}]",
        "rules=f([{}])",
        "x=m{rules=[{}]}",
        "let x={rules=[{}]}",
        "\n# carina-ls: ignore[x]\nrules=[{}]",
    ],
)
def test_lists_that_must_stay(body):
    assert format_text(f"a.B{{{body}}}", block_names) == format_text(f"a.B{{{body}}}")


def test_text_that_does_not_parse_is_refused():
    with pytest.raises(FormatError, match="line 2, column 7: Expected a value"):
        format_text("let a = 1\nlet b =")


def test_a_range_takes_the_sound_statements_that_it_touches():
    document = Document("let a=1\nlet b=2\nlet c=\nlet d=4\nlet e=5\n")
    assert format_range(document, 10, 23) == [(8, 15, "let b = 2")]
    assert format_range(document, 10, 24) == [(8, 15, "let b = 2"), (23, 30, "let d = 4")]


TRIVIA = [" ", "\n", "\n\n", "\r\n", " # c\n", "/* d */", "\n// e\n\n", " /* f\n g */ ", " # carina-ls: ignore[h]\n"]


def comments(text):
    return [chunk.text[c.start : c.end] for chunk in Document(text).chunks for c in chunk.comments]


@pytest.mark.parametrize("seed", range(15))
def test_formatting_keeps_trees_and_comments_and_is_idempotent(seed):
    generator = random.Random(seed)
    text = ""
    for chunk in Document(SAMPLE.replace("[b, a]", "[a, b]")).chunks:
        pieces = [chunk.text[token.start : token.end] for token in chunk.tokens()]
        noisy = "".join(piece + generator.choice(TRIVIA) * (generator.random() < 0.1) for piece in pieces)
        text += chunk.text if problems(noisy) else noisy
    formatted = format_text(text)
    assert sketches(formatted) == sketches(text)
    assert comments(formatted) == comments(text)
    assert format_text(formatted) == formatted


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the conformance data")
def test_agrees_with_carina_fmt():
    pairs = [(path, path.with_name("expected.crn")) for path in SHARED.glob("cases/format/*/input.crn")]
    corpus = SHARED / "corpus" / "valid"
    for entry in json.loads((corpus / "index.json").read_text()):
        pairs += [(path, path) for path in (corpus / entry["name"]).rglob("*.crn") if entry["fmt_clean"]]
    assert pairs
    for source, expected in pairs:
        assert format_text(source.read_bytes().decode()) == expected.read_bytes().decode(), source
