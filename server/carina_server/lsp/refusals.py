"""The refusal of an edit, as an error response that gives the reason."""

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
