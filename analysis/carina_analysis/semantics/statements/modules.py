"""Importing and calling modules."""

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import Crossing
from carina_analysis.semantics.expressions.literals import body
from carina_analysis.semantics.expressions.lookup import binding
from carina_analysis.semantics.expressions.senders import annotated, blame_senders
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model.declared import DeclaredCall, Naming
from carina_analysis.semantics.model.facts import Definition, Finding, Related
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Dialect, ModuleAt, Names, RarerTagStyle, Refusal
from carina_analysis.semantics.model.things import Import, Module, ModuleInstance
from carina_analysis.semantics.statements.directives import route
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.near import nearest
from carina_analysis.typesystem.values import Raw


def source_of(walk: Walk, node: tree.Use | tree.Upstream) -> tuple[str, tree.Node] | None:
    """The directory that a `use` or an `upstream_state` names, and where it does."""
    found = None
    keyword = (node.start, node.start + len("use" if isinstance(node, tree.Use) else "upstream_state"))
    entries = [entry for entry in node.body.entries if isinstance(entry, tree.Attribute)]
    sources = [entry for entry in entries if entry.key.text == "source"]
    for entry in entries:
        if entry.key.text != "source":
            near = None if sources else nearest(entry.key.text, ["source"])
            walk.report("invalid-source", entry.key, "`source` is the only key here", suggestion=near)
        elif entry is not sources[0]:
            walk.report("invalid-source", entry.key, "`source` is given twice")
        elif isinstance((value := walk.evaluate(entry.value)).data, v.Text) and not value.secret:
            found = value.data.text, entry.value
        elif not v.failed(value):
            walk.report("invalid-source", entry.value, "`source` must be a string that is known at once")
    if not entries:
        walk.report("invalid-source", keyword, "`source` is missing")
    return found


def use(walk: Walk, node: tree.Use) -> Raw:
    if (found := source_of(walk, node)) is None:
        return v.FAILED
    source, where = found
    module = walk.ask(ModuleAt(source))
    if isinstance(module, Refusal):
        return walk.report(module.code, where, module.message)
    if module.tag_keys and not walk.expanding and (rarer := walk.ask(RarerTagStyle())):
        for style, site in module.tag_keys:
            if style == rarer:
                walk.add(Finding("mixed-tag-keys", tag_style_message(style), site, as_module=False))
    return Raw(Import(module, source))


def tag_style_message(style: str) -> str:
    return f"this tag key is in {style}, unlike most of the others in the configuration"


def module_call(walk: Walk, node: tree.ModuleCall, naming: Naming) -> Raw:
    imported, alias = binding(walk, node.module), node.module.text
    with walk.setting(passing=True):
        written = body(walk, node.body, span(node.module))
    if imported is None or not isinstance(imported.data, Import):
        walk.facts.undetermined |= not walk.dead
        return v.FAILED if imported and v.failed(imported) else _no_module(walk, node.module)
    walk.note(span(node.module), imported)
    module, crossing = imported.data.module, Crossing(span(node.module), naming.instance)
    arguments = _arguments(walk, node, module, written)
    entered = v.entries({name: crossing.enter(value) for name, value in arguments.items()})
    expansion = module.expand(entered, walk.ask(Dialect()))
    blame_senders(walk, crossing, expansion.findings, expansion.owed, alias)
    for wanted in expansion.routes:
        route(walk, wanted, node.module)
    plain = v.entries({name: crossing.leave(value) for name, value in entered.pairs()})
    declared = DeclaredCall(walk.site(node.module), naming, alias, imported.data.source, plain, expansion)
    walk.declare(declared, 1 + expansion.count)
    walk.facts.refused |= expansion.refused
    walk.facts.undetermined |= expansion.undetermined and not walk.dead
    outputs = replace(expansion.outputs, parts=tuple(map(crossing.leave, expansion.outputs.parts)))
    return Raw(ModuleInstance((naming.instance,), module.directory, outputs, module.complete))


def _no_module(walk: Walk, name: tree.Name) -> Raw:
    near = "upstream_state" if name.text == "remote_state" else nearest(name.text, walk.ask(Names(Space.IMPORT)))
    hint = "" if near else f"; import one with `let {name.text} = use {{ source = '…' }}`"
    return walk.report("unknown-module", name, f"`{name.text}` is not an imported module{hint}", suggestion=near)


def _arguments(walk: Walk, node: tree.ModuleCall, module: Module, written: Raw) -> dict[str, Raw]:
    """One that fails here goes in as failed, so that nothing is reported twice."""
    assert isinstance(written.data, v.Entries) and written.written
    given: dict[str, Raw] = {}
    meant = set()
    for (name, value), key in zip(written.data.pairs(), written.written.keys, strict=True):
        if parameter := module.parameters.get(name):
            walk.facts.uses[key] = Definition(module.directory, Key(Space.BINDING, name))
            declared = Related(parameter.site, f"`{name}` is declared here")
            given[name] = annotated(walk, value, parameter.type, declared)
        elif module.complete:
            meant.add(near := nearest(name, module.parameters))
            walk.report("unknown-argument", key, f"`{node.module.text}` has no argument `{name}`", suggestion=near)
    lacking = [parameter for name, parameter in module.parameters.items() if parameter.required and name not in given]
    if module.complete and (missing := [parameter for parameter in lacking if parameter.name not in meant]):
        names = ", ".join(f"`{parameter.name}`" for parameter in missing)
        related = tuple(Related(parameter.site, f"`{parameter.name}` is declared here") for parameter in missing)
        message = f"`{node.module.text}` needs the argument{'s' if len(missing) > 1 else ''} {names}"
        walk.report("missing-argument", node.module, message, related=related)
    return given | {parameter.name: v.FAILED for parameter in lacking}
