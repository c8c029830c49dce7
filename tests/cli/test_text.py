import pytest

from carina_server.cli.formats.excerpts import SourceLine, excerpt
from tests.cli.support import BAD_CIDR, UNKNOWN_CIDR, WARNING


def drawn(marked_line, encoding="utf-8", hidden=()):
    """The range is written between « and »."""
    start, end = marked_line.index("«"), marked_line.index("»") - 1
    shown = excerpt(SourceLine(marked_line.replace("«", "").replace("»", ""), hidden), range(start, end), encoding)
    return shown.text, shown.indent, shown.width


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a = «b»", ("a = b", 4, 1)),
        ("\ta =\t«bc»", ("    a =    bc", 11, 2)),
        ("'日本' «'語😀'» x", ("'日本' '語😀' x", 7, 6)),
        ("e\u0301 «b»", ("e\u0301 b", 2, 1)),
        ("\x1b[2J\u202e «b»", ("\\x1b[2J\\u202e b", 14, 1)),
        ("a =«»", ("a =", 3, 1)),
    ],
)
def test_carets_line_up(line, expected):
    assert drawn(line) == expected


def test_carets_line_up_under_what_the_encoding_lacks():
    assert drawn("é日 «b»", "latin-1") == ("é\\u65e5 b", 8, 1)


def test_a_long_line_is_cut_around_the_range():
    assert drawn("a" * 9000 + "«XY»" + "b" * 9000) == ("..." + "a" * 40 + "XY" + "b" * 68 + "...", 43, 2)
    assert drawn("«" + "a" * 9000 + "»") == ("a" * 110 + "...", 0, 110)
    assert drawn("a" * 9000 + "«X»") == ("..." + "a" * 109 + "X", 112, 1)


def test_a_mask_does_not_tell_the_length():
    assert drawn("f(abcdefg) «x»", hidden=[range(2, 9)]) == ("f(***) x", 7, 1)
    assert drawn("f(abc«de»fg)", hidden=[range(2, 9)]) == ("f(***)", 2, 3)
    assert drawn("a" * 500 + "«b»" + "a" * 500, hidden=[range(1001)]) == ("...***...", 3, 3)


def test_a_finding_has_its_place_excerpt_and_notes(check):
    lines = check("let range = 'wide'\n" + BAD_CIDR.replace("'wide'", "range")).out.splitlines()
    assert lines[0].startswith("error[constraint-violation]: ")
    assert lines[1:6] == [
        "  --> main.crn:3:16",
        " 3 |   cidr_block = range",
        "   |                ^^^^^",
        "   = main.crn:1:5: `range` is defined here",
        "",
    ]


def test_a_range_of_several_lines_is_marked_to_the_end_of_its_first(check):
    assert " 2 |   cidr_block = [1,\n   |                ^^^\n" in check(BAD_CIDR.replace("'wide'", "[1,\n2]")).out


def test_the_summary_counts_findings_and_flows(check):
    last = check(BAD_CIDR + UNKNOWN_CIDR + WARNING + "let aB = 1\nlet cD = 2\n").out.splitlines()[-1]
    assert last == "1 error, 1 warning, 5 suggestions; 1 flow checked, 1 unchecked (--unchecked lists them)"


def test_unchecked_points_are_listed_on_request(check):
    assert "external-input" not in check(UNKNOWN_CIDR).out
    assert check(UNKNOWN_CIDR, "--unchecked").out.splitlines()[:5] == [
        "?[external-input]: not checked against Ipv4Cidr",
        "  --> main.crn:2:16",
        " 2 |   cidr_block = env('RANGE')",
        "   |                ^^^^^^^^^^^^",
        "   = The value comes from `env` or `decrypt`, which only Carina evaluates.",
    ]


def test_control_characters_and_markup_stay_text(check):
    out = check(BAD_CIDR.replace("wide", "\x1b]0;x\x07\x9b[red]:smile:\u202e")).out
    assert "cidr_block = '\\x1b]0;x\\x07\\x9b[red]:smile:\\u202e'" in out
    assert all(line.isprintable() for line in out.split("\n"))


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize(
    "text",
    [
        "awscc.ec2.Vpc { cidr_block = secret('hunter2') }",
        "awscc.ec2.Vpc { cidr_block = 'hunter2' |> secret() }",
        "awscc.ec2.Vpc { cidr_block = 'hunter2' |> trim() |> secret() }",
        "awscc.ec2.Vpc { cidr_block = 'hunter2'\n  |> secret() }",
        "let aB = { a = secret('hunter2'), b = secret('hunter2') }",
        "fn hide(a, b) { secret(b) }\nlet aB = hide(1, 'hunter2')\nlet cD = 'hunter2' |> hide(1)",
        "fn hide(a = 'hunter2', b) { secret(a) }",
        "arguments { range: Strin { default = 'hunter2' } }\nlet a = secret(range)",
        "let m = use { source = './m' }\nm { range = 'hunter2' }\n"
        "#- m/main.crn\narguments { range: String }\nawscc.ec2.Vpc { cidr_block = secret(range) }",
        "let a = secret({\n  key = 'hunter2 ${}'\n})",
        "let a = secret(<<EOT\nhunter2 ${nobody.knows}\nEOT\n)",
        "let aB = 'hunter2'\n#- other.crn\nlet c = aB\nlet d = secret(c)",
        "let aB = { key = 'hunter2' }\nlet c = secret(aB.key)",
        "let a = secret('hunter2",
        "let a = secret('hunter2'",
        "let a = secret('x' 'hunter2')",
        "let a = secret(hunter2",
        "let a = 'hunter2' |> secret(",
        "let aB = secret(hunter2)",
        "fn key(aB) { let cD = 'hunter2'  [cD, nobody.knows] }\nlet a = secret(key(1))",
        "let aB = awscc.ec2.Vpc { tags = { a = 'hunter2' } }\nlet c = secret(aB.tags)",
        "for aB in ['hunter2', nobody.knows] {\n  awscc.ec2.Vpc { cidr_block = secret(aB) }\n}",
        "let aB: Secret(String) = 'hunter2'",
        "let aB = secret({ hunter2 = 1 })",
        "let v = awscc.ec2.Vpc {}\nlet aB = wait v { until = v.vpc_id == secret('hunter2') }",
    ],
)
def test_a_secret_is_never_printed(check, text, form):
    outcome = check(text, "--format", form, "--unchecked", "--strict")
    assert "main.crn" in outcome.out
    assert "hunter" not in outcome.out + outcome.err


def test_only_the_secret_is_masked(check):
    assert (
        "let aB = ['secret(plain)', secret(***), 'after']"
        in check("let aB = ['secret(plain)', secret('x'), 'after']").out
    )
