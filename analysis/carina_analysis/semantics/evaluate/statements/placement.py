"""What a unit's place among the others says about it: duplicates, placement, disuse and the style of tags."""

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.statements.fingerprints import naming_attributes
from carina_analysis.semantics.evaluate.statements.modules import tag_style_message
from carina_analysis.semantics.model.declared import DeclaredResource
from carina_analysis.semantics.model.findings import Finding, Related, Site
from carina_analysis.semantics.model.keys import UNIQUE, NameKey, Namespace
from carina_analysis.semantics.model.keywords import KEYWORDS
from carina_analysis.semantics.model.queries import FirstDuplicate, Names, RarerTagStyle, Releases, Used
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code


def check_place(ctx: EvalContext) -> None:
    unit, findings = ctx.unit, ctx.facts.findings
    key = unit.declares[0] if unit.declares else None
    if key and key.namespace in UNIQUE and (first := ctx.ask(FirstDuplicate(key))) and first is not unit:
        _duplicate(ctx, key, Site(first, first.name_span))
    node = unit.node.value if isinstance(unit.node, tree.Let) else unit.node
    if isinstance(node, tree.Resource):
        if key and key.namespace is Namespace.BINDING and not node.read and _is_unused(ctx, key):
            message = f"`{key.name}` is not used by anything in this configuration"
            findings.append(Finding(Code.UNUSED_BINDING, message, ctx.site(unit.name_span), as_module=False))
    else:
        _placement(ctx, node)
    if unit.tag_keys and (rarer := ctx.ask(RarerTagStyle())):
        for style, where in unit.tag_keys:
            if style == rarer:
                findings.append(
                    Finding(Code.MIXED_TAG_KEYS, tag_style_message(style), ctx.site(where), as_module=False)
                )


def _is_unused(ctx: EvalContext, key: NameKey) -> bool:
    """Whether a resource's `let` serves nothing. One that alone tells it from others of its type does serve."""
    if ctx.ask(Used(key)) or ctx.has_interface():
        return False
    resources = [each for each in ctx.facts.declared if isinstance(each, DeclaredResource)]
    has_only_its_name = any(naming_attributes(ctx, resource) == [] for resource in resources)
    return not (has_only_its_name and ctx.ask(Releases()).may_have(Feature.UNAMBIGUOUS_NAMES))


def _duplicate(ctx: EvalContext, key: NameKey, first: Site) -> None:
    as_warning = False
    message = f"the {key.namespace} `{key.name}` is already declared"
    if key.namespace is Namespace.BACKEND:
        message, as_warning = "there is already a backend", first.unit.path == ctx.unit.path
    elif key.namespace is Namespace.PROVIDER:
        as_warning = not ctx.ask(Releases()).certainly_has(Feature.STRICT_LANGUAGE)
    code = Code.INVALID_TYPE if key.namespace is Namespace.ALIAS else Code.DUPLICATE_DECLARATION
    ctx.report(
        code, ctx.unit.name_span, message, related=(Related(first, "first declared here"),), as_warning=as_warning
    )


def _placement(ctx: EvalContext, node: tree.Node) -> None:
    """Report a block that only a root may have, or only a module."""
    word = tree.keyword(node)
    if not (isinstance(node, tree.Arguments) or (word in KEYWORDS and KEYWORDS[word].root_only)):
        return
    site = ctx.site(tree.keyword_span(node))
    is_root = bool(
        ctx.ask(Names(Namespace.PROVIDER)) or ctx.ask(Names(Namespace.INSTANCE)) or ctx.ask(Names(Namespace.BACKEND))
    )
    if isinstance(node, tree.Arguments):
        if is_root:
            message = "a directory with a provider or a backend is a root, and only a module has `arguments`"
            ctx.facts.findings.append(Finding(Code.MISPLACED_BLOCK, message, site, as_module=False))
        return
    message = f"a module cannot have `{word}`; it belongs in the root configuration"
    ctx.facts.findings.append(Finding(Code.MISPLACED_BLOCK, message, site, as_module=True))
    if not is_root and ctx.has_interface():
        ctx.facts.findings.append(Finding(Code.MISPLACED_BLOCK, message, site, as_warning=True, as_module=False))
