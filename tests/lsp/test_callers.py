"""A module's lenses and plans cover every root that uses it, and git stands in for remote state."""

import shutil
import subprocess

import pytest
import pytest_asyncio
from lsprotocol import types

from tests.lsp.editor import until, write
from tests.lsp.planning import EXAMPLE, plan_of, planned_lenses, planning_editor, roots_of, totals
from tests.lsp.samples import PROVIDER

pytestmark = pytest.mark.asyncio(loop_scope="session")

RENAME = "orders-live", "orders-prod"
BACKEND = "backend s3 {\n  bucket = 'states'\n  key = 'shop'\n  region = 'eu-west-1'\n}\n"


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def shared_editor():
    async with planning_editor() as editor:
        yield editor


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(EXAMPLE.with_name("environments"), tmp_path / "project")


@pytest.fixture
def opened(shared_editor, project):
    """Makes the project the editor's folder, with these files added, and opens one of them."""
    folder = types.WorkspaceFolder(project.as_uri(), project.name)

    def change(added, removed):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        shared_editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    def opened(files=None, name="orders/main.crn"):
        write(project, files or {})
        change([folder], [])
        return shared_editor, shared_editor.open(project / name)

    yield opened
    for uri in list(shared_editor.texts):
        shared_editor.close(uri)
    change([], [folder])
    configure(shared_editor)


def configure(editor, **settings):
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams({"carina": settings}))


async def titles(editor, uri):
    (_, top), *others = await planned_lenses(editor, uri)
    return {"top": top} | dict(others)


async def fates(editor, uri):
    """The lenses of the statements, without the totals and the offers to keep a resource."""
    _, *lenses = await planned_lenses(editor, uri)
    return [(line, title) for line, title in lenses if not title.startswith("Keep ")]


def git(project, *arguments):
    options = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *options, *arguments], cwd=project, check=True, capture_output=True)


def make_remote(project, *roots):
    for root in roots:
        (project / root / "carina.state.json").unlink()
        (project / root / "backend.crn").write_text(BACKEND)


def commit(project):
    git(project, "init")
    git(project, "add", ".")
    git(project, "commit", "-m", "Change")


async def test_the_worst_caller_comes_first(opened, project):
    editor, uri = opened()
    assert (await titles(editor, uri))["top"] == "Plan: no change in dev, prod"
    editor.edit(uri, *RENAME)
    assert await titles(editor, uri) == {
        "top": "Plan: 1 to change, 1 to replace in prod; no change in dev",
        "let table": "replace in prod; no change in dev",
        "let logs": "no change in dev, prod",
        "let role": "no change in dev, prod",
        "let policy": "update in prod; no change in dev",
    }
    assert [root["name"] for root in await roots_of(editor, project / "orders")] == ["prod", "dev"]
    assert (await plan_of(editor, project / "orders"))["directory"] == (project / "prod").as_uri()
    _, table, *_ = await editor.text_document_code_lens_async(types.CodeLensParams(types.TextDocumentIdentifier(uri)))
    card = {"root": (project / "prod").as_uri(), "type": "awscc.dynamodb.Table", "name": "orders.table"}
    assert list(table.command.arguments) == [{"uri": uri, "card": card}]


async def test_roots_are_named_by_their_shortest_unique_paths(opened, project):
    text = (project / "dev/main.crn").read_text().replace("../orders", "../../orders")
    editor, uri = opened({"us/dev/main.crn": text})
    assert (await titles(editor, uri))["let logs"] == "create in us/dev; no change in prod, project/dev"


@pytest.mark.parametrize("files", [{"prod/carina.state.json": "{"}, {"prod/more.crn": "let = ="}])
async def test_a_failed_caller_is_never_passed_over(opened, files):
    found = await titles(*opened(files))
    assert found["top"].startswith("Plan: failed in prod; no change in dev; prod has no plan: ")
    assert found["let table"] == "not planned in prod; no change in dev"


async def test_a_module_that_no_root_uses_has_no_plan(opened, project):
    editor, uri = opened({"new/main.crn": "arguments {\n  stage: String\n}\n"}, "new/main.crn")
    assert await titles(editor, uri) == {"top": "No plan: no root uses this module"}
    assert await roots_of(editor, project / "new") == []


