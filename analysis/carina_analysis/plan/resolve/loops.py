"""Loops over a value that the sources do not have: expanded if the state has it, and otherwise one effect each."""

import re
from collections.abc import Iterable

from carina_analysis.plan.assumed.placeholders import Placeholders
from carina_analysis.plan.inputs import PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph, names_in
from carina_analysis.plan.inventory.entries import LoopEntry, ModuleScope
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import DeferredCreate, DeferredReplace, Delete, Effect, Subject
from carina_analysis.plan.names.instances import unowned_hashed_names
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import expression, shown_attributes
from carina_analysis.plan.values.hashes import hashed_name_in
from carina_analysis.plan.values.symbols import is_external
from carina_analysis.semantics.api import Declared, DeclaredCall, DeclaredResource, Feature
from carina_analysis.state.address import enclosing
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_NUMBER = re.compile(r"\[(?:[0-9]+|\?)\]")


def expand_loops(inventory: Inventory, rows: Rows, states: PlanStates, notices: Notices) -> Steps[None]:
    """Add the instances of each loop whose elements the state has.

    One loop may run over what another declares, so this goes on until none is left that can be expanded. An assumed
    state has one row for all the instances of a loop over an unknown value, so such a loop adds its template.
    """
    may_expand = bool(inventory.loops)
    while may_expand:
        resolver = ReferenceResolver(inventory, rows, states)
        marks = Placeholders(inventory, rows, states, resolver) if states.is_assumed else None
        waiting, inventory.loops = inventory.loops, []
        may_expand = False
        for loop in waiting:
            iterable, location = resolver.value(loop.iterable), inventory.configuration.locate(loop.declared.site)
            if iterable is not loop.iterable and resolver.failure:
                raise NoPlanError(notice("config_invalid", f"this loop has no value: {resolver.failure}", location))
            if marks and v.first_unknown(iterable):
                digest = marks.of_loop(loop, iterable)
                if states.baseline is None or digest in states.baseline.known:
                    yield from _add_template(loop, digest, inventory)
                    may_expand = True
                else:
                    inventory.loops.append(loop)
            elif is_external(iterable) and _has_rows(loop, inventory, rows):
                inventory.uncertain[loop.name] = location
                inventory.uncertain_prefixes += loop.hashed_prefixes
                rows.withheld.add(loop.name)
                rows.withheld.update(list(unowned_hashed_names(inventory, rows, loop.hashed_prefixes)))
            elif v.first_unknown(iterable):
                inventory.loops.append(loop)
            elif (declared := loop.declared.expand(Value(iterable.data, secret=iterable.secret))) is None:
                message = f"`{expression(loop.iterable)}` does not fit this loop's header, so it declares nothing"
                notices.warn("loop_mismatch", message, location)
            else:
                yield from inventory.add(declared, loop.scope, frozenset(names_in(loop.iterable)))
                may_expand = True
            yield


def _add_template(loop: LoopEntry, digest: str | None, inventory: Inventory) -> Steps[None]:
    first = len(inventory.resources)
    yield from inventory.add(loop.declared.template, loop.scope, frozenset(names_in(loop.iterable)))
    for resource in inventory.resources[first:]:
        resource.is_template = True
    inventory.template_loops.append(digest)


def refuse_late_keys(inventory: Inventory, resolver: ReferenceResolver) -> None:
    """Stop at a keyed loop with an element that not even the state has."""
    for element, location in inventory.unknown_keys:
        unknown = v.first_unknown(resolver.value(element))
        if unknown and unknown.reason is t.Reason.AFTER_APPLY:
            message = "instances are named by these elements, and one is known only after apply"
            raise NoPlanError(notice("config_invalid", f"{message}; `for (i, x) in` numbers them", location))


def _has_rows(loop: LoopEntry, inventory: Inventory, rows: Rows) -> bool:
    if any(loop.name in enclosing(row.address.identity) for row in rows):
        return True
    return any(unowned_hashed_names(inventory, rows, loop.hashed_prefixes))


def defer_loops(effects: list[Effect], inventory: Inventory, graph: DependencyGraph) -> list[Effect]:
    """The effects with one for each loop that is left. It absorbs the deletes of the instances that the loop had."""
    if not inventory.loops:
        return effects
    orphans = [each for each in effects if isinstance(each, Delete) and not (each.deposed or each.replacement)]
    may_be_keyed = inventory.configuration.releases.may_have(Feature.KEYED_LIST_LOOPS)
    deferred = []
    absorbed: set[int] = set()
    for loop in inventory.loops:
        if not (found := _first_resource(loop.declared.template, loop.scope)):
            continue
        template, scope = found
        deletes = [old for old in orphans if id(old) not in absorbed and _was_instance(old, loop, may_be_keyed)]
        if scope is loop.scope:
            deletes = [old for old in deletes if old.subject.type == template.type_name]
        absorbed.update(map(id, deletes))
        deferred.append(_effect(loop, template, scope, deletes, inventory, graph))
    return [*[effect for effect in effects if id(effect) not in absorbed], *deferred]


def _was_instance(old: Delete, loop: LoopEntry, may_be_keyed: bool) -> bool:
    """Whether a row has the name of an instance of the loop, or of something inside one."""
    name = old.binding or old.subject.name
    if name.startswith(loop.name) and (_NUMBER.match(name, len(loop.name)) or may_be_keyed):
        return loop.name in enclosing(name)[1:]
    return hashed_name_in(old.subject.name, loop.hashed_prefixes) is not None


def _header(loop: LoopEntry) -> str:
    """The loop's first line, without comments."""
    node = loop.declared.site.unit.subject
    assert isinstance(node, tree.For)
    variables = ", ".join(name.text for name in node.variables)
    if node.header == "indexed":
        variables = f"({variables})"
    return f"for {variables} in {expression(loop.iterable)}"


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
    module, calls = loop.scope.module, loop.scope.calls
    subject = Subject(template.type_name, loop.name, template.directives.provider, location, module, calls=calls)
    dependencies, source = graph.expand(names_in(loop.iterable)), expression(loop.iterable)
    header, attributes = _header(loop), shown_attributes(dict(body.pairs()))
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
