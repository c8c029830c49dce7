"""`plan --base` and `plan -r` on the command line, with real repositories."""

import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from carina_server.cli.group import dispatch
from tests.cli.support import write
from tests.plan.cloud import row, state
from tests.plan.history import commit, git

MODULE = "arguments { zone: String }\nlet lan = acme.net.Lan { zone = zone note = 'one' }\n"
CALLER = """\
let web = use {{ source = '../../modules/web' }}
let net = upstream_state {{ source = '../../network' }}
let site = web {{ zone = '{}' }}
let user = acme.net.Lan {{ {} = net.id }}
"""
PROJECT = f"""\
#- modules/web/main.crn
{MODULE}
#- network/main.crn
let core = acme.net.Lan {{ zone = 'core' }}
exports {{ id = core.id }}
#- envs/dev/main.crn
{CALLER.format("d", "peer")}
#- envs/prod/main.crn
{CALLER.format("p", "parent")}
"""


@pytest.fixture
def top(cloud, monkeypatch):
    """A repository with two environments, which is the current directory. Its parent is in no repository."""
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(cloud.root.parent))
    commit(top := cloud.root / "repo", PROJECT)
    monkeypatch.chdir(top)
    return top


@pytest.fixture
def run(cloud, top, capsys):
    def run(*arguments):
        return dispatch(["plan", "--schemas", str(cloud.root / "schemas"), *arguments]), *capsys.readouterr()

    return run


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def counts(plan):
    return {kind: count for kind, count in plan["summary"].items() if count}


def summaries(run, *arguments):
    output = json.loads(run("-r", "--base", "main", "--format", "json", *arguments)[1])
    return {plan["path"]: [error["code"] for error in plan["errors"]] or counts(plan) for plan in output["plans"]}


def test_an_unchanged_repository_has_no_changes_and_is_not_touched(run, top):
    (top / "envs/dev/carina.state.json").write_text("not a state")
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in top.rglob("*") if path.is_file()}
    status, out, _ = run("-r", "--base", "HEAD", "--fail-on", "change")
    assert (status, out.splitlines()[:2]) == (0, ["No changes in 3 roots.", "  dev: no changes"])
    assert before == {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in top.rglob("*") if path.is_file()}


def test_json_has_each_root_and_the_sum(run, top, monkeypatch):
    edit(top / "modules/web/main.crn", "'one'", "'two'")
    monkeypatch.chdir(top / "network")
    output = json.loads(run("..", "-r", "--base", "main", "--format", "json")[1])
    assert (list(output), counts(output)) == (["format", "plans", "summary"], {"update": 2})
    assert [plan["path"] for plan in output["plans"]] == ["../envs/dev", "../envs/prod", "."]
    alone = json.loads(run("../envs/dev", "--base", "main", "--format", "json")[1])
    assert output["plans"][0] == {"path": "../envs/dev", **alone, "once_applied": None}


@pytest.mark.parametrize("against", [["--base", "main"], []])
def test_a_replaced_export_is_followed_into_its_consumers(run, top, against):
    applied = state(row("Lan", "core", {"zone": "core"}), exports={"id": "id-core"})
    (top / "network/carina.state.json").write_text(applied)
    for name, attribute in (("dev", "peer"), ("prod", "parent")):
        rows = row("Lan", "site.lan", {"zone": name[0], "note": "one"}), row("Lan", "user", {attribute: "id-core"})
        (top / f"envs/{name}/carina.state.json").write_text(state(*rows))
    assert "No changes in 3 roots." in run("-r", *against)[1]
    edit(top / "network/main.crn", "'core'", "'other'")
    out = run("-r", *against)[1]
    assert "  prod: no changes yet; will replace resources once network is applied\n" in out
    assert "  dev: no changes yet; will change once network is applied\n" in out
    dev = json.loads(run("-r", "--format", "json", *against)[1])["plans"][0]
    assert (counts(dev), counts(dev["once_applied"]), dev["once_applied"]["upstreams"]) == (
        {},
        {"update": 1},
        ["network"],
    )


