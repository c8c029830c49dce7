"""Carina's two hashes: an exact one, and a SimHash that changes little when its input does."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from siphash24 import siphash13

_Key = TypeVar("_Key")
_MAX_DISTANCE = 19
"""How many bits two SimHashes of the same thing may differ in."""
_SIMILAR = re.compile(r"_([0-9a-f]{16})\Z")
_HASH = re.compile(r"(?:[0-9a-f]{8}){1,2}(?=\.|\Z)")
_HASHED = re.compile(r"_(?:[0-9a-f]{8}){1,2}\Z")


def text_bytes(text: str) -> bytes:
    """What Rust feeds a hasher for a string."""
    return text.encode(errors="surrogatepass") + b"\xff"


def count_bytes(count: int) -> bytes:
    return count.to_bytes(8, "little")


def digest(stream: bytes) -> int:
    return int.from_bytes(siphash13(stream).digest(), "little")


def short_hash(stream: Iterable[bytes]) -> str:
    return f"{digest(b''.join(stream)) & 0xFFFFFFFF:08x}"


def similarity_hash(entries: Mapping[str, str]) -> int:
    """Each bit is that of the majority of the entries' hashes."""
    bits = "".join(f"{digest(text_bytes(f'{path}={text}')):064b}" for path, text in entries.items())
    result = 0
    for place in range(64):
        is_set_in_most = 2 * bits[place::64].count("1") > len(entries)
        result = (result << 1) | is_set_in_most
    return result


def similarity_of(identity: str) -> int | None:
    found = _SIMILAR.search(identity)
    return int(found[1], 16) if found else None


def is_hashed(identity: str) -> bool:
    return _HASHED.search(identity) is not None


def hashed_name_in(identity: str, prefixes: Iterable[str]) -> str | None:
    """The start of an identity that is one of the prefixes and a hash: the name of a resource or a module instance."""
    for prefix in prefixes:
        if identity.startswith(prefix) and (found := _HASH.match(identity, len(prefix))):
            return identity[: found.end()]
    return None


def nearest(wanted: int, hashes: Mapping[_Key, int]) -> _Key | None:
    """The key of the nearest hash. None if none is near, or if two are equally near."""
    distances = {
        key: distance for key, other in hashes.items() if (distance := (wanted ^ other).bit_count()) <= _MAX_DISTANCE
    }
    least = min(distances.values(), default=None)
    best = [key for key, distance in distances.items() if distance == least]
    return best[0] if len(best) == 1 else None


@lru_cache(maxsize=4096)
def snake(type_name: str) -> str:
    return "_".join(re.sub(r"(?<=.)(?=[A-Z])", "_", segment) for segment in type_name.split(".")).lower()
