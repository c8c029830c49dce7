"""Fixes for a name that nothing uses. Each is offered only where it changes no plan of what exists."""

from collections.abc import Iterator
from typing import assert_never

from carina_analysis.ide.beside import check_beside
from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.semantics.api import DeclaredResource, Facts, NameKey, Namespace, StateOf, Unit, units_of
from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.payloads import Unused


def remove_unused(context: FixContext) -> Iterator[Fix]:
    node, what = context.cursor.unit.node, context.finding.payload
    if not isinstance(what, Unused) or not isinstance(node, tree.Let | tree.Function):
        return
    match what:
        case Unused.RESOURCE:
            assert isinstance(node, tree.Let)
            if not context.has_comment((node.start, node.value.start)) and _can_be_anonymous(context, node):
                yield Fix(f"Remove `let {node.name.text} =`", (context.edit((node.start, node.value.start), ""),))
        case Unused.VALUE | Unused.FUNCTION | Unused.IMPORT:
            yield Fix(f"Remove the {what.value} `{node.name.text}`", context.deletion(tree.span(node)))
        case Unused.ARGUMENT:
            pass  # Its callers may still pass it.
        case _:
            assert_never(what)


def _can_be_anonymous(context: FixContext, node: tree.Let) -> bool:
    """Whether it is certain that the resource is not stored, and that it would get a name of its own."""
    analysis, unit = context.cursor.analysis, context.cursor.unit
    assert isinstance(node.value, tree.Resource)
    type_name, state = node.value.type.text, analysis.answer(StateOf(analysis.directory))
    # Without its name, it could also be taken for another stored resource of its type.
    if state is None or any(row.address.type_name == type_name for row in state.rows):
        return False
    [anonymous] = units_of(unit.path, Document(context.text(node.value)).chunks[0])
    facts = check_beside(analysis, anonymous)
    if not {each.code for each in facts.findings} <= {each.code for each in context.cursor.facts.findings}:
        return False
    rivals = [each for each in analysis.index.declaring(NameKey(Namespace.RESOURCE_TYPE, type_name)) if _is_bare(each)]
    return not analysis.index.has(Namespace.DAMAGED) and all(_differ(facts, analysis.facts(each)) for each in rivals)


def _is_bare(unit: Unit) -> bool:
    return not isinstance(unit.node, tree.Let)


def _differ(one: Facts, other: Facts) -> bool:
    """Whether two statements without `let` surely get different names."""
    return _has_sure_name(one) and _has_sure_name(other) and one.fingerprints.keys().isdisjoint(other.fingerprints)


def _has_sure_name(facts: Facts) -> bool:
    """Whether it is one resource whose name rests neither on a guessed schema nor on the environment."""
    match facts.declared:
        case [DeclaredResource(schema=t.ResourceType(released=True), body=v.Value(data=v.Entries() as body))]:
            naming = {name.partition(".")[0] for each in facts.fingerprints for name in each.attributes}
            unknowns = [v.first_unknown(part) for name, part in body.pairs() if name in naming]
            return bool(naming) and all(each is None or isinstance(each.recipe, v.Reference) for each in unknowns)
    return False
