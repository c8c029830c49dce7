"""Reading the settings file, `carina-ls.toml`."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from carina_analysis.semantics.api import Dialect
from carina_analysis.syntax.messages import lookalike_in
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.workspace.files import FileProblem, is_directory, read_text, real
from carina_analysis.workspace.policy import NOT_CHECKED, Rules, cannot_be_silenced
from carina_analysis.workspace.reports import Diagnostic, Location, Position

FILE_NAME = "carina-ls.toml"
_LEVELS = ("off", "hint", "info", "warning", "error")
_KEYS: dict[str, tuple[Any, str]] = {
    "extensions": (bool, "true or false"),
    "schemas": (list[str], "a list of directories"),
    "dialect": (Dialect, '"auto", "2026-08", "0.15" or "latest"'),
    "rules": (dict[str, Any], "a table"),
}


@dataclass(frozen=True)
class Settings:
    """What one settings file says, and what is wrong with it."""

    extensions: bool = False
    schemas: tuple[Path, ...] = ()
    dialect: Dialect = "auto"
    rules: Rules = field(default_factory=dict)
    problems: tuple[Diagnostic, ...] = ()


def read_settings(path: Path) -> Settings:
    """Read a settings file. A setting that is wrong is reported, and keeps its default."""
    return parse_settings(path, *read_text(path))


def parse_settings(path: Path, text: str, problem: FileProblem | None) -> Settings:
    """The settings in a file that has been read."""
    reader = _Reader(path, text)
    if problem:
        reader.complain(0, problem.message)
        return Settings(problems=tuple(reader.problems))
    values = reader.values()
    rules = reader.rules(values.pop("rules", {}))
    schemas = tuple(real(path.parent / name) for name in values.pop("schemas", ()))
    for directory in schemas:
        if not is_directory(directory):
            reader.complain(reader.line_of("schemas"), f"`{directory.name}` in `schemas` is not a directory")
    return Settings(**values, schemas=schemas, rules=rules, problems=tuple(reader.problems))


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        # TOML forbids a form feed and a lone carriage return, but neither is ambiguous.
        self._lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff").replace("\f", " "))
        self.problems: list[Diagnostic] = []

    def values(self) -> dict[str, Any]:
        try:
            written = tomllib.loads("\n".join(self._lines))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            place = re.search(r"at line (\d+)", str(error))
            line = int(place[1]) - 1 if place else len(self._lines) - 1
            self.complain(line, f"this is not TOML: {error}{lookalike_in(self._lines[line])}")
            return {}
        values = {}
        for key, value in written.items():
            if key not in _KEYS:
                self.complain(self.line_of(key), suggesting(f"there is no setting `{key}`", nearest(key, _KEYS)))
                continue
            try:
                values[key] = msgspec.convert(value, _KEYS[key][0])
            except msgspec.ValidationError:
                self.complain(self.line_of(key), f"`{key}` must be {_KEYS[key][1]}")
        return values

    def rules(self, table: dict[str, Any]) -> Rules:
        """The valid entries of `[rules]`."""
        rules: dict[str, Severity | None] = {}
        for code, level in table.items():
            if code not in list(Code):
                self.complain(self.line_of(code), suggesting(f"there is no code `{code}`", nearest(code, Code)))
            elif level not in _LEVELS:
                self.complain(self.line_of(code), f'`{code}` must be "off", "hint", "info", "warning" or "error"')
            elif code in NOT_CHECKED and level != "error":
                self.complain(self.line_of(code), cannot_be_silenced(code))
            else:
                rules[code] = None if level == "off" else Severity(level)
        return rules

    def line_of(self, key: str) -> int:
        """The line on which a key is written. It is searched for, since `tomllib` keeps no positions."""
        written = re.compile(rf"""^[^#]*?(?<![\w-])["']?{re.escape(key)}["']?\s*[=.\]]""")
        return next((number for number, line in enumerate(self._lines) if written.match(line)), 0)

    def complain(self, line: int, message: str) -> None:
        line = min(line, len(self._lines) - 1)
        location = Location(self._path, Position(line, 0), Position(line, len(self._lines[line])))
        self.problems.append(Diagnostic(location, Code.INVALID_SETTING.severity, Code.INVALID_SETTING, message))
