"""A directory as a module: its interface, and its statements evaluated again for each set of arguments."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.semantics.evaluate.call_blame import error_sites, new_findings
from carina_analysis.semantics.evaluate.check import expand
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.incremental.name_collisions import collision, one_per_statement
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.addresses import Addresses
from carina_analysis.semantics.model.cycles import CycleEdges
from carina_analysis.semantics.model.declared import Declared, Expansion, ProviderRequest
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, PlacedObligation, Related, Site
from carina_analysis.semantics.model.fingerprints import Fingerprint
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import Instantiation, Meaning, Module, Parameter
from carina_analysis.semantics.model.queries import (
    Answer,
    DefaultTagKeys,
    HistoryOfLoops,
    MeaningOf,
    Profile,
    Query,
    QuerySource,
    Releases,
)
from carina_analysis.semantics.model.units import Unit, constant_setting, default_of
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.slots import ArgumentDefault, Blame, Slot


@dataclasses.dataclass(slots=True)
class Memo:
    """A unit's Facts with all that they were made from."""

    facts: Facts
    reads: Mapping[Query[object], object]
    cycle_edges: CycleEdges
    _addresses: Addresses | None = None

    def addresses(self) -> Addresses:
        """The unit's resources by name, which are listed when a state block first asks for one."""
        self._addresses = self._addresses or Addresses(self.facts)
        return self._addresses


def module_of(generic: QuerySource, index: Index, memos: list[Memo], readable: bool) -> Module:
    """The module that a checked directory is. `memos` has every unit after those that it needs."""
    facts = {memo.facts.unit: memo.facts for memo in memos}
    outputs = index.firsts(Namespace.ATTRIBUTE)
    definers = {
        unit
        for unit in facts
        if (key := unit.defines) and key.namespace is Namespace.BINDING and index.first(key) is unit
    }
    order = index.units()

    in_use: WeakValueDictionary[Instantiation, Expansion] = WeakValueDictionary()

    def expansion(given: Instantiation) -> Expansion:
        """Equal calls share one, for as long as the Facts of any of them hold it."""
        if (found := in_use.get(given)) is None:
            found = in_use[given] = _Instance(generic, given).run(memos, definers, outputs, order)
            pause()
        return found

    return Module(
        generic.directory,
        {name: declared_argument(facts[unit]) for name, unit in index.firsts(Namespace.ARGUMENT).items()},
        _outputs(outputs, facts.__getitem__),
        readable and not index.has(Namespace.DAMAGED),
        tuple((style, Site(unit, where)) for unit in order for style, where in unit.tag_keys),
        expansion,
    )


def declared_argument(facts: Facts) -> Parameter:
    """The argument that a unit of an `arguments` block declares."""
    node = facts.unit.node
    assert isinstance(node, tree.Parameter)
    description = constant_setting(node.body, "description") if node.body else None
    site = Site(facts.unit, span(node.name))
    return Parameter(node.name.text, facts.types.get(site.span, t.ERROR), default_of(node) is None, site, description)


def _outputs(units: dict[str, Unit], facts_of: Callable[[Unit], Facts]) -> v.Entries:
    return v.entries({name: facts_of(unit).value for name, unit in units.items()})


def _new_collisions(generic: list[Memo], expanded: list[Facts]) -> Iterator[Finding]:
    """The collisions of names that the arguments or the release of one call bring about."""
    always = {memo.facts.unit: memo.facts.fingerprints for memo in generic}
    firsts: dict[Fingerprint, Facts] = {}
    for facts in expanded:
        for fingerprint, is_certain in facts.fingerprints.items():
            first = firsts.setdefault(fingerprint, facts)
            is_known = always[facts.unit].get(fingerprint) and always[first.unit].get(fingerprint)
            if first is not facts and is_certain and first.fingerprints[fingerprint] and not is_known:
                yield replace(collision(fingerprint, facts.unit, first.unit, is_certain), slot=Blame.WHOLE_CALL)


