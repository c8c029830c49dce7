"""Following a link: the module or the exports that a `source` leads to, or why it leads to none."""

from collections.abc import Callable

from carina_analysis.semantics.evaluate.statements.upstreams import as_exported
from carina_analysis.semantics.incremental.directory import Directory
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.graphs import components
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.semantics.model.meanings import Module
from carina_analysis.semantics.model.queries import Exports, ExportsAt, ModuleAt, Refusal
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import quote


def module_at(origin: Directory, query: ModuleAt) -> Module | Refusal:
    target = origin.linked(query.source, as_module=True)
    height = _height(origin, target, query, lambda directory: directory.modules())
    name = quote(query.source)
    if target.problem or not target.index.documents:
        return Refusal(Code.INVALID_SOURCE, f"{name} {target.problem or 'holds no .crn file'}")
    if height is None:
        return Refusal(Code.IMPORT_CYCLE, f"{name} imports this directory in turn")
    if height > limits.MODULE_DEPTH:
        return Refusal(Code.LIMIT_EXCEEDED, f"modules are nested deeper than the limit of {limits.MODULE_DEPTH}")
    if not (target.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE, Namespace.DAMAGED) or target.unreadable):
        return Refusal(Code.INVALID_SOURCE, f"{name} is no module: it has neither `arguments` nor `attributes`")
    if _least_instances(target) > limits.INSTANCES:
        return Refusal(Code.LIMIT_EXCEEDED, limits.TOO_MANY)
    return target.module()


def exports_at(origin: Directory, query: ExportsAt) -> Exports:
    target = origin.linked(query.source, as_module=False)
    height = _height(origin, target, query, lambda directory: directory.neighbours())
    if target.problem:
        return Exports(target.directory, None, f"{quote(query.source)} {target.problem}")
    if target.index.has(Namespace.DAMAGED) or target.unreadable:
        return Exports(target.directory, None, f"{quote(query.source)} does not load: one of its files does not parse")
    # Two configurations may read each other's state, but then neither one's types can be worked out first.
    is_opaque = height is None or height > limits.MODULE_DEPTH
    exports = {}
    for name, unit in target.index.firsts(Namespace.EXPORT).items():
        exports[name] = as_exported(v.FAILED if is_opaque else target.value(unit))
    return Exports(target.directory, v.entries(exports))


def _height(
    origin: Directory, target: Directory, query: ModuleAt | ExportsAt, onward: Callable[[Directory], list[Directory]]
) -> int | None:
    """The longest chain of directories from `target`; None if one leads back to `origin`."""

    def followed(directory: Directory) -> list[Directory]:
        origin.follow(directory, query)
        return onward(directory)

    heights: dict[Directory, int] = {}
    for group in components([target], followed):
        below = max((heights.get(other, 0) for member in group for other in onward(member)), default=0)
        heights |= dict.fromkeys(group, below + len(group))
    return None if any(each.directory == origin.directory for each in heights) else heights[target]


def _least_instances(top: Directory) -> int:
    """How many instances a module makes at least. Counted from the syntax, since expanding is what may not end."""
    least: dict[Directory, int] = {}
    for group in components([top], lambda directory: directory.modules()):
        for directory in group:
            counts = directory.index.certain_instances
            total = counts.total()
            for link in directory.links():
                alias = link.unit.defines
                if link.is_module and link.source is not None and alias and directory.index.first(alias) is link.unit:
                    module = directory.linked(link.source, as_module=True)
                    total += 0 if module in group else counts[alias.name] * least[module]
            least[directory] = total
    return least[top]
