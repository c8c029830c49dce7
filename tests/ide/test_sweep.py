"""Every request at every token of the examples, whole and cut short."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.fixes.actions import actions
from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.ranges import folds, selections
from carina_analysis.ide.navigation.references import definitions, highlights, links, references
from carina_analysis.ide.navigation.symbols import document_symbols
from carina_analysis.ide.renaming.rename import prepare
from carina_analysis.ide.rewrites import RefusedError, by_file, rewritten
from carina_analysis.ide.semantic_tokens import semantic_tokens
from carina_analysis.ide.signature_help import signature_at
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.workspace import Options, Workspace

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FILES = sorted(EXAMPLES.rglob("*.crn"))


def token_starts(text):
    document = Document(text)
    tokens = [(document.start_of(chunk), token) for chunk in document.chunks for token in chunk.tokens()]
    return [base + token.start for base, token in tokens if token.kind is not TokenKind.WHITESPACE] + [len(text)]


def check_locations(workspace, locations):
    for path, start, end in locations:
        document = workspace.document(path)
        assert start <= end
        assert all(document.position(document.offset(*position)) == position for position in (start, end))


def ask_at(workspace, path, offset):
    document = workspace.document(path)
    marks = references(workspace, path, offset) + highlights(workspace, path, offset)
    locations = definitions(workspace, path, offset) + [mark.location for mark in marks]
    with suppress(RefusedError):
        locations.append(prepare(workspace, path, offset))
    check_locations(workspace, locations)
    spans = selections(document, offset) + [found[:2] for found in [hover(workspace, path, offset)] if found]
    assert all(0 <= start <= end <= len(document.text) for start, end in spans)
    if found := signature_at(workspace, path, offset):
        assert all(0 <= start < end <= len(found.label) for start, end in found.parameters)


def ask_of_file(workspace, path):
    document, symbols = workspace.document(path), document_symbols(workspace, path)
    for symbol in symbols:
        symbols += symbol.children
        assert symbol.name.strip()
        assert symbol.whole.start <= symbol.label.start <= symbol.label.end <= symbol.whole.end
    check_locations(workspace, [each.whole for each in symbols] + [at for at, _ in links(workspace, path)])
    assert all(0 <= fold.first_line < fold.last_line < document.line_count for fold in folds(document))
    assert all(inlay.offset <= len(document.text) for inlay in inlay_hints(workspace, path, 0, len(document.text) + 9))
    for chunk in document.chunks:
        found = semantic_tokens(analysis_of(workspace, path.parent), chunk)
        edges = [0, *(edge for token in found for edge in token[:2]), len(chunk.text)]
        assert edges == sorted(edges)
        assert all(len(chunk.text[token.start : token.end].splitlines()) == 1 for token in found)


@pytest.fixture(scope="module")
def workspace():
    made = Workspace(Options())
    made.inputs.add_folder(EXAMPLES)
    made.queue.finish()
    return made


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(EXAMPLES).as_posix())
def test_navigation_and_hints_stay_inside_the_text(workspace, path):
    text = path.read_text(encoding="utf-8")
    starts = token_starts(text)
    for number, cut in enumerate(starts):
        # Every other copy ends inside a token. The text before the cut is asked about in the longer copies.
        workspace.inputs.open(path, text[: cut + number % 2])
        for offset in starts[max(number - 1, 0) : number + 1]:
            ask_at(workspace, path, offset)
        if number % 3 == 0:
            ask_of_file(workspace, path)
    ask_of_file(workspace, path)
    for offset in starts:
        ask_at(workspace, path, offset)
    workspace.inputs.close(path)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_completions_and_fixes_stay_inside_the_text(workspace, path):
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
    workspace.inputs.close(path)


def test_no_fix_of_the_examples_brings_an_error(workspace):
    def errors():
        workspace.queue.finish()
        found = [each for path in FILES for each in workspace.reporter.diagnostics(path)]
        return Counter((each.location.path, each.code) for each in found if each.severity.value == "error")

    before = errors()
    fixes = [each.fix for path in FILES for each in actions(workspace, path, 0, len(workspace.document(path).text))]
    assert fixes
    for fix in fixes:
        edits = by_file(fix.rewrites)
        for path, rewrites in edits.items():
            workspace.inputs.open(path, rewritten(workspace.document(path).text, rewrites))
        added = errors() - before
        for path in edits:
            workspace.inputs.close(path)
        assert not added, fix.title
