"""The proof lets through any edit that only moves resources, and keeps formatted files formatted."""

import random
import re

import pytest

from carina_analysis.ide.proof.edit import Carried, Edit, Written
from carina_analysis.ide.proof.proof import prove
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.renaming.rename import rename
from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, composed, rewritten
from carina_analysis.jobs import Job
from carina_analysis.syntax.formatter import format_text
from carina_analysis.workspace.planning import finished
from tests.ide.applying import TYPES, apply
from tests.ide.marks import opened, renamed

TEXT = "let lan = acme.net.Lan { cidr = '10.0.0.0/16'  note = 'a' }\nacme.net.Host { port = 1 }\n"
REMOTE = "#- /backend.crn\nbackend s3 { bucket = 'b'  key = 'k' }\n"
GITHUB = "#- /backend.crn\nbackend github { repository = 'a/b'  branch = 'main'  path = 's.json' }\n"


def proven(made, old, new):
    """The text of main.crn once a replacement in it has been through the proof."""
    path = made.root / "main.crn"
    text = made.texts[path]
    start = text.index(old)
    trial = Trial(made.workspace, Edit([Rewrite(path, start, start + len(old), new)]))
    steps = prove(trial)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return rewritten(text, end.value)


def deployed(tmp_path, text, state):
    made = opened(tmp_path, text + {"s3": REMOTE, "github": GITHUB}.get(state, ""), TYPES)
    if state == "local":
        apply(made)
    return made


@pytest.mark.parametrize("state", ["local", "s3", "github", "none"])
def test_an_edit_that_is_no_rename_gets_its_block(tmp_path, state):
    after = proven(deployed(tmp_path, TEXT, state), "acme.net.Host", "let host = acme.net.Host")
    assert ("to = acme.net.Host 'host'" in after) == (state != "none")


@pytest.mark.parametrize("state", ["local", "s3", "none"])
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("'a'", "'b'", "would (update|create) `lan`"),
        ("10.0.", "10.1.", "would (replace|create) `lan`"),
        ("port = 1", "port = 'one'", "main.crn:2 would get an error"),
        ("acme.net.Host { port = 1 }", "", "which resources are declared"),
        ("let lan", "exports { a = 1 }\nlet lan", "export `a`"),
    ],
)
def test_an_edit_that_does_more_than_move_is_refused(tmp_path, state, old, new, reason):
    with pytest.raises(RefusedError, match=reason):
        proven(deployed(tmp_path, TEXT, state), old, new)


def test_steps_that_are_abandoned_leave_the_workspace_as_it_was(tmp_path):
    made = deployed(tmp_path, TEXT.replace("let lan", "let l$0an"), "local")
    wanted = rename(made.workspace, *made.cursor, "fresh")
    job = Job(lambda: rename(made.workspace, *made.cursor, "fresh"))
    assert job.advance() and job.advance()
    job.abandon()
    assert rename(made.workspace, *made.cursor, "fresh") == wanted


CALL = """let net = use {
  source = './net'
}

let a = net {
  range = '10.0.0.0/16'
  n     = 1
}
"""
MODULE = "arguments {\n  ra$0nge: String\n  n: Int\n}\n\nlet lan = acme.net.Lan {\n  cidr = range\n  mtu  = n\n}\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("new", ["r", "address_range"])
def test_formatted_files_stay_formatted(tmp_path, new, line_end):
    made = opened(tmp_path, f"{CALL}#- /net/main.crn\n{MODULE}")
    made.workspace.inputs.open(made.root / "main.crn", CALL.replace("\n", line_end))
    assert format_text(CALL) == CALL
    wanted = format_text(CALL.replace("range", new))
    assert wanted != CALL.replace("range", new)
    assert renamed(made, new)["main.crn"] == wanted.replace("\n", line_end)


def test_other_files_are_not_reformatted(tmp_path):
    text = CALL + "let   b = 1\n"
    assert renamed(opened(tmp_path, f"{text}#- /net/main.crn\n{MODULE}"), "r")["main.crn"] == text.replace("range", "r")


def test_a_block_after_a_loop_and_a_sorted_list_are_formatted_too(tmp_path):
    text = format_text(
        "let a = acme.net.Lan { mtu = 1 }\nlet b = acme.net.Lan { mtu = 2 }\n"
        "let c = acme.net.Host { directives { depends_on = [a, b] } }\nfor x in [1] { acme.net.Host { port = x } }\n"
    )
    made = opened(tmp_path, text.replace("let a", "let $0a").rstrip())
    apply(made)
    after = renamed(made, "z")["main.crn"]
    assert "moved" in after
    assert format_text(after) == after


