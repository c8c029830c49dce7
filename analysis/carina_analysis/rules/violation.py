"""The result of a rule that a resource breaks."""

from typing import TypeAlias

from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.payloads import Payload
from carina_analysis.typesystem.values import Frozen, Step

Path: TypeAlias = tuple[Step, ...]
"""The keys and indexes that lead to a part of a resource's body."""


class Violation(Frozen, frozen=True):
    """Something in a resource's body that AWS will refuse."""

    code: Code
    message: str
    path: Path = ()
    """The value at fault. If the path leads to nothing, the innermost value that exists is marked."""
    on_key: bool = False
    """Whether the last key of the path is marked instead of its value."""
    suggestion: str | None = None
    """Source text that would probably mend it, in place of what is marked. It is offered only for a literal."""
    payload: Payload | None = None
    quoted: str = ""
    """The words of the message that show a known value, which may turn out to be part of a secret."""
    causes: tuple[Path, ...] = ()
    """Other values that make the rule apply. If one came through a module call, that argument can be blamed."""
