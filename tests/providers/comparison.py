"""Lists how one provider's schemas depart from a reference's, at every depth."""

from carina_analysis.typesystem import types as t

FLAGS = [name for name in t.Field.__struct_fields__ if name not in ("type", "description", "wait_is_optional")]


def differences(ours, theirs, patterns):
    """Newer optional fields and newer enum values are no difference. Pairs of patterns are left in `patterns`."""
    for name in ("name", "data_source", "checks_tags", "unique_name", "coexistence"):
        yield from _unequal(theirs.name, name, ours, theirs)
    seen = set()
    pending = [(theirs.name, ours.body, theirs.body)]
    while pending:
        path, a, b = pending.pop()
        a, b = t.unfold(a), t.unfold(b)
        if (id(a), id(b)) in seen:
            continue
        seen.add((id(a), id(b)))
        if type(a) is not type(b) or (isinstance(a, t.Union) and len(a.members) != len(b.members)):
            yield f"{path}: {_brief(a)}, not {_brief(b)}"
        else:
            yield from _own_differences(path, a, b, patterns)
            pending += reversed(_children(path, a, b))


def _own_differences(path, a, b, patterns):
    for name in ("name", "groups", "identity", "length", "range", "ordered", "transform"):
        if hasattr(b, name):
            yield from _unequal(path, name, a, b)
    if isinstance(b, t.Str) and a.pattern and b.pattern:
        patterns.add((a.pattern, b.pattern))
    elif isinstance(b, t.Str):
        yield from _unequal(path, "pattern", a, b)
    if isinstance(b, t.Enum):
        if (a.values is None) != (b.values is None) or not set(b.values or ()) <= set(a.values or ()):
            yield from _unequal(path, "values", a, b)
        elif {pair for pair in a.aliases if pair[0] in b.values} != set(b.aliases):
            yield from _unequal(path, "aliases", a, b)
    if isinstance(b, t.Struct):
        yield from (f"{path}.{name}: newly required" for name in a.required if name not in b.by_name)
        yield from (f"{path}.{name}: missing" for name in b.by_name if name not in a.by_name)
        for name in filter(a.by_name.get, b.by_name):
            for flag in FLAGS:
                yield from _unequal(f"{path}.{name}", flag, a.by_name[name], b.by_name[name])


def _children(path, a, b):
    match b:
        case t.Struct():
            return [(f"{path}.{f.name}", a.by_name[f.name].type, f.type) for f in b.fields if f.name in a.by_name]
        case t.List():
            return [(f"{path}[]", a.element, b.element)]
        case t.Map():
            return [(f"{path}(key)", a.key, b.key), (f"{path}{{}}", a.value, b.value)]
        case t.Union():
            return [(path, *pair) for pair in zip(a.members, b.members, strict=True)]
    return []


def _unequal(path, name, a, b):
    if getattr(a, name) != getattr(b, name):
        yield f"{path}: {name} is {getattr(a, name)}, not {getattr(b, name)}"


def _brief(type_):
    if isinstance(type_, t.Enum):
        return f"enum {type_.identity} {type_.values}"
    if isinstance(type_, t.Str):
        return f"string {type_.identity or type_.pattern or ''}"
    return f"{type(type_).__name__} {getattr(type_, 'name', '')}"
