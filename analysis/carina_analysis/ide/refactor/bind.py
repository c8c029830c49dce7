"""Giving a `let` to an anonymous resource, loop or call, so that it has a name of its own in the state."""

from collections.abc import Iterator

from carina_analysis.ide.new_names import check_free, free_name, plural
from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.rewrites import rewrite
from carina_analysis.semantics.api import Site
from carina_analysis.syntax import tree


def bind(selection: Selection) -> Iterator[Refactoring]:
    if len(selection.units) != 1:
        return
    [unit], analysis = selection.units, selection.analysis
    if (idea := name_idea(unit.node)) is None:
        return

    def build(name: str) -> Edit:
        check_free(analysis, name)
        return Edit([rewrite(selection.workspace, Site(unit, (unit.node.start, unit.node.start)), f"let {name} = ")])

    yield Refactoring(Kind.REWRITE, f"Give the {_noun(unit.node)} a `let`", build, free_name(analysis, idea))


def name_idea(node: tree.Node) -> str | None:
    """What to call the resources or module instances that a node declares, if it declares any."""
    match node:
        case tree.Resource():
            return node.type.segments[-1].text
        case tree.ModuleCall():
            return f"{node.module.text}_instance"
        case tree.For():
            member = name_idea(node.body.result)
            return member and plural(member)
        case tree.If():
            return name_idea(node.then.result)
    return None


def _noun(node: tree.Node) -> str:
    match node:
        case tree.Resource(read=True):
            return "data source"
        case tree.ModuleCall():
            return "call"
        case tree.For():
            return "loop"
        case tree.If():
            return "`if`"
    return "resource"
