"""Rules on where a value comes from, for flows that no evidence proves. They never look at the value."""

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import show_step
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.kinds import candidates, kind_of
from carina_analysis.typesystem.projection import project_evidence
from carina_analysis.typesystem.values import Evidence, Source, Step
from carina_analysis.typesystem.verdicts import Refuted, holds

DOUBTS = {
    Code.MISSING_IDENTITY: "nothing says that it is one",
    Code.UNPROVEN_IDENTITY: "nothing says that it is one, and recent Carina refuses this; annotate it with that type",
    Code.UNPROVEN_REFINEMENT: "its own constraints do not imply these, and recent Carina refuses this",
}


def doubt(evidence: tuple[Evidence, ...], sink: t.Type, via_call: bool) -> Refuted | None:
    """The first doubt about a sender with this evidence, at any depth of the sink."""
    seen = set()
    pending = [(evidence, sink, "")]
    while pending:
        known, wanted, path = pending.pop()
        if not known or (known, wanted) in seen or any(holds(judge(piece.type, wanted)) for piece in known):
            continue
        seen.add((known, wanted))
        options = _options(wanted)
        kinds = {kind_of(option) for piece in known for option in _options(piece.type)} - {"any"}
        alike = [option for kind in sorted(kinds) for option in candidates(options, kind)]
        if code := _scalar_doubt(known, alike, via_call):
            return Refuted(code, path)
        if len(alike) == 1:
            for step, inner in reversed(_inner_sinks(alike[0])):
                pending.append(
                    (project_evidence(known, step), inner, path + ("[*]" if step is None else show_step(step)))
                )
    return None


def _options(type_: t.Type) -> list[t.Type]:
    opened = [option.inner if isinstance(option, t.Secret) else option for option in t.members(type_)]
    return [leaf for option in opened for leaf in t.members(option) if not isinstance(leaf, t.Null)]


def _inner_sinks(sink: t.Type) -> list[tuple[Step | None, t.Type]]:
    if isinstance(sink, t.Struct):
        return [(field.name, field.type) for field in sink.fields]
    if isinstance(sink, t.List):
        return [(None, sink.element)]
    return [(None, sink.value)] if isinstance(sink, t.Map) else []


def _scalar_doubt(evidence: tuple[Evidence, ...], sinks: list[t.Type], via_call: bool) -> Code | None:
    sent = [(option, piece.source) for piece in evidence for option in _options(piece.type)]
    declared = [(option, source) for option, source in sent if source is not Source.COMPUTED and _is_scalar(option)]
    if not sinks or not declared or any(isinstance(option, t.Dynamic) for option, _ in sent):
        return None
    if any(isinstance(type_, t.Str) and type_.inferred for type_ in (*sinks, *dict(declared))):
        return None
    identities = [t.identity_of(sink) for sink in sinks]
    if all(identities) and not any(t.identity_of(option) for option, _ in sent):
        if not via_call and any(source is Source.SCHEMA for _, source in declared):
            return Code.MISSING_IDENTITY
        of_provider = all(identity and identity.provider for identity in identities)
        if of_provider and not any(isinstance(type_, t.Enum | t.Lit) for type_ in (*sinks, *dict(sent))):
            return Code.UNPROVEN_IDENTITY
    if not any(identities) and all(map(_is_refined, sinks)) and any(_is_refined(option) for option, _ in declared):
        return Code.UNPROVEN_REFINEMENT
    return None


def _is_scalar(type_: t.Type) -> bool:
    return kind_of(type_) in ("string", "number")


def _is_refined(type_: t.Type) -> bool:
    if isinstance(type_, t.Str):
        return bool(type_.identity or type_.own_pattern) or type_.pattern is not None or type_.length != t.ANY_LENGTH
    return isinstance(type_, t.Enum) or (isinstance(type_, t.Int | t.Float) and type_ not in (t.INT, t.FLOAT))
