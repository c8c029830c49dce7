"""The state blocks: `import`, `moved` and `removed`."""

import re

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.statements.fixed_keys import fixed_entries
from carina_analysis.semantics.evaluate.statements.state_targets import check_addresses, check_import_id
from carina_analysis.semantics.model.blocks import STATE_BLOCKS
from carina_analysis.semantics.model.declared import DeclaredStateBlock
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Declaring
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.state.address import canonical
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import detach

_OLD_NESTED_NAME = re.compile(r"\._(?:for|if)[0-9]+(?![A-Za-z0-9_])")


def state_block(ctx: EvalContext, node: tree.StateBlock) -> None:
    block, keyword = STATE_BLOCKS[node.keyword], ctx.unit.name_span
    entries = fixed_entries(ctx, node.body, block, Code.INVALID_STATE_BLOCK)
    if missing := [key for key in block.required if key not in entries]:
        ctx.report(Code.INVALID_STATE_BLOCK, keyword, f"`{node.keyword}` needs `{'` and `'.join(missing)}`")
    addresses = {name: entry.value for name, entry in entries.items() if isinstance(entry.value, tree.Address)}
    for address in addresses.values():
        if address.name.constant is None:
            ctx.report(
                Code.INVALID_STATE_BLOCK, address.name, "Carina drops what is interpolated here", as_warning=True
            )
    if len({address.type.text for address in addresses.values()}) > 1:
        ctx.report(
            Code.INVALID_STATE_BLOCK, addresses["to"].type, "`moved` cannot change a resource's provider or type"
        )
        return
    if "to" in addresses:
        _check_not_old_name(ctx, addresses["to"].name)
    check_addresses(ctx, node.keyword, addresses)
    import_id = None
    if "id" in entries:
        import_id = detach(ctx.evaluate(entries["id"].value))
        if not isinstance(entries["id"].value, tree.String):
            ctx.report(Code.INVALID_STATE_BLOCK, entries["id"].value, '`id` must be written as a string, like "${…}"')
        if "to" in addresses:
            check_import_id(ctx, addresses["to"], entries["id"].value, import_id)
    if not missing:
        named = {name: (address.type.text, _literal_name(address.name)) for name, address in addresses.items()}
        ctx.declare(DeclaredStateBlock(ctx.site(keyword), node.keyword, named, import_id))


def _check_not_old_name(ctx: EvalContext, node: tree.String) -> None:
    """Report a name such as `_for0[1]`, which older releases gave to what an unbound `for` or `if` makes."""
    name = _literal_name(node)
    first = name.partition(".")[0].partition("[")[0]
    is_old = first.startswith("_") and ctx.ask(Declaring(NameKey(Namespace.BINDING, first))) is None
    if is_old or _OLD_NESTED_NAME.search(name):
        message = "Carina 0.15 no longer names instances like this; a plan shows the name that it gives instead"
        ctx.refused_since(Feature.ANONYMOUS_INSTANCES, Code.INVALID_STATE_BLOCK, node, message)


def _literal_name(name: tree.String) -> str:
    return canonical("".join(part for part in name.parts if isinstance(part, str)))
