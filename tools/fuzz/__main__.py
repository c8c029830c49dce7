"""Usage: python -m tools.fuzz LAW CORPUS [libFuzzer's flags]

A run goes on past a broken law. The shortest input for each place that fails is kept in CORPUS.findings.
"""

import sys
import traceback
from pathlib import Path
from random import Random

import atheris

from tools.fuzz.mutations import mutate_json, mutate_source

with atheris.instrument_imports(include=["carina_analysis"]):
    from carina_analysis.recursion import raise_recursion_limit
    from tools.fuzz.laws import LAWS

if len(sys.argv) < 3 or sys.argv[1] not in LAWS:
    sys.exit(f"{__doc__}\nLAW is one of {', '.join(LAWS)}.")
name, corpus, *flags = sys.argv[1:]
findings = Path(f"{Path(corpus)}.findings")


def run(data: bytes) -> None:
    try:
        LAWS[name](data)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        kept = findings / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if not kept.exists() or len(data) < kept.stat().st_size:
            kept.write_bytes(data)
            print(f"FINDING {kept}", file=sys.stderr)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    generator = Random(seed)
    if generator.random() < 0.4:
        return bytes(atheris.Mutate(data, max_size))
    return (mutate_json if name in ("state", "schema") else mutate_source)(data, generator)[:max_size]


for directory in (Path(corpus), findings):
    directory.mkdir(parents=True, exist_ok=True)
raise_recursion_limit()
defaults = ["-max_total_time=600", "-timeout=60", "-print_final_stats=1", f"-artifact_prefix={findings}/"]
atheris.Setup([sys.argv[0], corpus, *defaults, *flags], run, custom_mutator=mutate)
atheris.Fuzz()
