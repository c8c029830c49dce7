"""Completion in places that take the bare name of a binding, or one of the enclosing resource's attributes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import MOST_ITEMS, Item, Kind
from carina_analysis.ide.completion.values import reference
from carina_analysis.ide.suggestions.candidates import Candidate, members
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.semantics.api import Namespace, names_resources
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v


def dependencies(draft: Draft, listed: tree.List, of_wait: bool) -> Iterator[Item]:
    def is_wanted(value: v.Value) -> bool:
        is_empty = isinstance(value.data, v.Items | v.Entries) and not value.data.parts
        return not (is_empty or v.failed(value)) and names_resources(value, of_wait)

    taken = _names_in(listed)
    return (item for item in _bindings(draft, is_wanted) if item.label not in taken)


def wait_targets(draft: Draft) -> Iterator[Item]:
    return _bindings(draft, lambda value: isinstance(value.data, v.ResourceHandle) and not value.data.through)


def awaited_attributes(draft: Draft, wait: tree.Wait) -> Iterator[Item]:
    if (target := draft.visible.value(wait.target.text)) is None:
        return
    for found in members(target, t.SCALAR, f"{wait.target.text}."):
        if found.rank is not Rank.UNFIT:
            snippet = None if draft.is_followed_by("==") else (f"{found.text} == ",)
            yield replace(reference(found), snippet=snippet, continues=bool(snippet))


def provider_instances(draft: Draft, resource: tree.Resource) -> Iterator[Item]:
    for instance in draft.analysis.index.names(Namespace.INSTANCE):
        kind, _, name = instance.partition(".")
        if kind == resource.type.segments[0].text:
            yield Item(name, Kind.VARIABLE, Rank.CHOICE, f"provider {kind}")


def own_attributes(resource: tree.Resource, listed: tree.List) -> Iterator[Item]:
    written = [entry.key for entry in resource.body.entries if isinstance(entry, tree.Attribute)]
    names = {key.text for key in written if not key.quoted} - _names_in(listed)
    return (Item(name, Kind.ATTRIBUTE, Rank.CHOICE) for name in sorted(names))


def _names_in(listed: tree.List) -> set[str]:
    return {item.text for item in listed.items if isinstance(item, tree.Name)}


def _bindings(draft: Draft, is_wanted: Callable[[v.Value], bool]) -> Iterator[Item]:
    visible = draft.visible
    matching = [(name, unit) for name, unit in visible.bindings() if draft.word.distance(name) is not None]
    matching.sort(key=lambda pair: -draft.clues.of_binding(*pair).total)
    glanced = ((name, visible.quick_value(name, unit)) for name, unit in matching)
    found = (Candidate(name, value, Rank.FITS) for name, value in glanced if value and is_wanted(value))
    yield from map(reference, islice(found, MOST_ITEMS))
    draft.collector.incomplete |= next(found, None) is not None or visible.incomplete
