"""What AWS's Service Authorization Reference lists: services with their actions, ARN formats and condition keys."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import msgspec

from carina_analysis.providers.archive import Archive

PATH = Path(__file__).parent.with_name("data") / "iam.zip"
_ARCHIVE = Archive(PATH.stem, PATH.parent)
INDEX = "index.json"


class Arn(msgspec.Struct, frozen=True, array_like=True, order=True):
    """A set of ARNs, by the patterns of their service and resource parts. Regions are not compared."""

    service: str
    resource: str
    account: str = "*"
    """It is kept only for S3, where the lack of one tells a bucket from an access point."""


class Action(msgspec.Struct, frozen=True, array_like=True):
    """One action of a service."""

    name: str
    access: str
    """Its access level, such as `Read`, or nothing if that is not known."""
    resource_types: tuple[str, ...]
    """Empty if it applies only to `*`."""


class ResourceKind(msgspec.Struct, frozen=True, array_like=True):
    """One of the resource types of a service."""

    format: str
    """As AWS writes it, with placeholders such as `${BucketName}`."""
    arns: tuple[Arn, ...]


class Service(msgspec.Struct, frozen=True, dict=True):
    """All that has one service prefix."""

    prefix: str
    actions: tuple[Action, ...]
    resource_types: dict[str, ResourceKind]
    condition_keys: dict[str, str]
    """The type of each."""

    @cached_property
    def by_name(self) -> Mapping[str, Action]:
        """The actions by their names in lower case, since IAM ignores case."""
        return {action.name.lower(): action for action in self.actions}


class Index(msgspec.Struct, frozen=True):
    """What is known without reading a service."""

    titles: dict[str, str]
    """The name of each service, by its prefix."""
    owners: dict[str, tuple[Arn, ...]]
    """The ARNs that resources of a type such as `s3.Bucket` have, or those of a whole service such as `s3`."""
    principals: tuple[str, ...]
    """The service principals that are known to exist. AWS publishes no complete list."""
    endpoints: frozenset[str]
    """The first labels of AWS's host names, most of which are service principals too."""
    global_keys: dict[str, str]
    """The type of each condition key that all services share."""


def service_member(prefix: str) -> str:
    return f"services/{prefix}.json"


@cache
def index() -> Index:
    return msgspec.json.decode(_ARCHIVE.read(INDEX), type=Index)


def service(prefix: str) -> Service | None:
    return _read_service(prefix.lower()) if prefix.lower() in index().titles else None


@cache
def _read_service(prefix: str) -> Service:
    return msgspec.json.decode(_ARCHIVE.read(service_member(prefix)), type=Service)
