"""Workspaces that work at the same time, each in a process of its own. A crew of one works in this process."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias, TypeVar

from carina_analysis.workspace.workspace import Options, Workspace

A = TypeVar("A")
R = TypeVar("R")

Job: TypeAlias = Callable[[Workspace, A], R]
"""A function at the top of a module, so that it can be sent to another process."""


class Members(Protocol):
    def start(self, member: int, job: Job[A, object], argument: A) -> None: ...

    def finished(self) -> tuple[int, Any]:
        """Waits for any job to end, and gives its member and result."""


class Crew:
    def __init__(self, members: Members, size: int) -> None:
        self.size = size
        self._members = members

    def each(self, job: Job[A, R], arguments: Sequence[A]) -> list[R]:
        """Every member does the job once, with the argument at its own position."""
        for member, argument in enumerate(arguments):
            self._members.start(member, job, argument)
        results = dict(self._members.finished() for _ in arguments)
        return [results[member] for member in range(len(arguments))]

    def divide(self, job: Job[A, R], arguments: Sequence[A], advance: Callable[[], object]) -> list[list[R]]:
        """The results of each member. Neighbours tend to read the same files, so they stay together while they can."""
        total, size = len(arguments), self.size
        queues = [deque(arguments[total * member // size : total * (member + 1) // size]) for member in range(size)]
        results: list[list[R]] = [[] for _ in queues]

        def occupy(member: int) -> None:
            if queues[member]:
                self._members.start(member, job, queues[member].popleft())
            elif longest := max(queues, key=len):
                self._members.start(member, job, longest.pop())

        for member in range(size):
            occupy(member)
        for _ in arguments:
            member, result = self._members.finished()
            occupy(member)
            results[member].append(result)
            advance()
        return results


@contextmanager
def crew_of(size: int, options: Options) -> Iterator[Crew]:
    if size == 1:
        yield Crew(_ThisProcess(Workspace(options)), size)
    else:
        from carina_server.cli.checking.workers import workers  # Most runs can do without multiprocessing.

        with workers(size, options) as members:
            yield Crew(members, size)


class _ThisProcess:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: list[Callable[[], object]] = []

    def start(self, member: int, job: Job[A, object], argument: A) -> None:
        self._jobs.append(lambda: job(self._workspace, argument))

    def finished(self) -> tuple[int, Any]:
        return 0, self._jobs.pop()()