async def test_a_call_in_a_module_tells_what_happens_below_it(opened, project):
    wrapper = "arguments {\n  stage: String\n}\nlet service = use { source = '../orders' }\n"
    wrapper += "let inner = service {\n  stage = stage\n  log_days = 7\n}\n"
    root = f"{PROVIDER}let wrapper = use {{ source = '../wrapper' }}\nlet outer = wrapper {{ stage = 'dev' }}\n"
    editor, uri = opened({"wrapper/main.crn": wrapper, "test/main.crn": root}, "wrapper/main.crn")
    assert await titles(editor, uri) == {"top": "Plan of test: 4 to add", "let inner": "create 4"}


async def test_a_call_tells_of_a_resource_that_its_module_has_lost(opened, project):
    module = (project / "orders/main.crn").read_text()
    editor, uri = opened({"orders/main.crn": module.partition("let policy")[0]}, "prod/main.crn")
    assert (await titles(editor, uri))["let orders"] == "destroy orders.policy"


LOSSES = {
    "orders/more.crn": """let queue = use { source = '../queue' }
let wanted = { dev = false, prod = true }
let extra = if wanted[stage] { awscc.logs.LogGroup { log_group_name = 'extra' } }
for n in ['a', 'b'] { awscc.s3.Bucket { bucket_name = "shop-${n}" } }
awscc.s3.Bucket { bucket_name = 'shop-single' }
let keyed = for k, n in ({ x = 'one', y = 'two' }) { queue { name = n } }
let numbered = for (i, n) in ['p', 'q'] { queue { name = n } }
""",
    "queue/main.crn": """arguments { name: String }
let main = awscc.logs.LogGroup { log_group_name = name }
awscc.s3.Bucket { bucket_name = "queue-${name}" }
""",
}
NO_LOSS = "no change in dev, prod"


@pytest.mark.parametrize(
    ("edit", "in_orders", "in_queue"),
    [
        (("prod = true", "prod = false"), {"let extra": "destroy in prod; no change in dev"}, NO_LOSS),
        ((", 'b'", ""), {"for n in": "may destroy in dev, prod"}, NO_LOSS),
        ((", y = 'two'", ""), {"let keyed": "destroy 2 in dev, prod"}, "destroy in dev, prod"),
        ((", 'q'", ""), {"let numbered": "destroy 2 in dev, prod"}, "destroy in dev, prod"),
    ],
)
async def test_a_statement_tells_of_the_instances_that_it_has_lost(opened, project, edit, in_orders, in_queue):
    write(project, LOSSES)
    make_remote(project, "dev", "prod")
    commit(project)
    editor, uri = opened(name="orders/more.crn")
    editor.edit(uri, *edit)
    lenses = await fates(editor, uri)
    changed = {line.partition(" [")[0]: title for line, title in lenses if not title.startswith(NO_LOSS)}
    assert changed == {line: f"{title} (against HEAD)" for line, title in in_orders.items()}
    lenses = await fates(editor, editor.open(project / "queue/main.crn"))
    assert [title for _, title in lenses] == [f"{in_queue} (against HEAD)"] * 2


async def test_a_call_without_let_tells_of_a_resource_that_its_module_has_lost(opened, project):
    main = project / "prod/main.crn"
    main.write_text(main.read_text().replace("let orders = ", ""))
    make_remote(project, "prod")
    commit(project)
    module = (project / "orders/main.crn").read_text()
    editor, uri = opened({"orders/main.crn": module.partition("let policy")[0]}, "prod/main.crn")
    assert (await titles(editor, uri))["service {"].startswith("destroy service_")


