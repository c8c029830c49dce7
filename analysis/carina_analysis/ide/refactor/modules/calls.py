"""A statement that calls a module once, with the module that it calls."""

from typing import NamedTuple

from carina_analysis.ide.refactor.modules.references import Access, Reference
from carina_analysis.ide.refactor.modules.transplant import imported
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, Unit
from carina_analysis.syntax import tree
from carina_analysis.workspace.workspace import Workspace


class Call(NamedTuple):
    """A call that is in no loop and no `if`."""

    unit: Unit
    node: tree.ModuleCall
    use: Unit
    module: DirectoryAnalysis

    @property
    def name(self) -> str:
        """Its binding, or else the name of the import."""
        return self.unit.defines.name if self.unit.defines else self.node.module.text

    def given(self) -> dict[str, tree.Expression]:
        """What it writes for each argument."""
        return {entry.key.text: entry.value for entry in self.node.body.entries if isinstance(entry, tree.Attribute)}

    def output(self, workspace: Workspace, reference: Reference) -> tuple[Access, Unit]:
        """The access of an attribute that a use of the call begins with, and that attribute."""
        for access in reference.accesses[1:2]:
            if attribute := self.module.index.first(NameKey(Namespace.ATTRIBUTE, str(access.steps[1]))):
                return access, attribute
        where = place(workspace, reference.name.site)
        raise RefusedError(f"At {where}, `{self.name}` is used as a whole and not for one of its attributes.")


def call_in(analysis: DirectoryAnalysis, unit: Unit) -> Call | None:
    node = unit.subject
    if not isinstance(node, tree.ModuleCall):
        return None
    use = analysis.index.first(NameKey(Namespace.IMPORT, node.module.text))
    module = use and imported(analysis, use)
    return Call(unit, node, use, module) if use and module and not module.problem else None


def is_path(node: tree.Node) -> bool:
    """Whether an expression is a name with only constant accesses, which may stand wherever a name may."""
    match node:
        case tree.Field() | tree.Index(index=tree.Int() | tree.String(constant=str())):
            return is_path(node.target)
    return isinstance(node, tree.Name | tree.Dotted)
