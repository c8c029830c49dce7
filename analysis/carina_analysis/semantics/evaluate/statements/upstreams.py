"""`upstream_state`: the types of another configuration's exports come from its source, the values from its state."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.strictness import check_literal
from carina_analysis.semantics.evaluate.statements.modules import source_of
from carina_analysis.semantics.model.declared import DeclaredUpstream
from carina_analysis.semantics.model.queries import ExportsAt
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.identified import shared_identifier
from carina_analysis.typesystem.values import Value


def upstream(ctx: EvalContext, node: tree.Upstream, binding: str) -> Value:
    if (found := source_of(ctx, node)) is None:
        return Value(v.Upstream((binding,), None, None))
    check_literal(ctx, Code.INVALID_SOURCE, "source", found[1])
    exports = ctx.ask(ExportsAt(found[0]))
    if exports.problem:
        ctx.report(Code.INVALID_SOURCE, found[1], exports.problem)
    ctx.declare(DeclaredUpstream(ctx.site(found[1]), binding, str(exports.directory)))
    return Value(v.Upstream((binding,), exports.directory, exports.types))


def as_exported(value: Value) -> Value:
    """An export's evidence without its value, which may have changed since the upstream was applied."""
    unknown = v.Unknown(t.Reason.UPSTREAM_STATE)
    if v.failed(value):
        return Value(unknown, (v.Evidence(t.Dynamic(t.Reason.UPSTREAM_SOURCE), v.Source.COMPUTED),))
    evidence = value.evidence
    if not evidence or isinstance(value.data, v.Items | v.Entries):
        evidence += (v.Evidence(_known_type(replace(value, evidence=())), v.Source.COMPUTED, shared_identifier(value)),)
    return Value(unknown, evidence, secret=v.holds_secret(value))


def _known_type(value: Value) -> t.Type:
    """The most that is known of each part's type."""
    data = value.data
    if isinstance(data, v.Items) and data.parts:
        return t.List(t.union_of(map(_known_type, data.parts)))
    if isinstance(data, v.Entries) and data.parts:
        fields = (t.Field(name, _known_type(part), identifies=shared_identifier(part)) for name, part in data.pairs())
        return t.Struct(tuple(fields))
    if isinstance(data, v.Items | v.Entries):
        return t.List(t.ANY) if isinstance(data, v.Items) else t.Map(t.STRING, t.ANY)
    identified = [piece.type for piece in value.evidence if t.identity_of(piece.type)]
    return identified[-1] if identified else v.type_of(value)
