"""The laws of `<:`."""

from itertools import product
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.normal_types import secret_of
from carina_analysis.typesystem.verdicts import PROVEN, Deferred, Gap, Refuted
from tests.typesystem.strategies import LEAVES, ROLE_URN, TYPES, URN, near, recursive, value_like

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)


def below(source, sink):
    return judge(source, sink) == PROVEN


def belongs(value, type_):
    checked = flow(value, type_, (0, 0))
    return not checked.findings and not checked.obligations


def normal(type_, erased=False, depth=4):
    """The normal form, written without `judge` for all but dropping covered members. Recursion is unrolled."""
    options = [leaf for member in t.members(type_) for leaf in _unwrapped(member, erased)]
    if (t.ANY, False) in options or (t.ANY, True) in options:
        return frozenset([t.ANY])
    whole = [t.Secret(option) if secret or erased else option for option, secret in options]
    kept = [
        option
        for option, one in zip(options, whole, strict=True)
        if not any(below(one, other) and not below(other, one) for other in whole)
    ]
    return frozenset((_shape(option, erased or secret, depth), secret) for option, secret in kept)


def _unwrapped(type_, erased):
    if not isinstance(type_, t.Secret):
        return [(type_, False)]
    return [(leaf, not erased) for member in t.members(type_.inner) for leaf, _ in _unwrapped(member, True)]


def _shape(type_, erased, depth):
    def inner(part):
        return normal(part, erased, depth - 1) if depth else None

    match type_:
        case t.List():
            return "list", inner(type_.element), type_.length
        case t.Map():
            return "map", inner(type_.key), inner(type_.value)
        case t.Struct():
            return frozenset((field.name, inner(field.type), field.mode) for field in type_.fields)
        case t.Function():
            return tuple(map(inner, type_.parameters)), inner(type_.result)
    return type_


def test_the_generated_types_cover_every_constructor():
    seen = set()

    @seeded
    @given(TYPES)
    def collect(type_):
        seen.update(constructor for constructor in get_args(t.Type) if t.mentions(type_, constructor))

    collect()
    assert seen == set(get_args(t.Type)) - {t.Dynamic}


@seeded
@given(TYPES)
def test_reflexive_with_a_top_and_a_bottom(type_):
    assert below(type_, type_) and below(t.NEVER, type_) and below(type_, t.ANY)


def test_transitive_on_all_leaves():
    leaves = [*LEAVES, *map(secret_of, LEAVES)]
    assert [(a, b, c) for a, b, c in product(leaves, repeat=3) if below(a, b) and below(b, c) and not below(a, c)] == []


def test_transitive_and_antisymmetric():
    chains, equivalents = [], []

    @seeded
    @given(TYPES, st.data())
    def holds(first, data):
        family = [first]
        for _ in range(4):
            family.append(near(data.draw(st.sampled_from(family)), data.draw))
        for a, b, c in product(set(family), repeat=3):
            if len({a, b, c}) == 3 and below(a, b) and below(b, c):
                chains.append(a)
                assert below(a, c)
        for a, b in product(family, repeat=2):
            if a != b and below(a, b) and below(b, a):
                equivalents.append(a)
                assert normal(a) == normal(b)

    holds()
    assert len(chains) > 100 and len(equivalents) > 100


@seeded
@given(TYPES, st.data())
def test_variance(source, data):
    sink = near(source, data.draw)
    covariant = [
        t.List,
        lambda x: t.Map(t.STRING, x),
        lambda x: t.Struct((t.Field("a", x),)),
        lambda x: t.Function((), x),
        recursive,
    ]
    for wrap in covariant:
        assert below(wrap(source), wrap(sink)) == below(source, sink)
    assert below(t.Function((sink,), t.INT), t.Function((source,), t.INT)) == below(source, sink)
    assert below(secret_of(source), secret_of(sink)) or not below(source, sink)


def test_map_keys_are_covariant_and_structs_have_no_width():
    assert below(t.Map(t.Lit("a"), t.INT), t.Map(t.STRING, t.INT))
    assert not below(t.Map(t.STRING, t.INT), t.Map(t.Lit("a"), t.INT))
    narrow, wide = t.Struct((t.Field("a", t.INT),)), t.Struct((t.Field("a", t.INT), t.Field("b", t.INT)))
    assert judge(wide, narrow).code == judge(narrow, wide).code == "type-mismatch"


@seeded
@given(TYPES)
def test_a_recursive_type_equals_its_unrolling(leaf):
    assert below(recursive(leaf), recursive(leaf, unrolled=True)) and below(
        recursive(leaf, unrolled=True), recursive(leaf)
    )


def test_sound_against_membership():
    tried = []

    @settings(seeded, max_examples=400)
    @given(TYPES, st.data())
    def holds(source, data):
        sinks = [sink for sink in (near(source, data.draw) for _ in range(3)) if below(source, sink)]
        for value in (value_like(source, data.draw) for _ in range(4 * bool(sinks))):
            if belongs(value, source):
                tried.append(value)
                assert all(belongs(value, sink) for sink in sinks)

    holds()
    assert len(tried) > 100


def test_a_plain_string_is_no_second_unknown():
    assert judge(t.STRING, t.Str(None, "^a")) == Deferred(Gap.REFINEMENT)
    assert judge(t.STRING, t.Str(URN)) == Deferred(Gap.IDENTITY)
    assert judge(t.Dynamic(t.Reason.NO_SCHEMA), t.INT) == Deferred(Gap.DYNAMIC, reason=t.Reason.NO_SCHEMA)


def test_a_refutation_has_the_path_into_the_type():
    def nested(identity):
        return t.List(t.Struct((t.Field("role", t.Str(identity)),)))

    assert judge(nested(URN), nested(ROLE_URN)) == Refuted(
        "identity-mismatch", "[*].role", "a.Urn is not a.iam.Role.Urn"
    )


def test_an_unknown_passes_every_check():
    checked = flow(v.unknown(t.Reason.NO_SCHEMA), t.Int(None, t.Bounds(1, 5)), (0, 0))
    assert not checked.findings and [placed.reason for placed in checked.obligations] == [t.Reason.NO_SCHEMA]
