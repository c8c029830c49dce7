"""Working out the fingerprints of a statement's anonymous resources.

A generated name is a hash of some of the resource's values, so equal values are enough to tell that two names collide.
"""

from collections.abc import Hashable, Iterator

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.declared import Declared, DeclaredCall, DeclaredResource
from carina_analysis.semantics.model.fingerprints import Clash, Fingerprint
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.semantics.model.queries import Names, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.declared_identity import declared_identity, value_at
from carina_analysis.typesystem.values import Value


class _UnknowableError(Exception):
    """A part of the name is not known."""


def record_fingerprints(ctx: EvalContext) -> None:
    """Record the fingerprints of what a statement without `let` has declared, and report those that it repeats."""
    facts, releases = ctx.facts, ctx.ask(Releases())
    if ctx.unit.chunk.damaged or any(finding.severity is Severity.ERROR for finding in facts.findings):
        return
    is_nested = isinstance(ctx.unit.node, tree.For | tree.If)
    if is_nested and not releases.may_have(Feature.ANONYMOUS_INSTANCES):
        return
    is_anonymous = not is_nested or releases.certainly_has(Feature.ANONYMOUS_INSTANCES)
    found: dict[Fingerprint, bool] = {}
    for declared in facts.declared:
        for fingerprint, is_certain in _fingerprints(ctx, declared):
            if fingerprint in found:
                message = f"another instance of this loop {fingerprint.problem()}; bind the loop with `let`"
                ctx.report(Code.IDENTITY_COLLISION, ctx.unit.name_span, message, as_warning=not found[fingerprint])
            found[fingerprint] = is_certain and is_anonymous
    if not isinstance(ctx.unit.node, tree.ModuleCall):
        facts.fingerprints = found


def _fingerprints(ctx: EvalContext, declared: Declared) -> Iterator[tuple[Fingerprint, bool]]:
    """Each fingerprint whose values are known, with whether the project's release certainly goes by it."""
    try:
        if isinstance(declared, DeclaredResource) and declared.schema:
            yield from _of_resource(ctx, declared, declared.schema)
        elif isinstance(declared, DeclaredCall):
            arguments = _essence(Value(declared.arguments))
            yield Fingerprint(Clash.SAME_NAME, declared.alias, None, declared.arguments.names, arguments), True
    except _UnknowableError:
        return


def _of_resource(
    ctx: EvalContext, resource: DeclaredResource, schema: t.ResourceType
) -> Iterator[tuple[Fingerprint, bool]]:
    releases, body, instance = ctx.ask(Releases()), resource.body.data, resource.directives.provider
    assert isinstance(body, v.Entries)
    if declared_identity(schema) and not resource.read:
        yield _of_declared_identity(ctx, resource, schema), True
        return
    telling = naming_attributes(ctx, resource)
    if telling == [] and not resource.read and releases.may_have(Feature.UNAMBIGUOUS_NAMES):
        yield Fingerprint(Clash.AMBIGUOUS, schema.name, instance), releases.certainly_has(Feature.UNAMBIGUOUS_NAMES)
    # Where the schema is our guess, only equal bodies are sure to collide.
    names = tuple(sorted(telling or body.names))
    values = tuple(_essence(body.parts[body.names.index(name)]) for name in names)
    yield Fingerprint(Clash.SAME_NAME, schema.name, instance, names, values), True
    if ctx.ask(Names(Namespace.INSTANCE)) and not releases.certainly_has(Feature.LENIENT_VALIDATE):
        yield Fingerprint(Clash.ACROSS_PROVIDERS, schema.name, None, names, values), False


def naming_attributes(ctx: EvalContext, resource: DeclaredResource) -> list[str] | None:
    """The written attributes that would name a resource without `let`; None if its schema is only our guess."""
    provider = ctx.profile.schemas.provider(resource.type_name.partition(".")[0])
    if not (provider and provider.is_complete and resource.schema and resource.schema.released):
        return None
    body, fields = resource.body.data, resource.schema.body.by_name
    assert isinstance(body, v.Entries)
    return [name for name in body.names if (field := fields.get(name)) and (field.create_only or field.names_resource)]


def _of_declared_identity(ctx: EvalContext, resource: DeclaredResource, schema: t.ResourceType) -> Fingerprint:
    """A declared identity names one thing in the cloud, so the provider instance plays no part in it."""
    values: dict[str, Hashable] = {}
    for path, field in declared_identity(schema).items():
        name, value = ".".join(path), value_at(resource.body, path)
        if value is None and field.identity is t.IdentityRole.REQUIRED:
            ctx.report(
                Code.MISSING_ATTRIBUTE, resource.site.span, f"a resource without `let` needs `{name}` for its name"
            )
            raise _UnknowableError
        if value and v.holds_secret(value):
            message = f"`{name}` goes into the name of a resource without `let`, so it must not be a secret"
            ctx.report(Code.IDENTITY_COLLISION, resource.site.span, message, about=value)
        values[name] = value and _essence(value)
    return Fingerprint(Clash.SAME_NAME, schema.name, None, tuple(values), tuple(values.values()))


def _essence(value: Value) -> Hashable:
    """A value as Carina has it at load, without its types and places."""
    data = value.data
    symbol = value.symbol or (data.recipe if isinstance(data, v.Unknown) else None)
    if v.failed(value) or (symbol is None and isinstance(data, v.Unknown)):
        raise _UnknowableError
    if isinstance(symbol, v.Reference):
        return value.secret, symbol.address, symbol.path
    if symbol:
        return value.secret, symbol.operation, tuple(map(_essence, symbol.operands))
    if isinstance(data, v.Entries):
        return value.secret, frozenset((name, _essence(part)) for name, part in data.pairs())
    return value.secret, tuple(map(_essence, data.parts)) if isinstance(data, v.Items) else data
