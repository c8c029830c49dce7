"""Runs AWS's rules on a resource's body, and places each violation on the text that wrote it."""

from msgspec.structs import replace

from carina_analysis.rules.families import FAMILIES
from carina_analysis.rules.violation import Violation
from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.findings import Finding
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.places import locate
from carina_analysis.typesystem.values import Value


def check_aws_rules(ctx: EvalContext, schema: t.ResourceType, body: Value) -> None:
    """Report what AWS will refuse in the checked body of a managed resource."""
    if schema.data_source or ctx.unit.chunk.damaged:
        return
    for family in FAMILIES:
        for violation in family(schema, body):
            _report(ctx, violation, body)


def _report(ctx: EvalContext, violation: Violation, body: Value) -> None:
    found = locate(body, violation.path, on_key=violation.on_key)
    if v.failed(found.value) or _repeats_provider(ctx, violation, found.span):
        return
    slots = [found.value.slot, *(locate(body, cause).value.slot for cause in violation.causes)]
    finding = Finding(
        violation.code,
        violation.message,
        ctx.site(found.span),
        as_warning=True,
        slot=next((slot for slot in slots if slot is not None), None),
        payload=violation.payload,
        quoted=violation.quoted,
    )
    ctx.add(replace(finding, suggestion=violation.suggestion) if found.is_literal else finding)


def _repeats_provider(ctx: EvalContext, violation: Violation, span: v.Span) -> bool:
    """Whether the provider's own schema has refused the same text. Some releases know some of AWS's constraints."""
    if violation.code not in (Code.REFUSED_VALUE, Code.REFUSED_COMBINATION):
        return False
    site = ctx.site(span)
    return any(one.code is Code.CONSTRAINT_VIOLATION and one.site == site for one in ctx.facts.findings)
