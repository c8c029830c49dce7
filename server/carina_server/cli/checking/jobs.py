"""Jobs: the functions that workers run on their workspaces."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.workspace import Workspace

A = TypeVar("A")
R = TypeVar("R")

Job: TypeAlias = Callable[[Workspace, A], R]
"""A function at the top of a module, so that it can be sent to another process."""


class WorkerLostError(CannotRun):
    """A worker process has died. `argument` is that of the job which it was running, if any."""

    def __init__(self, message: str, argument: object) -> None:
        super().__init__(message)
        self.argument = argument
