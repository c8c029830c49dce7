"""Formats, enum spellings, patterns, equality and who may build the checker's results."""

import ast
from pathlib import Path

import pytest

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.enums import read_text, read_word
from carina_analysis.typesystem.equality import equal
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.formats import FORMAT_TYPES
from carina_analysis.typesystem.identity import Identity
from carina_analysis.typesystem.member import member
from carina_analysis.typesystem.patterns import pattern_matches, pattern_problem
from carina_analysis.typesystem.resolution import discharge
from carina_analysis.typesystem.verdicts import PROVEN

FORMATS = {
    "Ipv4Address": (["10.0.0.001"], ["10.0.0", "10.0.0.256", "10.0.0.\u0661"]),
    "Ipv4Cidr": (["10.0.0.1/8", "0.0.0.0/0"], ["10.0.0.0", "10.0.0.0/33", "10.0.0.0/"]),
    "Ipv6Address": (["::", "1:2:3:4:5:6:7:8"], ["1::2::3", "::ffff:1.2.3.4", "1:2", ":::"]),
    "Ipv6Cidr": (["::/0"], ["::/129", "::"]),
    "Email": (["a@b.c"], ["@b.c", "a@b", "a@@b.c"]),
    "HttpsUrl": (["https://a.b/c@d"], ["http://a.b", "https://", "https://u@a.b"]),
    "DomainName": (["a-b.c."], ["a", "-a.b", "*.a.b", "a" * 64 + ".b"]),
    "WildcardDomainName": (["*.a.b", "a.b"], ["a.*.b"]),
    "HttpResponseStatusCode": (["503"], ["302", "2000"]),
    "RedirectProtocol": (["#{protocol}"], ["http"]),
    "RedirectPort": (["65535", "#{port}"], ["0", "080", "+1"]),
    "RedirectHost": (["a.#{host}"], ["", "#{path}"]),
    "RedirectPath": (["/#{path}"], ["a", "/#{query}", "/#{path"]),
    "RedirectQuery": (["", "#{query}"], ["#{other}", "a" * 129]),
    "PositiveInt": ([1], [0]),
}


@pytest.mark.parametrize("name", FORMAT_TYPES)
def test_format(name):
    good, bad = FORMATS[name]
    taken = [
        x for x in good + bad if member(v.Text(x) if isinstance(x, str) else v.Integer(x), FORMAT_TYPES[name]) == PROVEN
    ]
    assert taken == good


KIND = t.Enum(
    Identity.parse("a.vpn.Kind"),
    ("BareMetal", "ipsec.1", "v1.2", "a-b"),
    (("BareMetal", "bare_metal"), ("ipsec.1", "ipsec_1")),
)


@pytest.mark.parametrize(
    ("written", "as_word", "as_text"),
    [
        ("bare_metal", "BareMetal", "BareMetal"),
        ("Kind.BARE_METAL", "BareMetal", "BareMetal"),
        ("BareMetal", None, "BareMetal"),
        ("a.vpn.Kind.ipsec_1", "ipsec.1", "ipsec.1"),
        ("a.vpn.Kind.ipsec.1", None, "ipsec.1"),
        ("a.vpn.Kind.v1.2", "v1.2", "v1.2"),
        ("a_b", "a-b", "a-b"),
        ("b.vpn.Kind.a_b", None, None),
    ],
)
def test_enum_spelling(written, as_word, as_text):
    assert (read_word(KIND, written), read_text(KIND, written)) == (as_word, as_text)


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^[\u0041-\u005A]$", "B", "b"),
        (r"^[\uD800\uDC00-\uDBFF\uDFFF]$", "\U0001f600", "a"),
        (r"^a\Z", "a", "a\n"),
        (r"^a{1,2048}$", "a" * 1500, ""),
        (r"^a+{1,255}$", "aa", "b"),
        (r"^\w$", "a", "€"),
        (r"^[\d.]\D\b", "1a", "\u0661a"),
        (r"^a\B", "ab", "a€"),
        (r"^(-?)P(?=\d|T\d).*$", "-PT1", "-PT"),
        (r"^\w{1,255}$", "a", "a b"),
        (r"^\d\S$", "1é", "1\u3000"),
        (r"^[^\W_]+$", "a1", "a_"),
        (r"^\p{ASCII}+$", "a", "é"),
        (r"^[a-z&&[^b]]$", "a", "b"),
        (r"^[a-z.]*(?<!\.)$", "a.b", "a."),
        (r"^(?!aws:)(?=.{2,4}$).*$", "ab", "aws:"),
        (r"^[a-z](?!.*--)[a-z-]*$|^(?![0-8])\d$", "9", "a--b"),
        (r"^a(?![\s\S])", "a", "a\n"),
    ],
)
def test_pattern_dialect(pattern, good, bad):
    assert pattern_problem(pattern) is None
    assert pattern_matches(pattern, good) and not pattern_matches(pattern, bad)


