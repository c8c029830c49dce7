"""The state of one pass over one unit: what is in scope, and the Facts so far."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import detach
from carina_analysis.semantics.engine.cycles import NO_KNOTS, Knots
from carina_analysis.semantics.model.declared import Declared
from carina_analysis.semantics.model.facts import Definition, Facts, Finding, Owed, Related, Site
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Answer, Dialect, Names, Query, Scope
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Arrival, Checked, Issue, Obligation
from carina_analysis.typesystem.flow import PLAIN, Rules, flow
from carina_analysis.typesystem.near import nearest, suggesting
from carina_analysis.typesystem.values import Raw, Span


def span(node: tree.Node) -> Span:
    return node.start, node.end


class Local(NamedTuple):
    value: Raw
    span: Span


@dataclass(slots=True)
class Pass:
    """What the walk of a unit shares with the walks of the functions that it calls."""

    scope: Scope
    reads: dict[Query[object], object] = field(default_factory=dict)
    knots: Knots = field(default_factory=lambda: NO_KNOTS)
    call_depth: int = 0
    calls: int = 0
    """Within the outermost call."""


class Walk(ABC):
    """In the generic pass parameters are unknown. An expansion repeats the walk with the values of one call."""

    def __init__(self, unit: Unit, shared: Pass, expanding: bool) -> None:
        self.unit = unit
        self.shared = shared
        self.expanding = expanding
        self.context = shared.scope.context
        self.facts = Facts(unit)
        self.locals: dict[str, Local] = {}
        self.consumer: Literal["resource", "output", "other"] = "other"
        self.sealed = False
        """No top-level binding is visible, as in a function."""
        self.dead = False
        """A constant condition rules this code out, so Carina never looks at it."""
        self.guarded = False
        """Under a condition that only a call will decide."""
        self.hushed = False
        """Inside `secret(…)`."""
        self.tolerant = False
        """Left of `??`, where something may be absent."""
        self.nested = False
        """Inside a pipe or an interpolation, where a pipe would read no better than a call."""
        self.passing = False
        """In the arguments of a module call, where Carina leaves every reference as it is."""
        self.stray_words: dict[Span, str] = {}
        self._reported: set[tuple[Site, str, int | None]] = set()

    @abstractmethod
    def evaluate(self, node: tree.Expression) -> Raw:
        """The expression's value, with how it is written."""

    def inner(self, unit: Unit) -> Self:
        """A walk that expands the body of a function."""
        walk = type(self)(unit, self.shared, expanding=True)
        walk.sealed = True
        return walk

    def ask(self, query: Query[Answer]) -> Answer:
        answer = self.shared.scope.answer(query)
        self.shared.reads[query] = answer  # type: ignore[index]
        return answer

    def site(self, where: tree.Node | Span) -> Site:
        return Site(self.unit, where if isinstance(where, tuple) else (where.start, where.end))

    def definition(self, key: Key) -> Definition:
        return Definition(self.shared.scope.directory, key)

    def text(self, node: tree.Node) -> str:
        return self.unit.chunk.text[node.start : node.end]

    @contextmanager
    def setting(self, **modes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in modes}
        vars(self).update(modes)
        try:
            yield
        finally:
            vars(self).update(before)

    def bind(self, name: tree.Name, value: Raw) -> None:
        """Whoever opens a scope puts `locals` back at its end."""
        self.locals = {**self.locals, name.text: Local(detach(value), span(name))}
        self.note(span(name), value)

    def note(self, where: Span, value: Raw) -> None:
        if self.expanding:
            return
        earlier = self.facts.values.setdefault(where, value)
        if earlier is not value and earlier.data != value.data and not isinstance(value.data, v.Structural):
            # The rounds of a loop differ here, so only the type is true of the text.
            facts = earlier.facts or (v.Fact(v.type_of(earlier), v.Source.COMPUTED),)
            secret = v.holds_secret(earlier) or v.holds_secret(value)
            self.facts.values[where] = Raw(v.Unknown(t.Reason.PARAMETER), facts, earlier.written, secret)

    def declare(self, declared: Declared, count: int = 0) -> None:
        if not self.dead:
            self.facts.declared.append(declared)
            self.facts.count += count

    def add(self, finding: Finding) -> None:
        if (key := (finding.site, finding.code, finding.slot)) not in self._reported:
            self._reported.add(key)
            self.facts.findings.append(replace(finding, softened=True) if self.dead else finding)

    def report(
        self,
        code: str,
        where: tree.Node | Span,
        message: str,
        *,
        about: Raw | None = None,
        suggestion: str | None = None,
        related: tuple[Related, ...] = (),
        softened: bool = False,
    ) -> Raw:
        """`about` is the value at fault, whose argument an expansion blames."""
        message, slot = suggesting(message, suggestion), about.slot if about else None
        self.add(Finding(code, message, self.site(where), softened, related, suggestion, slot=slot))
        return v.FAILED

    def lint(self, code: str, where: tree.Node | Span, message: str, suggestion: str | None = None) -> None:
        if not self.expanding:
            self.add(Finding(code, message, self.site(where), suggestion=suggestion))

    def extension(self, where: tree.Node | Span, what: str) -> None:
        if not self.context.extensions:
            advice = "set `extensions = true` in carina-ls.toml if that is intended"
            self.lint("not-portable", where, f"Carina itself rejects {what}; {advice}")

    def later_syntax(self, where: tree.Node | Span, what: str) -> None:
        if self.ask(Dialect()) == "2026-08":
            self.lint("not-portable", where, f"{what} needs a newer Carina than this project's, which is of 2026-08")

    def nearest_binding(self, name: str) -> str | None:
        outer = () if self.sealed else self.ask(Names(Space.BINDING))
        return nearest(name, [*self.locals, *outer])

    def rules(self, rules: Rules) -> Rules:
        """Provenance is a matter of declarations, so the generic pass has said all there is."""
        return replace(rules, provenance=False) if self.expanding else rules

    def flow(self, value: Raw, sink: t.Type, rules: Rules = PLAIN, declared: Related | None = None) -> Checked:
        where = value.written.span if value.written else self.unit.name_span
        return self.record(flow(value, sink, where, self.rules(rules)), declared)

    def record(self, checked: Checked, declared: Related | None = None) -> Checked:
        related = (declared,) if declared else ()
        for issue in checked.issues:
            self._issue(issue, related)
        for obligation in checked.obligations:
            self.owe(obligation, related)
        if not self.expanding:
            self.facts.fields.update(checked.keys)
            arrivals = self.facts.arrivals
            for arrival in checked.arrivals:
                if arrival.span not in arrivals or _gravity(arrival) >= _gravity(arrivals[arrival.span]):
                    arrivals[arrival.span] = arrival
        return checked

    def owe(self, obligation: Obligation, related: tuple[Related, ...] = ()) -> None:
        if not self.dead:
            self.facts.owed.append(Owed(self.site(obligation.place.span), obligation, related))

    def _issue(self, issue: Issue, related: tuple[Related, ...]) -> None:
        where, message, suggestion = issue.place.span, issue.message, issue.suggestion
        if issue.code == "type-mismatch" and (word := self.stray_words.get(where)):
            suggestion = self.nearest_binding(word)
            unseen = "a function sees only its parameters and locals" if self.sealed else "nothing has that name"
            message = suggesting(f"{message}, and {unseen}", suggestion)
        for used, target in self.facts.uses.items():
            if used[0] >= where[0] and used[1] <= where[1] and (used[0] == where[0] or used[1] == where[1]):
                name = self.unit.chunk.text[used[0] : used[1]]
                related += (Related(target, f"`{name}` is defined here"),)
        site = self.site(where)
        self.add(Finding(issue.code, message, site, issue.warning, related, suggestion, issue.sink, issue.place.slot))


def has_interface(walk: Walk) -> bool:
    """Whether the directory could be a module."""
    return bool(walk.ask(Names(Space.ARGUMENT)) or walk.ask(Names(Space.ATTRIBUTE)))


def _gravity(arrival: Arrival) -> int:
    """Where one text flows several times, as in a loop, the worst result is the one to show."""
    return 3 if arrival.issues else 2 if arrival.obligations else 0 if isinstance(arrival.sink, t.Top) else 1
