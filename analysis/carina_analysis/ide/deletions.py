"""Taking code away, and with it the lines and ignore comments that it had to itself."""

from carina_analysis.ide.rewrites import Rewrite, rewrite
from carina_analysis.semantics.api import Site
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.syntax.lexer import BOM
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.workspace.workspace import Workspace


def deleted(workspace: Workspace, site: Site) -> list[Rewrite]:
    """The rewrites that take a site away. An ignore comment that stayed behind would cover the code that follows."""
    unit, (start, end) = site.unit, site.span
    ignores, rewrites = IgnoreComments(unit.chunk), []
    for comment in ignores.only_for(start, end):
        place = Site(unit, (comment.start, comment.end))
        if prose := ignores.prose(comment):
            rewrites.append(rewrite(workspace, place, prose))
        elif comment == unit.chunk.comment_beside(end):
            end = comment.end
        else:
            rewrites.append(_removal(workspace, place))
    return sorted([*rewrites, _removal(workspace, Site(unit, (start, end)))])


def _removal(workspace: Workspace, site: Site) -> Rewrite:
    """Remove a site with the blanks after it and, if it has its lines to itself, with all of those."""
    found, document = rewrite(workspace, site, ""), workspace.document(site.unit.path)
    assert document is not None
    before, after = document.text[: found.start].rstrip(" \t"), document.text[found.end :].lstrip(" \t")
    end, line_break = len(document.text) - len(after), LINE_BREAK.match(after)
    if line_break and before.removeprefix(BOM)[-1:] in "\r\n":
        return found._replace(start=len(before), end=end + line_break.end())
    return found._replace(end=end)