@pytest.mark.parametrize("pattern", ["^a+(?!b)", "a(?=b)", "^(?!a)*b", "^(?=a", "(?i)^(?!a)b|c", "^(a(?<!b))+$", "("])
def test_a_pattern_that_cannot_be_rewritten_decides_nothing(pattern):
    assert pattern_problem(pattern)
    assert pattern_matches(pattern, "ab") is None


def test_a_letter_on_which_releases_of_carina_disagree_decides_nothing():
    assert pattern_matches(r"^\w+$", "café") is None
    assert pattern_matches(r"^\p{L}+$", "café") is True


def raw(plain):
    if isinstance(plain, list):
        return v.Value(v.items(map(raw, plain)))
    if isinstance(plain, dict):
        return v.Value(v.entries({name: raw(part) for name, part in plain.items()}))
    return v.Value({str: v.Text, int: v.Integer, float: v.Real, bool: v.Boolean}[type(plain)](plain))


@pytest.mark.parametrize(
    ("first", "second", "type_", "same"),
    [
        ("bare_metal", "BareMetal", KIND, True),
        ("bare_metal", "BareMetal", t.STRING, False),
        (1, 1.0, t.FLOAT, True),
        (1, 1.0, t.ANY, False),
        (1, True, t.ANY, False),
        ([1, 2], [2, 1], t.List(t.INT), False),
        ([1, 2, 2], [2, 1, 2], t.List(t.INT, ordered=False), True),
        ([1, 1, 2], [2, 1, 2], t.List(t.INT, ordered=False), False),
        ("a", ["a"], t.Union((t.STRING, t.List(t.STRING))), True),
        ({"on": False}, {}, t.Struct((t.Field("on", t.BOOL),)), True),
        ({"on": False}, {}, t.Map(t.STRING, t.BOOL), False),
    ],
)
def test_equality_is_led_by_the_type(first, second, type_, same):
    assert equal(raw(first), raw(second), type_) == same


def test_an_unknown_equals_nothing():
    value = v.unknown(t.Reason.AFTER_APPLY)
    assert not equal(value, value, t.STRING)


class Supplying:
    def __init__(self, value):
        self.value = value

    def supply(self, reference, type_):
        return self.value


def test_resolving_runs_the_obligations():
    pending = v.Value(v.Unknown(t.Reason.AFTER_APPLY, v.Reference(("lan",), ("cidr",))))
    checked = flow(v.Value(v.items([pending])), t.List(FORMAT_TYPES["Ipv4Cidr"]), (3, 9))
    (obligation,) = checked.obligations
    good, bad, absent = (discharge(obligation, Supplying(value)) for value in (raw("10.0.0.0/8"), raw("x"), None))
    assert not good.findings and not good.obligations
    assert [(finding.code, finding.place.span) for finding in bad.findings] == [("constraint-violation", (3, 9))]
    assert absent.obligations == checked.obligations


@pytest.mark.parametrize(
    ("result", "builder"), [("Checked", ("flow.py", "_Flow")), ("Resolved", ("resolution.py", "resolve"))]
)
def test_nobody_forges_a_result(result, builder):
    root, builders = Path(__file__).parents[2], set()
    for file in [*root.glob("analysis/**/*.py"), *root.glob("server/**/*.py")]:
        module = ast.parse(file.read_text(encoding="utf-8"))
        for owner in module.body:
            for node in ast.walk(owner):
                called = (
                    [node.func] if isinstance(node, ast.Call) else node.bases if isinstance(node, ast.ClassDef) else []
                )
                mapped = node.args[:1] if isinstance(node, ast.Call) and ast.unparse(node.func) == "map" else []
                renamed = isinstance(node, ast.alias) and node.name == result and node.asname
                if renamed or any(ast.unparse(name).split(".")[-1] == result for name in called + mapped):
                    builders.add((file.name, getattr(owner, "name", "")))
    assert builders == {builder}
