"""What the plans of a file's roots say of it, in one line for each statement that declares resources."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, assert_never

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.makers import Makers
from carina_analysis.ide.reach import Outlook, is_blocked
from carina_analysis.plan import model as m
from carina_analysis.plan.inputs import relative_to
from carina_analysis.plan.roots import Impact, RootPlan, effect_impact
from carina_analysis.semantics.api import DeclaredCall, DeclaredResource, DeferredLoop, DirectoryAnalysis, Unit
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.display import plural
from carina_analysis.workspace.workspace import Workspace

_NO_CHANGE = "no change"
_MOST_NAMES = 3
_LONGEST_MESSAGE = 160
_VERBS = {"delete": "destroy", "remove": "forget"}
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


class Card(NamedTuple):
    """A resource in the plan of a root."""

    root: Path
    type: str
    name: str


class Caption(NamedTuple):
    """What the plans say of a statement, and the resource to look at first."""

    title: str
    card: Card | None = None


class Lens(NamedTuple):
    """A line of text above a statement."""

    offset: int
    title: str
    card: Card | None = None


class Captions(NamedTuple):
    """What the plans say of each statement of a file.

    They are tied to statements and not to offsets, so that they outlast edits until the next plans are made.
    """

    totals: str
    statements: dict[Chunk, tuple[str, Caption]]
    """Each caption with its statement's first line, which cannot be read from a chunk once that has been edited."""

    def place(self, document: Document, stale: bool) -> list[Lens]:
        """The lenses of a document. An edited statement inherits the caption of a lost one with its first line."""
        present, mark = set(document.chunks), " (stale)" if stale else ""
        lost = dict(entry for chunk, entry in self.statements.items() if chunk not in present)
        kept = {chunk: caption for chunk, (_, caption) in self.statements.items()}
        lenses = [Lens(0, self.totals + mark)]
        for chunk in document.chunks:
            if chunk.statement and (caption := kept.get(chunk) or lost.pop(_first_line(chunk), None)):
                offset = document.start_of(chunk) + chunk.statement.start
                lenses.append(Lens(offset, caption.title + mark, caption.card))
        return lenses


class _Fate(NamedTuple):
    """What one plan does with one statement."""

    word: str
    sentence: str
    impact: Impact = Impact.NONE
    subject: m.Subject | None = None


_UNCHANGED = _Fate(_NO_CHANGE, _NO_CHANGE)
_UNSURE = _Fate("not known", "not known: it depends on a value that only Carina has", Impact.CHANGE)
_UNPLANNED = _Fate("not planned", "not planned", Impact.CHANGE)


def is_invalid(outlook: Outlook) -> bool:
    """Whether no caller's sources could be understood, which is usual while they are being typed."""
    invalid = (any(error.code == "config_invalid" for error in root.plan.errors) for root in outlook.callers)
    return not outlook.reach.is_unused and all(invalid)


def captions(workspace: Workspace, path: Path, outlook: Outlook) -> Captions:
    """The captions of a file. The outlook is that of its directory, made from the present text."""
    if outlook.reach.is_unused:
        return Captions("No plan: no root uses this module", {})
    document, callers, statements = workspace.document(path), outlook.callers, {}
    if document is None or all(is_blocked(root.plan) for root in callers):
        return Captions(_headline(outlook), {})
    analysis = analysis_of(workspace, path.parent)
    fates = [[_fates(workspace, document, path, root.directory, plan) for plan in root.plans] for root in callers]
    for chunk in document.chunks:
        if any(chunk in found for each in fates for found in each) or _declares_resources(analysis, chunk):
            in_roots = [
                (root, *_fate_in(outlook, root, chunk, each)) for root, each in zip(callers, fates, strict=True)
            ]
            statements[chunk] = _first_line(chunk), _caption(outlook, in_roots)
    return Captions(_headline(outlook), statements)


