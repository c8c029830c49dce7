"""What the generated name of an anonymous resource is made of.

The name is a hash of some of the resource's values, so equal values are enough to tell that two names collide.
"""

from collections.abc import Hashable

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.declared import DeclaredResource
from carina_analysis.semantics.model.facts import Fingerprint
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Severity
from carina_analysis.typesystem.values import Value


class _UnknowableError(Exception):
    """A part of the name is not known."""


def fingerprint(ctx: EvalContext) -> Fingerprint | None:
    """The fingerprint of the resource that has just been evaluated; None if a part of its name is not known."""
    facts = ctx.facts
    resource = facts.declared[-1] if facts.declared else None
    if not isinstance(resource, DeclaredResource) or resource.schema is None or ctx.unit.chunk.damaged:
        return None
    if any(finding.severity is Severity.ERROR for finding in facts.findings):
        return None
    body, fields = resource.body.data, resource.schema.body.by_name
    assert isinstance(body, v.Entries)
    telling = [
        name for name in body.names if (field := fields.get(name)) and (field.create_only or field.names_resource)
    ]
    # Where the schema is our guess, or the newest Carina has rules of its own, only equal bodies are sure to collide.
    provider = ctx.profile.schemas.provider(resource.type_name.partition(".")[0])
    trusted = (
        telling and provider and provider.is_complete and not ctx.ask(Releases()).certainly_has(Feature.LATER_SYNTAX)
    )
    names = tuple(sorted(telling if trusted else body.names))
    try:
        values = tuple(_essence(body.parts[body.names.index(name)]) for name in names)
    except _UnknowableError:
        return None
    return Fingerprint(resource.type_name, resource.directives.provider, names, values)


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
