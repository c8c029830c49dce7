"""Reading JSON that anyone may have written, within limits and without quoting it."""

import codecs
import re
import stat
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import msgspec

from carina_analysis.syntax.messages import lookalike_before
from carina_analysis.syntax.utf8 import NotUtf8Error, decode_utf8

MAX_BYTES = 200 * 1024 * 1024
MAX_DEPTH = 200

_T = TypeVar("_T")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


class BadFileError(Exception):
    """A file cannot be used. The error's text completes a sentence that starts with the file's name."""


def read_file(path: Path) -> bytes | None:
    """The bytes of a regular file, or None if there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFileError("is a directory" if stat.S_ISDIR(status.st_mode) else "is not a regular file")
        check_size(status.st_size)
        return path.read_bytes()
    except FileNotFoundError:
        if path.is_symlink():
            raise BadFileError("is a link to a file that does not exist") from None
        return None
    except OSError as error:
        raise BadFileError(f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise BadFileError("has a character that no path may have") from None


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadFileError(f"is larger than the limit of {MAX_BYTES // 2**20} MB")


def validated(data: bytes) -> bytes:
    """The data without a byte order mark, once it is known to be safe to decode."""
    check_size(len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    if not data or data.isspace():
        raise BadFileError("is empty")
    try:
        decode_utf8(data)
    except NotUtf8Error as error:
        raise BadFileError(str(error)) from None
    check_depth(data)
    return data


def decode(data: bytes, shape: type[_T]) -> _T:
    """The JSON as a `shape`, which must have no literal, enum or tag: msgspec would quote a value that misfits."""
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise BadFileError(f"is not in Carina's format: {error}") from None
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        place = re.search(r"\(byte (\d+)\)$", cause)
        hint = lookalike_before(data, int(place[1])) if place else ""
        raise BadFileError(f"is not valid JSON: {cause}{hint}") from None


def check_depth(data: bytes, starting_at: int = 0) -> None:
    """Refuses JSON that is nested too deeply. It counts brackets, since decoding would recurse."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    outside_strings = b"".join(structure.split(b'"')[::2])
    steps = memoryview(outside_strings.translate(_DEPTH_STEPS)).cast("b")
    if max(accumulate(steps, initial=starting_at)) > MAX_DEPTH:
        raise BadFileError(f"is nested deeper than the limit of {MAX_DEPTH}")
