"""The process: what it starts with, and how every failure becomes a message and an exit status."""

import gc
import io
import os
import sys
from contextlib import suppress

from carina_analysis.recursion import raise_recursion_limit
from carina_server.cli.status import Status
from carina_server.cli.terminal import printable

_PLAIN_SERVE = (["serve"], ["serve", "--stdio"])
_GROUP_OPTIONS = ("-h", "--help", "--version")
_TRACEBACK_VARIABLE = "CARINA_LS_TRACEBACK"


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its ANSI code page.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        status = _run(_with_command(sys.argv[1:]))
        print(end="", flush=True)
    except KeyboardInterrupt:
        return _fail("interrupted")
    except BrokenPipeError:
        return _fail("the output was closed before everything was written")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except Exception as error:
        if os.environ.get(_TRACEBACK_VARIABLE):
            raise
        return _fail(f"internal error: {error!r}. Set {_TRACEBACK_VARIABLE}=1 to see where, and please report it.")
    gc.freeze()  # Or Python would walk every tree and value once more as it exits.
    return status


def _with_command(arguments: list[str]) -> list[str]:
    """No command means `serve`."""
    named = arguments and (not arguments[0].startswith("-") or arguments[0] in _GROUP_OPTIONS)
    return arguments if named else ["serve", *arguments]


def _run(arguments: list[str]) -> int:
    # Imports and batch runs keep nearly all that they allocate, so looking for cycles only costs time.
    # The server turns the collector on again.
    gc.disable()
    raise_recursion_limit()
    if arguments in _PLAIN_SERVE:
        # This is how editors start us, so it does not wait for click to load.
        from carina_analysis.workspace.workspace import Options
        from carina_server.lsp.server import serve

        return serve(Options())
    from carina_server.cli.group import dispatch

    return dispatch(arguments)


def _fail(message: str) -> int:
    with suppress(OSError):
        print(f"carina-ls: {printable(message)}", file=sys.stderr)
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes once more as it exits, and would complain aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return Status.COULD_NOT_RUN