@pytest.mark.parametrize("name", ["dev/audit.crn", "prod/audit.crn", "shared/audit.crn"])
async def test_a_linked_file_tells_of_every_root_that_has_it(opened, project, name):
    text = "let names = { dev = 'audit-dev', prod = 'audit-prod' }\n"
    write(project, {"shared/audit.crn": text + "let audit = awscc.s3.Bucket { bucket_name = names[stage] }\n"})
    for root in ("dev", "prod"):
        (project / root / "stage.crn").write_text(f"let stage = '{root}'\n")
        (project / root / "audit.crn").symlink_to("../shared/audit.crn")
    make_remote(project, "dev", "prod")
    commit(project)
    editor, uri = opened(name=name)
    assert (await titles(editor, uri))["let audit"] == "no change in dev, prod (against HEAD)"
    editor.edit(uri, "audit-prod", "audit-live")
    assert (await titles(editor, uri))["let audit"] == "replace in prod; no change in dev (against HEAD)"
    assert [root["name"] for root in await roots_of(editor, project / name)] == ["prod", "dev"]
    assert [root["name"] for root in await roots_of(editor, project / "dev/main.crn")] == ["dev"]


async def test_what_was_not_compared_is_no_all_clear(opened, project):
    make_remote(project, "dev", "prod")
    commit(project)
    main = (project / "prod/main.crn").read_text()
    editor, uri = opened({"prod/main.crn": main.replace("eu_west_1", "us_east_1")})
    assert (await titles(editor, uri))["top"] == "Plan against HEAD: no change in dev; no known change in prod"
    assert [root.get("hasGaps") for root in await roots_of(editor, project / "orders")] == [None, True]
    own = await titles(editor, editor.open(project / "prod/main.crn"))
    assert own["top"] == "Plan against HEAD: no known changes"


async def test_an_export_is_followed_into_its_consumers(opened, project):
    reader = f"{PROVIDER}let prod = upstream_state {{ source = '../prod' }}\n{BACKEND}"
    reader += "let logs = awscc.logs.LogGroup { log_group_name = prod.table }\n"
    outputs = "attributes {\n  table_name: String = table.table_name\n}\n"
    exports = "exports {\n  table: String = orders.table_name\n}\n"
    write(project, {"reports/main.crn": reader, "orders/outputs.crn": outputs, "prod/exports.crn": exports})
    make_remote(project, "dev", "prod")
    commit(project)
    editor, uri = opened()
    assert [root["name"] for root in await roots_of(editor, project / "orders")] == ["dev", "prod"]
    editor.edit(uri, *RENAME)
    assert (await titles(editor, uri))["top"].endswith("; reports will change once prod is applied (1 to replace)")
    reports = next(root for root in await roots_of(editor, project / "orders") if root["name"] == "reports")
    assert (reports["changesAfter"], totals(reports["plan"])) == (["prod"], {"replace": 1})


async def test_git_stands_in_for_remote_state_and_its_ref_is_followed(opened, project):
    make_remote(project, "prod")
    commit(project)
    git(project, "tag", "released")
    module = project / "orders/main.crn"
    editor, uri = opened({"orders/main.crn": module.read_text().replace(*RENAME)})
    assert (await titles(editor, uri))["let table"] == "replace in prod against HEAD; no change in dev"
    assert [root.get("base") for root in await roots_of(editor, module)] == ["HEAD", None]

    editor.told.clear()
    commit(project)
    await until(lambda: "carina/plansStale" in editor.told)
    assert (await titles(editor, uri))["let table"] == "no change in dev, prod against HEAD"

    configure(editor, baseRef="released")
    own = await titles(editor, editor.open(project / "prod/main.crn"))
    assert own["top"] == "Plan against released: 1 to change, 1 to replace"
    assert own["let orders"].endswith("table_name is create-only (against released)")


@pytest.mark.parametrize(
    ("ref", "settings"), [("", ["carina.remoteState"]), ("absent", ["carina.remoteState", "carina.baseRef"])]
)
async def test_without_a_ref_the_errors_name_settings_and_no_flag(opened, project, ref, settings):
    make_remote(project, "prod")
    commit(project)
    editor, _ = opened()
    configure(editor, baseRef=ref)
    (prod,) = await roots_of(editor, project / "prod")
    assert "base" not in prod
    assert [error["setting"] for error in prod["plan"]["errors"]] == settings
    assert not any("--" in error["message"] for error in prod["plan"]["errors"])
