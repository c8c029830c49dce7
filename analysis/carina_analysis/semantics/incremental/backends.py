"""Where a directory's sources say that its state is kept."""

from functools import lru_cache
from pathlib import Path

from carina_analysis.semantics.incremental.constants import Constants
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.declared import DeclaredBackend
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.state.backend import Backend, backend_of
from carina_analysis.state.model import Unreadable, unreadable
from carina_analysis.typesystem import values as v

_LOCATION_KEYS = ("path", "bucket", "key", "repository", "branch")


def written_backend(index: Index, constants: Constants) -> Backend | Unreadable:
    """The last `backend` block, folded from constants, or the local default if there is none."""
    unit = max(index.declaring(NameKey(Namespace.BACKEND)), key=index.position, default=None)
    if unit is None:
        return _default_backend(constants.directory)
    declared = next((each for each in constants.fold(unit).declared if isinstance(each, DeclaredBackend)), None)
    if declared is None:
        return unreadable("the backend block could not be evaluated")
    settings = {}
    for name, value in declared.settings.pairs():
        if (setting := _setting(name, value)) is not None:
            settings[name] = setting
        elif name in _LOCATION_KEYS:
            message = f"the backend's `{name}` is no string that the sources alone give (carina-ls never reads `env`)"
            return unreadable(message)
    return backend_of(declared.kind, settings, constants.directory)


@lru_cache(maxsize=1024)
def _default_backend(directory: Path) -> Backend | Unreadable:
    return backend_of("local", {}, directory)


def _setting(name: str, value: v.Value) -> str | bool | None:
    """The value as a backend lock would hold it, or None if it is unknown or a secret."""
    match value.data:
        case _ if value.secret:
            return None
        case v.Text(text) | v.Member(_, text):
            return text
        case v.Boolean(flag):
            return flag
        case v.Word(text) if name == "region":
            return text
    return None
