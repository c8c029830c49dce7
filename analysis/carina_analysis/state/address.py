"""What a resource is called, in the sources and in the state."""

import re

from msgspec import Struct

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_STEP = re.compile(r"\[[0-9]+\]|\['.*?'\]|[^.\[]+")


class Address(Struct, frozen=True, gc=False):
    """The name of one resource: its provider, type and identity, and the provider instance that manages it."""

    provider: str
    type: str
    """The type's name without the provider, as in `ec2.Vpc`."""
    identity: str
    provider_instance: str | None = None

    @property
    def type_name(self) -> str:
        return f"{self.provider}.{self.type}"

    @property
    def key(self) -> tuple[str, str, str]:
        """The key by which a resource finds its row. The provider instance is no part of it."""
        return self.provider, self.type, self.identity

    def __str__(self) -> str:
        return f"{self.type_name} {self.identity}"


def keyed(base: str, key: int | str) -> str:
    """The name of one instance of a loop: `v[0]`, `v.key` or `v['a-b']`."""
    if isinstance(key, int):
        return f"{base}[{key}]"
    return f"{base}.{key}" if _PLAIN_KEY.fullmatch(key) else f"{base}['{key}']"


def canonical(name: str) -> str:
    """The name with a final `[k]`, `["k"]` or `['k']` spelled as `keyed` would. A final `[0]` stays."""
    if not name.endswith("]"):
        return name
    base, bracket, key = name[:-1].rpartition("[")
    if not bracket or (key.isascii() and key.isdigit()):
        return name
    if len(key) >= 2 and key[0] == key[-1] and key[0] in "'\"":
        key = key[1:-1]
    return keyed(base, key)


def enclosing(name: str) -> list[str]:
    """The name, and those of the loops and module instances that it may be in."""
    return [name, *[name[:end] for end in range(len(name) - 1, 0, -1) if name[end] in ".["]]


def steps_of(name: str) -> tuple[str, ...]:
    """The bindings and subscripts that a name is made of: `a`, `[0]` and `b` for `a[0].b`."""
    return tuple(_STEP.findall(name))


def is_index(step: str) -> bool:
    return step.startswith("[") and step[1:-1].isdigit()
