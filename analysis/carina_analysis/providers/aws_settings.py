"""The attributes of an `aws` or `awscc` provider block, which no schema file describes."""

from functools import cache

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identity import Identity

AWS_PROVIDERS = ("aws", "awscc")
NAMING_SETTINGS = ("region",)

_REGIONS_PER_AREA = {
    "af-south": 1, "ap-east": 2, "ap-northeast": 3, "ap-south": 2, "ap-southeast": 7, "ca-central": 1, "ca-west": 1,
    "cn-north": 1, "cn-northwest": 1, "eu-central": 2, "eu-north": 1, "eu-south": 2, "eu-west": 3, "il-central": 1,
    "me-central": 1, "me-south": 1, "mx-central": 1, "sa-east": 1, "us-east": 2, "us-gov-east": 1, "us-gov-west": 1,
    "us-west": 2,
}  # fmt: skip
REGIONS = tuple(f"{area}-{number}" for area, count in _REGIONS_PER_AREA.items() for number in range(1, count + 1))

_ACCOUNTS = t.List(t.STRING, ordered=False)
_ASSUME_ROLE = t.Struct(
    (
        t.Field("role_arn", t.STRING),
        t.Field("session_name", t.STRING, t.Mode.OPTIONAL),
        t.Field("external_id", t.STRING, t.Mode.OPTIONAL),
        t.Field("duration", t.DURATION, t.Mode.OPTIONAL),
    ),
    "AssumeRole",
)


@cache
def aws_settings(namespace: str) -> t.Struct:
    """The attributes of the block, for a provider whose identities start with this namespace."""
    spellings = tuple((code, code.replace("-", "_")) for code in REGIONS)
    region = t.Enum(Identity(namespace, (), "Region"), REGIONS, spellings)
    return t.Struct(
        (
            _setting("region", region, "Where this provider creates and looks up resources."),
            _setting("allowed_account_ids", _ACCOUNTS, "Refuses to run with credentials of any other account."),
            _setting("forbidden_account_ids", _ACCOUNTS, "Refuses to run with credentials of these accounts."),
            _setting("assume_role", _ASSUME_ROLE, "Makes every call as this role, for example in another account."),
        )
    )


def _setting(name: str, type_: t.Type, description: str) -> t.Field:
    return t.Field(name, type_, t.Mode.OPTIONAL, description=description)
