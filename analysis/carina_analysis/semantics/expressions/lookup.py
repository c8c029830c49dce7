"""What a name means where it stands."""

from msgspec.structs import replace

from carina_analysis.semantics.engine.cycles import Knot
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model.facts import Related, Site
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Meaning
from carina_analysis.semantics.model.things import Import, ModuleInstance, ResourceHandle
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Raw


def binding(walk: Walk, name: tree.Name) -> Raw | None:
    if local := walk.locals.get(name.text):
        walk.facts.uses[span(name)] = walk.site(local.span)
        return _unchosen(local.value) if walk.guarded else local.value
    if walk.sealed:
        return None
    key = Key(Space.BINDING, name.text)
    knot = walk.shared.knots.get(key)
    value = _outline(walk, name, knot) if knot else walk.ask(Meaning(key))
    if not isinstance(value, Raw):
        return None
    walk.facts.uses[span(name)] = walk.definition(key)
    return _unchosen(value) if walk.guarded else value


def _unchosen(value: Raw) -> Raw:
    """The condition in force may rule out some of an earlier `if`'s choices, so those are left to each call."""
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        return replace(value, data=replace(data, parts=tuple(map(_unchosen, data.parts))))
    return v.undecided(value) if isinstance(data, v.Unknown) and data.reason is t.Reason.PARAMETER else value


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
    address = (name.text,)
    imported = _import(walk, knot, value.module.text) if isinstance(value, tree.ModuleCall) else None
    if imported is None:
        return _later(address, (), v.unknown(t.Reason.AFTER_APPLY))
    module = imported.module
    outputs = {output: _later(address, (output,), generic) for output, generic in module.outputs.pairs()}
    return Raw(ModuleInstance(address, module.directory, v.entries(outputs), module.complete))


def _import(walk: Walk, knot: Knot, alias: str) -> Import | None:
    key = Key(Space.BINDING, alias)
    meaning = None if any(unit.defines == key for unit in knot.group) else walk.ask(Meaning(key))
    return meaning.data if isinstance(meaning, Raw) and isinstance(meaning.data, Import) else None


def _later(address: v.Address, path: tuple[v.Step, ...], like: Raw) -> Raw:
    """An unknown with the facts of `like`."""
    plain = like.facts and not t.mentions(like.facts[0].type, t.Handle)
    facts = like.facts if plain else v.unknown(t.Reason.AFTER_APPLY).facts
    data = v.Unknown(t.Reason.AFTER_APPLY, v.Reference(address, path))
    return Raw(data, facts, secret=v.holds_secret(like), mentions=frozenset({address}))
