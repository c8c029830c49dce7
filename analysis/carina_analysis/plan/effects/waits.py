"""Which `wait`s become effects."""

from collections.abc import Collection, Iterator

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource, WaitEntry
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Subject, Wait
from carina_analysis.plan.notices import Notices
from carina_analysis.semantics.api import from_stored, stored_at
from carina_analysis.state.model import Row
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.equality import equal
from carina_analysis.typesystem.normal_values import normalise, part_type

_DEFAULT_TIMEOUT = 300


def wait_effects(
    inventory: Inventory, rows: Rows, graph: DependencyGraph, changing: Collection[Resource], notices: Notices
) -> Iterator[Wait]:
    """The waits that one of the `changing` resources reads through, unless the state shows that they are over."""
    if not inventory.waits:
        return
    wanted = {name for resource in changing for name in graph.names_read_by(resource)}
    named = {resource.identity: resource for resource in inventory.resources}
    named |= {resource.binding: resource for resource in inventory.resources if resource.binding}
    for name, wait in inventory.waits.items():
        declared, target = wait.declared, named.get(wait.target)
        location = inventory.configuration.locate_declaration(declared.site)
        if target is None:
            if not rows.is_withheld(wait.target):
                message = f"`{name}` waits for `{wait.target}`, which is no resource of this plan"
                notices.error("wait_target_missing", message, location)
        elif name in wanted and (target in changing or not _is_met(wait, target, rows.existing(target))):
            yield Wait(
                subject=Subject(
                    target.declared.type_name, name, None, location, wait.scope.module, calls=wait.scope.calls
                ),
                dependencies=graph.expand(wait.dependencies),
                target=target.identity,
                until=declared.until,
                timeout=_DEFAULT_TIMEOUT if declared.timeout is None else declared.timeout,
            )


def _is_met(wait: WaitEntry, target: Resource, row: Row | None) -> bool:
    stored = stored_at(dict(row.attributes), wait.declared.path) if row else None
    if stored is None:
        return False
    type_: t.Type = target.schema.body if target.schema else t.ANY
    for step in wait.declared.path:
        type_ = part_type(t.unfold(type_), step)
    return equal(normalise(wait.declared.value, type_), normalise(from_stored(stored, type_), type_), type_)
