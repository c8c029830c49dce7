"""Completion of type names."""

from collections.abc import Iterator
from functools import partial

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.declarations import type_names
from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Item, Kind, template
from carina_analysis.ide.markup import Markup
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.api import EXTENSIONS, LATER_FORMATS, PRIMITIVES, Namespace, ScopeKind
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.formats import FORMAT_TYPES

_ID_KINDS = (".Id", ".Arn")
_CONSTRUCTORS = {"list": "list(«»)", "map": "map(«»)", "struct": "struct { «name»: «String» }"}


def annotations(draft: Draft, identities_only: bool) -> Iterator[Item]:
    schemas = draft.analysis.profile.schemas
    if not identities_only:
        yield from _built_in(draft)
    for name, type_ in FORMAT_TYPES.items():
        if draft.allows_later_syntax or name not in LATER_FORMATS:
            documentation = partial(descriptions.type_details, type_)
            yield Item(name, Kind.TYPE, Rank.FITS, "format", documentation=documentation, qualified=True)
    resources = {} if identities_only else type_names(draft)
    identities = [name for name in schemas.identity_names_like(draft.collector.path.text) if name not in FORMAT_TYPES]
    # Ids and ARNs are what most annotations name, so enums do not get to crowd them out.
    ids = [name for name in identities if name.endswith(_ID_KINDS)]
    others = [name for name in identities if not name.endswith(_ID_KINDS)]
    groups = {Rank.SAMPLE: ids, Rank.POSSIBLE: list(resources), Rank.LEAD: others}
    for rank, names in groups.items():
        for name in draft.collector.nearest(names):
            kind = Kind.RESOURCE_TYPE if name in resources else Kind.TYPE
            yield Item(name, kind, rank, documentation=partial(_documentation, schemas, name), qualified=True)


def _built_in(draft: Draft) -> Iterator[Item]:
    extended, scope = draft.analysis.profile.extensions, draft.cursor.scope
    names = [*PRIMITIVES, *(EXTENSIONS if extended else ()), *draft.analysis.index.names(Namespace.ALIAS)]
    if scope.kind is ScopeKind.ALIAS:
        names += scope.locals_at(draft.cursor.offset)
    yield from (Item(name, Kind.TYPE, Rank.CHOICE, qualified=True) for name in names)
    for name, text in (_CONSTRUCTORS | ({"Secret": "Secret(«»)"} if extended else {})).items():
        snippet = None if draft.is_followed_by("(") else template(text)
        yield Item(name, Kind.TYPE, Rank.CHOICE, snippet=snippet, continues=name != "struct", qualified=True)


def _documentation(schemas: Schemas, name: str) -> Markup:
    resource = schemas.resource(name, data_source=None)
    return descriptions.type_details(t.Handle(resource) if resource else schemas.identity(name) or t.ANY)
