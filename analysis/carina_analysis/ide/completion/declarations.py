"""Completion of statements, and of what a `let`, a `for` or an `if` can declare."""

from collections.abc import Iterator, Sequence
from functools import partial

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, template
from carina_analysis.ide.completion.keys import filled
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.providers.schemas import ProviderSchemas, Schemas
from carina_analysis.semantics.api import KEYWORDS, Keyword, NameKey, Namespace, Place
from carina_analysis.typesystem import values as v


def statements(draft: Draft) -> Iterator[Item]:
    """What can begin a top-level statement. A keyword that needs a name comes with its `let`."""
    for keyword in _allowed_keywords(draft, Place.TOP_LEVEL | Place.AFTER_LET):
        text = keyword.template if Place.TOP_LEVEL in keyword.places else f"let «name» = {keyword.template}"
        yield Item(
            keyword.word, Kind.KEYWORD, Rank.CHOICE, keyword.summary, template(text), continues=_has_choices(text)
        )
    yield from modules(draft)
    yield from resource_types(draft)


def keywords(draft: Draft, place: Place) -> Iterator[Item]:
    """The keywords that can begin a declaration inside a statement."""
    for keyword in _allowed_keywords(draft, place):
        snippet = template(keyword.template)
        yield Item(
            keyword.word, Kind.KEYWORD, Rank.FITS, keyword.summary, snippet, continues=_has_choices(keyword.template)
        )


def _has_choices(text: str) -> bool:
    """Whether a template's first stop is empty. One with a default is for a name that the user makes up."""
    return text.partition("«")[2].startswith("»")


def _allowed_keywords(draft: Draft, places: Place) -> Iterator[Keyword]:
    for keyword in KEYWORDS.values():
        is_switched_off = keyword.is_extension and not draft.analysis.profile.extensions
        if keyword.places & places and not is_switched_off and not (keyword.root_only and draft.is_in_module):
            yield keyword


def modules(draft: Draft) -> Iterator[Item]:
    for name in list(draft.analysis.index.names(Namespace.IMPORT)):
        value = draft.visible.value(name) if draft.word.distance(name) is not None else None
        if (
            value
            and isinstance(imported := value.data, v.ModuleImport)
            and (module := draft.analysis.imported_module(imported))
        ):
            snippet = None if draft.is_followed_by("{") else filled(name, module.argument_type.essentials)
            yield Item(
                name,
                Kind.MODULE,
                Rank.FITS,
                imported.source,
                snippet,
                partial(descriptions.module, draft.cursor, imported),
            )


def resource_types(draft: Draft, read: bool = False) -> Iterator[Item]:
    """The resource types, each with braces unless it has them already."""
    alone = not draft.is_followed_by("{")
    detail = "data source" if read else "resource"
    for name, essentials in _listed_types(draft, read):
        snippet = filled(name, essentials) if alone else None
        documentation = partial(_documentation, draft.analysis.profile.schemas, name, read)
        yield Item(name, Kind.RESOURCE_TYPE, Rank.SAMPLE, detail, snippet, documentation, alone, qualified=True)


def address_types(draft: Draft) -> Iterator[Item]:
    """The resource types that the `from` and `to` of a state block take."""
    for name, _ in _listed_types(draft, read=False):
        snippet = None if draft.is_followed_by("'", '"') else (name, *template(" '«name»'"))
        yield Item(name, Kind.RESOURCE_TYPE, Rank.FITS, snippet=snippet, qualified=True)


def type_names(draft: Draft) -> dict[str, ProviderSchemas]:
    """Every resource type with its provider. Those of the providers that the directory uses come first."""
    schemas, index = draft.analysis.profile.schemas, draft.analysis.index

    def is_foreign(kind: str) -> tuple[bool, bool]:
        return not index.declares(NameKey(Namespace.PROVIDER, kind)), not index.declares(NameKey(Namespace.KIND, kind))

    providers = filter(None, map(schemas.provider, sorted(schemas.providers, key=is_foreign)))
    return {f"{provider.name}.{name}": provider for provider in providers for name in provider.type_names}


def _listed_types(draft: Draft, read: bool) -> Iterator[tuple[str, Sequence[str]]]:
    """The types that match what is typed, each with the attributes that must be written."""
    providers = _without_twins(draft, type_names(draft))

    def essentials(name: str) -> Sequence[str] | None:
        return providers[name].essentials(name.partition(".")[2], read)

    # Data sources are few, and would be lost if the other types filled the list first.
    names = [name for name in providers if essentials(name) is not None] if read else providers
    for name in draft.collector.nearest(names):
        if (needed := essentials(name)) is not None:
            yield name, needed


def _without_twins(draft: Draft, providers: dict[str, ProviderSchemas]) -> dict[str, ProviderSchemas]:
    """The types, less those of an unused provider that a configured one has too, unless the unused one is typed.

    For `ec2.vpc`, an editor would put the shorter `aws.ec2.Vpc` first, whatever our order.
    """
    configured = _configured_providers(draft)
    wanted = {*configured, draft.collector.path.text.rpartition(".")[0].partition(".")[0]}

    def is_twin(name: str) -> bool:
        kind, _, rest = name.partition(".")
        return kind not in wanted and any(f"{own}.{rest}" in providers for own in configured)

    return {name: provider for name, provider in providers.items() if not is_twin(name)}


def _configured_providers(draft: Draft) -> set[str]:
    """The directory's providers. A module has none, and gets those of the whole workspace."""
    everywhere = (each.index.names(Namespace.PROVIDER) for each in draft.workspace.module_graph.reported)
    return set(draft.analysis.index.names(Namespace.PROVIDER)) or set[str]().union(*everywhere)


def _documentation(schemas: Schemas, name: str, read: bool) -> Markup:
    resource = schemas.resource(name, read)
    return descriptions.resource_type(resource) if resource else Markup()
