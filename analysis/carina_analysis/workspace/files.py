"""Reading the disk."""

import os
import stat
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.syntax.utf8 import NotUtf8Error, decode_utf8
from carina_analysis.typesystem.codes import Code

SOURCE_SUFFIX = ".crn"
SOURCE_BYTES = 20_000_000
TOO_LARGE = f"this file is larger than the limit of {SOURCE_BYTES // 1_000_000} MB"
_NEVER_WALKED = frozenset({"node_modules", "target"})

Signature: TypeAlias = tuple[int, int, int, int] | None
"""What changes whenever a file does; None if there is no such file."""
Identity: TypeAlias = Path | tuple[int, int]


class CannotRun(Exception):
    """A reason why a command cannot run, in words for the user."""


class FileProblem(NamedTuple):
    """Why a file could not be read."""

    code: Code
    message: str


class Listing(NamedTuple):
    """The source files and subdirectories of a directory, or why it cannot be listed."""

    sources: list[Path]
    subdirectories: list[Path]
    problem: str | None = None


def canonical(path: Path) -> Path:
    """The one name that a workspace knows a path by. A linked file belongs to the directory that holds the link."""
    if is_directory(path):
        return real(path)
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 - it keeps links
    return _as_listed(real(absolute.parent) / absolute.name)


def real(path: Path) -> Path:
    """The path with every link followed, and every name spelled as it is on disk."""
    try:
        resolved = Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path
    spelled = Path(resolved.anchor)
    for name in resolved.parts[1:]:
        spelled = _as_listed(spelled / name)
    return spelled


@lru_cache(maxsize=4096)
def parent_of(path: Path) -> Path:
    """`path.parent`, for the lookups of every keystroke. A new `Path` is slow to make, and to hash the first time."""
    return path.parent


def identity(path: Path) -> Identity:
    """What all the canonical paths of one file have in common.

    That is its real path, which outlasts saving through a temporary file. Only hard links need the file's number.
    """
    target = real(path) if os.path.islink(path) else path  # noqa: PTH114 - it never raises
    try:
        status = target.stat()
    except (OSError, ValueError):
        return target
    return (status.st_dev, status.st_ino) if status.st_nlink > 1 else target


def _as_listed(path: Path) -> Path:
    """The path with its last name as the directory lists it. Some disks ignore case and Unicode normalisation."""
    name, other_case = path.name, path.name.swapcase()
    if name.isascii() and (other_case == name or not os.path.lexists(path.parent / other_case)):
        return path
    try:
        status, names = path.lstat(), os.listdir(path.parent)  # noqa: PTH208
        if name in names:
            return path
        alike = (path.parent / listed for listed in names if _folded(listed) == _folded(name))
        return next((other for other in alike if os.path.samestat(other.lstat(), status)), path)
    except (OSError, ValueError):
        return path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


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
    """Whether a path is a directory. Unlike `Path.is_dir`, it never raises, even for a name that is too long."""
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
        return decoded(path.read_bytes())
    except OSError as error:
        return "", FileProblem(Code.UNREADABLE_FILE, f"this file cannot be read: {error.strerror}")


def decoded(content: bytes) -> tuple[str, FileProblem | None]:
    """The text in a file's bytes, or no text and the reason."""
    if len(content) > SOURCE_BYTES:
        return "", FileProblem(Code.LIMIT_EXCEEDED, TOO_LARGE)
    try:
        return decode_utf8(content), None
    except NotUtf8Error as error:
        return "", FileProblem(Code.UNREADABLE_FILE, f"this file {error}")
