"""Loops over a value that the sources do not have: expanded if the state has it, and otherwise one effect each."""

import re
from collections import defaultdict
from collections.abc import Iterable

from carina_analysis.plan.inputs import PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph, names_in
from carina_analysis.plan.inventory.entries import LoopEntry, ModuleScope
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import DeferredCreate, DeferredReplace, Delete, Effect, Subject
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import expression, shown_attributes
from carina_analysis.plan.values.symbols import is_external
from carina_analysis.semantics.api import Declared, DeclaredCall, DeclaredResource
from carina_analysis.state.address import enclosing
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_NUMBERED = re.compile(r"(.*)\[[0-9]+\]")


def expand_loops(inventory: Inventory, rows: Rows, states: PlanStates, notices: Notices) -> Steps[None]:
    """One loop may run over what another declares, so this goes on until none is left that can be expanded."""
    stored = {name for row in rows for name in enclosing(row.address.identity)} if inventory.loops else set()
    expanding = bool(inventory.loops)
    while expanding:
        resolver, waiting, inventory.loops, expanding = (
            ReferenceResolver(inventory, rows, states),
            inventory.loops,
            [],
            False,
        )
        for loop in waiting:
            iterable, location = resolver.value(loop.iterable), inventory.configuration.locate(loop.declared.site)
            if iterable is not loop.iterable and resolver.failure:
                raise NoPlanError(notice("config_invalid", f"this loop has no value: {resolver.failure}", location))
            if is_external(iterable) and loop.name in stored:
                inventory.uncertain[loop.name] = location
                rows.withheld.add(loop.name)
            elif v.first_unknown(iterable):
                inventory.loops.append(loop)
            elif (declared := loop.declared.expand(Value(iterable.data, secret=iterable.secret))) is None:
                message = f"`{expression(loop.iterable)}` does not fit this loop's header, so it declares nothing"
                notices.warn("loop_mismatch", message, location)
            else:
                yield from inventory.add(declared, loop.scope, frozenset(names_in(loop.iterable)))
                expanding = True
            yield


def defer_loops(effects: list[Effect], inventory: Inventory, graph: DependencyGraph) -> list[Effect]:
    """A loop's effect absorbs the deletes of the instances that it had."""
    instances = defaultdict(list)
    for effect in effects if inventory.loops else ():
        if isinstance(effect, Delete) and not (effect.deposed or effect.replacement):
            for name in enclosing(effect.binding or effect.subject.name):
                if numbered := _NUMBERED.fullmatch(name):
                    instances[numbered[1]].append(effect)
    deferred = []
    absorbed: set[int] = set()
    for loop in inventory.loops:
        if template := _first_resource(loop.declared.template, loop.scope):
            of_module = template[1] is not loop.scope
            deletes = [old for old in instances[loop.name] if of_module or old.subject.type == template[0].type_name]
            absorbed.update(map(id, deletes))
            deferred.append(_effect(loop, *template, deletes, inventory, graph))
    return [*[effect for effect in effects if id(effect) not in absorbed], *deferred]


def _first_resource(template: Iterable[Declared], scope: ModuleScope) -> tuple[DeclaredResource, ModuleScope] | None:
    for declared in template:
        if isinstance(declared, DeclaredResource):
            return declared, scope
        if isinstance(declared, DeclaredCall):
            inner = scope._replace(path=(*scope.path, declared.naming.instance))
            if found := _first_resource(declared.expansion.declared, inner):
                return found
    return None


def _effect(
    loop: LoopEntry,
    template: DeclaredResource,
    scope: ModuleScope,
    deletes: list[Delete],
    inventory: Inventory,
    graph: DependencyGraph,
) -> DeferredCreate | DeferredReplace:
    site, body = loop.declared.site, scope.value(template.body).data
    assert isinstance(body, v.Entries)
    location = inventory.configuration.locate_declaration(site)
    subject = Subject(template.type_name, loop.name, template.directives.provider, location, loop.scope.module)
    dependencies, source = graph.expand(names_in(loop.iterable)), expression(loop.iterable)
    variables = re.split(r"\bin\b", site.unit.chunk.text[site.span[0] : site.span[1]], maxsplit=1)[0]
    header, attributes = f"{' '.join(variables.split())} in {source}", shown_attributes(dict(body.pairs()))
    if not deletes:
        return DeferredCreate(
            subject=subject, dependencies=dependencies, source=source, header=header, attributes=attributes
        )
    return DeferredReplace(
        subject=subject,
        dependencies=dependencies,
        stored_dependencies=tuple(sorted({name for old in deletes for name in old.stored_dependencies})),
        source=source,
        header=header,
        attributes=attributes,
        replaces=tuple(old.subject.name for old in deletes),
    )
