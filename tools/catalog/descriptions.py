"""Writes the table of descriptions in the form that the product reads, which loads faster than TOML."""

import json
import tomllib
from pathlib import Path

from carina_analysis.providers.purposes import FILE

TABLE = Path(__file__).with_suffix(".toml")


def contents() -> str:
    return json.dumps(tomllib.loads(TABLE.read_text(encoding="utf-8")), indent=0) + "\n"


if __name__ == "__main__":
    FILE.write_text(contents(), encoding="utf-8")
