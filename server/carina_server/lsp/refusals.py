"""The refusal of an edit, as an error response that gives the reason."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from carina_analysis.ide.rewrites import RefusedError


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from refusal


def keep_refusals_out_of_log() -> None:
    """pygls would log each with a traceback."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_failure)


def _is_failure(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[1] and isinstance(record.exc_info[1].__cause__, RefusedError))
