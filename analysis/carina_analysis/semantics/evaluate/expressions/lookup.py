"""What a name means where it stands."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import SEES_ONLY, EvalContext, Mode
from carina_analysis.semantics.model.cycles import CycleEdge
from carina_analysis.semantics.model.findings import Related, Site
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import Meaning, Module
from carina_analysis.semantics.model.queries import MeaningOf, ModuleAt, Names
from carina_analysis.semantics.model.scopes import Scope
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Value


def binding(ctx: EvalContext, name: tree.Name, attribute: str | None = None) -> Value | None:
    """The value of the binding that a name refers to; None if none of that name is visible.

    `attribute` is given if nothing else is read of it.
    """
    use = ctx.unit.scopes.uses[name]
    if use.local:
        ctx.facts.uses[span(name)] = ctx.site(use.local)
        # A `let` that its block may not have is a syntax error, and is never evaluated.
        value: Meaning | None = ctx.locals.get(use.local, v.FAILED)
    elif _is_visible(ctx, name.text, use.scope):
        key = NameKey(Namespace.BINDING, name.text)
        edge = ctx.run.cycle_edges.get(key)
        if (value := _outline(ctx, name, edge) if edge else ctx.ask(MeaningOf(key, attribute))) is not None:
            ctx.facts.uses[span(name)] = ctx.definition(key)
    else:
        return None
    if not isinstance(value, Value):
        return None
    return _without_choices(value) if Mode.UNKNOWN_CONDITION in ctx.mode else value


def _is_visible(ctx: EvalContext, name: str, scope: Scope) -> bool:
    """Whether a top-level binding of this name, if there is one, can be seen from a scope."""
    namespace = scope.top_level_bindings
    return namespace is Namespace.BINDING or (namespace is not None and name in ctx.ask(Names(namespace)))


def _without_choices(value: Value) -> Value:
    """The value without the choices of an earlier `if`, some of which the condition in force may rule out."""
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        return replace(value, data=replace(data, parts=tuple(map(_without_choices, data.parts))))
    return v.undecided(value) if isinstance(data, v.Unknown) and data.reason is t.Reason.PARAMETER else value


def undefined(ctx: EvalContext, name: tree.Name) -> Value:
    """Report a name that refers to nothing."""
    scope = ctx.unit.scopes.uses[name].scope
    if scope.is_condition:
        message = f"`{name.text}` is not visible here: {SEES_ONLY[scope.enclosure]}"
    elif scope.enclosure in SEES_ONLY:
        message = f"`{name.text}` is not defined; {SEES_ONLY[scope.enclosure]}"
    else:
        message = f"`{name.text}` is not defined"
    return ctx.report(Code.UNDEFINED_NAME, name, message, suggestion=ctx.nearest_binding(name))


def handle(resource: v.ResourceHandle, reason: t.Reason = t.Reason.NO_SCHEMA) -> Value:
    """The value of a resource. `reason` is why it has no schema, if it has none."""
    if resource.schema is None and reason is t.Reason.ERROR:
        return v.mark_failed(Value(resource))
    return Value(
        resource, (v.Evidence(t.Handle(resource.schema) if resource.schema else t.Dynamic(reason), v.Source.SCHEMA),)
    )


def _outline(ctx: EvalContext, name: tree.Name, edge: CycleEdge) -> Value:
    """All that can be said of a binding that is waiting for this one."""
    if edge.code:
        own = ctx.unit.defines
        through = "" if edge.unit is ctx.unit or not own else f" through `{name.text}`"
        related = (Related(Site(edge.unit, edge.unit.name_span), f"`{name.text}` is defined here"),)
        ctx.report(edge.code, name, f"`{own.name if own else name.text}` depends on itself{through}", related=related)
    value = edge.unit.node.value if isinstance(edge.unit.node, tree.Let) else None
    if isinstance(value, tree.Resource):
        schema = ctx.profile.schemas.resource(value.type.text, value.read)
        return handle(v.ResourceHandle((name.text,), value.type.text, schema, value.read, v.entries({})))
    if edge.code:
        return v.FAILED
    address = (name.text,)
    module = _called_module(ctx, edge, value.module.text) if isinstance(value, tree.ModuleCall) else None
    if module is None:
        return _later(address, (), v.unknown(t.Reason.AFTER_APPLY))
    outputs = {output: _later(address, (output,), generic) for output, generic in module.outputs.pairs()}
    return Value(v.ModuleInstance(address, module.directory, v.entries(outputs), module.complete))


def _called_module(ctx: EvalContext, edge: CycleEdge, alias: str) -> Module | None:
    key = NameKey(Namespace.BINDING, alias)
    meaning = None if any(unit.defines == key for unit in edge.group) else ctx.ask(MeaningOf(key))
    return imported_module(ctx, meaning.data) if isinstance(meaning, Value) else None


def imported_module(ctx: EvalContext, data: v.Data) -> Module | None:
    """The module behind the value of a `use`. Only the directory that imports a module can call it."""
    if not isinstance(data, v.ModuleImport) or data.importer != ctx.run.queries.directory:
        return None
    module = ctx.ask(ModuleAt(data.source))
    return module if isinstance(module, Module) else None


def _later(address: v.Address, path: tuple[v.Step, ...], like: Value) -> Value:
    """An unknown with the evidence of `like`."""
    plain = like.evidence and not t.mentions(like.evidence[0].type, t.Handle)
    evidence = like.evidence if plain else v.unknown(t.Reason.AFTER_APPLY).evidence
    data = v.Unknown(t.Reason.AFTER_APPLY, v.Reference(address, path))
    return Value(data, evidence, secret=v.holds_secret(like), mentions=frozenset({address}))
