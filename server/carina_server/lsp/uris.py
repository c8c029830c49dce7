"""The workspace's canonical paths, and the client's names for them."""

import os
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from pygls.uris import to_fs_path

from carina_analysis.workspace.files import canonical

_NOWHERE = Path("/carina-ls-buffers").absolute()


def file_of(uri: str) -> Path | None:
    """The path as the client spells it, links and all."""
    try:
        name = to_fs_path(uri.replace("file://localhost/", "file:///", 1))
    except ValueError:
        return None
    return Path(name) if name and "\0" not in name else None


def path_of(uri: str) -> Path:
    """The canonical path that the workspace knows a document by."""
    file = file_of(uri)
    return stand_in(uri) if file is None else canonical(file)


def stand_in(uri: str) -> Path:
    """A path for a buffer that is no file. It has a directory to itself, and so is a configuration of its own."""
    return _NOWHERE / sha256(uri.encode(errors="replace")).hexdigest()[:16] / "untitled.crn"


class ClientUris:
    """Names files the way the client names their directories: through its links, with its drive letter and escapes."""

    def __init__(self) -> None:
        self._directories: dict[Path, str] = {}

    def learn(self, directory_uri: str) -> None:
        """The first spelling of a directory stays, so that a file's URI does not waver."""
        if (directory := file_of(directory_uri)) is None:
            return
        uri = directory_uri.removesuffix("/")
        for ancestor in (directory, *directory.parents):
            self._directories.setdefault(canonical(ancestor), uri)
            uri = uri.rpartition("/")[0]

    def uri_of(self, path: Path) -> str:
        for directory in (path, *path.parents):
            if (uri := self._directories.get(directory)) is not None:
                return "/".join((uri, *(quote(os.fsencode(part)) for part in path.relative_to(directory).parts)))
        return path.as_uri()
