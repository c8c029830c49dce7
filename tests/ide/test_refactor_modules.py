"""Statements move into and out of modules and files with their comments, and their resources only move."""

from textwrap import dedent

import pytest

from carina_analysis.ide.refactor.catalog import refactorings
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.syntax.formatter import format_text
from tests.ide.applying import apply, outcome
from tests.ide.refactoring import refactored, selected

LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/16' }\n"
REMOTE = "#- /backend.crn\nbackend s3 { bucket = 'b'  key = 'k' }\n"


def saved(made, texts):
    """Write the edited buffers to disk, as an editor does with the files that an edit creates."""
    for name, text in texts.items():
        path = made.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        made.workspace.inputs.disk_changed(path)
    return texts


def done(tmp_path, text, title, name=None, roots=(".",), version=21):
    """A deployed project after a refactoring, and the texts that changed."""
    made, offers = selected(tmp_path, text)
    for root in roots:
        apply(made, root, version)
    return made, saved(made, refactored(made, offers, title, name))


def squeezed(text):
    return " ".join(text.split())


SHOP = """\
# The shop.

let lan = acme.net.Lan {
  cidr = '10.0.0.0/16'
}

let range = '10.1.0.0/16'

«# The web tier.
let inner = acme.net.Lan {
  cidr = range # Small.
}

# Detached.

let web = acme.net.Plug {
  lan = lan.id
} # Beside.»

let probe = acme.net.Plug {
  lan = inner.id
}
"""


def test_extracting_makes_typed_arguments_and_attributes(tmp_path):
    made, texts = done(tmp_path, SHOP, "Extract a module", "tier")
    assert texts["modules/tier/main.crn"] == dedent("""\
        arguments {
          range : Ipv4Cidr
          lan_id: acme.net.Lan.Id
        }

        # The web tier.
        let inner = acme.net.Lan {
          cidr = range  # Small.
        }

        # Detached.

        let web = acme.net.Plug {
          lan = lan_id
        }

        # Beside.

        attributes {
          inner_id = inner.id
        }
        """)
    assert "let tier = tier_module {\n  range  = range\n  lan_id = lan.id\n}\n\nlet probe" in texts["main.crn"]
    assert texts["main.crn"].startswith("# The shop.\n") and "lan = tier.inner_id" in texts["main.crn"]
    assert outcome(made) == ["inner → tier.inner", "web → tier.web"]
    assert made.codes() == []


def test_without_the_state_every_resource_gets_its_block(tmp_path):
    made, offers = selected(tmp_path, SHOP + REMOTE)
    text = squeezed(refactored(made, offers, "Extract a module", "tier")["main.crn"])
    assert text.count("moved {") == 2
    assert "from = acme.net.Plug 'web' to = acme.net.Plug 'tier.web'" in text


def test_a_formatted_file_stays_formatted_and_keeps_its_line_ends(tmp_path):
    made, _ = selected(tmp_path, SHOP)
    path = made.cursor[0]
    text = format_text(made.texts[path]).replace("\n", "\r\n")
    made.workspace.inputs.open(path, text)
    offers = lambda: refactorings(made.workspace, path, text.index("let inner"), text.index("let probe"))  # noqa: E731
    for result in refactored(made, offers, "Extract a module").values():
        assert result.count("\n") == result.count("\r\n") > 0
        assert format_text(result).splitlines() == result.splitlines()


def test_a_module_that_would_have_no_interface_takes_a_literal(tmp_path):
    made, texts = done(tmp_path, "let l$0an = acme.net.Lan { cidr = '10.0.0.0/16' }\n", "Extract a module")
    assert squeezed(texts["modules/net/main.crn"]).startswith("arguments { cidr: Ipv4Cidr }")
    assert outcome(made) == ["lan → net.lan"]


def test_functions_aliases_and_imports_are_copied_or_taken_along(tmp_path):
    text = """
        type Note = String
        fn shared(x: Note) { x }
        fn own(x) { shared(x) }
        let base = './lib'
        let lib = use { source = "${base}/lan" }
        let word = shared('a')
        «let call = lib { note = own(word) }»
        #- /lib/lan/main.crn
        arguments { note: String }
        let lan = acme.net.Lan { note = note }
    """
    made, texts = done(tmp_path, text, "Extract a module", "part")
    module, main = squeezed(texts["lib/part/main.crn"]), texts["main.crn"]
    assert all(each in module for each in ("type Note", "fn shared", "fn own", "source = '../lan'"))
    assert [each in main for each in ("type Note", "fn shared", "fn own", "let lib", "let base")] == [1, 1, 0, 0, 0]
    assert outcome(made) == ["call.lan → part.call.lan"]


