"""The entry to completion, where the nodes around the cursor decide what is offered."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from carina_analysis.ide.completion import bindings, declarations, values
from carina_analysis.ide.completion.addresses import address_names, addresses
from carina_analysis.ide.completion.annotations import annotations
from carina_analysis.ide.completion.draft import Draft, draft_at
from carina_analysis.ide.completion.items import Completions, Item, Kind
from carina_analysis.ide.completion.keys import keys
from carina_analysis.ide.completion.policies import policy_words
from carina_analysis.ide.completion.sinks import is_directives, sink_of
from carina_analysis.ide.completion.sources import sources
from carina_analysis.ide.suggestions.ranking import Rank, may_fit
from carina_analysis.semantics.api import Place, blocks, select
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Value
from carina_analysis.workspace.workspace import Workspace


def complete(workspace: Workspace, path: Path, offset: int) -> Completions:
    """What can be written at an offset, the best first."""
    if (draft := draft_at(workspace, path, offset)) is None:
        return Completions([])
    match draft.nodes[-4:]:
        case [
            tree.Use() | tree.Upstream() as owner,
            _,
            tree.Attribute(key=tree.Key(text="source")),
            tree.String() as node,
        ]:
            if node.quoting is not tree.Quoting.HEREDOC:
                return sources(draft, node, isinstance(owner, tree.Upstream))
        case [*_, tree.Attribute(key=key), tree.Address() as address, tree.String()]:
            return address_names(draft, key.text, address)
    if words := policy_words(draft):
        return words
    draft.collector.add(_items(draft))
    return draft.collector.result()


def _items(draft: Draft) -> Iterable[Item]:
    node = draft.nodes[-1]
    if isinstance(node, tree.Junk):
        return declarations.statements(draft) if draft.base + node.start == draft.word.span[0] else ()
    if isinstance(node, tree.Key):
        return () if node.quoted else keys(draft)
    if not isinstance(node, tree.Name):
        return ()
    depth = len(draft.nodes) - (2 if isinstance(draft.nodes[-2], tree.Dotted) else 1)
    parent, whole = draft.nodes[depth - 1 : depth + 1]
    match parent:
        case tree.Resource():
            return declarations.resource_types(draft, parent.read)
        case tree.ModuleCall():
            return [*declarations.modules(draft), *declarations.resource_types(draft)]
        case tree.Address():
            return declarations.address_types(draft)
        case tree.NamedType():
            return annotations(draft, identities_only=isinstance(draft.nodes[depth - 2], tree.Cast))
        case tree.Provider() | tree.Backend():
            kinds = draft.analysis.profile.schemas.providers if isinstance(parent, tree.Provider) else blocks.BACKENDS
            return (Item(kind, Kind.MODULE, Rank.CHOICE) for kind in kinds)
        case tree.Wait():
            return bindings.wait_targets(draft)
        case tree.Call() if whole is parent.callee:
            piped = isinstance(pipe := draft.nodes[depth - 2], tree.Pipe) and pipe.call is parent
            return values.functions(draft, t.ANY if piped else sink_of(draft, depth - 1), piped)
        case tree.Field() if whole is parent.name:
            owner = draft.cursor.facts.values.get(span(parent.target))
            return values.after_dot(draft, owner, sink_of(draft, depth - 1)) if owner else ()
    if _is_being_named(parent, whole):
        return ()
    fixed = _fixed_form(draft, depth)
    return _expression(draft, depth) if fixed is None else fixed


def _is_being_named(parent: tree.Node, node: tree.Node) -> bool:
    if isinstance(parent, tree.For):
        return node in parent.variables
    if isinstance(parent, tree.Let | tree.Parameter | tree.Output | tree.Limit):
        return node is parent.name
    return isinstance(parent, tree.Function | tree.Alias | tree.FieldType)


def _fixed_form(draft: Draft, depth: int) -> Iterable[Item] | None:
    """The items for a place where the grammar takes any expression but Carina only one kind; elsewhere None."""
    above, is_bare = draft.nodes[:depth], depth == len(draft.nodes) - 1
    match above:
        case [tree.StateBlock(), _, tree.Attribute(key=key)]:
            return () if key.text == "id" else addresses(draft, key.text)
        case [*_, tree.Use() | tree.Upstream(), _, tree.Attribute()]:
            return ()
        case [*_, tree.Wait(), _, tree.Attribute(), tree.List() as listed]:
            return bindings.dependencies(draft, listed, of_wait=True) if is_bare else ()
        case [*_, tree.Wait(), _, tree.Attribute(), tree.Binary(right=right)] if right is draft.nodes[depth]:
            return values.constants(draft, sink_of(draft, depth))
        case [*_, tree.Wait() as wait, _, tree.Attribute(key=tree.Key(text="until"))] if is_bare:
            return bindings.awaited_attributes(draft, wait)
        case [*_, tree.Wait(), _, tree.Attribute(key=tree.Key(text="timeout"))]:
            return values.constants(draft, t.DURATION)
        case [*_, tree.Attribute(key=tree.Key(text="depends_on" | "ignore_changes"))] if _holds_directives(above[:-1]):
            return values.brackets(sink_of(draft, depth))
        case [*_, tree.Resource() as owner, _, _, _, tree.Attribute(key=key)] if is_directives(above[:-2]):
            return bindings.provider_instances(draft, owner) if key.text == "provider" and is_bare else None
        case [*_, tree.Resource() as owner, _, _, _, tree.Attribute(key=key), tree.List() as listed] if is_directives(
            above[:-3]
        ):
            if key.text == "depends_on" and is_bare:
                return bindings.dependencies(draft, listed, of_wait=False)
            return bindings.own_attributes(owner, listed) if key.text == "ignore_changes" and is_bare else ()
    return None


def _holds_directives(nodes: list[tree.Node]) -> bool:
    """Whether the nodes end at the body of a `directives` block or a `wait`."""
    return len(nodes) > 1 and (isinstance(nodes[-2], tree.Wait) or is_directives(nodes[:-1]))


def _expression(draft: Draft, depth: int) -> Iterator[Item]:
    parent, whole = draft.nodes[depth - 1 : depth + 1]
    if isinstance(whole, tree.Dotted) and whole.segments[0] is not draft.nodes[-1]:
        yield from _dotted(draft, depth, whole)
    elif isinstance(whole, tree.Dotted) or isinstance(parent, tree.Field):
        yield from values.references(draft, t.ANY, deep=False)
    elif draft.cursor.scope.is_condition:
        yield from values.operands(draft, sink_of(draft, depth))
    elif isinstance(parent, tree.Hole):
        yield from values.references(draft, t.SCALAR, deep=True)
        yield from values.functions(draft, t.SCALAR)
    else:
        declares = _may_declare(draft.nodes[: depth + 1])
        if declares:
            yield from declarations.keywords(draft, Place.AFTER_LET if depth == 1 else Place.IN_BRANCH)
            yield from declarations.modules(draft)
            yield from declarations.resource_types(draft)
        if not declares or isinstance(draft.nodes[0], tree.Let):
            yield from values.values(draft, sink_of(draft, depth))
        if not declares and not isinstance(parent, tree.For):
            yield values.conditional()


def _dotted(draft: Draft, depth: int, node: tree.Dotted) -> Iterator[Item]:
    head, *steps = [segment.text for segment in node.segments if segment.start < draft.nodes[-1].start]
    sink = sink_of(draft, depth)
    if (owner := draft.visible.value(head)) is not None:
        for step in steps:
            if not isinstance(part := select(owner, step), Value):
                return
            owner = part
        yield from values.after_dot(draft, owner, sink if node.segments[-1] is draft.nodes[-1] else t.ANY)
        return
    if draft.cursor.scope.is_condition:
        return  # A condition has no enum words.
    if _may_declare(draft.nodes[: depth + 1]):
        yield from declarations.resource_types(draft)
    named = draft.analysis.profile.schemas.identity(".".join([head, *steps]))
    has_own = any(isinstance(option, t.Enum) for option in t.members(sink))
    is_usable = isinstance(named, t.Enum) and not has_own and may_fit(named, sink)
    yield from values.constants(draft, named if named and is_usable else sink)


def _may_declare(nodes: list[tree.Node]) -> bool:
    """Whether a resource can stand where the nodes end: at a top-level `let` or statement, or in its branches."""
    below = nodes[1:] if isinstance(nodes[0], tree.Let) else nodes
    return all(
        isinstance(child, tree.Branch) if isinstance(parent, tree.For | tree.If) else isinstance(parent, tree.Branch)
        for parent, child in pairwise(below)
    )
