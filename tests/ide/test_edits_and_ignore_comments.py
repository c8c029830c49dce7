"""No edit of ours changes which errors an ignore comment hides."""

import pytest

from carina_analysis.ide.rewrites import RefusedError
from tests.ide.editing import applied, fixes_at
from tests.ide.refactoring import refactored, selected

IGNORE = "# carina-ls: ignore[type-mismatch]"
ABOVE, BESIDE, PLAIN = f"{IGNORE}\n  %s", f"%s {IGNORE}", "%s"
NEXT = "let next = acme.net.Host { port = 'wrong' }\n"


def hosts(first, second):
    """Two selected hosts, each with a wrong port whose line is written in the given way."""
    host = "let %s = acme.net.Host {\n  %s\n  note = 'same'\n}"
    return "«" + host % ("a", first % "port = 'x'") + "\n\n" + host % ("b", second % "port = 'y'") + "»\n"


@pytest.mark.parametrize("first", [ABOVE, BESIDE])
@pytest.mark.parametrize("second", [ABOVE, BESIDE])
def test_a_fold_ignores_what_all_ignore(tmp_path, first, second):
    made, offers = selected(tmp_path, hosts(first, second))
    refactored(made, offers, "Fold")
    assert made.codes() == []


@pytest.mark.parametrize("comment", [ABOVE, BESIDE])
def test_a_fold_does_not_widen_an_ignore_comment(tmp_path, comment):
    made, offers = selected(tmp_path, hosts(comment, PLAIN))
    assert "Host {\n    port = port\n" in refactored(made, offers, "Fold")["main.crn"]
    assert made.codes() == ["type-mismatch"]


def test_a_fold_keeps_an_ignore_comment_with_its_value(tmp_path):
    host = "let %s = acme.net.Host {\n  note = join(',', ['%s']) # carina-ls: ignore[prefer-pipe]\n}"
    made, offers = selected(tmp_path, "«" + host % ("a", "x") + "\n" + host % ("b", "y") + "»")
    refactored(made, offers, "Fold")
    assert made.codes() == []


def test_a_fold_puts_no_ignore_comment_over_another_value(tmp_path):
    host = "let %s = acme.net.Host {\n  port = lenth('p') # carina-ls: ignore[unknown-function] %s\n  note = %s\n}"
    text = "«" + host % ("a", "One.", "'x'") + "\n" + host % ("b", "Two.", "uper('y')") + "»"
    made, offers = selected(tmp_path, text)
    assert "# Two.\n  b = uper('y')" in refactored(made, offers, "Fold")["main.crn"]
    assert made.codes() == ["unknown-function"]


def test_a_fold_does_not_bring_back_an_ignored_error(tmp_path):
    text = hosts(PLAIN, ABOVE).replace("'x'", "80")
    with pytest.raises(RefusedError, match="would get an error"):
        refactored(*selected(tmp_path, text), "Fold")


@pytest.mark.parametrize("comment", [IGNORE, "# The second."])
def test_a_fold_takes_along_the_comment_beside_a_statement(tmp_path, comment):
    text = f"«let a = acme.net.Host {{ note = 'a' }}\nlet b = acme.net.Host {{ note = 'b' }}» {comment}\n{NEXT}"
    made, offers = selected(tmp_path, text)
    assert f"{comment}\n  b = 'b'" in refactored(made, offers, "Fold")["main.crn"]
    assert made.codes() == ["type-mismatch"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "layout", [f"{IGNORE}\n%s", BESIDE, f"{IGNORE}\n# Why.\n%s", f"{IGNORE}\n%s # Why.", f"{BESIDE} Why."]
)
def test_an_inlined_value_takes_its_ignore_comment_away(tmp_path, layout, newline):
    text = layout % "let wo$0rd = 'a'" + "\n" + NEXT + "acme.net.Host { note = word }\n"
    made, offers = selected(tmp_path, text.replace("\n", newline))
    result = refactored(made, offers, "Inline")["main.crn"]
    assert IGNORE not in result
    assert ("# Why." in result) == ("Why." in layout)
    assert made.codes() == ["type-mismatch"]


def test_an_inlined_call_takes_its_ignore_comments_away(tmp_path):
    text = """
        let m = use { source = './mod' } # carina-ls: ignore[naming]
        let oneHost = acme.net.Host {}
        # carina-ls: ignore[naming] Why.
        let myWeb = $0m { text = 'a' }
        #- /mod/main.crn
        arguments { text: String }
        let otherHost = acme.net.Host { note = text }
        """
    made, offers = selected(tmp_path, text)
    assert "# Why." in refactored(made, offers, "Inline the call")["main.crn"]
    assert made.codes() == ["naming", "naming"]


def test_an_error_is_not_inlined_under_an_ignore_comment(tmp_path):
    text = "let wo$0rd = uper('a')\nacme.net.Host { note = word } # carina-ls: ignore[unknown-function]\n"
    with pytest.raises(RefusedError, match="an error that an ignore comment hides"):
        refactored(*selected(tmp_path, text), "Inline")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (f"{IGNORE}\nlet $0word = 'a'\n{NEXT}", NEXT),
        (f"\ufefflet $0word = 'a' {IGNORE}\n{NEXT}", f"\ufeff{NEXT}"),
        (f"let $0word = 'a' # Prose.\n{NEXT}", f"# Prose.\n{NEXT}"),
        (
            f"acme.net.Host {{\n  $0id = 'host-1' {IGNORE}\n  port = 'x'\n}}\n",
            "acme.net.Host {\n  port = 'x'\n}\n",
        ),
        (
            f"acme.net.Host {{\n  port = 'x' $0id = 'host-1' {IGNORE}\n}}\n",
            f"acme.net.Host {{\n  port = 'x' {IGNORE}\n}}\n",
        ),
    ],
)
def test_a_fix_removes_the_ignore_comments_of_a_line_that_it_removes(tmp_path, text, result):
    made, _ = selected(tmp_path, text)
    applied(made, fixes_at(made)[0].fix)
    assert made.workspace.document(made.cursor[0]).text.rstrip() == result.rstrip()
