import asyncio
import json
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.uris import to_fs_path

from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.text import as_text
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Options, Workspace
from tests.lsp.editor import PATIENCE, WIDE, until, write
from tests.lsp.planning import command, copy_example, lenses_of, plan_of, planned_lenses, planning_editor, totals
from tests.lsp.samples import PROVIDER

pytestmark = pytest.mark.asyncio(loop_scope="session")

REPLACED = "replace: cidr_block is create-only; 2 dependents follow"


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def planner():
    async with planning_editor() as editor:
        yield editor


@pytest.fixture
def shop(tmp_path):
    return copy_example(tmp_path)


async def test_the_command_gives_the_batch_plan_for_a_file_or_its_directory(planner, shop):
    plan = plan_directory(Workspace(Options()), shop)
    expected = json.loads(json.dumps(as_json(plan))) | {"text": as_text(plan)}
    assert totals(expected) == {"create": 1, "update": 1}
    assert await plan_of(planner, shop) == expected
    assert await plan_of(planner, shop / "main.crn") == expected


async def test_an_edit_overtakes_a_plan_that_is_under_way(planner, shop):
    uri = planner.open(shop / "main.crn")
    answer = plan_of(planner, shop)
    planner.edit(uri, "10.0.0.0/16", "10.0.0.0/18")
    assert totals(await answer)["replace"] == 3


async def test_a_change_of_state_on_disk_is_told_and_planned(planner, shop):
    planner.open(shop / "main.crn")
    await plan_of(planner, shop)
    planner.told.clear()
    state = shop / "carina.state.json"
    state.write_text(state.read_text().replace('"retention_in_days": 14', '"retention_in_days":  30'))
    await until(lambda: "carina/plansStale" in planner.told)
    async with asyncio.timeout(PATIENCE):
        while "update" in totals(plan := await plan_of(planner, shop)):
            await asyncio.sleep(0.05)
    assert totals(plan) == {"create": 1}


@pytest.mark.parametrize("arguments", [[], ["main.crn"], [{"uri": 3}]])
async def test_a_bad_argument_is_named(planner, arguments):
    with pytest.raises(JsonRpcInvalidParams, match="naming a file or its directory"):
        await command(planner, "carina.plan", *arguments)


async def test_a_missing_directory_is_an_error_of_the_plan(planner, tmp_path):
    assert [error["code"] for error in (await plan_of(planner, tmp_path / "gone"))["errors"]] == ["config_invalid"]


async def test_lenses_are_stale_until_typing_pauses(planner, shop):
    uri = planner.open(shop / "main.crn")
    assert [title for _, title in await planned_lenses(planner, uri)] == [
        "Plan: 1 to add, 1 to change",
        *["no change"] * 3,
        "update in place: retention_in_days",
        "create: it is not in the state",
    ]
    planner.told.clear()
    planner.edit(uri, "10.0.0.0/16", "10.0.0.0/18", "# This", "\n\n# This")
    stale = dict(await lenses_of(planner, uri))
    assert stale["let vpc"] == "no change (stale)"
    assert stale["let logs"] == "update in place: retention_in_days (stale)"
    await until(lambda: planner.told.count(types.WORKSPACE_CODE_LENS_REFRESH) >= 2)  # Once stale, and once fresh.
    await plan_of(planner, shop)
    fresh = dict(await lenses_of(planner, uri))
    assert fresh[""] == "Plan: 1 to add, 1 to change, 3 to replace"
    assert (fresh["let vpc"], fresh["let apps"]) == (REPLACED, "replace: vpc_id is create-only")


async def test_lenses_outlive_text_that_does_not_parse(planner, shop):
    uri = planner.open(shop / "main.crn")
    before = await planned_lenses(planner, uri)
    planner.edit(uri, "Name =", "Name = =")
    assert (await plan_of(planner, shop))["errors"][0]["code"] == "config_invalid"
    (_, top), *others = await lenses_of(planner, uri)
    assert top.startswith("Plan failed: ")
    assert others == [(line, f"{title} (stale)") for line, title in before[1:]]


async def test_a_client_that_cannot_refresh_waits_for_fresh_lenses(emacs, shop):
    uri = emacs.open(shop / "main.crn")
    await lenses_of(emacs, uri)
    emacs.edit(uri, "10.0.0.0/16", "10.0.0.0/18")
    assert dict(await lenses_of(emacs, uri))["let vpc"] == REPLACED


async def test_a_refusal_and_an_unreadable_state_never_read_as_no_change(emacs, shop):
    uri = emacs.open(shop / "main.crn")
    emacs.edit(uri, "'10.0.0.0/16'", "'10.0.0.0/18'\n  directives { prevent_destroy = true }")
    lenses = await lenses_of(emacs, uri)
    assert lenses[0][1].startswith("Plan: 1 error")
    assert dict(lenses)["let vpc"].startswith("refused: changing `cidr_block` replaces it")
    other = shop.with_name("other")
    write(other, {"main.crn": PROVIDER, "carina.state.json": "{"})
    ((_, title),) = await lenses_of(emacs, emacs.open(other / "main.crn"))
    assert title.startswith("Plan failed: ")


async def test_a_module_is_planned_through_its_caller(planner, tmp_path):
    module = "arguments {\n  block: String\n}\nlet vpc = awscc.ec2.Vpc {\n  cidr_block = block\n}\n"
    calls = 'let nets = for n in [1, 2] {\n  net { block = "10.${n}.0.0/16" }\n}\n'
    write(tmp_path, {"app/main.crn": f"{PROVIDER}let net = use {{ source = '../net' }}\n{calls}", "net/a.crn": module})
    caller, callee = planner.open(tmp_path / "app/main.crn"), planner.open(tmp_path / "net/a.crn")
    assert (await planned_lenses(planner, caller))[1:] == [("let nets", "create 2")]
    assert await planned_lenses(planner, callee) == [("arguments {", "Plan of app: 2 to add"), ("let vpc", "create 2")]
    assert (await plan_of(planner, tmp_path / "net"))["directory"] == (tmp_path / "app").as_uri()


async def test_a_lens_shows_the_plan_as_a_document_outside_the_project(planner, shop, tmp_path):
    uri, before = planner.open(shop / "main.crn"), sorted(tmp_path.rglob("*"))
    top, *_ = await planner.text_document_code_lens_async(types.CodeLensParams(types.TextDocumentIdentifier(uri)))
    shown = await command(planner, top.command.command, *top.command.arguments)
    await until(lambda: shown in [each.uri for each in planner.shown_documents])
    assert Path(to_fs_path(shown)).read_text(encoding="utf-8") == (await plan_of(planner, shop))["text"]
    assert sorted(tmp_path.rglob("*")) == before


async def test_the_unchecked_points_are_listed_in_the_clients_columns(editor, shop):
    uri = editor.open(shop / "main.crn")
    editor.edit(uri, "office.addresses", f"{WIDE} office.addresses")
    (point,) = await editor.protocol.send_request_async("carina/unchecked", {"uri": shop.as_uri()})
    assert (point["location"]["uri"], point["expected"], point["reason"]) == (uri, "Ipv4Cidr", "upstream-state")
    assert types.Position(**point["location"]["range"]["start"]) == editor.range(uri, "office.addresses").start
