"""The type that is wanted of a node.

A value that is not yet written, or stands in a call that lacks arguments, arrives at no sink. So the type is carried
down from the declaration that states it, and the recorded arrival answers for all other places.
"""

from typing import TypeAlias, assert_never

from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.suggestions.shapes import block_type, element_type, entry_type
from carina_analysis.semantics.api import LIST, MAP, blocks, builtins_in
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v

_Owner: TypeAlias = tree.Statement | tree.Declaration


def sink_of(draft: Draft, depth: int) -> t.Type:
    """The type that is wanted of the node at this depth in the draft."""
    parent, node = draft.nodes[depth - 1 : depth + 1]
    facts = draft.cursor.facts
    match parent:
        case tree.Attribute():
            return entry_type(sink_of(draft, depth - 2), parent.key.text)
        case tree.Block() if is_directives(draft.nodes[:depth]):
            fields = blocks.DIRECTIVES.fields
            return t.Struct(
                tuple(each for each in fields if each.name != "ignore_changes" or draft.allows_later_syntax)
            )
        case tree.Block():
            return block_type(entry_type(sink_of(draft, depth - 2), parent.key.text))
        case tree.List():
            return element_type(sink_of(draft, depth - 1))
        case tree.Hole():
            return t.SCALAR
        case tree.For() if node is parent.body:
            return t.ANY
        case tree.For():
            return MAP if parent.header == "entries" else LIST
        case tree.If() if node is parent.condition:
            return t.BOOL
        case tree.Group() | tree.Branch() | tree.If() | tree.Binary(operator="??") if depth > 1:
            return sink_of(draft, depth - 1)
        case tree.Binary(operator="==" | "!=") if node is parent.right and span(parent.left) in facts.values:
            return v.type_of(facts.values[span(parent.left)])
        case tree.Call():
            return _argument(draft, depth, parent)
        case tree.Parameter() if node is parent.body:
            return blocks.argument_block(_annotated(draft, parent.annotation))
        case tree.Let() | tree.Output() | tree.Parameter():
            return _annotated(draft, parent.annotation)
        case tree.Function():
            return _annotated(draft, parent.result)
    if isinstance(node, tree.Body) and isinstance(parent, _Owner) and (struct := _declared_keys(draft, parent)):
        return struct
    flow_record = facts.flows.get(span(node))
    return flow_record.sink if flow_record else t.ANY


def is_directives(nodes: list[tree.Node]) -> bool:
    """Whether the nodes end at a resource's `directives` block."""
    match nodes[-3:]:
        case [tree.Resource(), _, tree.Block(key=key)]:
            return key.text == blocks.DIRECTIVES_KEY
    return False


def _annotated(draft: Draft, annotation: tree.Node | None) -> t.Type:
    return draft.cursor.facts.types.get(span(annotation), t.ANY) if annotation else t.ANY


def _argument(draft: Draft, depth: int, call: tree.Call) -> t.Type:
    builtin = builtins_in(draft.cursor.scope).get(call.callee.text)
    if builtin and builtin.conceals and depth > 1:
        return sink_of(draft, depth - 1)
    signature = draft.cursor.facts.types.get(span(call.callee))
    wanted = list(builtin.parameters.values()) if builtin else []
    wanted = list(signature.parameters) if isinstance(signature, t.Function) else wanted
    position = sum(argument.start < draft.nodes[depth].start for argument in call.arguments)
    return wanted[position] if position < len(wanted) else t.ANY


def _declared_keys(draft: Draft, owner: _Owner) -> t.Struct | None:
    """The keys that the body of a statement or a declaration takes."""
    match owner:
        case tree.Resource():
            handle = draft.cursor.facts.types.get(span(owner.type))
            return handle.resource.body if isinstance(handle, t.Handle) else None
        case tree.ModuleCall():
            value = draft.visible.value(owner.module.text)
            module = value and draft.analysis.imported_module(value.data)
            return module.argument_type if module else None
        case tree.Provider():
            provider = draft.analysis.profile.schemas.provider(owner.kind.text)
            settings = provider.settings.fields if provider and provider.settings else ()
            # A named instance takes its plugin from the default one.
            plugin = blocks.PLUGIN.fields if owner is draft.nodes[0] else ()
            return t.Struct((*settings, *plugin, blocks.DEFAULT_TAGS))
        case tree.Backend():
            return blocks.BACKENDS.get(owner.kind.text)
        case tree.Use() | tree.Upstream():
            return blocks.LINK
        case tree.Wait():
            return blocks.WAIT
        case tree.StateBlock():
            return blocks.STATE_BLOCKS[owner.keyword]
        case tree.Let() | tree.For() | tree.If() | tree.Function() | tree.Require() | tree.Alias():
            return None
        case tree.Arguments() | tree.Outputs() | tree.Junk():
            return None
        case _:
            assert_never(owner)
