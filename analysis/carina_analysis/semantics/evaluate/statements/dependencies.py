"""`depends_on`, in `directives` and in a `wait`."""

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.evaluate.expressions.strictness import refused_by_newest
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import a_noun
from carina_analysis.typesystem.values import Value


def depends_on(
    ctx: EvalContext, node: tree.Expression, referenced: frozenset[v.Address], of_wait: bool = False
) -> tuple[str, ...]:
    """The names in the list. `referenced` is what the attributes already refer to."""
    if not isinstance(node, tree.List):
        ctx.report(Code.INVALID_DEPENDENCY, node, "`depends_on` takes a list of bare names, like `[role]`")
        return ()
    names: list[str] = []
    for item in node.items:
        if not isinstance(item, tree.Name | tree.Dotted):
            ctx.report(Code.INVALID_DEPENDENCY, item, "`depends_on` takes bare names: no strings and no subscripts")
            continue
        if item.text in names:
            ctx.lint(Code.REPEATED_DEPENDENCY, item, f"`{item.text}` is already in this list")
        elif isinstance(item, tree.Dotted):
            if not _check_output(ctx, item):
                continue
        elif _check_name(ctx, item, of_wait) and (item.text,) in referenced:
            message = f"an attribute already refers to `{item.text}`, which orders them"
            ctx.lint(Code.REDUNDANT_DEPENDENCY, item, message)
        names.append(item.text)
    return tuple(names)


def _check_output(ctx: EvalContext, node: tree.Dotted) -> bool:
    """Whether a path leads to a resource that a module call hands out."""
    if not names_resources(ctx.evaluate(node), of_wait=False):
        message = f"`{node.text}` is no resource; after a dot, `depends_on` takes only a module's output that is one"
        ctx.report(Code.INVALID_DEPENDENCY, node, message)
        return False
    ctx.later_syntax(node, "a module's output in `depends_on`")
    return True


def _check_name(ctx: EvalContext, name: tree.Name, of_wait: bool) -> bool:
    """Whether a name stands for something that can be waited for."""
    if ctx.unit.defines == NameKey(Namespace.BINDING, name.text) and not ctx.unit.scopes.uses[name].local:
        ctx.report(Code.INVALID_DEPENDENCY, name, f"`{name.text}` cannot depend on itself")
    elif (value := binding(ctx, name)) is None:
        ctx.report(Code.INVALID_DEPENDENCY, name, f"`{name.text}` is not defined", suggestion=ctx.nearest_binding(name))
    elif not names_resources(value, of_wait):
        noun = a_noun(value.data) if isinstance(value.data, v.Entity) else "a value"
        message = f"`{name.text}` is {noun}; only resources and module calls can be named"
        ctx.report(Code.INVALID_DEPENDENCY, name, message)
    else:
        ctx.note(span(name), value)
        _check_group(ctx, name, value.data, of_wait)
        return True
    return False


def _check_group(ctx: EvalContext, name: tree.Name, data: v.Data, of_wait: bool) -> None:
    """Report a module call or a loop where a release wants single resources."""
    if of_wait:
        if isinstance(data, v.ModuleInstance):
            what = f"a whole module call here; name an output of `{name.text}` that is a resource"
            refused_by_newest(ctx, Code.INVALID_DEPENDENCY, name, what)
    elif isinstance(data, v.ModuleInstance):
        ctx.refused_in_august(name, "a module call in `depends_on`")
    elif isinstance(data, v.Items | v.Entries):
        ctx.refused_in_august(name, "a loop in `depends_on`")


def names_resources(value: Value, of_wait: bool) -> bool:
    """Whether `depends_on` can name a value. Only a wait's can name a data source or another wait."""
    data = value.data
    if v.failed(value) or isinstance(data, v.ModuleInstance | v.Absent):
        return True
    if isinstance(data, v.ResourceHandle):
        return of_wait or not (data.read or data.through)
    if isinstance(data, v.Unknown):
        if data.one_of:
            return all(names_resources(choice, of_wait) for choice in data.one_of.choices)
        return isinstance(v.type_of(value), t.Handle | t.Dynamic)
    return isinstance(data, v.Items | v.Entries) and all(names_resources(part, of_wait) for part in data.parts)
