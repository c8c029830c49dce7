"""Provider blocks."""

import re

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.literals import body
from carina_analysis.semantics.evaluate.expressions.strictness import check_literal
from carina_analysis.semantics.model.blocks import DEFAULT_TAGS, PLUGIN
from carina_analysis.semantics.model.declared import DeclaredProvider
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import severity_of
from carina_analysis.semantics.model.units import entry_value
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Restriction
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.enums import spelling
from carina_analysis.typesystem.values import Span, Value, detach

_PART = r"(?:0|[1-9][0-9]*|[*xX])"
_COMPARATOR = re.compile(rf"\s*(?:[<>]=?|[=~^])?\s*{_PART}(?:\.{_PART}(?:\.{_PART}(?:-[\w.-]+)?(?:\+[\w.-]+)?)?)?\s*")


def provider(ctx: EvalContext, node: tree.Provider, instance: str | None = None) -> Value:
    """Check and declare a provider block. Carina reports no key that a provider does not declare, so neither do we."""
    written, kind = body(ctx, node.body, span(node.kind)), node.kind.text
    assert isinstance(written.data, v.Entries) and written.written
    settings, keys = dict(written.data.pairs()), dict(zip(written.data.names, written.written.keys, strict=True))
    _check_plugin(ctx, settings, keys, named=instance is not None)
    for name in PLUGIN.by_name:
        if expression := entry_value(node.body, name):
            check_literal(ctx, Code.INVALID_PROVIDER, name, expression)
    schemas = ctx.profile.schemas.provider(kind)
    fields = schemas.settings.by_name if schemas and schemas.settings else {}
    for name, value in settings.items():
        if field := fields.get(name):
            ctx.facts.fields[keys[name]] = field
            settings[name] = ctx.flow(_respelt_region(ctx, value, kind, field.type), field.type).value
            _check_quotes(ctx, value, settings[name], field.type)
        elif name == DEFAULT_TAGS.name:
            ctx.facts.fields[keys[name]] = DEFAULT_TAGS
            ctx.flow(value, DEFAULT_TAGS.type)
        elif name in PLUGIN.by_name:
            ctx.facts.fields[keys[name]] = PLUGIN.by_name[name]
    _check_account(ctx, settings)
    plain = v.entries({name: detach(value) for name, value in settings.items()})
    ctx.declare(DeclaredProvider(ctx.site((node.start, node.kind.end)), kind, instance, plain))
    return Value(v.ProviderInstance(kind))


def _check_plugin(ctx: EvalContext, settings: dict[str, Value], keys: dict[str, Span], named: bool) -> None:
    texts = {
        name: data.text
        for name in PLUGIN.by_name
        if name in settings and isinstance(data := settings[name].data, v.Text)
    }
    if named:
        for name in texts:
            ctx.report(
                Code.INVALID_PROVIDER, keys[name], f"a named instance takes its `{name}` from the default provider"
            )
    elif "version" in texts and "revision" in texts:
        ctx.report(
            Code.INVALID_PROVIDER, max(keys["version"], keys["revision"]), "give `version` or `revision`, not both"
        )
    elif "version" in texts and not all(map(_COMPARATOR.fullmatch, texts["version"].split(","))):
        written = settings["version"].written
        message = "this is no version requirement, like '~0.4' or '>=1.2, <2'"
        ctx.report(Code.INVALID_PROVIDER, written.span if written else keys["version"], message)


def _check_quotes(ctx: EvalContext, written: Value, checked: Value, wanted: t.Type) -> None:
    """Report a member of a closed enum in quotes. Carina does not look at a setting that is computed."""
    if not (written.written and written.written.form is v.Form.QUOTED and isinstance(checked.data, v.Member)):
        return
    if isinstance(wanted, t.Enum) and wanted.values is not None:
        word = f"{wanted.identity}.{spelling(wanted, checked.data.api).rpartition('.')[2]}"
        is_warning = severity_of(Restriction.STRING_AT_ENUM, ctx.ask(Releases())) is not Severity.ERROR
        message = "an enum value takes no quotes"
        ctx.report(Code.QUOTED_ENUM, written.written.span, message, suggestion=word, as_warning=is_warning)


def _respelt_region(ctx: EvalContext, value: Value, kind: str, wanted: t.Type) -> Value:
    """A region with `awscc.Region` respelt, for a provider that has only `aws.Region`. Its examples use both."""
    if kind != "awscc" or str(t.identity_of(wanted)) != "aws.Region":
        return value
    if not isinstance(value.data, v.Word) or not value.data.text.startswith("awscc.Region."):
        return value
    word = value.data.text.replace("awscc.", "aws.", 1)
    if value.written:
        direct = not value.written.name
        ctx.lint(
            Code.REGION_NAMESPACE, value.written.span, f"Carina wants this written `{word}`", word if direct else None
        )
    return replace(value, data=v.Word(word), evidence=())


def _check_account(ctx: EvalContext, settings: dict[str, Value]) -> None:
    allowed, role = (settings.get(name, v.FAILED).data for name in ("allowed_account_ids", "assume_role"))
    arn = role.get("role_arn") if isinstance(role, v.Entries) else None
    if not (arn and isinstance(arn.data, v.Text) and isinstance(allowed, v.Items) and allowed.parts):
        return
    parts = arn.data.text.split(":")
    others = all(isinstance(part.data, v.Text) and [part.data.text] != parts[4:5] for part in allowed.parts)
    if others and len(parts) >= 6 and parts[4].isdigit():
        where = arn.written.span if arn.written else ctx.unit.name_span
        ctx.report(Code.INVALID_PROVIDER, where, "this role's account is not among the `allowed_account_ids`")
