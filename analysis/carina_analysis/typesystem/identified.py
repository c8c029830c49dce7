"""Which identifier a value is, and whether an input takes it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import FlowFinding, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import as_text
from carina_analysis.typesystem.identifiers import SOME_ARN, Identifier, Kind, is_taken, show_taken
from carina_analysis.typesystem.messages import at_path
from carina_analysis.typesystem.payloads import TakenIdentifiers
from carina_analysis.typesystem.values import Evidence, Value

_ARN_START = "arn:"
_KINDS_OF_IDENTITIES = {"Arn": Kind.ARN, "Id": Kind.ID}
_NOT_OWNERS = ("sso.Principal", "identitystore.Store")
"""Identities are named after these, though no resource type is."""


def identifier_of(value: Value, inherited: tuple[Evidence, ...] = ()) -> Identifier | None:
    """The identifier that a string is, or that each string of a collection is, if that is known.

    `inherited` is what the value around it says of it.
    """
    evidence = inherited + value.evidence
    for piece in evidence:
        if piece.identifier:
            return piece.identifier
    for piece in evidence:
        if piece.source is v.Source.ANNOTATION and (declared := _declared(piece.type)):
            return declared
    is_arn = isinstance(value.data, v.Text) and not value.secret and value.data.text.startswith(_ARN_START)
    return SOME_ARN if is_arn else None


def _declared(type_: t.Type) -> Identifier | None:
    """The identifier that an annotation such as `aws.iam.Role.Arn` promises."""
    if isinstance(type_, t.List):
        return _declared(type_.element)
    identity = type_.identity if isinstance(type_, t.Str) else None
    if identity is None or identity.provider not in ("aws", "awscc") or identity.kind not in _KINDS_OF_IDENTITIES:
        return None
    owner = ".".join(identity.segments)
    return None if owner in _NOT_OWNERS else Identifier(owner, _KINDS_OF_IDENTITIES[identity.kind])


def shared_identifier(value: Value) -> Identifier | None:
    """The identifier that a value is whichever of its choices is made, and that all the strings in it are."""
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        return _only(map(shared_identifier, v.distinct(data.parts)))
    if isinstance(data, v.Unknown) and data.one_of:
        return _only(map(shared_identifier, data.one_of.choices))
    return identifier_of(value)


def _only(identifiers: Iterable[Identifier | None]) -> Identifier | None:
    distinct = set(identifiers)
    return distinct.pop() if len(distinct) == 1 else None


def interpolated_identifier(parts: Sequence[Value]) -> Identifier | None:
    """The identifier that these parts make together. An ARN or a URL is still one with more text after it."""
    parts = [part for part in parts if part.data != v.Text("")]
    first = shared_identifier(parts[0]) if parts else None
    if first is None or len(parts) == 1:
        return first
    if first.kind not in (Kind.ARN, Kind.URL):
        return None
    if not first.owner:
        return first
    texts = [as_text(part.data) if isinstance(part.data, v.Scalar) and not part.secret else "*" for part in parts[1:]]
    return replace(first, tail=first.tail + "".join(texts))


def wrong_kind(
    given: Identifier | None, takes: tuple[Identifier, ...], sink: t.Type, place: Place
) -> FlowFinding | None:
    """The warning for an identifier that an input does not take."""
    if given is None or is_taken(given, takes):
        return None
    closest = [taken for taken in takes if taken.owner == given.owner] or takes
    message = f"expected {show_taken(closest)}, found {given}; AWS will refuse it, or find nothing by it"
    payload = TakenIdentifiers(takes)
    return FlowFinding(Code.WRONG_KIND, at_path(place.path, message), place, sink, warning=True, payload=payload)
