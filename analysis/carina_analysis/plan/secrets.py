"""The last step of planning: hiding the secrets that have reached names and stored values.

A value that is marked as a secret is hidden when it is converted for display. That leaves two ways out. The keys of a
secret map become the names of a loop's instances, and the state may hold in the clear what is a secret now.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from carina_analysis.plan import model as m
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.values.display import SECRET, display_key, plain
from carina_analysis.plan.values.symbols import symbol_of
from carina_analysis.state.address import enclosing, keyed
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_MIN_CONTAINED_LENGTH = 6
"""A shorter secret is looked for only as a whole value, since it is part of too many others by chance."""
_KEY = re.compile(r"\.([A-Za-z_]\w*)|\['(.*?)'\](?=\.|\Z)", re.ASCII | re.DOTALL)
_QUOTING_CODES: tuple[m.NoticeCode, ...] = ("config_invalid", "input_rule", "obligation_failed")
"""The notices whose messages may quote a stored value."""
_HIDDEN = "(secret)"


class Secrets:
    """What the planner has seen of a configuration's values and names, from which it tells what to hide."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        """The values in the sources. What they hold in the clear is no secret."""
        self.resolved: list[Value] = []
        """The values after the state has filled them in."""
        self.loops: dict[str, list[str]] = {}
        """The name of each loop over a secret map, with the keys of that map."""
        self.declared_names: set[str] = set()
        self.other_names: set[str] = set()
        """The names in the state and in state blocks."""

    def hide_in(self, plan: m.Plan) -> Steps[m.Plan]:
        """The plan with a numbered placeholder for each secret key, and with no stored copy of a secret."""
        secret: list[Value] = []
        for value in (*self.values, *self.resolved):
            secret += _secret_parts(value)
            yield
        if not (secret or self.loops):
            return plan
        public: set[str] = set()
        for value in self.values:
            public.update(_public_texts(value))
            yield
        texts = {text for part in secret for text in _scalar_texts(part)} - public
        keys = {key for part in secret for key in _keys(part)} - public
        instances = self._secret_instances(texts | keys)
        texts |= {key for _, key in instances.values()} - public
        mask = _Mask(_placeholders(instances), texts, keys)
        effects = []
        for effect in plan.effects:
            effects.append(mask.struct(effect))
            yield
        return replace(
            plan,
            effects=tuple(effects),
            exports=tuple(map(mask.struct, plan.exports)),
            errors=tuple(map(mask.notice, plan.errors)),
            warnings=tuple(map(mask.notice, plan.warnings)),
            pending_checks=tuple(map(mask.struct, plan.pending_checks)),
            ignored=tuple(map(mask.struct, plan.ignored)),
            probable_moves=tuple(map(mask.struct, plan.probable_moves)),
        )

    def _secret_instances(self, texts: set[str]) -> dict[str, tuple[str, str]]:
        """Each name that ends in a secret, with the name before it and that secret.

        A stored key counts if its loop runs over a secret now, or if it equals a secret and is no longer declared.
        """
        found = {keyed(loop, key): (loop, key) for loop, keys in self.loops.items() for key in sorted(keys)}
        declared = {prefix for name in self.declared_names for prefix in enclosing(name)}
        loops = {_local(loop) for loop in self.loops}
        for name in sorted(self.other_names):
            for step in _KEY.finditer(name):
                loop, instance, key = name[: step.start()], name[: step.end()], step[1] or step[2]
                if loop in self.loops or (instance not in declared and (key in texts or _local(loop) in loops)):
                    found.setdefault(instance, (loop, key))
        return found


def _local(name: str) -> str:
    """A name without the module instances that it is in."""
    return name.rpartition(".")[2]


def _placeholders(instances: dict[str, tuple[str, str]]) -> dict[str, str]:
    """What is shown for each of these names. One key has one number, so that a move can be followed."""
    numbers: dict[str, int] = {}
    for _, key in instances.values():
        numbers.setdefault(key, len(numbers) + 1)
    shown: dict[str, str] = {}
    for name in sorted(instances, key=len):
        loop, key = instances[name]
        outer = next((prefix for prefix in enclosing(loop) if prefix in shown), "")
        shown[name] = f"{shown.get(outer, '')}{loop[len(outer) :]}[secret {numbers[key]}]"
    return shown


