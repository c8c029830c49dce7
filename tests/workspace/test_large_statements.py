"""Long loops, large statements and much used modules: an edit costs what it changes, and the answer is right."""

import random
from textwrap import indent

import pytest

from carina_analysis.jobs import Job
from carina_analysis.semantics.model.limits import LONG_LOOP
from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme
from tests.projects import project

SIZE = 40


def lines(template):
    return "".join(template.replace("@", str(number)) + "\n" for number in range(SIZE))


LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/8' }\n"
ROUTES = LAN + "let host = acme.net.Host {\n  tags = {\n" + lines("    Key@ = 'value@'  # tag") + "  }\n"
ROUTES += "  routes = [\n" + lines("    { via = lan.id, metric = 1 },  # @") + "  ]\n}\n"
RECORDS = "let records = {\n" + lines("  site@ = { name = 'site@', cidr = '10.0.@.0/24', mode = open }") + "}\n"
LOOP = """let lans = for _, record in records {
  acme.net.Lan {
    cidr = record.cidr
    note = record.name
    mode = record.mode
  }
}
"""
POLICY = "awscc.iam.RolePolicy {\n  role_name = 'a'\n  policy_name = 'b'\n  policy_document = {\n"
POLICY += lines("statement {\n  sid = 'S@'\n  effect = allow\n  action = ['s3:GetObject']\n  resource = '*'\n}")
POLICY += "  }\n}\n"
OVER_LONG = "let all = for (_, n) in long { acme.net.Host { routes = [{ metric = n }] } }\n"
MODULE = """#- /site/main.crn
# The range.
arguments {
  # Of the whole site.
  cidr: String
}

# Names things.
fn label(text: String) { "site-${text}" }

# The network.
acme.net.Lan {
  # Checked at each call.
  cidr = cidr
  note = label(cidr)
}
"""
CALLS = "let site = use { source = './site' }\nlet sites = for _, record in records { site { cidr = record.cidr } }\n"


def opened(tmp_path, text):
    made = project(tmp_path, text + acme.files())
    for path, content in made.texts.items():
        if path.suffix == ".crn":
            made.workspace.inputs.open(path, "")
            made.workspace.inputs.replace(path, content)
    made.workspace.queue.finish()
    return made


def work(made, name, old, new):
    """How many statements are checked, and how many rounds or entries evaluated, in the root after an edit."""
    analysis = made.workspace.analysis(made.root)
    before = analysis.checks, analysis.parts_evaluated
    made.type(name, old, new)
    made.workspace.queue.finish()
    return analysis.checks - before[0], analysis.parts_evaluated - before[1]


def on_disk(made):
    """A workspace with the same text and no open file, which therefore reuses nothing."""
    for path in made.workspace.sources.open_files:
        path.write_bytes(made.workspace.document(path).text.encode())
    fresh = Workspace(Options(), made.workspace)
    fresh.inputs.add_configurations([made.root])
    fresh.queue.finish()
    return fresh


def everything(workspace, root):
    workspace.queue.finish()
    files = workspace.reporter.files()
    found = [(workspace.reporter.diagnostics(path), workspace.reporter.unchecked(path)) for path in files]
    analysis = workspace.analysis(root)
    for facts in map(analysis.facts, analysis.index.units()):
        flows = {where: (record.outcome, record.is_leaf) for where, record in facts.flows.items()}
        fields = {where: field.name for where, field in facts.fields.items()}
        found.append((set(facts.values), flows, fields, set(facts.uses), len(facts.declared)))
    return found


@pytest.mark.parametrize(
    ("text", "old", "new", "cost"),
    [
        (POLICY, "'S7'", "7", (1, 1)),
        (ROUTES, "'value7'", "'other'", (1, 1)),
        (RECORDS + LOOP, "'10.0.7.0/24'", "'10.0.7.0/99'", (2, 2)),
        (RECORDS + CALLS + MODULE, "'10.0.7.0/24'", "'10.0.7.0/99'", (2, 2)),
    ],
)
def test_an_edit_of_one_entry_evaluates_one_entry_and_one_round(tmp_path, text, old, new, cost):
    made = opened(tmp_path, text)
    assert work(made, "main.crn", old, new) == cost
    assert everything(made.workspace, made.root) == everything(on_disk(made), made.root)


def test_an_edit_of_one_entry_parses_only_its_neighbours():
    document = Document(POLICY)
    before = set(tree.walk(document.chunks[0].statement))
    document.edit(POLICY.index("S30"), POLICY.index("S30"), "x")
    after = list(tree.walk(document.chunks[0].statement))
    assert sum(node not in before for node in after) < len(after) / 5


