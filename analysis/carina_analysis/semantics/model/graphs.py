"""Dependency order without recursion, since a chain of ten thousand bindings is ordinary input."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node")


def reachable(roots: Iterable[Node], edges: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The roots, and then all that they lead to, nearest first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        fresh = [other for other in dict.fromkeys(edges(node)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found


def components(roots: Iterable[Node], edges: Callable[[Node], Iterable[Node]]) -> Iterator[list[Node]]:
    """Strongly connected components, each after those that it leads to (Tarjan's algorithm)."""
    order: dict[Node, int] = {}
    lowest: dict[Node, int] = {}
    stack: list[Node] = []
    for root in roots:
        if root in order:
            continue
        trail = [(root, iter(edges(root)))]
        order[root] = lowest[root] = len(order)
        stack.append(root)
        while trail:
            node, onward = trail[-1]
            for other in onward:
                if other not in order:
                    order[other] = lowest[other] = len(order)
                    stack.append(other)
                    trail.append((other, iter(edges(other))))
                    break
                if other in lowest:
                    lowest[node] = min(lowest[node], order[other])
            else:
                trail.pop()
                if trail:
                    lowest[trail[-1][0]] = min(lowest[trail[-1][0]], lowest[node])
                if lowest[node] == order[node]:
                    component = [stack.pop()]
                    while component[-1] is not node:
                        component.append(stack.pop())
                    for member in component:
                        del lowest[member]
                    yield component
