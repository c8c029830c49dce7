"""Imports lsprotocol sooner.

attrs writes and compiles the methods of its 560 classes at every import, which is a quarter of the server's start.
Python's bytecode cache does not cover generated code, so this module keeps one.
"""

import builtins
import marshal
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from types import CodeType
from typing import Any

from carina_analysis import caching

_GENERATED = "<attrs generated"


def import_protocol() -> None:
    """Scripts are looked up by their whole text, so none can be outdated."""
    file, usual = caching.directory() / f"protocol-{MAGIC_NUMBER.hex()}", builtins.compile
    known: dict[tuple[str, str], CodeType] = marshal.loads(body) if (body := caching.read(file)) else {}
    used: dict[tuple[str, str], CodeType] = {}

    def remembering(source: Any, filename: Any, *rest: Any, **options: Any) -> Any:
        if not str(filename).startswith(_GENERATED):
            return usual(source, filename, *rest, **options)
        used[source, filename] = known.get((source, filename)) or usual(source, filename, *rest, **options)
        return used[source, filename]

    builtins.compile = remembering
    try:
        import_module("lsprotocol.types")
    finally:
        builtins.compile = usual
    if used.keys() - known.keys():
        caching.write(file, marshal.dumps(used))
