"""Jobs: the functions that workers run on their workspaces."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from carina_analysis.workspace.workspace import Workspace

A = TypeVar("A")
R = TypeVar("R")

Job: TypeAlias = Callable[[Workspace, A], R]
"""A function at the top of a module, so that it can be sent to another process."""
