"""Which keys a struct takes: known, writable, complete and not in conflict."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.display import show_bounds
from carina_analysis.typesystem.payloads import MissingKeys


class KeyMismatch(NamedTuple):
    """A way in which the keys of a map do not suit a struct."""

    code: Code
    message: str
    entry: int | None = None
    """Which entry is to blame, if not the whole."""
    suggestion: str | None = None
    missing: MissingKeys | None = None


def match_keys(value: v.Value, data: v.Entries, struct: t.Struct) -> tuple[list[t.Field | None], list[KeyMismatch]]:
    """For each entry the field that it sets, or None where the key is at fault."""
    owner, by_key = f" of {struct.name}" if struct.name else "", struct.by_key
    fields: list[t.Field | None] = []
    mismatches: list[KeyMismatch] = []
    given: dict[str, int] = {}
    for entry, name in enumerate(data.names):
        field, mismatch = by_key.get(name), None
        if field is None and name in (omitted := dict(struct.omitted)):
            message = f"AWS has `{name}`, but the provider leaves it out"
            advised = f"{message}; {omitted[name]}" if omitted[name] else message
            mismatch = KeyMismatch(Code.UNKNOWN_ATTRIBUTE, advised, entry)
        elif field is None:
            writable = [key for key, other in struct.by_key.items() if other.mode is not t.Mode.PROVIDER_SET]
            near = nearest(name, writable)
            mismatch = KeyMismatch(
                Code.UNKNOWN_ATTRIBUTE, suggesting(f"`{name}` is not an attribute{owner}", near), entry, near
            )
        elif field.mode is t.Mode.PROVIDER_SET and not _is_from_provider(value):
            mismatch = KeyMismatch(
                Code.READ_ONLY_ATTRIBUTE, f"`{name}` is set by the provider and cannot be assigned", entry
            )
        elif field.name in given:
            earlier = given[field.name]
            message = f"`{data.names[earlier]}` and `{name}` set the same attribute; use one of them"
            mismatch = KeyMismatch(Code.CONFLICTING_ATTRIBUTES, message, _latest(value, [earlier, entry]))
        elif not isinstance(data.parts[entry].data, v.Nothing) or field.mode is t.Mode.REQUIRED:
            given[field.name] = entry
        fields.append(None if mismatch else field)
        if mismatch:
            mismatches.append(mismatch)
    if not (mismatches or struct.groups) and all(map(given.__contains__, struct.required)):
        return fields, mismatches
    # One misspelt key is one mistake, not also a missing attribute.
    meant = {struct.by_key[mismatch.suggestion].name for mismatch in mismatches if mismatch.suggestion}
    if missing := [name for name in struct.required if name not in given and name not in meant]:
        plural = "s" if len(missing) > 1 else ""
        mismatches.append(
            KeyMismatch(
                Code.MISSING_ATTRIBUTE,
                f"missing required attribute{plural} {_listed(missing)}{owner}",
                missing=MissingKeys((tuple(struct.by_name[name] for name in missing),)),
            )
        )
    mismatches += group_mismatches(value, data, struct, given, meant)
    return fields, mismatches


def _is_from_provider(value: v.Value) -> bool:
    return any(piece.source is v.Source.SCHEMA for piece in value.evidence)


def group_mismatches(
    value: v.Value, data: v.Entries, struct: t.Struct, given: dict[str, int], meant: Iterable[str] = ()
) -> Iterator[KeyMismatch]:
    """The groups with too many or too few fields set. `given` has each field's entry; `meant` are the misspelt ones."""
    for group in struct.groups:
        present = [given[name] for name in group.fields if name in given]
        if group.count.holds(len(present)):
            continue
        certain = [entry for entry in present if not may_be_null(data.parts[entry])]
        message = f"{show_bounds(group.count)} of {_listed(list(group.fields))} must be set"
        if group.count.high is not None and len(certain) > group.count.high:
            yield KeyMismatch(Code.EXCLUSIVE_ATTRIBUTES, message, _latest(value, certain))
        elif len(present) < (group.count.low or 0) and set(meant).isdisjoint(group.fields):
            choices = tuple((struct.by_name[name],) for name in group.fields if name in struct.by_name)
            yield KeyMismatch(
                Code.EXCLUSIVE_ATTRIBUTES, message, missing=MissingKeys(choices) if group.count.low == 1 else None
            )


def may_be_null(value: v.Value) -> bool:
    data = value.data
    if isinstance(data, v.Unknown) and data.one_of and not data.one_of.container:
        return any(map(may_be_null, data.one_of.choices))
    if value.evidence and any(t.NULL in t.members(piece.type) for piece in value.evidence):
        return True
    return isinstance(data, v.Nothing)


def _latest(value: v.Value, entries: list[int]) -> int:
    keys = value.written.keys if value.written else ()
    return max(entries, key=lambda entry: keys[entry] if keys else (entry, entry))


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
