"""Names for new declarations: a suggestion that is free, and the checks of one that the user gives."""

import re
from collections.abc import Callable, Iterable
from itertools import count

from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, Unit

_LITERALS = ("true", "false", "null")
_WORD = re.compile(r"[A-Z]+(?![a-z])[0-9]*|[A-Za-z][a-z0-9]*")


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and text[0].isalpha() and text not in _LITERALS


def check_spelling(name: str) -> None:
    if name in _LITERALS:
        raise RefusedError(f"`{name}` is a value, so it cannot be a name.")
    if not is_name(name):
        raise RefusedError(f"`{name}` is not a name: write an ASCII letter and then letters, digits or `_`.")


def check_free(analysis: DirectoryAnalysis, name: str, users: Iterable[Unit] = ()) -> None:
    """Refuse a name for a new top-level binding, unless it would have that meaning in `users` and take no other."""
    check_spelling(name)
    if not is_free(analysis, name, users):
        raise RefusedError(f"The name `{name}` is already in use here.")


def free_name(analysis: DirectoryAnalysis, idea: str, users: Iterable[Unit] = ()) -> str:
    """A name that passes `check_free`, made of the words of `idea`."""
    units = list(users)
    return numbered(name_from(idea), lambda name: not is_free(analysis, name, units))


def name_from(idea: str) -> str:
    """The words of a text in snake case."""
    return "_".join(_WORD.findall(idea)).lower() or "value"


def numbered(stem: str, is_taken: Callable[[str], bool]) -> str:
    """The first of `stem`, `stem_2`, `stem_3` and so on that is not taken."""
    candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in candidates if name not in _LITERALS and not is_taken(name))


def plural(noun: str) -> str:
    if noun.endswith("y") and not noun.endswith(("ay", "ey")):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch")) else "s")


def is_free(analysis: DirectoryAnalysis, name: str, users: Iterable[Unit] = ()) -> bool:
    keys = [NameKey(namespace, name) for namespace in (Namespace.BINDING, Namespace.FUNCTION)]
    if any(analysis.index.declares(key) or analysis.index.is_used(key) for key in keys):
        return False
    return all(local.text != name for unit in users for local in unit.scopes.declarations())
