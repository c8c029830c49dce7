"""Settings, ignore comments, schema files, and a disk that changes."""

import os
import shutil

import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme
from tests.projects import check, project

BAD_VPC = "awscc.ec2.Vpc { cidr_block = 'x' }\n"


def polled(made, name="main.crn"):
    list(made.workspace.inputs.poll())
    return made.codes(name)


def test_rules_and_ignore_comments(tmp_path):
    check(
        tmp_path,
        """
        awscc.ec2.Vpc { cidr_block = 'x' }  # carina-ls: ignore[constraint-violation]
        awscc.ec2.Vpc {
          # carina-ls: ignore[naming, constraint-violation]
          # It is filled in by a script.
          cidr_block         = 'x'
          enable_dns_support = 1     # warning: [type-mismatch]
          instance_tenancy   = big   # carina-ls: ignore[naming] error: [invalid-enum-value]
        }
        let badName = '# carina-ls: ignore[naming]'   # error: [naming]
        let quiet = '${a}'
        #- /carina-ls.toml
        [rules]
        naming = "error"
        type-mismatch = "warning"
        single-quoted-interpolation = "off"
        """,
    )


def test_bad_settings_are_reported_and_keep_their_defaults(tmp_path):
    check(
        tmp_path,
        """
        let a: Int = 1              # warning: [not-portable]
        #- /carina-ls.toml
        extensions = "yes"          # warning: [invalid-setting]
        dialekt = "latest"          # warning: [invalid-setting]
        schemas = ["nowhere"]       # warning: [invalid-setting]
        [rules]
        nameing = "off"             # warning: [invalid-setting]
        naming = "loud"             # warning: [invalid-setting]
        """,
    )


def test_a_root_s_settings_cover_the_modules_that_it_uses(tmp_path):
    made = project(
        tmp_path,
        """
        #- /app/main.crn
        let m = use { source = '../m' }
        #- /app/carina-ls.toml
        extensions = true
        #- /m/main.crn
        let a: Int = 1
        attributes { a = a }
        """,
    )
    made.workspace.inputs.add_folder(made.root)
    assert made.codes("m/main.crn") == []
    made.type("app/main.crn", "let m", "# let m")
    assert made.codes("m/main.crn") == ["not-portable"]


def test_a_pattern_that_does_not_compile_keeps_its_bounds_and_shows_as_unchecked(tmp_path):
    ahead = {"type": "String", "pattern": "a(?!x)", "length": [1, 3]}
    text = "acme.a.B { name = 'x' }\nacme.a.B { name = 'long' }\n" + acme.files(
        [acme.resource("a.B", {"name": (ahead, {})})]
    )
    report = project(tmp_path, text).report()
    assert [(d.location.path.name, d.code) for d in report.diagnostics] == [
        ("main.crn", "constraint-violation"),
        ("acme.json", "schema-decode"),
    ]
    assert [(point.location.start.line, point.reason) for point in report.unchecked] == [(0, "bad-schema")]


def test_bad_schema_json_loses_the_provider_and_not_its_resources(tmp_path):
    made = project(tmp_path, "acme.net.Lan { mtu = 'x' }\n" + acme.files())
    assert made.codes() == ["type-mismatch"]
    (made.root / "schemas/acme.json").write_text("[{")
    assert polled(made) == []
    assert made.codes("schemas/acme.json") == ["schema-decode"]
    assert [point.reason for point in made.report().unchecked] == ["no-schema"]


def test_a_buffer_outranks_the_disk_until_it_is_closed(tmp_path):
    made = project(tmp_path, "awscc.ec2.Vpc { cidr_block = range }\n#- /b.crn\nlet range = '10.0.0.0/8'\n")
    made.type("b.crn", "/8", "/80")
    (made.root / "b.crn").write_text("let range = 1\n")
    assert polled(made) == ["constraint-violation"]
    made.workspace.inputs.close(made.root / "b.crn")
    assert made.codes() == ["type-mismatch"]


def test_modules_come_and_go(tmp_path):
    made = project(tmp_path, "let m = use { source = './lib/m' }\n")
    assert made.codes() == ["invalid-source"]
    (made.root / "lib/m").mkdir(parents=True)
    (made.root / "lib/m/main.crn").write_text("attributes { a = 1 }\n" + BAD_VPC)
    assert (polled(made), made.codes("lib/m/main.crn")) == ([], ["constraint-violation"])
    made.workspace.queue.take_stale()
    shutil.rmtree(made.root / "lib")
    made.workspace.inputs.disk_changed(made.root / "lib")
    assert (made.codes(), made.codes("lib/m/main.crn")) == (["invalid-source"], [])
    assert made.root / "lib/m/main.crn" in made.workspace.queue.take_stale()


