"""Plans from remote state, against servers on loopback. Holding an answer makes a plan as slow as a test wants."""

import asyncio
import os
import threading

import boto3
import pytest
from lsprotocol import types
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from pygls.exceptions import JsonRpcRequestCancelled
from werkzeug.serving import make_server

from carina_analysis.state.backend import S3
from carina_analysis.state.remote import StateRequest
from carina_server.lsp import remotes
from tests.lsp.editor import PATIENCE, until
from tests.lsp.planning import (
    command,
    copy_example,
    lenses_of,
    plan_of,
    planned_lenses,
    planning_editor,
    roots_of,
    totals,
)
from tests.lsp.samples import state
from tests.state import github_server
from tools.programs.apply import empty_state

BUCKET, KEY = "editor-plans", "shop.json"


class Bucket:
    def __init__(self):
        self.requests, self.is_open = [], threading.Event()
        self.is_open.set()
        self._moto = DomainDispatcherApplication(create_backend_app)
        self.http = make_server("127.0.0.1", 0, self._serve, threaded=True)

    def _serve(self, environ, start_response):
        self.requests.append(environ["REQUEST_METHOD"])
        self.is_open.wait(PATIENCE)
        return self._moto(environ, start_response)

    def store(self, text):
        client = boto3.Session().client("s3", region_name="us-east-1")
        client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key=KEY, Body=text)
        self.requests.clear()


@pytest.fixture
def bucket(monkeypatch, tmp_path):
    bucket = Bucket()
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{bucket.http.server_port}")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "fake")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "fake")
    threading.Thread(target=bucket.http.serve_forever, daemon=True).start()
    yield bucket
    bucket.is_open.set()
    bucket.http.shutdown()
    bucket.http.server_close()


@pytest.fixture
def shop(tmp_path, bucket):
    shop = copy_example(tmp_path)
    bucket.store((shop / "carina.state.json").read_text())
    (shop / "carina.state.json").unlink()
    (shop / "backend.crn").write_text(
        f"backend s3 {{\n  bucket = '{BUCKET}'\n  key = '{KEY}'\n  region = 'us-east-1'\n}}\n"
    )
    return shop


def turn_on(editor):
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams({"carina": {"remoteState": True}}))


async def test_state_is_read_only_when_asked_and_not_at_each_edit(bucket, shop):
    async with planning_editor() as editor:
        uri = editor.open(shop / "main.crn")
        assert (await plan_of(editor, shop))["errors"][0]["code"] == "state_unreadable"
        assert bucket.requests == []
        turn_on(editor)
        plan = await plan_of(editor, shop)
        assert (totals(plan), plan["state"]) == ({"create": 1, "update": 1}, f"s3://{BUCKET}/{KEY} (version 21)")
        assert bucket.requests == ["GET"]
        bucket.is_open.clear()
        editor.edit(uri, "10.0.0.0/16", "10.0.0.0/18")
        assert totals(await plan_of(editor, shop))["replace"] == 3


async def test_state_on_github_is_read_only_when_asked(monkeypatch, tmp_path):
    shop = copy_example(tmp_path)
    with github_server.serving(monkeypatch) as github:
        github.stored = (shop / "carina.state.json").read_bytes()
        (shop / "carina.state.json").unlink()
        (shop / "backend.crn").write_text(github_server.BLOCK)
        async with planning_editor() as editor:
            editor.open(shop / "main.crn")
            assert (await plan_of(editor, shop))["errors"][0]["code"] == "state_unreadable"
            assert github.requests == []
            turn_on(editor)
            assert totals(await plan_of(editor, shop)) == {"create": 1, "update": 1}


async def test_a_slow_plan_shows_progress_blocks_nothing_and_can_be_cancelled(bucket, shop):
    async with planning_editor() as editor:

        def bars(kind):
            return [token for token, told in editor.progress_reports.items() if told and told[-1].kind == kind]

        uri = editor.open(shop / "main.crn")
        await plan_of(editor, shop)
        bucket.is_open.clear()
        turn_on(editor)
        answer = plan_of(editor, shop, request="slow")
        await until(lambda: bars("begin"))
        editor.edit(uri, "0.0.0.0/0", "0.0.0.0/99")
        await editor.shows(uri, "constraint-violation")
        editor.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("slow"))
        with pytest.raises(JsonRpcRequestCancelled):
            await answer
        await until(lambda: not bars("begin"))

        answer = plan_of(editor, shop)
        await until(lambda: bars("begin"))
        editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(*bars("begin")))
        with pytest.raises(JsonRpcRequestCancelled):
            await answer
        await until(lambda: not bars("begin"))


async def test_a_slow_plan_holds_no_lens_request(bucket, shop):
    async with planning_editor() as editor:
        await plan_of(editor, shop)
        bucket.is_open.clear()
        turn_on(editor)
        uri = editor.open(shop / "main.crn")
        assert [title for _, title in await lenses_of(editor, uri)] == ["Planning…"]
        await until(lambda: bucket.requests)
        editor.told.clear()
        bucket.is_open.set()
        await until(lambda: types.WORKSPACE_CODE_LENS_REFRESH in editor.told)
        assert (await planned_lenses(editor, uri))[0][1] == "Plan: 1 to add, 1 to change"


async def test_a_refresh_tells_the_age_a_change_and_a_failure(bucket, shop):
    async with planning_editor() as editor:

        async def refresh():
            editor.told.clear()
            return (await command(editor, "carina.refreshState", {"uri": shop.as_uri()}))["remote"]

        uri = editor.open(shop / "main.crn")
        assert "remote" not in (await roots_of(editor, shop))[0]
        turn_on(editor)
        (root,) = await roots_of(editor, shop)
        confirmed = await refresh()
        assert confirmed["readAt"] > root["remote"]["readAt"]
        assert (bucket.requests, editor.told) == (["GET", "GET"], [])

        bucket.store("{")
        failed = await refresh()
        assert (failed["readAt"], failed["failure"]["code"]) == (confirmed["readAt"], "state_unreadable")
        await until(lambda: "carina/plansStale" in editor.told)
        assert (await planned_lenses(editor, uri))[0][1].startswith("Plan failed: ")

        bucket.store(empty_state(21))
        assert "failure" not in await refresh()
        assert totals((await roots_of(editor, shop))[0]["plan"])["create"] == 5


async def test_an_old_answer_serves_while_a_newer_one_is_fetched(bucket, monkeypatch):
    monkeypatch.setattr(remotes, "_MAX_AGE", -1)
    backend, changed = StateRequest(S3(BUCKET, KEY, "us-east-1")), asyncio.Event()
    states = remotes.Remotes(changed.set)
    bucket.store(state(stage="old"))
    first = await states.read([backend])
    bucket.store(state(stage="new"))
    assert await states.read([backend]) == first
    await asyncio.wait_for(changed.wait(), PATIENCE)
    monkeypatch.setattr(remotes, "_MAX_AGE", PATIENCE)
    assert (await states.read([backend]))[backend].exports == {"stage": "new"}
