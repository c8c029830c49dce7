"""Reading the disk."""

import os
import stat
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.syntax.utf8 import NotUtf8Error, decode_utf8
from carina_analysis.typesystem.codes import Code

SOURCE_SUFFIX = ".crn"
SOURCE_BYTES = 20_000_000
TOO_LARGE = f"this file is larger than the limit of {SOURCE_BYTES // 1_000_000} MB"
_NEVER_WALKED = frozenset({"node_modules", "target"})

Signature: TypeAlias = tuple[int, int, int, int] | None


class CannotRun(Exception):
    """The message is for the user."""


class FileProblem(NamedTuple):
    code: Code
    message: str


class Listing(NamedTuple):
    sources: list[Path]
    subdirectories: list[Path]
    problem: str | None = None


def canonical(path: Path) -> Path:
    """One name for each directory. A linked file belongs to the directory that holds the link."""
    if is_directory(path):
        return real(path)
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 - it keeps links
    return real(absolute.parent) / absolute.name


def real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path


def signature(path: Path) -> Signature:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def list_directory(path: Path) -> Listing:
    try:
        with os.scandir(path) as found:
            entries = sorted((entry.name, _descends(entry)) for entry in found)
    except FileNotFoundError:
        return Listing([], [], "does not exist")
    except NotADirectoryError:
        return Listing([], [], "is not a directory")
    except (OSError, ValueError) as error:
        return Listing([], [], f"cannot be read: {getattr(error, 'strerror', error)}")
    sources = [path / name for name, descends in entries if not descends and is_source(Path(name))]
    return Listing(sources, [path / name for name, descends in entries if descends and is_walked(name)])


def is_source(path: Path) -> bool:
    return path.suffix == SOURCE_SUFFIX and not is_litter(path)


def is_litter(path: Path) -> bool:
    """Emacs's lock on a file being edited, and the attributes that macOS keeps beside a file on some volumes."""
    return path.name.startswith((".#", "._"))


def is_directory(path: Path) -> bool:
    """`Path.is_dir` raises for a name that is too long, or below a directory that may not be read."""
    return os.path.isdir(path)  # noqa: PTH112


def is_walked(name: str) -> bool:
    return not name.startswith(".") and name not in _NEVER_WALKED


def _descends(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def read_text(path: Path) -> tuple[str, FileProblem | None]:
    """A file's text, or no text and the reason."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return "", FileProblem(Code.UNREADABLE_FILE, "this is not a regular file")
        if status.st_size > SOURCE_BYTES:
            return "", FileProblem(Code.LIMIT_EXCEEDED, TOO_LARGE)
        return decode_utf8(path.read_bytes()), None
    except OSError as error:
        return "", FileProblem(Code.UNREADABLE_FILE, f"this file cannot be read: {error.strerror}")
    except NotUtf8Error as error:
        return "", FileProblem(Code.UNREADABLE_FILE, f"this file {error}")