def test_a_state_file_that_changes_is_read_again(tmp_path):
    made = project(tmp_path, "let lan = acme.net.Lan {}\nacme.net.Host { name = lan.label }\n" + acme.files())
    state = made.root / "carina.state.json"
    state.write_text(acme.state([("net.Lan", "lan", {"label": "Bad"})]))
    assert polled(made) == ["constraint-violation"]
    state.write_text("{")
    assert (polled(made), made.codes("carina.state.json")) == ([], ["state-unreadable"])


def test_new_settings_are_noticed(tmp_path):
    made = project(tmp_path, "let a: Int = 1\n")
    (made.root / "carina-ls.toml").write_text("extensions = true\n")
    assert polled(made) == []


def test_a_folder_is_searched_for_configurations_old_and_new(tmp_path):
    made = project(tmp_path, "".join(f"#- /{name}/main.crn\n{BAD_VPC}" for name in ("a", ".hidden", "node_modules/x")))
    made.workspace.inputs.add_folder(made.root)
    (made.root / "a/loop").symlink_to(made.root)
    made.workspace.queue.finish()
    (made.root / "b/c").mkdir(parents=True)
    (made.root / "b/c/main.crn").write_text(BAD_VPC)
    polled(made)
    assert [path.relative_to(made.root).as_posix() for path in made.workspace.reporter.files()] == [
        "a/main.crn",
        "b/c/main.crn",
    ]
    made.workspace.inputs.remove_folder(made.root)
    assert made.codes("a/main.crn") == []


def test_a_linked_file_belongs_to_the_directory_of_the_link(tmp_path):
    made = project(tmp_path, "awscc.ec2.Vpc { cidr_block = range }\n#- /common/values.crn\nlet range = '10.0.0.0/16'\n")
    (made.root / "values.crn").symlink_to(made.root / "common/values.crn")
    assert polled(made) == []


@pytest.mark.parametrize("encoding", ["utf-16", "shift_jis"])
def test_names_that_an_unreadable_file_may_declare_are_not_called_missing(tmp_path, encoding):
    (tmp_path / "a.crn").write_bytes("# 日本語\nlet range = '10.0.0.0/8'\n".encode(encoding))
    made = project(tmp_path, "awscc.ec2.Vpc { cidr_block = range }\nexports {\n  a = net.id\n  b: Int = true\n}\n")
    assert (made.codes("a.crn"), made.codes()) == (["unreadable-file"], ["type-mismatch"])
    made.workspace.queue.take_stale()
    (tmp_path / "a.crn").write_text("")
    made.workspace.inputs.disk_changed(made.root / "a.crn")
    assert made.codes() == ["type-mismatch", "undefined-name", "type-mismatch"]
    assert made.root / "main.crn" in made.workspace.queue.take_stale()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_read(tmp_path):
    os.mkfifo(tmp_path / "a.crn")
    assert [found.code for found in batch.check(Workspace(Options()), [tmp_path.resolve()]).diagnostics] == [
        "unreadable-file"
    ]


def test_which_configurations_the_arguments_stand_for(tmp_path):
    root = project(tmp_path, "#- /a/main.crn\n\n#- /a/b/main.crn\n\n#- /empty/readme\n\n").root
    assert batch.configurations([root / "a/main.crn"], recursive=False) == [root / "a"]
    assert batch.configurations([root / "a"], recursive=True) == [root / "a", root / "a/b"]
    assert batch.configurations([root], recursive=False) == [root / "a", root / "a/b"]
    for path in ("empty", "empty/readme", "nowhere"):
        with pytest.raises(CannotRun, match=path):
            batch.configurations([root / path], recursive=False)


def test_a_directory_that_cannot_be_listed_is_not_passed_over(tmp_path, monkeypatch):
    root, scandir = project(tmp_path, "let a = 1\n#- /locked/main.crn\nlet a = 1\n").root, os.scandir

    def guarded(path):
        if path == root / "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    assert batch.configurations([root], recursive=False) == [root]
    with pytest.raises(CannotRun, match="locked cannot be read: Permission denied"):
        batch.configurations([root], recursive=True)
