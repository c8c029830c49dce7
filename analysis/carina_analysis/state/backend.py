"""Where a configuration keeps its state."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from carina_analysis.state.json_files import BadFileError, decode, read_file, validated
from carina_analysis.state.model import Unreadable, unreadable

DEFAULT_STATE_FILE = "carina.state.json"
LOCK_FILE = "carina-backend.lock"


class Local(Struct, frozen=True):
    path: Path

    def __str__(self) -> str:
        return str(self.path)


class S3(Struct, frozen=True):
    bucket: str
    key: str
    region: str | None = None
    """None leaves the choice to the user's AWS configuration."""

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"


Backend: TypeAlias = Local | S3


class _Lock(Struct):
    backend_type: str
    attributes: dict[str, Any]


def backend_of(kind: str, attributes: Mapping[str, object], directory: Path) -> Backend | Unreadable:
    """What `backend KIND { … }` means in this root directory. Having no such block is `local` with no attributes."""
    match kind:
        case "local":
            path = attributes.get("path", DEFAULT_STATE_FILE)
            if not isinstance(path, str) or not path:
                return unreadable("the `path` of the local backend must be a string that is not empty")
            return Local(directory / path)
        case "s3":
            bucket, key, region = attributes.get("bucket"), attributes.get("key"), attributes.get("region")
            if not (isinstance(bucket, str) and bucket and isinstance(key, str) and key):
                return unreadable("the s3 backend needs a `bucket` and a `key`, as strings that are not empty")
            return S3(bucket, key, _region_code(region) if isinstance(region, str) and region else None)
    return unreadable(f"carina-ls reads state from the `local` and `s3` backends, not from `{kind}`")


def read_lock(directory: Path) -> Backend | Unreadable | None:
    """The backend of the last `carina init`, if there was one. Carina plans against it, whatever the sources say."""
    try:
        data = read_file(directory / LOCK_FILE)
        if data is None:
            return None
        lock = decode(validated(data), _Lock)
    except BadFileError as error:
        return unreadable(f"{LOCK_FILE} {error}")
    backend = backend_of(lock.backend_type, lock.attributes, directory)
    return unreadable(f"{LOCK_FILE}: {backend.message}") if isinstance(backend, Unreadable) else backend


def _region_code(region: str) -> str:
    """`aws.Region.us_east_1` is `us-east-1`."""
    return region.rpartition(".")[2].replace("_", "-")