def _inner(value: Value) -> Iterator[Value]:
    if isinstance(value.data, v.Items | v.Entries):
        yield from v.distinct(value.data.parts)
    if isinstance(symbol := symbol_of(value), v.Computation):
        yield from symbol.operands


def _secret_parts(value: Value) -> Iterator[Value]:
    if value.secret:
        yield value
    for part in _inner(value):
        yield from _secret_parts(part)


def _scalar_texts(value: Value) -> Iterator[str]:
    if isinstance(value.data, v.Items | v.Entries):
        for part in v.distinct(value.data.parts):
            yield from _scalar_texts(part)
    elif isinstance(value.data, v.Text | v.Integer | v.Real) and (text := str(plain(value))):
        yield text


def _keys(value: Value) -> Iterator[str]:
    if isinstance(value.data, v.Entries):
        yield from value.data.names
    if isinstance(value.data, v.Items | v.Entries):
        for part in v.distinct(value.data.parts):
            yield from _keys(part)


def _public_texts(value: Value) -> Iterator[str]:
    if value.secret:
        return
    if isinstance(value.data, v.Entries):
        yield from value.data.names
    if isinstance(value.data, v.Items | v.Entries):
        for part in v.distinct(value.data.parts):
            yield from _public_texts(part)
    elif isinstance(value.data, v.Scalar):
        yield str(plain(value))


def _any_of(texts: Iterable[str]) -> str:
    """A pattern that matches the longest of the texts. For no texts it matches nothing."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


class _Mask:
    """A rewriting of every part of a plan, so that a field added to the model is covered without being named here."""

    def __init__(self, placeholders: dict[str, str], texts: set[str], keys: set[str]) -> None:
        self._placeholders = placeholders
        self._names = re.compile(rf"(?<![\w.])(?:{_any_of(placeholders)})(?!\w)")
        self._whole = texts | keys
        self._keys = set(map(display_key, self._whole))
        self._contained = re.compile(_any_of(text for text in texts if len(text) >= _MIN_CONTAINED_LENGTH))
        self._quoted = re.compile(rf"""(?<=['"`])(?:{_any_of(self._whole)})(?=['"`])""")

    def struct(self, struct: Any) -> Any:
        return replace(struct, **{name: self._field(name, part) for name, part in asdict(struct).items()})

    def notice(self, notice: m.Notice) -> m.Notice:
        masked: m.Notice = self.struct(notice)
        if notice.code not in _QUOTING_CODES:
            return masked
        return replace(masked, message=self._quoted.sub(_HIDDEN, self._contained.sub(_HIDDEN, masked.message)))

    def _field(self, name: str, part: Any) -> Any:
        if name == "attributes":
            return {attribute: self._value(value) for attribute, value in part.items()}
        if name == "pairs":
            return part
        if name in ("old", "new", "key", "import_id"):
            return self._value(part)
        if name in ("deposed", "original", "temporary") and part and self._is_secret(part):
            return _HIDDEN
        return self._names_in(part)

    def _names_in(self, part: Any) -> Any:
        if isinstance(part, str):
            return self._names.sub(lambda found: self._placeholders[found[0]], part)
        if isinstance(part, tuple):
            return tuple(map(self._names_in, part))
        if isinstance(part, dict):
            return {self._names_in(name): self._names_in(inner) for name, inner in part.items()}
        return self.struct(part) if isinstance(part, Struct) and not isinstance(part, m.Location) else part

    def _value(self, value: m.PlanValue) -> m.PlanValue:
        if isinstance(value, list):
            return list(map(self._value, value))
        if not isinstance(value, dict):
            is_secret = not isinstance(value, bool | None) and self._is_secret(str(value))
            return dict(SECRET) if is_secret else value
        if "$unknown" in value:
            return {"$unknown": self._contained.sub(_HIDDEN, self._names_in(value["$unknown"]))}
        if not self._keys.isdisjoint(value) or self._is_secret(value.get("$enum", "")):
            return dict(SECRET)
        return {name: self._value(part) for name, part in value.items()}

    def _is_secret(self, text: str) -> bool:
        return text in self._whole or self._contained.search(text) is not None
