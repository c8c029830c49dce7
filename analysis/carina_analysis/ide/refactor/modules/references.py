"""The uses of top-level names in a statement, each with the accesses that follow it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from carina_analysis.ide.navigation.occurrences import occurrences
from carina_analysis.ide.refactor.expressions import Placed, statement_of
from carina_analysis.ide.rewrites import RefusedError, place, short_name
from carina_analysis.semantics.api import Definition, DirectoryAnalysis, NameKey, Namespace, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.values import Span, Step
from carina_analysis.workspace.workspace import Workspace


class Access(NamedTuple):
    """A name, or the start of a path such as `lans['a'].id`."""

    site: Site
    steps: tuple[Step, ...]
    """The name, and then each field, key and number."""

    @property
    def text(self) -> str:
        return self.site.unit.chunk.text[slice(*self.site.span)]


class Reference(NamedTuple):
    """One use of a top-level name."""

    name: Placed
    declaration: Unit
    accesses: tuple[Access, ...]
    """The name alone, and then with each further step that is constant."""

    @property
    def is_dependency(self) -> bool:
        return self.name.key == "depends_on"

    @property
    def is_awaited(self) -> bool:
        """Whether it is the target of a `wait`, be it in the head or in `until`."""
        return isinstance(self.name.unit.subject, tree.Wait) and self.name.key in (None, "until")


def references(analysis: DirectoryAnalysis, unit: Unit) -> list[Reference]:
    """Those of a unit, in source order. The name of a provider instance is none, since it is always the root's."""
    targets = {each.site.span: each.targets for each in occurrences(analysis, unit)}
    found = []
    for placed in statement_of(unit).walk():
        if isinstance(placed.node, tree.Name) and placed.node in unit.scopes.uses:
            for target in targets.get(span(placed.node), ()):
                declaration = analysis.index.first(target.key) if isinstance(target, Definition) else None
                if declaration and not isinstance(declaration.subject, tree.Provider):
                    found.append(Reference(placed, declaration, tuple(_accesses(placed))))
    return found


def references_to(analysis: DirectoryAnalysis, declarations: Iterable[Unit]) -> list[Reference]:
    """The uses of these declarations by all other statements."""
    wanted = set(declarations)
    users = (unit for unit in analysis.index.units() if unit not in wanted)
    users = (unit for unit in users if not wanted.isdisjoint(needs(analysis, unit)))
    return [each for unit in users for each in references(analysis, unit) if each.declaration in wanted]


def needs(analysis: DirectoryAnalysis, unit: Unit) -> list[Unit]:
    """The declarations that a unit may use."""
    return list(filter(None, map(analysis.index.first, unit.dependencies)))


def words(analysis: DirectoryAnalysis, unit: Unit) -> set[str]:
    """The names in a unit that nothing declares, such as enum values. A new binding would take their place."""
    keys = (key for key in unit.dependencies if key.namespace is Namespace.BINDING)
    return {key.name for key in keys if not analysis.index.declares(key)}


def local_names(units: Iterable[Unit]) -> set[str]:
    return {name.text for unit in units for name in unit.scopes.declarations()}


def check_uses_are_known(workspace: Workspace, analysis: DirectoryAnalysis) -> None:
    """Refuse if something may hide the use of a name, or leaves in doubt what a name means."""
    if analysis.unreadable:
        raise RefusedError(f"{short_name(min(analysis.unreadable))} cannot be read.")
    for unit in analysis.index.declaring(NameKey(Namespace.DAMAGED)):
        raise RefusedError(f"Mend the syntax error at {place(workspace, Site(unit, unit.name_span))} first.")
    for unit in analysis.index.units():
        if unit.defines and analysis.index.first(unit.defines) is not unit:
            raise RefusedError(f"`{unit.defines.name}` is declared more than once, so its uses cannot be told apart.")


def _accesses(name: Placed) -> Iterator[Access]:
    steps: tuple[Step, ...] = (name.text,)
    yield Access(name.site, steps)
    for end, step in _steps(name):
        steps += (step,)
        where: Span = (name.node.start, end)
        yield Access(Site(name.unit, where), steps)


def _steps(name: Placed) -> Iterator[tuple[int, Step]]:
    """Each constant step after a name, with the offset at which it ends."""
    inner = name.node
    for outer in reversed(name.around):
        match outer:
            case tree.Dotted():
                yield from ((segment.end, segment.text) for segment in outer.segments[1:])
            case tree.Field():
                yield outer.end, outer.name.text
            case tree.Index(index=tree.String(constant=str(step)) | tree.Int(value=step)) if outer.target is inner:
                yield outer.end, step
            case _:
                return
        inner = outer
