"""A rename reaches every directory that uses the name, or is refused because one may be hidden."""

import pytest

from carina_analysis.ide.renaming.rename import prepare, rename
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.workspace.workspace import Options, Workspace
from tests.ide.applying import TYPES, apply, outcome
from tests.ide.marks import opened, renamed

MODULE = "#- /mod/main.crn\narguments { range: String }\nlet l$0an = acme.net.Lan { cidr = range }\n"
ARGUMENT = MODULE.replace("$0", "").replace("{ range", "{ ra$0nge")
CALLER = """#- /live/main.crn
let modules = '..'
let net = use { source = "${modules}/mod" }
let core = net { range = '10.0.0.0/16' }
"""
EXPORT = "#- /up/main.crn\nexports { na$0me = 'a' }\n"
CONSUMER = """#- /live/main.crn
let up = upstream_state { source = join('/', ['..', 'up']) }
let host = acme.net.Host { note = up.name }
"""


def errors(made, *directories):
    made.workspace.queue.finish()
    files = [path for name in directories for path in (made.root / name).glob("*.crn")]
    found = [each for path in files for each in made.workspace.reporter.diagnostics(path)]
    return [each.message for each in found if each.severity == "error"]


def test_a_caller_with_a_computed_source_gets_its_block(tmp_path):
    made = opened(tmp_path, MODULE + CALLER)
    apply(made, "live")
    renamed(made, "fresh")
    assert outcome(made, "live") == ["core.lan → core.fresh"]


@pytest.mark.parametrize(("text", "wanted"), [(ARGUMENT + CALLER, "{ fresh = '10"), (EXPORT + CONSUMER, "up.fresh")])
def test_a_user_with_a_computed_source_follows(tmp_path, text, wanted):
    assert wanted in renamed(opened(tmp_path, text), "fresh")["live/main.crn"]


@pytest.mark.parametrize(
    ("text", "other", "reason"),
    [
        (MODULE + CALLER, "let m = use { source = env('M') }", "`source` at other/main.crn:1 is not known"),
        (ARGUMENT + CALLER, "let m = use { source = missing }", "may lead to mod"),
        (EXPORT + CONSUMER, "let u = upstream_state { source = env('U') }", "may lead to up"),
        (MODULE + CALLER, "let m = use { source = ", "other/main.crn:. may hide a use of mod"),
        (MODULE + CALLER, "let a = '\nlet m = use { source = '../mod' }", "syntax error"),
        (ARGUMENT, "let m = use { source = '../mod' }\nlet a = [", "other uses mod; mend its syntax error"),
        (EXPORT, "let u = upstream_state { source = '../up' }\nlet a = [", "other uses up; mend its syntax error"),
    ],
)
def test_a_user_that_may_be_hidden_stops_the_rename(tmp_path, text, other, reason):
    with pytest.raises(RefusedError, match=reason):
        renamed(opened(tmp_path, f"{text}#- /other/main.crn\n{other}\n"), "fresh")


@pytest.mark.parametrize("other", ["let u = upstream_state { source = env('U') }", "let a = ["])
def test_what_cannot_lead_to_the_module_does_not_stop_it(tmp_path, other):
    made = opened(tmp_path, f"{ARGUMENT}{CALLER}#- /other/main.crn\n{other}\n")
    assert sorted(renamed(made, "fresh")) == ["live/main.crn", "mod/main.crn"]


def test_a_file_that_cannot_be_read_stops_it(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/main.crn").write_bytes("let m = use { source = '../mod' }".encode("utf-16"))
    with pytest.raises(RefusedError, match=r"other/main\.crn cannot be read"):
        renamed(opened(tmp_path, MODULE + CALLER), "fresh")


def test_a_module_outside_the_workspace_may_have_other_callers(tmp_path):
    made = opened(tmp_path, MODULE + CALLER)
    workspace = Workspace(Options())
    workspace.inputs.add_folder(made.root / "live")
    with pytest.raises(RefusedError, match="mod is outside the workspace"):
        rename(workspace, *made.cursor, "fresh")


SHARED = """#- /shared/common.crn
let lan = acme.net.Lan { cidr = '10.0.0.0/16'  note = stage }
#- /dev/main.crn
let stage = 'dev'
let host = acme.net.Host { lan = lan.id }
#- /prod/main.crn
let stage = 'prod'
acme.net.Plug { lan = lan.id }
"""


def linked(tmp_path, text, file, word):
    """Two roots that have `shared/common.crn` by a link, with the cursor on a word of one file."""
    for root in ("dev", "prod"):
        (tmp_path / root).mkdir()
        (tmp_path / root / "common.crn").symlink_to("../shared/common.crn")
    made = opened(tmp_path, text, TYPES)
    path = made.root / file
    content = path.read_text(encoding="utf-8")
    made.workspace.inputs.open(path, content)
    made.cursor = path, content.index(word)
    return made


@pytest.mark.parametrize("file", ["shared/common.crn", "dev/main.crn", "dev/common.crn"])
def test_a_resource_in_a_linked_file_moves_in_every_root(tmp_path, file):
    made = linked(tmp_path, SHARED, file, "lan.id" if "main" in file else "lan")
    apply(made, "dev"), apply(made, "prod")
    written = renamed(made, "core")
    common = "dev/common.crn" if file == "dev/common.crn" else "shared/common.crn"
    assert sorted(written) == sorted([common, "dev/main.crn", "prod/main.crn"])
    assert "moved" not in written[common]
    assert outcome(made, "dev") == ["lan → core"]
    assert [line.count("→") for line in outcome(made, "prod")] == [1, 1]
    assert errors(made, "dev", "prod") == []


@pytest.mark.parametrize("file", ["shared/common.crn", "dev/main.crn", "prod/common.crn"])
def test_a_value_that_a_linked_file_reads_is_renamed_in_every_root(tmp_path, file):
    made = linked(tmp_path, SHARED, file, "stage")
    apply(made, "dev"), apply(made, "prod")
    assert prepare(made.workspace, *made.cursor).path == made.cursor[0]
    assert len(renamed(made, "tier")) == 3
    assert errors(made, "dev", "prod") == outcome(made, "dev") == outcome(made, "prod") == []


def test_a_name_that_is_taken_in_another_root_of_a_linked_file_is_refused(tmp_path):
    made = linked(tmp_path, SHARED + "let core = 1\n", "dev/main.crn", "lan.id")
    with pytest.raises(RefusedError, match=r"already declared at prod/main\.crn"):
        renamed(made, "core")


def test_a_word_that_is_an_enum_value_in_another_root_is_refused(tmp_path):
    text = "#- /shared/common.crn\nlet lan = other.net.Lan { mode = open }\n#- /dev/main.crn\nlet open = 'OPEN'\n"
    made = linked(tmp_path, text, "dev/main.crn", "open")
    with pytest.raises(RefusedError, match="plan of prod would create `lan` differently"):
        renamed(made, "fresh")


def test_roots_with_no_file_of_their_own_share_one_block(tmp_path):
    made = linked(tmp_path, "#- /shared/common.crn\nlet lan = acme.net.Lan {}\n", "dev/common.crn", "lan")
    apply(made, "dev"), apply(made, "prod")
    assert renamed(made, "core")["dev/common.crn"].count("moved") == 1
    assert outcome(made, "dev") == outcome(made, "prod") == ["lan → core"]
