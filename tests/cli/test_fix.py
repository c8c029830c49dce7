"""`check` finds probable moves, and `--fix` writes all of its files or none."""

import json
import os

import pytest

from carina_analysis.state.model import unreadable
from carina_analysis.state.reader import read_state
from carina_analysis.state.remote import RemoteStates
from carina_analysis.workspace.files import CannotRun
from carina_server.cli.rewriting import rewrite_all
from tests.cli.support import write
from tests.plan.history import commit

ROW = {"provider": "awscc", "resource_type": "s3.Bucket", "identity": "data", "identifier": "a"}
TOP = {"version": 10, "serial": 1, "lineage": "a", "carina_version": "0"}
STATE = json.dumps(TOP | {"resources": [ROW | {"attributes": {"bucket_name": "acme-data"}}]})
BUCKET = "let data = awscc.s3.Bucket {\n  bucket_name = 'acme-data'\n}\n"
CALL = "let store = use {\n  source = '../store'\n}\n\nlet m = store {}\n"
ROOTS = "".join(f"#- {root}/main.crn\n{CALL}#- {root}/carina.state.json\n{STATE}\n" for root in ("dev", "prod"))
STORE = f"#- store/main.crn\n{BUCKET}\nattributes {{\n  arn = data.arn\n}}\n"
PROJECT = ROOTS + STORE
BLOCK = "\nmoved {\n  from = awscc.s3.Bucket 'data'\n  to = awscc.s3.Bucket 'm.data'\n}\n"
VPC = "awscc.ec2.Vpc {\n  cidr_block       = '10.0.0.0/16'\n  instance_tenancy = 'dedicated'\n}\n"


def texts(project):
    return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_warning_names_all_roots(check, jobs):
    outcome = check(PROJECT, "--format", "json", "--strict", "-j", jobs)
    [found] = [each for each in outcome.json["diagnostics"] if each["code"] == "probable-move"]
    assert (outcome.status, found["path"]) == (1, "store/main.crn") and found["message"].endswith("(in dev, prod)")


def test_each_root_gets_its_blocks_and_a_second_run_has_nothing_to_do(check, run, project):
    outcome = check(PROJECT, "-r", "--fix", "--strict", "--format", "json")
    assert (outcome.status, [each["code"] for each in outcome.json["fixes"]]) == (0, ["probable-move"] * 2)
    assert [(project / root / "main.crn").read_text() for root in ("dev", "prod")] == [CALL + BLOCK] * 2
    assert run("plan", "-r", "--fail-on", "replace").status == 0
    assert run("check", "--fix").out.startswith("nothing to fix\n")


def test_diff_writes_nothing(project, run):
    write(project, PROJECT)
    before, outcome = texts(project), run("check", "--diff")
    assert (outcome.status, outcome.out.count("+moved {\n"), outcome.err.count("would fix")) == (1, 2, 2)
    assert run("check", "--diff", "--format", "json").json["diff"] == outcome.out
    assert run("check", "--diff", "--format", "sarif").json["runs"]
    assert texts(project) == before


def test_only_what_says_the_same_is_changed(check, project):
    guesses = VPC.replace("dedicated", "dedicatd").replace("10.0", "10.1").replace("cidr_block ", "cidr_blok  ")
    port = "awscc.logs.LogGroup {\n  retention_in_days = '7'\n}\n"
    outcome = check(VPC + port + guesses, "--fix")
    assert (project / "main.crn").read_text() == VPC.replace("'dedicated'", "dedicated") + port.replace(
        "'", ""
    ) + guesses
    assert (outcome.status, outcome.out.count("fixed[")) == (1, 2)


@pytest.mark.skipif(os.name == "nt", reason="It needs links and modes.")
def test_modes_links_and_line_ends_stay(project, run):
    write(project, "#- shared/vpc.crn\n\ufeff" + VPC.replace("\n", "\r\n") + "#- a/main.crn\n#- b/main.crn\n")
    file = project / "shared/vpc.crn"
    file.chmod(0o640)
    (project / "a/vpc.crn").symlink_to(file)
    (project / "b/vpc.crn").hardlink_to(file)
    assert run("check", "--fix").status == 0
    wanted = ("\ufeff" + VPC.replace("'dedicated'", "dedicated").replace("\n", "\r\n")).encode()
    assert [(project / each / "vpc.crn").read_bytes() for each in ("a", "b", "shared")] == [wanted] * 3
    assert (project / "a/vpc.crn").is_symlink() and (file.stat().st_mode & 0o777, file.stat().st_nlink) == (0o640, 2)


def test_against_git(project, run):
    backend = "backend s3 {\n  bucket = 'states'\n  key = 'k'\n  region = 'eu-west-1'\n}\n"
    commit(project, f"#- dev/main.crn\n{BUCKET}#- dev/backend.crn\n{backend}")
    write(project, f"#- dev/main.crn\n{CALL}{STORE}")
    assert "probable-move" not in run("check", "--format", "json").codes
    assert "probable-move" in run("check", "--base", "HEAD", "--format", "json").codes
    assert run("check", "--base", "HEAD", "--fix", "--strict").status == 0
    assert (project / "dev/main.crn").read_text() == CALL + BLOCK
    assert run("check", "--base", "absent").status == 2


def test_a_file_that_has_changed_meanwhile_stops_all(project):
    write(project, "#- a.crn\nold\n#- b.crn\nother")
    before = texts(project)
    with pytest.raises(CannotRun, match=r"b\.crn has changed meanwhile"):
        rewrite_all({path: (before[project / "a.crn"].decode(), "new") for path in sorted(before)})
    assert texts(project) == before


def test_a_failure_takes_back_what_was_written(project, monkeypatch):
    write(project, "#- a.crn\nold\n#- b.crn\nold\n")
    before, replace = texts(project), os.replace

    def fail_for_b(source, target):
        if target.name == "b.crn":
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail_for_b)
    with pytest.raises(CannotRun, match=r"b\.crn cannot be written"):
        rewrite_all(dict.fromkeys(sorted(before), ("old\n", "new\n")))
    assert texts(project) == before


def test_remote_state_is_read_only_when_asked(project, run, monkeypatch):
    backend = "backend s3 {\n  bucket = 'states'\n  key = 'k'\n  region = 'eu-west-1'\n}\n"
    write(project, f"#- dev/main.crn\n{CALL}#- dev/backend.crn\n{backend}{STORE}#- remote.json\n{STATE}")
    reads = []
    monkeypatch.setattr(
        RemoteStates, "read", lambda _, request: reads.append(request) or read_state(project / "remote.json")
    )
    assert (run("check", "--fix", "--strict").status, reads) == (0, [])
    assert run("check", "--remote-state", "--strict").status == 1
    assert run("check", "--remote-state", "--fix", "--strict").status == 0
    assert (project / "dev/main.crn").read_text() == CALL + BLOCK
    monkeypatch.setattr(RemoteStates, "read", lambda *_: unreadable("access is denied"))
    assert run("check", "--remote-state").status == 2
