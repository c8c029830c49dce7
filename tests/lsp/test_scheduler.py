"""The order of the server's work, seen by counting and not by the clock."""

import asyncio
import contextlib

import pytest

from carina_analysis.jobs import pause
from carina_server.lsp.failures import Failures
from carina_server.lsp.scheduler import Scheduler
from tests.projects import project

FILES = "".join(f"#- /stack{number}/main.crn\nlet a = 1\n" for number in range(20))


@pytest.fixture
async def running(tmp_path):
    made = project(tmp_path, "let a = 1\n" + FILES)
    made.workspace.inputs.add_folder(made.root)
    made.workspace.inputs.open(made.root / "main.crn", "let a = 1\n")
    # With input always waiting, each slice is one step.
    scheduler = Scheduler(made.workspace, made.workspace.sources.open_files, lambda: True, Failures(pytest.fail))
    task = asyncio.create_task(scheduler.check_forever())
    scheduler.changed()
    await scheduler.settled()
    yield made, scheduler
    task.cancel()


async def test_long_work_stops_when_it_is_cancelled(running):
    _, scheduler = running
    steps, began = [], asyncio.Event()

    def work():
        began.set()
        try:
            for step in range(1_000):
                steps.append(step)
                pause()
        finally:
            steps.append("unwound")

    task = asyncio.create_task(scheduler.run(work))
    await began.wait()
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task
    assert steps[-1] == "unwound" and len(steps) < 10


async def test_long_work_begins_again_after_an_edit(running):
    made, scheduler = running
    texts, began = [], asyncio.Event()

    def work():
        texts.append(made.workspace.document(made.root / "main.crn").text)
        began.set()
        for _ in range(10):
            pause()
        return len(texts)

    task = asyncio.create_task(scheduler.run(work))
    await began.wait()
    made.type("main.crn", "1", "2")
    scheduler.typed(made.root / "main.crn")
    assert (await task, texts) == (2, ["let a = 1\n", "let a = 2\n"])


async def test_a_key_is_answered_before_a_checkout_is_taken_in(running):
    made, scheduler = running
    paths = sorted(made.root.glob("stack*/main.crn"))
    for path in paths:
        path.write_text("let a = nothing.here\n")
    announced = []
    scheduler.on_file_checked.append(announced.append)
    scheduler.disk_changed([path.as_uri() for path in paths])
    made.type("main.crn", "1", "2")
    scheduler.typed(made.root / "main.crn")
    await scheduler.answered(made.root / "main.crn")
    assert sum("nothing" in made.workspace.document(path).text for path in paths) < 3
    await scheduler.settled()
    assert announced[0] == made.root / "main.crn" and set(announced[1:]) == set(paths)
