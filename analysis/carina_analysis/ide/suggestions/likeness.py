"""How likely a reference is to be the wanted one, going by names and by nearness. Whether it fits is decided apart.

The weights are points on one scale. `python -m tools.ranking` measures what a change of them does.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from carina_analysis.ide.cursor import Cursor
from carina_analysis.semantics.api import Unit
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identifiers import Identifier, is_taken

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_SYNONYMS = {"identifier": "id", "uri": "url"}
_FILLERS = frozenset({"aws", "awscc", "amazonaw", "com", "the", "my", "to", "for", "in", "of"})
_FORMS = frozenset({"arn", "id", "name", "url"})
"""The last words of names that say in which form a resource is pointed at."""
_HOST = frozenset({"dns", "domain", "endpoint", "address", "host"})
"""The words for what follows the scheme of a URL."""
_ATTACHMENTS = frozenset({"policy", "permission", "association", "attachment", "mapping", "subscription", "alarm"})
"""The last words of the types that are attached to other resources, and are seldom pointed at themselves."""
_MOST_SIBLINGS, _LONGEST_TEXT = 30, 200
_RELATED = 2.0
_MOST_WEIGHED = 500
"""Past so many bindings, those of other files are weighed only if they share a word with the place."""


class Score(NamedTuple):
    """The points of a reference, or of one part of it."""

    likeness: float = 0
    """What ties it to this place rather than to any other."""
    habit: float = 0
    """What makes it a usual choice anywhere."""

    def plus(self, other: "Score") -> "Score":
        return Score(self.likeness + other.likeness, self.habit + other.habit)

    @property
    def total(self) -> float:
        return self.likeness + self.habit

    @property
    def is_related(self) -> bool:
        """Whether more speaks for it than that it has the right type."""
        return self.likeness >= _RELATED


_NOTHING = Score()
LOCAL = Score(likeness=4, habit=4)
RELAYED = Score(likeness=-4, habit=-3)
"""For an attribute that was only given another binding's value."""
REPEATED = Score(likeness=-4, habit=-4)
"""For what the list at the cursor already holds."""
PLAIN_NAME = Score(habit=3)
"""For a name that is a value by itself, which somebody declared in order to use it."""
UNCHECKED = Score(habit=-0.5)
WHOLE_RESOURCE = Score(habit=-6)


