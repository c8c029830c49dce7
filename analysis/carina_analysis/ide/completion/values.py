"""Completion of the literals, references and calls that a sink would take."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, Snippet, Stop, template
from carina_analysis.ide.completion.keys import filled
from carina_analysis.ide.suggestions.candidates import Candidate, Search, is_unset, members, scored
from carina_analysis.ide.suggestions.literals import least_number, literals, shortest, takes
from carina_analysis.ide.suggestions.ranking import Rank, may_fit
from carina_analysis.ide.suggestions.shapes import element_type, options
from carina_analysis.semantics.api import DeclaredProvider, MeaningOf, NameKey, Namespace, UserFunction, builtins_in
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type

_MOST_FUNCTIONS = 50
_NO_WORD = "…"
"""The filter of an item that leaves the list at the first key."""
_PLAIN_NESTING = (tree.Body, tree.Attribute, tree.Block, tree.List)
_MAY_BE_FUNCTION = (tree.Parameter, tree.Call, tree.Pipe, tree.Binary, tree.If, tree.Group, tree.Name)


def values(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """All that fits a sink, with attributes and outputs beside the plain names."""
    # After `let name =` the list is long already, and a name that stands for its members keeps it short.
    deep = not (_takes_anything(sink) and isinstance(draft.nodes[-2], tree.Let))
    yield from islice(blanks(sink), 1)
    yield from constants(draft, sink)
    if _takes_anything(sink):
        yield from (replace(item, rank=Rank.KEYWORD) for item in constants(draft, t.BOOL))
    yield from brackets(sink)
    yield from references(draft, sink, deep)
    if deep and not _takes_anything(element := element_type(sink)):
        for item in [*constants(draft, element), *references(draft, element, deep)]:
            if item.rank <= Rank.SAMPLE:
                rank = max(item.rank, Rank.FITS)
                yield replace(item, label=f"[{item.label}]", rank=rank, filter=item.filter or item.label)
    yield from functions(draft, sink)


def references(draft: Draft, sink: t.Type, deep: bool) -> Iterator[Item]:
    for found in Search(draft.visible, sink, draft.clues, draft.word.distance, deep).run():
        yield reference(found._replace(rank=_tier(draft, found, sink)))
    draft.collector.incomplete |= draft.visible.incomplete


def _tier(draft: Draft, found: Candidate, sink: t.Type) -> Rank:
    """Where a reference stands among the literals. One that is merely a string or a number comes after them."""
    if found.rank is Rank.EXACT and (found.is_relayed or draft.clues.asks_for_another_form(found.text)):
        return Rank.FITS
    if found.rank not in (Rank.FITS, Rank.POSSIBLE):
        return found.rank
    is_collection = found.field is None and isinstance(found.value.data, v.Items | v.Entries)
    if not (found.score.is_related or (is_collection and not _takes_anything(sink))):
        return Rank.POSSIBLE
    is_known_to_fit = found.rank is Rank.FITS and found.field is None and not isinstance(found.value.data, v.Entity)
    return Rank.EXACT if is_known_to_fit and t.identity_of(sink) else Rank.FITS


def after_dot(draft: Draft, owner: v.Value, sink: t.Type) -> Iterator[Item]:
    """The members of a value. One that does not fit comes last, since a longer path or a pipe may follow."""
    found = [scored(each, owner, each.text, draft.clues) for each in members(owner, sink)]
    for each in sorted(found, key=lambda each: -each.score.total):
        rank = Rank.FITS if each.rank is Rank.POSSIBLE else each.rank
        rank = max(rank, Rank.LEAD) if is_unset(owner, each.text) else rank
        yield replace(reference(each), kind=Kind.ATTRIBUTE, rank=rank)


def blanks(sink: t.Type) -> Iterator[Item]:
    """An empty literal to fill in. An editor selects the first item, and this one is never a wrong guess."""
    for option in options(sink):
        if isinstance(option, t.Str):
            yield Item("'…'", Kind.VALUE, Rank.SAMPLE, show_type(option), ("'", Stop(), "'"), filter=_NO_WORD)
        elif isinstance(option, t.Int | t.Float) and (number := least_number(option)):
            yield Item("number", Kind.VALUE, Rank.SAMPLE, show_type(option), (Stop(number),), filter=_NO_WORD)


def reference(found: Candidate) -> Item:
    """The item for a reference. It shows a type and never a value, which some other statement may make a secret."""
    return Item(
        found.text,
        Kind.REFERENCE if "." in found.text else Kind.VARIABLE,
        found.rank,
        descriptions.type_text(found.value),
        documentation=partial(descriptions.attribute, found.field, found.resource) if found.field else None,
    )


def operands(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """What can stand in a condition, which has no enum words, brackets or `if`."""
    yield from (item for item in constants(draft, sink) if item.kind is not Kind.MEMBER)
    yield from references(draft, t.ANY, deep=False)
    yield from functions(draft, t.ANY)


def constants(draft: Draft, sink: t.Type) -> Iterator[Item]:
    qualifier = draft.collector.path.text.rpartition(".")[0]
    is_open = any(isinstance(option, t.Enum) and not option.values for option in options(sink))
    takes_text = any(isinstance(option, t.Str) for option in options(sink))
    yield from _member_as_typed(draft, sink)
    for text, type_, is_sample in literals(sink, _regions(draft) if is_open else ()):
        if not isinstance(type_, t.Enum):
            rank = Rank.SAMPLE if is_sample else Rank.CHOICE
            if takes_text and isinstance(type_, t.Bool):
                rank = Rank.LEAD  # Where any text will do, a Bool is seldom meant.
            yield Item(text, Kind.VALUE, rank, show_type(type_), qualified=True, filter=text.strip("'"))
            continue
        if not qualifier and _takes_short_words(draft):
            text = shortest(text, type_, sink, draft.visible.sees)
        # Any qualifier that ends in the enum's name, such as `awscc.Region`, is replaced by the right one.
        named = qualifier.rpartition(".")[2] == type_.identity.kind
        typed = f"{qualifier}.{text.removeprefix(f'{type_.identity}.')}" if named else None
        label = draft.analysis.profile.schemas.spelt_like(text, draft.collector.path.text)
        yield Item(label, Kind.MEMBER, Rank.CHOICE, type_.identity.kind, qualified=True, filter=typed)


def _member_as_typed(draft: Draft, sink: t.Type) -> Iterator[Item]:
    """A member that is typed out in any valid spelling, so that Enter does not replace it with the one that we list."""
    typed = draft.collector.path.text
    for enum in options(sink):
        if isinstance(enum, t.Enum):
            draft.collector.incomplete = True
            if ("." in typed or _takes_short_words(draft)) and _is_member(enum, typed, draft):
                yield Item(typed, Kind.MEMBER, Rank.CHOICE, enum.identity.kind, qualified=True)


def _is_member(enum: t.Enum, word: str, draft: Draft) -> bool:
    """Whether a word names a listed member. An enum without a list would take the start of a name too."""
    names = {text.rpartition(".")[2].lower() for text, _, _ in literals(enum)}
    return word.rpartition(".")[2].lower() in names and takes(enum, v.Word(word)) and not draft.visible.sees(word)


def _takes_short_words(draft: Draft) -> bool:
    """Whether the word goes straight into a resource's attribute, whose schema then says what it means."""
    outside = [node for node in draft.nodes[:-1] if not isinstance(node, _PLAIN_NESTING)]
    return bool(outside) and isinstance(outside[-1], tree.Resource)


def functions(draft: Draft, sink: t.Type, piped: bool = False) -> Iterator[Item]:
    """The functions whose result may fit, each as a call."""

    def call(name: str, parameters: list[str]) -> Snippet | None:
        written = parameters[:-1] if piped else parameters
        inside = "«»" if written else ""
        return None if draft.is_followed_by("(") else template(f"{name}({inside})")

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
    snippet = template("if «» { «» } else { «» }")
    return Item("if", Kind.KEYWORD, Rank.KEYWORD, "chooses between two values", snippet)


def _takes_anything(sink: t.Type) -> bool:
    return isinstance(t.unfold(sink), t.Top | t.Dynamic)


def brackets(sink: t.Type) -> Iterator[Item]:
    for option in options(sink):
        if isinstance(option, t.List):
            yield Item(
                "[ ]", Kind.VALUE, Rank.SAMPLE, show_type(option), ("[", Stop(), "]"), continues=True, filter=_NO_WORD
            )
        elif isinstance(option, t.Struct | t.Map):
            snippet = filled("", option.essentials if isinstance(option, t.Struct) else ())
            yield Item("{ }", Kind.VALUE, Rank.CHOICE, show_type(option), snippet, continues=True, filter=_NO_WORD)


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
