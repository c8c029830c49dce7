"""The contents of every archive of the catalogue."""

import msgspec

from carina_analysis.providers.catalog import PAGES
from tools.catalog.archive import members
from tools.catalog.aws.resources import aws_pages, aws_resources
from tools.catalog.awscc import released_resources, unreleased_resources


def archives() -> dict[str, dict[str, bytes]]:
    return {
        "aws.zip": members(aws_resources()) | {PAGES: msgspec.json.encode(aws_pages())},
        "awscc.zip": members(released_resources()),
        "awscc-unreleased.zip": members(unreleased_resources(), list_enums=False),
    }
