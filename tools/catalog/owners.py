"""Which outputs of an unreleased type are its own ARN and id, and so what identities those have."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from tools.catalog.cloudformation import Schema, resolved
from tools.catalog.names import snake_case, type_name

Kind: TypeAlias = Literal["Arn", "Id"]

SAME_AS = {
    "dynamodb.GlobalTable": "dynamodb.Table",
    "ec2.TransitGatewayConnect": "ec2.TransitGatewayAttachment",
    "ec2.TransitGatewayPeeringAttachment": "ec2.TransitGatewayAttachment",
    "ec2.TransitGatewayVpcAttachment": "ec2.TransitGatewayAttachment",
    "iam.ManagedPolicy": "iam.Policy",
    "iam.ServiceLinkedRole": "iam.Role",
    "kms.ReplicaKey": "kms.Key",
    "lambda.Alias": "lambda.Function",
    "lambda.Version": "lambda.Function",
    "workspacesinstances.Volume": "ec2.Volume",
}
"""Types whose ids and ARNs go wherever another's do."""
_BY_HAND = {
    "certificatemanager.Certificate": {"Id": "certificatemanager.Certificate.Arn"},
    "identitystore.User": {"UserId": "sso.Principal.Id"},
    "lambda.Version": {"FunctionArn": "lambda.Function.Arn"},
    "secretsmanager.Secret": {"Id": "secretsmanager.Secret.Arn"},
}


class Own(NamedTuple):
    """An output that is its resource's own ARN or id."""

    key: str
    kind: Kind
    identity: str
    """Without the provider."""
    pattern: str | None


class Owners:
    """The own ARNs and ids of all unreleased types."""

    def __init__(self, schemas: Iterable[Schema]) -> None:
        self._own = {type_name(schema["typeName"]): list(_own(schema)) for schema in schemas}
        self._by_service: dict[str, dict[str, list[Own]]] = {}
        for name, own in self._own.items():
            service, _, resource = name.partition(".")
            self._by_service.setdefault(service, {})[snake_case(resource)] = own

    def output(self, type_name: str, key: str) -> Own | None:
        return next((own for own in self._own[type_name] if own.key == key), None)

    def named(self, service: str, noun: str) -> list[Own]:
        """The outputs of the service's type with this name, in snake_case."""
        return self._by_service[service].get(noun, [])

    def akin(self, service: str, noun: str, key: str) -> list[Own]:
        """The outputs that may stand in for that type's: of its variants, or else spelt like the property."""
        variant = re.compile(rf"(.+_)?{noun}(_version|_alias|_v\d)?")
        return [
            one
            for name, own in self._by_service[service].items()
            for one in own
            if variant.fullmatch(name) or snake_case(one.key) == snake_case(key)
        ]


def split_name(key: str) -> tuple[str, Kind | None]:
    """`SubnetIds` is `subnet` and `Id`."""
    found = re.fullmatch(r"(?:(.*)_)?(arn|id)s?", snake_case(re.sub("(ARN|ID)s$", r"\1", key)))
    if not found:
        return snake_case(key), None
    return found[1] or "", "Arn" if found[2] == "arn" else "Id"


def _own(resource: Schema) -> Iterator[Own]:
    name = type_name(resource["typeName"])
    noun, by_hand = snake_case(name.partition(".")[2]), _BY_HAND.get(name, {})
    outputs = {
        key: schema
        for key in sorted(resource["properties"])
        if f"/properties/{key}" in resource.get("readOnlyProperties", ())
        and (schema := resolved(resource["properties"][key], resource)).get("type") == "string"
    }
    has_arn = any(split_name(key)[1] == "Arn" for key in outputs)
    for key, schema in outputs.items():
        stem, kind = split_name(key)
        if key in by_hand:
            yield Own(key, "Arn" if by_hand[key].endswith("Arn") else "Id", by_hand[key], None)
        elif kind and _is_own(stem, noun, resource.get("primaryIdentifier") == [f"/properties/{key}"]):
            # An id is often an ARN or a name in disguise, most of all a bare `Id` with no ARN beside it.
            about = f"{schema.get('pattern', '')} {schema.get('description', '')}"
            is_id = not re.search(r"(?i)\barn\b|\bname\b", about) and (stem or has_arn or name.startswith("ec2."))
            if kind == "Arn" or is_id:
                yield Own(key, kind, f"{SAME_AS.get(name, name)}.{kind}", schema.get("pattern"))


def _is_own(stem: str, noun: str, is_primary: bool) -> bool:
    """`Arn` and `ScheduleGroupArn` are a schedule group's own, and `GroupArn` is if it is what identifies one."""
    return stem.replace("_", "") in ("", noun.replace("_", "")) or (is_primary and noun.endswith(f"_{stem}"))
