"""What selected statements need in order to cross into a module: arguments, attributes and copies of helpers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.new_names import is_name, name_from, numbered, plural
from carina_analysis.ide.refactor.annotations import annotation, sinks_of
from carina_analysis.ide.refactor.expressions import declares, placed_at, statement_of
from carina_analysis.ide.refactor.model import Selection
from carina_analysis.ide.refactor.modules.references import (
    Access,
    Reference,
    check_uses_are_known,
    needs,
    references_to,
)
from carina_analysis.ide.refactor.modules.statements import Piece, cut, extent, replaced
from carina_analysis.ide.refactor.modules.transplant import Transplant, is_helper, is_value, left_unused
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, rewrite, short_name
from carina_analysis.semantics.api import DirectoryAnalysis, Feature, Namespace, Releases, Site, Unit, reachable
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import a_noun

_STAYING = (tree.Provider, tree.Upstream, tree.Use)


class Argument(NamedTuple):
    """A new argument of the module, with what the call gives for it."""

    name: str
    type: str
    value: str


def declarations_among(units: Iterable[Unit]) -> list[Unit]:
    """The statements that declare resources, calls or waits."""
    return [
        unit
        for unit in units
        if isinstance(unit.node, tree.Let | tree.Resource | tree.ModuleCall | tree.For | tree.If)
        and not isinstance(unit.subject, _STAYING)
        and declares(unit.node)
    ]


class Crossing:
    """The selected statements, made ready for a module.

    `module` is None for a new one, and otherwise `call` is the statement that calls it.
    """

    def __init__(
        self, selection: Selection, directory: Path, module: DirectoryAnalysis | None = None, call: Unit | None = None
    ) -> None:
        self._selection = selection
        self._analysis = analysis = selection.analysis
        self._module = module
        self._call = call
        self.moved = _moved(selection)
        self._helpers = self._helpers_needed()
        self._check_files()
        self.travelling = [*self._helpers, *self.moved]
        self._transplant = Transplant(analysis, self.travelling, directory, module)
        self._replacements = self._transplant.settle(self.travelling)
        self.inward = [
            each
            for found in self._transplant.references.values()
            for each in found
            if each.declaration not in self._transplant.references
        ]
        """Their uses of what stays."""
        self._used = [each.declaration for each in self.inward]
        self._unused = left_unused(analysis, self._helpers, self.moved, self._used)
        self.outward = [each for each in references_to(analysis, self.moved) if each.name.unit not in self._unused]
        """The uses of them by what stays."""
        self._check_circles()
        self._check_ordering()

    def arguments(self, passed: dict[tuple[v.Step, ...], str]) -> list[Argument]:
        """Make an argument of each value that is used, unless the call has `passed` it under a name already."""
        uses: dict[tuple[v.Step, ...], list[tuple[Reference, Access]]] = {}
        for each in self.inward:
            if each.declaration is not self._call:
                access = self._first_value(each)
                uses.setdefault(access.steps, []).append((each, access))
        arguments = []
        for steps, found in uses.items():
            if (name := passed.get(steps)) is None:
                idea = _name_idea(steps)
                name = self._transplant.own_name(idea) if len(steps) == 1 else self._transplant.new_name(idea)
                arguments.append(Argument(name, self._type_of(found), found[0][1].text))
            self._replacements |= {access.site: name for _, access in found}
        return arguments

    def literal_argument(self) -> Argument:
        """Make an argument of the first literal, or else of a loop's items, since a module needs an interface."""
        for placed in (each for unit in self.moved for each in statement_of(unit).walk()):
            facts, node = self._analysis.facts(placed.unit).complete(), placed.node
            flow, value = facts.flows.get(span(node)), facts.values.get(span(node))
            if (
                flow
                and value
                and placed.key
                and _is_literal(node)
                and not (t.mentions(flow.sink, t.Enum) or value.secret)
            ):
                name = self._replacements[placed.site] = self._transplant.new_name(name_from(placed.key))
                return Argument(name, annotation(self._analysis, value, [flow.sink]) or "String", placed.text)
        for loop in (statement_of(unit).inner(unit.loop) for unit in self.moved if unit.loop):
            assert isinstance(loop.node, tree.For)
            items = loop.inner(loop.node.iterable)
            value = self._analysis.facts(items.unit).complete().values.get(items.site.span)
            if value and not items.free_names() and (type_ := annotation(self._analysis, value)):
                name = self._replacements[items.site] = self._transplant.new_name(plural(loop.node.variables[-1].text))
                return Argument(name, type_, items.text)
        raise RefusedError(
            "A module needs an argument or an attribute, and these statements have nothing to make one of."
        )

    def attributes(self, call: str) -> tuple[list[str], list[Rewrite]]:
        """The entries for what is used outside, and the rewrites of those uses to go through the call."""
        taken = set(self._module.index.names(Namespace.ATTRIBUTE)) if self._module else set()
        names: dict[tuple[v.Step, ...], str] = {}
        entries, rewrites = [], []
        for each in self.outward:
            access = self._first_value(each)
            if access.steps not in names:
                name = names[access.steps] = numbered(_name_idea(access.steps), taken.__contains__)
                taken.add(name)
                inner = self._replacements[Site(each.declaration, each.declaration.name_span)]
                entries.append(f"{name} = {inner}{access.text.removeprefix(each.name.text)}")
            rewrites.append(rewrite(self._selection.workspace, access.site, f"{call}.{names[access.steps]}"))
        return entries, rewrites

    def replace(self, site: Site, text: str) -> None:
        """Have the module's copy of the statements say something else at a site."""
        self._replacements[site] = text

    def pieces(self) -> Iterator[Piece]:
        """The statements for the module. Ask for the arguments first."""
        for unit in self.travelling:
            if unit not in self._transplant.equals:
                yield Piece(replaced(Site(unit, extent(self._selection, unit)), self._replacements), unit)

    def removals(self, but: Unit | None = None) -> list[Rewrite]:
        """The removal of the statements, and of the helpers that only they used."""
        return [cut(self._selection, unit) for unit in (*self.moved, *self._unused) if unit is not but]

    def _helpers_needed(self) -> list[Unit]:
        def helpers_of(unit: Unit) -> list[Unit]:
            found = [] if isinstance(unit.subject, tree.Use) else needs(self._analysis, unit)
            return [each for each in found if is_helper(self._analysis, each)]

        return sorted(set(reachable(self.moved, helpers_of)) - set(self.moved), key=self._analysis.index.position)

    def _first_value(self, reference: Reference) -> Access:
        """The shortest access that gives plain data, so that `vpc.id` crosses and not all of `vpc`."""
        for access in reference.accesses:
            if (value := self._value(reference, access)) and not _holds_entity(value):
                return access
        return reference.accesses[-1]

    def _value(self, reference: Reference, access: Access) -> v.Value | None:
        if len(access.steps) == 1:
            return self._analysis.value(reference.declaration)
        return self._analysis.facts(access.site.unit).complete().values.get(access.site.span)

    def _type_of(self, uses: list[tuple[Reference, Access]]) -> str:
        reference, access = uses[0]
        nodes = (placed_at(each.site.unit, *each.site.span)[-1] for _, each in uses)
        sinks = [sink for placed in nodes for sink in sinks_of(self._analysis, placed)]
        value = self._value(reference, access)
        if value and isinstance(value.data, v.ModuleInstance | v.Upstream):
            raise RefusedError(f"`{access.text}` is {a_noun(value.data)}, which cannot be an argument as a whole.")
        if value and (found := annotation(self._analysis, value, sinks)):
            return found
        where = place(self._selection.workspace, access.site)
        raise RefusedError(f"`{access.text}` at {where} has no type that an argument could be given.")

    def _check_files(self) -> None:
        workspace = self._selection.workspace
        for analysis in filter(None, (self._analysis, self._module)):
            check_uses_are_known(workspace, analysis)
        if len(workspace.aliases(self._selection.path)) > 1:
            raise RefusedError(f"Other directories link to {short_name(self._selection.path)}, so its statements stay.")

    def _check_circles(self) -> None:
        """Refuse if the call would need a value that needs the call."""
        inside = {*self.moved, *filter(None, [self._call])}
        starts = [*self._used, *(needs(self._analysis, self._call) if self._call else ())]
        outside = reachable(
            [unit for unit in starts if unit not in inside],
            lambda unit: [each for each in needs(self._analysis, unit) if each not in inside],
        )
        for unit in outside:
            for needed in inside.intersection(needs(self._analysis, unit)):
                raise RefusedError(
                    f"The module would need `{_name(unit)}`, which needs `{_name(needed)}`; select `{_name(unit)}` too."
                )
        for each in self.outward:
            if each.name.unit is self._call:
                raise RefusedError(f"The call passes `{each.name.text}` to the module; stop passing it first.")

    def _check_ordering(self) -> None:
        """Refuse if a `wait` or a `depends_on` would name something that it cannot."""
        for each in (*self.inward, *self.outward):
            where = place(self._selection.workspace, each.name.site)
            if each.is_awaited:
                raise RefusedError(f"The `wait` at {where} must stay with `{each.name.text}`; select both.")
            if each.is_dependency and each in self.inward:
                raise RefusedError(
                    f"In a module, the `depends_on` at {where} could not name `{each.name.text}`; select that too."
                )
        inner = (each for found in self._transplant.references.values() for each in found)
        is_supported = self._analysis.answer(Releases()).may_have(Feature.FULL_DEPENDENCY_NAMES)
        if not is_supported and any(each.is_dependency for each in inner):
            raise RefusedError("This project's Carina does not find the names of a `depends_on` inside a module.")


