"""Completion of the addresses in `moved`, `removed` and `import`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from carina_analysis.ide.completion import declarations
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Completions, Item, ItemCollector, Kind, TypedText
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.ide.suggestions.visible import resource_of
from carina_analysis.semantics.api import Declared, DeclaredCall, DeclaredResource, StateOf
from carina_analysis.state.address import enclosing
from carina_analysis.state.model import EMPTY
from carina_analysis.syntax import tree
from carina_analysis.typesystem.display import quote


class _Known(NamedTuple):
    """A resource that is declared or stored."""

    type_name: str
    name: str
    is_secret: bool = False
    """Its name holds a key of a secret map."""


def addresses(draft: Draft, key: str) -> Iterator[Item]:
    """Whole addresses, and then the bare types."""
    if not draft.is_followed_by("'", '"'):
        for known, rank, detail in _ranked(draft, key):
            yield Item(f"{known.type_name} {quote(known.name)}", Kind.REFERENCE, rank, detail, qualified=True)
    yield from declarations.address_types(draft)


def address_names(draft: Draft, key: str, address: tree.Address) -> Completions:
    """The names of the resources of an address's type, for a cursor between its quotes."""
    start, end = draft.base + address.name.start + 1, draft.end_of(address.name)
    mark = draft.document.text[start - 1]
    is_closed = end > max(start, draft.offset) and draft.document.text[end - 1] == mark
    end = end - 1 if is_closed else draft.word.span[1]
    typed = TypedText((start, end), draft.document.text[start : draft.offset])
    collector = ItemCollector(typed, typed)
    collector.add(
        Item(known.name, Kind.REFERENCE, rank, detail, (_escaped(known.name, mark),))
        for known, rank, detail in _ranked(draft, key)
        if known.type_name == address.type.text
    )
    collector.incomplete = draft.visible.incomplete
    return collector.result()


def _escaped(name: str, mark: str) -> str:
    text = name.replace("\\", "\\\\").replace(mark, f"\\{mark}")
    return text.replace("${", "\\${") if mark == '"' else text


def _ranked(draft: Draft, key: str) -> Iterator[tuple[_Known, Rank, str]]:
    """A `from` most likely names what is only stored, and a `to` what is only declared."""
    found = list(_declared(draft))
    hidden = {enclosing(each.name)[-1] for each in found if each.is_secret}
    declared = dict.fromkeys(each for each in found if not each.is_secret)
    state = draft.analysis.answer(StateOf(draft.analysis.directory)) or EMPTY
    rows = (_Known(row.address.type_name, row.address.identity) for row in state.rows)
    stored = dict.fromkeys(each for each in rows if enclosing(each.name)[-1] not in hidden)
    draft.collector.incomplete |= draft.visible.incomplete
    if key == "from" and stored:
        yield from ((each, Rank.EXACT if each in declared else Rank.CHOICE, "in the state") for each in stored)
    else:
        yield from ((each, Rank.EXACT if each in stored else Rank.CHOICE, "declared") for each in declared)


def _declared(draft: Draft) -> Iterator[_Known]:
    """The resources that a `let` names, with those of its loop or its module call."""
    for name, unit in draft.visible.bindings():
        if node := resource_of(unit):
            if not node.read:
                yield _Known(node.type.text, name)
        elif isinstance(unit.subject, tree.For | tree.If | tree.ModuleCall) and draft.visible.quick_value(name, unit):
            yield from _instances(draft.analysis.facts(unit).declared, "", is_secret=False)


def _instances(declared: Iterable[Declared], prefix: str, is_secret: bool) -> Iterator[_Known]:
    for each in declared:
        if not isinstance(each, DeclaredResource | DeclaredCall) or not each.naming.binding or each.naming.template:
            continue
        name, hides = prefix + each.naming.instance, is_secret or each.naming.has_secret_key
        if isinstance(each, DeclaredCall):
            yield from _instances(each.expansion.declared, f"{name}.", hides)
        elif not each.read:
            yield _Known(each.type_name, name, hides)
