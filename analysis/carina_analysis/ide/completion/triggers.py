"""When a list of completions may open without being asked for."""

from pathlib import Path

from carina_analysis.ide.completion.draft import draft_at
from carina_analysis.ide.completion.policies import policy_words
from carina_analysis.workspace.workspace import Workspace

TRIGGERS = (".", " ", "/", ":")
"""The characters that may open the list. None of them ends a line, where Enter would take an item."""
_NEED_MORE = frozenset(["=", "==", "!=", ":", "|>", "in", "as", "read", "wait", "provider", "backend", "if", "require"])
"""The tokens with which no line ends."""


def opens_list(workspace: Workspace, path: Path, offset: int, trigger: str) -> bool:
    """Whether the character that was just typed opens the list. A space does so only where more must follow.

    A colon does so only in a policy's string, after the prefix of a service.
    """
    if trigger not in (" ", ":"):
        return trigger in TRIGGERS
    draft = draft_at(workspace, path, offset)
    if trigger == ":":
        return draft is not None and policy_words(draft) is not None
    return draft is not None and draft.token_before in _NEED_MORE
