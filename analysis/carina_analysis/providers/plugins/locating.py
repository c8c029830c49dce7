"""From a provider block and the lock beside it to the file that `carina init` installed."""

import re
import tomllib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from carina_analysis.providers.plugins.answers import Failure

LOCK_NAME = "carina-providers.lock"
_LARGEST_LOCK_MB = 10
_UNSAFE_PART = re.compile(r"\.{0,2}|.*[/\\:\0].*", re.DOTALL)


class Block(NamedTuple):
    """As much of a default provider block as decides which file is its plugin."""

    provider: str
    source: str
    revision: str | None


class Missing(NamedTuple):
    """A plugin that is not installed."""

    cause: str


class _Entry(msgspec.Struct):
    source: str
    mode: str = "version"
    version: str = ""
    revision: str | None = None
    resolved_sha: str = ""


class _Lock(msgspec.Struct):
    """A provider lock, read by its shape whatever its `version`."""

    version: int | None = None
    provider: list[_Entry] = []


def lock_version(base: Path) -> int | None:
    """The format version of a directory's provider lock; None if it cannot be read or does not say."""
    lock = _read_lock(base / LOCK_NAME)
    return None if isinstance(lock, str) else lock.version


def locate(base: Path, block: Block) -> Path | Missing | Failure:
    """Where the plugin should be, whether or not it is. `base` holds the block and a lock."""
    lock = _read_lock(base / LOCK_NAME)
    if isinstance(lock, str):
        return Failure(f"cannot be found, because {LOCK_NAME} {lock}")
    entries = {_canonical(entry.source): entry for entry in lock.provider}
    source = next((spelling for spelling in _spellings(block.source) if spelling in entries), None)
    if source is None:
        return Missing(f"{LOCK_NAME} has no entry for its `source`")
    entry = entries[source]
    if entry.mode != "file" and entry.revision != block.revision:
        return Missing(f"{LOCK_NAME} has it for another `revision`")
    parts = _parts(source, entry)
    if parts is None:
        return Failure(f"is locked in the mode `{entry.mode}`, which is too new for this carina-ls")
    if any(map(_UNSAFE_PART.fullmatch, parts)):
        return Failure(f"cannot be found, because its entry in {LOCK_NAME} names no place under .carina/providers")
    return base.joinpath(".carina", "providers", *parts)


def _parts(source: str, entry: _Entry) -> list[str] | None:
    names = source.split("/")
    match entry.mode:
        case "file":
            file = PurePosixPath(source.replace("\\", "/"))
            return ["file", file.stem, file.name]
        case "revision":
            return [*names, f"rev-{entry.resolved_sha[:12]}", f"{names[-1]}.wasm"]
        case "version" | "release" | "registryrevision":
            return [*names, entry.version, f"{names[-1]}.wasm"]
    return None


def _canonical(source: str) -> str:
    host, _, rest = source.partition("/")
    return f"{host.lower()}/{rest}" if rest.count("/") == 1 and host != "file:" else source


def _spellings(source: str) -> list[str]:
    """The lock leaves out the host of Carina's default registry."""
    source = _canonical(source)
    host, _, rest = source.partition("/")
    return [source, rest] if rest.count("/") == 1 and host not in ("github.com", "file:") else [source]


def _read_lock(path: Path) -> _Lock | str:
    try:
        if not path.is_file():
            return "is not a regular file"
        if path.stat().st_size > _LARGEST_LOCK_MB * 1024 * 1024:
            return f"is larger than the limit of {_LARGEST_LOCK_MB} MB"
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _Lock)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        return f"is damaged ({error})"
