"""The entry to refactorings: which ones fit a selection, and the proven rewrites of the chosen one."""

from pathlib import Path

from carina_analysis.ide.proof.proof import prove
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.refactor.bind import bind
from carina_analysis.ide.refactor.extract_value import extract_value
from carina_analysis.ide.refactor.fold import fold
from carina_analysis.ide.refactor.inline_value import inline_value
from carina_analysis.ide.refactor.key_loop import key_loop
from carina_analysis.ide.refactor.model import Offer, Refactoring, Selection
from carina_analysis.ide.refactor.modules.extract import extract_module
from carina_analysis.ide.refactor.modules.inline import inline_call
from carina_analysis.ide.refactor.modules.move import move_into_module, move_to_file
from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.workspace.planning import finished
from carina_analysis.workspace.workspace import Workspace

OFFERS: tuple[Offer, ...] = (
    extract_value,
    extract_module,
    inline_value,
    inline_call,
    key_loop,
    fold,
    bind,
    move_into_module,
    move_to_file,
)


def refactorings(workspace: Workspace, path: Path, start: int, end: int) -> list[Refactoring]:
    """Those that fit `start:end`, without the white space around it. Nothing is planned to list them."""
    if (document := workspace.document(path)) is None:
        return []
    selected = document.text[start:end]
    start += len(selected) - len(selected.lstrip())
    selection = Selection(workspace, path, document, start, start + len(selected.strip()))
    if any(unit.chunk.damaged for unit in selection.units):
        return []
    return [refactoring for offer in OFFERS for refactoring in offer(selection)]


def carry_out(workspace: Workspace, refactoring: Refactoring, name: str | None = None) -> list[Rewrite]:
    """The rewrites, with the state blocks that they need. Raises `RefusedError` if they could do harm."""
    workspace.queue.finish()  # Users and linked files are known only once the folders have been searched.
    edit = refactoring.build(name or refactoring.name or "")
    return finished(prove(Trial(workspace, edit)))
