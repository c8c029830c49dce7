"""Statements, and what a `let`, a `for` or an `if` can declare."""

from collections.abc import Iterator, Sequence
from functools import partial

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, template
from carina_analysis.ide.completion.keys import filled
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.providers.schemas import ProviderSchemas
from carina_analysis.semantics.api import NameKey, Namespace
from carina_analysis.typesystem import values as v

_KEYWORDS = {
    "provider": ("configures a provider", "provider «awscc» {\n  region = «»\n}"),
    "backend": ("says where the state is kept", "backend s3 {\n  bucket = '«»'\n  key    = '«carina.state.json»'\n}"),
    "let": ("names a value or a resource", "let «name» = «»"),
    "read": ("reads a data source", "read «»"),
    "use": ("imports a module", "use {\n  source = '«»'\n}"),
    "upstream_state": ("reads another configuration's exports", "upstream_state {\n  source = '«»'\n}"),
    "wait": ("waits for an attribute of a resource", "wait «target» {\n  until = «»\n}"),
    "for": ("repeats a declaration", "for «item» in «items» {\n  «»\n}"),
    "if": ("declares on a condition", "if «condition» {\n  «»\n}"),
    "fn": ("defines a function", "fn «name»(«») {\n  «»\n}"),
    "arguments": ("declares a module's inputs", "arguments {\n  «name»: «String»\n}"),
    "attributes": ("declares a module's outputs", "attributes {\n  «name» = «»\n}"),
    "exports": ("publishes values to other configurations", "exports {\n  «name»: «String» = «»\n}"),
    "import": ("adopts an existing resource", "import {\n  to = «»\n  id = '«»'\n}"),
    "moved": ("renames a resource in the state", "moved {\n  from = «»\n  to = «»\n}"),
    "removed": ("forgets a resource without deleting it", "removed {\n  from = «»\n}"),
    "require": ("constrains a module's arguments", "require «condition», '«message»'"),
    "type": ("names a type", "type «Name» = «»"),
}
_NEED_A_NAME = ("read", "use", "upstream_state", "wait")
AFTER_LET = (*_NEED_A_NAME, "provider", "for", "if")
IN_BRANCH = ("let", "read", "if")


def statements(draft: Draft) -> Iterator[Item]:
    words = [word for word in _KEYWORDS if word != "type" or draft.analysis.profile.extensions]
    for word in words:
        detail, text = _KEYWORDS[word]
        yield Item(word, Kind.KEYWORD, Rank.CHOICE, detail, template("let «name» = " * (word in _NEED_A_NAME) + text))
    yield from modules(draft)
    yield from resource_types(draft)


def keywords(words: tuple[str, ...]) -> Iterator[Item]:
    for word in words:
        detail, text = _KEYWORDS[word]
        yield Item(word, Kind.KEYWORD, Rank.FITS, detail, template(text), continues=word == "read")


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
                partial(descriptions.module, draft.analysis, imported),
            )


def resource_types(draft: Draft, read: bool = False) -> Iterator[Item]:
    """Each as a block, unless it has one already."""
    alone = not draft.is_followed_by("{")
    detail = "data source" if read else "resource"
    for name, provider, essentials in _listed_types(draft, read):
        snippet = filled(name, essentials) if alone else None
        documentation = partial(_documentation, name, provider, read)
        yield Item(name, Kind.RESOURCE_TYPE, Rank.SAMPLE, detail, snippet, documentation, alone, qualified=True)


def addresses(draft: Draft) -> Iterator[Item]:
    """What `from` and `to` take."""
    for name, _, _ in _listed_types(draft, read=False):
        snippet = None if draft.is_followed_by("'", '"') else (name, *template(" '«name»'"))
        yield Item(name, Kind.RESOURCE_TYPE, Rank.FITS, snippet=snippet, qualified=True)


def type_names(draft: Draft) -> dict[str, ProviderSchemas]:
    """Those of the providers that the directory already speaks of come first."""
    schemas, index = draft.analysis.profile.schemas, draft.analysis.index

    def is_foreign(kind: str) -> tuple[bool, bool]:
        return not index.declares(NameKey(Namespace.PROVIDER, kind)), not index.declares(NameKey(Namespace.KIND, kind))

    providers = filter(None, map(schemas.provider, sorted(schemas.providers, key=is_foreign)))
    return {f"{provider.name}.{name}": provider for provider in providers for name in provider.type_names}


def _listed_types(draft: Draft, read: bool) -> Iterator[tuple[str, ProviderSchemas, Sequence[str]]]:
    """Each with the attributes that must be written."""
    providers = type_names(draft)

    def essentials(name: str) -> Sequence[str] | None:
        return providers[name].essentials(name.partition(".")[2], read)

    # Data sources are few, and would be lost if the other types filled the list first.
    names = [name for name in providers if essentials(name) is not None] if read else providers
    for name in draft.collector.nearest(names):
        if (needed := essentials(name)) is not None:
            yield name, providers[name], needed


def _documentation(name: str, provider: ProviderSchemas, read: bool) -> Markup:
    resource = provider.resource(name.partition(".")[2], read)
    return descriptions.resource_type(resource) if resource else Markup()
