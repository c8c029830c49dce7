"""Checks the laws on one generated program after another, and keeps the project of each failure."""

import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

import click

from carina_analysis.recursion import raise_recursion_limit
from tools.programs.generator import generate
from tools.programs.laws import ANY_TIME, ONCE_DEPLOYED, check
from tools.programs.project import Project


@click.command()
@click.option("--minutes", default=1.0, type=click.FloatRange(min=0), help="How long to run; 0 checks one program.")
@click.option("--seed", default=0, help="The seed of the first program.")
def main(minutes: float, seed: int) -> None:
    """Check the laws on generated programs. The exit status is 1 if one is broken."""
    raise_recursion_limit()
    deadline, counts = time.monotonic() + 60 * minutes, defaultdict[str, Counter[str]](Counter)
    passed = [_passes(seed, counts)]
    while time.monotonic() < deadline:
        passed.append(_passes(seed + len(passed), counts))
    for law, kinds in counts.items():
        print(f"{law}: " + ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())))
    print(f"{len(passed)} programs from seed {seed}, of which {passed.count(False)} failed")
    sys.exit(0 if all(passed) else 1)


def _passes(seed: int, counts: dict[str, Counter[str]]) -> bool:
    """Check one program, before and after it is deployed."""
    directory = Path(tempfile.mkdtemp(prefix=f"carina-program-{seed}-"))
    project = Project.create(directory, generate(seed))
    try:
        for law in ANY_TIME:
            counts[law.__name__] += check(law, project, seed)
        project.deploy()
        for law in (*ANY_TIME, *ONCE_DEPLOYED):
            counts[law.__name__] += check(law, project, ~seed)
    except Exception:
        print(f"Seed {seed} fails. Its project is in {directory}.\n{traceback.format_exc(limit=-2)}", flush=True)
        return False
    shutil.rmtree(directory)
    return True


if __name__ == "__main__":
    main()
