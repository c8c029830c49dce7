"""Rename: the checks of the new name, and the edit that goes to the proof."""

from pathlib import Path

from carina_analysis.ide.cursor import Cursor, analysis_of, cursor_at
from carina_analysis.ide.navigation.occurrences import Occurrence
from carina_analysis.ide.navigation.references import is_public, occurrence_at
from carina_analysis.ide.new_names import check_spelling
from carina_analysis.ide.proof.edit import Edit, Reach
from carina_analysis.ide.proof.proof import prove
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.renaming.captures import check_meanings
from carina_analysis.ide.renaming.mentions import Mentions, check_single, find_mentions
from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, place, rewrite, short_name
from carina_analysis.plan.inputs import Steps
from carina_analysis.semantics.api import Definition, NameKey, Site
from carina_analysis.syntax import tree
from carina_analysis.workspace.diagnostics import locate, site_of
from carina_analysis.workspace.planning import finished
from carina_analysis.workspace.reports import Location
from carina_analysis.workspace.workspace import Workspace


def prepare(workspace: Workspace, path: Path, offset: int) -> Location:
    """The place of the name that would be renamed."""
    return locate(workspace.sources, _subject(workspace, path, offset)[1].site)._replace(path=path)


def rename(workspace: Workspace, path: Path, offset: int, new: str) -> dict[Path, list[Rewrite]]:
    """The rewrites that give the name at an offset a new one. Raises `RefusedError` if they could do harm."""
    workspace.queue.finish()  # Users and linked files are known only once the folders have been searched.
    return by_file(finished(_rename_steps(workspace, path, offset, new)))


def _rename_steps(workspace: Workspace, path: Path, offset: int, new: str) -> Steps[list[Rewrite]]:
    cursor, subject = _subject(workspace, path, offset)
    old, (target,) = subject.name, subject.targets
    if new == old:
        return []
    check_spelling(new)
    mentions = find_mentions(workspace, cursor.analysis, target, old)
    renamed = {each: new for each in mentions.targets if isinstance(each, Definition)}
    for definition in renamed:
        _check_declaration(workspace, definition, new)
    edit = Edit([rewrite(workspace, site, new) for site in mentions.sites], renamed, _reach(workspace, mentions))
    trial = Trial(workspace, edit)
    yield from check_meanings(trial, mentions, old, new)
    return (yield from prove(trial))


def _subject(workspace: Workspace, path: Path, offset: int) -> tuple[Cursor, Occurrence]:
    """The name at an offset. In a linked file it may be declared in any directory that has the file."""
    refusal = "Only a name that the configuration declares can be renamed."
    for alias in dict.fromkeys([path, *workspace.aliases(path)]):
        cursor = cursor_at(workspace, alias, offset)
        if cursor is None or (found := occurrence_at(cursor)) is None:
            continue
        if any(site_of(cursor.analysis, target) for target in found.targets):
            check_single(workspace, found)
            return cursor, found
        refusal = f"`{found.name}` is not declared in the configuration, so it cannot be renamed."
    raise RefusedError(refusal)


def _check_declaration(workspace: Workspace, definition: Definition, new: str) -> None:
    home, key = analysis_of(workspace, definition.directory), definition.key
    if taken := home.index.first(NameKey(key.namespace, new)):
        where = place(workspace, Site(taken, taken.name_span))
        raise RefusedError(f"The {key.namespace} `{new}` is already declared at {where}.")
    if home.index.first_duplicate(key):
        raise RefusedError(f"`{key.name}` is declared more than once, so its uses cannot be told apart.")
    if home.unreadable:
        raise RefusedError(f"{short_name(min(home.unreadable))} cannot be read, and it may use `{key.name}`.")


def _reach(workspace: Workspace, mentions: Mentions) -> Reach:
    definitions = [target for target in mentions.targets if isinstance(target, Definition)]
    if any(map(_may_name_resources, mentions.sites)):
        return Reach.PLANS
    if not definitions:
        return Reach.STATEMENTS
    is_shared = any(len(workspace.aliases(site.unit.path)) > 1 for site in mentions.sites)
    is_interface = any(is_public(analysis_of(workspace, each.directory), each) for each in definitions)
    return Reach.PLANS if is_shared or is_interface else Reach.SOURCES


def _may_name_resources(site: Site) -> bool:
    """Whether Carina may build names from this one: that of a declaration, or of what a bare loop runs over."""
    node = site.unit.node
    if isinstance(node, tree.For):
        return node.iterable.start <= site.span[0] < node.iterable.end
    is_declared = isinstance(node, tree.Let) and site.span == site.unit.name_span
    return is_declared and isinstance(site.unit.subject, tree.Declaration | tree.If)
