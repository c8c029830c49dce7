"""The resources that a statement declares, through its loops and module calls, as the rules across them need them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from carina_analysis.rules.across.model import PROVIDER, ProviderName, Resource, Rule
from carina_analysis.rules.across.table import PERMITTING, rules_by_type
from carina_analysis.rules.violation import Path
from carina_analysis.semantics.model.declared import (
    Declared,
    DeclaredCall,
    DeclaredProvider,
    DeclaredResource,
    DeferredLoop,
    Naming,
)
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Site
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.semantics.model.units import Unit, entry_value
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.slots import ArgumentPart, Slot

Rank: TypeAlias = tuple[tuple[bool, v.Step], ...]
"""Orders the instances of one statement: the key of the round, and then the place in each module."""
_NO_BODY = v.Value(v.entries({}))


@dataclass(eq=False, slots=True)
class Instance(Resource):
    """A resource with its rules, and with the way to it from a statement of the directory."""

    rules: list[Rule]
    site: Site
    calls: tuple[DeclaredCall, ...] = ()
    """The outermost comes first."""
    rank: Rank = ()

    @property
    def unit(self) -> Unit:
        """The statement of the directory that makes it."""
        return (self.calls[0].site if self.calls else self.site).unit

    def written_at(self, path: Path) -> Site:
        """Where a part of its body is written, which may be in a module."""
        unit, start = self.site.unit, self.site.span[0]
        around = tree.nodes_at(unit.node, start)
        owners = [node for node in around if isinstance(node, tree.Resource | tree.Provider)]
        if not owners:
            return self.site
        reached: tree.Node | None = None
        for step in path:
            if (inner := _part(reached or owners[-1].body, step)) is None:
                break
            reached = inner
        return Site(unit, tree.span(reached)) if reached else self.site

    def blamed_at(self, path: Path, slot: Slot | None) -> Site:
        """The place in the directory's own text to blame for a value: the argument that it came from, if any."""
        if not self.calls:
            return self.written_at(path)
        for call in reversed(self.calls[1:]):
            slot = call.senders[slot.number].slot if isinstance(slot, ArgumentPart) else None
        call = self.calls[0]
        return Site(self.unit, call.senders[slot.number].span) if isinstance(slot, ArgumentPart) else call.site


def _part(node: tree.Node, step: v.Step) -> tree.Node | None:
    if isinstance(node, tree.List) and isinstance(step, int):
        return node.items[step] if step < len(node.items) else None
    if not (isinstance(node, tree.Body) and isinstance(step, str)):
        return None
    return entry_value(node, step)


def sources_of(facts: Facts) -> dict[int, Declared | Facts]:
    """What a unit's instances are made from, by identity. The unchanged rounds of a long loop keep theirs.

    The Facts themselves are among them if they may not list all that the unit declares.
    """
    if facts.unit.chunk.damaged:
        return {id(facts): facts}
    sources: dict[int, Declared | Facts] = dict(zip(map(id, facts.declared), facts.declared, strict=True))
    if facts.undetermined:
        sources[id(facts)] = facts
    return sources


def instances_of(source: Declared | Facts) -> Iterator[Instance]:
    if isinstance(source, Facts):
        unit = source.unit
        written = [name.partition(".")[2] for space, name in unit.declares if space is Namespace.RESOURCE_TYPE]
        # A statement that writes no type is a module call, or too damaged to tell.
        possible = [name for name in PERMITTING if name in written or not written]
        return (_stand_in(name, Site(unit, unit.name_span), ()) for name in possible)
    key = source.naming.key if isinstance(source, DeclaredResource | DeclaredCall) else None
    return _instances(source, (), (), ((isinstance(key, str), 0 if key is None else key),))


def _instances(declared: Declared, calls: tuple[DeclaredCall, ...], scope: v.Address, rank: Rank) -> Iterator[Instance]:
    if isinstance(declared, DeclaredResource):
        if not declared.read and (rules := rules_by_type().get(declared.type_name)):
            kind, _, name = declared.type_name.partition(".")
            provider, label = ProviderName(kind, declared.directives.provider), _label(calls, declared)
            own = _name(declared)
            yield Instance(name, provider, declared.body, scope, own, label, rules, declared.site, calls, rank)
    elif isinstance(declared, DeclaredCall):
        inside, inner_scope = (*calls, declared), (*scope, _name(declared))
        for number, each in enumerate(declared.expansion.declared):
            yield from _instances(each, inside, inner_scope, (*rank, (False, number)))
    elif isinstance(declared, DeclaredProvider):
        if not calls and (rules := rules_by_type().get(f"{declared.kind}.{PROVIDER}")):
            provider = ProviderName(declared.kind, declared.instance)
            yield Instance(PROVIDER, provider, v.Value(declared.settings), (), "", "", rules, declared.site)
    elif isinstance(declared, DeferredLoop):
        for each in declared.template:
            possible = [one.type for one in _instances(each, calls, scope, rank) if one.type in PERMITTING]
            yield from (_stand_in(name, declared.site, calls) for name in possible)


def _stand_in(type_name: str, site: Site, calls: tuple[DeclaredCall, ...]) -> Instance:
    """A resource that may be declared, with nothing known of it."""
    rules = rules_by_type()[f"awscc.{type_name}"]
    return Instance(type_name, ProviderName("awscc", None), _NO_BODY, (), "", "", rules, site, calls)


def _is_bound(naming: Naming) -> bool:
    return naming.binding not in ("", "_")


def _name(declared: DeclaredResource | DeclaredCall) -> str:
    """Its part of an address. Nothing can refer to one without `let`, which needs only to differ from the others."""
    return declared.naming.instance if _is_bound(declared.naming) else f"#{id(declared)}"


def _label(calls: tuple[DeclaredCall, ...], resource: DeclaredResource) -> str:
    namings = [*(call.naming for call in calls), resource.naming]
    if all(_is_bound(naming) and not naming.has_secret_key for naming in namings):
        return f"`{'.'.join(naming.instance for naming in namings)}`"
    return f"an anonymous `{resource.type_name}`"
