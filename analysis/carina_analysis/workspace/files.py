"""Reading the disk."""

import os
import stat
from pathlib import Path
from typing import NamedTuple, TypeAlias

SOURCE_SUFFIX = ".crn"
SOURCE_BYTES = 20_000_000
TOO_LARGE = f"this file is larger than the limit of {SOURCE_BYTES // 1_000_000} MB"
_NEVER_WALKED = frozenset({"node_modules", "target"})

Signature: TypeAlias = tuple[int, int, int, int] | None


class CannotRun(Exception):
    """The message is for the user."""


class FileProblem(NamedTuple):
    code: str
    message: str
    offset: int = 0


class Listing(NamedTuple):
    sources: list[Path]
    subdirectories: list[Path]
    problem: str | None = None


def canonical(path: Path) -> Path:
    """One name for each directory. A linked file belongs to the directory that holds the link."""
    if os.path.isdir(path):  # noqa: PTH112 - it never raises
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
            entries = sorted((entry.name, _is_directory(entry)) for entry in found)
    except FileNotFoundError:
        return Listing([], [], "does not exist")
    except NotADirectoryError:
        return Listing([], [], "is not a directory")
    except (OSError, ValueError) as error:
        return Listing([], [], f"cannot be read: {getattr(error, 'strerror', error)}")
    sources = [path / name for name, is_directory in entries if not is_directory and is_source(Path(name))]
    return Listing(sources, [path / name for name, is_directory in entries if is_directory and is_walked(name)])


def is_source(path: Path) -> bool:
    return path.suffix == SOURCE_SUFFIX


def is_walked(name: str) -> bool:
    return not name.startswith(".") and name not in _NEVER_WALKED


def _is_directory(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def read_text(path: Path) -> tuple[str, FileProblem | None]:
    """As much text as can be had, so that the names in a wrongly encoded file still resolve."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return "", FileProblem("unreadable-file", "this is not a regular file")
        if status.st_size > SOURCE_BYTES:
            return "", FileProblem("limit-exceeded", TOO_LARGE)
        data = path.read_bytes()
    except OSError as error:
        return "", FileProblem("unreadable-file", f"this file cannot be read: {error.strerror}")
    if data[:2] in (b"\xff\xfe", b"\xfe\xff") or (len(data) > 1 and data[:200].count(0) >= len(data[:200]) // 3 > 0):
        encoding = "utf-16" if data[0] > 0xFD else "utf-16-le" if data[0] else "utf-16-be"
        return data.decode(encoding, "replace"), FileProblem(
            "unreadable-file", "this file is in UTF-16; save it as UTF-8"
        )
    try:
        return data.decode(), None
    except UnicodeDecodeError as error:
        message = "this file is not in UTF-8 (Shift_JIS or Latin-1, perhaps); save it as UTF-8"
        return data.decode(errors="replace"), FileProblem("unreadable-file", message, len(data[: error.start].decode()))
