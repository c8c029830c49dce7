"""Completion of keys: attributes, fields, arguments and nested blocks."""

from collections.abc import Iterable, Iterator
from functools import partial

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, Snippet, Stop, template
from carina_analysis.ide.completion.sinks import sink_of
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.suggestions import literals
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.ide.suggestions.shapes import element_type, options, structs, takes_blocks
from carina_analysis.semantics.api import KEYWORDS, blocks
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t


def keys(draft: Draft) -> Iterator[Item]:
    owner, body, entry = draft.nodes[-4:-1]
    assert isinstance(body, tree.Body)
    # After a value on the same line, a space is no request for another key.
    if draft.token_before not in ("", "{", ",") and not draft.word.text:
        return
    others = [each for each in body.entries if each is not entry and not isinstance(each, tree.Let)]
    assigned = {each.key.text for each in others if isinstance(each, tree.Attribute)}
    written = {each.key.text for each in others}
    sink = sink_of(draft, len(draft.nodes) - 3)
    for struct in _agreeing(structs(sink), written):
        yield from _fields(draft, struct, written, assigned)
    for option in options(sink):
        names = literals.keys(option.key) if isinstance(option, t.Map) else ()
        yield from (_attribute(draft, name, Rank.CHOICE) for name in names if name not in written)
    if isinstance(owner, tree.Resource) and blocks.DIRECTIVES_KEY not in written and not draft.is_followed_by("="):
        snippet = None if draft.is_followed_by("{") else filled(blocks.DIRECTIVES_KEY, ())
        yield Item(
            blocks.DIRECTIVES_KEY, Kind.BLOCK, Rank.KEYWORD, "how Carina treats the resource", snippet, continues=True
        )
    if isinstance(owner, tree.Resource | tree.ModuleCall) and not draft.is_followed_by("=", "{"):
        yield Item("let", Kind.KEYWORD, Rank.KEYWORD, "a name for this block", template(KEYWORDS["let"].template))


def filled(head: str, essentials: Iterable[str]) -> Snippet:
    """Braces with a stop for each field that must be written."""
    keys = [literals.key_text(name) for name in essentials]
    width = max(map(len, keys), default=0)
    lines: list[str | Stop] = [part for key in keys for part in (f"\n  {key:{width}} = ", Stop())]
    return (f"{head} {{".lstrip(), *(lines or ["\n  ", Stop()]), "\n}")


def _agreeing(candidates: list[t.Struct], written: set[str]) -> list[t.Struct]:
    """The members of a union that the other keys leave possible."""
    return [struct for struct in candidates if written <= struct.by_key.keys()] or candidates


def _fields(draft: Draft, struct: t.Struct, written: set[str], assigned: set[str]) -> Iterator[Item]:
    given = {struct.by_key[key].name for key in written if key in struct.by_key}
    full = [group for group in struct.groups if len(given & set(group.fields)) == group.count.high]
    excluded = {name for group in full for name in group.fields} - given
    for field in struct.fields:
        if field.mode is t.Mode.PROVIDER_SET or field.name in excluded:
            continue
        lacking = field.name in struct.required and field.name not in given
        rank = Rank.CHOICE if lacking else Rank.FITS
        if takes_blocks(field) and not assigned & {field.name, field.block_name} and not draft.is_followed_by("="):
            yield _block(draft, field, rank)
        if field.name not in given and not draft.is_followed_by("{"):
            yield _attribute(draft, literals.key_text(field.name), rank, field)


def _attribute(draft: Draft, key: str, rank: Rank, field: t.Field | None = None) -> Item:
    alone = not draft.is_followed_by("=")
    detail = descriptions.brief_type(field.type) if field else ""
    if field and rank is Rank.CHOICE:
        detail += " (required)"
    documentation = partial(_documentation, draft, field) if field else None
    return Item(key, Kind.ATTRIBUTE, rank, detail, (f"{key} = ",) if alone else None, documentation, continues=alone)


def _block(draft: Draft, field: t.Field, rank: Rank) -> Item:
    name, struct = field.block_name or field.name, structs(element_type(field.type))[0]
    snippet = None if draft.is_followed_by("{") else filled(name, struct.essentials)
    detail = "block (required)" if rank is Rank.CHOICE else "block"
    return Item(name, Kind.BLOCK, rank, detail, snippet, partial(_documentation, draft, field), continues=bool(snippet))


def _documentation(draft: Draft, field: t.Field) -> Markup:
    return descriptions.attribute(field, descriptions.resource_around(draft.cursor.facts, draft.nodes))
