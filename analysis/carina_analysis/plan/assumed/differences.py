"""The parts of a plan against an assumed state that are not found by comparing resources with rows."""

from collections.abc import Iterator, Mapping

from carina_analysis.plan.assumed.placeholders import Placeholders, import_digest
from carina_analysis.plan.diff.pairing import Pairing
from carina_analysis.plan.inputs import Baseline
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Effect, ExportChange, Import, Read
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.display import plain
from carina_analysis.plan.values.symbols import walk
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import Stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v


def without_repeated_reads(
    effects: list[Effect], inventory: Inventory, baseline: Baseline, marks: Placeholders, notices: Notices
) -> list[Effect]:
    """The effects without the reads that ask what they asked at the base. `marks` knows what is being replaced."""
    repeated = set()
    for read in (resource for resource in inventory.resources if resource.declared.read):
        if marks.of_read(read) in baseline.known:
            repeated.add(read.subject)
        else:
            message = "it is new or its arguments change, and it is not read here, so what uses its results may change"
            notices.warn("data_source_unread", message, read.subject)
    return [effect for effect in effects if not (isinstance(effect, Read) and effect.subject in repeated)]


def without_repeated_imports(effects: list[Effect], inventory: Inventory, baseline: Baseline) -> list[Effect]:
    """The effects without the imports that the base had too. Those that name no resource have no row to show it."""
    declared = {import_digest(resource.declared.type_name, resource.identity) for resource in inventory.resources}
    done = baseline.known - declared
    return [
        effect
        for effect in effects
        if not (isinstance(effect, Import) and import_digest(effect.subject.type, effect.subject.name) in done)
    ]


def warn_of_changed_providers(
    inventory: Inventory, rows: Rows, baseline: Baseline, marks: Placeholders, notices: Notices
) -> None:
    """A row names no region or account, so a resource that is sent to another would look unchanged."""
    providers = marks.of_providers()
    for provider in inventory.providers:
        name = provider.instance or provider.kind
        now = providers[name]
        before = baseline.providers.get(name, now)
        # Default tags are compared as a part of each resource.
        for setting in sorted({*now, *before} - {"default_tags"}):
            if now.get(setting) != before.get(setting):
                message = f"`{setting}` of the provider `{name}` changes, and the plan cannot show what that does"
                notices.warn("provider_changed", message, inventory.configuration.locate(provider.site))
    for resource in inventory.resources:
        row = rows.of(resource)
        if row and row.address.provider_instance != resource.address.provider_instance:
            message = "it gets another provider, and the plan cannot show what that does"
            notices.warn("provider_changed", message, resource.subject)


def changed_exports(
    inventory: Inventory, before: Mapping[str, Stored], after: Mapping[str, Stored]
) -> Iterator[ExportChange]:
    """The exports that are added, modified or removed, sorted by name."""
    pairing = Pairing(lambda new, old, _: _contents(new) == _contents(old), all_ordered=True)
    for name in sorted({*before, *after}):
        old, new = (from_stored(side[name], t.ANY, v.SecretHash) if name in side else None for side in (before, after))
        export = inventory.exports.get(name)
        location = inventory.configuration.locate(export.site) if export else None
        if old is None or new is None:
            yield ExportChange(name, "add" if old is None else "remove", pairing.change(old, new, t.ANY), location)
        elif before[name] != after[name]:
            yield ExportChange(name, "modify", pairing.change(old, new, t.ANY), location)


def _contents(stored: v.Value) -> tuple[object, set[v.SecretHash]]:
    """What two stored values share if they are equal."""
    return plain(stored), {part.data for part in walk(stored) if isinstance(part.data, v.SecretHash)}
