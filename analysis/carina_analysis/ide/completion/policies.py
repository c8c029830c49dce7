"""Completion inside the strings of a policy: actions, service principals and condition keys."""

import string
from collections.abc import Iterator
from functools import partial
from typing import assert_never

from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Completions, Item, ItemCollector, Kind, TypedText
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.policy_words import PolicyWord, condition_keys, describe, fixed_part, policy_word
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.rules.iam import reference
from carina_analysis.syntax import tree

_WORD = string.ascii_letters + string.digits + "_-.:*?"


def policy_words(draft: Draft) -> Completions | None:
    """The words that can stand in the string at the cursor, or None if it is no word of a policy."""
    node = draft.nodes[-1]
    is_string = isinstance(node, tree.String) and node.constant is not None and node.quoting is not tree.Quoting.HEREDOC
    if not (is_string or (isinstance(node, tree.Key) and node.quoted)):
        return None
    text, start = draft.document.text, draft.base + node.start + 1
    typed, rest = text[start : draft.offset], text[draft.offset : draft.end_of(node)]
    if (word := policy_word(draft.nodes, typed)) is None:
        return None
    replaced = TypedText((start, draft.offset + len(rest) - len(rest.lstrip(_WORD))), typed)
    collector = ItemCollector(replaced, replaced)
    collector.add(_items(word, typed))
    found = collector.result()
    # A colon turns a list of services into one of their actions or keys.
    return found._replace(incomplete=found.incomplete or ":" not in typed)


def _items(word: PolicyWord, typed: str) -> Iterator[Item]:
    prefix, colon, _ = typed.partition(":")
    match word:
        case PolicyWord.SERVICE_PRINCIPAL:
            yield from (_item(word, principal) for principal in reference.index().principals)
        case PolicyWord.ACTION if not colon:
            yield Item("*", Kind.MEMBER, Rank.POSSIBLE, "every action")
            yield from _services()
        case PolicyWord.ACTION:
            if service := reference.service(prefix):
                yield from (_item(word, f"{service.prefix}:{one.name}", one.access) for one in service.actions)
                if typed.endswith("*"):
                    yield _item(word, typed, "wildcard")
        case PolicyWord.CONDITION_KEY:
            for key, type_ in condition_keys(prefix if colon else "aws").items():
                if fixed_part(key):
                    yield _item(word, fixed_part(key), type_)
            if not colon:
                yield from _services()
        case _:
            assert_never(word)


def _services() -> Iterator[Item]:
    for prefix, title in reference.index().titles.items():
        yield Item(f"{prefix}:", Kind.MODULE, Rank.FITS, title, continues=True)


def _item(word: PolicyWord, text: str, detail: str = "") -> Item:
    return Item(text, Kind.VALUE, Rank.CHOICE, detail, documentation=partial(_documentation, word, text))


def _documentation(word: PolicyWord, text: str) -> Markup:
    return describe(word, text) or Markup()
