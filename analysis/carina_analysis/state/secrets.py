"""Whether a secret in the sources is the one whose hash is in the state."""

import base64
import re
from enum import Enum, auto
from functools import lru_cache

import msgspec

from carina_analysis.state.address import Address
from carina_analysis.state.model import Stored, StoredSecret

MARKER_PREFIXES = ("_secret:argon2", "_secret:$argon2")

_ASSUMED_SALT = b"assumed state"
_HEX = re.compile(r"argon2(?:-legacy:(?P<salt>(?:[0-9a-f]{2}){8,}))?:(?P<digest>[0-9a-f]{64})")
# Only the costs that Carina uses: a state file must not choose how much memory and time we spend.
_PHC = re.compile(r"\$argon2id\$v=19\$m=19456,t=2,p=1\$(?P<salt>[A-Za-z0-9+/]{11,64})\$(?P<digest>[A-Za-z0-9+/]{43})")


class Comparison(Enum):
    """The result of comparing a secret with what is stored for it."""

    SAME = auto()
    DIFFERENT = auto()
    CANNOT_TELL = auto()


def compare_secret(plain: object, stored: Stored, address: Address, attribute: str) -> Comparison:
    """Compares a secret of the sources with the stored value in its place.

    `plain` is the secret's value as plain JSON, somewhere in the top-level `attribute` of the desired `address`.
    """
    if not isinstance(stored, StoredSecret):
        return _comparison(isinstance(stored, str) and stored == plain)
    if stored.digest is None:
        return Comparison.CANNOT_TELL
    try:
        password = msgspec.json.encode(plain, order="sorted")
        salt = stored.salt or f"carina:{address.type_name}:{address.identity}:{attribute}".encode()
    except UnicodeEncodeError:  # An unsaved buffer can hold half a surrogate pair.
        return Comparison.CANNOT_TELL
    return _comparison(_digest(password, salt) == stored.digest)


def hash_secret(plain: object) -> StoredSecret:
    """What a state that is only assumed has for a secret. Equal secrets get equal hashes, wherever they are."""
    try:
        return StoredSecret(_digest(msgspec.json.encode(plain, order="sorted"), _ASSUMED_SALT), _ASSUMED_SALT)
    except UnicodeEncodeError:
        return StoredSecret(None)


def parse_marker(marker: str) -> StoredSecret:
    """The hash and salt in the text that Carina stores in place of a secret."""
    marker = marker.removeprefix("_secret:")
    if found := _HEX.fullmatch(marker):
        return StoredSecret(bytes.fromhex(found["digest"]), bytes.fromhex(found["salt"]) if found["salt"] else None)
    if (found := _PHC.fullmatch(marker)) and len(found["salt"]) % 4 != 1:
        return StoredSecret(_from_base64(found["digest"]), _from_base64(found["salt"]))
    return StoredSecret(None)


def _from_base64(unpadded: str) -> bytes:
    return base64.b64decode(unpadded + "=" * (-len(unpadded) % 4))


def _comparison(same: bool) -> Comparison:
    return Comparison.SAME if same else Comparison.DIFFERENT


@lru_cache(maxsize=2**14)
def _digest(password: bytes, salt: bytes) -> bytes:
    from argon2.low_level import Type, hash_secret_raw

    return hash_secret_raw(
        password, salt, time_cost=2, memory_cost=19456, parallelism=1, hash_len=32, type=Type.ID, version=0x13
    )
