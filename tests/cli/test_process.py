"""What only a real process shows: imports, streams and signals."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from tests.cli.support import BAD_CIDR, process, write

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes, terminals or file names")

LIST_IMPORTS = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
FAKE_SERVER = """
import carina_server.lsp.server as server
server.serve = lambda options, editor_process=None: print([path.name for path in options.schemas], options.catalog) or 7
"""


def instead_of_checking(expression):
    return f"import gc, signal, sys, carina_analysis.workspace.batch as batch; batch.check = lambda *_: {expression}"


@pytest.fixture(autouse=True)
def _faulty_project(project):
    write(project, BAD_CIDR)


@pytest.mark.parametrize(
    ("arguments", "needed", "spared"),
    [
        (["check"], "click", {"pygls", "lsprotocol", "rich.console"}),
        (["check", "--format", "json"], "click", {"pygls", "lsprotocol", "rich"}),
        (["--help"], "click", {"pygls", "lsprotocol", "rich"}),
        ([], "pygls", {"click", "rich"}),
        (["serve", "--stdio"], "pygls", {"click", "rich"}),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, needed, spared):
    loaded = set(process(*arguments, before=LIST_IMPORTS).stderr.split())
    assert needed in loaded
    assert not loaded & spared


@pytest.mark.parametrize(
    ("arguments", "received"),
    [
        (["--stdio"], "[] True"),
        (["--no-catalog"], "[] False"),
        (["serve", "--stdio", "--schemas", "a", "--schemas", "b"], "['a', 'b'] True"),
    ],
)
def test_the_server_gets_the_options_and_decides_the_status(project, arguments, received):
    write(project, "#- a/notes\n#- b/notes\n")
    done = process(*arguments, before=FAKE_SERVER)
    assert (done.returncode, done.stdout.strip()) == (7, received)


@pytest.mark.parametrize("arguments", [[], ["serve", "--no-catalog"]])
def test_the_server_collects_its_garbage(arguments):
    done = process(*arguments, before="import atexit, gc; atexit.register(lambda: print(gc.isenabled()))")
    assert "True" in done.stdout + done.stderr


def test_version(run):
    assert run("--version") == (0, f"carina-ls {version('carina-ls')}\n", "")


def test_a_batch_run_has_room_to_recurse_and_no_collector():
    done = process("check", before=instead_of_checking("sys.exit(f'{sys.getrecursionlimit()} {gc.isenabled()}')"))
    assert done.stderr == "20000 False\n"


def test_ctrl_c():
    handled = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    done = process("check", before=handled + instead_of_checking("signal.raise_signal(signal.SIGINT)"))
    assert (done.returncode, done.stderr) == (2, "carina-ls: interrupted\n")


def test_a_bug_is_not_mistaken_for_findings():
    done = process("check", before=instead_of_checking("1 / 0"))
    assert done.returncode == 2
    assert done.stderr.startswith("carina-ls: internal error: ZeroDivisionError")
    shown = process("check", before=instead_of_checking("1 / 0"), variables={"CARINA_LS_TRACEBACK": "1"})
    assert "Traceback" in shown.stderr


@posix_only
@pytest.mark.parametrize("arguments", [["check"], ["check", "--format", "json"], ["explain"]])
def test_a_closed_pipe(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = process(*arguments, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "carina-ls: the output was closed before everything was written\n")


@pytest.mark.parametrize("form", ["text", "github"])
def test_redirected_output_is_utf8(project, form):
    write(project, BAD_CIDR.replace("wide", "日"))
    done = process("check", "--format", form, variables={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (1, "")
    assert "日" in done.stdout


@posix_only
def test_a_terminal_whose_encoding_lacks_a_character(project):
    write(project, BAD_CIDR.replace("wide", "日"))
    screen, terminal = os.openpty()
    assert process("check", stdout=terminal, variables={"PYTHONIOENCODING": "ascii"}).stderr == ""
    assert b"\\u65e5" in os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)


def test_wildcards_that_the_shell_has_left(project):
    write(project, "#- a.crn\nlet a=1\n#- b/b.crn\nlet b=1\n")
    as_on_windows = "import carina_server.cli.group as group; group._SHELL_LEAVES_WILDCARDS = True"
    assert process("fmt", "**/*.crn", before=as_on_windows).stderr == "a.crn: formatted\nb/b.crn: formatted\n"
    assert "*.x does not exist" in process("fmt", "*.x", before=as_on_windows).stderr


def test_fmt_removes_what_a_killed_one_has_left(project):
    write(project, "let a=1\n")
    others = [project / ".carina-ls-old.tmp", project / ".carina-ls-in-use.tmp"]
    for path in others:
        path.touch()
    assert process("fmt", before="import os; os.fsync = lambda _: os._exit(9)").returncode == 9
    assert len(list(project.glob(".carina-ls-*"))) == 3
    os.utime(others[0], (0, 0))
    assert process("fmt").returncode == 0
    assert list(project.glob(".carina-ls-*")) == [others[1]]


def test_fix_removes_what_a_killed_one_has_left(project):
    write(project, "awscc.ec2.Vpc {\n  cidr_block = '10.0.0.0/16'\n  instance_tenancy = 'dedicated'\n}\n")
    assert process("check", "--fix", before="import os; os.fsync = lambda _: os._exit(9)").returncode == 9
    assert list(project.glob(".carina-ls-*"))
    process("check", "--fix")
    assert not list(project.glob(".carina-ls-*"))


@posix_only
def test_a_file_with_hard_links_keeps_its_text_when_it_cannot_grow(project):
    text = "let a=1\n" * 10
    write(project, text)
    (project / "link").hardlink_to(project / "main.crn")
    limit = f"lambda _: resource.setrlimit(resource.RLIMIT_FSIZE, ({len(text) + 5}, resource.RLIM_INFINITY))"
    assert process("fmt", before=f"import os, resource; os.fsync = {limit}").returncode == 2
    assert (project / "link").read_text().rstrip(" ") == text


def test_the_hook_checks_the_callers_of_a_module(project):
    hook, _ = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    write(project, "#- dev/main.crn\nlet m = use { source = '../m' }\nm {}\n#- m/main.crn\narguments { new: String }")
    assert (hook["pass_filenames"], hook["always_run"]) == (False, True)
    assert "missing-argument" in process(*hook["entry"].split()[1:]).stdout


@posix_only
@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
@pytest.mark.parametrize("arguments", [["check"], ["explain", "naming"]])
def test_colour_on_a_terminal(arguments, variables, coloured):
    screen, terminal = os.openpty()
    assert process(*arguments, stdout=terminal, variables=variables).stderr == ""
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert (b"\x1b[" in shown) == coloured