def _headline(outlook: Outlook) -> str:
    """The totals of each caller, and then what will become of the consumers."""
    callers = outlook.callers
    if len(callers) == 1:
        root = callers[0]
        whose = "" if root.directory == outlook.directory else f" of {outlook.name(root)}"
        totals = _totals(root.plan) or f"{_nothing(root)}s"
        outcome = f" failed: {_failure(root.plan)}" if is_blocked(root.plan) else f": {totals}"
        parts = [f"Plan{whose}{_against(outlook, callers)}{outcome}"]
    else:
        outcomes = [
            (root, "failed" if is_blocked(root.plan) else _totals(root.plan) or _nothing(root), "") for root in callers
        ]
        parts = [f"Plan{_against(outlook, callers)}: {_by_root(outlook, outcomes)}"]
    for root in outlook.roots:
        if root.later:
            parts.append(
                f"{outlook.name(root)} will change{_once(outlook, root)} ({_totals(root.later) or _NO_CHANGE})"
            )
        elif is_blocked(root.plan) and len(outlook.roots) > 1 and [root] != callers:
            parts.append(f"{outlook.name(root)} has no plan: {_failure(root.plan)}")
    return "; ".join(parts[: _MOST_NAMES + 1]) + _more(len(parts) - _MOST_NAMES - 1)


def _caption(outlook: Outlook, fates: list[tuple[RootPlan, _Fate, str]]) -> Caption:
    """One caller has room for the reason, and several get a word each."""
    fates = sorted(fates, key=lambda each: (-each[1].impact, outlook.name(each[0])))
    worst, fate, when = fates[0]
    card = Card(worst.directory, fate.subject.type, fate.subject.name) if fate.subject else None
    against = _against(outlook, outlook.callers)
    label = f" ({against.strip()})" if against else ""
    if len(fates) == 1:
        return Caption((f"{when.strip()}: {fate.sentence}" if when else fate.sentence) + label, card)
    return Caption(_by_root(outlook, [(root, fate.word, when) for root, fate, when in fates]) + label, card)


def _by_root(outlook: Outlook, outcomes: Iterable[tuple[RootPlan, str, str]]) -> str:
    """Each outcome once, with the roots that have it: `replace in prod; no change in dev, test`."""
    is_labelled = bool(_against(outlook, outlook.callers))
    names: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for root, what, when in outcomes:
        names[what, when].append(outlook.name(root) + ("" if is_labelled else _against(outlook, [root])))
    return "; ".join(f"{what} in {_listed(roots)}{when}" for (what, when), roots in names.items())


def _against(outlook: Outlook, roots: Sequence[RootPlan]) -> str:
    """The git ref, if all of these roots are compared with one."""
    bases = [outlook.bases.get(root.directory) for root in roots]
    return f" against {bases[0]}" if all(bases) else ""


def _once(outlook: Outlook, root: RootPlan) -> str:
    awaited = outlook.awaited(root)
    return f" once {_listed(awaited)} {'is' if len(awaited) == 1 else 'are'} applied"


def _fate_in(outlook: Outlook, root: RootPlan, chunk: Chunk, fates: list[dict[Chunk, _Fate]]) -> tuple[_Fate, str]:
    """The worse of a statement's fates now and after the root's upstreams are applied, and in words when that is."""
    now, later = fates[0].get(chunk, _UNCHANGED), fates[-1].get(chunk, _UNCHANGED)
    if is_blocked(root.plan):
        return fates[0].get(chunk, _UNPLANNED), ""
    if root.later and is_blocked(root.later):
        later = fates[-1].get(chunk, _UNPLANNED)
    return (later, _once(outlook, root)) if later.impact > now.impact else (now, "")