def test_composed_rewrites_do_what_both_do(tmp_path):
    generator = random.Random(1)

    def rewrites(text):
        ends = sorted(generator.sample(range(len(text) + 1), 6))
        spans = [(start, generator.choice([start, end])) for start, end in zip(ends[::2], ends[1::2], strict=True)]
        return [Rewrite(tmp_path, start, end, generator.choice(["", "X", "YYY"])) for start, end in spans]

    text = "abcdefghijklmnopqrstuvwxyz"
    for _ in range(300):
        first = rewrites(text)
        if len(middle := rewritten(text, first)) >= 6:
            second = rewrites(middle)
            assert rewritten(text, composed(middle, first, second)) == rewritten(middle, second)


TWINS = "let a = acme.net.Host { port = 1 }\nlet lan = acme.net.Lan { mtu = 1 }\nlet b = acme.net.Host { port = 1 }\n"


def made_with(made, edit):
    """The texts of the files that a proven edit changes."""
    trial = Trial(made.workspace, edit)
    return {path: rewritten(trial.text(path), each) for path, each in by_file(finished(prove(trial))).items()}


def units(made):
    made.workspace.queue.finish()
    return {unit.defines.name: unit for unit in made.workspace.analysis(made.root).index.units() if unit.defines}


def moves(text):
    return sorted(re.findall(r"from = \S+ ['\"](.*)['\"]\n +to += \S+ ['\"](.*)['\"]", text))


@pytest.mark.parametrize("state", ["local", "s3"])
def test_twins_are_followed_into_a_new_directory(tmp_path, state):
    made = deployed(tmp_path, TWINS, state)
    main, module = made.root / "main.crn", made.root / "modules/web/main.crn"
    call = Rewrite(main, len(TWINS), len(TWINS), "let m = use { source = './modules/web' }\nlet web = m {}\n")
    body = Rewrite(module, 0, 0, "let a =   acme.net.Host { port = 1 }\nattributes { id = a.id }\n")
    carried = Carried((units(made)["a"],), (Written(call, call.text.index("let web")), Written(body)))
    texts = made_with(made, Edit([Rewrite(main, 0, TWINS.index("let lan"), ""), call, body], carried=[carried]))
    assert moves(texts[main]) == [("a", "web.a")]
    assert texts[module] == format_text(body.text)
    assert not module.parent.exists()


@pytest.mark.parametrize("state", ["local", "s3"])
def test_statements_are_followed_into_the_rounds_of_a_loop(tmp_path, state):
    made = deployed(tmp_path, TWINS, state)
    main, known = made.root / "main.crn", units(made)
    loop = Rewrite(
        main, 0, TWINS.index("let lan"), "let g = for k, v in ({ x = 1, y = 1 }) { acme.net.Host { port = v } }\n"
    )
    carried = [Carried((known["a"],), (Written(loop),), "y"), Carried((known["b"],), (Written(loop),), "x")]
    texts = made_with(made, Edit([loop, Rewrite(main, TWINS.index("let b"), len(TWINS), "")], carried=carried))
    assert moves(texts[main]) == [("a", "g.y"), ("b", "g.x")]


@pytest.mark.parametrize("state", ["local", "s3"])
@pytest.mark.parametrize("ports", ["a = 1, b = 2", "a = 2, b = 1"])
def test_a_loop_may_be_given_keys_if_each_round_keeps_its_values(tmp_path, state, ports):
    made = deployed(tmp_path, "let g = for (i, v) in [1, 2] { acme.net.Host { port = v } }\n", state)
    main = made.root / "main.crn"
    edit = Edit([Rewrite(main, 12, 28, f"k, v in ({{ {ports} }})")], rekeyed={units(made)["g"]: ["b", "a"]})
    if ports == "a = 2, b = 1":
        assert moves(made_with(made, edit)[main]) == [("g[0]", "g.b"), ("g[1]", "g.a")]
    else:
        with pytest.raises(RefusedError, match=r"would update|mixed up"):
            made_with(made, edit)


def test_an_error_in_a_new_directory_is_refused(tmp_path):
    made = deployed(tmp_path, TWINS, "none")
    call = Rewrite(made.root / "main.crn", 0, 0, "let m = use { source = './web' }\nlet web = m {}\n")
    with pytest.raises(RefusedError, match=r"web/main.crn:1 would get an error"):
        made_with(made, Edit([call, Rewrite(made.root / "web/main.crn", 0, 0, "attributes { a = nothing.here }\n")]))
