"""The rules across resources, by the type that they are about."""

from collections import defaultdict
from functools import cache

from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.rules.across import duplicates, providers, ranges, vpcs, zones
from carina_analysis.rules.across.model import Rule
from carina_analysis.rules.iam import trust

PERMITTING = (ranges.SECONDARY_RANGE, vpcs.SHARED_GROUP)
"""The types that make something valid. Where one may be declared unseen, one with an empty body stands in for it."""


@cache
def rules_by_type() -> dict[str, list[Rule]]:
    """A type's name has its provider here, as in `awscc.ec2.Vpc`."""
    tables = (
        providers.RULES, ranges.RULES, vpcs.PARTS, vpcs.RULES, zones.REGION_RULES, zones.SPREAD_RULES,
        duplicates.rules(), trust.RULES,
    )  # fmt: skip
    found = defaultdict(list)
    for table in tables:
        for name, rule in table.items():
            found[name].append(rule)
    return {f"{kind}.{name}": rules for name, rules in found.items() for kind in AWS_PROVIDERS}
