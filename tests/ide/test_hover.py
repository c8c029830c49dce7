from textwrap import dedent

import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.typesystem.types import Reason
from carina_analysis.workspace.reports import REMEDIES
from tests import acme
from tests.ide.marks import opened
from tests.projects import project

OTHERS = f"""
#- /others.crn
let lan = acme.net.Lan {{ cidr = '10.0.0.0/16' }}
let up = upstream_state {{ source = './up' }}
let mod = use {{ source = './mod' }}
let m = mod {{}}
fn twice(text: String, times = 2): String {{ "${{text}}${{text}}" }}
type Port = Int(min = 1)
#- /mod/main.crn
arguments {{ size: Int {{ description = 'How *many*'  default = 2 }} }}
let host = acme.net.Host {{}}
attributes {{ id: String = host.id }}
#- /up/main.crn
exports {{ range: String = '' }}
#- /up/carina.state.json
{acme.state(exports={"range": "10.1.0.0/16"})}
"""


@pytest.fixture
def ask(tmp_path):
    def run(text):
        made = project(tmp_path, dedent(text) + OTHERS + acme.files())
        return hover(made.workspace, *made.cursor)

    return run


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "acme.net.Host { lan = lan.i$0d }",
            [
                "lan.id: acme.net.Lan.Id (set by the provider)",
                "✓ Fits `acme.net.Lan.Id`, whatever the value: proven by its type.",
            ],
        ),
        (
            "acme.net.Lan { cidr = lan.ci$0dr }",
            [
                "lan.cidr: Ipv4Cidr = '10.0.0.0/16' (as configured)",
                "✓ Fits `Ipv4Cidr`, whatever the value: proven by its type.",
            ],
        ),
        (
            "acme.net.Host { name = lan.la$0bel }",
            [
                "lan.label: String (set by the provider)",
                f"? Must fit `String`, but is unchecked (`after-apply`). {REMEDIES[Reason.AFTER_APPLY]}",
            ],
        ),
        (
            "acme.net.Lan { cidr = up.ran$0ge }",
            ["up.range: String = '10.1.0.0/16'", "✓ Fits `Ipv4Cidr`: value checked, read from the upstream state."],
        ),
        (
            "acme.net.Host { lan = m.i$0d }",
            [
                "m.id: String",
                "evidence: acme.net.Host.Id",
                "✗ Not accepted as `acme.net.Lan.Id` (`identity-mismatch`).",
            ],
        ),
        (
            "acme.net.Host { lan = unch$0ecked(m.id) }",
            ["fn unchecked(value: A) -> ?"],
        ),
        ("let a = lan.m$0tu", ["lan.mtu: Int (left to its default)", "default: 1500"]),
        ("let a = lan.no$0te", ["lan.note: String (left for the server to choose)"]),
        ("acme.net.Host { port = 8$00 }", ["80: Int", "✓ Fits `Int(min = 1, max = 65535)`: value checked."]),
        ("acme.net.Lan { mode = op$0en }", ["open: acme.net.Mode = 'OPEN'", "✓ Fits `acme.net.Mode`: value checked."]),
        (
            "acme.net.Host { lans = $0[lan.id, 'x'] }",
            [
                "[lan.id, 'x']: list(acme.net.Lan.Id | String)",
                "✗ Not accepted as `list(acme.net.Lan.Id)` (`constraint-violation`).",
            ],
        ),
        (
            "acme.net.Host { route { v$0ia = lan.id } }",
            ["via: acme.net.Lan.Id (required)", "✓ Fits this type, whatever the value: proven by its type."],
        ),
        (
            "acme.net.Lan { ci$0dr = 'x' }",
            ["cidr: Ipv4Cidr (optional, create-only)", "✗ Not accepted as this type (`constraint-violation`)."],
        ),
        ("exports { a = lan.i$0d }", ["lan.id: acme.net.Lan.Id (set by the provider)", "✓ Any value fits here."]),
        ("let si$0zes = [1, 2]", ["sizes: list(Int) = [1, 2]"]),
        ("let a = la$0n.id", ["lan: acme.net.Lan"]),
        (
            "for n in [1, 2] { acme.net.Host { port = $0n } }",
            ["n: Int", "✓ Fits `Int(min = 1, max = 65535)`: value checked."],
        ),
        ("mod { si$0ze = 3 }", ["size: Int (default 2)", "✓ Fits this type: value checked."]),
        ("let a: Po$0rt = 1", ["type Port = Int(min = 1)"]),
        ("acme.net.H$0ost {}", ["acme.net.Host"]),
        ("let a = gh$0ost.net.Thing {}", ["ghost.net.Thing: ? (no-schema)"]),
        (
            "let a = acme.net.Host {\n  lan = lan.i$0d\n  note = lan.\n}",
            [
                "lan.id: acme.net.Lan.Id (set by the provider)",
                "? Must fit `acme.net.Lan.Id`, but is unchecked (syntax error). This code is not evaluated.",
            ],
        ),
    ],
)
def test_the_type_and_then_the_verdict(ask, text, lines):
    shown = [line for line in ask(text).plain.split("\n") if line]
    start = shown.index(lines[0])
    assert shown[start : start + len(lines)] == lines


