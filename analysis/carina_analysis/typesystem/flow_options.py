"""The options of a flow."""

from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.identifiers import Identifier


class Rules(v.Frozen, frozen=True):
    """The options of a flow, which depend on where its sink is: an attribute, an export, a call or an annotation."""

    schema: bool = False
    """The sink is a provider's attribute, where a closed enum refuses quotes."""
    provenance: bool = True
    """Whether a sender is doubted if its declared type lacks the sink's identity or constraints."""
    into_call: bool = False
    """The sink is a function's parameter, where a missing identity is only a warning."""
    handles: bool = True
    """Whether `Any` takes a resource."""
    public: bool = False
    """Others will read it, so a secret needs an annotation."""
    keeps_text: bool = False
    """The sink is an annotation, under which a string stays as it is spelt even if it is an enum value."""
    default_tags: tuple[str, ...] = ()
    """For a resource's body, the keys that its provider adds to `tags` before input rules are evaluated."""
    takes: tuple[Identifier, ...] = ()
    """The identifiers that the field around the sink takes, if they are known."""


PLAIN = Rules()
