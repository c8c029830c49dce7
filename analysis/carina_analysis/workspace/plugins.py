"""Which plugins each directory has installed, and what its provider blocks are told about them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from carina_analysis.providers.plugins.answers import Failure
from carina_analysis.providers.plugins.locating import Block, Missing, locate
from carina_analysis.providers.plugins.plugin import Plugin
from carina_analysis.semantics.api import constant_setting
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace.files import Signature, signature
from carina_analysis.workspace.sources import Folder
from carina_analysis.workspace.watching import Watch

if TYPE_CHECKING:
    from carina_analysis.providers.plugins.library import Library


class PluginFile(NamedTuple):
    """One version of a provider's plugin on disk."""

    path: Path
    signature: Signature
    provider: str


class Notice(NamedTuple):
    """The one message on a provider block."""

    code: Code
    severity: Severity
    message: str


class Installed(NamedTuple):
    """The usable plugins of a directory, and what there is to say about each provider's plugin."""

    plugins: frozenset[Plugin]
    notices: Mapping[str, Notice]
    """By the provider's name."""


NOTHING = Installed(frozenset(), {})


class PluginFiles:
    """What came of reading each file. Reading can take a minute, so a server does it in the background."""

    def __init__(self) -> None:
        self.on_unread: Callable[[], None] | None = None
        """If set, nothing waits for a file: it joins `unread`, and whoever reads it adds it to `outcomes`."""
        self.unread: dict[PluginFile, None] = {}
        self.outcomes: dict[PluginFile, Plugin | Failure] = {}

    @cached_property
    def library(self) -> "Library":
        from carina_analysis.providers.plugins.library import Library  # Most runs meet no plugin.

        return Library()

    def outcome(self, file: PluginFile) -> Plugin | Failure | None:
        if file not in self.outcomes:
            if self.on_unread is None:
                self.outcomes[file] = self.library.read(file.path, file.provider)
            else:
                self.unread[file] = None
                self.on_unread()
        return self.outcomes.get(file)


def has_provider_block(chunks: Iterable[Chunk]) -> bool:
    return any(isinstance(chunk.statement, tree.Provider) for chunk in chunks)


def blocks_in(folder: Folder) -> tuple[Block, ...]:
    """The first block of each provider, if it has a source. From the syntax, since evaluation needs the schemas."""
    bodies: dict[str, tree.Body] = {}
    for path in sorted(folder.documents):
        for chunk in folder.documents[path].chunks:
            if isinstance(node := chunk.statement, tree.Provider):
                bodies.setdefault(node.kind.text, node.body)
    return tuple(
        Block(name, source, constant_setting(body, "revision"))
        for name, body in bodies.items()
        if (source := constant_setting(body, "source"))
    )


def survey(
    directory: Path, blocks: Iterable[Block], from_files: Container[str], files: PluginFiles, watch: Watch
) -> Installed:
    """Find the plugins of a directory that has a lock. That of a provider which has a schema file is not run."""
    wanted = [block for block in blocks if block.provider not in from_files]
    outcomes = dict(_outcomes(directory, wanted, files, watch))
    return Installed(
        frozenset(outcome for outcome in outcomes.values() if isinstance(outcome, Plugin)),
        {name: notice for name, outcome in outcomes.items() if (notice := _notice(name, outcome))},
    )


def _outcomes(
    directory: Path, blocks: Iterable[Block], files: PluginFiles, watch: Watch
) -> Iterator[tuple[str, Plugin | Missing | Failure]]:
    for block in blocks:
        place = locate(directory, block)
        if not isinstance(place, Path):
            yield block.provider, place
        elif watch.add(place):
            if outcome := files.outcome(PluginFile(place, signature(place), block.provider)):
                yield block.provider, outcome
        elif place.suffix == ".wasm" and watch.add(place.with_suffix("")):
            yield block.provider, Failure("is a native program, and only WebAssembly plugins are read")
        else:
            yield block.provider, Missing(f"{place.relative_to(directory).as_posix()} does not exist")


def _notice(provider: str, outcome: Plugin | Missing | Failure) -> Notice | None:
    subject = f"the `{provider}` plugin"
    if isinstance(outcome, Missing):
        message = f"{subject} is not installed: {outcome.cause}; run `carina init` to check against its own schemas"
        return Notice(Code.PLUGIN_MISSING, Code.PLUGIN_MISSING.severity, message)
    if isinstance(outcome, Failure):
        message = f"{subject} {outcome.cause}; its own schemas are not used"
        return Notice(Code.PLUGIN_UNUSABLE, Code.PLUGIN_UNUSABLE.severity, message)
    if not outcome.faults:
        return None
    # Released plugins have such faults and their users cannot mend them, so this is no error.
    more = f" (and {len(outcome.faults) - 1} more)" if len(outcome.faults) > 1 else ""
    return Notice(
        Code.SCHEMA_DECODE, Severity.INFO, f"part of {subject}'s schemas is not used: {outcome.faults[0]}{more}"
    )
