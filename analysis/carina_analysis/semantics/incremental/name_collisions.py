"""Anonymous resources that Carina would give one name, found without working the name out.

The name is a hash of some of a resource's values, so equal values are enough, whatever the provider's settings.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.declared import DeclaredResource
from carina_analysis.semantics.model.facts import Facts, Finding, Related, Site
from carina_analysis.semantics.model.queries import Dialect
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.values import Frozen, Value


class _UnknowableError(Exception):
    pass


class Fingerprint(Frozen, frozen=True):
    type_name: str
    provider_instance: str | None
    attributes: tuple[str, ...]
    values: Hashable


def fingerprint(ctx: EvalContext) -> Fingerprint | None:
    """Of the resource without `let` that has just been walked. None if a part of its name is not known."""
    facts = ctx.facts
    resource = facts.declared[-1] if facts.declared else None
    if not isinstance(resource, DeclaredResource) or resource.schema is None or ctx.unit.chunk.damaged:
        return None
    if any(finding.severity is Severity.ERROR for finding in facts.findings):
        return None
    body, fields = resource.body.data, resource.schema.body.by_name
    assert isinstance(body, v.Entries)
    telling = [
        name for name in body.names if (field := fields.get(name)) and (field.create_only or field.names_resource)
    ]
    # Where the schema is our guess, or the newest Carina has rules of its own, only equal bodies are sure to collide.
    provider = ctx.profile.schemas.provider(resource.type_name.partition(".")[0])
    trusted = telling and provider and provider.is_complete and ctx.ask(Dialect()) != "latest"
    names = tuple(sorted(telling if trusted else body.names))
    try:
        values = tuple(_essence(body.parts[body.names.index(name)]) for name in names)
    except _UnknowableError:
        return None
    return Fingerprint(resource.type_name, resource.directives.provider, names, values)


def _essence(value: Value) -> Hashable:
    """A value as Carina has it at load, without its types and places."""
    data = value.data
    symbol = value.symbol or (data.recipe if isinstance(data, v.Unknown) else None)
    if v.failed(value) or (symbol is None and isinstance(data, v.Unknown)):
        raise _UnknowableError
    if isinstance(symbol, v.Reference):
        return value.secret, symbol.address, symbol.path
    if symbol:
        return value.secret, symbol.operation, tuple(map(_essence, symbol.operands))
    if isinstance(data, v.Entries):
        return value.secret, frozenset((name, _essence(part)) for name, part in data.pairs())
    return value.secret, tuple(map(_essence, data.parts)) if isinstance(data, v.Items) else data


def collision(mark: Fingerprint, site: Site, first: Site) -> Finding:
    alike = ", ".join(f"`{name}`" for name in mark.attributes)
    why = f"the same {alike}" if alike else "no attributes either"
    message = f"another `{mark.type_name}` without `let` has {why}, so both would get one name; bind one with `let`"
    return Finding(Code.IDENTITY_COLLISION, message, site, related=(Related(first, "the other one is here"),))


class NameCollisions:
    """One directory's anonymous resources by fingerprint, kept up to date as each unit is checked."""

    def __init__(self) -> None:
        self._groups: dict[Fingerprint, dict[Path, set[Unit]]] = {}
        self._crowded: defaultdict[Path, set[Fingerprint]] = defaultdict(set)
        """For each file, the fingerprints in it that several resources have."""

    def update(self, unit: Unit, old: Facts | None, new: Facts | None) -> set[Path]:
        """Returns the files whose collisions may have changed."""
        before, after = (facts.fingerprint if facts else None for facts in (old, new))
        paths: set[Path] = set()
        for mark in () if before == after else filter(None, (before, after)):
            group = self._groups.setdefault(mark, {})
            group.setdefault(unit.path, set()).symmetric_difference_update({unit})
            crowded = sum(map(len, group.values())) > 1
            paths.update(group)
            for path, units in list(group.items()):
                (self._crowded[path].add if crowded and units else self._crowded[path].discard)(mark)
                if not units:
                    del group[path]
            if not group:
                del self._groups[mark]
        return paths

    def colliding_units(self, path: Path) -> list[Unit]:
        """All the units that a file's collisions are about."""
        return [unit for mark in self._crowded.get(path, ()) for units in self._groups[mark].values() for unit in units]

    def findings(self, path: Path, position: Callable[[Unit], tuple[bytes, int]]) -> Iterator[Finding]:
        """The first of each group is not blamed."""
        for mark in self._crowded.get(path, ()):
            group = self._groups[mark]
            first = min((unit for units in group.values() for unit in units), key=position)
            for unit in group[path] - {first}:
                yield collision(mark, Site(unit, unit.name_span), Site(first, first.name_span))
