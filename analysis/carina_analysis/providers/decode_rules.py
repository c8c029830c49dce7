"""Lifts the wire's input rules into the checker's. One that cannot be read leaves what it is about unchecked."""

from collections.abc import Collection

import msgspec
from msgspec import convert

from carina_analysis.providers import scalars, wire
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.display import quote, show_bounds

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_SUBJECTS = {"value": t.Subject.VALUE, "map_keys": t.Subject.KEYS}
_WHOLE_STRUCT = t.InputRule((), t.Unreadable(may_require=True))


def decode_rules(nodes: object, names: Collection[str]) -> tuple[t.InputRule, ...]:
    """The rules of a struct whose fields have these names."""
    if not nodes:
        return ()
    if not isinstance(nodes, list):
        return (_WHOLE_STRUCT,)
    return tuple(_rule(node, names) for node in nodes)


def _rule(node: object, names: Collection[str]) -> t.InputRule:
    try:
        rule = convert(node, wire.InputRule)
        path = _path(rule.target.path, names)
    except (ValueError, msgspec.ValidationError):
        return _WHOLE_STRUCT
    try:
        predicate, demand = _predicate(rule.predicate)
        conditions, when = _conditions(rule.condition, names)
        subject, scope = _SUBJECTS[rule.target.kind], t.RuleScope(rule.scope)
    except (KeyError, ValueError, msgspec.ValidationError):
        return t.InputRule(path, t.Unreadable(may_require=rule.predicate.kind in ("present", "equals")), code=rule.code)
    return t.InputRule(path, predicate, demand + when, scope, rule.code, subject, conditions)


def _path(dotted: object, names: Collection[str]) -> tuple[str, ...]:
    path = tuple(convert(dotted, str).split("."))
    if path[0] not in names:
        raise ValueError(f"there is no field `{path[0]}`")
    return path


def _conditions(node: wire.Tagged, names: Collection[str]) -> tuple[tuple[t.Condition, ...], str]:
    """With the words that say when they hold."""
    negated = False
    while node.kind == "not":
        node, negated = convert(node.value, wire.Tagged), not negated
    verb = "is not" if negated else "is"
    match node.kind:
        case "always":
            return ((t.Condition((), t.Absent()),) if negated else ()), ""
        case "present":
            return (t.Condition(_path(node.value, names), t.Present(), negated),), f" when `{node.value}` {verb} set"
        case "equals":
            equals = convert(node.value, wire.Equals)
            literal = _literal(equals.literal)
            condition = t.Condition(_path(equals.path, names), t.Among((literal,)), negated)
            return (condition,), f" when `{equals.path}` {verb} {_show(literal)}"
    raise ValueError(f"unknown condition `{node.kind}`")


def _predicate(node: wire.Tagged) -> tuple[t.Predicate, str]:
    """With the words that say what it demands."""
    match node.kind:
        case "present":
            return t.Present(), "must be set"
        case "absent":
            return t.Absent(), "must be left out"
        case "secret":
            return t.IsSecret(), "must be a secret"
        case "equals":
            literal = _literal(convert(node.value, wire.Tagged))
            return t.Among((literal,)), f"must be {_show(literal)}"
        case "length":
            length = convert(node.value, wire.Length)
            bounds = scalars.length((length.min, length.max))
            return t.Fits(t.Str(length=bounds)), f"must have a length of {show_bounds(bounds)}"
        case "matches":
            pattern = scalars.pattern(convert(node.value, str | wire.Pattern))
            return t.Fits(t.Str(pattern=pattern)), f"must match {quote(pattern)}"
    pattern, demand = _forbidden(node)
    return t.Avoids(pattern), demand


def _forbidden(node: wire.Tagged) -> tuple[str, str]:
    """The predicates that forbid something in a string, as a pattern that finds it."""
    match node.kind:
        case "not_matches":
            pattern = scalars.pattern(convert(node.value, str | wire.Pattern))
            return pattern, f"must not match {quote(pattern)}"
        case "no_substring":
            text = convert(node.value, str)
            return _escaped(text), f"must not contain {quote(text)}"
        case "no_prefix":
            text = convert(node.value, str)
            return f"^{_escaped(text)}", f"must not start with {quote(text)}"
        case "no_suffix":
            text = convert(node.value, str)
            return f"{_escaped(text)}$", f"must not end with {quote(text)}"
        case "forbidden_prefix":
            forbidden = convert(node.value, wire.ForbiddenPrefix)
            demand = f"must not start with {quote(forbidden.prefix)}"
            if not forbidden.ignore_ascii_case:
                return f"^{_escaped(forbidden.prefix)}", demand
            cases = (one + one.swapcase() if one.isascii() else one for one in forbidden.prefix)
            return "^" + "".join(f"[{_escaped(both)}]" for both in cases), f"{demand}, in any letter case"
        case "allowed_chars":
            ranges, shown = _characters(node.value)
            return f"[^{ranges}]", f"must have only the characters {shown}"
        case "first_char":
            ranges, shown = _characters(node.value)
            return f"^(?:[^{ranges}]|$)", f"must start with one of {shown}"
        case "last_char":
            ranges, shown = _characters(node.value)
            return f"(?:[^{ranges}]|^)$", f"must end with one of {shown}"
        case "no_adjacent":
            pair = convert(node.value, wire.Adjacent)
            (left, left_shown), (right, right_shown) = _characters(pair.left), _characters(pair.right)
            return f"[{left}][{right}]", f"must not have one of {left_shown} just before one of {right_shown}"
        case "not_ipv4":
            return rf"^{_OCTET}(?:\.{_OCTET}){{3}}$", "must not be an IPv4 address"
    raise ValueError(f"unknown predicate `{node.kind}`")


def _characters(node: object) -> tuple[str, str]:
    """A set of characters as the inside of a pattern's class, and for a reader."""
    ranges = [(chr(one.start), chr(one.end)) for one in convert(node, wire.Characters).ranges]
    shown = (quote(first if first == last else f"{first}-{last}") for first, last in ranges)
    return "".join(f"{_escaped(first)}-{_escaped(last)}" for first, last in ranges), ", ".join(shown)


def _escaped(text: str) -> str:
    return "".join(rf"\x{{{ord(character):X}}}" for character in text)


def _literal(node: wire.Tagged) -> bool | float | str:
    """An enum value is its API text."""
    match node.kind, node.value:
        case ("enum", {"api_value": str(text)}) | ("string", str(text)):
            return text
        case ("bool", bool(number)) | ("int" | "float", int(number) | float(number)):
            return number
    raise ValueError(f"unknown literal `{node.kind}`")


def _show(literal: bool | float | str) -> str:
    return quote(literal) if isinstance(literal, str) else str(literal).lower()
