"""Changes that keep most of an input's structure, which changes of single bytes rarely do."""

import json
from random import Random
from typing import Any

FRAGMENTS = [
    *"'\"{}[]().,=:#\\$_-|<\n\r \t\f\ufeff\u201c\u00a0\u2028😀x1",
    *["${", "/*", "*/", "<<E\n", "<<-E\n", "\nE\n", "\r\n", "\n\n", " # c\n", "/* c */", "// c\n", "/* c\n */"],
    *["\nlet a = ", "let ", "if ", " else ", "for ", " in ", " as ", "a.b {", "\n}\n", "fn ", "read ", "wait "],
    *["|>", "??", ">>", "->", "struct ", "require ", "\ntype ", "depends_on = [b, a]", "# carina-ls: ignore[x]\n"],
]
_ODD_VALUES: list[Any] = [None, True, 0, -1, 1.5, 1e308, 2**63, 10**400, "", ".", "\0", "😀", "(", [], {}, [[]], [None]]


def mutate_source(data: bytes, generator: Random) -> bytes:
    at = generator.randint(0, len(data))
    return data[:at] + generator.choice(FRAGMENTS).encode() + data[at + generator.choice([0, 0, 0, 1, 4]) :]


def mutate_json(data: bytes, generator: Random) -> bytes:
    """Drops a node, or puts an odd value or another node in its place."""
    try:
        root = json.loads(data)
    except (ValueError, RecursionError):
        return data
    if not (slots := _slots(root)):
        return data
    (parent, key), (other, other_key) = generator.choices(slots, k=2)
    copy = json.loads(json.dumps(other[other_key]))
    match generator.randrange(4):
        case 0:
            del parent[key]
        case 1:
            parent[key] = generator.choice(_ODD_VALUES)
        case 2 if isinstance(parent, dict):
            parent[str(other_key)] = copy
        case _:
            parent[key] = copy
    return json.dumps(root).encode()


def _slots(root: Any) -> list[tuple[Any, Any]]:
    slots: list[tuple[Any, Any]] = []
    pending = [root]
    while pending:
        node = pending.pop()
        if not isinstance(node, dict | list):
            continue
        keys = node if isinstance(node, dict) else range(len(node))
        slots += [(node, key) for key in keys]
        pending += [node[key] for key in keys]
    return slots
