"""The IAM policy document, which CloudFormation leaves as untyped JSON."""

from carina_analysis.providers import wire
from carina_analysis.rules.iam.shape import OPERATORS
from tools.catalog.names import snake_case
from tools.catalog.nodes import BOOL, STRING, Node, enum, union

_NAMESPACE = "aws.iam.PolicyDocument"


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
_OPERATOR = wire.ClosedEnum(OPERATORS, "ConditionOperator", f"{_NAMESPACE}.Statement.Condition")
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
