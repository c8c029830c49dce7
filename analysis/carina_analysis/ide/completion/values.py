"""Literals, references and calls that a sink would take."""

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
from carina_analysis.semantics.api import BUILTINS, DeclaredProvider, MeaningOf, NameKey, Namespace, UserFunction
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type

_MOST_FUNCTIONS = 50


def values(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """Where the sink tells them apart, the attributes and outputs that fit are listed beside the plain names."""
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
    """One that does not fit comes last: it may be on its way into a longer path or a pipe."""
    return (replace(reference(found), kind=Kind.ATTRIBUTE) for found in members(owner, sink))


def reference(found: Candidate) -> Item:
    """It shows a type and never a value, which some other statement may make a secret."""
    value = found.value
    is_declared = bool(value.evidence) and value.evidence[0].source is not v.Source.COMPUTED
    hides_keys = v.holds_secret(value) and not is_declared and t.mentions(v.type_of(value), t.Struct)
    return Item(
        found.text,
        Kind.REFERENCE if "." in found.text else Kind.VARIABLE,
        found.rank,
        "" if hides_keys else descriptions.type_text(value),
        documentation=partial(field_documentation, found.field) if found.field else None,
    )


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
        yield Item(text, Kind.MEMBER, Rank.CHOICE, type_.identity.kind, qualified=True, filter=typed)


def functions(draft: Draft, sink: t.Type, piped: bool = False) -> Iterator[Item]:
    def call(name: str, parameters: list[str]) -> Snippet | None:
        stops = ", ".join(f"«{each}»" for each in (parameters[:-1] if piped else parameters))
        return None if draft.is_followed_by("(") else template(f"{name}({stops})")

    own = draft.cursor.unit.defines
    names = [name for name in draft.analysis.index.names(Namespace.FUNCTION) if draft.word.distance(name) is not None]
    draft.collector.incomplete |= len(names) > _MOST_FUNCTIONS
    for name in names[:_MOST_FUNCTIONS]:
        key = NameKey(Namespace.FUNCTION, name)
        function = draft.analysis.answer(MeaningOf(key)) if key != own else None
        if isinstance(function, UserFunction) and may_fit(function.type.result, sink):
            snippet = call(name, [each.name for each in function.parameters if each.required])
            signature = descriptions.signature(name, function)
            yield Item(name, Kind.FUNCTION, Rank.FUNCTION, signature, snippet)
    for name, builtin in BUILTINS.items():
        if may_fit(builtin.result, sink):
            snippet = call(name, list(builtin.parameters)[: builtin.required])
            documentation = partial(descriptions.builtin, builtin)
            yield Item(name, Kind.FUNCTION, Rank.FUNCTION, builtin.signature, snippet, documentation)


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
    """Those that the directory's providers are set to."""
    analysis, index = draft.analysis, draft.analysis.index
    keys = [
        NameKey(namespace, name)
        for namespace in (Namespace.PROVIDER, Namespace.INSTANCE)
        for name in index.names(namespace)
    ]
    declared = [each for key in keys for unit in index.declaring(key) for each in analysis.facts(unit).declared]
    regions = [each.settings.get("region") for each in declared if isinstance(each, DeclaredProvider)]
    return [region.data.api for region in regions if region and isinstance(region.data, v.Member) and not region.secret]
