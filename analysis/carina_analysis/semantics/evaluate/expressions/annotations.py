"""Lifting annotations into the type language. Every one becomes a type or an error."""

from collections.abc import Mapping
from typing import assert_never

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import Alias
from carina_analysis.semantics.model.queries import Declaring, MeaningOf, Names, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.formats import FORMAT_TYPES
from carina_analysis.typesystem.normal_types import secret_of
from carina_analysis.typesystem.patterns import unrewritten_pattern_problem

PRIMITIVES: dict[str, t.Type] = {
    "String": t.STRING, "Int": t.INT, "Float": t.FLOAT, "Bool": t.BOOL, "Duration": t.DURATION,
}  # fmt: skip
EXTENSIONS: dict[str, t.Type] = {"Any": t.ANY, "Never": t.NEVER, "Null": t.NULL}
RESERVED = frozenset({*PRIMITIVES, *EXTENSIONS, *FORMAT_TYPES, "Secret"})
LATER_FORMATS = ("DomainName", "WildcardDomainName", "Email", "HttpsUrl", "PositiveInt")
_MOST_NODES = 10_000


def lift(ctx: EvalContext, node: tree.TypeExpression) -> t.Type:
    return _Lifting(ctx).whole(node, {})


def define_alias(ctx: EvalContext, node: tree.Alias) -> Alias:
    ctx.extension((node.start, node.name.end), "a type alias")
    names = [name.text for name in node.parameters]
    if node.name.text in RESERVED or not node.name.text[:1].isupper():
        message = "is a built-in type" if node.name.text in RESERVED else "must start with a capital to name a type"
        ctx.report(Code.INVALID_TYPE, node.name, f"`{node.name.text}` {message}")
    for position, name in enumerate(node.parameters):
        if name.text in names[:position]:
            ctx.report(Code.INVALID_TYPE, name, f"the type parameter `{name.text}` is repeated")
    lifting = _Lifting(ctx)
    marks: dict[str, t.Type] = {name: t.Ref(name, t.Definitions({name: t.ANY})) for name in names}
    lifting.open[node.name.text] = _Open(tuple(marks.values()), lifting.guards)
    expansion = lifting.close(node.name.text, lifting.whole(node.type, marks))
    sound = not (lifting.unsound or ctx.unit.chunk.damaged)
    ctx.facts.types[span(node.name)] = expansion
    return Alias(ctx.unit, sound, expansion if sound else t.ERROR)


class _Open:
    """An alias that is being expanded."""

    def __init__(self, arguments: tuple[t.Type, ...], guards: int) -> None:
        self.arguments = arguments
        self.guards = guards
        self.definitions: t.Definitions | None = None


