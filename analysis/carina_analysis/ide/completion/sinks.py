"""The type that is wanted of a node.

A value that is not yet written, or stands in a call that lacks arguments, arrives at no sink. So the type is carried
down from the declaration that states it, and the recorded arrival answers for all other places.
"""

from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.suggestions.shapes import block_type, element_type, entry_type
from carina_analysis.semantics.api import BUILTINS, KEYS, LIST, MAP, PLUGIN_KEYS, STATE_KEYS, Module
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v


def _optional(name: str, type_: t.Type, description: str, block_name: str | None = None) -> t.Field:
    return t.Field(name, type_, t.Mode.OPTIONAL, block_name, description=description)


_DEPENDS_ON = _optional("depends_on", LIST, "What must come first, although no attribute refers to it.")
_DIRECTIVES = {
    "force_delete": _optional("force_delete", t.BOOL, "Deletes the resource even if it is not empty."),
    "create_before_destroy": _optional("create_before_destroy", t.BOOL, "Makes a replacement before deleting."),
    "prevent_destroy": _optional("prevent_destroy", t.BOOL, "Refuses any plan that deletes the resource."),
    "depends_on": _DEPENDS_ON,
    "provider": _optional("provider", t.ANY, "The named provider instance that manages the resource."),
    "ignore_changes": _optional("ignore_changes", LIST, "Attributes whose changes make no update."),
}
_PLUGIN = {
    "source": "Where the provider's plugin comes from.",
    "version": "The versions of the plugin that will do, like `'~0.4'`.",
    "revision": "A revision of the plugin's source, instead of a version.",
}
_SOURCE = t.Struct((t.Field("source", t.STRING, description="A directory, relative to this file."),))
_WAIT = t.Struct(
    (
        t.Field("until", t.BOOL, description="An attribute of the target, `==` and a literal."),
        _optional("timeout", t.DURATION, "How long to wait at most."),
        _DEPENDS_ON,
    )
)
_VALIDATION = t.Struct((t.Field("condition", t.ANY), _optional("error_message", t.STRING, "Shown if it is false.")))
_BACKENDS = {
    "local": t.Struct((_optional("path", t.STRING, "The state file."),)),
    "s3": t.Struct(
        (t.Field("bucket", t.STRING), t.Field("key", t.STRING), _optional("region", t.ANY, "The bucket's region."))
    ),
}
BACKENDS = tuple(_BACKENDS)


def sink_of(draft: Draft, depth: int) -> t.Type:
    """Of the node at this depth in the draft."""
    parent, node = draft.nodes[depth - 1 : depth + 1]
    facts = draft.cursor.facts
    match parent:
        case tree.Attribute():
            return entry_type(sink_of(draft, depth - 2), parent.key.text)
        case tree.Block() if is_directives(draft.nodes[:depth]):
            keys = [key for key in KEYS if key != "ignore_changes" or draft.allows_later_syntax]
            return t.Struct(tuple(_DIRECTIVES[key] for key in keys))
        case tree.Block():
            return block_type(entry_type(sink_of(draft, depth - 2), parent.key.text))
        case tree.List():
            return element_type(sink_of(draft, depth - 1))
        case tree.Hole():
            return t.SCALAR
        case tree.For():
            return t.ANY if node is parent.body else MAP if parent.header == "entries" else LIST
        case tree.If() if node is parent.condition:
            return t.BOOL
        case tree.Group() | tree.Branch() | tree.If() | tree.Binary(operator="??") if depth > 1:
            return sink_of(draft, depth - 1)
        case tree.Binary(operator="==" | "!=") if node is parent.right and span(parent.left) in facts.values:
            return v.type_of(facts.values[span(parent.left)])
        case tree.Call():
            return _argument(draft, depth, parent)
        case tree.Parameter() if node is parent.body:
            return _long_form(_annotated(draft, parent.annotation))
        case tree.Let() | tree.Output() | tree.Parameter():
            return _annotated(draft, parent.annotation)
        case tree.Function():
            return _annotated(draft, parent.result)
    if isinstance(node, tree.Body) and (struct := _declared_keys(draft, parent)):
        return struct
    flow_record = facts.flows.get(span(node))
    return flow_record.sink if flow_record else t.ANY


def is_directives(nodes: list[tree.Node]) -> bool:
    """Whether they end at a resource's `directives` block."""
    match nodes[-3:]:
        case [tree.Resource(), _, tree.Block(key=key)]:
            return key.text == "directives"
    return False


def arguments_of(module: Module) -> t.Struct:
    return t.Struct(
        tuple(
            t.Field(
                name, each.type, t.Mode.REQUIRED if each.required else t.Mode.OPTIONAL, description=each.description
            )
            for name, each in module.parameters.items()
        )
    )


def _annotated(draft: Draft, annotation: tree.Node | None) -> t.Type:
    return draft.cursor.facts.types.get(span(annotation), t.ANY) if annotation else t.ANY


def _argument(draft: Draft, depth: int, call: tree.Call) -> t.Type:
    if call.callee.text == "secret" and depth > 1:
        return sink_of(draft, depth - 1)
    signature, builtin = draft.cursor.facts.types.get(span(call.callee)), BUILTINS.get(call.callee.text)
    wanted = list(builtin.parameters.values()) if builtin else []
    wanted = list(signature.parameters) if isinstance(signature, t.Function) else wanted
    position = sum(argument.start < draft.nodes[depth].start for argument in call.arguments)
    return wanted[position] if position < len(wanted) else t.ANY


def _long_form(type_: t.Type) -> t.Struct:
    return t.Struct(
        (
            _optional("description", t.STRING, "What the argument is for."),
            _optional("default", type_, "Its value if a call gives none."),
            _optional("validation", t.List(_VALIDATION), "A condition that its value must meet.", "validation"),
        )
    )


def _declared_keys(draft: Draft, owner: tree.Node) -> t.Struct | None:
    match owner:
        case tree.Resource():
            handle = draft.cursor.facts.types.get(span(owner.type))
            return handle.resource.body if isinstance(handle, t.Handle) else None
        case tree.ModuleCall():
            value = draft.visible.value(owner.module.text)
            module = value and draft.analysis.imported_module(value.data)
            return arguments_of(module) if module else None
        case tree.Provider():
            provider = draft.analysis.profile.schemas.provider(owner.kind.text)
            settings = provider.settings.fields if provider and provider.settings else ()
            # A named instance takes its plugin from the default one.
            plugin = [_optional(key, t.STRING, _PLUGIN[key]) for key in PLUGIN_KEYS if owner is draft.nodes[0]]
            return t.Struct((*settings, *plugin, _optional("default_tags", MAP, "Tags for each of its resources.")))
        case tree.Backend():
            return _BACKENDS.get(owner.kind.text)
        case tree.Use() | tree.Upstream():
            return _SOURCE
        case tree.Wait():
            return _WAIT
        case tree.StateBlock():
            return t.Struct(
                tuple(t.Field(key, t.STRING if key == "id" else t.ANY) for key in STATE_KEYS[owner.keyword])
            )
    return None
