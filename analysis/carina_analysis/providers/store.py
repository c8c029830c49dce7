"""What every origin of schemas offers."""

from collections.abc import Collection, Sequence
from typing import Protocol

from carina_analysis.typesystem import types as t


class Store(Protocol):
    """The schemas of one provider: a file, or a catalogue."""

    @property
    def source(self) -> str:
        """Where they come from, in words for a user."""

    @property
    def type_names(self) -> Collection[str]: ...

    @property
    def identity_names(self) -> Collection[str]: ...

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        """The same object each time."""

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        """The distinct types that carry an identity."""
