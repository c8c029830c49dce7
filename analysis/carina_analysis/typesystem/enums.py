"""The spellings of enum values."""

from functools import lru_cache

from carina_analysis.typesystem.types import Enum


def spellings(enum: Enum) -> list[str]:
    """How each value is written in a configuration."""
    aliases = dict(enum.aliases)
    return [aliases.get(api) or enum.transform.apply(api) for api in enum.values or aliases]


def spelling(enum: Enum, api: str) -> str:
    """The shortest identifier for one value."""
    word = dict(enum.aliases).get(api) or enum.transform.apply(api).replace("-", "_")
    if "." in word:
        return f"{enum.identity}.{word}"
    return word if word[:1].isalpha() else f"{enum.identity.kind}.{word}"


@lru_cache(maxsize=4096)
def read_word(enum: Enum, written: str) -> str | None:
    """The API value that an identifier stands for."""
    word = _unqualified(enum, written) if "." in written else written
    if word is None:
        return None
    if enum.values is None:
        return _open_value(enum, word)
    alias = dict(enum.aliases).get(word)
    is_api_spelling = alias is not None and not _loosely_matches(word, alias)
    if is_api_spelling and all(word != other for _, other in enum.aliases):
        return None
    return next(iter(_matches(enum, word)), None)


@lru_cache(maxsize=4096)
def read_text(enum: Enum, text: str) -> str | None:
    """The API value that a string stands for."""
    if text in (enum.values or ()):
        return text
    word = _unqualified(enum, text) or text
    if enum.values is None:
        return _open_value(enum, word)
    found = _matches(enum, word)
    return found[0] if len(found) == 1 else None


def _unqualified(enum: Enum, written: str) -> str | None:
    for qualifier in (f"{enum.identity}.", f"{enum.identity.kind}."):
        if written.startswith(qualifier):
            return written.removeprefix(qualifier)
    return None


def _matches(enum: Enum, word: str) -> list[str]:
    """The values that a word matches exactly, else those it matches loosely."""
    names = [*enum.aliases, *[(api, api) for api in enum.values or ()]]
    exact = [api for api, name in names if name == word]
    return exact[:1] or list(dict.fromkeys(api for api, name in names if _loosely_matches(word, name)))


def _loosely_matches(word: str, name: str) -> bool:
    return name.encode().lower() in (word.encode().lower(), word.replace("_", "-").encode().lower())


def _open_value(enum: Enum, word: str) -> str:
    if enum.transform.kind == "HyphenToUnderscore":
        return word.replace("_", "-")
    return next((api for api, name in (*enum.aliases, *enum.transform.table) if name == word), word)
