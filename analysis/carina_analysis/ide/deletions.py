"""Taking code away, and with it the lines and ignore comments that it had to itself."""

from carina_analysis.ide.rewrites import Rewrite, rewrite
from carina_analysis.semantics.api import Site
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.syntax.lexer import BOM
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.workspace.workspace import Workspace


def deleted(workspace: Workspace, site: Site) -> list[Rewrite]:
    """The rewrites that take a site away. An ignore comment that stayed behind would cover the code that follows."""
    chunk, (start, end) = site.unit.chunk, site.span
    ignores = IgnoreComments(chunk)
    beside = (each for each in ignores.codes if end <= each.start and not chunk.text[end : each.start].strip(" \t"))
    lines = _whole_lines(workspace, Site(site.unit, (start, next((each.end for each in beside), end))))
    if lines is None:
        blanks = len(chunk.text[end:]) - len(chunk.text[end:].lstrip(" \t"))
        return [rewrite(workspace, Site(site.unit, (start, end + blanks)), "")]
    above = (Site(site.unit, (each.start, each.end)) for each in ignores.covering(start) if each.end <= start)
    return [*filter(None, (_whole_lines(workspace, each) for each in above)), lines]


def _whole_lines(workspace: Workspace, site: Site) -> Rewrite | None:
    """The removal of a site's lines, if it has them to itself."""
    found, document = rewrite(workspace, site, ""), workspace.document(site.unit.path)
    assert document is not None
    before, after = document.text[: found.start].rstrip(" \t"), document.text[found.end :].lstrip(" \t")
    line_break = LINE_BREAK.match(after)
    if line_break is None or before.removeprefix(BOM)[-1:] not in "\r\n":
        return None
    return found._replace(start=len(before), end=len(document.text) - len(after) + line_break.end())
