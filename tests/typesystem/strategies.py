"""Generated `?`-free types that cover every constructor, and values to try in them."""

from hypothesis import strategies as st

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.identity import Identity
from carina_analysis.typesystem.normal_types import secret_of

URN, ROLE_URN, OTHER_URN, MODE = map(Identity.parse, ["a.Urn", "a.iam.Role.Urn", "b.Urn", "a.Mode"])
LAN, HOST = (t.Handle(t.ResourceType(name, t.Struct(()))) for name in ("a.net.Lan", "a.net.Host"))

# A narrower identity's pattern implies the wider one's, as providers promise.
LEAVES = [
    *(t.ANY, t.NEVER, t.NULL, t.BOOL, t.DURATION, t.STRING, t.INT, t.FLOAT, LAN, HOST),
    *(t.Lit(text) for text in ("a", "ab", "urn:role")),
    *(t.Str(URN, "^urn:"), t.Str(ROLE_URN, "^urn:role"), t.Str(OTHER_URN, "^urn:")),
    *(t.Str(None, "^a"), t.Str(None, "^a", t.Bounds(1, 2)), t.Str(None, None, t.Bounds(1, 2))),
    *(t.Int(None, t.Bounds(1, 5)), t.Int(None, t.Bounds(0, 9)), t.Int(URN), t.Float(None, t.Bounds(0, 9))),
    *(t.Enum(MODE, ("a",)), t.Enum(MODE, ("a", "ab")), t.Enum(MODE, None)),
]
LENGTHS = st.sampled_from([t.ANY_LENGTH, t.Bounds(1, None), t.Bounds(1, 2)])
KEYS = st.sampled_from([t.STRING, t.Lit("a"), t.Str(None, "^a"), t.Enum(MODE, ("a", "ab"))])


def recursive(leaf, unrolled=False):
    """`struct { a: leaf, ab?: itself }`."""
    definitions = t.Definitions()
    itself = t.Ref("R", definitions)
    definitions.types["R"] = t.Struct((t.Field("a", leaf), t.Field("ab", itself, t.Mode.OPTIONAL)))
    return t.Struct((t.Field("a", leaf), t.Field("ab", itself, t.Mode.OPTIONAL))) if unrolled else itself


def _struct(fields):
    return t.Struct(tuple(t.Field(name, *rest) for name, rest in fields.items()))


def _compound(inner):
    modes = st.sampled_from([t.Mode.REQUIRED, t.Mode.OPTIONAL])
    return st.one_of(
        st.builds(t.List, inner, LENGTHS, st.booleans()),
        st.builds(t.Map, KEYS, inner),
        st.dictionaries(st.sampled_from(["a", "ab"]), st.tuples(inner, modes), max_size=2).map(_struct),
        st.lists(inner, min_size=2, max_size=3).map(t.union_of),
        inner.map(secret_of),
        st.builds(t.Function, st.lists(inner, max_size=2).map(tuple), inner),
        st.builds(recursive, inner, st.booleans()),
    )


TYPES = st.recursive(st.sampled_from(LEAVES), _compound, max_leaves=4)


def near(type_, choose):
    """A type of much the same shape, since two random types are seldom related."""
    match choose(st.integers(0, 7)), type_:
        case 0, _:
            return t.union_of([type_, choose(TYPES)])
        case 1, _:
            return secret_of(type_)
        case _, t.List():
            return t.List(near(type_.element, choose), choose(LENGTHS))
        case _, t.Map():
            return t.Map(choose(KEYS), near(type_.value, choose))
        case 2, t.Struct():
            return t.Map(choose(KEYS), t.union_of(field.type for field in type_.fields))
        case _, t.Struct():
            modes = st.sampled_from([t.Mode.REQUIRED, t.Mode.OPTIONAL])
            return t.Struct(tuple(t.Field(f.name, near(f.type, choose), choose(modes)) for f in type_.fields))
        case _, t.Union():
            return t.union_of(near(member, choose) for member in reversed(type_.members))
        case _, t.Secret():
            return secret_of(near(type_.inner, choose))
        case _, t.Function():
            return t.Function(tuple(near(each, choose) for each in type_.parameters), near(type_.result, choose))
        case _, t.Ref():
            return recursive(near(t.unfold(type_).fields[0].type, choose), choose(st.booleans()))
    return choose(st.sampled_from([leaf for leaf in LEAVES if type(leaf) is type(type_)] + [t.ANY, t.STRING]))


SCALARS = [
    *map(v.Text, ["", "a", "ab", "abc", "urn:x", "urn:role"]),
    *(v.Integer(0), v.Integer(3), v.Integer(70), v.Real(2.5), v.Boolean(True), v.Seconds(60), v.Nothing()),
]


def value_like(type_, choose, depth=3):
    """A value that has the shape of a type, and often belongs to it."""
    options = t.members(type_.inner if isinstance(type_, t.Secret) else type_) or [t.ANY]
    match choose(st.sampled_from(options)) if depth else t.ANY:
        case t.List(element):
            return v.Value(v.items(value_like(element, choose, depth - 1) for _ in range(choose(st.integers(0, 3)))))
        case t.Map(_, inner):
            names = choose(st.sets(st.sampled_from(["a", "ab", "x"])))
            return v.Value(v.entries({name: value_like(inner, choose, depth - 1) for name in sorted(names)}))
        case t.Struct(fields):
            given = [field for field in fields if field.mode is t.Mode.REQUIRED or choose(st.booleans())]
            return v.Value(v.entries({field.name: value_like(field.type, choose, depth - 1) for field in given}))
    return v.Value(choose(st.sampled_from(SCALARS)))
