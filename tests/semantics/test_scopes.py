"""What is visible where, as the scopes of a unit say it."""

from pathlib import Path

import pytest

from carina_analysis.semantics.api import Namespace, units_of
from carina_analysis.syntax.document import Document


@pytest.mark.parametrize(
    ("text", "names", "top_level"),
    [
        ("let a = $0b", "", Namespace.BINDING),
        ("a.b.C {\n let x = 1\n k = $0x\n let y = 2\n}", "x", Namespace.BINDING),
        ("a.b.C {\n let x = $0x\n}", "", Namespace.BINDING),
        ("a.b.C {\n inner { let x = 1 }\n k = $0x\n}", "", Namespace.BINDING),
        ("for k, v in $0m { a.b.C {} }", "", Namespace.BINDING),
        ("for k, v in m {\n let x = 1\n a.b.C { n = $0k }\n}", "k v x", Namespace.BINDING),
        ("fn f(p, q = $0p) { p }", "", None),
        ("fn f(p, q) {\n let r = p\n $0r\n}", "p q r", None),
        ("arguments {\n n: Int {\n  default = $0m\n }\n}", "", Namespace.BINDING),
        ("arguments {\n n: Int {\n  validation { condition = $0n > 1 }\n }\n}", "n", None),
        ("require $0n > 1, 'small'", "", Namespace.ARGUMENT),
    ],
)
def test_visible_names(text, names, top_level):
    offset = text.index("$0")
    scopes = units_of(Path("main.crn"), Document(text.replace("$0", "")).chunks[0])[-1].scopes
    scope = scopes.at(offset)
    assert (list(scope.locals_at(offset)), scope.top_level_bindings) == (names.split(), top_level)
    ((name, use),) = [(name, use) for name, use in scopes.uses.items() if name.start == offset]
    assert use.scope is scope and use.local is scope.locals_at(offset).get(name.text)


def test_a_condition_restricts_all_that_is_inside_it(check):
    check("""
    arguments { sizes: list(Int) }
    let first = 0
    require sizes[0] > len(sizes), 'too small'   # unchecked: [parameter]
    require sizes[first] > 1, 'too small'        # error: [undefined-name]
    require sizes[min(0, 1)] > 1, 'too small'    # error: [unknown-function]
    """)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_tag_keys_are_found_with_any_line_ends(line_end):
    text = line_end.join(["a.b.C {", "tags = {", "Name = 'a'", "cost_center = 'b'", "}", "}"])
    (unit,) = units_of(Path("main.crn"), Document(text).chunks[0])
    assert [style for style, _ in unit.tag_keys] == ["PascalCase", "snake_case"]
