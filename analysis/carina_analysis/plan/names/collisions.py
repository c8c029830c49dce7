"""Resources that get the same name, or that Carina cannot tell apart."""

from collections.abc import Iterator

from carina_analysis.plan.inputs import Configuration, Steps
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Notice
from carina_analysis.plan.names.generated import is_named_by_similarity
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.semantics.api import Feature
from carina_analysis.typesystem.declared_identity import declared_identity


def name_collisions(resources: list[Resource]) -> Steps[dict[Resource, Notice]]:
    """An error for each resource that has the name of an earlier one. A provisional name is made unique instead."""
    firsts: dict[tuple[str, str], Resource] = {}
    errors = {}
    for position, resource in enumerate(resources):
        yield
        is_bound = _has_let_name(resource)
        # A `let` name is taken whatever the type.
        type_name = "" if is_bound else resource.declared.type_name
        first = firsts.setdefault((type_name, _compared_name(resource)), resource)
        is_unbound_read = resource.declared.read and not is_bound and (resource.binding or resource.old_name)
        if first is resource or not resource.identity or is_unbound_read:
            continue
        if resource.is_provisional:
            resource.identity += f"_{position}"
        elif is_bound and first.declared.site.unit is not resource.declared.site.unit:
            message = f"this name is already declared at {_place(first)}"
            errors[resource] = notice("config_invalid", message, resource.subject)
        else:
            message = f"this resource gets the same name as {_other(first, resource)}; {_cure(resource)}"
            errors[resource] = notice("identity_collision", message, resource.subject)
    return errors


def check_ambiguity(resources: list[Resource], configuration: Configuration, notices: Notices) -> None:
    """Report anonymous resources of one type and scope that have no identity or create-only value to differ in.

    It stops the plan only if both the release and the type's create-only attributes are certain.
    """
    releases, errors = configuration.releases, []
    if not releases.may_have(Feature.UNAMBIGUOUS_NAMES):
        return
    for first, resource in _ambiguous_pairs(resources):
        message = f"no identity or create-only value tells this resource from {_other(first, resource)}"
        provider = configuration.schemas.provider(resource.address.provider)
        is_exact = provider and provider.is_complete and resource.schema and resource.schema.released
        if is_exact and releases.certainly_has(Feature.UNAMBIGUOUS_NAMES):
            errors.append(notice("identity_collision", f"{message}; {_cure(resource)}", resource.subject))
        else:
            notices.warn("identity_collision", f"{message}, so Carina may refuse; {_cure(resource)}", resource.location)
    if errors:
        raise NoPlanError(*errors)


def _ambiguous_pairs(resources: list[Resource]) -> Iterator[tuple[Resource, Resource]]:
    firsts: dict[object, Resource] = {}
    for resource in resources:
        if not (resource.binding or resource.declared.read) and is_named_by_similarity(resource):
            kind = (resource.declared.type_name, resource.scope.path, resource.declared.directives.provider)
            if (first := firsts.setdefault(kind, resource)) is not resource:
                yield first, resource


def _has_let_name(resource: Resource) -> bool:
    return bool(resource.binding) and resource.declared.naming.binding not in ("", "_")


def _compared_name(resource: Resource) -> str:
    """A declared identity names one thing in the cloud, so it may not recur even in another module instance."""
    if not resource.binding and resource.schema and declared_identity(resource.schema):
        return resource.identity.rpartition(".")[2]
    return resource.identity


def _place(resource: Resource) -> str:
    return f"{resource.location.file}:{resource.location.line}"


def _other(first: Resource, resource: Resource) -> str:
    return "another instance of it" if first.location == resource.location else f"the one at {_place(first)}"


def _cure(resource: Resource) -> str:
    if origin := resource.origin:
        return f"give the `{origin.construct}` at {origin.location.file}:{origin.location.line} a `let`"
    return "give one a name of its own with `let`"
