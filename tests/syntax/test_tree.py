import pytest

from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind


def chunk_of(text):
    return Document(text).chunks[0]


@pytest.mark.parametrize(
    "text",
    [
        "let a = if b { read c.D {} }",
        "let a = use {}",
        "let a = upstream_state {}",
        "let a = wait b {}",
        "fn f(g: fn(Int) -> Int) { 1 }",
        "type T = struct { a: Int }",
        "arguments { require a, 'b' }",
        "provider/**/a {}",
        "backend a {}",
        "exports {}",
        "moved {}",
        "a.B {}",
    ],
)
def test_nodes_know_the_keyword_that_they_begin_with(text):
    chunk = chunk_of(text)
    spans = [tree.keyword_span(node) for node in tree.walk(chunk.statement) if tree.keyword(node)]
    assert spans == [(token.start, token.end) for token in chunk.tokens() if token.kind is TokenKind.KEYWORD]


def test_a_loop_knows_its_keywords():
    loop = chunk_of("for /* in use */ x in y { a.B {} }").statement
    assert (tree.keyword_span(loop), loop.in_span) == ((0, 3), (19, 21))
    assert chunk_of("for x").statement.in_span == (5, 5)


@pytest.mark.parametrize(("gap", "expected"), [(" ", False), ("\n", True), ("\r\n", True), ("\r", True)])
def test_a_body_spans_lines_whatever_the_line_ends(gap, expected):
    chunk = chunk_of(f"\na.B {{{gap}}}\n")
    assert chunk.is_multiline(chunk.statement.body) is expected