class Clues:
    """What the text around a cursor says of the value that is wanted there."""

    def __init__(self, cursor: Cursor, key: str | None = None) -> None:
        """`key` names the attribute that the value is for, if that is not written yet."""
        self._unit, self._index = cursor.unit, cursor.analysis.index
        keys = [*_keys(cursor.nodes), *([key] if key else [])]
        wanted = words(keys[-1]) if keys else ()
        before = _text_before(cursor)
        self._form = wanted[-1] if wanted and wanted[-1] in _FORMS and not before else None
        self._is_part_of_text = bool(before)
        self._takes = () if before else _taken_at(cursor)
        self._key = frozenset(words(before)[-2:] if before else wanted) - _FORMS
        if before.endswith("://"):
            self._key = _HOST
        self._text = frozenset([*words(before), *wanted]) if before else frozenset()
        self._outer = frozenset(word for each in keys[-3:-1] for word in words(each)) - _FORMS - self._key
        texts = [before] if before else _texts_nearby(cursor)
        self._nearby = frozenset(word for text in texts for word in words(text)) - _FORMS
        self._services = frozenset(word for text in texts for word in _services(text))
        self._own_name = cursor.unit.defines.name if cursor.unit.defines else ""
        self._own_words = frozenset(words(self._own_name))
        owner = next((node.type.text for node in cursor.nodes if isinstance(node, tree.Resource)), "")
        self._own_service = _split(owner)[0]
        self._telling = self._key | self._own_words
        self._weighed = 0
        self._offset = cursor.base + cursor.unit.node.start
        listed = cursor.nodes[-2] if len(cursor.nodes) > 1 else None
        items = listed.items if isinstance(listed, tree.List) else ()
        self.listed = frozenset(cursor.text(item.start, item.end) for item in items)

    def of_name(self, name: str) -> Score:
        """The points for the name of a binding, a local or an output."""
        own = frozenset(words(name))
        shared = len(own & self._own_words) / len(own | self._own_words) if own else 0
        prefix = sum(takewhile(bool, map(str.__eq__, name, self._own_name))) / len(name)
        named = own & self._key
        is_the_key = bool(named) and own <= self._key | {self._form}
        return Score(
            _points((2, len(named)), (1, is_the_key), (0.5, len(own & self._outer))),
            _points((2, shared), (2, prefix), (0.3, min(len(own & self._nearby), 3))),
        )

    def of_binding(self, name: str, unit: Unit) -> Score:
        """The points for a top-level binding: its name, its distance, and whether anything uses it yet."""
        habit, is_here = 0.0, unit.path == self._unit.path
        self._weighed += 1
        if self._weighed > _MOST_WEIGHED and not is_here and self._telling.isdisjoint(words(name)):
            return _NOTHING
        if is_here:
            gap = self._offset - self._index.position(unit)[1]
            habit += 0.5 + 1.5 / (1 + (gap if gap >= 0 else -2 * gap) / 1000)
        if unit.defines and not self._index.is_used(unit.defines):
            habit += 1.5
        if unit.defines in self._unit.dependencies:
            habit += 0.5
        return self.of_name(name).plus(Score(habit=habit))

    def of_type(self, type_name: str) -> Score:
        """The points for being a resource of a type, such as `awscc.iam.Role`."""
        service, kind = _split(type_name)
        if not kind:
            return Score()
        noun = kind[-1]
        is_attachment = noun in _ATTACHMENTS and noun not in self._key
        likeness = _points(
            (3, len(self._key.intersection(kind)) / len(kind)),
            (1.5, noun in self._key),
            (1.5, service in self._key),
            (1.5, noun in self._outer),
            (1.5, service in self._outer),
            (3, noun in self._text),
            (3, service in self._services),
            (-3, is_attachment),
        )
        habit = _points((0.7, noun in self._nearby), (0.5, service == self._own_service), (-3, is_attachment))
        return Score(likeness, habit)

    def of_attribute(self, name: str, type_name: str = "", field: t.Field | None = None) -> Score:
        """The points for an attribute of a resource of this type, or for an output or a key of anything else."""
        if not (own := words(name)):
            return Score()
        service, kind = _split(type_name)
        topic, has_form = frozenset(own) - _FORMS - {service, *kind}, own[-1] == self._form
        likeness = _points(
            (3.5, len(topic & self._key) / len(topic) if topic else 0),
            (1, has_form),
            (-2, self._form is not None and not has_form),
            (self._points_for_kind(field.identifies) if field and field.identifies else 0, 1),
        )
        habit = _points(
            (-1, len(topic - self._key - self._nearby)),
            (0.5, field is not None and field.mode is t.Mode.PROVIDER_SET),
            (2, has_form),
            (2 + self._usual_forms(kind).get(own[-1], 0), identifies(name, type_name)),
        )
        return Score(likeness, habit)

    def _points_for_kind(self, given: Identifier) -> float:
        """The points for an identifier that the attribute at the cursor asks for by its owner, or does not take."""
        if not self._takes:
            return 0
        if not is_taken(given, self._takes):
            return -8
        return 3 if given.owner and all(taken.owner for taken in self._takes) else 0

    def asks_for_another_form(self, reference: str) -> bool:
        """Whether the key ends in one of `arn`, `id`, `name` and `url`, and the reference in another."""
        return self._form is not None and not _FORMS.isdisjoint(set(words(reference)[-1:]) - {self._form})

    def _usual_forms(self, kind: tuple[str, ...]) -> dict[str, float]:
        """The points for each way to point at a resource, where the key does not say which is wanted."""
        if self._form:
            return {}
        if self._is_part_of_text:
            return {"name": 1.2, "id": 1.2}
        # A key that is only the resource's noun, like `bucket` or `roles`, mostly takes its URL or name.
        takes_name = not self._key.isdisjoint(kind[-1:]) and not isinstance(self._unit.node, tree.Output)
        return {"url": 1.6, "name": 1.5, "arn": 0.5} if takes_name else {"arn": 1.5, "name": 0.8}


