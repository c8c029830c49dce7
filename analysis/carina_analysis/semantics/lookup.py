"""What a name means where it stands."""

from carina_analysis.semantics.cycles import Knot
from carina_analysis.semantics.facts import Related, Site
from carina_analysis.semantics.names import Key, Space
from carina_analysis.semantics.queries import Meaning
from carina_analysis.semantics.things import ResourceHandle
from carina_analysis.semantics.walk import Walk, span
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Raw


def binding(walk: Walk, name: tree.Name) -> Raw | None:
    if local := walk.locals.get(name.text):
        walk.facts.uses[span(name)] = walk.site(local.span)
        return local.value
    if walk.sealed:
        return None
    key = Key(Space.BINDING, name.text)
    knot = walk.shared.knots.get(key)
    value = _outline(walk, name, knot) if knot else walk.ask(Meaning(key))
    if not isinstance(value, Raw):
        return None
    walk.facts.uses[span(name)] = walk.definition(key)
    return value


def undefined(walk: Walk, name: tree.Name) -> Raw:
    hint = "; a function sees only its parameters and locals" if walk.sealed else ""
    suggestion = walk.nearest_binding(name.text)
    return walk.report("undefined-name", name, f"`{name.text}` is not defined{hint}", suggestion=suggestion)


def handle(resource: ResourceHandle, reason: t.Reason = t.Reason.NO_SCHEMA) -> Raw:
    """`reason` is why it has no schema, if it has none."""
    if resource.schema is None and reason is t.Reason.ERROR:
        return v.excused(Raw(resource))
    return Raw(
        resource, (v.Fact(t.Handle(resource.schema) if resource.schema else t.Dynamic(reason), v.Source.SCHEMA),)
    )


def _outline(walk: Walk, name: tree.Name, knot: Knot) -> Raw:
    """All that can be said of a binding that is waiting for this one."""
    if knot.code:
        own = walk.unit.defines
        through = "" if knot.unit is walk.unit or not own else f" through `{name.text}`"
        related = (Related(Site(knot.unit, knot.unit.name_span), f"`{name.text}` is defined here"),)
        walk.report(knot.code, name, f"`{own.name if own else name.text}` depends on itself{through}", related=related)
    value = knot.unit.node.value if isinstance(knot.unit.node, tree.Let) else None
    if isinstance(value, tree.Resource):
        kind, _, type_name = value.type.text.partition(".")
        provider = walk.context.schemas.provider(kind)
        schema = provider.resource(type_name, value.read) if provider else None
        return handle(ResourceHandle((name.text,), value.type.text, schema, value.read, v.entries({})))
    if knot.code:
        return v.FAILED
    later = t.Reason.AFTER_APPLY
    facts = (v.Fact(t.Dynamic(later), v.Source.COMPUTED),)
    return Raw(v.Unknown(later, v.Reference((name.text,), ())), facts, mentions=frozenset({(name.text,)}))
