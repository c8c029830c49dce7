"""From a plugin's file to its schemas, by the cheapest way: memory, the cache, or running it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from carina_analysis.providers.plugins import cache, running
from carina_analysis.providers.plugins.answers import Answers, Failure
from carina_analysis.providers.plugins.plugin import Plugin, decode_plugin

LARGEST_MB = 500
_MAGIC = b"\0asm"
_CORE_MODULE = _MAGIC + b"\1\0\0\0"


class Library:
    """The plugins that have been read. Equal files give the same object. One thread at a time may use it."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Plugin | Failure] = {}

    def read(self, path: Path, provider: str, before_running: Callable[[], object] = lambda: None) -> Plugin | Failure:
        digest = _digest(path)
        if isinstance(digest, Failure):
            return digest
        if (digest, provider) not in self._known:
            answers = cache.load(digest) or _run(path, digest, before_running)
            self._known[digest, provider] = (
                answers if isinstance(answers, Failure) else decode_plugin(answers, provider, path)
            )
        return self._known[digest, provider]


def _run(path: Path, digest: str, before_running: Callable[[], object]) -> Answers | Failure:
    """Run a plugin and cache its answers. A failure is not cached, since the machine may be to blame."""
    before_running()
    with cache.claim(digest):
        if stored := cache.load(digest):
            return stored
        answers = running.run(path, digest)
        if isinstance(answers, Answers):
            cache.store(digest, answers)
        return answers


def _digest(path: Path) -> str | Failure:
    try:
        if not path.is_file():
            return Failure("is not a regular file")
        if path.stat().st_size > LARGEST_MB * 1024 * 1024:
            return Failure(f"is larger than the limit of {LARGEST_MB} MB")
        with path.open("rb") as file:
            header = file.read(len(_CORE_MODULE))
            if not header.startswith(_MAGIC) or header == _CORE_MODULE:
                return Failure("is corrupt (the file is not a WebAssembly component)")
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return Failure(f"cannot be read ({error.strerror})")
