"""Usage: python -m tools.bench [SCENARIO…]"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from tools.bench import editing, limits, shapes
from tools.bench.projects import write_project, write_repository

_SCENARIOS: dict[str, Callable[[Path], Iterator[str]]] = {
    "1k": lambda root: editing.measure(root, write_project(root, 1_000, 500)),
    "10k": lambda root: editing.measure(root, write_project(root, 10_000, 500)),
    "10k-in-one-file": lambda root: editing.measure(root, write_project(root, 10_000, 10_000)),
    "100k": lambda root: editing.measure(root, write_project(root, 100_000, 500)),
    "300-configurations": lambda root: editing.measure(root, write_repository(root, 300)),
    "limits": limits.measure,
}


def _shape(name: str, scale: int) -> Callable[[Path], Iterator[str]]:
    return lambda root: shapes.measure(root, shapes.SHAPES[name](scale))


_SCENARIOS |= {name: _shape(name, 1) for name in shapes.SHAPES}
_SCENARIOS |= {f"{name}-x10": _shape(name, 10) for name in shapes.SHAPES}


@click.command()
@click.argument("scenarios", nargs=-1, type=click.Choice(list(_SCENARIOS)))
def main(scenarios: tuple[str, ...]) -> None:
    """Time the server and the command line. Pairs are the median and the 95th percentile."""
    for name in scenarios or _SCENARIOS:
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            for line in _SCENARIOS[name](Path(folder).resolve()):
                print(f"  {line}", flush=True)


main()
