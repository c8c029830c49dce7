"""What comes of running a plugin. The child process sends one of these as JSON."""

import msgspec


class Answers(msgspec.Struct, frozen=True, tag=True):
    """What a plugin answered. The texts are its own JSON, so that the cache outlives changes to the decoder."""

    info: str
    schemas: str
    settings: str
    naming_settings: tuple[str, ...]


class Failure(msgspec.Struct, frozen=True, tag=True):
    """Why a plugin cannot be used."""

    cause: str
    """Completes a sentence that starts with the plugin."""
