"""The ARNs that a value may be, as far as its text, its interpolations and its references tell."""

import re

from carina_analysis.rules.iam import reference
from carina_analysis.rules.iam.reference import Arn
from carina_analysis.rules.iam.wildcards import SEGMENT, overlap
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.identified import identifier_of
from carina_analysis.typesystem.identifiers import Identifier, Kind
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Value

_POLICY_VARIABLE = re.compile(r"\$\{[^${}]*\}")
_BUCKET_NAME = Identifier("s3.Bucket", Kind.NAME)
_RENAMED = {"codeconnections", "codestar-connections"}
"""AWS's managed policies use the actions of each with the ARNs of the other."""


def pieces_of(value: Value) -> tuple[Value, ...]:
    """The parts of an interpolation that is not known yet, or else the value alone."""
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    if isinstance(recipe, v.Computation) and recipe.operation is Construct.INTERPOLATE:
        return tuple(piece for operand in recipe.operands for piece in pieces_of(operand))
    return (value,)


def arns_of(value: Value) -> tuple[Arn, ...] | None:
    """The patterns of which a value matches at least one, or None if it may be any ARN."""
    if value.secret or v.failed(value):
        return None
    identifier = identifier_of(value)
    if identifier and identifier.owner and identifier.kind in (Kind.ARN, None) and not isinstance(value.data, v.Text):
        owners = reference.index().owners
        arns = owners.get(identifier.owner) or owners.get(identifier.owner.partition(".")[0])
        tail = _POLICY_VARIABLE.sub("*", identifier.tail)
        return tuple(Arn(arn.service, arn.resource + tail, arn.account) for arn in arns) if arns else None
    arn = parse_arn(_POLICY_VARIABLE.sub("*", "".join(map(_pattern, pieces_of(value)))))
    return (arn,) if arn else None


def _pattern(piece: Value) -> str:
    if isinstance(piece.data, v.Text):
        return piece.data.text
    return SEGMENT if identifier_of(piece) == _BUCKET_NAME else "*"


def parse_arn(pattern: str) -> Arn | None:
    match pattern.split(":", 5):
        case ["arn", _, "s3", _, account, resource]:
            return Arn("s3", resource, account)
        case ["arn", _, service, _, _, resource]:
            return Arn(service, resource)
        case ["arn", _, service, _, *_]:
            return Arn(service, "*")
    return None


def same_service(one: Arn, other: Arn) -> bool:
    services = {one.service, other.service}
    return len(services) == 1 or services == _RENAMED or overlap(one.service, other.service)


def may_be_same(one: Arn, other: Arn) -> bool:
    return same_service(one, other) and overlap(one.account, other.account) and overlap(one.resource, other.resource)
