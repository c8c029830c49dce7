"""Depth is data, and what is past a limit gets one diagnostic."""

import pytest

from carina_analysis.semantics.model import limits
from tests.projects import project


def errors(tmp_path, text):
    return [d.code for d in project(tmp_path, text).report().diagnostics if d.severity == "error"]


def chain(first, link, length):
    """Each statement uses the one below it, so that checking the first needs them all."""
    return (
        "\n".join([link.replace("@", str(n)).replace("^", str(n - 1)) for n in range(length, 0, -1)] + [first]) + "\n"
    )


def test_a_long_chain_is_simply_checked(tmp_path):
    text = "awscc.ec2.Vpc { cidr_block = a10000 }\n" + chain("let a0 = 'nope'", "let a@ = a^", 10_000)
    assert errors(tmp_path, text) == ["constraint-violation"]


def test_a_long_chain_of_unknowns_stays_unknown(tmp_path):
    text = "awscc.ec2.Vpc { cidr_block = a2000 }\n" + chain("let a0 = env('A')", 'let a@ = "${a^}x"', 2000)
    assert [point.reason for point in project(tmp_path, text).report().unchecked] == ["external-input"]


@pytest.mark.parametrize(
    ("first", "link", "length"),
    [
        ("let a0 = 'ab'", 'let a@ = "${a^}${a^}"', 60),
        ("let a0 = [1]", "let a@ = [a^, a^]", 60),
        ("let a0 = [1]", "let a@ = concat(a^, a^)", 60),
        ("let a0 = [1]", "let a@ = flatten([a^, a^])", 60),
        ("let a0 = [1]", "let a@ = [a^]", 300),
        ("let a0 = trim(replace('a', 'aa', 'a'))", "let a@ = replace('a', a^, a^)", 10),
        ("let a0 = replace('a', 'b')", "let a@ = a^ >> a^", 60),
        ("fn f0() { 1 }", "fn f@() { max(f^(), f^()) }", 60),
        ("fn f0() { 1 }", "fn f@() { f^() }", 100),
        ("type T0 = Int", "type T@ = struct { a: T^, b: T^ }", 60),
    ],
)
def test_growth_is_refused_once(tmp_path, first, link, length):
    assert errors(tmp_path, chain(first, link, length)) == ["limit-exceeded"]


@pytest.mark.parametrize(
    "link", ["let a@ = if on { a^ } else { a^ }", "let a@ = a^ ?? a^", "let a@ = lookup(table, 'k', a^)"]
)
def test_choices_among_choices_do_not_multiply(tmp_path, link):
    text = "arguments { on: Bool  a0: String  table: map(String) }\nawscc.s3.Bucket { bucket_name = a200 }\n"
    assert errors(tmp_path, text + chain("", link, 200)) == []


def test_an_unknown_list_may_be_joined_with_itself_again_and_again(tmp_path):
    assert errors(tmp_path, chain("arguments { a0: list(Int) }", "let a@ = concat(a^, a^)", 60)) == []


def test_a_long_list_is_still_checked_in_every_part(tmp_path):
    lists = chain("let a0 = ['sg-0123abcd']", "let a@ = concat(a^, a^)", 11)
    use = "awscc.ec2.VpcEndpoint { vpc_id = 'vpc-0123abcd'  service_name = 's'  security_group_ids = concat(@, a11) }"
    assert "type-mismatch" not in errors(tmp_path / "fine", lists + use.replace("@", "[]"))
    assert "type-mismatch" in errors(tmp_path / "wrong", lists + use.replace("@", "[true]"))


def loops(count, rounds):
    loop = 'for (i, _) in rounds { awscc.s3.Bucket { bucket_name = "loop-@-${i}" } }\n'
    return f"let rounds = '{',' * (rounds - 1)}' |> split(',')\n" + "".join(
        loop.replace("@", str(n)) for n in range(count)
    )


def test_loops_that_pass_the_limit_only_together_are_refused_once_and_not_unrolled(tmp_path):
    refused = project(tmp_path, loops(120, 1_000))
    assert [(d.code, d.location.start.line) for d in refused.report().diagnostics] == [("limit-exceeded", 101)]
    analysis = refused.workspace.analysis(tmp_path)
    assert not any(analysis.facts(unit).declared for unit in analysis.index.units())


def test_loops_are_unrolled_once_an_edit_brings_them_within_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "INSTANCES", 250)
    edited, path = project(tmp_path, loops(3, 100)), tmp_path / "main.crn"
    assert [d.code for d in edited.report().diagnostics] == ["limit-exceeded"]
    edited.workspace.inputs.open(path, loops(2, 100))
    assert edited.report().diagnostics == []
    analysis = edited.workspace.analysis(tmp_path)
    assert sum(analysis.facts(unit).count for unit in analysis.index.units()) == 200
    edited.workspace.inputs.open(path, loops(2, 130))
    assert [d.code for d in edited.report().diagnostics] == ["limit-exceeded"]


def test_unions_within_unions_are_not_tried_in_every_combination(tmp_path):
    text = f"type T = list(T | Int) | list(T | Bool)\nlet a: T = {'[' * 60}'x'{']' * 60}\n"
    assert errors(tmp_path, text) == ["type-mismatch"]


def modules(depth, body):
    head = "arguments { s: String = '' }"
    files = [f"#- /m{n}/main.crn\n{head}\nlet m = use {{ source = '../m{n + 1}' }}\n{body}\n" for n in range(depth)]
    return f"let m = use {{ source = './m0' }}\nm {{}}\n{''.join(files)}#- /m{depth}/main.crn\n{head}\n"


@pytest.mark.parametrize(
    "body",
    [
        """m { s = "${s}a" }\nm { s = "${s}b" }""",
        """for x in [1, 2, 3] { m { s = "${s}${x}" } }""",
        "if true { m {} }\nif true { m {} }",
    ],
)
def test_modules_that_fan_out_are_counted_not_expanded(tmp_path, body):
    assert errors(tmp_path, modules(40, body)) == ["limit-exceeded"]


def test_modules_nest_up_to_the_limit(tmp_path):
    assert errors(tmp_path / "fine", modules(63, "m {}")) == []
    assert errors(tmp_path / "deep", modules(64, "m {}")) == ["limit-exceeded"]
