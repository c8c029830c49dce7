import json

import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.group import dispatch
from tests.plugins.components import block, component, install, things
from tests.projects import check, project
from tests.providers.builders import attribute, resource, write

OLD, NEW = component(things("old")), component(things("new"), version="2.0.0")
USES_OLD = block() + "demo.net.Thing { old = 'x' }\n"
VPC = "awscc.ec2.Vpc { cidr_block = 'nonsense' }\n"


def found(workspace, *directories):
    report = batch.check(workspace, directories)
    return [(d.location.path.parent.name, d.code) for d in report.diagnostics]


def test_a_plugin_takes_the_place_of_the_catalogue(tmp_path):
    install(tmp_path, component(things("name"), settings={"retries": {"type": "Int"}}), "awscc")
    check(
        tmp_path,
        """
        provider awscc {
          source  = 'github.com/acme/awscc'
          retries = 'many'                  # error: [type-mismatch]
        }
        awscc.net.Thing { name = 1 }        # error: [type-mismatch]
        awscc.ec2.Vpc {}                    # error: [unknown-resource-type]
        """,
    )


@pytest.mark.parametrize(
    ("code", "expected", "cause"),
    [
        (None, ("info", "plugin-missing"), "1.0.0/awscc.wasm does not exist"),
        (b"<html>", ("warning", "plugin-unusable"), "is corrupt"),
    ],
)
def test_a_plugin_that_cannot_be_used_gives_one_message_and_the_catalogue_stays(tmp_path, code, expected, cause):
    install(tmp_path, code, "awscc")
    notice, mistake = project(tmp_path, block("awscc") + VPC).report().diagnostics
    assert (notice.severity, notice.code) == expected and cause in notice.message
    assert (notice.location.start, notice.location.end) == ((0, 0), (0, len("provider awscc")))
    assert mistake.code == "constraint-violation"


def test_a_notice_can_be_silenced(tmp_path):
    install(tmp_path, None)
    assert project(tmp_path, "# carina-ls: ignore[plugin-missing]\n" + block()).codes() == []
    assert project(tmp_path, block() + '#- /carina-ls.toml\n[rules]\nplugin-missing = "off"\n').codes() == []


def test_nothing_is_said_without_a_lock_or_a_source(tmp_path):
    assert project(tmp_path, block()).codes() == []
    install(tmp_path, None)
    assert project(tmp_path, "provider demo {}\n").codes() == []


def test_faults_in_a_plugins_schemas_make_one_note(tmp_path):
    attributes = attribute("a", {"type": "String", "pattern": "(?=a)"}), attribute("b", {"type": "Tensor"})
    install(tmp_path, component([resource(*attributes)]))
    report = project(tmp_path, block() + "demo.net.Thing { b = 1 }\n").report()
    assert [(d.severity, d.code) for d in report.diagnostics] == [("info", "schema-decode")]
    assert [point.reason for point in report.unchecked] == ["bad-schema"]


def test_a_plugins_unusable_pattern_shows_only_where_it_is_used(tmp_path):
    install(tmp_path, component([resource(attribute("a", {"type": "String", "pattern": "a(?=b)"}), attribute("b"))]))
    report = project(tmp_path, block() + "demo.net.Thing {\n  a = 'x'\n  b = 'x'\n}\n").report()
    assert report.diagnostics == []
    assert [point.reason for point in report.unchecked] == ["bad-schema"]


def test_a_schema_file_comes_first_and_the_plugin_is_not_run(tmp_path, runs):
    install(tmp_path, NEW)
    write(tmp_path / "schemas", things("old"))
    assert project(tmp_path, USES_OLD, schemas=(tmp_path / "schemas",)).codes() == []
    assert runs == []


def test_the_command_waits_for_plugins_unless_told_to_do_without(tmp_path, capsys, runs):
    install(tmp_path, NEW)
    (tmp_path / "main.crn").write_text(USES_OLD)
    assert (dispatch(["check", str(tmp_path), "--no-plugins"]), runs) == (0, [])
    capsys.readouterr()
    assert dispatch(["check", str(tmp_path), "--format", "json"]) == 1
    assert [each["code"] for each in json.loads(capsys.readouterr().out)["diagnostics"]] == ["unknown-attribute"]


def test_roots_have_their_own_versions_and_a_module_has_its_callers(tmp_path, runs):
    roots = {tmp_path / "a": OLD, tmp_path / "b": OLD, tmp_path / "c": NEW}
    (tmp_path / "part").mkdir()
    (tmp_path / "part/main.crn").write_text("arguments {\n  name: String\n}\ndemo.net.Thing { new = name }\n")
    for root, code in roots.items():
        install(root, code)
        (root / "main.crn").write_text(USES_OLD + "let part = use { source = '../part' }\npart { name = 'x' }\n")
    workspace = Workspace(Options())
    assert found(workspace, tmp_path / "c") == [("c", "unknown-attribute")]
    assert found(workspace, *roots) == [("c", "unknown-attribute"), ("part", "unknown-attribute")]
    a, b, c = map(workspace.profiles.profile, roots)
    assert a is b and a is not c
    assert len(runs) == 2


def test_init_an_upgrade_and_a_removal_are_noticed(tmp_path):
    made = project(tmp_path, USES_OLD)

    def polled():
        list(made.workspace.inputs.poll())
        return made.codes()

    assert made.report().unchecked
    install(tmp_path, OLD)
    assert (polled(), made.report().unchecked) == ([], [])
    file = install(tmp_path, None, version="2.0.0")
    assert polled() == ["plugin-missing"]
    file.write_bytes(NEW)
    assert polled() == ["unknown-attribute"]
    file.unlink()
    assert polled() == ["plugin-missing"]


def test_edits_of_the_block_are_followed_and_other_edits_cost_nothing(tmp_path, monkeypatch):
    install(tmp_path, NEW)
    made = project(tmp_path, USES_OLD + "#- /other.crn\ndemo.net.Thing { old = 'y' }\n")
    assert made.codes("other.crn") == ["unknown-attribute"]
    made.type("main.crn", "acme/demo", "acme/dem")
    assert made.root / "other.crn" in made.workspace.queue.take_stale()
    assert (made.codes(), made.codes("other.crn")) == (["plugin-missing"], [])
    assert made.report() == made.fresh_report()
    made.type("main.crn", "acme/dem", "acme/demo")
    assert (made.codes(), made.codes("other.crn")) == (["unknown-attribute"],) * 2

    monkeypatch.setattr("carina_analysis.workspace.profiles.survey", None)
    analysis = made.workspace.analysis(made.root)
    checks = analysis.checks
    made.type("main.crn", "provider demo {", "provider demo {\n  zone = 1")
    monkeypatch.setattr("carina_analysis.workspace.profiles.blocks_in", None)
    made.type("main.crn", "old", "new")
    assert made.codes() == []
    assert made.workspace.analysis(made.root) is analysis and analysis.checks - checks == 2


def test_a_downstream_follows_its_upstreams_plugin(tmp_path):
    install(tmp_path / "up", OLD)
    made = project(
        tmp_path,
        "let up = upstream_state { source = 'up' }\nexports {\n  n: Int = up.name\n}\n#- /up/main.crn\n"
        + block()
        + "let thing = demo.net.Thing {}\nexports {\n  name = thing.old\n}\n",
    )
    assert made.codes() == ["type-mismatch"]
    made.type("up/main.crn", "acme/demo", "acme/other")
    assert made.codes() == []
