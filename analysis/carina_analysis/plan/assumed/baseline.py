"""The rows and exports that applying a configuration to an empty state would leave."""

from collections.abc import Iterator, Mapping

from carina_analysis.plan.assumed.placeholders import Placeholders, import_digest
from carina_analysis.plan.assumed.storing import all_written, to_stored, to_stored_entries
from carina_analysis.plan.inputs import Baseline, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.secrets import Secrets
from carina_analysis.state.model import Directives, Row, State, Stored
from carina_analysis.typesystem import values as v

_IDENTIFIER = "(assumed)"


def baseline_of(
    inventory: Inventory, graph: DependencyGraph, resolver: ReferenceResolver, marks: Placeholders, secrets: Secrets
) -> Steps[Baseline]:
    """The result of applying an inventory whose references are resolved.

    Only what is declared has a row, so every `moved`, `removed` and `import` counts as carried out.
    """
    exports = assumed_exports(inventory, resolver, marks)
    reads = [marks.of_read(resource) for resource in inventory.resources if resource.declared.read]
    awaited = dict(_awaited(inventory))
    rows = []
    for resource in inventory.resources:
        if not resource.declared.read:
            supplied = {**marks.outputs.get(resource.identity, {}), **awaited.get(resource.identity, {})}
            rows.append(_row(resource, supplied, graph))
        yield
    targets = (block.addresses.get("to") for block in inventory.state_blocks if block.keyword == "import")
    imports = [import_digest(*target) for target in targets if target]
    known = frozenset(filter(None, [*reads, *imports, *inventory.template_loops]))
    values = [*secrets.values, *secrets.resolved]
    return Baseline(State(None, tuple(rows), exports), known, values, secrets.loops, marks.of_providers())


def assumed_exports(inventory: Inventory, resolver: ReferenceResolver, marks: Placeholders) -> dict[str, Stored]:
    return to_stored_entries({name: marks.fill(resolver.value(each.value)) for name, each in inventory.exports.items()})


def _awaited(inventory: Inventory) -> Iterator[tuple[str, dict[str, Stored]]]:
    """The target of each `wait`, with the attributes that it has once the wait is over."""
    by_target: dict[str, dict[str, Stored]] = {}
    for wait in inventory.waits.values():
        if wait.declared.path and not v.first_unknown(wait.declared.value):
            name, *steps = wait.declared.path
            stored = to_stored(wait.declared.value)
            for step in reversed(steps):
                stored = {step: stored}
            by_target.setdefault(wait.target, {})[name] = stored
    yield from by_target.items()


def _row(resource: Resource, supplied: Mapping[str, Stored], graph: DependencyGraph) -> Row:
    written, directives = to_stored_entries(resource.comparable), resource.declared.directives
    return Row(
        resource.address,
        _IDENTIFIER,
        attributes=dict(sorted({**supplied, **written}.items())),
        explicit=all_written(written),
        directives=Directives(
            directives.prevent_destroy, directives.create_before_destroy, directives.force_delete, resource.depends_on
        ),
        binding=resource.binding,
        dependencies=graph.expand(resource.dependencies),
        prefixes=resource.prefixes,
    )
