"""An edit costs what it touches, and leaves what a fresh analysis would find."""

import gc
import random
import weakref
from textwrap import dedent

import pytest

from carina_analysis.workspace import batch
from tests import acme
from tests.projects import project

TEXT = f"""
provider acme {{}}
let size = 80
let ranges = {{ a = '10.0.0.0/8', b = '10.1.0.0/16' }}
let site = use {{ source = './site' }}
let core = upstream_state {{ source = './core' }}
fn label(text: String) {{ lower(text) }}
type Port = Int(min = 1)
let lan = acme.net.Lan {{
  cidr = ranges.a
  note = label('Main')
}}
let ready = wait lan {{ until = lan.token == 'x' }}
#- /hosts.crn
let port: Port = size
let host = acme.net.Host {{
  lan  = lan.id
  name = lan.label
  note = ready.token
  port = port
  tags = {{
    Name = 'a'
    team = core.team
  }}
}}
let sites = for key, range in ranges {{
  site {{ cidr = range  name = key }}
}}
let spare = if false {{ acme.net.Lan {{}} }}
exports {{
  id = sites['a'].id
}}
#- /site/main.crn
arguments {{
  cidr: String
  name: String = 'site'
}}
require len(name) > 0, 'needs a name'
let inner = acme.net.Lan {{ cidr = cidr }}
acme.net.Host {{ lan = inner.id  name = name  note = inner.label }}
attributes {{ id = inner.id }}
#- /core/main.crn
exports {{ team: String = 'a' }}
#- /carina.state.json
{acme.state([("net.Lan", "lan", {"cidr": "10.0.0.0/8", "label": "Bad"})])}
"""
WORDS = ["lan", "size", "port", "host", "cidr", "name", "id", "label", "spare", "site", "inner", "core", "Port", "Int"]
SNIPPETS = [*"{}[]()'\".=#\n ", "/*", "${", "<<E\n", "80", "'a'", "let ", "true"]
LINES = [
    "let size = port\n",
    "let lan = 1\n",
    "let z = [host.id, spare.id]\n",
    "fn label(text) { label(text) }\n",
    "type Port = list(Port)\n",
    "backend local { path = 'other.json' }\n",
    "let back = use { source = '..' }\n",
    "let up = upstream_state { source = '..' }\n",
    "let eu = provider acme {}\n",
    "# carina-ls: ignore[type-mismatch]\n",
]


