import json
import re
from collections import defaultdict

import pytest

from carina_analysis.providers.archive import DIRECTORY, Archive
from carina_analysis.providers.catalog import Edition, catalog_of
from carina_analysis.providers.coverage import resource_types
from carina_analysis.providers.purposes import ABOUT, FILE, purpose, table_name
from tools.catalog.descriptions import contents

TABLE = json.loads(contents())


@pytest.fixture(scope="module")
def released():
    """Every edition of every released type of both providers."""
    names = defaultdict(set)
    for path in DIRECTORY.glob("aws*.zip"):
        if "unreleased" not in path.stem:
            names[path.stem.partition("-")[0]].update(Archive(path.stem).kinds)
    found = [
        resource
        for provider, its_names in names.items()
        for edition in Edition
        for resource in resource_types(catalog_of(provider, edition), its_names)
    ]
    return [resource for resource in found if resource.released]


def test_the_shipped_file_is_current():
    assert FILE.read_text(encoding="utf-8") == contents(), "run python -m tools.catalog.descriptions"


def test_every_released_type_and_attribute_has_a_line_and_nothing_else_has(released):
    wanted = {(table_name(resource), name) for resource in released for name in (ABOUT, *resource.body.by_name)}
    assert {(type_name, name) for type_name, lines in TABLE.items() for name in lines} == wanted


def test_a_line_mentions_only_attributes_that_its_type_has(released):
    missing = {
        (resource.name, name, word)
        for resource in released
        for name in (ABOUT, *resource.body.by_name)
        for word in re.findall("`([a-z][a-z0-9_]*)`", purpose(resource, name))
        if word not in resource.body.by_name
    }
    assert missing == set()


def test_a_line_is_short_and_whole():
    lines = [line for lines in TABLE.values() for line in lines.values()]
    assert [line for line in lines if len(line) > 140 or not line.endswith(".") or line.count("`") % 2] == []
