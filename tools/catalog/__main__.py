"""Rewrites the embedded catalogue."""

from carina_analysis.providers.catalog import DIRECTORY
from tools.catalog.archive import members, write_archive
from tools.catalog.awscc import awscc_resources
from tools.catalog.released import RELEASED

resources = awscc_resources(RELEASED)
path = DIRECTORY / "awscc.zip"
write_archive(path, members(resources))
print(f"{path}: {len(resources)} types, {path.stat().st_size:,} bytes")
