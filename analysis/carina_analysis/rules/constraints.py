"""Rules within a resource that are data: attributes that need or exclude one another, names and allowed numbers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from carina_analysis.rules.constraint_data import Constraints, constraints_of
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.input_rules import Broken, applies_when_left_out, evaluate_rule
from carina_analysis.typesystem.keys import group_mismatches
from carina_analysis.typesystem.payloads import MissingKeys
from carina_analysis.typesystem.values import Value

_REFUSED = "AWS will refuse this: "
_PERHAPS_SET = v.unknown(t.Reason.PROVIDER_RULE, t.Union((t.ANY, t.NULL)))


def broken_constraints(schema: t.ResourceType, body: Value) -> Sequence[Violation]:
    """The violations of AWS's constraints, in a body and at any depth in it."""
    constraints = constraints_of(schema.name)
    return _check_of(constraints, schema.body).of(body) if constraints else ()


class _Check:
    """The check of a struct, or of a list of them. It is the key under which a reused entry keeps the result."""

    def __init__(self, constraints: Constraints, struct: t.Struct) -> None:
        self.struct = struct
        self._rules = [
            (rule, _needed_names(rule))
            for rule in constraints.rules
            if not _requires(rule) or self._can_be_missing(rule.path)
        ]
        self._groups = list(self._cut_down(constraints.groups))
        self._parts = {
            name: (inner, found) for name, inner in constraints.parts.items() if (found := _struct_at(struct, name))
        }

    def of(self, value: Value) -> list[Violation]:
        reused = value.written and value.written.reused
        return reused.once(self) if reused and reused.detached.data is value.data else self(value)

    def __call__(self, value: Value) -> list[Violation]:
        data = value.data
        if isinstance(data, v.Items):
            return [_inside(index, one) for index, part in enumerate(data.parts) for one in self.of(part)]
        if not isinstance(data, v.Entries) or v.failed(value):
            return []
        found = list(self._own_violations(value, data))
        for name, part in data.pairs():
            if name in self._parts:
                found += [_inside(name, one) for one in _check_of(*self._parts[name]).of(part)]
        return found

    def _own_violations(self, value: Value, data: v.Entries) -> Iterator[Violation]:
        names = set(data.names)
        rules = [rule for rule, needed in self._rules if needed <= names]
        if not (rules or self._groups):
            return
        if any(map(_is_empty, data.parts)):
            # AWS takes an empty string or list as left out in some places, and as set in others.
            data = replace(data, parts=tuple(_PERHAPS_SET if _is_empty(part) else part for part in data.parts))
            value = replace(value, data=data)
        has_stray_key = not self.struct.by_name.keys() >= names
        missing: dict[str, t.InputRule] = {}
        for rule in rules:
            if isinstance(broken := evaluate_rule(rule, value), Broken):
                if not _requires(rule) or (len(rule.path) > 1 and not has_stray_key):
                    yield _violation(rule, broken)
                elif not has_stray_key:
                    missing.setdefault(rule.path[0], rule)
        if missing:
            yield self._missing(missing)
        if not has_stray_key:
            yield from self._broken_groups(value, data)

    def _can_be_missing(self, path: tuple[str, ...]) -> bool:
        """Whether the provider has an optional attribute at this path, and no default for it."""
        struct = self.struct
        for name in path[:-1]:
            if (inner := _struct_at(struct, name)) is None:
                return False
            struct = inner
        field = struct.by_name.get(path[-1])
        return field is not None and field.mode is t.Mode.OPTIONAL and field.default is None

    def _missing(self, rules: dict[str, t.InputRule]) -> Violation:
        """One violation for all the attributes that a struct lacks, since they are marked at one place."""
        by_demand: dict[str, list[str]] = {}
        for name, rule in rules.items():
            by_demand.setdefault(rule.demand, []).append(f"`{name}`")
        message = "; ".join(f"{' and '.join(names)} {demand}" for demand, names in by_demand.items())
        payload = MissingKeys((tuple(self.struct.by_name[name] for name in rules),))
        causes = tuple(condition.path for rule in rules.values() for condition in rule.conditions)
        return Violation(Code.REFUSED_COMBINATION, _REFUSED + message, payload=payload, causes=causes)

    def _cut_down(self, groups: Iterable[t.Group]) -> Iterator[t.Struct]:
        """Each group as a struct of the attributes that the provider has, unless the provider checks it too."""
        checked = {name for group in self.struct.groups for name in group.fields}
        for group in groups:
            fields = tuple(self.struct.by_name[name] for name in group.fields if name in self.struct.by_name)
            names = tuple(field.name for field in fields)
            if fields and not checked.issuperset(names) and all(field.default is None for field in fields):
                yield t.Struct(fields, groups=(t.Group(names, group.count),))

    def _broken_groups(self, value: Value, data: v.Entries) -> Iterator[Violation]:
        given = {name: entry for entry, name in enumerate(data.names)}
        for group in self._groups:
            for mismatch in group_mismatches(value, data, group, given):
                path = () if mismatch.entry is None else (data.names[mismatch.entry],)
                causes = tuple((name,) for name in group.by_name if name in given)
                message = _REFUSED + mismatch.message
                yield Violation(Code.REFUSED_COMBINATION, message, path, payload=mismatch.missing, causes=causes)


_check_of = lru_cache(maxsize=4096)(_Check)


def _requires(rule: t.InputRule) -> bool:
    return isinstance(rule.predicate, t.Present) and not rule.negated


def _needed_names(rule: t.InputRule) -> set[str]:
    """The attributes that a struct must have to break a rule."""
    names = {each.path[0] for each in rule.conditions if each.path and not applies_when_left_out(each)}
    return names if _requires(rule) else {rule.path[0], *names}


def _violation(rule: t.InputRule, broken: Broken) -> Violation:
    causes = tuple(condition.path for condition in rule.conditions if condition.path != rule.path)
    if isinstance(rule.predicate, t.NotBelow):
        causes = ((rule.predicate.field,), *causes)
    code = Code.REFUSED_COMBINATION if isinstance(rule.predicate, t.Present) else Code.REFUSED_VALUE
    path = rule.path if broken.part is None else (*rule.path, broken.part)
    return Violation(code, _REFUSED + broken.message, path, on_key=rule.subject is t.Subject.KEYS, causes=causes)


def _inside(step: v.Step, violation: Violation) -> Violation:
    causes = tuple((step, *cause) for cause in violation.causes)
    return replace(violation, path=(step, *violation.path), causes=causes)


def _struct_at(struct: t.Struct, name: str) -> t.Struct | None:
    """The one struct that a field takes, alone or in a list."""
    field = struct.by_name.get(name)
    if field is None:
        return None
    elements = (option.element if isinstance(option, t.List) else option for option in t.members(field.type))
    structs = {option for element in elements for option in t.members(element) if isinstance(option, t.Struct)}
    return structs.pop() if len(structs) == 1 else None


def _is_empty(value: Value) -> bool:
    data = value.data
    return not data.text if isinstance(data, v.Text) else isinstance(data, v.Items) and not data.parts
