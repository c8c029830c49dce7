"""`upstream_state`: the types of another configuration's exports come from its source, the values from its state."""

from msgspec.structs import replace

from carina_analysis.semantics.expressions.walk import Walk
from carina_analysis.semantics.model.declared import DeclaredUpstream
from carina_analysis.semantics.model.queries import ExportsAt
from carina_analysis.semantics.model.things import Upstream
from carina_analysis.semantics.statements.modules import source_of
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Raw


def upstream(walk: Walk, node: tree.Upstream, binding: str) -> Raw:
    if (found := source_of(walk, node)) is None:
        return Raw(Upstream((binding,), None, None))
    exports = walk.ask(ExportsAt(found[0]))
    if exports.problem:
        walk.report("invalid-source", found[1], exports.problem)
    walk.declare(DeclaredUpstream(walk.site(found[1]), binding, str(exports.directory)))
    return Raw(Upstream((binding,), exports.directory, exports.types))


def as_exported(value: Raw) -> Raw:
    """An export's facts without its value, which may have changed since the upstream was applied."""
    unknown = v.Unknown(t.Reason.UPSTREAM_STATE)
    if v.failed(value):
        return Raw(unknown, (v.Fact(t.Dynamic(t.Reason.UPSTREAM_SOURCE), v.Source.COMPUTED),))
    facts = value.facts
    if not facts or isinstance(value.data, v.Items | v.Entries):
        facts += (v.Fact(_evidence(replace(value, facts=())), v.Source.COMPUTED),)
    return Raw(unknown, facts, secret=v.holds_secret(value))


def _evidence(value: Raw) -> t.Type:
    """The most that is known of each part's type."""
    data = value.data
    if isinstance(data, v.Items) and data.parts:
        return t.List(t.union_of(map(_evidence, data.parts)))
    if isinstance(data, v.Entries) and data.parts:
        return t.Struct(tuple(t.Field(name, _evidence(part)) for name, part in data.pairs()))
    if isinstance(data, v.Items | v.Entries):
        return t.List(t.ANY) if isinstance(data, v.Items) else t.Map(t.STRING, t.ANY)
    identified = [fact.type for fact in value.facts if t.identity_of(fact.type)]
    return identified[-1] if identified else v.type_of(value)
