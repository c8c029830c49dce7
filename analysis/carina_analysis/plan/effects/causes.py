"""Why an attribute changes, where it refers to a resource that the plan also has an effect on."""

from collections.abc import Iterator, Mapping

from carina_analysis.plan.diff.resources import Diff
from carina_analysis.plan.effects.replacements import PlannedChange
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Cause, CauseReason, Change, PlanValue
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import mentioned
from carina_analysis.typesystem import values as v


class Causes:
    """The causes of the changes of a plan. `diffs` has None for a resource that does not exist yet."""

    def __init__(
        self, diffs: Mapping[Resource, Diff | None], changed: Mapping[Resource, PlannedChange], graph: DependencyGraph
    ) -> None:
        self._diffs = diffs
        self._changed = changed
        self._graph = graph

    def of(self, resource: Resource) -> tuple[Cause, ...]:
        """One for each changed attribute and each resource that it follows."""
        found: dict[tuple[str, Resource], Cause] = {}
        for attribute, change in self._changed[resource].changes.items():
            for source in self._copied_from(resource, attribute, change):
                found[attribute, source] = Cause(attribute, source.declared.type_name, source.identity, "changed")
            for reference in self._graph.through_outputs(resource.references.get(attribute, [])):
                target = self._graph.resource(name_of(reference.address))
                if target and (reason := self._reason(resource, reference, target)):
                    found[attribute, target] = Cause(attribute, target.declared.type_name, target.identity, reason)
        return tuple(sorted(found.values(), key=lambda cause: (cause.attribute, cause.name)))

    def _copied_from(self, resource: Resource, attribute: str, change: Change) -> Iterator[Resource]:
        """The resources that the attribute mentions, and whose new values have turned up in it.

        Evaluation puts a written value in the place of a reference to it, and keeps only the name of its resource.
        """
        if (written := resource.written.get(attribute)) is None:
            return
        for name in self._graph.expand(map(name_of, mentioned(written))):
            if (source := self._graph.resource(name)) and source in self._changed:
                theirs = set().union(*map(_new_texts, self._changed[source].changes.values()))
                if any(part in text for text in _new_texts(change) for part in theirs):
                    yield source

    def _reason(self, resource: Resource, reference: v.Reference, target: Resource) -> CauseReason | None:
        if target.declared.read:
            return "read"
        if target in self._diffs and self._diffs[target] is None:
            return "created"
        if (change := self._changed.get(target)) is None:
            return None
        reads_a_change = bool(reference.path) and reference.path[0] in change.changes
        if change.forced_by and (reads_a_change or resource.identity in change.consumers):
            return "replaced"
        return "changed" if reads_a_change else None


def _new_texts(change: Change) -> set[str]:
    return set(_texts(change.new)) - {"", *_texts(change.old)}


def _texts(value: PlanValue) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        yield from (text for part in value for text in _texts(part))
    elif value is not None:
        yield str(value)
