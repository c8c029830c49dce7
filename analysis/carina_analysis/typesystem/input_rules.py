"""Evaluates input rules: what a schema demands of a struct's values beyond their types.

A rule is kept, broken or undecided. It is undecided while a value that it reads is unknown.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import as_text, quote, show_step
from carina_analysis.typesystem.keys import may_be_null
from carina_analysis.typesystem.member import member
from carina_analysis.typesystem.patterns import pattern_matches
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Deferred, holds

TAGS = "tags"
"""The attribute into which a provider's `default_tags` are merged."""


class Broken(NamedTuple):
    """A rule that the values break."""

    message: str
    """Names the target by its path from the struct. It holds no value, since that may be a secret."""
    part: v.Step | None = None
    """The key or the index at fault, if the rule is about the keys or the items of its target."""


class Undecided(NamedTuple):
    """A rule that cannot be evaluated, or not yet."""

    reason: t.Reason


def evaluate_rule(rule: t.InputRule, struct: Value) -> Broken | Undecided | None:
    """How a struct fares under a rule; None if it keeps the rule, or the rule does not apply."""
    applies = []
    for condition in rule.conditions:
        applies.append(_applies(condition, struct))
        if applies[-1] is False:
            return None
    waiting = None
    for part, value in _subjects(rule, _at(struct, rule.path)):
        outcome = _test(rule.predicate, value, struct)
        if outcome is rule.negated:
            waiting = next((one for one in applies if isinstance(one, Undecided)), None)
            return waiting or Broken(_message(rule, part), part)
        if isinstance(outcome, Undecided):
            waiting = waiting or outcome
    return waiting


def applies_when_left_out(condition: t.Condition) -> bool:
    """Whether a condition may hold of a struct that lacks its target."""
    return _applies(condition, Value(v.entries({}))) is not False


def broken_rules(value: Value, type_: t.Type, path: str = "") -> Iterator[tuple[t.InputRule, str]]:
    """The rules that a value breaks at any depth, each with a message. It is for values that a plan has resolved."""
    data = value.data
    if not isinstance(data, v.Items | v.Entries):
        return
    kinds = t.List if isinstance(data, v.Items) else t.Struct | t.Map
    options = [option for option in t.members(type_) if isinstance(option, kinds)]
    if len(options) != 1:
        return
    match data, options[0]:
        case v.Items(), t.List(element):
            for index, part in enumerate(data.parts):
                yield from broken_rules(v.inherit(part, value), element, path + show_step(index))
        case v.Entries(), t.Map(value=inner):
            for name, part in data.pairs():
                yield from broken_rules(
                    v.inherit(part, value), inner, path + ("[*]" if value.secret else show_step(name))
                )
        case v.Entries(), t.Struct() as struct:
            for rule in struct.rules:
                if isinstance(outcome := evaluate_rule(rule, value), Broken):
                    yield rule, f"{path.lstrip('.')}: {outcome.message}" if path else outcome.message
            for name, part in data.pairs():
                if field := struct.by_name.get(name):
                    yield from broken_rules(v.inherit(part, value), field.type, path + show_step(name))


def rules_alone(struct: Value, rules: Sequence[t.InputRule]) -> tuple[Value, t.Struct]:
    """The fields that some rules read, and a type that demands nothing but the rules: their check, to be put off."""
    assert isinstance(struct.data, v.Entries)
    names = _fields_read(rules)
    read = {name: part for name, part in struct.data.pairs() if name in names}
    fields = tuple(t.Field(name, t.ANY, t.Mode.OPTIONAL) for name in read)
    name = f"the provider's rule `{rules[0].code}`" if rules[0].code else "a rule of the provider's"
    return replace(struct, data=v.entries(read), evidence=()), t.Struct(fields, name, rules=tuple(rules))


def is_rules_alone(type_: t.Type) -> bool:
    """Whether a type is one that `rules_alone` makes."""
    return isinstance(type_, t.Struct) and bool(type_.rules) and all(field.type == t.ANY for field in type_.fields)


def reads_tags(body: t.Struct) -> bool:
    """Whether a rule of a resource's body depends on its tags."""
    return TAGS in _fields_read(body.rules)


def with_default_tags(body: Value, keys: Sequence[str]) -> Value:
    """A resource's body with these keys among its tags, each with an unknown value. Unknown tags stay as they are."""
    assert isinstance(body.data, v.Entries)
    tags = body.data.get(TAGS) or Value(v.entries({}))
    if not keys or not isinstance(tags.data, v.Entries):
        return body
    merged = dict.fromkeys(keys, v.unknown(t.Reason.PROVIDER_RULE)) | dict(tags.data.pairs())
    return replace(body, data=v.entries(dict(body.data.pairs()) | {TAGS: replace(tags, data=v.entries(merged))}))


def _fields_read(rules: Sequence[t.InputRule]) -> set[str]:
    paths = [rule.path for rule in rules] + [condition.path for rule in rules for condition in rule.conditions]
    return {path[0] for path in paths if path}


def part_at(value: Value, step: v.Step) -> Value | None:
    """The item or the entry of a known list or map, if it has that one."""
    if isinstance(value.data, v.Items) and isinstance(step, int):
        return value.data.parts[step]
    return value.data.get(step) if isinstance(value.data, v.Entries) and isinstance(step, str) else None


def _at(value: Value, path: tuple[str, ...]) -> Value | None:
    """The value at a path; None if it is left out. Below an unknown value, even that is unknown."""
    for name in path:
        if isinstance(value.data, v.Unknown) or v.failed(value):
            return v.FAILED if v.failed(value) else v.unknown(_reason(value), t.Union((t.ANY, t.NULL)))
        part = part_at(value, name)
        if part is None or isinstance(part.data, v.Nothing):
            return None
        value = v.inherit(part, value)
    return value


