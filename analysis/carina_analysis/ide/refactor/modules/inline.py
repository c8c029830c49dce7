"""Inlining a module call: the module's statements take its place, with the call's values for the arguments."""

from collections.abc import Iterator

from carina_analysis.ide.deletions import deleted
from carina_analysis.ide.navigation.occurrences import binding_of
from carina_analysis.ide.proof.edit import Carried, Edit
from carina_analysis.ide.refactor.expressions import Placed
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.modules.calls import Call, call_in, is_path
from carina_analysis.ide.refactor.modules.crossing import declarations_among
from carina_analysis.ide.refactor.modules.references import (
    Reference,
    check_uses_are_known,
    local_names,
    references,
    references_to,
)
from carina_analysis.ide.refactor.modules.statements import Piece, cut, extent, in_place_of, replaced
from carina_analysis.ide.refactor.modules.transplant import Transplant, left_unused
from carina_analysis.ide.rewrites import RefusedError, rewrite, short_name
from carina_analysis.semantics.api import Site, Unit, components, default_of, reachable
from carina_analysis.syntax import tree
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.syntax.tree import span


def inline_call(selection: Selection) -> Iterator[Refactoring]:
    if len(selection.units) == 1 and (call := call_in(selection.analysis, selection.units[0])):
        yield Refactoring(
            Kind.INLINE, f"Inline the call of `{call.node.module.text}`", lambda _: _Inlining(selection, call).edit()
        )


