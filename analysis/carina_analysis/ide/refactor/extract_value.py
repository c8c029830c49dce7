"""Extracting a value into a `let` or, in a module, into an argument that has it as its default."""

from collections.abc import Iterator
from functools import partial

from carina_analysis.ide.new_names import check_free, free_name
from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.refactor.annotations import annotation, sinks_of
from carina_analysis.ide.refactor.expressions import Placed, declares, is_alike, selected_nodes, statement_of
from carina_analysis.ide.refactor.lines import above
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.rewrites import RefusedError, Rewrite, rewrite, written
from carina_analysis.semantics.api import NameKey, Namespace, ScopeKind, Site
from carina_analysis.syntax import tree

_VALUES = (
    tree.Dotted, tree.Int, tree.Float, tree.Duration, tree.Bool, tree.String, tree.List, tree.Body, tree.Field,
    tree.Index, tree.Call, tree.Pipe, tree.Binary, tree.Cast, tree.If,
)  # fmt: skip
_READ_AS_WRITTEN = (tree.StateBlock, tree.Wait, tree.Use, tree.Upstream, tree.Alias, tree.Parameter, tree.NamedType)
"""Nodes in which Carina may take a name for something else than its value."""
_PLUGIN_KEYS = ("source", "version", "revision")
"""The keys of a provider that Carina takes only as literals."""


def extract_value(selection: Selection) -> Iterator[Refactoring]:
    value = next(filter(_is_value, reversed(selected_nodes(selection))), None)
    if value is None or not _can_move_out(value):
        return
    name = free_name(selection.analysis, value.key or "value", [value.unit])
    is_repeated = next(_repeats(selection, value), None) is not None
    if value.node is not value.unit.subject:
        if is_repeated:
            title = "Extract the value into a `let`, wherever it is repeated"
            yield Refactoring(Kind.EXTRACT, title, partial(_into_let, selection, value, True), name)
        title = "Extract only this one into a `let`" if is_repeated else "Extract the value into a `let`"
        yield Refactoring(Kind.EXTRACT, title, partial(_into_let, selection, value, False), name)
    if _is_in_module(selection):
        title = "Extract the value into an argument of the module"
        yield Refactoring(Kind.EXTRACT, title, partial(_into_argument, selection, value), name)


def _into_let(selection: Selection, value: Placed, everywhere: bool, name: str) -> Edit:
    workspace, analysis = selection.workspace, selection.analysis
    places = [value, *_repeats(selection, value)] if everywhere else [value]
    check_free(analysis, name, [each.unit for each in places])
    first = min((each.unit for each in places if each.unit.path == selection.path), key=analysis.index.position)
    uses = [rewrite(workspace, each.site, name) for each in places]
    return Edit([above(workspace, first, f"let {name} = {value.text}"), *uses])


def _into_argument(selection: Selection, value: Placed, name: str) -> Edit:
    analysis = selection.analysis
    check_free(analysis, name, [value.unit])
    for used in value.free_names():
        is_binding = analysis.index.declares(NameKey(Namespace.BINDING, used))
        if is_binding and not analysis.index.declares(NameKey(Namespace.ARGUMENT, used)):
            raise RefusedError(f"The default of an argument can use only other arguments, and `{used}` is none.")
    declaration = f"{name}: {_annotation(selection, value)} = {value.text}"
    return Edit([_new_argument(selection, declaration), rewrite(selection.workspace, value.site, name)])


def _annotation(selection: Selection, value: Placed) -> str:
    known = selection.analysis.facts(value.unit).complete().values.get(value.site.span)
    if known and (text := annotation(selection.analysis, known, sinks_of(selection.analysis, value))):
        return text
    raise RefusedError("An argument needs a type, and that of this value is not known or has no name.")


def _new_argument(selection: Selection, declaration: str) -> Rewrite:
    """Add a declaration to the module's last `arguments` block, or to a new one."""
    index = selection.analysis.index
    last = max(index.firsts(Namespace.ARGUMENT).values(), key=index.position, default=None)
    if last is None or last.chunk.statement is None:
        first = index.units_in(selection.document.chunks[0])[0]
        return above(selection.workspace, first, f"arguments {{\n  {declaration}\n}}")
    end = len(last.chunk.text[: last.chunk.statement.end - 1].rstrip())
    ending = "" if "\n" in last.chunk.text[end : last.chunk.statement.end] else "\n"
    return written(selection.workspace, Site(last, (end, end)), f"\n  {declaration}{ending}")


def _is_in_module(selection: Selection) -> bool:
    analysis = selection.analysis
    is_imported = analysis in selection.workspace.module_graph.imported
    return is_imported or analysis.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE)


def _is_value(placed: Placed) -> bool:
    """Whether a node is a whole expression, and not a type's name, the call of a pipe or the body of a block."""
    match placed.node, placed.parent:
        case (tree.Call(), tree.Pipe(call=call)) if call is placed.node:
            return False
        case (tree.Dotted(), tree.Resource()):
            return False
        case (tree.Body(), parent) if isinstance(parent, tree.Block | tree.Declaration | tree.Backend):
            return False
    return isinstance(placed.node, _VALUES)


def _can_move_out(value: Placed) -> bool:
    """Whether it would mean the same at the top level, and a top-level name could stand in its place."""
    if value.is_in_directives or any(isinstance(each, _READ_AS_WRITTEN) for each in value.around):
        return False
    if declares(value.node) or _is_guarded(value):
        return False
    if value.key in _PLUGIN_KEYS and isinstance(value.unit.subject, tree.Provider):
        return False
    sees_bindings = value.unit.scopes.at(value.node.start).enclosure is ScopeKind.DIRECTORY
    return sees_bindings and not any(value.free_names().values())


def _is_guarded(value: Placed) -> bool:
    """Whether it asks the environment only under a condition. Elsewhere it could fail, and no plan would show that."""
    asks = not value.free_names().keys().isdisjoint(("env", "decrypt"))
    return asks and any(isinstance(each, tree.Branch) for each in value.around)


def _repeats(selection: Selection, value: Placed) -> Iterator[Placed]:
    """The like values of the directory, but for those with comments and those in other files that it shares.

    The backend and the providers keep theirs: Carina reads them early, and they say where the state and the cloud are.
    """
    leaves = (each.text for each in value.walk() if not tree.children(each.node))
    clue, index = max(leaves, key=len), selection.analysis.index
    for path, document in index.documents.items():
        if clue not in document.text or (path != selection.path and len(selection.workspace.aliases(path)) > 1):
            continue
        chunks = (chunk for chunk in document.chunks if clue in chunk.text and not chunk.damaged)
        for unit in (unit for chunk in chunks for unit in index.units_in(chunk)):
            if not isinstance(unit.subject, tree.Outputs | tree.Arguments | tree.Backend | tree.Provider):
                yield from (each for each in statement_of(unit).walk() if _is_repeat(each, value))


def _is_repeat(other: Placed, value: Placed) -> bool:
    if other.node is value.node or not is_alike(other.node, value.node):
        return False
    return _is_value(other) and _can_move_out(other) and not other.comments
