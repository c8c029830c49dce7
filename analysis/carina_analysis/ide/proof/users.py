"""The check that every user of the edited code can be seen, since a hidden one could be harmed unnoticed."""

from pathlib import Path

from carina_analysis.ide.proof.edit import Reach
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, place, short_name
from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, Site, Unit
from carina_analysis.workspace.files import real
from carina_analysis.workspace.users import Users
from carina_analysis.workspace.workspace import Workspace


def check_users_are_known(trial: Trial, users: Users) -> None:
    """Refuse if a directory may use the edited code without our knowing, or cannot be read in full."""
    workspace, edit = trial.before, trial.edit
    for path in sorted({rewrite.path for rewrite in edit.rewrites}):
        if (file := real(path)) != path and edit.reach is not Reach.STATEMENTS:
            _check_in_workspace(workspace, file.parent, f"other links to {short_name(file)}")
    if edit.reach is not Reach.PLANS:
        return
    callers = users.of(trial.directories, with_upstreams=False)
    modules = [each.directory for each in users.analyses if each.directory in callers and _is_module(each)]
    upstreams = [each.directory for each in edit.renamed if each.key.namespace is Namespace.EXPORT]
    for directory in (*modules, *upstreams):
        _check_in_workspace(workspace, directory, f"other users of {directory.name}")
    for analysis in users.analyses:
        if modules:
            _check_links_are_known(workspace, analysis, "use", modules[0])
        if upstreams:
            _check_links_are_known(workspace, analysis, "upstream_state", upstreams[0])
        called = [module.directory for module in analysis.modules() if module.directory in modules]
        if used := called or [each.directory for each in analysis.neighbours() if each.directory in upstreams]:
            for unit in _damaged(analysis):
                where = _place_of_damage(workspace, unit)
                raise RefusedError(f"{analysis.directory.name} uses {used[0].name}; mend its syntax error at {where}.")


def _is_module(analysis: DirectoryAnalysis) -> bool:
    return analysis.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE)


def _check_in_workspace(workspace: Workspace, directory: Path, unseen: str) -> None:
    if not workspace.queue.covers(directory):
        raise RefusedError(
            f"{directory.name} is outside the workspace, so {unseen} cannot be seen; open a folder that holds them all."
        )


def _check_links_are_known(workspace: Workspace, analysis: DirectoryAnalysis, keyword: str, target: Path) -> None:
    """Refuse if a directory may have a link of this kind whose target is not known."""
    if analysis.unreadable:
        raise RefusedError(f"{short_name(min(analysis.unreadable))} cannot be read, and it may use {target.name}.")
    for unit in _damaged(analysis):
        # An unclosed string or comment hides the words in it.
        if keyword in unit.chunk.words() or (keyword in unit.chunk.text and "source" in unit.chunk.text):
            where = _place_of_damage(workspace, unit)
            raise RefusedError(f"The syntax error at {where} may hide a use of {target.name}; mend it first.")
    for link in analysis.links():
        if link.source is None and link.is_module == (keyword == "use"):
            where = place(workspace, Site(link.unit, link.unit.name_span))
            raise RefusedError(f"The `source` at {where} is not known, and it may lead to {target.name}.")


def _damaged(analysis: DirectoryAnalysis) -> list[Unit]:
    return sorted(analysis.index.declaring(NameKey(Namespace.DAMAGED)), key=analysis.index.position)


def _place_of_damage(workspace: Workspace, unit: Unit) -> str:
    start = next((problem.start for problem in unit.chunk.problems), unit.node.start)
    return place(workspace, Site(unit, (start, start)))