def _fates(workspace: Workspace, document: Document, path: Path, root: Path, plan: m.Plan) -> dict[Chunk, _Fate]:
    """The fate of each statement that a root's plan mentions."""
    aliases, makers = workspace.aliases(path), Makers(workspace.analysis(root), plan)
    files = {relative_to(alias, root) for alias in aliases}

    def chunks_at(*locations: m.Location | None) -> set[Chunk]:
        offsets = (document.offset(at.line - 1, at.column - 1) for at in locations if at and at.file in files)
        return {chunk for offset in offsets if (chunk := document.chunk_at(offset))}

    def chunk_of(unit: Unit) -> Chunk | None:
        own = workspace.document(unit.path) if unit.path in aliases else None
        return document.chunk_at(own.start_of(unit.chunk) + unit.node.start) if own else None

    effects: defaultdict[Chunk, list[m.Effect]] = defaultdict(list)
    doubtful: defaultdict[Chunk, list[m.Subject]] = defaultdict(list)
    for effect in plan.effects:
        if isinstance(effect, m.Delete) and effect.replacement:
            continue
        chunks = chunks_at(effect.subject.location, *effect.subject.calls)
        if isinstance(effect, m.Delete) and effect.subject.location is None:
            for maker in makers.of(effect.subject.name):
                if (chunk := chunk_of(maker.unit)) and maker.is_certain:
                    chunks.add(chunk)
                elif chunk:
                    doubtful[chunk].append(effect.subject)
        for chunk in chunks:
            effects[chunk].append(effect)
    unsure = (warning.location for warning in plan.warnings if warning.code == "input_unverified")
    fates = dict.fromkeys(chunks_at(*unsure), _UNSURE) | {chunk: _fate(found) for chunk, found in effects.items()}
    fates |= {chunk: _with_doubts(fates.get(chunk, _UNCHANGED), lost) for chunk, lost in doubtful.items()}
    for error in plan.errors:
        for chunk in chunks_at(error.location):
            impact = max(fates.get(chunk, _UNCHANGED).impact, Impact.CHANGE)
            fates[chunk] = _Fate("refused", f"refused: {_clipped(error.message)}", impact)
    return fates


def _with_doubts(fate: _Fate, lost: Sequence[m.Subject]) -> _Fate:
    """A statement's fate, when some resources are destroyed that it may have made."""
    word = f"may destroy {len(lost)}" if len(lost) > 1 else "may destroy"
    sentence = f"may destroy {_listed([subject.name for subject in lost])}"
    if fate is not _UNCHANGED:
        word, sentence = f"{word}, {fate.word}", f"{sentence}; {fate.sentence}"
    return _Fate(word, sentence, Impact.DESTROY, lost[0])


def _fate(effects: Sequence[m.Effect]) -> _Fate:
    """A loop or a module call stands for many resources, which are counted."""
    effects = sorted(effects, key=lambda effect: -effect_impact(effect))
    impact, subject = effect_impact(effects[0]), effects[0].subject
    verbs = Counter("replace" if m.replacement_of(each) else each.kind.replace("_", " ") for each in effects)
    words = {_VERBS.get(verb, verb): count for verb, count in verbs.items()}
    if len({(effect.subject.type, effect.subject.name) for effect in effects}) == 1:
        return _Fate(" and ".join(words), "; ".join(map(_sentence, effects)), impact, subject)
    forcing = {name for each in effects if (found := m.replacement_of(each)) for name in found.forced_by}
    counts = ", ".join(f"{verb} {count}" for verb, count in words.items())
    return _Fate(counts, f"{counts}: {_create_only(sorted(forcing))}" if forcing else counts, impact, subject)


def _declares_resources(analysis: DirectoryAnalysis, chunk: Chunk) -> bool:
    declared = (each for unit in analysis.index.units_in(chunk) for each in analysis.facts(unit).declared)
    return any(isinstance(each, DeclaredResource | DeclaredCall | DeferredLoop) for each in declared)


def _first_line(chunk: Chunk) -> str:
    return chunk.text[chunk.statement.start if chunk.statement else 0 :].partition("\n")[0]


def _totals(plan: m.Plan) -> str:
    """The counts of a plan's errors and effects. It is empty if there are none."""
    counts = [f"{count} {_TOTALS[kind]}" for kind, count in m.summary(plan).items() if count]
    errors = [plural(len(plan.errors), "error")] if plan.errors else []
    return ", ".join(errors + counts)


def _nothing(root: RootPlan) -> str:
    return "no known change" if root.has_gaps else _NO_CHANGE


def _failure(plan: m.Plan) -> str:
    return _clipped(plan.errors[0].message)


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
    following = f"; {plural(count, 'dependent')} {verb}" if count else ""
    return f"replace: {_create_only(replacement.forced_by)}{following}"


def _create_only(names: Sequence[str]) -> str:
    return f"{_listed(names)} {'is' if len(names) == 1 else 'are'} create-only"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + _more(len(names) - _MOST_NAMES)


def _more(count: int) -> str:
    return f" and {count} more" if count > 0 else ""


def _clipped(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_MESSAGE else line[: _LONGEST_MESSAGE - 1] + "…"