def _points(*signs: tuple[float, float]) -> float:
    """The sum of some weights, each times how far its sign is there."""
    return sum(weight * extent for weight, extent in signs)


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in any style, in lower case and in the singular."""
    singular = (_singular(word.lower()) for word in _WORD.findall(name))
    return tuple(_SYNONYMS.get(word, word) for word in singular if word not in _FILLERS)


def identifies(attribute: str, type_name: str) -> bool:
    """Whether an attribute is the resource's own name, id, ARN or URL, like `role_name` of an `iam.Role`."""
    own, (service, kind) = words(attribute), _split(type_name)
    return bool(own) and own[-1] in _FORMS and own[-2:-1] in ((), kind[-1:]) and set(own[:-1]) <= {service, *kind}


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    return word.removesuffix("s") if (len(word) > 3 and not word.endswith("ss")) or word == "ids" else word


@lru_cache(maxsize=4096)
def _split(type_name: str) -> tuple[str, tuple[str, ...]]:
    """The service of a resource type, and the words of its last segment."""
    qualifier, _, kind = type_name.rpartition(".")
    return _singular(qualifier.rpartition(".")[2]), words(kind)


def _services(text: str) -> Iterator[str]:
    """The services that a text names as an action (`s3:GetObject`), a principal or an ARN does."""
    parts = text.split(":")
    if parts[0] == "arn":
        yield from map(_singular, parts[2:3])
    elif len(parts) == 2:
        yield _singular(parts[0])
    elif text.endswith(".amazonaws.com"):
        yield _singular(text.partition(".")[0])


def _taken_at(cursor: Cursor) -> tuple[Identifier, ...]:
    """The identifiers that the attribute around the cursor takes."""
    attribute = next((node for node in reversed(cursor.nodes) if isinstance(node, tree.Attribute)), None)
    field = cursor.facts.fields.get(tree.span(attribute.key)) if attribute else None
    return field.takes if field else ()


def _keys(nodes: list[tree.Node]) -> Iterator[str]:
    """The names that the value at the cursor is written under, the outermost first."""
    for node in nodes:
        if isinstance(node, tree.Attribute | tree.Block):
            yield node.key.text
        elif isinstance(node, tree.Output) or (isinstance(node, tree.Let) and type(node.value) is not tree.Resource):
            yield node.name.text


def _text_before(cursor: Cursor) -> str:
    """What stands before the cursor in the string that it is in, back to a space or a quote."""
    string = next((node for node in reversed(cursor.nodes) if isinstance(node, tree.String)), None)
    if string is None:
        return ""
    text = cursor.text(max(string.start, cursor.offset - _LONGEST_TEXT), cursor.offset).removesuffix("${")
    return text[max(map(text.rfind, " \n\"'")) + 1 :]


def _texts_nearby(cursor: Cursor) -> list[str]:
    """The plain strings of the nearest braces around the cursor that have any."""
    for body in [node for node in reversed(cursor.nodes) if isinstance(node, tree.Body)][:3]:
        values = [entry.value for entry in body.entries[:_MOST_SIBLINGS] if isinstance(entry, tree.Attribute)]
        leaves = [*values, *(item for each in values if isinstance(each, tree.List) for item in each.items)]
        texts = [leaf.constant for leaf in leaves[: 2 * _MOST_SIBLINGS] if isinstance(leaf, tree.String)]
        if any(texts):
            return [text[:_LONGEST_TEXT] for text in texts if text]
    return []
