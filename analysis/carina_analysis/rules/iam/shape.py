"""The elements that a statement must and must not have, and the operators of its conditions."""

from collections.abc import Iterator, Mapping

from carina_analysis.rules.iam.documents import Part, plain_key
from carina_analysis.rules.iam.policy_types import TRUST, PolicyType
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code

_NEGATABLE = ("action", "resource", "principal")
_ORDERINGS = ("equals", "not_equals", "less_than", "less_than_equals", "greater_than", "greater_than_equals")
_TESTS = (
    *(f"string_{no}{test}" for test in ("equals", "equals_ignore_case", "like") for no in ("", "not_")),
    *(f"{operand}_{ordering}" for operand in ("numeric", "date") for ordering in _ORDERINGS),
    *("bool", "binary_equals", "ip_address", "not_ip_address"),
    *(f"arn_{no}{test}" for test in ("equals", "like") for no in ("", "not_")),
    "null",
)
OPERATORS = tuple(
    prefix + test + suffix
    for test in _TESTS
    for prefix in ("", "for_all_values_", "for_any_value_")
    for suffix in ("", "_if_exists")
)
_PLAIN_OPERATORS = frozenset(map(plain_key, OPERATORS))


def check_shape(fields: Mapping[str, Part], policy: PolicyType) -> Iterator[Violation]:
    if missing := [name for name in policy.needs if name not in fields and f"not{name}" not in fields]:
        names = " and ".join(f"`{name}`" for name in missing)
        yield Violation(Code.MALFORMED_POLICY, f"each statement of {policy.noun} needs {names}")
    for name in policy.forbids:
        if (found := fields.get(plain_key(name))) and _is_set(found):
            message = f"AWS refuses `{name}` in {policy.noun}"
            yield Violation(Code.MALFORMED_POLICY, message, found.path, on_key=True)
    for name in _NEGATABLE:
        if name in fields and (negated := fields.get(f"not{name}")) and _is_set(fields[name]) and _is_set(negated):
            message = f"AWS refuses a statement that has both `{name}` and `not_{name}`"
            yield Violation(Code.MALFORMED_POLICY, message, negated.path, on_key=True)
    for name in policy.needs:
        if (found := fields.get(name)) and not found.elements():
            yield Violation(Code.MALFORMED_POLICY, f"AWS refuses a statement whose `{name}` is empty", found.path)
    if policy.is_iams and (sid := fields.get("sid")) and sid.text and not (sid.text.isascii() and sid.text.isalnum()):
        yield Violation(Code.MALFORMED_POLICY, "IAM refuses a `sid` with anything but letters and digits", sid.path)
    if policy is TRUST and (principal := fields.get("principal")) and principal.text == "*":
        message = "IAM refuses a bare `*` as the principal of a trust policy; name its kind, such as `aws`"
        yield Violation(Code.MALFORMED_POLICY, message, principal.path)
    # Where `effect` is a word, the provider's schema types the statement, and has judged its operators already.
    if (condition := fields.get("condition")) and "effect" in fields and fields["effect"].text:
        yield from _check_operators(condition)


def _is_set(part: Part) -> bool:
    """Whether an element is certainly there. An unknown one may turn out to be null."""
    return t.NULL not in t.members(v.type_of(part.value)) if isinstance(part.value.data, v.Unknown) else True


def _check_operators(condition: Part) -> Iterator[Violation]:
    for operator, operands in condition.fields().items():
        if operator not in _PLAIN_OPERATORS:
            written = f"`{operands.path[-1]}`"
            message = f"AWS refuses the policy, since IAM has no condition operator {written}"
            yield Violation(Code.MALFORMED_POLICY, message, operands.path, on_key=True, quoted=written)
