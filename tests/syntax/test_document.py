"""Edits and positions."""

import gc
import random

import pytest

from carina_analysis.syntax import document as document_module
from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from tests.syntax.support import SAMPLE, random_edit, snapshot


def check_shape(chunk):
    assert "".join(chunk.text[token.start : token.end] for token in chunk.tokens()) == chunk.text
    assert all(0 <= problem.start <= problem.end <= len(chunk.text) for problem in chunk.problems)
    for node in tree.walk(chunk.statement) if chunk.statement else ():
        inner = [edge for child in tree.children(node) for edge in (child.start, child.end)]
        edges = [node.start, *inner, node.end, len(chunk.text)]
        assert edges == sorted(edges)
        assert chunk.damaged or not isinstance(node, tree.Missing | tree.Junk)


def line_starts(document):
    return [document.offset(line, 0) for line in range(document.line_count)]


@pytest.mark.parametrize("seed", range(30))
def test_incremental_equals_batch(seed, monkeypatch):
    monkeypatch.setattr(document_module, "_NEARBY", [4, 1024][seed % 2])
    generator = random.Random(seed)
    document = Document(SAMPLE[generator.randrange(len(SAMPLE)) :])
    for step in range(20):
        before = set(document.chunks)
        start, end, inserted = random_edit(generator, document.text)
        text = document.text[:start] + inserted + document.text[end:]
        change = document.edit(start, end, inserted) if step % 4 else document.replace(text)
        fresh = Document(text)
        assert "".join(chunk.text for chunk in document.chunks) == document.text == text
        assert snapshot(document) == snapshot(fresh)
        assert line_starts(document) == line_starts(fresh)
        assert set(change.removed) == before - set(document.chunks)
        assert set(change.added) == set(document.chunks) - before
        for chunk in change.added:
            check_shape(chunk)


@pytest.fixture
def reads(monkeypatch):
    starts = []
    read = document_module.read_chunk
    monkeypatch.setattr(
        document_module, "read_chunk", lambda source, start: starts.append(start) or read(source, start)
    )
    return starts


MANY = "".join(f"let r{number} = a.B {{\n  name = 'n'\n}}\n" for number in range(300))


@pytest.mark.parametrize("typed", ["1", "vpc.", "'", "{", '"${', "/*", "<<E\n"])
def test_an_edit_reads_only_what_it_changes(typed, reads):
    document = Document(MANY)
    offset = MANY.index("'n'", len(MANY) // 2)
    touched = document.chunk_at(offset)
    reads.clear()
    change = document.edit(offset, offset + 3, typed)
    assert change.removed == (touched,)
    assert len(change.added) == len(reads) == 1


def test_closing_a_comment_far_away_reads_its_opener_again():
    document = Document("/*\n" + MANY)
    change = document.edit(len(document.text), len(document.text), "*/")
    assert len(change.removed) == 301
    assert [chunk.statement for chunk in document.chunks] == [None]


def test_inserting_a_statement_between_two():
    document = Document("let a = 1\nlet c = 3\n")
    change = document.edit(10, 10, "let b = 2\n")
    assert (change.removed, [chunk.text for chunk in change.added]) == ((), ["let b = 2\n"])
    assert snapshot(document) == snapshot(Document(document.text))


def test_replace_keeps_the_chunks_between_two_changes():
    change = Document(MANY).replace(MANY.replace("r7 ", "x ").replace("r200 ", "y "))
    assert [chunk.statement.name.text for chunk in change.removed + change.added] == ["r7", "r200", "x", "y"]


def test_an_empty_document():
    document = Document("let a = 1")
    document.replace("")
    assert (list(document.chunks), document.chunk_at(0), document.line_count) == ([], None, 1)


def test_parsing_makes_no_cycles():
    Document("let a = 1")
    gc.collect()
    gc.disable()
    try:
        Document(SAMPLE + "a.B {\n  x = v.\nlet y = " + "[" * 300)
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 9), ("utf-16", 5), ("utf-32", 4)])
def test_columns_in_each_encoding(encoding, column):
    document = Document("\r\n# 日😀x\n")
    assert document.position(6, encoding) == (1, column)
    assert document.offset(1, column, encoding) == 6
    assert document.offset(1, column - 1, encoding) == 5


def test_lines_and_clamping():
    document = Document("#a\u2028\x0c\r\n#b\r#c\n")
    assert [document.line_text(line) for line in range(document.line_count)] == ["#a\u2028\x0c", "#b", "#c", ""]
    assert (document.offset(0, 99), document.offset(99, 0), document.offset(-1, 3)) == (4, 12, 0)
    assert (document.position(5), document.position(99)) == ((0, 4), (3, 0))
