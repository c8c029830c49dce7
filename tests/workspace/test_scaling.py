"""Large folders and long sessions: what is done in steps, what is skipped, and what is let go."""

import gc
from itertools import pairwise

import pytest

from carina_analysis.ide.renaming.rename import rename
from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis
from carina_analysis.workspace import discovery, inputs
from carina_analysis.workspace.workspace import Options, Workspace
from tests.projects import project

BAD_VPC = "awscc.ec2.Vpc { cidr_block = 'x' }\n"
MODULE = "#- /a-module/main.crn\narguments { name: String }\nawscc.s3.Bucket { bucket_name = name }\n"
CALLER = "#- /stack-@/main.crn\nlet m = use { source = '../a-module' }\nm { name = 'bucket-@' }\n"


def explored(tmp_path, text):
    root, opened = project(tmp_path, text).root, Workspace(Options())
    opened.inputs.add_folder(root)
    return root, opened


def callers(count):
    return "".join(CALLER.replace("@", str(number)) for number in range(count))


def living(root):
    """The directory of each analysis that the garbage collector cannot free."""
    while gc.collect():
        pass
    alive = [each.directory for each in gc.get_objects() if isinstance(each, DirectoryAnalysis)]
    return sorted(place for place in alive if place.is_relative_to(root))


def test_an_open_file_does_not_wait_for_other_configurations(tmp_path):
    root, opened = explored(tmp_path, MODULE + callers(20))
    path = root / "stack-7/main.crn"
    opened.inputs.open(path, path.read_text() + BAD_VPC)
    assert [found.code for found in opened.reporter.diagnostics(path)] == ["constraint-violation"]
    assert [each.name for each in sorted(root.iterdir()) if opened.sources.loaded(each)] == ["a-module", "stack-7"]


def test_tool_directories_are_never_listed(tmp_path, monkeypatch):
    hidden = "".join(f"#- /{name}/deep/main.crn\n{BAD_VPC}" for name in (".git", ".carina", "node_modules"))
    root, opened = explored(tmp_path, f"#- /stack/main.crn\n{BAD_VPC}{hidden}")
    listed, usual = [], discovery.list_directory
    monkeypatch.setattr(discovery, "list_directory", lambda path: listed.append(path) or usual(path))
    opened.inputs.disk_changed(root / "node_modules/deep/main.crn")
    opened.queue.finish()
    assert listed == [root, root / "stack"]


def test_a_module_is_never_reported_as_a_root_while_its_callers_are_being_found(tmp_path):
    root, opened = explored(tmp_path, MODULE + callers(3))
    path, said = root / "a-module/main.crn", []
    while opened.queue.step():
        said += (
            opened.reporter.diagnostics(path) + opened.reporter.unchecked(path) if opened.queue.is_ready(path) else []
        )
    assert opened.views(path.parent) and not said


def test_the_module_graph_is_not_made_again_for_each_configuration(tmp_path):
    def graphs_for(count):
        _, opened = explored(tmp_path / str(count), MODULE + callers(count))
        graphs = set()
        while opened.queue.step():
            graphs.add(opened.module_graph)
        assert len(opened.module_graph.reported) == count + 1
        return len(graphs)

    assert graphs_for(30) == graphs_for(3)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.9])
def test_a_large_file_may_be_opened_at_any_point_of_the_work(tmp_path, share):
    lines = [f"awscc.s3.Bucket {{ bucket_name = 'bucket-{number}' }}\n" for number in range(100)]
    text = "".join(lines)
    steps = sum(iter(explored(tmp_path, text)[1].queue.step, False))
    assert steps >= len(lines)
    root, opened = explored(tmp_path, text)
    for _ in range(int(steps * share)):
        opened.queue.step()
    opened.inputs.open(root / "main.crn", text + BAD_VPC)
    opened.queue.finish()
    assert [found.code for found in opened.reporter.diagnostics(root / "main.crn")] == ["constraint-violation"]


def test_places_that_were_typed_on_the_way_are_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "_SWEEP_AFTER", 10)
    made = project(tmp_path, "let m = use { source = './a-module' }\nm { name = 1 }\n" + MODULE)
    watched, names = set(made.workspace.sources.watch), ["a-module", *(f"typo-{n}" for n in range(10)), "a-module"]
    for old, new in pairwise(names):
        made.type("main.crn", old, new)
        made.workspace.queue.finish()
    assert made.root / "typo-3" in made.workspace.sources.watch

    list(made.workspace.inputs.poll())
    assert living(made.root) == [made.root, made.root / "a-module"]
    assert set(made.workspace.sources.watch) <= watched
    assert made.codes() == ["type-mismatch"]
    made.type("a-module/main.crn", "String", "Int")
    assert made.codes() == []


def test_a_rename_leaves_no_trial_behind(tmp_path):
    made = project(tmp_path, "let m = use { source = './a-module' }\nlet $0call = m { name = 'abc' }\n" + MODULE)
    assert rename(made.workspace, *made.cursor, "other")
    assert living(made.root) == [made.root, made.root / "a-module"]


def test_a_state_file_that_is_no_longer_named_loses_its_finding(tmp_path):
    made = project(tmp_path, "backend local { path = 'old.json' }\n#- /old.json\n{\n")
    assert made.codes("old.json")
    made.workspace.queue.take_stale()
    made.type("main.crn", "old", "new")
    assert made.codes("old.json") == []
    assert made.root / "old.json" in made.workspace.queue.take_stale()
