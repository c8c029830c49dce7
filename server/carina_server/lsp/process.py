"""The process itself: its interpreter settings, its garbage, and its end when the editor has gone."""

import asyncio
import gc
import logging
import os
import sys
import time
from collections.abc import Callable

from pygls.exceptions import JsonRpcException

_QUIET = 20.0
"""Seconds without activity after which a pause for garbage is unlikely to be felt."""
_SMALL_HEAP = 500_000
"""Allocated blocks. Collecting so few is not felt at any time."""


def prepare_interpreter() -> None:
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    # pygls warns of every cancellation that comes after its answer.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_our_fault)
    # The reading thread gets its turn within a slice of background work.
    sys.setswitchinterval(0.0001)
    # Young objects are collected in short pauses. Walking the whole heap is left to `collect_garbage_when_idle`.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1_000)
    gc.enable()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for each malformed or refused message, whose sender is told the cause anyway."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, JsonRpcException) or str(record.msg).startswith("Unable to deserialize"))


async def collect_garbage_when_idle(last_activity: Callable[[], float]) -> None:
    while True:
        await asyncio.sleep(_QUIET)
        is_harmless = time.monotonic() - last_activity() >= _QUIET or sys.getallocatedblocks() < _SMALL_HEAP
        if is_harmless and gc.get_count()[2] > 1:
            gc.collect()


async def end_with_editor(process: int | None, then: Callable[[], None]) -> None:
    """Call `then` once the editor's process has ended.

    The end of input usually tells that the editor has gone, but another process may hold the pipe open.
    """
    # An editor outside the server's container has an id that means nothing here. Windows has no harmless signal.
    if process is None or process <= 0 or os.name != "posix" or not _exists(process):
        return
    while _exists(process):
        await asyncio.sleep(1)
    then()


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
