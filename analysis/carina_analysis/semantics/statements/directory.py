"""What a unit's place among the others says about it: duplicates, placement, disuse and the style of tags."""

from carina_analysis.semantics.expressions.walk import Walk, has_interface
from carina_analysis.semantics.model.facts import Finding, Related, Site
from carina_analysis.semantics.model.names import UNIQUE, Key, Space
from carina_analysis.semantics.model.queries import Dialect, Names, RarerTagStyle, Rival, Used
from carina_analysis.semantics.statements.modules import tag_style_message
from carina_analysis.syntax import tree


def check_place(walk: Walk) -> None:
    unit, findings = walk.unit, walk.facts.findings
    key = unit.declares[0] if unit.declares else None
    if key and key.space in UNIQUE and (first := walk.ask(Rival(key))) and first is not unit:
        _duplicate(walk, key, Site(first, first.name_span))
    node = unit.node.value if isinstance(unit.node, tree.Let) else unit.node
    if isinstance(node, tree.Resource):
        if key and key.space is Space.BINDING and not node.read and not walk.ask(Used(key)) and not has_interface(walk):
            message = f"`{key.name}` is not used by anything in this configuration"
            findings.append(Finding("unused-binding", message, walk.site(unit.name_span), as_module=False))
    else:
        _placement(walk, node)
    if unit.tag_keys and (rarer := walk.ask(RarerTagStyle())):
        for style, where in unit.tag_keys:
            if style == rarer:
                findings.append(Finding("mixed-tag-keys", tag_style_message(style), walk.site(where), as_module=False))


def _duplicate(walk: Walk, key: Key, first: Site) -> None:
    softened = False
    message = f"the {key.space} `{key.name}` is already declared"
    if key.space is Space.BACKEND:
        message, softened = "there is already a backend", first.unit.path == walk.unit.path
    elif key.space is Space.PROVIDER:
        softened = walk.ask(Dialect()) != "latest"
    code = "invalid-type" if key.space is Space.ALIAS else "duplicate-declaration"
    walk.report(code, walk.unit.name_span, message, related=(Related(first, "first declared here"),), softened=softened)


def _placement(walk: Walk, node: tree.Node) -> None:
    root_only = isinstance(node, tree.Provider | tree.Backend | tree.Upstream | tree.StateBlock)
    if not (
        root_only or isinstance(node, tree.Arguments) or (isinstance(node, tree.Outputs) and node.keyword == "exports")
    ):
        return
    word = walk.text(node).partition("{")[0].split()[0]
    site = walk.site((node.start, node.start + len(word)))
    is_root = bool(walk.ask(Names(Space.PROVIDER)) or walk.ask(Names(Space.INSTANCE)) or walk.ask(Names(Space.BACKEND)))
    if isinstance(node, tree.Arguments):
        if is_root:
            message = "a directory with a provider or a backend is a root, and only a module has `arguments`"
            walk.facts.findings.append(Finding("misplaced-block", message, site, as_module=False))
        return
    message = f"a module cannot have `{word}`; it belongs in the root configuration"
    walk.facts.findings.append(Finding("misplaced-block", message, site, as_module=True))
    if not is_root and has_interface(walk):
        walk.facts.findings.append(Finding("misplaced-block", message, site, softened=True, as_module=False))
