"""The state of one pass over one unit: what is in scope, and the Facts so far."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from msgspec.structs import replace

from carina_analysis.semantics.incremental.cycles import NO_CYCLE_EDGES, CycleEdges
from carina_analysis.semantics.model.declared import Declared
from carina_analysis.semantics.model.facts import Definition, Facts, Finding, PlacedObligation, Related, Site
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Answer, Dialect, Names, Query, QuerySource
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.operations.call_boundary import detach
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked, FlowFinding, FlowRecord, Obligation
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.flow import PLAIN, Rules, flow
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Span, Value


class Local(NamedTuple):
    value: Value
    span: Span


@dataclass(slots=True)
class UnitRun:
    """What the walk of a unit shares with the walks of the functions that it calls."""

    queries: QuerySource
    reads: dict[Query[object], object] = field(default_factory=dict)
    cycle_edges: CycleEdges = field(default_factory=lambda: NO_CYCLE_EDGES)
    call_depth: int = 0
    calls: int = 0
    """Within the outermost call."""


class EvalContext(ABC):
    """In the generic pass parameters are unknown. An expansion repeats the walk with the values of one call."""

    def __init__(self, unit: Unit, shared: UnitRun, expanding: bool) -> None:
        self.unit = unit
        self.shared = shared
        self.expanding = expanding
        self.profile = shared.queries.profile
        self.facts = Facts(unit)
        self.locals: dict[str, Local] = {}
        self.consumer: Literal["resource", "output", "other"] = "other"
        self.sealed = False
        """No top-level binding is visible, as in a function."""
        self.in_dead_code = False
        """A constant condition rules this code out, so Carina never looks at it."""
        self.under_unknown_condition = False
        """Under a condition that only a call will decide."""
        self.in_secret_call = False
        """Inside `secret(…)`."""
        self.allows_missing = False
        """Left of `??`, where something may be absent."""
        self.in_pipe_or_hole = False
        """Inside a pipe or an interpolation, where a pipe would read no better than a call."""
        self.in_module_arguments = False
        """In the arguments of a module call, where Carina leaves every reference as it is."""
        self.stray_words: dict[Span, str] = {}
        self._reported: set[tuple[Site, Code, Slot | None]] = set()

    @abstractmethod
    def evaluate(self, node: tree.Expression) -> Value:
        """The expression's value, with how it is written."""

    def inner(self, unit: Unit) -> Self:
        """A walk that expands the body of a function."""
        ctx = type(self)(unit, self.shared, expanding=True)
        ctx.sealed = True
        return ctx

    def ask(self, query: Query[Answer]) -> Answer:
        answer = self.shared.queries.answer(query)
        self.shared.reads[query] = answer  # type: ignore[index]
        return answer

    def site(self, where: tree.Node | Span) -> Site:
        return Site(self.unit, where if isinstance(where, tuple) else (where.start, where.end))

    def definition(self, key: NameKey) -> Definition:
        return Definition(self.shared.queries.directory, key)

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

    def bind(self, name: tree.Name, value: Value) -> None:
        """Whoever opens a scope puts `locals` back at its end."""
        self.locals = {**self.locals, name.text: Local(detach(value), span(name))}
        self.note(span(name), value)

    def note(self, where: Span, value: Value) -> None:
        if self.expanding:
            return
        earlier = self.facts.values.setdefault(where, value)
        if earlier is not value and earlier.data != value.data and not isinstance(value.data, v.Entity):
            # The rounds of a loop differ here, so only the type is true of the text.
            facts = earlier.evidence or (v.Evidence(v.type_of(earlier), v.Source.COMPUTED),)
            secret = v.holds_secret(earlier) or v.holds_secret(value)
            self.facts.values[where] = Value(v.Unknown(t.Reason.PARAMETER), facts, earlier.written, secret)

    def declare(self, declared: Declared, count: int = 0) -> None:
        if not self.in_dead_code:
            self.facts.declared.append(declared)
            self.facts.count += count

    def add(self, finding: Finding) -> None:
        if (key := (finding.site, finding.code, finding.slot)) not in self._reported:
            self._reported.add(key)
            self.facts.findings.append(replace(finding, as_warning=True) if self.in_dead_code else finding)

    def report(
        self,
        code: Code,
        where: tree.Node | Span,
        message: str,
        *,
        about: Value | None = None,
        suggestion: str | None = None,
        related: tuple[Related, ...] = (),
        as_warning: bool = False,
    ) -> Value:
        """`about` is the value at fault, whose argument an expansion blames."""
        message, slot = suggesting(message, suggestion), about.slot if about else None
        self.add(Finding(code, message, self.site(where), as_warning, related, suggestion, slot=slot))
        return v.FAILED

    def lint(self, code: Code, where: tree.Node | Span, message: str, suggestion: str | None = None) -> None:
        if not self.expanding:
            self.add(Finding(code, message, self.site(where), suggestion=suggestion))

    def extension(self, where: tree.Node | Span, what: str) -> None:
        if not self.profile.extensions:
            advice = "set `extensions = true` in carina-ls.toml if that is intended"
            self.lint(Code.NOT_PORTABLE, where, f"Carina itself rejects {what}; {advice}")

    def later_syntax(self, where: tree.Node | Span, what: str) -> None:
        if self.ask(Dialect()) == "2026-08":
            self.lint(Code.NOT_PORTABLE, where, f"{what} needs a newer Carina than this project's, which is of 2026-08")

    def nearest_binding(self, name: str) -> str | None:
        outer = () if self.sealed else self.ask(Names(Namespace.BINDING))
        return nearest(name, [*self.locals, *outer])

    def rules(self, rules: Rules) -> Rules:
        """Provenance is a matter of declarations, so the generic pass has said all there is."""
        return replace(rules, provenance=False) if self.expanding else rules

    def flow(self, value: Value, sink: t.Type, rules: Rules = PLAIN, declared: Related | None = None) -> Checked:
        where = value.written.span if value.written else self.unit.name_span
        return self.record(flow(value, sink, where, self.rules(rules)), declared)

    def record(self, checked: Checked, declared: Related | None = None) -> Checked:
        related = (declared,) if declared else ()
        for finding in checked.findings:
            self._add_flow_finding(finding, related)
        for obligation in checked.obligations:
            self.owe(obligation, related)
        if not self.expanding:
            self.facts.fields.update(checked.keys)
            flows = self.facts.flows
            for flow_record in checked.flows:
                if flow_record.span not in flows or _gravity(flow_record) >= _gravity(flows[flow_record.span]):
                    flows[flow_record.span] = flow_record
        return checked

    def owe(self, obligation: Obligation, related: tuple[Related, ...] = ()) -> None:
        if not self.in_dead_code:
            self.facts.obligations.append(PlacedObligation(self.site(obligation.place.span), obligation, related))

    def _add_flow_finding(self, finding: FlowFinding, related: tuple[Related, ...]) -> None:
        where, message, suggestion = finding.place.span, finding.message, finding.suggestion
        if finding.code == Code.TYPE_MISMATCH and (word := self.stray_words.get(where)):
            suggestion = self.nearest_binding(word)
            unseen = "a function sees only its parameters and locals" if self.sealed else "nothing has that name"
            message = suggesting(f"{message}, and {unseen}", suggestion)
        for used, target in self.facts.uses.items():
            if used[0] >= where[0] and used[1] <= where[1] and (used[0] == where[0] or used[1] == where[1]):
                name = self.unit.chunk.text[used[0] : used[1]]
                related += (Related(target, f"`{name}` is defined here"),)
        site = self.site(where)
        self.add(
            Finding(finding.code, message, site, finding.warning, related, suggestion, finding.sink, finding.place.slot)
        )


def has_interface(ctx: EvalContext) -> bool:
    """Whether the directory could be a module."""
    return bool(ctx.ask(Names(Namespace.ARGUMENT)) or ctx.ask(Names(Namespace.ATTRIBUTE)))


def _gravity(flow_record: FlowRecord) -> int:
    """Where one text flows several times, as in a loop, the worst result is the one to show."""
    return (
        3 if flow_record.findings else 2 if flow_record.obligations else 0 if isinstance(flow_record.sink, t.Top) else 1
    )