def random_edit(text, chance):
    starts = [0] + [index + 1 for index, character in enumerate(text) if character == "\n"]
    at, line = chance.randrange(len(text) + 1), chance.choice(starts)
    word = chance.choice(WORDS)
    found = max(text.find(word, at), text.find(word), 0)
    return chance.choice(
        [
            (at, at, chance.choice(SNIPPETS)),
            (at, min(at + chance.randrange(1, 6), len(text)), ""),
            (line, text.find("\n", line) + 1 or len(text), ""),
            (line, line, chance.choice(LINES)),
            (max(line - 1, 0), max(line - 1, 0), " # note"),
            *[(found, min(found + len(word), len(text)), chance.choice(WORDS))] * 3,
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_incremental_equals_batch(tmp_path, seed):
    made, chance = project(tmp_path, TEXT + acme.files(settings="extensions = true")), random.Random(seed)
    workspace, sources = made.workspace, [path for path in made.texts if path.suffix == ".crn"]
    for path in sources:
        workspace.inputs.open(path, made.texts[path])
    published, undo = {}, []
    for _ in range(80):
        if undo and chance.random() < 0.45:
            workspace.inputs.replace(*undo.pop())
        else:
            path = chance.choice(sources)
            undo.append((path, workspace.document(path).text))
            workspace.inputs.edit(path, *random_edit(undo[-1][1], chance))
        # As a server does: take in a burst of edits, ask for one file, and sometimes get no further before the next.
        if chance.random() < 0.3:
            continue
        workspace.reporter.diagnostics(chance.choice(sources))
        if chance.random() < 0.3:
            continue
        workspace.queue.finish()
        published |= {
            path: (workspace.reporter.diagnostics(path), workspace.reporter.unchecked(path))
            for path in workspace.queue.take_stale()
        }
        fresh = made.fresh_report()
        assert made.report() == fresh
        assert [found for path in sorted(published) for found in published[path][0]] == fresh.diagnostics
        assert [point for path in sorted(published) for point in published[path][1]] == fresh.unchecked


CHAINS = """
let size = 80
let port = size
let first = [second]
let second = first
let site = use { source = './site' }
let made = site { given = 1 }
let copy = made.port
acme.net.Host { port = port }
acme.net.Host { port = copy }
acme.net.Host { note = first }
#- /site/main.crn
arguments { given: Int }
let number = 443
let chosen = number
attributes { port = chosen }
"""


@pytest.mark.parametrize(("file", "number"), [("main.crn", "80"), ("site/main.crn", "443")])
def test_an_edited_comment_hides_no_edit_that_comes_before_the_next_check(tmp_path, file, number):
    made = project(tmp_path, CHAINS + acme.files())
    inputs, sources = made.workspace.inputs, [path for path in made.texts if path.suffix == ".crn"]
    for path in sources:
        inputs.open(path, made.texts[path])
    for path in sources:
        for line in range(made.texts[path].count("\n")):
            for change in [(number, "'x'"), ("'x'", number)]:
                made.report()
                end = len("\n".join(made.workspace.document(path).text.split("\n")[: line + 1]))
                inputs.edit(path, end, end, " # note")
                made.type(file, *change)
                assert made.report() == made.fresh_report(), line


STACKS = dedent("""
    let port = 80
    let lan = acme.net.Lan { note = 'a' }
    let host = acme.net.Host { lan = lan.id  port = port }
    let copy = acme.net.Host { note = host.id }
    let label = 'c'
    let apart = acme.net.Lan { note = label }
    #- /more.crn
    acme.net.Host { lan = apart.id }
    acme.net.Lan { note = apart.note }
    acme.net.Host { lan = missing.id }
    exports { a = copy.id }
""")


@pytest.mark.parametrize(
    ("old", "new", "checks"),
    [
        pytest.param("let port", "# moved down\n\nlet port", 1, id="a comment changes no result"),
        pytest.param("note = 'a'", "note = 'b'", 1, id="a reader of one attribute ignores the others"),
        pytest.param("80", "81", 2, id="it stops at a dependent whose other attributes are read"),
        pytest.param("'c'", "'d'", 3, id="a value reaches its reader and that one's"),
        pytest.param("let apart", "let missing = acme.net.Lan {}\nlet apart", 2, id="a failed lookup is a dependency"),
    ],
)
def test_an_edit_rechecks_only_what_depends_on_it(tmp_path, old, new, checks):
    made = project(tmp_path, STACKS + acme.files())
    analysis = made.workspace.analysis(made.root)
    before = analysis.checks
    made.type("main.crn", old, new)
    batch.check(made.workspace, [made.root])
    assert analysis.checks - before == checks


def test_an_open_file_is_answered_without_checking_the_rest(tmp_path):
    others = "".join(f"acme.net.Host {{ port = port  note = '{n}' }}\n" for n in range(50))
    made = project(tmp_path, f"let port = 80\nacme.net.Host {{ port = port }}\n#- /more.crn\n{others}{acme.files()}")
    analysis = made.workspace.analysis(made.root)
    before = analysis.checks
    made.type("main.crn", "80", "'x'")
    assert [found.code for found in made.workspace.reporter.diagnostics(made.root / "main.crn")] == ["type-mismatch"]
    assert analysis.checks - before == 2


def test_new_settings_leave_no_analysis_behind(tmp_path):
    made = project(tmp_path, TEXT + acme.files())
    former = [weakref.ref(made.workspace.analysis(made.root / name)) for name in ("", "site", "core")]
    (settings := made.root / "carina-ls.toml").unlink()
    made.workspace.inputs.disk_changed(settings)
    made.workspace.queue.finish()
    gc.collect()
    assert [analysis() for analysis in former] == [None] * 3
