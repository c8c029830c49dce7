"""The options that every command takes."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import click

from carina_analysis.workspace.workspace import Options


def schema_options(run: Callable[..., int]) -> Callable[..., int]:
    """Adds `--schemas`, `--no-catalog` and `--no-plugins`, which reach the command as its parameter `options`."""

    @click.option(
        "--schemas",
        multiple=True,
        metavar="DIR",
        type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
        help="A directory of <provider>.json schema files. May be repeated.",
    )
    @click.option("--no-catalog", is_flag=True, help="Do without the embedded schemas.")
    @click.option("--no-plugins", is_flag=True, help="Do not run the provider plugins that `carina init` installed.")
    @wraps(run)
    def with_options(schemas: tuple[Path, ...], no_catalog: bool, no_plugins: bool, **others: object) -> int:
        return run(options=Options(schemas=schemas, catalog=not no_catalog, plugins=not no_plugins), **others)

    return with_options
