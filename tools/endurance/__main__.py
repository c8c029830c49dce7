"""Usage: python -m tools.endurance [--edits N] [--seed N] [--push]"""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from tools.endurance.run import endure

_GROWTH = 1.1
"""What memory may grow by after the first fifth of the run, by when the caches have filled."""


@click.command()
@click.option("--edits", default=50_000, show_default=True, type=click.IntRange(1))
@click.option("--checkpoints", default=50, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=0, show_default=True)
@click.option("--pull/--push", default=True, help="Pull diagnostics as VS Code does, or have them pushed.")
def main(edits: int, checkpoints: int, seed: int, pull: bool) -> None:
    """Edit a project at random, and compare what the server shows with a fresh check."""
    directory = Path(tempfile.mkdtemp(prefix="endurance-"))
    print(f"The project and the server's log are in {directory}, which is kept if the run fails.")
    sizes, failed = [], False
    for at in endure(directory, edits, checkpoints, seed, pull):
        line = f"{at.edits} edits, {at.requests} requests answered, {at.findings} findings, {at.megabytes:.1f} MB"
        print(line, *at.faults, sep="\n  ", flush=True)
        sizes.append(at.megabytes)
        failed |= bool(at.faults)
    if failed:
        sys.exit("The run had the faults above.")
    if sizes[-1] > (warm := sizes[checkpoints // 5]) * _GROWTH:
        sys.exit(f"Memory grew from {warm:.1f} MB to {sizes[-1]:.1f} MB.")
    shutil.rmtree(directory)


main()
