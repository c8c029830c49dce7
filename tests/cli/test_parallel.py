"""A check in several processes says what one workspace would, and leaves nothing behind."""

import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import permutations, product
from pathlib import Path
from subprocess import PIPE

import pytest

from carina_analysis.workspace import batch, sharding
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.checking import run as checking
from tests.cli.support import BAD_CIDR, ENTRY, ROOT, process, write
from tests.plugins.components import block, component, install, things

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or terminals")

NETWORK = """\
arguments { range: String }
let badName = awscc.ec2.Vpc { cidr_block = range }
awscc.ec2.Vpc { cidr_block = env('OTHER') }
attributes { id = badName.vpc_id }
"""
REPOSITORY = f"""\
#- a_calls/main.crn
let net = use {{ source = '../modules/net' }}
let core = net {{ range = 'wide' }}
exports {{ id = core.id }}
#- b_hides/main.crn
let vault = use {{ source = '../modules/vault' }}
vault {{ range = 'hunter2' }}
#- c_idle/main.crn
let net = use {{ source = '../modules/net' }}
#- d_strict/carina-ls.toml
schemas = ["schemas"]
colour = true
shade = true
[rules]
naming = "error"
#- d_strict/schemas/awscc.json
not JSON
#- d_strict/main.crn
let outer = use {{ source = '../modules/outer' }}
outer {{ range = 'hunter3' }}
#- e_downstream/main.crn
let up = upstream_state {{ source = '../a_calls' }}
awscc.ec2.Subnet {{ vpc_id = up.id, cidr_block = up.id }}
#- e_downstream/carina.state.json
not JSON
#- modules/net/main.crn
{NETWORK}
#- modules/outer/main.crn
arguments {{ range: String }}
let net = use {{ source = '../net' }}
let lone = 'hunter4'
net {{ range = lone }}
#- modules/vault/main.crn
arguments {{ range: String }}
awscc.ec2.Vpc {{ cidr_block = secret(range) }}
#- modules/unused/main.crn
{NETWORK}
"""


def in_parts(parts):
    workspaces = [Workspace(Options()) for _ in parts]
    surveys = [[sharding.survey(own, place) for place in part] for own, part in zip(workspaces, parts, strict=True)]
    return sharding.merge(list(map(batch.check, workspaces, sharding.assign_roots(surveys))))


def test_every_division_of_a_repository_gives_the_same_report(project):
    write(project, REPOSITORY)
    roots = batch.configurations([project], recursive=True)
    whole = batch.check(Workspace(Options()), roots)
    assert {"naming", "invalid-setting", "schema-decode", "state-unreadable"} <= {d.code for d in whole.diagnostics}
    for sides in product((0, 1), repeat=4):
        placed = list(zip(roots, (0, *sides, 1, 0, 1, 0), strict=True))
        assert in_parts([[root for root, side in placed if side == wanted] for wanted in (0, 1)]) == whole


@pytest.mark.parametrize("seed", range(40))
def test_any_web_of_imports_and_upstreams(project, seed):
    chance = random.Random(seed)
    for own in range(8):
        text = NETWORK + "exports { id = badName.vpc_id }\n" * chance.randrange(2)
        for other in chance.sample(range(8), chance.randrange(3)):
            imported = f"let m{other} = use {{ source = '../d{other}' }}\n"
            called = f"{imported}m{other} {{ range = range }}\n"
            read = f"let u{other} = upstream_state {{ source = '../d{other}' }}\nlet v{other} = u{other}.id\n"
            text += chance.choice([imported, called, read])
        rules = f'#- d{own}/carina-ls.toml\n[rules]\nnaming = "{chance.choice(["off", "error"])}"\n'
        write(project, f"#- d{own}/main.crn\n{text}" + rules * (chance.random() < 0.3))
    roots = chance.sample(batch.configurations([project], recursive=True), 7)
    assert in_parts([roots[:2], roots[2:4], roots[4:]]) == batch.check(Workspace(Options()), roots)


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_processes_change_no_output(project, run, form):
    write(project, REPOSITORY)
    alone, together = (run("check", "-r", "--unchecked", "--format", form, "-j", jobs) for jobs in "13")
    assert together == alone
    assert (alone.status, alone.err) == (1, "")


@pytest.mark.parametrize("link", ["upstream_state", "use"])
def test_the_order_of_arguments_changes_nothing_where_computed_sources_form_a_circle(project, run, link):
    for own, other in ("ab", "ba"):
        text = f"""\
let place = '../{other}'
let up = {link} {{ source = place }}
let vpc = awscc.ec2.Vpc {{ cidr_block = 'wide' }}
awscc.ec2.Subnet {{ vpc_id = up.group  cidr_block = '10.0.0.0/24' }}
exports {{
  group = vpc.default_security_group
  peer: String = up.group
}}
"""
        write(project, f"#- {own}/main.crn\n{text}")
    first, *others = (
        run("check", "--format", "json", "-j", jobs, *order) for order in permutations("ab") for jobs in "12"
    )
    assert others == [first] * 3
    assert first.codes.count("constraint-violation") == 2


def test_a_secret_stays_hidden_when_another_process_knows_of_it(project, run):
    write(project, "#- a/main.crn\nlet m = use { source = '../m' }\nlet one = m {}\nlet hidden = secret(one.key)\n")
    write(project, "#- b/main.crn\nlet m = use { source = '../m' }\nm {}\n")
    write(project, "#- m/main.crn\nattributes { key: Strin = 'hunter2' }\n")
    assert "attributes { key: Strin = *** }" in run("check", "a", "b", "-j", "2").out


