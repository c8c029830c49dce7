"""Which findings count, and how much: the `[rules]` of the settings, and `# carina-ls: ignore[CODE]` comments."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from carina_analysis.semantics.api import Site
from carina_analysis.syntax.chunk import Comment
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.typesystem.codes import Code, Severity

Rules: TypeAlias = Mapping[str, Severity | None]
"""The severity that the settings give to a code. None turns the code off."""

NOT_CHECKED = frozenset({Code.INTERNAL_ERROR, Code.SYNTAX_ERROR, Code.LIMIT_EXCEEDED, Code.UNREADABLE_FILE})
"""The codes which say that some source text was not checked. Silencing one would let that text pass for correct."""

_IGNORE = re.compile(r"(?:#|//)\s*carina-ls:\s*ignore\[([^\]]*)\]")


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
    """The comment that asks to ignore a code at a site.

    A comment covers its own line or, standing alone, the next one that is no comment.
    """
    chunk = site.unit.chunk
    if "carina-ls:" not in chunk.text:
        return None
    line = len(LINE_BREAK.findall(chunk.text, 0, site.span[0]))
    for comment in reversed(chunk.comments):
        *lines_before, start_of_line = LINE_BREAK.split(chunk.text[: comment.start])
        stands_above = len(lines_before) == line - 1 and not start_of_line.strip("\ufeff \t")
        if stands_above or len(lines_before) == line:
            found = _IGNORE.match(chunk.text, comment.start, comment.end)
            if found and code in map(str.strip, found[1].split(",")):
                return comment
        if stands_above:
            line -= 1
    return None
