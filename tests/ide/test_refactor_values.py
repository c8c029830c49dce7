"""Extracting and inlining values."""

import pytest

from carina_analysis.ide.rewrites import RefusedError
from tests.ide.applying import apply, outcome
from tests.ide.refactoring import refactored, selected

HOSTS = """
# The first.
let a = acme.net.Host {
  note = 'sha$0red'
}

let b = acme.net.Host {
  note = 'shared'
}
#- /other.crn
let c = acme.net.Host {
  note = upper('shared')
}
"""
MODULE = """
let m = use { source = './m' }
let one = m { size = 1 }
#- /m/main.crn
arguments {
  size: Int
}

let suffix = 'x'

let lan = acme.net.Lan {
  cidr = %s
}
"""


def test_a_repeated_value_goes_into_one_let(tmp_path):
    made, offers = selected(tmp_path, HOSTS)
    apply(made)
    texts = refactored(made, offers, "wherever")
    assert texts["main.crn"].startswith(
        "let note = 'shared'\n\n# The first.\nlet a = acme.net.Host {\n  note = note\n}"
    )
    assert texts["main.crn"].count("shared") == 1
    assert "upper(note)" in texts["other.crn"]
    assert outcome(made) == []


def test_one_of_the_repeats_can_go_alone(tmp_path):
    texts = refactored(*selected(tmp_path, HOSTS), "only this", "greeting")
    assert list(texts) == ["main.crn"]
    assert "note = greeting\n" in texts["main.crn"]
    assert "note = 'shared'\n" in texts["main.crn"]


@pytest.mark.parametrize(("name", "reason"), [("b", "already in use"), ("1x", "not a name"), ("true", "is a value")])
def test_a_bad_name_is_refused(tmp_path, name, reason):
    with pytest.raises(RefusedError, match=reason):
        refactored(*selected(tmp_path, HOSTS), "wherever", name)


@pytest.mark.parametrize(
    "text",
    [
        "let h = for x in ['a'] { acme.net.Host { note = «upper(x)» } }",
        "fn f(x: String) { «'a'» }",
        "let h = acme.net.H$0ost { note = 'a' }",
        "let h = acme.net.Host «{ note = 'a' }»",
        "let a = '$0a'",
    ],
)
def test_what_cannot_stand_at_the_top_level_is_not_offered(tmp_path, text):
    assert [each.title for each in selected(tmp_path, text)[1]() if "Extract the value" in each.title] == []


def test_a_repeat_that_means_a_local_stays(tmp_path):
    text = "let x = 'a'\nlet h = acme.net.Host { note = «upper(x)» }\n"
    _, offers = selected(tmp_path, text + "let g = for x in ['b'] { acme.net.Host { note = upper(x) } }")
    assert not any("repeated" in each.title for each in offers())


def test_a_value_of_a_module_becomes_an_argument(tmp_path):
    made, offers = selected(tmp_path, MODULE % "«'10.0.0.0/16'»")
    apply(made)
    text = refactored(made, offers, "argument")["m/main.crn"]
    assert "  size: Int\n  cidr: Ipv4Cidr = '10.0.0.0/16'\n}" in text
    assert "cidr = cidr" in text
    assert outcome(made) == []


def test_a_default_cannot_use_a_let(tmp_path):
    with pytest.raises(RefusedError, match="`suffix` is none"):
        refactored(*selected(tmp_path, MODULE % "«replace('y', suffix, '10.0.0.0/16')»"), "argument")


INLINED = {
    "at its let": ("let n$0 = 'a'", "n", "'a'"),
    "at a use": ("let n = 'a'", "upper(n$0)", "upper('a')"),
    "into a string": ("let n$0 = 'a'", '"${n}-b"', '"a-b"'),
    "a text that a string would misread": ("let n$0 = 'a\"$'", '"${n}{b}"', """"${'a"$'}{b}\""""),
    "an entry of a map": ("let n$0 = { a = { b = 'c' } }", "n.a.b", "'c'"),
    "a pipe under a subscript": ("let n$0 = 'a-b' |> split('-')", "n[0]", "('a-b' |> split('-'))[0]"),
    "a local": ("", "if true { let n$0 = 'a' upper(n) } else { 'b' }", "if true { upper('a') } else { 'b' }"),
}


@pytest.mark.parametrize(("let", "use", "result"), INLINED.values(), ids=INLINED)
def test_inlining(tmp_path, let, use, result):
    made, offers = selected(tmp_path, f"# Why.\n{let}\nlet h = acme.net.Host {{ note =  {use} }}\n")
    apply(made, version=21)
    text = refactored(made, offers, "Inline")["main.crn"]
    assert text.replace("\n\n", "\n") == f"# Why.\nlet h = acme.net.Host {{ note =  {result} }}\n"
    assert outcome(made) == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("let x = 'a'\nlet n$0 = upper(x)\nlet h = for x in ['b'] { acme.net.Host { note = n } }", "means something"),
        ("let n$0 = 'a'", "Nothing uses"),
        ("let n$0 = {\na = 'a'\n# Why.\nb = 'b'\n}\nlet h = acme.net.Host { note = n.a }", "would be lost"),
        ("let n$0 = join('-')\nlet h = acme.net.Host { note = n(['a']) }", "only a name can be called"),
        ("let n$0 = 'a'\nlet g = acme.net.Host { note = n }\nlet h = acme.net.Host { note = = n }", "syntax error"),
    ],
)
def test_inlining_is_refused(tmp_path, text, reason):
    with pytest.raises(RefusedError, match=reason):
        refactored(*selected(tmp_path, text), "Inline")


def test_the_backend_keeps_a_value_that_is_repeated_elsewhere(tmp_path):
    text = HOSTS + "#- /backend.crn\nbackend s3 {\n  bucket = 'state'\n  key    = 'shared'\n}\n"
    assert sorted(refactored(*selected(tmp_path, text), "wherever")) == ["main.crn", "other.crn"]


def test_the_backend_is_not_parted_from_its_value(tmp_path):
    text = "let key$0 = 'dev'\nbackend s3 {\n  bucket = 'state'\n  key    = key\n}\n"
    with pytest.raises(RefusedError, match="`key` in the same file"):
        refactored(*selected(tmp_path, text), "new file")


def test_the_version_of_a_provider_stays_a_literal(tmp_path):
    _, offers = selected(tmp_path, "provider acme {\n  version = '~0$0.4'\n}\n")
    assert [each.title for each in offers() if "Extract" in each.title] == []


def test_a_variable_that_only_a_branch_reads_stays_there(tmp_path):
    _, offers = selected(tmp_path, "let h = if false { acme.net.Host { note = en$0v('NOTE') } }")
    assert [each.title for each in offers() if "Extract the value" in each.title] == []


def test_a_string_with_holes_is_spliced_into_another(tmp_path):
    text = """let a = 'q'\nlet p$0 = "x-${a}"\nlet h = acme.net.Host { note = "${p}-y" }"""
    assert 'note = "x-${a}-y"' in refactored(*selected(tmp_path, text), "Inline")["main.crn"]
