"""What a unit's place among the others says about it: duplicates, placement, disuse and the style of tags."""

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.statements.modules import tag_style_message
from carina_analysis.semantics.evaluate.statements.unused import check_use
from carina_analysis.semantics.model.findings import Finding, Related, Site
from carina_analysis.semantics.model.keys import UNIQUE, NameKey, Namespace
from carina_analysis.semantics.model.keywords import KEYWORDS
from carina_analysis.semantics.model.queries import FirstDuplicate, Names, RarerTagStyle, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code


def check_place(ctx: EvalContext) -> None:
    unit, findings = ctx.unit, ctx.facts.findings
    key = unit.declares[0] if unit.declares else None
    if key and key.namespace in UNIQUE and (first := ctx.ask(FirstDuplicate(key))) and first is not unit:
        _duplicate(ctx, key, Site(first, first.name_span))
    check_use(ctx)
    _placement(ctx, unit.subject)
    if unit.tag_keys and (rarer := ctx.ask(RarerTagStyle())):
        for style, where in unit.tag_keys:
            if style == rarer:
                findings.append(
                    Finding(Code.MIXED_TAG_KEYS, tag_style_message(style), ctx.site(where), as_module=False)
                )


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
