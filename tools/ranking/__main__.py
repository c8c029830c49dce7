"""Usage: python -m tools.ranking DIRECTORY"""

from pathlib import Path
from random import Random

import click

from tools.ranking.measure import Place, Result, measure


@click.command()
@click.argument("directory", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--seed", default=0, help="Decides the order of the configurations and the references taken from each.")
@click.option("--skip", default=0, help="How many configurations to pass over, so that two samples share none.")
@click.option("--count", default=200, help="How many configurations to take.")
@click.option("--each", default=5, help="The most references to take from one configuration.")
@click.option("--misses", is_flag=True, help="List the references that did not come first.")
def main(directory: Path, seed: int, skip: int, count: int, each: int, misses: bool) -> None:
    """Blank references in the configurations below DIRECTORY, and report how high completion ranks them."""
    configurations = sorted({path.parent for path in directory.rglob("*.crn")})
    Random(seed).shuffle(configurations)
    results = [result for one in configurations[skip : skip + count] for result in measure(one, each, seed)]
    if not results:
        raise click.ClickException(f"The sample of {directory} has no references.")
    if misses:
        for result in results:
            if not result.is_within(1):
                print(_miss(result))
    for place in Place:
        if among := [result for result in results if result.reference.place is place]:
            print(_summary(place, among))
    print(_summary("in all", results))


def _miss(result: Result) -> str:
    path, start, text, _ = result.reference
    before = path.read_text(encoding="utf-8")[:start].splitlines()
    return f"{path}:{len(before)}: {before[-1].strip()} {text} lost to {', '.join(result.labels[:3])}"


def _summary(title: str, results: list[Result]) -> str:
    first, early = (sum(result.is_within(count) for result in results) / len(results) for count in (1, 3))
    return f"{title:20} {len(results):5} references, {first:4.0%} first, {early:4.0%} in the first three"


if __name__ == "__main__":
    main()
