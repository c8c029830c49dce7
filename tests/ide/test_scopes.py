"""Completion offers a name exactly where the checker resolves it."""

import pytest

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.completion.items import Kind
from carina_analysis.semantics.api import BUILTINS
from carina_analysis.typesystem.codes import Code
from tests.ide.editing import labels
from tests.ide.marks import opened

DECLARATIONS = """
#- /other.crn
arguments { size: Int }
let limit = 5
let dashes = replace('_', '-')
fn twice(x) { x }
"""
VALUES = {"size", "limit", "own", "first", "later", "inner", "each", "at", "p", "q"}
FUNCTIONS = {"twice", "dashes", "len", "unchecked", *BUILTINS}
PLACES = [
    "let a = [$0]",
    "ghost.net.Thing { let first = 1  b = $0  let later = 2 }",
    "ghost.net.Thing { b { let inner = 1  c = 1 }  d = $0 }",
    "ghost.net.Thing { let first = $0 }",
    "let a = [if true { let first = 1  $0 } else { let inner = 1  2 }]",
    "let a = [if true { let inner = 1  1 } else { $0 }]",
    "for (at, each) in [1] { ghost.net.Thing { b = $0 } }",
    "for each in [$0] { ghost.net.Thing {} }",
    "fn f(p, q) { let first = 1  $0 }",
    "fn f(p, q = $0) { p }",
    "require size < $0, 'too large'",
    "require $0 > 1, 'too small'",
    "arguments { own: Int { validation { condition = own < $0 } } }",
    "attributes { a = $0 }",
]


def checked_with(made, word):
    """The Facts of the statement once the word is typed, and the word's span in them."""
    path, offset = made.cursor
    made.workspace.inputs.open(path, made.texts[path][:offset] + word + made.texts[path][offset:])
    document, analysis = made.workspace.document(path), made.workspace.analysis(path.parent)
    chunk = document.chunk_at(offset)
    assert not chunk.damaged
    start = offset - document.start_of(chunk)
    return analysis.facts(analysis.index.units_in(chunk)[-1]), (start, start + len(word))


@pytest.mark.parametrize("place", PLACES)
def test_the_values_that_are_offered_are_those_that_resolve(tmp_path, place):
    made = opened(tmp_path, place + DECLARATIONS)
    offered = {item.label for item, _ in complete(made.workspace, *made.cursor).items if item.kind is Kind.VARIABLE}
    checked = {name: checked_with(made, name) for name in VALUES | offered}
    assert offered == {name for name, (facts, where) in checked.items() if where in facts.uses}


@pytest.mark.parametrize("place", PLACES)
def test_the_functions_that_are_offered_are_those_that_resolve(tmp_path, place):
    made = opened(tmp_path, place.replace("$0", "$0(1)") + DECLARATIONS)
    path, offset = made.cursor
    offered = {item.label for item, _ in complete(made.workspace, path, offset).items}
    codes = {name: [each.code for each in checked_with(made, name)[0].findings] for name in FUNCTIONS | offered}
    resolved = {name for name in codes if Code.UNKNOWN_FUNCTION not in codes[name]}
    assert offered == resolved


def test_a_condition_offers_arguments_and_its_two_functions(tmp_path):
    text = "arguments { n: Int }\nlet limit = 5\nrequire n < $0, 'too large'"
    assert sorted(labels(tmp_path / "all", text)) == ["len", "length", "n"]
    assert sorted(labels(tmp_path / "typed", text.replace("$0", "l$0"))) == ["len", "length"]


def test_a_module_is_offered_no_keyword_of_a_root(tmp_path):
    made = opened(tmp_path, "let m = use { source = './m' }\nm {}\n#- /m/main.crn\nattributes { a = 1 }\n$0")
    made.report()
    offered = {item.label for item, _ in complete(made.workspace, *made.cursor).items}
    assert {"arguments", "use"} <= offered and offered.isdisjoint({"backend", "provider", "exports", "moved"})