def test_an_export_is_followed_through_a_chain(run, top):
    write(top, "#- a/main.crn\nexports { x = 'one' }\n")
    write(top, "#- b/main.crn\nlet a = upstream_state { source = '../a' }\nexports { y = a.x }\n")
    commit(top, "#- c/main.crn\nlet b = upstream_state { source = '../b' }\nlet u = acme.net.Lan { zone = b.y }\n")
    edit(top / "a/main.crn", "'one'", "'two'")
    assert "c: no changes yet; will replace resources once b is applied" in run("-r", "--base", "main")[1]


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("one", "one", []),
        ("'one'", "'two'", ["change"]),
        ("zone = zone", "zone = upper(zone)", ["replace", "change"]),
        ("let lan", "# let lan", ["destroy", "replace", "change"]),
    ],
)
@pytest.mark.parametrize("where", ["-r", "envs/dev"])
def test_fail_on(run, top, old, new, failing, where):
    edit(top / "modules/web/main.crn", old, new)
    statuses = {
        level: run(where, "--base", "main", "--fail-on", level)[0] for level in ("destroy", "replace", "change")
    }
    assert statuses == {level: int(level in failing) for level in statuses}
    assert run(where, "--base", "main")[0] == 0


def test_roots_that_are_new_or_gone(run, top):
    shutil.move(top / "envs/dev", top / "envs/test")
    expected = {"envs/dev": {"delete": 2}, "envs/prod": {}, "envs/test": {"create": 2}}
    assert summaries(run, "envs") == expected
    assert "warning[root_gone]" in run("envs/dev", "--base", "main")[1]
    assert "has no such root" in run("envs/test", "--base", "main")[1]


