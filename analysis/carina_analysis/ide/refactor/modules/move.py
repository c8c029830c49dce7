"""Moving the selected statements into a module that is called here, or into another file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from carina_analysis.ide.new_names import check_spelling, name_from, numbered
from carina_analysis.ide.proof.edit import Carried, Edit
from carina_analysis.ide.refactor.bind import name_idea
from carina_analysis.ide.refactor.expressions import Placed
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.modules.calls import Call, call_in, is_path
from carina_analysis.ide.refactor.modules.crossing import Crossing, declarations_among
from carina_analysis.ide.refactor.modules.references import (
    Reference,
    check_uses_are_known,
    local_names,
    references,
    references_to,
)
from carina_analysis.ide.refactor.modules.statements import Piece, at_end_of, block, cut, extent, replaced
from carina_analysis.ide.refactor.modules.transplant import is_helper, is_value
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, short_name, written
from carina_analysis.semantics.api import DirectoryAnalysis, Feature, Namespace, Releases, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.values import Step
from carina_analysis.workspace.files import SOURCE_SUFFIX

_MOST_DESTINATIONS = 12
"""Of each kind, so that the menu stays short."""


def move_into_module(selection: Selection) -> Iterator[Refactoring]:
    analysis = selection.analysis
    if not (declarations_among(selection.units) and analysis.modules()):
        return
    units = [unit for unit in analysis.index.units() if isinstance(unit.subject, tree.ModuleCall)]
    counts = Counter(unit.certain_instances for unit in units)
    single = [unit for unit in units if counts[unit.certain_instances] == 1 and unit not in selection.units]
    for call in filter(None, (call_in(analysis, unit) for unit in single[:_MOST_DESTINATIONS])):
        yield Refactoring(Kind.MOVE, f"Move into the module of `{call.name}`", partial(_into_module, selection, call))


def move_to_file(selection: Selection) -> Iterator[Refactoring]:
    if not selection.units:
        return
    files = selection.analysis.index.documents
    others = [
        path for path in sorted(files) if path != selection.path and not selection.workspace.sources.is_linked(path)
    ]
    for path in others[:_MOST_DESTINATIONS]:
        yield Refactoring(Kind.MOVE, f"Move to {path.name}", partial(_to_file, selection, path))
    first = selection.units[0]
    idea = first.defines.name if first.defines else name_idea(first.subject) or tree.keyword(first.node)
    name = numbered(name_from(idea), lambda stem: _file(selection, stem) in files)
    yield Refactoring(Kind.MOVE, "Move to a new file", partial(_to_new_file, selection), name)


def _file(selection: Selection, stem: str) -> Path:
    return selection.path.with_name(stem + SOURCE_SUFFIX)


def _to_new_file(selection: Selection, name: str) -> Edit:
    check_spelling(name)
    if (path := _file(selection, name)) in selection.analysis.index.documents:
        raise RefusedError(f"{short_name(path)} exists already; choose another name.")
    return _to_file(selection, path, name)


def _to_file(selection: Selection, path: Path, _: str) -> Edit:
    if selection.workspace.sources.is_linked(selection.path):
        raise RefusedError(f"Other directories link to {short_name(selection.path)}, and would lose the statements.")
    units = selection.units
    check_uses_are_known(selection.workspace, selection.analysis)
    _check_same_file_uses(selection)
    added = at_end_of(
        selection, path, (Piece(replaced(Site(unit, extent(selection, unit)), {}), unit) for unit in units)
    )
    return Edit(
        [added.rewrite, *(cut(selection, unit) for unit in units)],
        carried=[Carried((unit,), (added.places[unit],)) for unit in units],
    )


def _check_same_file_uses(selection: Selection) -> None:
    """Refuse to part a use from its declaration where Carina may look only in the same file."""
    analysis, units = selection.analysis, selection.units
    is_august = not analysis.answer(Releases()).may_have(Feature.LATER_SYNTAX)
    for each in [*references_to(analysis, units), *(each for unit in units for each in references(analysis, unit))]:
        user, declaration = each.name.unit, each.declaration
        is_parted = user.path == declaration.path and (user in units) != (declaration in units)
        if is_parted and (isinstance(user.node, tree.Backend) or (is_august and _is_read_early(analysis, each))):
            where = place(selection.workspace, each.name.site)
            raise RefusedError(
                f"At {where}, this project's Carina needs `{each.name.text}` in the same file; select both."
            )


def _is_read_early(analysis: DirectoryAnalysis, reference: Reference) -> bool:
    """Whether it names a function or the value of an `if`, or is in a condition or in a call that is looped over."""
    declaration, offset = reference.declaration, reference.name.node.start
    if isinstance(declaration.node, tree.Function):
        return not analysis.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE)
    if is_value(declaration) and (isinstance(declaration.subject, tree.If) or is_helper(analysis, declaration)):
        return True
    heads = [each.condition for each in reference.name.around if isinstance(each, tree.If)]
    iterables = (each.iterable for each in reference.name.around if isinstance(each, tree.For))
    heads += [each for each in iterables if isinstance(each, tree.Call)]
    return any(head.start <= offset < head.end for head in heads)


def _into_module(selection: Selection, call: Call, _: str) -> Edit:
    _check_only_call(selection, call)
    crossing = Crossing(selection, call.module.directory, call.module, call.unit)
    if crossing.outward and not call.unit.defines:
        raise RefusedError(f"The statements are used here, which needs the call of `{call.name}` to have a `let`.")
    if call.name in local_names(each.name.unit for each in crossing.outward):
        raise RefusedError(f"A local hides `{call.name}` where the statements are used; rename it first.")
    _read_attributes_directly(selection, call, crossing)
    arguments, (attributes, rewrites) = (
        crossing.arguments(_passed(selection, call, crossing)),
        crossing.attributes(call.name),
    )
    rewrites += _with_entries(selection, call.unit, call.node, [f"{each.name} = {each.value}" for each in arguments])
    pieces = list(crossing.pieces())
    for keyword, entries in (
        ("arguments", [f"{each.name}: {each.type}" for each in arguments]),
        ("attributes", attributes),
    ):
        if unit := next((each for each in call.module.index.units() if tree.keyword(each.node) == keyword), None):
            rewrites += _with_entries(selection, unit, unit.node, entries)
        elif entries:
            pieces.append(Piece(block(keyword, entries)))
    files = sorted(call.module.index.documents, key=lambda path: (path.name != "main.crn", path))
    added = at_end_of(selection, next(iter(files), call.module.directory / "main.crn"), pieces)
    return Edit(
        [added.rewrite, *rewrites, *crossing.removals()],
        carried=[Carried((unit,), (call.unit, added.places[unit])) for unit in crossing.moved],
    )


def _check_only_call(selection: Selection, call: Call) -> None:
    """Refuse if the module has another call, which would get the resources too."""
    for analysis in selection.workspace.users().analyses:
        for link in analysis.links():
            module = analysis.target(link) if link.is_module else None
            if module and module.directory == call.module.directory:
                for each in references_to(analysis, [link.unit]):
                    if each.name.unit.chunk is not call.unit.chunk:
                        where = place(selection.workspace, each.name.site)
                        raise RefusedError(f"The module is also called at {where}, which would get the resources too.")


def _passed(selection: Selection, call: Call, crossing: Crossing) -> dict[tuple[Step, ...], str]:
    """The name of the argument for each path that the call passes, unless a local would hide it."""
    names, hidden = {span(node): name for name, node in call.given().items()}, local_names(crossing.travelling)
    top_level = references(selection.analysis, call.unit)
    paths = ((each.accesses[-1].steps, names.get(each.accesses[-1].site.span)) for each in top_level)
    return {steps: name for steps, name in paths if name and name not in hidden}


def _read_attributes_directly(selection: Selection, call: Call, crossing: Crossing) -> None:
    """Inside the module, the statements take an attribute's value from where the attribute does."""
    for reference in crossing.inward:
        if reference.declaration is call.unit:
            access, attribute = call.output(selection.workspace, reference)
            assert isinstance(attribute.node, tree.Output)
            value = Placed(attribute, attribute.node.value, ())
            for name in local_names([access.site.unit]).intersection(value.free_names()):
                raise RefusedError(f"The local `{name}` would hide the one of the module; rename it first.")
            crossing.replace(access.site, value.text if is_path(value.node) else f"({value.text})")


def _with_entries(selection: Selection, unit: Unit, node: tree.Node, entries: Sequence[str]) -> list[Rewrite]:
    """Add entries before the brace that closes a node."""
    if not entries:
        return []
    brace = node.end - 1
    has_own_line = unit.chunk.text[:brace].rstrip(" \t").endswith(("\n", "\r"))
    lines = "".join(f"  {entry}\n" for entry in entries)
    return [written(selection.workspace, Site(unit, (brace, brace)), lines if has_own_line else f"\n{lines}")]
