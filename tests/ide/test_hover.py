from textwrap import dedent

import pytest

from carina_analysis.ide.hover.hover import hover
from tests import acme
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
        ("acme.net.Host { lan = lan.i$0d }", ["lan.id: acme.net.Lan.Id (provider)", "✓ acme.net.Lan.Id: proven"]),
        ("acme.net.Lan { cidr = lan.ci$0dr }", ["lan.cidr: Ipv4Cidr = '10.0.0.0/16' (user)", "✓ Ipv4Cidr: proven"]),
        (
            "acme.net.Host { name = lan.la$0bel }",
            ["lan.label: String (provider)", "? String(pattern = '^[a-z]+$'): unchecked (after-apply)"],
        ),
        (
            "acme.net.Lan { cidr = up.ran$0ge }",
            ["up.range: String = '10.1.0.0/16'", "✓ Ipv4Cidr: value checked (upstream state)"],
        ),
        (
            "acme.net.Host { lan = m.i$0d }",
            ["m.id: String", "evidence: acme.net.Host.Id", "✗ acme.net.Lan.Id: identity-mismatch"],
        ),
        (
            "acme.net.Host { lan = unch$0ecked(m.id) }",
            ["unchecked(m.id): ?", "? acme.net.Lan.Id: unchecked (explicit)"],
        ),
        ("let a = lan.m$0tu", ["lan.mtu: Int (default)", "default: 1500"]),
        ("let a = lan.no$0te", ["lan.note: String (server)"]),
        ("acme.net.Host { port = 8$00 }", ["80: Int = 80", "✓ Int(min = 1, max = 65535): value checked"]),
        ("acme.net.Lan { mode = op$0en }", ["open: acme.net.Mode = 'OPEN'", "✓ acme.net.Mode: value checked"]),
        (
            "acme.net.Host { lans = $0[lan.id, 'x'] }",
            ["[lan.id, 'x']: list(acme.net.Lan.Id | String)", "✗ list(acme.net.Lan.Id): constraint-violation"],
        ),
        (
            "acme.net.Host { route { v$0ia = lan.id } }",
            ["via: acme.net.Lan.Id (required)", "✓ acme.net.Lan.Id: proven"],
        ),
        (
            "acme.net.Lan { ci$0dr = 'x' }",
            ["cidr: Ipv4Cidr (optional, create-only)", "✗ Ipv4Cidr: constraint-violation"],
        ),
        ("let si$0zes = [1, 2]", ["sizes: list(Int) = [1, 2]"]),
        ("let a = la$0n.id", ["lan: acme.net.Lan"]),
        ("for n in [1, 2] { acme.net.Host { port = $0n } }", ["n: Int", "✓ Int(min = 1, max = 65535): value checked"]),
        ("mod { si$0ze = 3 }", ["size: Int (default 2)", "✓ Int: value checked"]),
        ("let a: Po$0rt = 1", ["type Port = Int(min = 1)"]),
        ("acme.net.H$0ost {}", ["acme.net.Host"]),
        ("let a = gh$0ost.net.Thing {}", ["ghost.net.Thing: ? (no-schema)"]),
        (
            "let a = acme.net.Host {\n  lan = lan.i$0d\n  note = lan.\n}",
            ["lan.id: acme.net.Lan.Id (provider)", "? acme.net.Lan.Id: unchecked (syntax error)"],
        ),
    ],
)
def test_first_block(ask, text, lines):
    assert ask(text).plain.split("\n\n")[0].split("\n") == lines


def test_a_call_shows_its_signature_and_its_verdict(ask):
    blocks = ask("acme.net.Host { name = twi$0ce('a') }").plain.split("\n\n")
    assert blocks == [
        "fn twice(text: String, times?: ?) -> String",
        "twice('a'): String = 'aa'\n✓ String(pattern = '^[a-z]+$'): value checked",
    ]
    text = ask("acme.net.Host { port = ['a'] |> jo$0in('-') }").plain
    assert text.startswith("fn join(separator: String") and text.endswith(": type-mismatch")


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
