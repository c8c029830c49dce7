"""A plugin's answers, decoded."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from carina_analysis.providers.decode import decode_type
from carina_analysis.providers.files import SchemaFile, SchemaProblem, parse_schemas
from carina_analysis.providers.plugins.answers import Answers, Failure
from carina_analysis.typesystem import types as t

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Plugin:
    """What an installed plugin says of its provider."""

    provider: str
    store: SchemaFile
    settings: t.Struct | None
    naming_settings: tuple[str, ...]
    faults: tuple[str, ...]
    """The parts of its schemas that are left unchecked."""
    protocol: int | None
    """The version of the plugin protocol that it speaks, if it says."""


class _Info(msgspec.Struct):
    version: str = ""
    protocol_version: int = 0


def decode_plugin(answers: Answers, provider: str, path: Path) -> Plugin | Failure:
    """Decode a plugin's answers. No protocol version is refused, only schemas in a shape that we do not know."""
    info = _decoded(answers.info, _Info)
    source = f"the installed {provider} plugin {info.version}".strip()
    store = parse_schemas(answers.schemas.encode(), path, provider, source)
    if isinstance(store, SchemaProblem):
        return Failure(f"speaks protocol {info.protocol_version}, in a form too new for this carina-ls or damaged")
    settings = _decoded(answers.settings, dict[str, object])
    fields = tuple(
        t.Field(name, decode_type(node, store.edges), t.Mode.OPTIONAL) for name, node in sorted(settings.items())
    )
    faults = tuple(problem.message for problem in store.decoding_problems)
    block = t.Struct(fields) if fields else None
    return Plugin(provider, store, block, answers.naming_settings, faults, info.protocol_version or None)


def _decoded(text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError):
        return shape()