def _moved(selection: Selection) -> list[Unit]:
    """The selected declarations and values. A value that others use stays, unless it needs one of the declarations."""
    analysis, declarations = selection.analysis, declarations_among(selection.units)
    values = {unit for unit in selection.units if is_value(unit) and not is_helper(analysis, unit)}
    independent = {
        unit for unit in values if set(declarations).isdisjoint(reachable([unit], lambda each: needs(analysis, each)))
    }
    candidates = {*declarations, *values}
    others = [unit for unit in analysis.index.units() if unit not in candidates]
    staying = set(reachable(others, lambda unit: independent.intersection(needs(analysis, unit))))
    return [unit for unit in selection.units if unit in candidates and unit not in staying]


def _holds_entity(value: v.Value) -> bool:
    """Whether a value is or holds a resource, a module call or the like."""
    match data := value.data:
        case v.Items() | v.Entries():
            return any(map(_holds_entity, data.parts))
        case v.Unknown():
            choices = data.one_of.choices if data.one_of else ()
            return t.mentions(v.type_of(value), t.Handle) or any(map(_holds_entity, choices))
    return isinstance(data, v.Entity)


def _is_literal(node: tree.Node) -> bool:
    if isinstance(node, tree.String):
        return node.constant is not None and node.quoting is not tree.Quoting.HEREDOC
    return isinstance(node, tree.Int | tree.Bool)


def _name_idea(steps: tuple[v.Step, ...]) -> str:
    """`vpc_id` for `vpc.vpc_id`, and `web_group_id` for `web.group_id`."""
    if len(steps) == 1:
        return str(steps[0])
    is_repeated = str(steps[-1]).startswith(f"{steps[0]}_") and len(steps) == 2
    parts = steps[1:] if is_repeated else steps
    return "_".join(name_from(part) if isinstance(part, str) and not is_name(part) else str(part) for part in parts)


def _name(unit: Unit) -> str:
    return unit.chunk.text[slice(*unit.name_span)]