def _subjects(rule: t.InputRule, target: Value | None) -> list[tuple[v.Step | None, Value | None]]:
    """The values that the predicate is tested on, each with its key or index if that may be shown."""
    if rule.subject is t.Subject.VALUE or target is None or isinstance(target.data, v.Unknown):
        return [(None, target)]
    if rule.subject is t.Subject.KEYS and isinstance(target.data, v.Entries):
        return [(None if target.secret else name, Value(v.Text(name))) for name in target.data.names]
    if rule.subject is t.Subject.ITEMS and isinstance(target.data, v.Items):
        return list(enumerate(target.data.parts))
    if rule.subject is t.Subject.ITEMS and isinstance(target.data, v.Entries):
        return [(None if target.secret else name, part) for name, part in target.data.pairs()]
    return []


def _applies(condition: t.Condition, struct: Value) -> bool | Undecided:
    outcome = _test(condition.predicate, _at(struct, condition.path), struct)
    return outcome if isinstance(outcome, Undecided) else outcome != condition.negated


def _test(predicate: t.Predicate, value: Value | None, struct: Value) -> bool | Undecided:
    if isinstance(predicate, t.Unreadable):
        return Undecided(t.Reason.PROVIDER_RULE) if value or predicate.may_require else True
    if value is None:
        return not isinstance(predicate, t.Present | t.Among | t.Includes)
    if isinstance(predicate, t.Present | t.Absent):
        return (
            Undecided(_reason(value)) if may_be_null(value) or value is v.FAILED else isinstance(predicate, t.Present)
        )
    if isinstance(predicate, t.IsSecret) and value.secret:
        return True
    if v.failed(value):
        return Undecided(t.Reason.ERROR)
    if isinstance(predicate, t.Sized):
        return _is_sized(predicate.length, value)
    if isinstance(predicate, t.Includes):
        return _includes(predicate.literals, value)
    if isinstance(predicate, t.NotBelow):
        return _is_not_below(_at(struct, (predicate.field,)), value)
    return _test_scalar(predicate, value)


def _is_sized(length: t.Bounds, value: Value) -> bool | Undecided:
    if isinstance(value.data, v.Items | v.Entries):
        return length.holds(len(value.data.parts))
    return length.holds(len(value.data.text)) if isinstance(value.data, v.Text) else Undecided(_reason(value))


def _includes(literals: tuple[bool | float | str, ...], value: Value) -> bool | Undecided:
    if not isinstance(value.data, v.Items):
        return Undecided(_reason(value))
    outcomes = [_test_scalar(t.Among(literals), part) for part in value.data.parts]
    return True in outcomes or next((one for one in outcomes if isinstance(one, Undecided)), False)


def _is_not_below(other: Value | None, value: Value) -> bool | Undecided:
    if other is None:
        return True
    low = _number(other)
    return Undecided(_reason(other)) if low is None else _test_scalar(t.Within(t.Bounds(low)), value)


def _number(value: Value) -> float | None:
    match value.data:
        case _ if v.failed(value):
            return None
        case v.Integer(number) | v.Real(number):
            return number
        case v.Text(text) if text.removeprefix("-").isdecimal():
            return float(text)
        case _:
            return None


def _test_scalar(predicate: t.ScalarPredicate, value: Value) -> bool | Undecided:
    data = value.data
    if v.failed(value) or not isinstance(data, v.Scalar) or isinstance(data, v.Word):
        return Undecided(_reason(value))
    match predicate:
        case t.IsSecret():
            return False
        case t.Among(literals):
            return any(_equals(data, literal) for literal in literals)
        case t.Fits(type_):
            verdicts = [member(data, option) for option in t.members(type_)]
            if any(map(holds, verdicts)):
                return True
            return Undecided(t.Reason.BAD_SCHEMA) if any(isinstance(one, Deferred) for one in verdicts) else False
        case t.Avoids(pattern) | t.Matches(pattern):
            found = pattern_matches(pattern, as_text(data))
            return Undecided(t.Reason.BAD_SCHEMA) if found is None else found == isinstance(predicate, t.Matches)
        case t.Within(bounds):
            number = _number(value)
            return Undecided(_reason(value)) if number is None else bounds.holds(number)
        case t.MultipleOf(factor):
            number = _number(value)
            return Undecided(_reason(value)) if number is None else number % factor == 0
        case _:
            assert_never(predicate)


def _reason(value: Value) -> t.Reason:
    if v.failed(value):
        return t.Reason.ERROR
    return value.data.reason if isinstance(value.data, v.Unknown) else t.Reason.PROVIDER_RULE


def _equals(data: v.Scalar, literal: bool | float | str) -> bool:
    match data:
        case v.Text(text) | v.Member(_, text):
            return text == literal
        case v.Integer(number) | v.Real(number):
            return not isinstance(literal, bool) and number == literal
        case v.Boolean(flag):
            return flag is literal
        case _:
            return False


def _message(rule: t.InputRule, part: v.Step | None) -> str:
    target = f"`{'.'.join(rule.path)}`"
    if rule.subject is t.Subject.KEYS:
        target = f"the key {quote(part)} of {target}" if isinstance(part, str) else f"each key of {target}"
    elif rule.subject is t.Subject.ITEMS:
        target = f"each item of {target}"
    match rule.scope:
        case t.RuleScope.EVERY_WRITE:
            source = f"the provider's rule `{rule.code}`"
        case t.RuleScope.CREATE_ONLY:
            source = f"the provider's rule `{rule.code}`, for a resource that is created or replaced"
        case t.RuleScope.AWS:
            return f"{target} {rule.demand}"
        case _:
            assert_never(rule.scope)
    return f"{target} {rule.demand} ({source})"