class _Lifting:
    def __init__(self, ctx: EvalContext) -> None:
        self.ctx = ctx
        self.open: dict[str, _Open] = {}
        self.guards = 0
        """How many lists, maps and structs enclose the current node."""
        self.unsound = False
        self._use: tree.Node | None = None
        """The alias name in this unit that led into another's text, whose own faults are reported there."""
        self._nodes = self._depth = 0

    def whole(self, node: tree.TypeExpression, bound: Mapping[str, t.Type]) -> t.Type:
        type_ = self._lift(node, bound)
        if self._nodes > _MOST_NODES:
            self.unsound = True
            message = f"this type is past the limit of {_MOST_NODES:,} parts or {limits.NESTING} levels"
            self.ctx.report(Code.LIMIT_EXCEEDED, node, message)
            return t.ERROR
        return type_

    def close(self, name: str, type_: t.Type) -> t.Type:
        if (definitions := self.open.pop(name).definitions) is None:
            return type_
        definitions.types[name] = type_
        return t.Ref(name, definitions)

    def _lift(self, node: tree.TypeExpression, bound: Mapping[str, t.Type]) -> t.Type:
        self._nodes += 1 if self._depth <= limits.NESTING else _MOST_NODES
        if self._nodes > _MOST_NODES:
            return t.ERROR
        self._depth += 1
        type_ = self._by_form(node, bound)
        self._depth -= 1
        if self._use is None:
            self.ctx.facts.types[span(node)] = type_
        return type_

    def _by_form(self, node: tree.TypeExpression, bound: Mapping[str, t.Type]) -> t.Type:
        match node:
            case tree.Missing():
                return t.ERROR
            case tree.NamedType():
                return self._named(node, bound)
            case tree.LiteralType():
                text = node.value.constant
                return self._invalid(node, "a literal type cannot interpolate") if text is None else t.Lit(text)
            case tree.UnionType():
                members = [self._lift(member, bound) for member in node.members]
                return t.ERROR if t.ERROR in members else t.union_of(members)
            case tree.StructType():
                return self._struct(node, bound)
            case tree.FunctionType():
                self._extension(node, "a function type")
                parameters = tuple(self._lift(parameter, bound) for parameter in node.parameters)
                return t.Function(parameters, self._lift(node.result, bound))
            case tree.GroupType():
                self._extension(node, "parentheses in a type")
                return self._lift(node.inner, bound)
            case _:
                assert_never(node)

    def _guarded(self, node: tree.TypeExpression, bound: Mapping[str, t.Type]) -> t.Type:
        self.guards += 1
        type_ = self._lift(node, bound)
        self.guards -= 1
        return type_

    def _struct(self, node: tree.StructType, bound: Mapping[str, t.Type]) -> t.Type:
        fields: dict[str, t.Field] = {}
        repeated = False
        for field in node.fields:
            name = field.name.text
            if field.optional:
                self._extension(field.name, "an optional field")
            if name in fields:
                repeated = bool(self._invalid(field.name, f"the field `{name}` is repeated"))
            mode = t.Mode.OPTIONAL if field.optional else t.Mode.REQUIRED
            fields[name] = t.Field(name, self._guarded(field.type, bound), mode)
        return t.ERROR if repeated else t.Struct(tuple(fields.values()))

    def _named(self, node: tree.NamedType, bound: Mapping[str, t.Type]) -> t.Type:
        name = node.name.text
        if name in ("list", "map", "Secret") and name not in bound:
            return self._container(node, bound)
        if (
            name not in bound
            and name not in RESERVED
            and (unit := self.ctx.ask(Declaring(NameKey(Namespace.ALIAS, name))))
        ):
            return self._alias(node, unit, bound)
        type_ = bound.get(name) or self._plain(node.name)
        if not node.applied or type_ == t.ERROR:
            return type_
        if node.arguments or not node.limits or name not in ("String", "Int", "Float"):
            return self._invalid(node, f"`{name}` takes no type arguments")
        return self._limited(node, type_)

    def _plain(self, node: tree.Name | tree.Dotted) -> t.Type:
        name, schemas = node.text, self.ctx.profile.schemas
        if name in EXTENSIONS:
            self._extension(node, f"the type `{name}`")
        elif name in LATER_FORMATS and self._use is None:
            self.ctx.later_syntax(node, f"the type `{name}`")
        if found := PRIMITIVES.get(name) or EXTENSIONS.get(name) or FORMAT_TYPES.get(name):
            return found
        if resource := schemas.resource(name, data_source=None):
            return t.Handle(resource)
        return schemas.identity(name) or self._unknown(node)

    def _unknown(self, node: tree.Name | tree.Dotted) -> t.Type:
        ctx, name, schemas = self.ctx, node.text, self.ctx.profile.schemas
        first, dot, _ = name.partition(".")
        known = [*RESERVED, *ctx.ask(Names(Namespace.ALIAS)), *schemas.identity_names_like(name)]
        for kind in schemas.providers:
            if provider := schemas.provider(kind):
                known += [f"{kind}.{type_name}" for type_name in provider.type_names]
        if not ctx.ask(Releases()).may_have(Feature.LATER_SYNTAX):
            known = [each for each in known if each not in LATER_FORMATS]
        suggestion = nearest(name, known)
        served = schemas.provider(first)
        if suggestion and served and not served.is_complete and _may_be_newer(name, suggestion, known):
            suggestion = None
        if dot and not (served and served.is_complete):
            unserved = {kind for kind in ctx.ask(Names(Namespace.KIND)) if schemas.provider(kind) is None}
            if served and not suggestion and first in ctx.ask(Names(Namespace.KIND)):
                unserved.add(first)
            foreign = not schemas.uses_namespace(first) and (unserved or not schemas.providers)
            # A module does not say which providers its callers have.
            open_ended = not suggestion and ctx.has_interface() and not ctx.ask(Names(Namespace.PROVIDER))
            if foreign or first in unserved or open_ended:
                return t.Dynamic(t.Reason.NO_SCHEMA)
        if self._use is None:
            ctx.report(Code.UNKNOWN_TYPE, node, f"there is no type `{name}`", suggestion=suggestion)
        return t.ERROR

    def _container(self, node: tree.NamedType, bound: Mapping[str, t.Type]) -> t.Type:
        name = node.name.text
        if len(node.arguments) != 1 or (node.limits and name != "list"):
            return self._invalid(node, f"`{name}` takes one type, as in `{name}(String)`")
        if name == "Secret":
            self._extension(node.name, "the type `Secret`")
            return secret_of(self._lift(node.arguments[0], bound))
        inner = self._guarded(node.arguments[0], bound)
        if name == "map":
            return t.Map(t.STRING, inner)
        return self._limited(node, t.List(inner)) if node.limits else t.List(inner)

    def _limited(self, node: tree.NamedType, base: t.Type) -> t.Type:
        self._extension(node.name, "limits on a type")
        ends: dict[str, float] = {}
        pattern = None
        for limit in node.limits:
            name, value = limit.name.text, limit.value
            if name in ends or (name == "pattern" and pattern is not None):
                return self._invalid(limit, f"`{name}` is given twice")
            if name == "pattern" and base == t.STRING and isinstance(value, tree.String) and value.constant is not None:
                pattern = value.constant
                if problem := unrewritten_pattern_problem(pattern):
                    return self._invalid(value, f"this pattern does not compile: {problem}", Code.INVALID_PATTERN)
            elif name in ("min", "max") and isinstance(value, tree.Int | tree.Float) and _takes(base, value):
                ends[name] = value.value
            else:
                return self._invalid(limit, f"this is no limit that {show_type(base)} can have")
        bounds = t.Bounds(ends.get("min", None if isinstance(base, t.Int | t.Float) else 0), ends.get("max"))
        if not bounds.overlaps(bounds):
            return self._invalid(node, "the minimum is above the maximum")
        if isinstance(base, t.List):
            return t.List(base.element, bounds)
        if base == t.STRING:
            return t.Str(None, pattern, bounds)
        return t.Int(None, bounds) if base == t.INT else t.Float(None, bounds)

    def _alias(self, node: tree.NamedType, unit: Unit, bound: Mapping[str, t.Type]) -> t.Type:
        ctx, name, definition = self.ctx, node.name.text, unit.node
        assert isinstance(definition, tree.Alias)
        key = NameKey(Namespace.ALIAS, name)
        if self._use is None:
            ctx.facts.uses[span(node.name)] = ctx.definition(key)
        arguments = tuple(self._lift(argument, bound) for argument in node.arguments)
        if len(arguments) != len(definition.parameters) or node.limits:
            return self._invalid(node, f"`{name}` takes {len(definition.parameters)} type arguments")
        if under_way := self.open.get(name):
            return self._recursion(node, under_way, arguments)
        if not (self.open and key in ctx.run.cycle_edges) and self._use is None:
            alias = ctx.ask(MeaningOf(key))
            if not isinstance(alias, Alias) or not alias.sound:
                self.unsound = True
                return t.ERROR
        outer, self._use = self._use, self._use or node
        self.open[name] = _Open(arguments, self.guards)
        names = (parameter.text for parameter in definition.parameters)
        type_ = self.close(name, self._lift(definition.type, dict(zip(names, arguments, strict=True))))
        self._use = outer
        return type_

    def _recursion(self, node: tree.NamedType, under_way: _Open, arguments: tuple[t.Type, ...]) -> t.Type:
        if under_way.guards == self.guards or under_way.arguments != arguments:
            rule = (
                "pass through a list, a map or a struct" if under_way.guards == self.guards else "keep its parameters"
            )
            # Its definition is at fault. A use only gets here through an alias that has said so.
            if isinstance(self.ctx.unit.node, tree.Alias) and next(iter(self.open.values())) is under_way:
                self.unsound = True
                self.ctx.report(Code.INVALID_TYPE, self._use or node, f"a recursive type must {rule}")
            return t.ERROR
        under_way.definitions = under_way.definitions or t.Definitions()
        return t.Ref(node.name.text, under_way.definitions)

    def _invalid(self, node: tree.Node, message: str, code: Code = Code.INVALID_TYPE) -> t.Type:
        if self._use is None:
            self.ctx.report(code, node, message)
        return t.ERROR

    def _extension(self, node: tree.Node, what: str) -> None:
        if self._use is None:
            self.ctx.extension(node, what)


def _may_be_newer(name: str, suggestion: str, known: list[str]) -> bool:
    """Whether it is a known type's further identity: `aws.sqs.Queue.Url` is no misspelling of `aws.sqs.Queue.Arn`."""
    owner, _, kind = name.rpartition(".")
    is_type = owner in known or owner.replace("aws.", "awscc.", 1) in known
    return is_type and not suggestion.lower().startswith(f"{owner}.{kind[:1]}".lower())


def _takes(base: t.Type, number: tree.Int | tree.Float) -> bool:
    return base == t.FLOAT or (isinstance(number, tree.Int) and (base == t.INT or number.value >= 0))
