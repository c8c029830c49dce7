"""Evaluating a large statement part by part, so that an edit costs only the parts that it changes.

A part is evaluated in a pass of its own. Its findings and declarations are taken over at once. Its records by span are
many and only the editor's features read them, so they are merged when the Facts are completed.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar, TypeVarTuple

from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.semantics.evaluate.context import EvalContext, UnitRun
from carina_analysis.semantics.evaluate.reusable import Part, Reusable
from carina_analysis.semantics.model import queries as q
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.syntax import tree
from carina_analysis.syntax.reuse import MANY_ENTRIES
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value, detach, moved

_Entry = TypeVar("_Entry", bound=tree.Node)
_Given = TypeVarTuple("_Given")
_Record = TypeVar("_Record")
_MOST_ROUNDS = 20_000
"""A longer loop is not kept round by round, for the sake of memory."""
_STEP = 200
"""Parts that are reused between two pauses."""
_PLAIN_DATA = (tree.Let, tree.Resource, tree.Body, tree.Attribute, tree.Block, tree.List)


def has_reusable_rounds(ctx: EvalContext, rounds: int) -> bool:
    return ctx.run.reusable is not None and not ctx.expanding and MANY_ENTRIES <= rounds <= _MOST_ROUNDS


def reused_rounds(
    ctx: EvalContext,
    shared: Hashable,
    elements: Iterable[tuple[v.Step, Value]],
    evaluate: Callable[[EvalContext, v.Step, Value], Value],
) -> Iterator[Value]:
    """The instance that each round makes. It is evaluated unless the check before had the same text and element.

    `shared` is all else that `evaluate` goes by.
    """
    reusable = _validated(ctx)
    earlier, kept = reusable.tables((ctx.unit.chunk, shared))
    for key, element in elements:
        part = earlier.get(key)
        if part is None or part.element != element:  # Comparing is cheaper than hashing, since most of both is shared.
            part = _evaluated(ctx, reusable, 0, evaluate, key, element)
            part.element = element
        kept[key] = part
        _take_over(ctx, part, 0)
        yield part.value


def has_reusable_entries(ctx: EvalContext, node: tree.Body | tree.List) -> bool:
    """Whether a body or list is large, sees no local, and goes to its sink or its name with nothing looking into it."""
    entries = tree.entries_of(node)
    if len(entries) < MANY_ENTRIES or ctx.run.reusable is None or ctx.expanding or ctx.locals:
        return False
    around = tree.nodes_at(ctx.unit.node, node.start)
    if node not in around or isinstance(around[around.index(node) - 1], tree.Resource):
        return False
    return all(isinstance(each, _PLAIN_DATA) for each in around) and tree.Let not in map(type, entries)


def reused_entries(
    ctx: EvalContext, nodes: Iterable[_Entry], evaluate: Callable[[EvalContext, _Entry], Value]
) -> Iterator[Value]:
    """The value of each entry. It is evaluated unless the check before had one with the same text."""
    reusable, chunk_text = _validated(ctx), ctx.unit.chunk.text
    earlier, kept = reusable.tables((evaluate, ctx.mode))
    for node in nodes:
        text = chunk_text[node.start : node.end]
        part = earlier.get(text) or kept.get(text)
        if part is None:
            part = _evaluated(ctx, reusable, node.start, evaluate, node)
        shift = node.start - part.start
        _take_over(ctx, part, shift)
        entry, written = part.entry, part.value.written
        if entry is None or written is None:
            yield part.value
            continue
        kept[text] = part
        start, end = written.span
        now = v.Written((start + shift, end + shift), written.form, written.name, (), (), entry)
        yield replace(entry.detached, written=now)


def _validated(ctx: EvalContext) -> Reusable:
    """The unit's parts, with those of the check before if every answer that they read still holds."""
    reusable = ctx.run.reusable
    assert reusable
    if earlier := reusable.earlier:
        if all(_may_ask(ctx, query) and ctx.ask(query) == seen for query, seen in earlier.reads.items()):
            reusable.start_from(earlier)
        reusable.earlier = None
    return reusable


def _may_ask(ctx: EvalContext, query: q.Query[object]) -> bool:
    """Whether the statement could ask this as it is now. An edit may have removed the unit or the name in question."""
    if isinstance(query, q.MeaningOf):
        return query.key in ctx.unit.dependencies or query.key.namespace is not Namespace.BINDING
    return not isinstance(query, q.Precedes | q.SourceOf) or query.unit is ctx.unit


def _evaluated(
    ctx: EvalContext, reusable: Reusable, start: int, evaluate: Callable[[EvalContext, *_Given], Value], *given: *_Given
) -> Part:
    """Evaluate a part in a pass of its own. `start` is where an entry's text begins, and 0 for a round."""
    pause()
    inner = type(ctx)(ctx.unit, UnitRun(ctx.run.queries), expanding=False)
    inner.mode = ctx.mode
    value, facts = evaluate(inner, *given), inner.facts
    reusable.evaluated += 1
    reusable.reads |= inner.run.reads
    ctx.run.reads |= inner.run.reads
    # Findings, obligations and the uses of locals name this unit, which an edit replaces.
    can_move = start and not (facts.findings or facts.obligations or inner.locals)
    entry = v.ReusedEntry(value, detach(value)) if can_move else None
    lists = facts.findings, facts.obligations, facts.provider_requests
    names = start and (facts.uses or inner.unbound_words)
    is_plain = not any((*lists, names, facts.refused, facts.undetermined))
    return Part(value, facts, inner.flow_log, inner.unbound_words, start, is_plain, entry)


def _take_over(ctx: EvalContext, part: Part, shift: int) -> None:
    ctx.parts.append((part, shift))
    if len(ctx.parts) % _STEP == 0:
        pause()
    facts, own = ctx.facts, part.facts
    if own.declared or own.expansions or own.count:
        facts.declared += own.declared
        facts.expansions += own.expansions
        facts.count += own.count
    if part.is_plain:
        return
    for finding in own.findings:
        ctx.add(finding)
    facts.obligations += own.obligations
    facts.provider_requests += own.provider_requests
    facts.refused |= own.refused
    facts.undetermined |= own.undetermined
    if part.start:  # The value of an entry is yet to meet its sink, and a finding there reads these.
        for where in part.unbound_words:
            ctx.unbound_words.add(moved(where, shift))
        for where, target in own.uses.items():
            facts.uses[moved(where, shift)] = target


def merge_details(ctx: EvalContext) -> None:
    """Add the records by span of every part, and of every flow that was reused, to those of the pass.

    It may pause, and a call during that pause merges the rest.
    """
    facts = ctx.facts
    while ctx.parts:
        part, shift = ctx.parts.popleft()
        for where, value in part.facts.values.items():
            ctx.note(moved(where, shift), v.with_spans_moved(value, shift))
        facts.types |= _moved_keys(part.facts.types, shift)
        facts.fields |= _moved_keys(part.facts.fields, shift)
        facts.origins |= _moved_keys(part.facts.origins, shift)
        facts.uses |= _moved_keys(part.facts.uses, shift)
        ctx.flow_log.merge(part.flow_log, shift)
        pause()
    while ctx.reused_flows:
        checked, shift = ctx.reused_flows.popleft()
        facts.fields |= _moved_keys(dict(checked.keys), shift)
        ctx.flow_log.add(record.moved(shift) for record in checked.flows)
        pause()


def _moved_keys(records: dict[v.Span, _Record], shift: int) -> dict[v.Span, _Record]:
    return {moved(where, shift): record for where, record in records.items()} if shift else records
