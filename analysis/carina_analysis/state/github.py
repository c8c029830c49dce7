"""Downloading a state from a GitHub repository, through the Contents API."""

import base64
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from carina_analysis.state.backend import GitHub
from carina_analysis.state.downloads import Absent, Deadline, Downloaded, DownloadError, Outcome, Unchanged
from carina_analysis.state.github_api import RAW, Api, Response

MAX_BYTES = 10_000_000
"""The largest state that Carina keeps on GitHub."""

_T = TypeVar("_T")


class _Commit(Struct):
    sha: str


class _Branch(Struct):
    commit: _Commit


class _Entry(Struct):
    """What the Contents API says of a path that is no directory."""

    type: str
    size: int
    encoding: str | None = None
    content: str = ""
    """GitHub leaves it out above 1 MB."""


def download(backend: GitHub, etag: str | None, deadline: Deadline) -> Outcome:
    """Gets the backend's file, unless the branch still has this ETag. Raises `DownloadError`."""
    api = Api(deadline)
    branch = api.get(f"/repos/{backend.repository}/branches/{quote(backend.branch, safe='')}", etag=etag)
    if etag and branch.status == 304:
        return Unchanged()
    if branch.status == 404:
        raise DownloadError("the repository or the branch does not exist, or the token cannot see it")
    # Every later request names the commit, so that an apply in the meantime cannot mix two states.
    at_commit = f"?ref={quote(_decode(branch, _Branch).commit.sha, safe='')}"
    contents = f"/repos/{backend.repository}/contents"
    route = f"{contents}/{quote(backend.path)}{at_commit}"
    entry = api.get(route)
    if entry.status != 404:
        return Downloaded(_file_bytes(api, route, entry), branch.etag)
    # GitHub also answers 404 for what the token may not read.
    root = api.get(contents + at_commit)
    if root.status == 404:
        raise DownloadError("the token cannot list the repository's files; it needs read access to `Contents`")
    _decode(root, list[Any])
    return Absent(str(backend))


def _file_bytes(api: Api, route: str, response: Response) -> bytes:
    if response.successful_body().lstrip().startswith(b"["):
        raise DownloadError("it is not a file, but a directory")
    entry = _decode(response, _Entry)
    if entry.type != "file":
        raise DownloadError("it is not a file")
    if entry.size > MAX_BYTES:
        raise DownloadError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    is_inline = entry.encoding == "base64"
    data = _from_base64(entry.content) if is_inline else api.get(route, accept=RAW).successful_body()
    if len(data) != entry.size:
        raise DownloadError(f"GitHub sent {len(data):,} of its {entry.size:,} bytes")
    return data


def _from_base64(content: str) -> bytes:
    try:
        return base64.b64decode(content)
    except ValueError:
        raise _malformed() from None


def _decode(response: Response, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(response.successful_body(), type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise _malformed() from None


def _malformed() -> DownloadError:
    return DownloadError("the answer does not have the form of GitHub's API")