def test_a_call_shows_its_signature_and_its_verdict(ask):
    blocks = ask("acme.net.Host { name = twi$0ce('a') }").plain.split("\n\n")
    assert blocks == [
        "fn twice(text: String, times?: ?) -> String",
        "twice('a'): String = 'aa'",
        "✓ Fits `String`: value checked.",
        "Format: one or more of `a-z`.",
    ]
    text = ask("acme.net.Host { port = ['a'] |> jo$0in('-') }").plain
    assert text.startswith("fn join(separator: String") and text.endswith("(`type-mismatch`).")


def test_a_question_mark_says_what_would_resolve_it(ask):
    assert "checked once the state has it" in ask("acme.net.Host { name = lan.la$0bel }").plain


def test_the_source_of_a_schema_is_named(ask):
    assert "acme.json" in ask("acme.net.Lan { no$0te = 'a' }").plain


@pytest.mark.parametrize(
    "text",
    [
        "let a = sec$0ret('hunter2')",
        "let a = secret('hun$0ter2')",
        "let a = 'hunter2' |> sec$0ret()",
        "let $0a = { b = secret('hunter2') }",
        "let a = $0{ b = secret('hunter2') }",
        "let a = secret('hunter2')\nlet $0b = \"x${a}\"",
        "let $0a = secret({ hunter2 = 1 })",
    ],
)
def test_a_secret_is_never_shown(ask, text):
    shown = ask(text).plain
    assert "Secret(" in shown or "(secret)" in shown
    assert "hunter2" not in shown


def test_text_stays_text_in_markdown(ask):
    assert "How \\*many\\*" in ask("mod { si$0ze = 3 }").markdown
    assert ask("let $0a = '```'").markdown == "````carina\na: String = '```'\n````"


def test_comments_have_no_hover(ask):
    assert ask("let a = [1, # la$0n\n 2]") is None


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        ("acme.net.Host { tags = { po$0rt = 'a' } }", "String", "65535"),
        ("let port = 'a'\nacme.net.Host { note = po$0rt }", "String", "65535"),
        ("let join = 1\nlet a = jo$0in", "Int", "separator"),
        ("exports { a: ma$0p(String) = {} }", "map(String)", "collection"),
        ("acme.net.Host { tags = { prov$0ider = 'a' } }", "String", "Configures"),
        ("let n = 'a'\nacme.net.Host { let n = 1  port = $0n }", "Int", "'a'"),
        ("acme.net.Host { note = 'us-e$0ast-1' }", "String", "Virginia"),
    ],
)
def test_hover_resolves_the_name(tmp_path, text, said, unsaid):
    made = opened(tmp_path, text)
    found = hover(made.workspace, *made.cursor).plain
    assert said in found
    assert unsaid not in found


CALLED = "let m = use { source = './m' }\nm { text = 'abc' }\n#- /m/main.crn\narguments { text: String }\n"


