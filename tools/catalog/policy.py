"""The IAM policy document, which CloudFormation leaves as untyped JSON."""

from carina_analysis.providers import wire
from tools.catalog.names import snake_case
from tools.catalog.nodes import BOOL, STRING, Node, enum, union

_NAMESPACE = "aws.iam.PolicyDocument"
_COMPARISONS = ("equals", "not_equals", "less_than", "less_than_equals", "greater_than", "greater_than_equals")
_OPERATORS = (
    *(f"string_{no}{test}" for test in ("equals", "equals_ignore_case", "like") for no in ("", "not_")),
    *(f"{operand}_{comparison}" for operand in ("numeric", "date") for comparison in _COMPARISONS),
    *("bool", "binary_equals", "ip_address", "not_ip_address"),
    *(f"arn_{no}{test}" for test in ("equals", "like") for no in ("", "not_")),
    "null",
)
_QUALIFIED_OPERATORS = tuple(
    prefix + operator + suffix
    for operator in _OPERATORS
    for prefix in ("", "for_all_values_", "for_any_value_")
    for suffix in ("", "_if_exists")
)


def _fields(block_name: str | None = None, /, **types: Node) -> list[object]:
    return [
        wire.Field(snake_case(name), required=False, field_type=type_, block_name=block_name, provider_name=name)
        for name, type_ in types.items()
    ]


_STRINGS = union(STRING, wire.List(STRING))
_PRINCIPAL = union(
    wire.Struct("Principal", _fields(Service=_STRINGS, AWS=_STRINGS, Federated=_STRINGS, CanonicalUser=_STRINGS)),
    STRING,
)
_OPERATOR = wire.ClosedEnum(_QUALIFIED_OPERATORS, "ConditionOperator", f"{_NAMESPACE}.Statement.Condition")
_SCALARS = (STRING, wire.Scalar(type="Int"), wire.Scalar(type="Float"), BOOL)


def _statement(compared: Node) -> wire.Struct:
    """`compared` is the type of what a condition compares with."""
    fields = _fields(
        Sid=STRING,
        Effect=enum(f"{_NAMESPACE}.Statement", "Effect", ("Allow", "Deny")),
        Action=_STRINGS,
        NotAction=_STRINGS,
        Resource=_STRINGS,
        NotResource=_STRINGS,
        Principal=_PRINCIPAL,
        NotPrincipal=_PRINCIPAL,
        Condition=wire.Map(_OPERATOR, wire.Map(STRING, compared)),
    )
    return wire.Struct("Statement", fields)


def _document(statements: Node) -> wire.Struct:
    heading = _fields(Version=enum(_NAMESPACE, "Version", ("2012-10-17", "2008-10-17")), Id=STRING)
    return wire.Struct("PolicyDocument", heading + _fields("statement", Statement=statements))


_STATEMENT = _statement(union(_STRINGS, *_SCALARS[1:], wire.List(union(*_SCALARS))))
POLICY_DOCUMENT = _document(union(wire.List(_STATEMENT), _STATEMENT))
AUGUST_POLICY_DOCUMENT = _document(wire.List(_statement(_STRINGS)))
"""It takes no single statement without a list, and its conditions compare only with strings."""
