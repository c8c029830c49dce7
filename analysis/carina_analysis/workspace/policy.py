"""Which findings count, and how much: the `[rules]` of the settings, and `# carina-ls: ignore[CODE]` comments."""

from collections.abc import Mapping
from typing import TypeAlias

from carina_analysis.semantics.api import Site
from carina_analysis.syntax.chunk import Comment
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.typesystem.codes import Code, Severity

Rules: TypeAlias = Mapping[str, Severity | None]
"""The severity that the settings give to a code. None turns the code off."""

NOT_CHECKED = frozenset({Code.INTERNAL_ERROR, Code.SYNTAX_ERROR, Code.LIMIT_EXCEEDED, Code.UNREADABLE_FILE})
"""The codes which say that some source text was not checked. Silencing one would let that text pass for correct."""


def effective_severity(rules: Rules, code: Code, usual: Severity, site: Site | None = None) -> Severity | None:
    """The severity with which a finding is shown, or None if it is silenced. Only source files have a `site`."""
    if code in NOT_CHECKED:
        return usual
    if site and ignore_comment(site, code):
        return None
    return rules.get(code, usual)


def cannot_be_silenced(code: str) -> str:
    """The message for a rule or a comment that names one of `NOT_CHECKED`."""
    return f"`{code}` means that something was not checked, so it cannot be ignored, turned off or made less severe"


def ignore_comment(site: Site, code: Code) -> Comment | None:
    """The nearest comment that asks to ignore a code at a site."""
    ignores = IgnoreComments(site.unit.chunk)
    return next((each for each in reversed(ignores.covering(site.span[0])) if code in ignores.codes[each]), None)
