"""A statement's resources: that each is an ARN, and that its actions apply to them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from carina_analysis.rules.iam import reference
from carina_analysis.rules.iam.actions import matching_actions
from carina_analysis.rules.iam.arns import arns_of, may_be_same, pieces_of, same_service
from carina_analysis.rules.iam.documents import Part
from carina_analysis.rules.iam.policy_types import PolicyType
from carina_analysis.rules.iam.reference import Arn, ResourceKind
from carina_analysis.rules.iam.wildcards import SEGMENT
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.identified import identifier_of
from carina_analysis.typesystem.identifiers import SOME_ARN, Kind
from carina_analysis.typesystem.payloads import MissingSuffix, TakenIdentifiers

_ALL_OF_A_TYPE = re.compile(r"([\w-]+[:/])?[*:/]*\*")
_MOST_TYPES_SHOWN = 3
_OBJECTS = Arn("s3", f"{SEGMENT}/*", "")
_UNLISTED_ARNS = {
    "cloudformation:createchangeset": Arn("cloudformation", "transform/*"),
    "logs:describeexporttasks": Arn("logs", "log-group::log-stream:"),
    "logs:describeloggroups": Arn("logs", "log-group::log-stream:"),
}
"""AWS checks these actions against ARNs that its reference does not list for them."""


def check_arns(resources: Part, policy: PolicyType) -> Iterator[Violation]:
    for resource in resources.elements():
        text, given = resource.text, identifier_of(resource.value) or identifier_of(pieces_of(resource.value)[0])
        if text and text.startswith(("arn:", "*", "${")):
            continue
        if given and given.kind not in (Kind.ARN, None):
            message = f"expected an ARN or `*`, found {given}; AWS will refuse the policy, or match nothing by it"
            yield Violation(Code.WRONG_KIND, message, resource.path, payload=TakenIdentifiers((SOME_ARN,)))
        elif text is not None and policy.takes_only_arns:
            message = f"AWS refuses `{text}` in {policy.noun}, where a resource is an ARN or `*`"
            yield Violation(Code.MALFORMED_POLICY, message, resource.path, quoted=f"`{text}`")


def check_applicable(actions: Part, resources: Part) -> Iterator[Violation]:
    """Find the resources that no action is about, or else the actions that apply to no resource."""
    named = actions.elements()
    listed = [(action, text) for action in named if (text := action.text) and matching_actions(text)]
    if not listed:
        return
    targets = [(resource, arns_of(resource.value)) for resource in resources.elements()]
    if not any(arns for _, arns in targets):
        return
    idle = [(action, text) for action, text in listed if not any(_applies(text, arns) for _, arns in targets)]
    texts = [text for _, text in listed]
    strays = []
    if len(listed) == len(named) and (example := next(filter(_resource_kinds, texts), None)):
        is_void = len(idle) == len(listed)
        strays = [part for part, arns in targets if arns and (is_void or not _concerns(texts, arns))]
        for resource in strays:
            yield _stray(resource, example, actions)
    if not strays:
        for action, text in idle:
            message = f"`{text}` has no effect on this statement's resources: it applies only to {_targets(text)}"
            yield Violation(
                Code.INAPPLICABLE_ACTION, message, action.path, quoted=f"`{text}`", causes=(resources.path,)
            )


def _stray(resource: Part, example: str, actions: Part) -> Violation:
    message = f"no action of this statement has any effect on this resource: `{example}` applies to {_targets(example)}"
    payload = MissingSuffix("/*") if _wants_objects(example, resource) else None
    if payload:
        message += "; add `/*` for the bucket's objects"
    quoted, causes = f"`{example}`", (actions.path,)
    return Violation(Code.INAPPLICABLE_ACTION, message, resource.path, payload=payload, quoted=quoted, causes=causes)


def _wants_objects(action: str, resource: Part) -> bool:
    """Whether the resource is a bucket, and the action is about objects."""
    is_bucket = all(may_be_same(arn, Arn("s3", SEGMENT, "")) for arn in arns_of(resource.value) or ())
    return is_bucket and any(_OBJECTS in kind.arns for kind in _resource_kinds(action).values())


@lru_cache(maxsize=4096)
def _resource_kinds(pattern: str) -> dict[str, ResourceKind]:
    """The resource types to which any action of a pattern applies."""
    service = reference.service(pattern.partition(":")[0])
    assert service
    return {name: service.resource_types[name] for one in matching_actions(pattern) for name in one.resource_types}


@lru_cache(maxsize=4096)
def _applies(pattern: str, arns: tuple[Arn, ...] | None) -> bool:
    if arns is None:
        return True
    taken = [arn for kind in _resource_kinds(pattern).values() for arn in kind.arns]
    prefix = pattern.partition(":")[0].lower()
    taken += filter(None, (_UNLISTED_ARNS.get(f"{prefix}:{one.name.lower()}") for one in matching_actions(pattern)))
    if any(may_be_same(*pair) for pair in product(arns, taken)):
        return True
    # AWS checks some actions without a resource type against an ARN of their service, which a wide pattern matches.
    own = Arn(prefix, "*")
    is_wide = any(same_service(arn, own) and _ALL_OF_A_TYPE.fullmatch(arn.resource) for arn in arns)
    return is_wide and not all(action.resource_types for action in matching_actions(pattern))


def _concerns(patterns: Sequence[str], arns: tuple[Arn, ...]) -> bool:
    """Whether any of the actions is about the service of a resource. A spare ARN of that service is a common habit."""
    services = {pattern.partition(":")[0].lower() for pattern in patterns}
    services |= {arn.service for pattern in patterns for kind in _resource_kinds(pattern).values() for arn in kind.arns}
    return any(same_service(arn, Arn(service, "*")) for arn, service in product(arns, services))


def _targets(pattern: str) -> str:
    """What an action applies to, in words."""
    names = sorted(_resource_kinds(pattern), key=len)
    if not names:
        return "`*`"
    shown = ", ".join(f"`{name}`" for name in names[:_MOST_TYPES_SHOWN])
    others = " and other" if len(names) > _MOST_TYPES_SHOWN else ""
    return f"{shown}{others} ARNs"
