"""Completion of the literals, references and calls that a sink would take."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, Snippet, Stop, template
from carina_analysis.ide.completion.keys import field_documentation, filled
from carina_analysis.ide.suggestions.candidates import Candidate, Search, members
from carina_analysis.ide.suggestions.literals import literals
from carina_analysis.ide.suggestions.ranking import Rank, may_fit
from carina_analysis.ide.suggestions.shapes import element_type, options
from carina_analysis.semantics.api import DeclaredProvider, MeaningOf, NameKey, Namespace, UserFunction, builtins_in
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type

_MOST_FUNCTIONS = 50
_MAY_BE_FUNCTION = (tree.Parameter, tree.Call, tree.Pipe, tree.Binary, tree.If, tree.Group, tree.Name)


def values(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """All that fits a sink. Unless it takes anything, attributes and outputs are listed beside the plain names."""
    deep = not _takes_anything(sink)
    yield from constants(draft, sink)
    yield from brackets(sink)
    yield from references(draft, sink, deep)
    if deep and not _takes_anything(element := element_type(sink)):
        for item in [*constants(draft, element), *references(draft, element, deep)]:
            if item.rank <= Rank.SAMPLE:
                yield replace(item, label=f"[{item.label}]", rank=max(item.rank, Rank.FITS), filter=item.label)
    yield from functions(draft, sink)


def references(draft: Draft, sink: t.Type, deep: bool) -> Iterator[Item]:
    yield from map(reference, Search(draft.visible, sink, draft.word.distance, deep).run())
    draft.collector.incomplete |= draft.visible.incomplete


def after_dot(owner: v.Value, sink: t.Type) -> Iterator[Item]:
    """The members of a value. One that does not fit comes last, since a longer path or a pipe may follow."""
    return (replace(reference(found), kind=Kind.ATTRIBUTE) for found in members(owner, sink))


def reference(found: Candidate) -> Item:
    """The item for a reference. It shows a type and never a value, which some other statement may make a secret."""
    return Item(
        found.text,
        Kind.REFERENCE if "." in found.text else Kind.VARIABLE,
        found.rank,
        descriptions.type_text(found.value),
        documentation=partial(field_documentation, found.field) if found.field else None,
    )


def operands(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """What can stand in a condition, which has no enum words, brackets or `if`."""
    yield from (item for item in constants(draft, sink) if item.kind is not Kind.MEMBER)
    yield from references(draft, t.ANY, deep=False)
    yield from functions(draft, t.ANY)


def constants(draft: Draft, sink: t.Type) -> Iterator[Item]:
    qualifier = draft.collector.path.text.rpartition(".")[0]
    is_open = any(isinstance(option, t.Enum) and not option.values for option in options(sink))
    for text, type_, is_sample in literals(sink, _regions(draft) if is_open else ()):
        if not isinstance(type_, t.Enum):
            rank = Rank.SAMPLE if is_sample else Rank.CHOICE
            yield Item(text, Kind.VALUE, rank, show_type(type_), qualified=True, filter=text.strip("'"))
            continue
        # Any qualifier that ends in the enum's name, such as `awscc.Region`, is replaced by the right one.
        named = qualifier.rpartition(".")[2] == type_.identity.kind
        typed = f"{qualifier}.{text.removeprefix(f'{type_.identity}.')}" if named else None
        label = draft.analysis.profile.schemas.spelt_like(text, draft.collector.path.text)
        yield Item(label, Kind.MEMBER, Rank.CHOICE, type_.identity.kind, qualified=True, filter=typed)


def functions(draft: Draft, sink: t.Type, piped: bool = False) -> Iterator[Item]:
    """The functions whose result may fit, each as a call."""

    def call(name: str, parameters: list[str]) -> Snippet | None:
        written = parameters[:-1] if piped else parameters
        stops = ", ".join(f"«{each}»" for each in written)
        return None if draft.is_followed_by("(") else template(f"{name}({stops})")

    for name, function in _user_functions(draft):
        if may_fit(function.type.result, sink):
            snippet = call(name, [each.name for each in function.parameters if each.required])
            yield Item(name, Kind.FUNCTION, Rank.FUNCTION, descriptions.signature(name, function), snippet)
    for name, signature in _function_values(draft):
        if may_fit(signature.result, sink):
            snippet = call(name, [""] * len(signature.parameters))
            yield Item(name, Kind.FUNCTION, Rank.FUNCTION, show_type(signature), snippet)
    for name, builtin in builtins_in(draft.cursor.scope).items():
        is_switched_off = builtin.is_extension and not draft.analysis.profile.extensions
        if not is_switched_off and (draft.cursor.scope.is_condition or may_fit(builtin.result, sink)):
            snippet = call(name, list(builtin.parameters)[: builtin.required])
            documentation = partial(descriptions.builtin, builtin)
            yield Item(name, Kind.FUNCTION, Rank.FUNCTION, builtin.signature, snippet, documentation)


def _function_values(draft: Draft) -> Iterator[tuple[str, t.Function]]:
    """The locals and bindings that match what is typed and hold a function, each with its signature."""
    if draft.cursor.scope.is_condition:
        return
    visible = draft.visible
    found: dict[str, v.Value | None] = dict(visible.locals)
    for name, unit in visible.bindings():
        if isinstance(unit.subject, _MAY_BE_FUNCTION) and draft.word.distance(name) is not None:
            found[name] = visible.quick_value(name, unit)
    draft.collector.incomplete |= visible.incomplete
    yield from ((name, v.signatures(value)[0]) for name, value in found.items() if value and v.is_function(value))


def _user_functions(draft: Draft) -> Iterator[tuple[str, UserFunction]]:
    """The functions that match what is typed and can be called here. The enclosing one would call itself."""
    if draft.cursor.scope.is_condition:
        return
    names = [name for name in draft.analysis.index.names(Namespace.FUNCTION) if draft.word.distance(name) is not None]
    draft.collector.incomplete |= len(names) > _MOST_FUNCTIONS
    for name in names[:_MOST_FUNCTIONS]:
        key = NameKey(Namespace.FUNCTION, name)
        if key != draft.cursor.unit.defines and isinstance(
            found := draft.analysis.answer(MeaningOf(key)), UserFunction
        ):
            yield name, found


def conditional() -> Item:
    snippet = template("if «condition» { «» } else { «» }")
    return Item("if", Kind.KEYWORD, Rank.KEYWORD, "chooses between two values", snippet)


def _takes_anything(sink: t.Type) -> bool:
    return isinstance(t.unfold(sink), t.Top | t.Dynamic)


def brackets(sink: t.Type) -> Iterator[Item]:
    for option in options(sink):
        if isinstance(option, t.List):
            yield Item("[ ]", Kind.VALUE, Rank.SAMPLE, show_type(option), ("[", Stop(), "]"), continues=True)
        elif isinstance(option, t.Struct | t.Map):
            snippet = filled("", option.essentials if isinstance(option, t.Struct) else ())
            yield Item("{ }", Kind.VALUE, Rank.CHOICE, show_type(option), snippet, continues=True)


def _regions(draft: Draft) -> list[str]:
    """The regions that the directory's providers are set to."""
    analysis, index = draft.analysis, draft.analysis.index
    keys = [
        NameKey(namespace, name)
        for namespace in (Namespace.PROVIDER, Namespace.INSTANCE)
        for name in index.names(namespace)
    ]
    declared = [each for key in keys for unit in index.declaring(key) for each in analysis.facts(unit).declared]
    regions = [each.settings.get("region") for each in declared if isinstance(each, DeclaredProvider)]
    return [region.data.api for region in regions if region and isinstance(region.data, v.Member) and not region.secret]
