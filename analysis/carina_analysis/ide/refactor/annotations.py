"""The annotation to write for a value that becomes an argument, in the types that the project's Carina has."""

from collections.abc import Iterable

from carina_analysis.ide.new_names import is_name
from carina_analysis.ide.refactor.expressions import Placed
from carina_analysis.semantics.api import LATER_FORMATS, DirectoryAnalysis, Feature, Releases
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.formats import FORMAT_TYPES

_PLAIN: dict[type, str] = {
    t.Str: "String", t.Lit: "String", t.Int: "Int", t.Float: "Float", t.Bool: "Bool", t.Duration: "Duration",
}  # fmt: skip


def annotation(analysis: DirectoryAnalysis, value: v.Value, sinks: Iterable[t.Type] = ()) -> str | None:
    """The text of a value's type, or None if there is none to write. `sinks` are the types that it flows into.

    It has each identity that the value is known to have, or else that its sinks agree on.
    """
    fallback = "Any" if analysis.profile.extensions else None
    return _Speller(analysis).of_value(value, list(sinks)) or fallback


def sinks_of(analysis: DirectoryAnalysis, placed: Placed) -> list[t.Type]:
    """The type that an expression flows into, be it through an `if`, a `??` or a `concat`, if that is known."""
    flows, inner = analysis.facts(placed.unit).complete().flows, placed.node
    for outer in reversed(placed.around):
        if span(inner) in flows or not _hands_on(outer, inner):
            break
        inner = outer
    return [flows[span(inner)].sink] if span(inner) in flows else []


def _hands_on(outer: tree.Node, inner: tree.Node) -> bool:
    match outer:
        case tree.Group() | tree.Branch() | tree.Binary(operator="??") | tree.Call(callee=tree.Name(text="concat")):
            return True
    return isinstance(outer, tree.If) and inner is not outer.condition


def identity_name(analysis: DirectoryAnalysis, type_: t.Type) -> str | None:
    """The name of a type with an identity, if Carina knows it by that name."""
    name = show_type(type_) if t.identity_of(type_) else ""
    if name in FORMAT_TYPES:
        return name if name not in LATER_FORMATS or analysis.answer(Releases()).may_have(Feature.LATER_SYNTAX) else None
    is_ours = isinstance(type_, t.Str) and type_.inferred
    return name if name and not is_ours and analysis.profile.schemas.identity(name) else None


class _Speller:
    def __init__(self, analysis: DirectoryAnalysis) -> None:
        self._analysis = analysis

    def of_value(self, value: v.Value, sinks: list[t.Type]) -> str | None:
        sinks = list(map(t.unfold, sinks))
        match data := value.data:
            case v.ResourceHandle():
                return data.type_name
            case v.Items() if data.parts:
                elements = [sink.element for sink in sinks if isinstance(sink, t.List)]
                return _applied("list", _union(self.of_value(part, elements) for part in data.parts))
            case v.Entries() if data.parts:
                return _record({name: self.of_value(part, _sinks_at(sinks, name)) for name, part in data.pairs()})
            case v.Items() | v.Entries():
                empty = "list(String)" if isinstance(data, v.Items) else "map(String)"
                return next(filter(None, map(self._of_type, [*(each.type for each in value.evidence), *sinks])), empty)
        own = [each.type for each in value.evidence] or [v.type_of(value)]
        wanted = {identity_name(self._analysis, sink) for sink in sinks} - {None}
        named = [identity_name(self._analysis, type_) for type_ in own]
        if len(wanted) == 1 and not isinstance(data, v.Unknown):
            named.append(wanted.pop())
        return next(filter(None, [*named, *map(self._of_type, [*own, *sinks])]), None)

    def _of_type(self, type_: t.Type) -> str | None:
        match type_:
            case t.Secret():
                return self._of_type(type_.inner)
            case t.Handle():
                return type_.resource.name
            case t.List():
                return _applied("list", self._of_type(type_.element))
            case t.Map():
                return _applied("map", self._of_type(type_.value))
            case t.Union():
                return _union(map(self._of_type, type_.members))
            case t.Struct() if all(field.mode is t.Mode.REQUIRED for field in type_.fields):
                return _struct({field.name: self._of_type(field.type) for field in type_.fields})
        return identity_name(self._analysis, type_) or _PLAIN.get(type(type_))


def _sinks_at(sinks: list[t.Type], key: str) -> list[t.Type]:
    fields = [sink.by_key[key].type for sink in sinks if isinstance(sink, t.Struct) and key in sink.by_key]
    return fields + [sink.value for sink in sinks if isinstance(sink, t.Map)]


def _applied(container: str, inner: str | None) -> str | None:
    return inner and f"{container}({inner})"


def _union(members: Iterable[str | None]) -> str | None:
    distinct = list(dict.fromkeys(members))
    return " | ".join(filter(None, distinct)) if all(distinct) else None


def _record(fields: dict[str, str | None]) -> str | None:
    """A map if all entries have one type or some key is no name, and otherwise a struct."""
    if len(set(fields.values())) == 1 or not all(map(is_name, fields)):
        return _applied("map", _union(fields.values()))
    return _struct(fields)


def _struct(fields: dict[str, str | None]) -> str | None:
    written = ", ".join(f"{name}: {type_}" for name, type_ in fields.items())
    return f"struct {{ {written} }}" if fields and all(fields.values()) else None
