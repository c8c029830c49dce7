"""Whole programs: two environments that share nested modules and an upstream."""

from random import Random
from typing import NamedTuple

from tools.programs.provider import SCHEMA
from tools.programs.statements import Directory, Interface


class Program(NamedTuple):
    """The files of a project that has no error, by their relative paths."""

    files: dict[str, str]
    roots: tuple[str, ...]
    """The directories that can be planned, each after its upstreams."""
    state_version: int = 21
    """The version of the states that deploying it writes, which decides the release of Carina that plans follow."""


def generate(seed: int, size: int = 5) -> Program:
    """The program of a seed. Each directory has `size` random statements besides those that link it to the others."""
    random = Random(seed)
    inner = _module(random, "inner", [], size)
    outer = _module(random, "outer", [inner.interface], size)
    core = _root(random, "core", [], [], size // 2)
    directories = {"inner": inner, "outer": outer, "core": core}
    for name in ("dev", "prod"):
        modules = [outer.interface, inner.interface][: random.randint(1, 2)]
        directories[name] = _root(random, name, modules, [core.interface], size)
    files = {"carina-ls.toml": 'schemas = ["schemas"]\nextensions = true\n', "schemas/acme.json": SCHEMA}
    for name, directory in directories.items():
        files |= _files(random, name, directory.statements)
    return Program(files, ("core", "dev", "prod"), random.choice([10, 21, 21]))


def _module(random: Random, name: str, modules: list[Interface], size: int) -> Directory:
    directory = Directory(random, f"../{name}")
    directory.add_arguments(4)
    _fill(directory, modules, size)
    directory.add_attributes(3)
    return directory


def _root(random: Random, name: str, modules: list[Interface], upstreams: list[Interface], size: int) -> Directory:
    directory = Directory(random, f"../{name}")
    directory.statements += ["provider acme {}", "let spare = provider acme {}"]
    for upstream in upstreams:
        directory.add_upstream(upstream)
    _fill(directory, modules, size)
    directory.add_exports()
    return directory


def _fill(directory: Directory, modules: list[Interface], size: int) -> None:
    directory.add_lan()
    for number in range(size):
        if number == size // 2:
            for module in modules:
                directory.add_import(module)
        directory.add_any()
    directory.add_external_value()


def _files(random: Random, directory: str, statements: list[str]) -> dict[str, str]:
    """The statements in any order, spread over two files, with some comments."""
    files: dict[str, str] = {}
    for statement in random.sample(statements, len(statements)):
        path = f"{directory}/{random.choice(['main', 'main', 'more'])}.crn"
        files[path] = files.get(path, "") + random.choice(["", "\n", "\n", "# for x in y\n"]) + statement + "\n"
    return files
