"""The tags that a directory's providers add to each of their resources."""

from carina_analysis.semantics.incremental.constants import Constants
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.blocks import DEFAULT_TAGS
from carina_analysis.semantics.model.declared import DeclaredProvider
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import TagKeys
from carina_analysis.typesystem import values as v


def default_tag_keys(index: Index, constants: Constants) -> TagKeys:
    """The keys of the `default_tags` in each kind's default provider block. The keys of a secret are left out."""
    keys: list[tuple[str, str]] = []
    for kind in sorted(index.names(Namespace.PROVIDER)):
        unit = index.first(NameKey(Namespace.PROVIDER, kind))
        assert unit
        for declared in constants.fold(unit).declared:
            tags = declared.settings.get(DEFAULT_TAGS.name) if isinstance(declared, DeclaredProvider) else None
            if tags and isinstance(tags.data, v.Entries) and not tags.secret:
                keys += [(kind, name) for name in tags.data.names]
    return tuple(keys)
