"""Replacing the content of files, so that a reader or a crash sees all of a file's old text or all of the new."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from carina_analysis.workspace.files import CannotRun, real
from carina_server.cli.leftovers import SUFFIX, prefix_for
from carina_server.cli.terminal import relative


def rewrite(path: Path, text: str) -> None:
    """A link stays a link, and the file keeps its permissions and, where that is allowed, its owner."""
    with _prepared(path, text) as put_in_place:
        put_in_place()


def rewrite_all(changes: Mapping[Path, tuple[str, str]]) -> None:
    """Rewrite all of some files or none, given their texts before and after. A file changed meanwhile stops it."""
    try:
        with ExitStack() as temporaries, ExitStack() as undo:
            steps = {}
            for path, (old, new) in changes.items():
                steps[path] = [temporaries.enter_context(_prepared(path, text)) for text in (new, old)]
            for path, (old, _) in changes.items():
                if path.read_bytes() != old.encode():
                    raise CannotRun(f"{relative(path)} has changed meanwhile, so no file was fixed")
            for path in changes:
                put_new, put_old = steps[path]
                put_new()
                undo.callback(put_old)
            undo.pop_all()
    except OSError as error:
        raise CannotRun(f"{relative(path)} cannot be written ({error.strerror}), so no file was fixed") from None


@contextmanager
def _prepared(path: Path, text: str) -> Iterator[Callable[[], object]]:
    """Write a text beside a file, and give the step that makes it the file's."""
    target = real(path)
    # Renaming needs no permission on the file, and would get past its being read-only.
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=prefix_for(target), suffix=SUFFIX)
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, temporary)
        # Renaming would part a file from its hard links.
        put = _overwrite if target.stat().st_nlink > 1 else os.replace
        yield lambda: put(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _overwrite(source: Path, target: Path) -> None:
    """Copy a text over a file in place. After each step the file has one whole text, at worst with blanks behind it."""
    text, size = source.read_bytes(), target.stat().st_size
    with target.open("r+b") as file:
        file.seek(size)
        file.write(b" " * (len(text) - size))  # A full disk stops us here, while the old text stands.
        file.seek(0)
        file.write(text.ljust(size))
        file.truncate(len(text))
