"""The self-contained program, unpacked and run with no Python on PATH. `make test-package` runs this."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from lsprotocol import types

from tests.lsp.editor import capabilities_of, started, until
from tests.plugins.components import block, component, install, things
from tools.package.platforms import this_platform

CHECKOUT = Path(__file__).parents[2]
GIT = shutil.which("git")
STATE = (CHECKOUT / "examples/live/shop/carina.state.json").read_bytes()
S3_BACKEND = "backend s3 { bucket = 'shop' key = 'state' region = 'us-east-1' }\n"
ASSUMED_ROLE = b"""<AssumeRoleResponse><AssumeRoleResult><Credentials>
<AccessKeyId>assumed</AccessKeyId><SecretAccessKey>fake</SecretAccessKey><SessionToken>fake</SessionToken>
<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>"""
AWS_CONFIG = """
[default]
role_arn = arn:aws:iam::111122223333:role/reader
source_profile = keys
[profile keys]
aws_access_key_id = fake
aws_secret_access_key = fake
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("a folder, café")
    (archive,) = (CHECKOUT / "dist").glob(f"carina-ls-{this_platform().name}.*")
    shutil.unpack_archive(archive, place)
    return place / "carina-ls"


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A machine with nothing on PATH, no cache and no AWS configuration, and the examples in the current directory."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "PYTHON")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("CARINA_LS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "aws-config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples", tmp_path / "examples"))


@pytest.fixture
def run(folder):
    def run(*arguments, status=0):
        command = [folder / "carina-ls", *arguments]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=300)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture
def aws(tmp_path, monkeypatch):
    """STS and S3 on loopback. The list gets the signature of each request for the state."""
    signatures = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(ASSUMED_ROLE)

        def do_GET(self):
            signatures.append(self.headers["Authorization"])
            self.answer(STATE)

        def answer(self, body):
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        (tmp_path / "aws-config").write_text(AWS_CONFIG)
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield signatures
        server.shutdown()


def test_every_command_is_there(run):
    modules = {file.stem for file in (CHECKOUT / "server/carina_server/cli/commands").glob("[!_]*.py")}
    assert set(re.findall(r"^  ([a-z]+)  ", run("--help"), re.MULTILINE)) == modules
    assert run("--version").startswith("carina-ls ")


def test_every_data_file_is_there(folder):
    for root in (CHECKOUT / "analysis", CHECKOUT / "server"):
        listed = subprocess.run([GIT, "ls-files", ":!*.py"], cwd=root, capture_output=True, text=True, check=True)
        assert [name for name in listed.stdout.splitlines() if not (folder / "_internal" / name).is_file()] == []


def test_every_dependency_has_its_licence(folder):
    text = (folder / "LICENSES.txt").read_text(encoding="utf-8")
    titles = set(re.findall(r"^={80}\n(\S+)", text.lower().replace("_", "-"), re.MULTILINE))
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    direct = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert direct | {"python", "pyinstaller", "carina-ls", "botocore"} <= titles


def test_check(run):
    run("check", "--strict", "clean")
    assert "error[identity-mismatch]" in run("check", "faulty", status=1)


def test_a_wide_character_in_an_excerpt(run):
    """rich loads its table of widths by a computed name."""
    Path("faulty/wide.crn").write_text("let wide = upper('日本語', absent)\n", encoding="utf-8")
    assert "wide.crn:1:" in run("check", "faulty", status=1)


def test_workers_find_what_one_process_does(run):
    alone = run("check", "-r", "-j", "1", "--format", "json", status=1)
    assert run("check", "-r", "-j", "2", "--format", "json", status=1) == alone


def test_a_plugin_is_run(run, tmp_path):
    install(tmp_path, component(things("name")))
    (tmp_path / "main.crn").write_text(block() + "demo.net.Thing { nane = 'a' }\n")
    assert "error[unknown-attribute]" in run("check", tmp_path / "main.crn", status=1)


def test_a_state_is_read_from_s3_with_an_assumed_role(run, aws):
    effects = json.loads(run("plan", "live/shop", "--format", "json"))["effects"]
    Path("live/shop/carina.state.json").unlink()
    Path("live/shop/backend.crn").write_text(S3_BACKEND)
    assert json.loads(run("plan", "live/shop", "--remote-state", "--format", "json"))["effects"] == effects
    assert "Credential=assumed/" in aws[0]


def test_a_plan_against_git(run, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(GIT).parent))
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m base"):
        subprocess.run([GIT, *command.split()], check=True)
    source = Path("live/shop/main.crn")
    source.write_text(source.read_text().replace("10.0.0.0/16", "10.0.0.0/18"))
    assert "10.0.0.0/18" in run("plan", "live/shop", "--base", "HEAD", "--fail-on", "replace", status=1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the variable set")
def test_other_programs_do_not_get_our_libraries(run, tmp_path, monkeypatch):
    git = tmp_path / "bin/git"
    git.parent.mkdir()
    git.write_text(f"#!/bin/sh\necho \"$LD_LIBRARY_PATH\" >'{tmp_path}/seen'\nexit 1\n")
    git.chmod(0o755)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/opt/theirs")
    run("plan", "live/shop", "--base", "HEAD", status=2)
    assert (tmp_path / "seen").read_text() == "/opt/theirs\n"


def test_explain(run):
    assert "instance_tenancy" in run("explain", "quoted-enum")


async def test_the_language_server(folder):
    main = Path("live/shop/main.crn").resolve()
    async with started(capabilities_of("neovim@0.11"), (str(folder / "carina-ls"),)) as editor:
        uri = editor.open(main)
        assert "awscc.ec2.Vpc" in (await editor.hover(uri, "awscc.ec2.Vpc")).contents.value
        plans = types.ExecuteCommandParams("carina.plans", [{"uri": main.parent.as_uri()}])
        assert (await editor.workspace_execute_command_async(plans))["roots"][0]["plan"]["effects"]
        editor.edit(uri, "retention_in_days", "retention_in_day")
        await until(lambda: "unknown-attribute" in editor.codes(uri))