@pytest.mark.parametrize(
    ("text", "last", "is_hinted"),
    [
        (
            "fn sub(net: String) { cidr_subnet($0net, 8, 1) }\nlet a = sub(env('X'))",
            "here. Each call is checked",
            False,
        ),
        ("fn sub(net: String) { cidr_subnet($0net, 8, 1) }", "(`parameter`)", True),
        ("let a = if false { acme.net.Lan { cidr = $0env('X') } }", "(dead code)", False),
        ("acme.net.Lan {\n  cidr = $0env('X')\n  note =\n}", "(syntax error)", False),
        (CALLED + "acme.net.Host { name = $0text }", "here. Each call is checked", False),
        (CALLED + "acme.net.Host { name = $0env('X') }", "(`external-input`)", True),
        (CALLED.replace("m { text = 'abc' }", "") + "acme.net.Host { name = $0text }", "(`parameter`)", True),
    ],
)
def test_hover_and_the_unchecked_points_agree(tmp_path, text, last, is_hinted):
    made = opened(tmp_path, text)
    made.report()
    shown = hover(made.workspace, *made.cursor).plain
    assert f"is unchecked {last}" in shown and "✓" not in shown
    position = made.workspace.document(made.cursor[0]).position(made.cursor[1])
    assert (
        position in [point.location.start for point in made.workspace.reporter.unchecked(made.cursor[0])]
    ) == is_hinted


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("backend s3 { buc$0ket = 'b'  key = 'k' }", "The bucket that holds the state."),
        ("let u = use { sou$0rce = './mod' }", "A directory, relative to this file."),
        ("let w = wait lan { unt$0il = lan.label == 'a' }", "An attribute of the target"),
        ("acme.net.Host { directives { force_$0delete = true } }", "even if it is not empty"),
        ("moved { fr$0om = acme.net.Lan 'a'  to = acme.net.Lan 'lan' }", "name in the state"),
        ("provider acme { sou$0rce = 'x' }", "plugin comes from"),
        ("arguments { a: Int { defa$0ult = 1 } }", "if a call gives none"),
        ("arguments { a: String { validation { condi$0tion = len(a) > 1 } } }", "must be true"),
        ("arguments { a: String }\nrequire l$0en(a) > 1, 'short'", "fn len(value:"),
        ("let a = unch$0ecked(1)", "fn unchecked(value: A) -> ?"),
    ],
)
def test_the_keys_and_functions_of_carina_itself_are_described(ask, text, said):
    assert said in ask(text).plain


@pytest.mark.parametrize(
    "text", ["mod { si$0ze = 3 }", "arguments { si$0ze: Int { description = 'How *many*'  default = 2 } }"]
)
def test_an_argument_shows_its_description_and_default(ask, text):
    assert ask(text).plain.startswith("How *many*\n\nsize: Int (default 2)")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("arguments { size: Int { description = 'How many' } }\nlet a = si$0ze", "How many\n\nsize: Int"),
        ("arguments { size: Int { description = 'How many' } }\nfn f(size: Int) { si$0ze }", "size: Int"),
        ("arguments { zo$0nes: list(String) = ['a', 'b'] }", "zones: list(String) (default ['a', 'b'])"),
        ("arguments { ke$0ys: list(String) = [secret('hunter2')] }", "keys: list(String) (optional)"),
    ],
)
def test_an_argument_in_its_own_module(ask, text, start):
    assert ask(text).plain.startswith(start)


@pytest.mark.parametrize("text", ["acme.net.Lan { mo$0de = open }", "acme.net.Lan { mode = op$0en }"])
def test_an_enum_shows_its_members(ask, text):
    assert "Values: `open`, " in ask(text).plain


@pytest.mark.parametrize(
    "text", ["exports { $0b: Code = a }", "exports { b: Code = $0a }", "exports { b: Co$0de = a }", "let b = $0a"]
)
def test_a_pattern_is_printed_once(ask, text):
    declared = "type Code = String(pattern = '^(ab|cd)$')\narguments { a: Code }\n"
    assert ask(declared + text).plain.count("(ab|cd)") == 1
