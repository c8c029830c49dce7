"""`carina-ls schema`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click

from carina_analysis.ide import descriptions
from carina_analysis.ide.markup import Markup
from carina_analysis.providers.coverage import Share, identity_share, resource_types
from carina_analysis.providers.schemas import ProviderSchemas, Schemas
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.display import show_type
from carina_analysis.workspace.files import CannotRun, real
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.options import schema_options
from carina_server.cli.status import Status
from carina_server.cli.terminal import printable


@click.group("schema")
def command() -> None:
    """Look at the schemas that hold in the current directory."""


@command.command("list")
@click.argument("prefix", default="")
@schema_options
def list_types(prefix: str, options: Options) -> int:
    """List the types and where each comes from. PREFIX is a provider or a service, like `awscc.ec2`."""
    rows = [
        (resource.name, "data source" if resource.data_source else "managed", _origin(resource))
        for provider, names in _chosen(_schemas(options), prefix)
        for resource in resource_types(provider, names)
    ]
    _print_table(rows)
    return Status.FINE


@command.command("show")
@click.argument("name")
@schema_options
def show(name: str, options: Options) -> int:
    """Show a resource type with its structs and enums, or an identity like `aws.ec2.Vpc.Id`."""
    schemas = _schemas(options)
    kind, _, rest = name.partition(".")
    provider = schemas.provider(kind)
    if resources := provider and resource_types(provider, [rest]):
        markups = [markup for resource in resources for markup in _described(resource)]
    elif identity := schemas.identity(name):
        markups = [Markup().code(name).extend(descriptions.type_details(identity, exact=True))]
    else:
        known = [f"{one.name}.{each}" for one in _providers(schemas) for each in one.type_names]
        raise CannotRun(suggesting(f"there is no type `{name}`", nearest(name, [*known, *schemas.identity_names])))
    for line in "\n\n".join(markup.plain for markup in markups).split("\n"):
        print(printable(line))
    return Status.FINE


@command.command("coverage")
@click.argument("prefix", default="")
@schema_options
def coverage(prefix: str, options: Options) -> int:
    """Show the share of strings that carry an identity, per service and provider."""
    rows = [("", "types", "attributes", "struct fields", "named id or arn")]
    for provider, names in _chosen(_schemas(options), prefix):
        resources = resource_types(provider, names)
        services = groupby(resources, key=lambda resource: resource.name.rpartition(".")[0])
        rows += [_coverage_row(service, list(members)) for service, members in services if service != provider.name]
        if not all(resource.released for resource in resources) and any(one.released for one in resources):
            for label, released in (("released", True), ("unreleased", False)):
                part = [resource for resource in resources if resource.released is released]
                rows.append(_coverage_row(f"{provider.name}, {label}", part))
        rows.append(_coverage_row(f"{provider.name}, total", resources))
    _print_table(rows)
    return Status.FINE


def _schemas(options: Options) -> Schemas:
    profiles = Workspace(options).profiles
    profile = profiles.profile(real(Path()))
    for problem in profiles.problems(profile):
        click.echo(printable(f"carina-ls: {problem.location.path}: {problem.message}"), err=True)
    return profile.schemas


def _providers(schemas: Schemas) -> list[ProviderSchemas]:
    return [provider for name in schemas.providers if (provider := schemas.provider(name))]


def _chosen(schemas: Schemas, prefix: str) -> list[tuple[ProviderSchemas, list[str]]]:
    start = f"{prefix.rstrip('.')}." if prefix else ""
    chosen = [
        (provider, names)
        for provider in _providers(schemas)
        if (names := sorted(name for name in provider.type_names if f"{provider.name}.{name}.".startswith(start)))
    ]
    if not chosen:
        raise CannotRun(f"no type's name starts with `{start}`" if prefix else "there are no schemas")
    return chosen


def _origin(resource: t.ResourceType) -> str:
    return resource.source if resource.released else f"{resource.source}, unreleased"


def _described(resource: t.ResourceType) -> Iterator[Markup]:
    heading = f"{'read ' * resource.data_source}{resource.name}{'' if resource.released else ' (unreleased)'}"
    yield Markup().code(heading).extend(descriptions.resource_type(resource, exact=True))
    _, *inside = t.nested_types(resource.body)
    for type_ in inside:
        if isinstance(type_, t.Struct | t.Enum) and (details := descriptions.type_details(type_, exact=True).plain):
            yield Markup().code(f"{show_type(type_)}:", *(f"  {line}" for line in details.split("\n")))


def _coverage_row(label: str, resources: Sequence[t.ResourceType]) -> tuple[str, str, str, str, str]:
    attributes, fields, references = map(_shown, identity_share(resources))
    return label, str(len(resources)), attributes, fields, references


def _shown(share: Share) -> str:
    return f"{share.identified}/{share.strings} ({share.identified / share.strings:.0%})" if share.strings else "-"


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()))
