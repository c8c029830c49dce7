"""What a state block addresses: the type must exist, a target must be declared, and a source must not be."""

from carina_analysis.rules.import_ids import import_id_problem
from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.addresses import Addressed, Undeclared, is_generated
from carina_analysis.semantics.model.findings import Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Declaring, Names, ResourceNamed
from carina_analysis.state.address import canonical, enclosing
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.payloads import MissingResource

_IF_UNDECLARED = {
    "import": "so the plan after this import will destroy the resource",
    "moved": "so the plan after this move will destroy the resource",
}
_IF_STILL_DECLARED = {
    "moved": "so Carina will refuse to move it",
    "removed": "so Carina will refuse to remove it, or else create it again",
}


def check_addresses(ctx: EvalContext, keyword: str, addresses: dict[str, tree.Address]) -> None:
    if ctx.expanding or not all(_has_known_type(ctx, address) for address in addresses.values()):
        return
    if "from" in addresses and isinstance(found := _find(ctx, addresses["from"]), Addressed):
        source = addresses["from"]
        if found.type_name == source.type.text:
            message = f"`{source.name.constant}` is still declared, {_IF_STILL_DECLARED[keyword]}"
            ctx.report(Code.STILL_DECLARED, source.name, message, related=(Related(found.site, "it is declared here"),))
    if "to" in addresses:
        _check_target(ctx, keyword, addresses["to"])


def check_import_id(ctx: EvalContext, target: tree.Address, where: tree.Node, given: v.Value) -> None:
    if given.secret or ctx.expanding or not isinstance(given.data, v.Text):
        return
    if problem := import_id_problem(target.type.text, given.data.text):
        ctx.report(Code.WRONG_IMPORT_ID, where, f"{problem}, so AWS will not find it")


def _has_known_type(ctx: EvalContext, address: tree.Address) -> bool:
    """Report a type that does not exist. As for a resource, a catalogue that may lack it must have a near one."""
    kind, _, name = address.type.text.partition(".")
    provider = ctx.profile.schemas.provider(kind)
    if provider is None or name in provider.type_names:
        return True
    near = nearest(name, provider.type_names)
    if not (near or provider.is_complete):
        return True
    message = f"`{kind}` has no type `{name}` in {provider.source}"
    ctx.report(Code.UNKNOWN_RESOURCE_TYPE, address.type, message, suggestion=near and f"{kind}.{near}", as_warning=True)
    return False


def _find(ctx: EvalContext, address: tree.Address) -> Addressed | Undeclared | None:
    if not address.name.constant:
        return None
    name = canonical(address.name.constant)
    binding = enclosing(name)[-1]
    found = ctx.ask(ResourceNamed(NameKey(Namespace.BINDING, binding), name))
    if isinstance(found, Undeclared) and (is_generated(name) or ctx.ask(Names(Namespace.DAMAGED))):
        return None
    return found


def _check_target(ctx: EvalContext, keyword: str, target: tree.Address) -> None:
    found, type_name, name = _find(ctx, target), target.type.text, canonical(target.name.constant or "")
    if found is None or (isinstance(found, Addressed) and found.type_name == type_name):
        return
    if ctx.ask(Declaring(NameKey(Namespace.VACATED, f"{type_name} {name}"))):
        return  # A later block has moved it on, or removed it.
    if isinstance(found, Addressed):
        message = f"`{name}` is declared as `{found.type_name}`, not `{type_name}`, {_IF_UNDECLARED[keyword]}"
        ctx.report(Code.UNDECLARED_TARGET, target.type, message, related=(Related(found.site, "it is declared here"),))
        return
    near = found.near or _near_binding(ctx, name, type_name)
    if not near and type_name in ctx.ask(Names(Namespace.ANONYMOUS_TYPE)):
        return  # A resource without `let` may find the row by its values.
    message = suggesting(f"no resource is declared as `{name}`, {_IF_UNDECLARED[keyword]}", near)
    quote = '"' if "'" in (near or "") else "'"
    payload = MissingResource(type_name, name) if keyword == "import" else None
    ctx.lint(Code.UNDECLARED_TARGET, target.name, message, near and f"{quote}{near}{quote}", payload)


def _near_binding(ctx: EvalContext, name: str, type_name: str) -> str | None:
    """The name with its first part respelt, if a resource of the type has that name."""
    binding = enclosing(name)[-1]
    if (near := nearest(binding, ctx.ask(Names(Namespace.BINDING)))) is None:
        return None
    respelt = near + name.removeprefix(binding)
    found = ctx.ask(ResourceNamed(NameKey(Namespace.BINDING, near), respelt))
    return respelt if isinstance(found, Addressed) and found.type_name == type_name else None
