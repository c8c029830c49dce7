"""Reading the blocks whose keys Carina fixes, such as `wait` and `moved`."""

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest


def fixed_entries(ctx: EvalContext, body: tree.Body, block: t.Struct, code: Code) -> dict[str, tree.Attribute]:
    """The last entry for each key of the block. Any other key is reported with `code`."""
    found = {}
    for entry in body.entries:
        if isinstance(entry, tree.Attribute) and (field := block.by_name.get(entry.key.text)):
            found[field.name], ctx.facts.fields[span(entry.key)] = entry, field
        elif not isinstance(entry, tree.Let):
            message = f"`{entry.key.text}` is not one of {', '.join(f'`{key}`' for key in block.by_name)}"
            ctx.report(code, entry.key, message, suggestion=nearest(entry.key.text, block.by_name))
    return found
