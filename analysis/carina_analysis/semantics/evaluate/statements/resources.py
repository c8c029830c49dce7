"""Resources and data sources."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.lints import check_blocks
from carina_analysis.semantics.evaluate.expressions.literals import body, within_limits
from carina_analysis.semantics.evaluate.expressions.lookup import handle
from carina_analysis.semantics.evaluate.statements.aws_rules import check_aws_rules
from carina_analysis.semantics.evaluate.statements.directives import directives
from carina_analysis.semantics.model.blocks import DIRECTIVES_KEY
from carina_analysis.semantics.model.declared import DeclaredResource, Naming
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Declaring, DefaultTagKeys
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.bodies import flow_body
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.input_rules import reads_tags
from carina_analysis.typesystem.values import Value, detach

_ATTRIBUTE = Rules(schema=True)
_UNRELEASED_ATTRIBUTE = Rules()
"""Quotes pass there: what the catalogue has as an enum may be a string to the provider."""


def resource(ctx: EvalContext, node: tree.Resource, naming: Naming) -> Value:
    """The handle of a resource or data source, whose body is checked and declared."""
    with ctx.in_mode(Mode.RESOURCE_BODY):
        return _resource(ctx, node, naming)


def _resource(ctx: EvalContext, node: tree.Resource, naming: Naming) -> Value:
    found = _schema(ctx, node)
    schema = found if isinstance(found, t.ResourceType) else None
    written = body(ctx, node.body, span(node.type), skip=DIRECTIVES_KEY)
    if v.failed(within_limits(ctx, node.type, written)):
        written = Value(v.entries({}), written=v.Written(span(node.type)))
        found, schema = t.Reason.ERROR, None
    if isinstance(found, t.ResourceType):
        rules = ctx.rules(_ATTRIBUTE if found.released else _UNRELEASED_ATTRIBUTE)
        if not node.read and reads_tags(found.body):
            rules = replace(rules, default_tags=_default_tags(ctx, node))
        checked = ctx.record(flow_body(written, found, rules))
        ctx.facts.types[span(node.type)] = t.Handle(found)
        if not ctx.expanding:
            check_blocks(ctx, node, found)
        written = checked.value
        check_aws_rules(ctx, found, written)
    else:
        _flow_untyped(ctx, written, found)
    chosen = directives(ctx, node, written, schema)
    attributes = _plain(written)
    assert isinstance(attributes.data, v.Entries)
    ctx.declare(DeclaredResource(ctx.site(node.type), naming, node.type.text, schema, node.read, attributes, chosen), 1)
    table = None if ctx.unit.chunk.damaged else attributes.data
    stored = _stored_row(schema, attributes.data) if schema and table and not node.read else None
    made = v.ResourceHandle((naming.instance,), node.type.text, schema, node.read, table, stored)
    return handle(made, found) if isinstance(found, t.Reason) else handle(made)


def _default_tags(ctx: EvalContext, node: tree.Resource) -> tuple[str, ...]:
    """The keys of the tags that the resource's provider adds."""
    provider = node.type.text.partition(".")[0]
    return tuple(key for kind, key in ctx.ask(DefaultTagKeys()) if kind == provider)


def _schema(ctx: EvalContext, node: tree.Resource) -> t.ResourceType | t.Reason:
    """The schema of a resource's type, or why there is none."""
    kind, _, name = node.type.text.partition(".")
    provider = ctx.profile.schemas.provider(kind)
    if provider is None:
        return t.Reason.NO_SCHEMA
    if schema := provider.resource(name, node.read):
        if not schema.released:
            message = (
                f"the `{kind}` provider that the catalogue follows has no `{name}`, so AWS's schema is used for it"
            )
            _note_unreleased(ctx, node, message)
        return schema
    if provider.resource(name, not node.read):
        advice = (
            "is a managed resource, so it cannot be `read`" if node.read else "is a data source, so it needs `read`"
        )
        ctx.report(Code.WRONG_RESOURCE_KIND, node.type, f"`{node.type.text}` {advice}")
    elif name in provider.type_names:
        return t.Reason.BAD_SCHEMA
    else:
        near = nearest(name, provider.type_names)
        if not (near or provider.is_complete):
            message = f"{provider.source} has no `{name}`, so this is unchecked, and needs a provider that has it"
            _note_unreleased(ctx, node, message)
            return t.Reason.NO_SCHEMA
        message = f"`{kind}` has no type `{name}` in {provider.source}"
        ctx.report(Code.UNKNOWN_RESOURCE_TYPE, node.type, message, suggestion=near and f"{kind}.{near}")
    return t.Reason.ERROR


def _note_unreleased(ctx: EvalContext, node: tree.Resource, message: str) -> None:
    """Say that a type is unreleased, but only at the directory's first resource of that type."""
    is_first_unit = ctx.ask(Declaring(NameKey(Namespace.RESOURCE_TYPE, node.type.text))) is ctx.unit
    if is_first_unit and not any(finding.message == message for finding in ctx.facts.findings):
        ctx.lint(Code.UNRELEASED_TYPE, span(node.type), message)


def _flow_untyped(ctx: EvalContext, written: Value, reason: t.Reason) -> None:
    assert isinstance(written.data, v.Entries)
    for part in written.data.parts:
        ctx.flow(part, t.Dynamic(reason))


def _plain(value: Value) -> Value:
    """Detached, and with a bare reference for each resource in it, so that handles never nest."""
    data = value.data
    if isinstance(data, v.Text):
        return replace(value, written=None)
    if isinstance(data, (v.Items, v.Entries)):
        if value.written and value.written.reused and value.written.reused.detached.data is data:
            return value.written.reused.once(_plain)
        return replace(value, data=replace(data, parts=tuple(map(_plain, data.parts))), written=None)
    if isinstance(data, v.Entity):
        address = data.address if isinstance(data, v.ResourceHandle | v.ModuleInstance | v.Upstream) else None
        unknown = v.Unknown(t.Reason.ERROR, v.Reference(address, ()) if address else None)
        return replace(v.FAILED, data=unknown, mentions=frozenset([address] if address else ()))
    return detach(value)


def _stored_row(schema: t.ResourceType, attributes: v.Entries) -> v.StoredRow:
    fields = schema.body.by_name
    fixed = ((fields[name], part) for name, part in attributes.pairs() if name in fields and fields[name].create_only)
    known = [(field, Value(part.data)) for field, part in fixed if not (v.first_unknown(part) or v.failed(part))]
    return v.StoredRow(schema.name, tuple(known))
