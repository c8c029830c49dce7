"""Replacing a file's content, so that a reader or a crash sees all of the old text or all of the new."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from carina_analysis.workspace.files import real
from carina_server.cli.leftovers import SUFFIX, prefix_for


def rewrite(path: Path, text: str) -> None:
    """A link stays a link, and the file keeps its permissions and, where that is allowed, its owner."""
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
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
