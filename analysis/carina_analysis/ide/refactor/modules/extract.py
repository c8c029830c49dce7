"""Extracting a module: the selected statements go into a new directory, and a call takes their place."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from carina_analysis.ide.new_names import check_free, check_spelling, is_free, name_from, numbered
from carina_analysis.ide.proof.edit import Carried, Edit
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.modules.crossing import Crossing, declarations_among
from carina_analysis.ide.refactor.modules.references import local_names
from carina_analysis.ide.refactor.modules.statements import Piece, at_end_of, block, in_place_of
from carina_analysis.ide.refactor.modules.transplant import source_text
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.semantics.api import NameKey, Namespace, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.formatter import format_text
from carina_analysis.workspace.files import is_walked, signature


def extract_module(selection: Selection) -> Iterator[Refactoring]:
    if declarations := declarations_among(selection.units):
        name = _suggestion(selection, declarations[0])
        yield Refactoring(Kind.EXTRACT_MODULE, "Extract a module", partial(_extracted, selection), name)


def _extracted(selection: Selection, name: str) -> Edit:
    check_spelling(name)
    directory = _modules_directory(selection) / name
    if not is_walked(name):
        raise RefusedError(f"A directory called `{name}` is never searched for sources; choose another name.")
    if _is_occupied(directory):
        raise RefusedError(f"{directory.parent.name}/{name} exists already; choose another name.")
    crossing = Crossing(selection, directory)
    _check_call_name(selection, crossing, name)
    arguments, (attributes, uses) = crossing.arguments({}), crossing.attributes(name)
    if not (arguments or attributes):
        arguments = [crossing.literal_argument()]

    pieces = list(crossing.pieces())
    if arguments:
        pieces.insert(0, Piece(block("arguments", (f"{each.name}: {each.type}" for each in arguments))))
    if attributes:
        pieces.append(Piece(block("attributes", attributes)))
    module = at_end_of(selection, directory / "main.crn", pieces)

    alias = numbered(f"{name}_module", lambda each: not is_free(selection.analysis, each))
    use = block(f"let {alias} = use", [f"source = {source_text(directory, selection.path.parent)}"])
    call = block(f"let {name} = {alias}", (f"{each.name} = {each.value}" for each in arguments))
    last = crossing.moved[-1]
    caller = in_place_of(selection, last, [Piece(format_text(text).rstrip()) for text in (use, call)])
    return Edit(
        [caller.rewrite, module.rewrite, *uses, *crossing.removals(but=last)],
        carried=[Carried((unit,), (caller.places[None], module.places[unit])) for unit in crossing.moved],
    )


def _suggestion(selection: Selection, first: Unit) -> str:
    """The name of the file, or else the service of the first resource, such as `s3`."""
    idea = selection.path.stem
    if idea == "main":
        types = (node.type.segments for node in tree.walk(first.node) if isinstance(node, tree.Resource))
        idea = next((segments[-2].text for segments in types if len(segments) > 2), "part")
    parent, index = _modules_directory(selection), selection.analysis.index

    def is_taken(name: str) -> bool:
        if _is_occupied(parent / name) or not is_walked(name):
            return True
        is_freed = index.first(NameKey(Namespace.BINDING, name)) is first
        return not is_freed and not is_free(selection.analysis, name)

    return numbered(name_from(idea), is_taken)


def _modules_directory(selection: Selection) -> Path:
    """Where a new module goes: beside those that are imported here, or beside this one, or else in `modules`."""
    analysis = selection.analysis
    neighbours = [module.directory.parent for module in analysis.modules()]
    if analysis.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE):
        neighbours.append(analysis.directory.parent)
    return next(filter(selection.workspace.queue.covers, neighbours), analysis.directory / "modules")


def _is_occupied(directory: Path) -> bool:
    """Whether something is there. An empty directory, such as an undone extraction leaves, is not in the way."""
    return signature(directory) is not None and not (directory.is_dir() and not any(directory.iterdir()))


def _check_call_name(selection: Selection, crossing: Crossing, name: str) -> None:
    """The call may have the name of a statement that moves."""
    users = [each.name.unit for each in crossing.outward]
    if selection.analysis.index.first(NameKey(Namespace.BINDING, name)) not in crossing.moved or name in local_names(
        users
    ):
        check_free(selection.analysis, name, users)
