"""Rewrites the embedded catalogue."""

from carina_analysis.providers.archive import DIRECTORY
from tools.catalog.archive import write_archive
from tools.catalog.build import archives

for name, contents in archives().items():
    write_archive(DIRECTORY / name, contents)
    print(f"{DIRECTORY / name}: {(DIRECTORY / name).stat().st_size:,} bytes")