@pytest.mark.parametrize("comment", ["The range", "Of the whole", "Names things", "The network", "Checked at"])
def test_a_comment_in_a_module_checks_no_caller(tmp_path, comment):
    made = opened(tmp_path, RECORDS.replace("10.0.7.0/24", "wide") + CALLS + MODULE)
    assert work(made, "site/main.crn", comment, f"A new line\n# {comment}") == (0, 0)
    fresh = on_disk(made)
    assert everything(made.workspace, made.root) == everything(fresh, made.root)
    made.type("main.crn", "wide", "10.0.7.0/24")
    made.type("site/main.crn", comment, f"Another\n# {comment}")
    assert plan_directory(made.workspace, made.root).effects == plan_directory(on_disk(made), made.root).effects


@pytest.mark.parametrize("declaration", ["fn twice(n) { n * 2 }", "type Twice = Int"])
def test_a_comment_on_a_function_or_a_type_checks_no_user(tmp_path, declaration):
    users = lines("let a@ = twice(@)") if "fn" in declaration else lines("let a@: Twice = @")
    made = opened(tmp_path, f"# Above.\n{declaration}\n{users}")
    assert work(made, "main.crn", "Above", "Right above") == (1, 0)


PIECES = ["x", "'", "7", " ", "\n", "# c\n", "}", "{", ",", "null", "lan.id", "env('A')", "\n  k = 1\n", "/*", '"${']


@pytest.mark.parametrize("text", [ROUTES, RECORDS + LOOP, POLICY, RECORDS + CALLS + MODULE], ids=range(4))
def test_reuse_gives_what_checking_afresh_does(tmp_path, text):
    made, chance = opened(tmp_path, text), random.Random(1)
    for _ in range(14):
        path = chance.choice(sorted(made.workspace.sources.open_files))
        before = made.workspace.document(path).text
        start = chance.randrange(len(before))
        end = min(start + chance.choice([0, 0, 1, 3]), len(before))
        made.workspace.inputs.edit(path, start, end, chance.choice(PIECES))
        for _ in range(chance.randrange(20)):
            made.workspace.queue.step()
        if chance.random() < 0.7:
            assert everything(made.workspace, made.root) == everything(on_disk(made), made.root)
        if any(chunk.damaged for chunk in made.workspace.document(path).chunks):
            made.workspace.inputs.replace(path, before)


def shape(document):
    nodes = [node for chunk in document.chunks if chunk.statement for node in tree.walk(chunk.statement)]
    chunks = [(chunk.text, chunk.comments, chunk.problems) for chunk in document.chunks]
    return chunks, [(type(node), node.start, node.end, getattr(node, "in_span", None)) for node in nodes]


@pytest.mark.parametrize("text", [ROUTES, RECORDS + LOOP, POLICY, MODULE + LOOP], ids=range(4))
def test_reused_nodes_lie_where_a_fresh_parse_has_them(text):
    document, chance = Document(text), random.Random(2)
    for _ in range(80):
        before = document.text
        start = chance.randrange(len(before))
        document.edit(start, start + chance.choice([0, 0, 1, 3, 40]), chance.choice(["", *PIECES]))
        assert shape(document) == shape(Document(document.text))
        if any(chunk.damaged for chunk in document.chunks):
            document.replace(before)


UNFINISHED = [
    "x",
    "x =",
    "x = a.",
    "= 1",
    " 1 2",
    ",",
    ":",
    " == ",
    "if ",
    "x {}",
    "[]",
    "()",
    "''",
    ".",
    "\n",
    "\nlet y",
]


@pytest.mark.parametrize("text", [ROUTES, RECORDS, indent(POLICY, "  ").strip(), POLICY], ids=range(4))
def test_reused_nodes_and_syntax_errors_are_those_of_a_fresh_parse_while_a_statement_is_broken(text):
    document, chance = Document(text), random.Random(3)
    for _ in range(15):
        start = chance.randrange(len(text))
        for _ in range(4):
            start = max(start + chance.randrange(-60, 60), 0)
            document.edit(start, start + chance.choice([0, 0, 1]), chance.choice(UNFINISHED))
            assert shape(document) == shape(Document(document.text))
        document.replace(text)
        assert shape(document) == shape(Document(text))


