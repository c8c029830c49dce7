"""A rename is refused if it would change a meaning. The tests of references and of moves cover the rest."""

import pytest

from carina_analysis.ide.renaming.rename import prepare
from carina_analysis.ide.rewrites import RefusedError
from tests.ide.marks import marked, opened, renamed

MODULES = """
let a = use { source = './a' }
let b = use { source = './b' }
#- /a/main.crn
arguments { size: Int = 1 }
let inner = size
attributes { o$0ut = 'a'  other = 1 }
#- /b/main.crn
attributes { out = 'b' }
"""


@pytest.mark.parametrize(
    ("text", "new", "reason"),
    [
        ("let $0a = 1", "1st", "not a name"),
        ("let $0a = 1", "", "not a name"),
        ("let $0a = 1", "a.b", "not a name"),
        ("let $0a = 1", "_", "not a name"),
        ("let $0a = 1", "名前", "not a name"),
        ("let $0a = 1", "true", "is a value"),
        ("let $0a = 1\n#- /b.crn\nlet b = 2", "b", r"binding `b` is already declared at .*/b.crn:1"),
        ("fn $0f() { 1 }\nfn g() { 2 }", "g", "function `g` is already declared"),
        ("exports { $0a = 1  b = 2 }", "b", "export `b` is already declared"),
        (MODULES, "other", "`other` is already declared"),
        (MODULES.replace("$0", "").replace("{ size", "{ $0size"), "inner", "`inner` is already declared"),
        ("let $0a = 1\nlet a = 2", "b", "more than once"),
        ("let $0a = 1\nacme.net.Host { let b = 2  port = a }", "b", "main.crn:2 would be captured by the local `b`"),
        ("let $0a = 1\nlet c = if false { let b = 2  a } else { 1 }", "b", "captured by the local"),
        ("let b = 1\nacme.net.Host { let $0a = 2  port = b }", "b", "would capture the use of the binding `b`"),
        ("fn f(a, b) { let $0c = 1  a + b }", "a", "would capture the use of the local `a`"),
        ("fn f($0a, b) { 1 }", "b", "is repeated"),
        ("let $0a = 1\nacme.net.Lan { mode = open }", "open", "main.crn:2 .* hides the enum value"),
        ("let $0a = 1\nother.net.Lan { mode = open }", "open", "would hide the enum value"),
        ("let $0a = 1\nacme.net.Lan { mode = acme.net.Mode.open }", "acme", "would hide the enum value"),
        ("acme.net.Lan { let $0a = 1  mode = open }", "open", "hides the enum value"),
        ("let $0f = join('-')\nlet x = f(['a'])", "length", "captured by the built-in `length`"),
        ("let $0f = join('-')\nfn g(a) { a }\nlet x = f(['a'])", "g", "captured by the function `g`"),
        ("fn $0f() { 1 }", "join", "is a built-in function"),
        ("type $0Port = Int", "port", "must start with a capital"),
        ("let $0m = use { source = './m' }\nm { }\n#- /m/main.crn\nattributes { a = 1 }", "exports", "keyword"),
        ("let $0m = use { source = './m' }\nlet i = m { }\n#- /m/main.crn\nattributes { a = 1 }", "use", "keyword"),
        ("let i = a {}\nlet key = 'out'\nlet x = i[key]" + MODULES, "fresh", "would get an error"),
        ("let i = a {}\nfn f(m) { m.out }\nlet x = f(i)" + MODULES, "fresh", "would get an error"),
        (
            "let i = a {}\nlet j = b {}\nfor (_, m) in [i, j] { acme.net.Host { note = m.out } }" + MODULES,
            "fresh",
            "more than one module",
        ),
        ("let i = a {}\nlet key = 'out'\nacme.net.Host { note = i[key] ?? 'none' }" + MODULES, "fresh", "differently"),
        ("let $0a = 1\n= = a", "b", "syntax error hides"),
        ("let a = tc$0p", "b", "not declared"),
        ("let a = jo$0in('', [])", "b", "not declared"),
        ("acme.net.Lan { ci$0dr = '' }", "b", "Only a name"),
    ],
)
def test_refusal(tmp_path, text, new, reason):
    with pytest.raises(RefusedError, match=reason):
        renamed(opened(tmp_path, text), new)


@pytest.mark.parametrize(
    ("text", "new", "wanted"),
    [
        ("let $0a = 1\nfn b(b) { b }", "b", "let b = 1\nfn b(b) { b }"),
        ("let $0a = [1]\nlet n = length(a)", "length", "let length = [1]\nlet n = length(length)"),
        ("let b = 1\nacme.net.Host { let $0a = b  port = a }", "b", "let b = 1\nacme.net.Host { let b = b  port = b }"),
        ("let $0a = 1\nlet b = a", "type", "let type = 1\nlet b = type"),
        ("let $0a = 1\nlet b: String = a", "c", "let c = 1\nlet b: String = c"),
    ],
)
def test_a_name_that_only_looks_taken(tmp_path, text, new, wanted):
    assert renamed(opened(tmp_path, text), new) == {"main.crn": wanted + "\n"}


def test_the_same_name_changes_nothing(tmp_path):
    assert renamed(opened(tmp_path, "let $0a = 1"), "a") == {}


def test_prepare_gives_the_name_alone(tmp_path):
    made = opened(tmp_path, "let lan = acme.net.Lan {}\nlet a = lan$0.id")
    assert marked(made, [prepare(made.workspace, *made.cursor)]) == ["let a = «lan».id"]
