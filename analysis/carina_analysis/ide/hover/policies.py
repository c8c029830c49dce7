"""Hover on the strings of a policy: actions, wildcards, service principals and condition keys."""

from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.policy_words import describe, policy_word
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span


def describe_policy_word(cursor: Cursor) -> Markup | None:
    match node := cursor.nodes[-1]:
        case tree.String(constant=str(text)) | tree.Key(text=text, quoted=True):
            word = policy_word(cursor.nodes, text)
            return describe(word, text) if word and not cursor.secrets.covers(cursor.unit, span(node)) else None
        case _:
            return None
