"""Which settings and schemas hold for a directory."""

from dataclasses import dataclass
from pathlib import Path

from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.codes import SEVERITIES
from carina_analysis.semantics.queries import Context
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.settings import FILE_NAME, Settings, read_settings
from carina_analysis.workspace.watching import Watch


@dataclass(frozen=True)
class Options:
    schemas: tuple[Path, ...] = ()
    """Directories of `<provider>.json`, which come before those of the settings."""
    catalog: bool = True


class Profiles:
    """All directories under one settings file share one context."""

    def __init__(self, options: Options) -> None:
        self.watch = Watch()
        self._options = options
        self._by_directory: dict[Path, Context] = {}
        self._by_file: dict[Path | None, Context] = {}
        self._settings: dict[Context, Settings] = {}
        self._schemas: dict[tuple[Path, ...], Schemas] = {}

    def context(self, directory: Path) -> Context:
        if directory not in self._by_directory:
            candidates = (place / FILE_NAME for place in (directory, *directory.parents))
            self._by_directory[directory] = self._context(next(filter(self.watch.add, candidates), None))
        return self._by_directory[directory]

    def settings(self, context: Context) -> Settings:
        return self._settings[context]

    def problems(self, context: Context) -> list[Diagnostic]:
        """In the settings file and the schema files."""
        found = list(self._settings[context].problems)
        for problem in context.schemas.problems:
            start = Position(problem.line - 1, problem.column - 1)
            location = Location(problem.path, start, Position(start.line, start.column + 1))
            found.append(Diagnostic(location, SEVERITIES["schema-decode"], "schema-decode", problem.message))
        return found

    def _context(self, file: Path | None) -> Context:
        if file not in self._by_file:
            settings = read_settings(file) if file else Settings()
            context = Context(
                self._schemas_in(self._options.schemas + settings.schemas), settings.extensions, settings.dialect
            )
            self._by_file[file], self._settings[context] = context, settings
        return self._by_file[file]

    def _schemas_in(self, directories: tuple[Path, ...]) -> Schemas:
        if directories not in self._schemas:
            files = [file for place in filter(self.watch.add, directories) for file in sorted(place.glob("*.json"))]
            self._schemas[directories] = Schemas(list(filter(self.watch.add, files)), self._options.catalog)
        return self._schemas[directories]