class _Instance:
    """Answers the queries of one expansion. Only bindings, and what the root knows, differ from the generic pass."""

    def __init__(self, generic: QuerySource, given: Instantiation) -> None:
        self._generic = generic
        self._given = given
        self._bindings: dict[NameKey, Meaning | None] = {}
        self._defaults: dict[Slot | None, Site] = {}

    @property
    def directory(self) -> Path:
        return self._generic.directory

    @property
    def profile(self) -> Profile:
        return self._generic.profile

    def answer(self, query: Query[Answer]) -> Answer:
        if isinstance(query, MeaningOf) and query.key.namespace is Namespace.BINDING:
            return cast(Answer, query.of(self._bindings.get(query.key)))
        if isinstance(query, Releases):
            return cast(Answer, self._given.releases)
        if isinstance(query, HistoryOfLoops):
            return cast(Answer, self._given.loop_history)
        if isinstance(query, DefaultTagKeys):
            return cast(Answer, self._given.default_tag_keys)
        return self._generic.answer(query)

    def run(self, memos: list[Memo], definers: set[Unit], outputs: dict[str, Unit], order: list[Unit]) -> Expansion:
        done: dict[Unit, Facts] = {}
        findings: list[Finding] = []
        obligations: list[PlacedObligation] = []
        count = 0
        refusal = Expansion(v.entries(dict.fromkeys(outputs, v.FAILED)), (), (), (), (), 0, True, refused=True)
        for memo in memos:
            unit = memo.facts.unit
            if memo.facts.refused and memo.facts.undetermined:
                return refusal
            facts = done[unit] = self._facts(memo)
            if unit in definers and unit.defines:
                self._bindings[unit.defines] = facts.meaning
            if facts is not memo.facts or facts.obligations:
                found, deferred = new_findings(facts, error_sites(memo.facts), memo.facts.findings)
                findings += map(self._finding_at_default, found if facts is not memo.facts else ())
                obligations += map(self._obligation_at_default, deferred)
            if (count := count + facts.count) > limits.INSTANCES:
                too_many = Finding(
                    Code.LIMIT_EXCEEDED, limits.TOO_MANY, Site(unit, unit.name_span), slot=Blame.IN_PLACE
                )
                return dataclasses.replace(refusal, findings=(too_many,))
        findings += one_per_statement(_new_collisions(memos, [done[unit] for unit in order]))
        declared: list[Declared] = [each for unit in order for each in done[unit].declared]
        provider_requests: dict[object, ProviderRequest] = {
            (r.kind, r.instance): r for unit in reversed(order) for r in done[unit].provider_requests
        }
        undetermined = any(facts.undetermined for facts in done.values())
        values = _outputs(outputs, done.__getitem__)
        return Expansion(
            values,
            tuple(declared),
            tuple(findings),
            tuple(obligations),
            tuple(provider_requests.values()),
            count,
            undetermined,
        )

    def _facts(self, memo: Memo) -> Facts:
        """A unit's Facts in this instance: the generic ones, if it reads nothing that differs here."""
        unit, given = memo.facts.unit, None
        if isinstance(unit.node, tree.Parameter):
            given = self._given.arguments.get(unit.node.name.text)
            self._defaults[ArgumentDefault(unit.node.name.text)] = Site(
                unit, span(default_of(unit.node) or unit.node.name)
            )
        elif all(
            self.answer(query) == seen
            for query, seen in memo.reads.items()
            if isinstance(query, MeaningOf | Releases | HistoryOfLoops | DefaultTagKeys)
        ):
            return memo.facts
        return expand(unit, UnitRun(self, cycle_edges=memo.cycle_edges), given)

    def _finding_at_default(self, finding: Finding) -> Finding:
        if (site := self._defaults.get(finding.slot)) is None:
            return finding
        related = (Related(finding.site, "the default is used here"), *finding.related)
        return replace(finding, site=site, slot=Blame.IN_PLACE, related=related, suggestion=None)

    def _obligation_at_default(self, placed: PlacedObligation) -> PlacedObligation:
        place = placed.obligation.place
        if (site := self._defaults.get(place.slot)) is None:
            return placed
        return replace(
            placed, site=site, obligation=replace(placed.obligation, place=replace(place, slot=Blame.IN_PLACE))
        )
