"""The families of rules that look at one resource at a time."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from carina_analysis.rules.cidr_sizes import cidr_sizes
from carina_analysis.rules.constraints import broken_constraints
from carina_analysis.rules.iam.policies import check_policies
from carina_analysis.rules.schedules import invalid_schedules
from carina_analysis.rules.table_keys import mismatched_table_keys
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem.types import ResourceType
from carina_analysis.typesystem.values import Value

Family: TypeAlias = Callable[[ResourceType, Value], Iterable[Violation]]
"""Finds the violations in the checked body of a managed resource."""

FAMILIES: tuple[Family, ...] = (
    broken_constraints,
    invalid_schedules,
    mismatched_table_keys,
    cidr_sizes,
    check_policies,
)
