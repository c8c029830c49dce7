"""The effects as trees, for reading. This is not the order of execution."""

from collections import defaultdict
from dataclasses import dataclass, field

from carina_analysis.plan import model as m
from carina_analysis.plan.effects.order import effects_by_name


@dataclass(eq=False)
class Node:
    """One effect. A replacement is its create, and a move is a note on its target's effect if there is one."""

    effect: m.Effect
    moved_from: str | None = None
    children: "list[Node]" = field(default_factory=list)

    @property
    def rank(self) -> tuple[str, str]:
        return self.effect.subject.type, self.effect.subject.name


def nodes_of(plan: m.Plan) -> list[Node]:
    """A node for each effect, sorted by type and name, and without children."""
    nodes = [Node(each) for each in plan.effects if not (isinstance(each, m.Delete) and each.replacement)]
    changed = {node.rank: node for node in nodes if isinstance(node.effect, m.Update) or m.replacement_of(node.effect)}
    kept = []
    for node in nodes:
        if isinstance(node.effect, m.Move) and node.rank in changed:
            changed[node.rank].moved_from = node.effect.from_name
        else:
            kept.append(node)
    return sorted(kept, key=lambda node: node.rank)


def forest(plan: m.Plan) -> list[Node]:
    """The roots of the trees in which each effect hangs under one that it depends on."""
    nodes = nodes_of(plan)
    by_name = effects_by_name([node.effect for node in nodes])
    dependencies: dict[Node, set[Node]] = {}
    dependents = defaultdict(list)
    for node in nodes:
        names = node.effect.stored_dependencies if isinstance(node.effect, m.Delete) else node.effect.dependencies
        dependencies[node] = {nodes[by_name[name]] for name in names if name in by_name} - {node}
        for other in dependencies[node]:
            dependents[other].append(node)
    nested = _roots_to_nest(nodes, dependencies, dependents)
    roots = [node for node in nodes if not dependencies[node] and node not in nested]
    depths: dict[Node, int] = {}
    _grow(roots, dependents, depths)
    for node in nodes:
        # Only stored dependencies that form a circle leave a node unreached.
        if node not in depths and node not in nested:
            roots.append(node)
            _grow([node], dependents, depths)
    for node in nested:
        min(dependents[node], key=depths.__getitem__).children.append(node)
    for node in nodes:
        node.children.sort(key=lambda child: child.rank)
    return roots


def _roots_to_nest(
    nodes: list[Node], dependencies: dict[Node, set[Node]], dependents: dict[Node, list[Node]]
) -> set[Node]:
    """Roots that read better under what uses them, since all of those have something else to hang under."""
    found = set()
    for node in reversed(nodes):
        users = dependents[node]
        if users and not dependencies[node] and all(len(dependencies[user]) > 1 for user in users):
            found.add(node)
            for user in users:
                dependencies[user].discard(node)
    return found


def _grow(roots: list[Node], dependents: dict[Node, list[Node]], depths: dict[Node, int]) -> None:
    """Level by level, so that each node hangs under its shallowest dependency."""
    level = roots
    depths |= dict.fromkeys(roots, 0)
    while level:
        for parent in level:
            parent.children = [child for child in dependents[parent] if child not in depths]
            depths |= dict.fromkeys(parent.children, depths[parent] + 1)
        level = sorted((child for parent in level for child in parent.children), key=lambda node: node.rank)
