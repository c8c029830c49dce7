"""Keying a loop, folding statements into one, and giving a statement a `let`. Each plans moves and nothing else."""

import re

import pytest

from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.syntax.formatter import format_text
from tests.ide.applying import apply, outcome
from tests.ide.refactoring import refactored, selected

NET = "\n#- /net/main.crn\narguments { range: String }\nlet lan = acme.net.Lan { cidr = range }\n"
USE = "let net = use { source = './net' }\n"
HOST = "acme_net_host_#"
CASES = {
    "keys out of order": (
        "let h$0 = for (i, x) in ['web', 'db-1'] { acme.net.Host { note = x } }\nexports { first = h[0].id }",
        "by key",
        ["h[0] → h.web", "h[1] → h['db-1']"],
    ),
    "twins": (
        "let h$0 = for (i, x) in ['b', 'a'] { acme.net.Host { note = 'same' } }",
        "by key",
        ["h[0] → h.b", "h[1] → h.a"],
    ),
    "a named list of maps": (
        "let all = [\n# Why.\n{ size = 1, name = 'z' },\n{ size = 2, name = 'y' },\n]\n"
        "let h$0 = for x in all { acme.net.Host { note = x.name } }",
        "by key",
        ["h[0] → h.z", "h[1] → h.y"],
    ),
    "a loop of calls": (
        USE + "let n$0 = for (i, x) in ['10.1.0.0/16', '10.0.0.0/16'] { net { range = x } }" + NET,
        "by key",
        ["n[0].lan → n['10.1.0.0/16'].lan", "n[1].lan → n['10.0.0.0/16'].lan"],
    ),
    "like resources": (
        "«let b = acme.net.Lan { cidr = '10.0.0.0/16' }\nlet a = acme.net.Lan { cidr = '10.1.0.0/16' }»\n"
        "let h = acme.net.Host { lan = a.id }",
        "Fold",
        ["a → lans.a", "b → lans.b"],
    ),
    "equal resources": (
        "«let b = acme.net.Host { note = 'x' }\nlet a = acme.net.Host { note = 'x' }»",
        "Fold",
        ["a → hosts.a", "b → hosts.b"],
    ),
    "anonymous resources": (
        "«acme.net.Host { note = 'x' }\nacme.net.Host { note = 'y' }»",
        "Fold",
        [f"{HOST} → hosts.x", f"{HOST} → hosts.y"],
    ),
    "like calls": (
        USE + "«let b = net { range = '10.0.0.0/16' }\nlet a = net { range = '10.1.0.0/16' }»" + NET,
        "Fold",
        ["a.lan → net_instances.a.lan", "b.lan → net_instances.b.lan"],
    ),
    "a let for a resource": ("acme.net.H$0ost { note = 'x' }", "Give", [f"{HOST} → host"]),
    "a let for a loop": (
        "f$0or k, x in ({ a = 'x' }) { acme.net.Host { note = x } }",
        "Give",
        ["_for0.a → hosts.a"],
    ),
    "a let for a call": (USE + "n$0et { range = '10.0.0.0/16' }" + NET, "Give", ["net_#.lan → net_instance.lan"]),
}


@pytest.mark.parametrize(("text", "title", "moves"), CASES.values(), ids=CASES)
def test_only_moves_are_planned(tmp_path, text, title, moves):
    made, offers = selected(tmp_path, text)
    apply(made)
    refactored(made, offers, title)
    assert sorted(re.sub("[0-9a-f]{8,}", "#", each) for each in outcome(made)) == sorted(moves)


def test_a_fold_keeps_every_comment_and_the_format(tmp_path):
    text = """
        let lan = acme.net.Lan {
          cidr = '10.0.0.0/16'
        }

        # The first.
        «let a = acme.net.Plug {
          lan  = lan.id # Shared.
          slot = 1
          note = 'a'
        }

        # The second.
        let b = acme.net.Plug {
          lan  = lan.id
          slot = 2 # Spare.
          note = 'b'
        }»
        """
    result = refactored(*selected(tmp_path, text), "Fold")["main.crn"]
    assert re.findall("# (.*)", result) == ["The first.", "The second.", "Spare.", "Shared."]
    assert "slot = each.slot" in result
    assert format_text(result).rstrip() == result.rstrip()


@pytest.mark.parametrize(
    ("text", "title", "reason"),
    [
        ('let h$0 = for (i, x) in ["a"] { acme.net.Host { note = "${i}" } }', "by key", "uses the number `i`"),
        ("let h$0 = for (i, x) in ['a', 'a'] { acme.net.Host { note = x } }", "by key", "nothing to use as keys"),
        ("let h$0 = for x in split('-', 'a-b') { acme.net.Host { note = x } }", "by key", "written out"),
        ("let l = ['a']\nlet h$0 = for x in l { acme.net.Host { note = l[0] } }", "by key", "also used at"),
        ("let h$0 = for x in ['a'] { acme.net.Host {} }\nexports { all = map('.id', h) }", "by key", "as a list"),
        ("«let a = acme.net.Host { note = 'a' }\nlet b = acme.net.Host {}»", "Fold", "not those of the first"),
        ("«let a = acme.net.Host { note = 'a' }\nlet b = acme.net.Host { note = a.id }»", "Fold", "refer to itself"),
    ],
)
def test_refusals(tmp_path, text, title, reason):
    with pytest.raises(RefusedError, match=reason):
        refactored(*selected(tmp_path, text), title)


def test_a_fold_takes_entries_in_any_order_and_keeps_a_comment_with_its_value(tmp_path):
    text = """
        «let a = acme.net.Host {
          size = 1 # Small.
          note = 'x'
        }

        let b = acme.net.Host {
          note = 'y'
          size = 2 # Large.
        }»
        """
    made, offers = selected(tmp_path, text)
    apply(made)
    result = refactored(made, offers, "Fold")["main.crn"]
    assert re.findall(r"# (.*)\n +(.*)", result) == [("Small.", "size = 1"), ("Large.", "size = 2")]
    assert outcome(made) == ["a → hosts.a", "b → hosts.b"]


def test_keying_keeps_a_comment_with_its_item(tmp_path):
    text = "let all = [\n  'a', # First.\n  'b', # Last.\n]\n\nlet h = for x in all { acme.net.Host { note = x } }\n"
    result = refactored(*selected(tmp_path, format_text(text).replace("let h", "let h$0")), "by key")["main.crn"]
    assert re.findall(r"# (.*)\n +([^,\n]*)", result) == [("First.", "a = 'a'"), ("Last.", "b = 'b'")]


def test_a_loop_with_no_other_literal_is_extracted_with_its_items_as_the_argument(tmp_path):
    made, offers = selected(tmp_path, "let h$0 = for note in ['a', 'b'] { acme.net.Host { note = note } }")
    apply(made)
    texts = refactored(made, offers, "Extract a module", "all")
    assert "notes: list(String)" in texts["modules/all/main.crn"]
    assert re.findall(r"to += \S+ '(.*)'", texts["main.crn"]) == ["all.h[0]", "all.h[1]"]


def test_resources_with_other_directives_are_not_folded(tmp_path):
    host = "let %s = acme.net.Host { directives { prevent_destroy = %s } }\n"
    with pytest.raises(RefusedError, match="differs between them"):
        refactored(*selected(tmp_path, "«" + host % ("a", "true") + host % ("b", "false") + "»"), "Fold")
