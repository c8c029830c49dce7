"""Backends: the places where a configuration can keep its state."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from carina_analysis.state.model import Unreadable, unreadable

DEFAULT_STATE_FILE = "carina.state.json"

_REPOSITORY = re.compile(r"[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+")
_REGION_PREFIX = re.compile(r"(?:aws(?:cc)?\.)?Region\.")


class Local(Struct, frozen=True):
    """A state file on this machine."""

    path: Path

    def __str__(self) -> str:
        return str(self.path)


class S3(Struct, frozen=True):
    """A state object in an S3 bucket."""

    bucket: str
    key: str
    region: str | None = None
    """The region's API value. None leaves the choice to the user's AWS configuration."""
    auto_create: bool = True
    """Whether Carina's first apply creates the bucket."""

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"


class GitHub(Struct, frozen=True):
    """A state file on a branch of a GitHub repository."""

    repository: str
    """As `owner/name`."""
    branch: str
    path: str

    def __str__(self) -> str:
        return f"github://{self.repository}/{self.path}?ref={self.branch}"


RemoteBackend: TypeAlias = S3 | GitHub
Backend: TypeAlias = Local | RemoteBackend


def backend_of(kind: str, settings: Mapping[str, object], directory: Path) -> Backend | Unreadable:
    """What `backend KIND { … }` means in this root directory. Having no such block is `local` with no settings."""
    match kind:
        case "local":
            return _local(settings, directory)
        case "s3":
            return _s3(settings)
        case "github":
            return _github(settings)
    return unreadable(f"carina-ls reads state from the `local`, `s3` and `github` backends, not from `{kind}`")


def github_setting_problem(name: str, text: str) -> str | None:
    """Why Carina refuses this text as that setting of `backend github`, or None if it does not."""
    segments = text.split("/")
    if name == "repository" and (not _REPOSITORY.fullmatch(text) or "." in segments or ".." in segments):
        return "`repository` must have the form `owner/name`"
    if name == "branch" and not text:
        return "`branch` must not be empty"
    if name == "path" and ("" in segments or ".." in segments):
        return "`path` must be relative, with no empty or `..` segment"
    if name == "path" and text.endswith(".lock"):
        return "`path` must not end in `.lock`, which is the suffix of the lock file beside it"
    return None


def _local(settings: Mapping[str, object], directory: Path) -> Local | Unreadable:
    path = settings.get("path", DEFAULT_STATE_FILE)
    if not isinstance(path, str) or not path:
        return unreadable("the `path` of the local backend must be a string that is not empty")
    return Local(directory / path)


def _s3(settings: Mapping[str, object]) -> S3 | Unreadable:
    bucket, key = settings.get("bucket"), settings.get("key")
    if not (isinstance(bucket, str) and bucket and isinstance(key, str) and key):
        return unreadable("the s3 backend needs a `bucket` and a `key`, as strings that are not empty")
    return S3(bucket, key, _region(settings.get("region")), auto_create=settings.get("auto_create") is not False)


def _region(setting: object) -> str | None:
    """The API value of a region in any of its spellings: `aws.Region.us_east_1` is `us-east-1`."""
    if not isinstance(setting, str) or not setting:
        return None
    return _REGION_PREFIX.sub("", setting).replace("_", "-")


def _github(settings: Mapping[str, object]) -> GitHub | Unreadable:
    texts = {}
    for name in ("repository", "branch", "path"):
        text = settings.get(name)
        if not isinstance(text, str):
            return unreadable(f"the github backend needs a `{name}`, as a string")
        if problem := github_setting_problem(name, text):
            return unreadable(f"in the github backend, {problem}")
        texts[name] = text
    return GitHub(**texts)
