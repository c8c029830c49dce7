"""The flow of a resource's body: a struct, with name prefixes and the check on tags."""

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked, FlowFinding, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.kinds import kind_of
from carina_analysis.typesystem.operations import Construct

_KNOWN_TO_CARINA = (t.Reason.PARAMETER, t.Reason.EXTERNAL_INPUT, t.Reason.ERROR)


def flow_body(body: v.Value, resource: t.ResourceType, rules: Rules) -> Checked:
    assert isinstance(body.data, v.Entries) and body.written
    findings: list[FlowFinding] = []
    if not resource.data_source and any(name.endswith("_prefix") for name in body.data.names):
        body = _with_prefixes(body, body.data, body.written, resource.body, findings)
    assert isinstance(body.data, v.Entries) and body.written
    checked = flow(body, resource.body, body.written.span, rules)
    tags = body.data.get("tags") if resource.checks_tags else None
    if tags and isinstance(tags.data, v.Entries) and {"key", "value"} <= {name.lower() for name in tags.data.names}:
        message = "tags are written `Name = 'value'`, not as a `key` and a `value` entry"
        place = Place((tags.written or body.written).span, tags.slot)
        findings.append(FlowFinding(Code.TAGS_SHAPE, message, place, resource.body))
    return replace(checked, findings=(*findings, *checked.findings)) if findings else checked


def _with_prefixes(
    body: v.Value, data: v.Entries, written: v.Written, struct: t.Struct, findings: list[FlowFinding]
) -> v.Value:
    """The body with each `x_prefix = 'a'` turned into an `x` that only an apply will know."""
    parts: dict[str, v.Value] = {}
    keys = dict(zip(data.names, written.keys, strict=True))
    for name, part in data.pairs():
        base = name.removesuffix("_prefix")
        # Carina reads the key so even where the schema has an attribute of that name, as `s3.Bucket` does.
        field = None if name in struct.by_key and base in keys else struct.by_name.get(base)
        if field is None or kind_of(field.type) != "string" or not _is_prefix(part):
            parts[name] = part
        elif field.name in keys:
            message = f"`{name}` and `{field.name}` set the same attribute; use one of them"
            findings.append(
                FlowFinding(Code.CONFLICTING_ATTRIBUTES, message, Place(max(keys[name], keys[field.name])), struct)
            )
        else:
            if part.data == v.Text(""):
                place = Place((part.written or written).span, part.slot)
                findings.append(FlowFinding(Code.EMPTY_PREFIX, f"`{name}` must not be empty", place, struct))
            recipe = v.Computation(Construct.PREFIX, (replace(part, written=None),), *v.measure([part]))
            evidence = (v.Evidence(field.type, v.Source.SCHEMA),)
            parts[field.name] = replace(
                part, data=v.Unknown(t.Reason.AFTER_APPLY, recipe), evidence=evidence, symbol=None
            )
            keys[field.name] = keys[name]
    return replace(body, data=v.entries(parts), written=replace(written, keys=tuple(keys[name] for name in parts)))


def _is_prefix(part: v.Value) -> bool:
    if isinstance(part.data, v.Unknown):
        return part.data.reason in _KNOWN_TO_CARINA and not flow(part, t.STRING, (0, 0)).rejected
    return isinstance(part.data, v.Text)
