"""Rewrites the embedded catalogue."""

from carina_analysis.providers.archive import DIRECTORY
from carina_analysis.rules.across import duplicates
from carina_analysis.rules.constraint_data import FILE as CONSTRAINTS
from carina_analysis.rules.iam import reference
from tools.catalog import iam
from tools.catalog.archive import write_archive
from tools.catalog.build import archives
from tools.catalog.primary_identifiers import primary_identifiers
from tools.catalog.rules.build import constraints

for name, contents in archives().items():
    write_archive(DIRECTORY / name, contents)
    print(f"{DIRECTORY / name}: {(DIRECTORY / name).stat().st_size:,} bytes")
duplicates.DATA_FILE.write_text(primary_identifiers(), encoding="utf-8", newline="\n")
write_archive(reference.PATH, iam.members())
CONSTRAINTS.write_bytes(constraints())
