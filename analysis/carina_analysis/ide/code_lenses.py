"""What a plan says of a file, in one line for each statement that declares resources."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, assert_never

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.plan import model as m
from carina_analysis.plan.inputs import relative_to
from carina_analysis.semantics.api import DeclaredCall, DeclaredResource, DeferredLoop, DirectoryAnalysis, reachable
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.module_graph import imports_of
from carina_analysis.workspace.workspace import Workspace

_MOST_NAMES = 3
_LONGEST_MESSAGE = 160
_TOTALS = {
    "read": "to read",
    "import": "to import",
    "create": "to add",
    "update": "to change",
    "replace": "to replace",
    "delete": "to destroy",
    "remove": "to forget",
    "move": "to move",
    "wait": "to wait for",
    "deferred": "deferred",
    "exports": "in exports",
    "state_update": "to update in the state only",
    "entry_release": "to release",
}


class Lens(NamedTuple):
    """A line of text above a statement."""

    offset: int
    title: str


class Captions(NamedTuple):
    """What a plan says of each statement of a file.

    They are tied to statements and not to offsets, so that they outlast edits until the next plan is made.
    """

    totals: str
    statements: dict[Chunk, str]

    def place(self, document: Document, stale: bool) -> list[Lens]:
        """The lenses of a document. An edited statement inherits the caption of a lost one with its first line."""
        present, mark = set(document.chunks), " (stale)" if stale else ""
        lost = {_first_line(chunk): title for chunk, title in self.statements.items() if chunk not in present}
        lenses = [Lens(0, self.totals + mark)]
        for chunk in document.chunks:
            if chunk.statement and (title := self.statements.get(chunk) or lost.pop(_first_line(chunk), None)):
                lenses.append(Lens(document.start_of(chunk) + chunk.statement.start, title + mark))
        return lenses


def planned_directory(workspace: Workspace, directory: Path) -> Path:
    """The directory whose plan is shown: this one, or for a module the first configuration that uses it."""
    module_graph = workspace.module_graph
    if any(view in module_graph.imported for view in workspace.views(directory)):
        for root in module_graph.reported:
            if root not in module_graph.imported and _uses(root, directory):
                return root.directory
    return directory


def is_invalid(plan: m.Plan) -> bool:
    return any(error.code == "config_invalid" for error in plan.errors)


def captions(workspace: Workspace, path: Path, directory: Path, plan: m.Plan) -> Captions:
    """The captions of a file. `plan` is that of `directory`, made from the present text."""
    label = "Plan" if directory == path.parent else f"Plan of {directory.name}"
    document, file = workspace.document(path), relative_to(path, directory)
    if plan.errors and not plan.effects:
        return Captions(f"{label} failed: {_clipped(plan.errors[0].message)}", {})
    totals = f"{label}: {_totals(plan)}"
    if document is None:
        return Captions(totals, {})

    def chunk_of(location: m.Location | None) -> Chunk | None:
        if location is None or location.file != file:
            return None
        return document.chunk_at(document.offset(location.line - 1, location.column - 1))

    effects: defaultdict[Chunk | None, list[m.Effect]] = defaultdict(list)
    for effect in plan.effects:
        module = effect.subject.module
        call = module.location if module else None
        if not (isinstance(effect, m.Delete) and effect.replacement):
            effects[chunk_of(effect.subject.location) or chunk_of(call)].append(effect)
    errors = {chunk_of(error.location): error for error in plan.errors}
    unsure = {chunk_of(warning.location) for warning in plan.warnings if warning.code == "input_unverified"}
    analysis, statements = analysis_of(workspace, path.parent), {}
    for chunk in document.chunks:
        if error := errors.get(chunk):
            statements[chunk] = f"refused: {_clipped(error.message)}"
        elif chunk in effects:
            statements[chunk] = _caption(effects[chunk])
        elif _declares_resources(analysis, chunk):
            statements[chunk] = (
                "not known: it depends on a value that only Carina has" if chunk in unsure else "no change"
            )
    return Captions(totals, statements)


def _uses(root: DirectoryAnalysis, directory: Path) -> bool:
    return any(analysis.directory == directory for analysis in reachable([root], imports_of))


def _declares_resources(analysis: DirectoryAnalysis, chunk: Chunk) -> bool:
    declared = (each for unit in analysis.index.units_in(chunk) for each in analysis.facts(unit).declared)
    return any(isinstance(each, DeclaredResource | DeclaredCall | DeferredLoop) for each in declared)


def _first_line(chunk: Chunk) -> str:
    return chunk.text[chunk.statement.start if chunk.statement else 0 :].partition("\n")[0]


def _totals(plan: m.Plan) -> str:
    counts = [f"{count} {_TOTALS[kind]}" for kind, count in m.summary(plan).items() if count]
    errors = [_counted(len(plan.errors), "error")] if plan.errors else []
    return ", ".join(errors + counts) or "no changes"


def _caption(effects: Sequence[m.Effect]) -> str:
    """A loop or a module call stands for many resources, which are counted."""
    if len({(effect.subject.type, effect.subject.name) for effect in effects}) == 1:
        return "; ".join(map(_sentence, effects))
    verbs = Counter("replace" if m.replacement_of(each) else each.kind.replace("_", " ") for each in effects)
    forcing = {name for each in effects if (found := m.replacement_of(each)) for name in found.forced_by}
    counts = ", ".join(f"{verb} {count}" for verb, count in verbs.most_common())
    return f"{counts}: {_create_only(sorted(forcing))}" if forcing else counts


def _sentence(effect: m.Effect) -> str:
    match effect:
        case m.Create():
            return _replacement(effect.replacement) if effect.replacement else "create: it is not in the state"
        case m.Update():
            return f"update in place: {_listed(sorted(effect.changes))}"
        case m.Delete():
            return f"destroy {effect.deposed or effect.subject.name}"
        case m.Read():
            return "read: it is a data source"
        case m.Wait():
            return f"wait: until {_clipped(effect.until)}"
        case m.Import():
            return "import: it exists, and enters the state"
        case m.Remove():
            return "forget: it leaves the state, and stays in the cloud"
        case m.Move():
            return f"move: it was {effect.from_name}"
        case m.StateUpdate():
            return f"update in the state only: {_listed(sorted(effect.changes))}"
        case m.EntryRelease():
            return f"release an entry of {effect.attribute}: it keeps its value"
        case m.DeferredCreate():
            return f"create later: {effect.source} is known after apply"
        case m.DeferredReplace():
            return f"replace {len(effect.replaces)} later: {effect.source} is known after apply"
        case _:
            assert_never(effect)


def _replacement(replacement: m.Replacement) -> str:
    count = len(replacement.consumers)
    verb = "follows" if count == 1 else "follow"
    following = f"; {_counted(count, 'dependent')} {verb}" if count else ""
    return f"replace: {_create_only(replacement.forced_by)}{following}"


def _create_only(names: Sequence[str]) -> str:
    return f"{_listed(names)} {'is' if len(names) == 1 else 'are'} create-only"


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _clipped(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_MESSAGE else line[: _LONGEST_MESSAGE - 1] + "…"