class _Inlining:
    def __init__(self, selection: Selection, call: Call) -> None:
        self._selection = selection
        self._call = call
        self._check()
        workspace, analysis, module = selection.workspace, selection.analysis, call.module
        self._uses = dict(call.output(workspace, each) for each in references_to(analysis, [call.unit]))
        """Each access of an attribute by the caller, with that attribute."""
        self._given = call.given()
        needed = set(reachable([*declarations_among(module.index.units()), *self._uses.values()], self._needs))
        units = [unit for unit in module.index.units() if unit in needed]
        self._arguments = [unit for unit in units if isinstance(unit.node, tree.Parameter)]
        self._statements = [unit for unit in units if not isinstance(unit.node, tree.Parameter | tree.Output)]
        # If an inner call or loop took the call's name, the new name of one resource could be the old one of another.
        namesake = call.unit.defines and module.index.first(call.unit.defines)
        is_name_free = namesake is None or isinstance(namesake.subject, tree.Resource)
        self._transplant = Transplant(module, units, analysis.directory, analysis, [call.unit] if is_name_free else [])
        self._replacements = self._transplant.settle(self._statements)
        self._locals = local_names([*self._statements, *(access.site.unit for access in self._uses)])

    def edit(self) -> Edit:
        selection, call, equals = self._selection, self._call, self._transplant.equals
        groups = components(
            self._arguments, lambda unit: [each for each in self._needs(unit) if each in self._arguments]
        )
        pieces = [piece for group in groups for unit in group for piece in self._pass_argument(unit)]
        written = [unit for unit in self._statements if unit not in equals]
        pieces += [Piece(replaced(Site(unit, extent(selection, unit)), self._replacements), unit) for unit in written]
        results = {}
        for attribute in dict.fromkeys(self._uses.values()):
            results[attribute], lets = self._result(attribute)
            pieces += lets
        body = in_place_of(selection, call.unit, [*self._comments(), *pieces])
        uses = [rewrite(selection.workspace, access.site, results[each]) for access, each in self._uses.items()]
        passed = [each.declaration for each in references(selection.analysis, call.unit) if each.name.key]
        unused = left_unused(selection.analysis, [call.use], [call.unit], [*passed, *equals.values()])
        if call.use.chunk.comments and call.use in unused:
            uses += deleted(selection.workspace, Site(call.use, span(call.use.node)))
            unused.remove(call.use)
        return Edit(
            [body.rewrite, *uses, *(cut(selection, unit) for unit in unused)],
            carried=[Carried((call.unit, unit), (body.places[unit],)) for unit in written],
        )

    def _check(self) -> None:
        workspace, path = self._selection.workspace, self._selection.path
        for analysis in (self._selection.analysis, self._call.module):
            check_uses_are_known(workspace, analysis)
        if len(workspace.aliases(path)) > 1:
            raise RefusedError(f"Other directories link to {short_name(path)}, and the call may differ for them.")
        if not all(isinstance(entry, tree.Attribute) for entry in self._call.node.body.entries):
            raise RefusedError("The call has a `let` or a block in it; write each argument as `name = value` first.")

    def _needs(self, unit: Unit) -> list[Unit]:
        """What a statement of the module needs once it is inlined."""
        found = references(self._call.module, unit)
        match unit.node:
            case tree.Let(value=tree.Use()):
                return []
            case tree.Parameter() | tree.Output():
                value = self._written_value(unit)
                found = [each for each in found if value and value.start <= each.name.node.start < value.end]
        return [each.declaration for each in found]

    def _written_value(self, unit: Unit) -> tree.Expression | None:
        """An attribute's value, or the default of an argument that the call leaves out."""
        node = unit.node
        assert isinstance(node, tree.Parameter | tree.Output)
        if isinstance(node, tree.Output):
            return node.value
        return None if node.name.text in self._given else default_of(node)

    def _pass_argument(self, argument: Unit) -> list[Piece]:
        """Put an argument's value in the place of its uses, or else give it a `let`."""
        assert argument.defines
        name = argument.defines.name
        owner, node = argument, self._written_value(argument)
        if name in self._given:
            owner, node = self._call.unit, self._given[name]
        if node is None:
            raise RefusedError(f"The call lacks the argument `{name}`.")
        uses = [
            each for found in self._transplant.references.values() for each in found if each.declaration is argument
        ]
        text, lets = replaced(Site(owner, span(node)), self._replacements), []
        if not (self._is_plain_path(node, text) or (owner is not argument and self._fits_once(node, uses))):
            name = self._transplant.own_name(name)
            text, lets = name, [Piece(f"let {name} = {text}")]
        self._replacements |= {each.name.site: text for each in uses}
        return lets

    def _result(self, attribute: Unit) -> tuple[str, list[Piece]]:
        """What the caller writes for an attribute, and the `let` that this needs, if any."""
        node = attribute.node
        assert isinstance(node, tree.Output)
        text = replaced(Site(attribute, span(node.value)), self._replacements)
        if self._is_plain_path(node.value, text):
            return text, []
        name = self._transplant.new_name(f"{self._call.name}_{node.name.text}")
        return name, [Piece(f"let {name} = {text}")]

    def _is_plain_path(self, node: tree.Node, text: str) -> bool:
        return is_path(node) and binding_of(text) not in self._locals

    def _fits_once(self, given: tree.Node, uses: list[Reference]) -> bool:
        """Whether an argument is only the value of one entry, where what the call gives would mean the same."""
        if len(uses) != 1 or uses[0].name.unit not in self._statements:
            return False
        use, names = uses[0].name, Placed(self._call.unit, given, ()).free_names()
        has_heredoc = any(
            isinstance(each, tree.String) and each.quoting is tree.Quoting.HEREDOC for each in tree.walk(given)
        )
        return isinstance(use.parent, tree.Attribute) and not has_heredoc and local_names([use.unit]).isdisjoint(names)

    def _comments(self) -> list[Piece]:
        """The prose of the call's comments, other than those that travel inside a value."""
        unit, names = self._call.unit, {each.defines.name for each in self._arguments if each.defines}
        values = [node for name, node in self._given.items() if name in names and not is_path(node)]
        start, _ = extent(self._selection, unit)
        found = [
            each
            for each in unit.chunk.comments
            if each.start >= start and not any(node.start <= each.start < node.end for node in values)
        ]
        prose = "\n".join(filter(None, map(IgnoreComments(unit.chunk).prose, found)))
        return [Piece(prose)] if prose else []