@pytest.mark.parametrize("form", ["text", "markdown", "mermaid"])
def test_a_root_that_fails_is_never_unchanged(run, top, form):
    edit(top / "modules/web/main.crn", "}\nlet", "\nlet")
    status, out, _ = run("envs", "-r", "--base", "main", "--format", form)
    assert status == 1 and "config_invalid" in out and "no changes" not in out.lower()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-r", "--base", "nowhere"], "`nowhere` names no commit"),
        (["-r", "--base", "main:network"], "names no commit"),
        (["-r", "--base=--output=written"], "is not the name of a commit"),
        (["-r", "--base", "^main"], "is not the name of a commit"),
        (["-r", "--base", ""], "is not the name of a commit"),
        (["..", "--base", "main"], "is not in a git repository"),
        (["nowhere", "--base", "main"], "does not exist"),
        (["--base", "main"], "or pass -r"),
        (["-r", "modules"], "only modules"),
        (["--base", "main", "--remote-state"], "reads no state"),
        (["-r", "--state", "network/main.crn"], "state of one root"),
    ],
)
def test_what_cannot_run(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and cause in err


def test_without_git(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, _, err = run("-r", "--base", "main")
    assert status == 2 and "the `git` program cannot be run" in err


def test_shallow_and_partial_clones(run, top):
    commit(top, "#- network/more.crn\n")
    git(top, "config", "uploadpack.allowFilter", "true")
    git(top, "clone", "--depth=1", top.as_uri(), "../shallow")
    assert run("../shallow", "-r", "--base", "HEAD")[0] == 0
    assert "shallow clone" in run("../shallow", "-r", "--base", "HEAD~1")[2]
    commit(top, "#- network/main.crn\n")
    git(top, "clone", "--filter=blob:none", top.as_uri(), "../partial")
    status, out, err = run("../partial/network", "--base", "HEAD~1")
    assert status != 0 and "partial clone" in out + err


@pytest.mark.parametrize("absolute", [False, True])
def test_links_are_followed_as_the_commit_has_them(run, top, absolute):
    write(top, "#- shared/extra.txt\nlet extra = acme.net.Lan { note = 'one' }")
    (top / "network/extra.crn").symlink_to(top / "shared/extra.txt" if absolute else "../shared/extra.txt")
    shutil.move(top / "modules/web", top / "modules/v1")
    (top / "modules/web").symlink_to(top / "modules/v1" if absolute else "v1")
    commit(top)
    edit(top / "shared/extra.txt", "'one'", "'two'")
    write(top, "#- modules/v2/main.crn\n" + MODULE.replace("'one'", "'two'"))
    (top / "modules/web").unlink()
    (top / "modules/web").symlink_to("v2")
    assert summaries(run) == {"envs/dev": {"update": 1}, "envs/prod": {"update": 1}, "network": {"update": 1}}


def test_a_module_outside_the_repository_is_a_warning(run, top):
    shutil.move(top / "modules", top.parent / "modules")
    edit(top / "envs/dev/main.crn", "../../modules", "../../../modules")
    commit(top)
    out = run("envs/dev", "-r", "--base", "main")[1]
    assert "warning[base_incomplete]" in out and "No changes in 1 root, but not everything could be compared." in out


def test_a_submodule_is_read_at_its_commit(run, top):
    shutil.move(top / "modules", library := top.parent / "library")
    commit(library)
    commit(top)
    git(top, "submodule", "add", library, "modules")
    commit(top)
    edit(top / "modules/web/main.crn", "'one'", "'two'")
    commit(top / "modules")
    assert summaries(run, "envs") == {"envs/dev": {"update": 1}, "envs/prod": {"update": 1}}
    (top / "modules/.git").unlink()
    assert "the submodule modules lacks the commit" in run("envs/dev", "--base", "main")[1]


def test_the_comment_has_a_table_with_losses_first_and_then_folds(run, top):
    edit(top / "envs/prod/main.crn", "'p'", "'q'")
    edit(top / "envs/dev/main.crn", "peer", "note")
    out = run("-r", "--base", "main", "--format", "markdown")[1]
    assert out.splitlines()[:12] == [
        "### 3 roots: 2 with changes.",
        "",
        "| Root | Destroy | Replace | Change | Add | Notes |",
        "| --- | --: | --: | --: | --: | --- |",
        "| ` prod ` |  | 1 |  |  |  |",
        "| ` dev ` |  |  | 1 |  |  |",
        "| ` network ` |  |  |  |  | no changes |",
        "",
        "**Destroyed or replaced**",
        "",
        "```diff",
        "- prod: replace acme.net.Lan site.lan",
    ]
    assert re.findall("<summary><code>(.*?)</code>", out) == ["prod", "dev"]


def test_the_name_of_a_root_stays_text(run, top):
    write(top, "#- a|`<b>*x*/main.crn\nlet a = acme.net.Lan { }")
    page = MarkdownIt().enable("table").render(run("-r", "--base", "main", "--format", "markdown")[1])
    assert page.count("<code>a|`&lt;b&gt;*x*</code>") == 2 and "<b>" not in page


def chain(count, note=""):
    return "let r0 = acme.net.Lan { }\n" + "".join(
        f"let r{n} = acme.net.Lan {{ peer = r{n - 1}.id note = '{note}' }}\n" for n in range(1, count)
    )


@pytest.mark.parametrize(
    ("roots", "text", "said"),
    [
        (1, chain(600, "é" * 400), "more lines left out"),
        (1, chain(2, "x" * 70_000), "left out or cut"),
        (120, chain(5, "x" * 1_000), "the details of the last"),
        (600, chain(1), "The table leaves out the last"),
    ],
    ids=["many resources", "a long line", "many plans", "many roots"],
)
def test_a_comment_fits_and_keeps_the_losses(run, top, roots, text, said):
    write(top, "".join(f"#- a-long-name-{n}/main.crn\n{text}" for n in range(roots)))
    edit(top / "envs/prod/main.crn", "let site", "# let site")
    out = run("-r", "--base", "main", "--format", "markdown")[1]
    assert len(out.encode()) < 65_536 and said in out
    assert "- prod: destroy acme.net.Lan site.lan" in out and out.count("<details>") == out.count("</details>") > 1
    assert len(run("a-long-name-0", "--format", "markdown")[1].encode()) < 65_536


def test_mermaid_groups_effects_to_stay_within_its_limits(run, top):
    write(top, f"#- small/main.crn\n{chain(400)}#- large/main.crn\n{chain(600)}")
    assert run("small", "--format", "mermaid")[1].count(" --> ") == 399
    for arguments in (["large"], ["-r"]):
        out = run(*arguments, "--format", "mermaid")[1]
        assert out.count(" --> ") < 500 and "create 600 resources<br>acme.net.Lan" in out
