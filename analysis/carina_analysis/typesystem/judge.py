"""The judgment: may a value of one type stand where another is wanted?"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias, assert_never

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import show_step, show_type
from carina_analysis.typesystem.identity import Identity
from carina_analysis.typesystem.kinds import candidates, kind_of
from carina_analysis.typesystem.member import member
from carina_analysis.typesystem.types import Type
from carina_analysis.typesystem.values import Text
from carina_analysis.typesystem.verdicts import (
    ACCEPTED,
    MISMATCH,
    PROVEN,
    Accepted,
    Deferred,
    Gap,
    Proven,
    Refuted,
    Verdict,
    all_of,
)

_Question: TypeAlias = tuple[Type, Type, bool]
_REFINEMENT, _SHAPE = Deferred(Gap.REFINEMENT), Deferred(Gap.SHAPE)
RULED = Deferred(Gap.DYNAMIC, reason=t.Reason.PROVIDER_RULE)


@lru_cache(maxsize=8192)
def judge(source: Type, sink: Type) -> Verdict:
    return _Judgment().compare(source, sink, erased=False)


def choose(failures: list[Refuted], own_code: Code) -> Refuted:
    """The one failure to report when no candidate member of a union took a value."""
    if len(failures) == 1:
        return failures[0]
    codes = {failure.code for failure in failures}
    return Refuted(codes.pop() if len(codes) == 1 else own_code)


def misfit_code(source: Type) -> Code:
    """The code for a type that meets a sink of another kind altogether."""
    if isinstance(source, t.Handle):
        return Code.HANDLE_AS_VALUE
    if isinstance(source, t.Function):
        return Code.FUNCTION_AS_VALUE
    return Code.NULLABLE_VALUE if isinstance(source, t.Null) else Code.TYPE_MISMATCH


class _Judgment:
    """One comparison. Below a `Secret` sink it is `erased`: secrecy then makes no difference."""

    def __init__(self) -> None:
        self._assumed: dict[_Question, None] = {}
        self._unproven: dict[_Question, Verdict] = {}

    def compare(self, source: Type, sink: Type, erased: bool) -> Verdict:
        """Judge a pair of types.

        Under recursion the pair counts as proven, with all that follows from it, until it fails.
        """
        question = (source, sink, erased)
        if question in self._assumed:
            return PROVEN
        if question in self._unproven:
            return self._unproven[question]
        assumptions = len(self._assumed)
        self._assumed[question] = None
        verdict = self._decide(t.unfold(source), t.unfold(sink), erased)
        if not isinstance(verdict, Proven):
            self._unproven[question] = verdict
            while len(self._assumed) > assumptions:
                self._assumed.popitem()
        return verdict

    def _decide(self, source: Type, sink: Type, erased: bool) -> Verdict:
        if isinstance(source, t.Never) or isinstance(sink, t.Top) or t.ERROR in (source, sink):
            return PROVEN
        for side in (sink, source):
            if isinstance(side, t.Dynamic):
                return Deferred(Gap.DYNAMIC, reason=side.reason)
        if isinstance(source, t.Secret) and (erased or len(t.members(source.inner)) != 1):
            inner = [part if erased else t.Secret(part) for part in t.members(source.inner)]
            return all_of(self.compare(part, sink, erased) for part in inner)
        if isinstance(source, t.Union):
            return all_of(self.compare(part, sink, erased) for part in source.members)
        if isinstance(sink, t.Union):
            return self._into_union(source, sink, erased)
        if isinstance(sink, t.Secret):
            return self.compare(source, sink.inner, erased=True)
        return self._by_source(source, sink, erased)

    def _into_union(self, source: Type, sink: t.Union, erased: bool) -> Verdict:
        verdicts = {option: self.compare(source, option, erased) for option in t.members(sink)}
        deferrals = [verdict for verdict in verdicts.values() if isinstance(verdict, Deferred)]
        if PROVEN in verdicts.values():
            return PROVEN
        if ACCEPTED in verdicts.values():
            return ACCEPTED
        if deferrals:
            return deferrals[0]
        keys = source.by_name if isinstance(source, t.Struct) else ()
        failures = [verdicts[option] for option in candidates(verdicts, kind_of(source), keys)]
        return choose([failure for failure in failures if isinstance(failure, Refuted)], misfit_code(source))

    def _by_source(self, source: Type, sink: Type, erased: bool) -> Verdict:
        match source:
            case t.Secret():
                verdict = self.compare(source.inner, sink, erased)
                return ACCEPTED if isinstance(verdict, Proven) else verdict
            case t.Top():
                return MISMATCH if isinstance(sink, t.Never) else Deferred(Gap.DYNAMIC)
            case t.Lit() | t.Str() | t.Enum():
                return _from_string(source, sink)
            case t.Int() | t.Float():
                fits = isinstance(sink, t.Float) or (isinstance(sink, t.Int) and isinstance(source, t.Int))
                return _scalars(source, sink) if fits and isinstance(sink, t.Int | t.Float) else MISMATCH
            case t.Bool() | t.Duration() | t.Null():
                return PROVEN if source == sink else Refuted(misfit_code(source))
            case t.List():
                if not isinstance(sink, t.List):
                    return MISMATCH
                elements = self._below("[*]", source.element, sink.element, erased)
                uniqueness = PROVEN if source.unique or not sink.unique else _REFINEMENT
                return all_of((elements, _bounds(source.length, sink.length), uniqueness))
            case t.Map():
                return all_of(self._from_map(source, sink, erased))
            case t.Struct():
                return all_of(self._from_struct(source, sink, erased))
            case t.Handle():
                if not isinstance(sink, t.Handle):
                    return Refuted(misfit_code(source))
                return PROVEN if source.resource.name == sink.resource.name else Refuted(Code.IDENTITY_MISMATCH)
            case t.Function():
                return all_of(self._from_function(source, sink, erased))
            case t.Never() | t.Dynamic() | t.Union() | t.Ref():
                raise AssertionError(f"{source} is decided before its sink is looked at")
            case _:
                assert_never(source)

    def _from_map(self, source: t.Map, sink: Type, erased: bool) -> Iterable[Verdict]:
        if isinstance(sink, t.Map):
            yield self._below("[*]", source.key, sink.key, erased)
            yield self._below("[*]", source.value, sink.value, erased)
            yield _bounds(source.length, sink.length)
        elif isinstance(sink, t.Struct):
            yield _SHAPE
            for name in sink.required:
                options = t.members(source.value)
                tries = [self._below(show_step(name), part, sink.by_name[name].type, erased) for part in options]
                if tries and all(isinstance(verdict, Refuted) for verdict in tries):
                    yield tries[0]
        else:
            yield MISMATCH

    def _from_struct(self, source: t.Struct, sink: Type, erased: bool) -> Iterator[Verdict]:
        if isinstance(sink, t.Map):
            for field in source.fields:
                yield self._below(show_step(field.name), t.Lit(field.name), sink.key, erased)
                yield self._below(show_step(field.name), field.type, sink.value, erased)
            yield _bounds(t.Bounds(len(source.required), len(source.fields)), sink.length)
        elif isinstance(sink, t.Struct):
            given = set()
            for field in source.fields:
                if (wanted := sink.by_key.get(field.name)) is None:
                    yield Refuted(Code.TYPE_MISMATCH, detail=f"`{field.name}` is not one of its fields")
                    continue
                given.add(wanted.name)
                yield self._below(show_step(field.name), field.type, wanted.type, erased)
                if wanted.name in sink.required and field.name not in source.required:
                    yield Deferred(Gap.SHAPE, show_step(field.name))
            for name in sink.required:
                if name not in given:
                    yield Refuted(Code.TYPE_MISMATCH, detail=f"the field `{name}` is missing")
            yield PROVEN if set(sink.groups) <= set(source.groups) else _SHAPE
            yield PROVEN if set(sink.rules) <= set(source.rules) else RULED
        else:
            yield MISMATCH

    def _from_function(self, source: t.Function, sink: Type, erased: bool) -> Iterator[Verdict]:
        if not isinstance(sink, t.Function):
            yield Refuted(misfit_code(source))
        elif len(source.parameters) != len(sink.parameters):
            yield MISMATCH
        else:
            for given, taken in zip(sink.parameters, source.parameters, strict=True):
                yield self.compare(given, taken, erased)
            yield self.compare(source.result, sink.result, erased)

    def _below(self, step: str, source: Type, sink: Type, erased: bool) -> Verdict:
        verdict = self.compare(source, sink, erased)
        if isinstance(verdict, Refuted) and not verdict.path and not verdict.detail:
            verdict = replace(verdict, detail=f"{show_type(source)} is not {show_type(sink)}")
        return verdict if isinstance(verdict, Proven | Accepted) else replace(verdict, path=step + verdict.path)


def _from_string(source: t.Lit | t.Str | t.Enum, sink: Type) -> Verdict:
    if isinstance(sink, t.Handle):
        return ACCEPTED
    if not isinstance(sink, t.Lit | t.Str | t.Enum):
        return MISMATCH
    if isinstance(source, t.Lit):
        verdict = member(Text(source.text), sink)
        return ACCEPTED if isinstance(verdict, Proven) and t.identity_of(sink) else verdict
    if isinstance(sink, t.Lit):
        return _REFINEMENT
    text = source if isinstance(source, t.Str) else t.Str(source.identity)
    if isinstance(sink, t.Str):
        return _scalars(text, sink)
    values_fit = isinstance(source, t.Enum) and (
        sink.values is None or (source.values is not None and set(source.values) <= set(sink.values))
    )
    return all_of((_scalars(text, t.Str(sink.identity)), PROVEN if values_fit else _REFINEMENT))


def _scalars(source: t.Str | t.Int | t.Float, sink: t.Str | t.Int | t.Float) -> Verdict:
    identity: Verdict = PROVEN
    if sink.identity and not source.identity:
        identity = Deferred(Gap.IDENTITY)
    elif sink.identity and source.identity:
        identity = _identities((source.identity, *source.admits), (sink.identity, *sink.admits))
        # Carina itself knows only the wider identity here, so a value that has just that may well be right.
        inferred = isinstance(sink, t.Str) and sink.inferred and sink.identity.usable_as(source.identity)
        identity = Deferred(Gap.IDENTITY) if inferred and isinstance(identity, Refuted) else identity
    bounds = [side.length if isinstance(side, t.Str) else side.range for side in (source, sink)]
    pattern = _patterns(source, sink) if isinstance(source, t.Str) and isinstance(sink, t.Str) else PROVEN
    within = _bounds(*bounds)
    if isinstance(within, Refuted) and t.range_may_grow(sink):
        within = _REFINEMENT
    return all_of((identity, pattern, within))


def _identities(given: tuple[Identity, ...], taken: tuple[Identity, ...]) -> Verdict:
    """A value has the first of `given`. A proof covers the rest too, so that chains of edges keep the order lawful."""
    fits = [any(one.usable_as(other) for other in taken) for one in given]
    if all(fits):
        return PROVEN
    return ACCEPTED if fits[0] else Refuted(Code.IDENTITY_MISMATCH)


def _patterns(source: t.Str, sink: t.Str) -> Verdict:
    """Compare two patterns. Only equal ones are proven, or those of a narrower identity at a wider one."""
    if sink.own_pattern not in (None, source.own_pattern):
        return _REFINEMENT
    if sink.pattern is None or (source.identity and sink.identity):
        return PROVEN
    return PROVEN if not (source.identity or sink.identity) and source.pattern == sink.pattern else _REFINEMENT


def _bounds(source: t.Bounds, sink: t.Bounds) -> Verdict:
    if source.within(sink):
        return PROVEN
    return _REFINEMENT if source.overlaps(sink) else Refuted(Code.CONSTRAINT_VIOLATION)