def test_plugins_are_read_in_workers(project, run, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("CARINA_LS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    for name in "ab":
        write(project, f"#- {name}/main.crn\n{block()}demo.net.Thing {{ name = 1 }}\n")
        install(project / name, component(things("name")))
    assert run("check", "--format", "json", "-j", "2").codes == ["type-mismatch"] * 2


@pytest.mark.parametrize(
    ("shares", "cores", "jobs", "expected"),
    [
        ([0.1] * 5, 8, None, 1),
        ([9], 8, None, 1),
        ([9, 0.1], 8, None, 1),
        ([1] * 9, 1, None, 1),
        ([1] * 9, 4, None, 4),
        ([0.5] * 5, 8, None, 3),
        ([0.1] * 5, 1, 2, 2),
        ([0.1] * 2, 8, 9, 2),
    ],
)
def test_a_process_is_started_only_where_it_pays(project, monkeypatch, shares, cores, jobs, expected):
    monkeypatch.setattr(checking, "cores", lambda: cores)
    for number, share in enumerate(shares):
        write(project, f"#- d{number}/main.crn\n{'#' * int(share * checking.BYTES_PER_PROCESS)}")
    assert checking.pool_size(batch.configurations([project], recursive=True), jobs) == expected


@pytest.fixture
def two(project):
    write(project, f"#- a/main.crn\n{BAD_CIDR}#- b/main.crn\n{BAD_CIDR}")


SURVEY = sharding.survey


def crash(workspace, directory):
    os._exit(3)


def crash_in_a(workspace, directory):
    return crash(workspace, directory) if directory.name == "a" else SURVEY(workspace, directory)


def fail(workspace, directory):
    raise ZeroDivisionError


def hang(workspace, directory):
    os.write(1, b"%d\n" % os.getpid())
    signal.pause()


@pytest.mark.parametrize(("survey", "of_b"), [(crash_in_a, "constraint-violation"), (crash, "internal-error")])
def test_a_worker_that_dies_costs_one_configuration(two, run, monkeypatch, survey, of_b):
    monkeypatch.setattr(sharding, "survey", survey)
    status, out, err = run("check", "-j", "2", "--format", "json")
    found = [(each["path"][0], each["code"]) for each in json.loads(out)["diagnostics"]]
    assert (status, found) == (2, [("a", "internal-error"), ("b", of_b)])
    assert "a was not checked: a worker process ended with status 3" in err


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_directory_that_cannot_be_listed_costs_only_itself(two, run, monkeypatch, form):
    scandir = os.scandir

    def guarded(path):
        if Path(path).name == "a":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    status, out, err = run("check", "-r", "--format", form)
    assert status == 2 and "a was not checked" in err
    assert "this directory cannot be read: Permission denied" in out and "expected Ipv4Cidr" in out


def test_a_worker_that_dies_while_reporting(two, run, monkeypatch):
    monkeypatch.setattr(batch, "check", crash)
    status, out, err = run("check", "-j", "2")
    assert (status, out) == (2, "")
    assert err.startswith("carina-ls: a worker process ended with status 3 before the check was done.")


def test_a_bug_in_a_worker_says_where_it_is(two, run, monkeypatch):
    monkeypatch.setattr(sharding, "survey", fail)
    with pytest.raises(ZeroDivisionError) as caught:
        run("check", "-j", "2")
    assert "in fail" in caught.value.__notes__[0]


@posix_only
@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        (lambda parent, worker: os.killpg(parent, signal.SIGINT), 2, "carina-ls: interrupted"),
        (lambda parent, worker: os.kill(parent, signal.SIGKILL), -9, ""),
    ],
    ids=["ctrl-c", "parent killed"],
)
def test_no_process_is_left_behind(two, stop, status, message):
    before = f"""
import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); sys.path.append({str(ROOT)!r})
from carina_analysis.workspace import sharding; from tests.cli.test_parallel import hang; sharding.survey = hang
"""
    command = [sys.executable, "-c", before + ENTRY, "check", "-j", "2"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, start_new_session=True) as parent:
        try:
            workers = [int(parent.stdout.readline()) for _ in range(2)]
            stop(parent.pid, workers[0])
            # The streams end only when every process that inherited them has.
            out, err = parent.communicate(timeout=60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
    assert (parent.returncode, out, err.partition(" before")[0].strip()) == (status, "", message)


@pytest.mark.parametrize("threads", ["pass", "threading.Thread(target=threading.Event().wait, daemon=True).start()"])
def test_workers_import_nothing_from_the_project(two, threads):
    """With another thread running they are spawned, as they always are outside Linux."""
    Path("multiprocessing.py").write_text("raise SystemExit(3)")
    done = process("check", "-j", "2", before=f"import sys, threading; sys.path.remove(''); {threads}")
    assert (done.returncode, done.stderr) == (1, "")


@posix_only
@pytest.mark.parametrize("jobs", "12")
def test_progress_is_shown_only_on_a_terminal(two, jobs):
    screen, terminal = os.openpty()
    watched, piped = process("check", "-j", jobs, stderr=terminal), process("check", "-j", jobs)
    shown = os.read(screen, 65536)
    os.close(terminal)
    os.close(screen)
    assert b"Checking" in shown
    assert (piped.stdout, piped.stderr) == (watched.stdout, "")
