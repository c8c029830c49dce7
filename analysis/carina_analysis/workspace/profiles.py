"""Which settings and schemas hold for a directory."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from carina_analysis.providers.catalog import Edition
from carina_analysis.providers.plugins.locating import LOCK_NAME, Block, lock_version
from carina_analysis.providers.plugins.plugin import Plugin
from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.api import Feature, Profile, Versions, decide_release
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import is_litter
from carina_analysis.workspace.plugins import NOTHING, Installed, PluginFiles, blocks_in, survey
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.settings import FILE_NAME, Settings, read_settings
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.watching import Watch


@dataclass(frozen=True)
class Options:
    """What the command line or the editor says about where schemas come from."""

    schemas: tuple[Path, ...] = ()
    """Directories of `<provider>.json`, which come before those of the settings."""
    catalog: bool = True
    plugins: bool = True


class Profiles:
    """The profile of each directory. Directories with the same settings file and plugins share one."""

    def __init__(self, options: Options, sources: Sources, plugin_files: PluginFiles) -> None:
        self.watch = Watch()
        self._options = options
        self._sources = sources
        self._plugin_files = plugin_files
        self._blocks: dict[Path, tuple[Block, ...]] = {}
        """The provider blocks of each directory that has a lock."""
        self._installed: dict[Path, Installed] = {}
        self._by_directory: dict[Path, Profile] = {}
        self._by_file: dict[tuple[Path | None, frozenset[Plugin], int | None], Profile] = {}
        self._settings: dict[Profile, Settings] = {}
        self._schemas: dict[tuple[tuple[Path, ...], frozenset[Plugin], Edition], Schemas] = {}

    def profile(self, directory: Path) -> Profile:
        if directory not in self._by_directory:
            candidates = (place / FILE_NAME for place in (directory, *directory.parents))
            file = next(filter(self.watch.add, candidates), None)
            has_lock = self.watch.add(directory / LOCK_NAME)
            if self._options.plugins and has_lock:
                blocks = self._blocks[directory] = blocks_in(self._sources.folder(directory))
                from_files = self._shared_profile(file, NOTHING.plugins, None).schemas.from_files
                self._installed[directory] = survey(directory, blocks, from_files, self._plugin_files, self.watch)
            lock = lock_version(directory) if has_lock else None
            self._by_directory[directory] = self._shared_profile(file, self.installed(directory).plugins, lock)
        return self._by_directory[directory]

    def default(self) -> Profile:
        """The profile of a directory that has no settings file and no plugins."""
        return self._shared_profile(None, NOTHING.plugins, None)

    def installed(self, directory: Path) -> Installed:
        return self._installed.get(directory, NOTHING)

    def update_plugins(self, directory: Path) -> bool:
        """After an edit of a provider block. Returns whether the directory's plugins, or the notices, have changed."""
        if directory not in self._blocks or self._blocks[directory] == blocks_in(self._sources.folder(directory)):
            return False
        before = self._installed.pop(directory)
        del self._by_directory[directory], self._blocks[directory]
        self.profile(directory)
        return self.installed(directory) != before

    def keep(self, directories: Set[Path]) -> None:
        """Forget the other directories, and stop looking for the files that they might have got."""
        for directory in self._by_directory.keys() - directories:
            for known in (self._by_directory, self._blocks, self._installed):
                known.pop(directory, None)
        places = {place for directory in directories for place in (directory, *directory.parents)}
        places |= {file.parent for file, *_ in self._by_file if file}
        self.watch.keep(lambda path: path.name not in (FILE_NAME, LOCK_NAME) or path.parent in places)

    def settings(self, profile: Profile) -> Settings:
        return self._settings[profile]

    def problems(self, profile: Profile) -> list[Diagnostic]:
        """What is wrong in a profile's settings file and schema files, before rules are applied."""
        found = list(self._settings[profile].problems)
        for problem in profile.schemas.problems:
            start = Position(problem.line - 1, problem.column - 1)
            location = Location(problem.path, start, Position(start.line, start.column + 1))
            found.append(Diagnostic(location, Code.SCHEMA_DECODE.severity, Code.SCHEMA_DECODE, problem.message))
        return found

    def _shared_profile(self, file: Path | None, plugins: frozenset[Plugin], lock: int | None) -> Profile:
        if (file, plugins, lock) not in self._by_file:
            settings = read_settings(file) if file else Settings()
            schemas = self._schemas_in(self._options.schemas + settings.schemas, plugins, _edition(settings))
            protocols = tuple(sorted({plugin.protocol for plugin in plugins if plugin.protocol}))
            profile = Profile(schemas, settings.extensions, settings.dialect, Versions(lock=lock, protocols=protocols))
            self._by_file[file, plugins, lock], self._settings[profile] = profile, settings
        return self._by_file[file, plugins, lock]

    def _schemas_in(self, directories: tuple[Path, ...], plugins: frozenset[Plugin], edition: Edition) -> Schemas:
        if (key := (directories, plugins, edition)) not in self._schemas:
            files = [file for place in filter(self.watch.add, directories) for file in sorted(place.glob("*.json"))]
            files = [file for file in files if not is_litter(file) and self.watch.add(file)]
            self._schemas[key] = Schemas(files, self._options.catalog, plugins, edition)
        return self._schemas[key]


def _edition(settings: Settings) -> Edition:
    """The edition of the catalogue. Only the setting decides it, since several roots may share a profile."""
    releases = decide_release(settings.dialect, Versions()).releases
    if releases.certainly_has(Feature.LATER_CATALOG):
        return Edition.LATER
    return Edition.EITHER if releases.may_have(Feature.LATER_CATALOG) else Edition.AUGUST