def test_a_selected_value_that_others_use_stays_and_so_does_a_provider(tmp_path):
    text = """
        «let eu = provider acme {}
        provider acme {}
        let note = 'a'
        let lan = acme.net.Lan { note = note directives { provider = eu } }»
        let other = acme.net.Lan { note = note }
    """
    made, texts = done(tmp_path, text, "Extract a module", "part")
    assert "provider = eu" in texts["modules/part/main.crn"] and "let note = 'a'" in texts["main.crn"]
    assert outcome(made) == ["lan → part.lan"]


def test_a_numbered_loop_stays_numbered_in_a_module(tmp_path):
    text = "let n = 'a'\n«let lans = for x in ['a', 'b'] { acme.net.Lan { note = \"${n}${x}\" } }»\n"
    made, _ = done(tmp_path, text, "Extract a module", "part", version=10)
    assert outcome(made) == ["lans[0] → part.lans[0]", "lans[1] → part.lans[1]"]


def test_a_dependency_on_what_moves_goes_through_an_attribute(tmp_path):
    text = f"«{LAN}»let h = acme.net.Host {{ directives {{ depends_on = [lan] }} }}\n"
    made, texts = done(tmp_path, text, "Extract a module", "part")
    assert "depends_on = [part.lan]" in texts["main.crn"]
    assert outcome(made) == ["lan → part.lan"]


def test_an_import_block_follows_its_resource(tmp_path):
    made, offers = selected(tmp_path, f"«{LAN}»import {{ to = acme.net.Lan 'lan' id = 'lan-1' }}\n")
    assert "to = acme.net.Lan 'part.lan'" in refactored(made, offers, "Extract a module", "part")["main.crn"]


def test_extracting_inside_a_module_moves_resources_in_every_root(tmp_path):
    call = "let net = use { source = '../net' }\nlet a = net { note = 'a' }\nlet b = net { note = 'b' }\n"
    module = "arguments { note: String }\nlet $0lan = acme.net.Lan { note = note }\n"
    text = f"#- /dev/main.crn\n{call}#- /prod/main.crn\n{call}#- /net/main.crn\n{module}"
    made, texts = done(tmp_path, text, "Extract a module", "part", roots=("dev", "prod"))
    assert sorted(texts) == ["dev/main.crn", "net/main.crn", "part/main.crn", "prod/main.crn"]
    assert outcome(made, "dev") == outcome(made, "prod") == ["a.lan → a.part.lan", "b.lan → b.part.lan"]


PLUG = "let plug = acme.net.Plug { lan = lan.id }\n"
WAIT = "let ready = wait lan { until = lan.note == 'up' }\n"


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        (f"«{LAN}let h = acme.net.Host {{ note = plug.note }}»\n{PLUG}", "part", "select `plug` too"),
        (f"«{LAN}»{WAIT}", "part", "must stay with `lan`"),
        (f"{LAN}«{WAIT}»", "part", "must stay with `lan`"),
        (f"{LAN}«acme.net.Host {{ directives {{ depends_on = [lan] }} }}»", "part", "could not name `lan`"),
        (f"«{LAN}»{PLUG}", "plug", "already in use"),
        (f"«{LAN}»{PLUG}", "../up", "is not a name"),
        (f"«{LAN}»#- /modules/part/README\nHere.\n", "part", "exists already"),
        (f"«{LAN}»#- /other.crn\nlet a = [lan\n", "part", "syntax error"),
    ],
)
def test_an_extraction_that_cannot_work_says_why(tmp_path, text, name, reason):
    with pytest.raises(RefusedError, match=reason):
        refactored(*selected(tmp_path, text), "Extract a module", name)


CALLER = """
    let net = use { source = './net' }
    let lan = acme.net.Lan { note = 'outer' }
    let word = 'w'
    # Why.
    let $0a = net {
      note = word # Given.
      size = 3
    }
    let plug = acme.net.Plug { lan = a.id note = a.label }
    #- /net/main.crn
    arguments {
      note: String
      size: Int
      title: String = "${note}-title"
    }
    # Inner.
    let lan = acme.net.Lan { let word = 'local' note = "${note}${word}${title}" mtu = size }
    let spare = 1
    attributes {
      id = lan.id
      label = upper(title)
    }
"""


