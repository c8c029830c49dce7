"""The catalogue against the schemas of the real provider, where those are at hand."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carina_analysis.providers.catalog import Edition
from carina_analysis.providers.coverage import Share, identity_share, resource_types
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem.patterns import pattern_matches
from tests.providers.comparison import differences
from tools.catalog.released import RELEASED

REFERENCE = Path(__file__).parents[3] / "shared" / "schemas" / "awscc.json"
NEWER_PARTITIONS = "|aws-iso|aws-iso-[bef]|aws-eusc"

pytestmark = pytest.mark.skipif(not REFERENCE.exists(), reason="the real provider's schemas are not at hand")


@pytest.fixture(scope="module")
def reference():
    return Schemas([REFERENCE], catalog=False)


def assert_alike(ours, theirs):
    """On strings drawn from either pattern, and on those strings with a part replaced."""
    without_stacked_counts = re.sub(r"(?<=[+*])\{[\d,]+\}", "", theirs)
    matching = st.one_of(st.from_regex(re.compile(one, re.ASCII)) for one in (ours, without_stacked_counts))

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(matching, st.integers(0, 60), st.integers(0, 2), st.text("019afgAZ-:/~.\n", max_size=2))
    def alike(text, at, cut, inserted):
        at %= len(text) + 1
        for one in (text, text[:at] + inserted + text[at + cut :]):
            assert pattern_matches(ours, one) == pattern_matches(theirs, one)

    alike()


def test_every_type_agrees_at_every_depth(reference):
    ours, theirs = Schemas([], catalog=True, edition=Edition.AUGUST).provider("awscc"), reference.provider("awscc")
    assert set(theirs.type_names) == RELEASED
    patterns = set()
    found = [
        difference
        for name in theirs.type_names
        for difference in differences(ours.resource(name, False), theirs.resource(name, False), patterns)
    ]
    assert found == []
    for our_pattern, their_pattern in sorted(patterns):
        if (older := our_pattern.replace(NEWER_PARTITIONS, "")) != their_pattern:
            assert_alike(older, their_pattern)


def test_the_comparison_sees_differences(reference):
    theirs = reference.provider("awscc")
    found = differences(theirs.resource("ec2.Subnet", False), theirs.resource("ec2.Vpc", False), set())
    assert {"awscc.ec2.Vpc.instance_tenancy: missing", "awscc.ec2.Vpc: coexistence is no, not yes"} < set(found)


def test_every_identity_is_in_the_index(reference):
    assert set(reference.identity_names) <= set(Schemas([], catalog=True, edition=Edition.AUGUST).identity_names)


def test_every_pattern_can_be_used(reference):
    assert reference.problems == []


def test_the_share_of_identified_strings(reference):
    coverage = identity_share(resource_types(reference.provider("awscc"), RELEASED))
    assert (coverage.attributes, coverage.fields) == (Share(136, 218), Share(57, 261))
