"""Reading commits with the `git` program."""

import io
import os
import subprocess
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from carina_analysis.workspace.files import CannotRun, is_directory, real

_TIMEOUT_SECONDS = 30
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
"""Git sets these for its hooks, and they would take the place of the repository that holds a directory."""
_COMMAND = ("git", "-c", "protocol.allow=never")
"""A partial clone would otherwise fetch what it lacks."""


class GitError(CannotRun):
    """A reason why a commit cannot be read, in words for the user."""


class Kind(Enum):
    """What an entry of a commit is."""

    FILE = auto()
    DIRECTORY = auto()
    LINK = auto()
    SUBMODULE = auto()


_KINDS = {b"040000": Kind.DIRECTORY, b"120000": Kind.LINK, b"160000": Kind.SUBMODULE}


class Entry(NamedTuple):
    """A file, directory, symbolic link or submodule in a commit."""

    kind: Kind
    object_id: str


class Repository(NamedTuple):
    """A git repository, by the top of its work tree."""

    top: Path

    @classmethod
    def around(cls, path: Path) -> "Repository":
        """The repository that holds a path, which need not exist."""
        directory = next(filter(is_directory, (path, *path.parents)), path)
        found = _git(directory, "rev-parse", "--show-toplevel")
        if b"not a git repository" in found.stderr:
            raise GitError(f"{path} is not in a git repository")
        return cls(real(Path(os.fsdecode(_output(found).removesuffix(b"\n")))))

    def commit(self, ref: str) -> str:
        """The id of the commit that a branch, a tag or another revision names."""
        if not ref or ref.startswith(("-", "^")) or not ref.isprintable():
            raise GitError(f"`{ref}` is not the name of a commit")
        found = _git(self.top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found.returncode == 0:
            return found.stdout.decode().strip()
        if _output(_git(self.top, "rev-parse", "--is-shallow-repository")).strip() == b"true":
            raise GitError(f"`{ref}` names no commit in this shallow clone; fetch it, or run `git fetch --unshallow`")
        raise GitError(f"`{ref}` names no commit in the git repository at {self.top}")

    def entries(self, commit: str) -> dict[str, Entry]:
        """All that a commit holds, by its path from the top with `/` between the names."""
        entries = {}
        for line in _output(_git(self.top, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)).split(b"\0")[:-1]:
            head, _, path = line.partition(b"\t")
            mode, _, object_id = head.split()
            entries[os.fsdecode(path)] = Entry(_KINDS.get(mode, Kind.FILE), object_id.decode())
        return entries

    def contents(self, object_ids: Sequence[str]) -> list[bytes]:
        """The bytes of some files or links. No filter of the repository is run on them."""
        asked = "".join(f"{object_id}\n" for object_id in object_ids).encode()
        answer, contents = io.BytesIO(_git(self.top, "cat-file", "--batch", given=asked).stdout), []
        for object_id in object_ids:
            size = answer.readline().rstrip().rpartition(b" ")[2]
            if not size.isdigit():
                raise GitError(f"git cannot read the object {object_id[:7]}; a partial clone has to fetch it first")
            contents.append(answer.read(int(size) + 1)[:-1])
        return contents


def _git(directory: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    environment |= {"LC_ALL": "C", "GIT_NO_LAZY_FETCH": "1"}
    command = [*_COMMAND, "-C", str(directory), *arguments]
    try:
        return subprocess.run(
            command, input=given, capture_output=True, env=environment, timeout=_TIMEOUT_SECONDS, check=False
        )
    except OSError as error:
        raise GitError(f"the `git` program cannot be run: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"`git {arguments[0]}` did not end within {_TIMEOUT_SECONDS} s") from None


def _output(finished: subprocess.CompletedProcess[bytes]) -> bytes:
    if finished.returncode:
        raise GitError(f"git failed: {' '.join(finished.stderr.decode(errors='replace').split())}")
    return finished.stdout