def test_inlining_captures_no_name_and_drops_the_import(tmp_path):
    made, texts = done(tmp_path, CALLER, "Inline the call")
    text = squeezed(texts["main.crn"])
    assert "# Why. # Given. let note = word let title = " in text
    assert "# Inner. let lan_2 = acme.net.Lan {" in text and "mtu = 3" in text
    assert "let a_label = upper(title) let plug = acme.net.Plug { lan = lan_2.id note = a_label }" in text
    assert "use" not in text and "spare" not in text
    assert outcome(made) == ["a.lan → lan_2"]


def test_inlining_leaves_the_other_calls_and_their_import(tmp_path):
    text = CALLER.replace("    # Why.", "    let b = net { note = 'b' size = 1 }")
    made, texts = done(tmp_path, text, "Inline the call")
    assert "use" in texts["main.crn"]
    assert outcome(made) == ["a.lan → lan_2"]


def test_a_call_that_is_used_as_a_whole_is_not_inlined(tmp_path):
    text = CALLER.replace("note = a.label", "directives { depends_on = [a] }")
    with pytest.raises(RefusedError, match="used as a whole"):
        refactored(*selected(tmp_path, text), "Inline the call")


STORE = """
    let store = use { source = './store' }
    let word = 'w'
    let size = 2
    let data = store { note = word }
    # Mine.
    let $0lan = acme.net.Lan { note = "${word}${data.id}" mtu = size }
    let plug = acme.net.Plug { lan = lan.id }
    #- /store/main.crn
    arguments { note: String }
    let lan = acme.net.Lan { note = note }
    attributes { id = lan.id }
"""


def test_moving_into_a_module_reuses_its_arguments_and_reads_its_values(tmp_path):
    made, texts = done(tmp_path, STORE, "Move into the module of `data`")
    module, main = squeezed(texts["store/main.crn"]), squeezed(texts["main.crn"])
    assert "arguments { note: String size: Int }" in module and "lan_id = lan_2.id" in module
    assert '# Mine. let lan_2 = acme.net.Lan { note = "${note}${lan.id}" mtu = size }' in module
    assert "store { note = word size = size }" in main and "lan = data.lan_id" in main
    assert outcome(made) == ["lan → data.lan_2"]


def test_a_module_with_another_caller_takes_no_statements(tmp_path):
    other = "    #- /dev/main.crn\n    let s = use { source = '../store' }\n    s { note = 'x' }\n"
    with pytest.raises(RefusedError, match=r"also called at dev/main\.crn:2"):
        refactored(*selected(tmp_path, STORE + other), "Move into")


@pytest.mark.parametrize(("title", "file"), [("Move to a.crn", "a.crn"), ("Move to a new file", "lan.crn")])
def test_moving_to_a_file_changes_no_name(tmp_path, title, file):
    text = f"let a = acme.net.Lan {{ mtu = 1 }}\n# Why.\n$0{LAN}{PLUG}#- /a.crn\nlet b = acme.net.Lan {{ mtu = 2 }}"
    made, texts = done(tmp_path, text, title)
    assert "# Why.\nlet lan" in texts[file] and "Why" not in texts["main.crn"]
    assert outcome(made) == []


@pytest.mark.parametrize(
    "text",
    [
        "let $0on = true\nif on { acme.net.Lan { mtu = 1 } }\n",
        "fn f(x) { x }\nlet $0lan = acme.net.Lan { mtu = f(1) }\n",
    ],
)
def test_august_keeps_early_uses_in_the_file_of_their_declaration(tmp_path, text):
    assert outcome(done(tmp_path / "newest", text, "Move to a new file")[0]) == []
    with pytest.raises(RefusedError, match="in the same file"):
        done(tmp_path / "august", text, "Move to a new file", version=10)


def test_a_bare_loop_over_a_stored_value_can_be_given_a_let(tmp_path):
    text = "let pool = acme.net.Pool {}\n$0for (i, x) in pool.members { acme.net.Key { value = x } }\n"
    made, _ = done(tmp_path, text, "Give the loop", "keys")
    assert {move.partition(" → ")[2] for move in outcome(made)} == {"keys[0]", "keys[1]"}