def test_typing_a_new_entry_letter_by_letter_parses_its_neighbours_and_runs_one_round(tmp_path):
    made = opened(tmp_path, RECORDS + LOOP)
    path, analysis = made.root / "main.crn", made.workspace.analysis(made.root)
    document, evaluated = made.workspace.document(path), analysis.parts_evaluated
    at = document.text.index("  site20")
    keys = [("\n", 0), ("  n", 3), ("ew", 2), (" =", 2), (" { name = 'new', cidr = '10.1.0.0/24', mode = open }", 0)]
    for typed, advance in keys:
        before = set(tree.walk(document.chunk_at(at).statement))
        made.workspace.inputs.edit(path, at, at, typed)
        at += advance
        after = list(tree.walk(document.chunk_at(at).statement))
        assert sum(node not in before for node in after) < len(after) / 5
        assert set(made.codes()) == ({"syntax-error"} if advance else set())
    assert analysis.parts_evaluated - evaluated <= len(keys)
    assert everything(made.workspace, made.root) == everything(on_disk(made), made.root)


def test_a_long_loop_gives_way_and_its_first_round_answers_early(tmp_path):
    made = opened(tmp_path, RECORDS + LOOP)
    workspace, path = made.workspace, made.root / "main.crn"
    made.type("main.crn", "note = record.name", "note = 7")
    steps = 0
    while not workspace.queue.has_early_answer(path):
        assert workspace.queue.step_towards(path)
    assert [found.code for found in workspace.reporter.editor_diagnostics(path)] == ["type-mismatch"]
    while workspace.queue.step_towards(path):
        steps += 1
    assert steps >= SIZE - 2
    assert made.codes() == ["type-mismatch"]


def test_reusing_many_entries_gives_way_too(tmp_path):
    made = opened(tmp_path, "let long = [" + "".join(f"{number}, " for number in range(1_000)) + "]\n")
    made.type("main.crn", "[0, ", "[-1, ")
    steps = 0
    while made.workspace.queue.step_towards(made.root / "main.crn"):
        steps += 1
    assert 5 <= steps <= 10


def test_a_request_during_a_pause_gets_the_whole_answer_and_spoils_nothing(tmp_path):
    made = opened(tmp_path, RECORDS.replace("10.0.38.0/24", "wide") + LOOP)
    workspace, path = made.workspace, made.root / "main.crn"
    made.type("main.crn", "record.name", "upper(record.name)")
    for _ in range(5):
        assert workspace.queue.step_towards(path)
    assert [found.code for found in workspace.reporter.diagnostics(path)] == ["constraint-violation"]
    while workspace.queue.step():
        pass
    assert everything(workspace, made.root) == everything(on_disk(made), made.root)


def test_an_abandoned_check_keeps_the_rounds_that_it_has_run(tmp_path):
    made = opened(tmp_path, RECORDS + LOOP + "#- /other.crn\nlet other = 1\n")
    made.type("main.crn", "record.name", "upper(record.name)")
    for _ in range(SIZE // 2):
        made.workspace.queue.step_towards(made.root / "main.crn")
    analysis = made.workspace.analysis(made.root)
    before = analysis.parts_evaluated
    made.type("other.crn", "1", "2")
    made.workspace.queue.finish()
    assert analysis.parts_evaluated - before == SIZE


def test_a_job_unwinds_when_it_is_abandoned(tmp_path):
    made = opened(tmp_path, RECORDS + LOOP)
    made.type("main.crn", "record.name", "upper(record.name)")
    analysis = made.workspace.analysis(made.root)
    job = Job(analysis.ensure_checked)
    assert job.advance()
    job.abandon()
    assert not analysis.is_checked()
    assert made.codes() == []


def test_an_edit_itself_checks_nothing(tmp_path):
    made = opened(tmp_path, "let long = [" + "1, " * LONG_LOOP + "]\n" + OVER_LONG)
    analysis = made.workspace.analysis(made.root)
    before = analysis.checks
    made.type("main.crn", "[1, ", "[2, ")
    assert analysis.checks == before
    assert everything(made.workspace, made.root) == everything(on_disk(made), made.root)


def test_a_request_while_the_parts_are_being_merged_gets_them_all(tmp_path):
    made = opened(tmp_path, ROUTES)
    made.type("main.crn", "'value7'", "'other'")
    made.workspace.queue.finish()
    analysis = made.workspace.analysis(made.root)
    job = Job(lambda: list(map(analysis.facts, analysis.index.units())))
    assert all(job.advance() for _ in range(SIZE // 2))
    expected = everything(on_disk(made), made.root)
    assert everything(made.workspace, made.root) == expected
    while job.advance():
        pass
    assert everything(made.workspace, made.root) == expected
