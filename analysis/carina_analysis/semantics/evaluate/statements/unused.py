"""Top-level names that nothing in their directory uses."""

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.statements.fingerprints import naming_attributes
from carina_analysis.semantics.model.declared import DeclaredResource
from carina_analysis.semantics.model.findings import Finding
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Releases, Used
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.payloads import Unused


def check_use(ctx: EvalContext) -> None:
    """Hint at a resource's name, a value, an argument, a function or an import that serves nothing."""
    key, what = ctx.unit.defines, _subject(ctx.unit.node)
    if key is None or what is None:
        return
    # A damaged statement counts each of its words as the use of a binding, and one of them may be a function.
    if ctx.ask(Used(key)) or ctx.ask(Used(NameKey(Namespace.BINDING, key.name))):
        return
    site = ctx.site(ctx.unit.name_span)
    if what is not Unused.RESOURCE:
        message = f"the {what.value} `{key.name}` is never used"
        ctx.facts.findings.append(Finding(Code.UNUSED_BINDING, message, site, payload=what))
    elif not (ctx.has_interface() or _has_only_its_name(ctx)):
        message = f"nothing refers to `{key.name}`; the resource is managed all the same"
        ctx.facts.findings.append(Finding(Code.UNUSED_BINDING, message, site, as_module=False, payload=what))


def _subject(node: tree.Node) -> Unused | None:
    """What a statement would be reported as. One that does its work without being used is never reported."""
    match node:
        case tree.Parameter():
            return Unused.ARGUMENT
        case tree.Function():
            return Unused.FUNCTION
        case tree.Let(value=tree.Use()):
            return Unused.IMPORT
        case tree.Let(value=tree.Resource(read=False)):
            return Unused.RESOURCE
        case tree.Let() if not _declares(node.value):
            return Unused.VALUE
    return None


def _declares(node: tree.Node) -> bool:
    """Whether an expression is a declaration or has one in a branch, taken or not."""
    match node:
        case tree.For():
            return True
        case tree.If():
            return _declares(node.then.result) or (node.otherwise is not None and _declares(node.otherwise.result))
        case tree.Group():
            return _declares(node.inner)
    return isinstance(node, tree.Declaration)


def _has_only_its_name(ctx: EvalContext) -> bool:
    """Whether a resource's `let` is all that tells it from others of its type."""
    resources = [each for each in ctx.facts.declared if isinstance(each, DeclaredResource)]
    has_no_values = any(naming_attributes(ctx, resource) == [] for resource in resources)
    return has_no_values and ctx.ask(Releases()).may_have(Feature.UNAMBIGUOUS_NAMES)
