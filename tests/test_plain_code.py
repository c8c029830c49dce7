"""The habits of plain code that no linter of ours checks."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

TOP = Path(__file__).parents[1]
ROOTS = {"analysis": TOP / "analysis", "server": TOP / "server", "tools": TOP}


@pytest.fixture(scope="module")
def modules():
    return {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
        for folder, root in ROOTS.items()
        for path in (TOP / folder).rglob("*.py")
    }


def places(modules, is_wrong):
    return [f"{name}:{node.lineno}" for name, module in modules.items() for node in ast.walk(module) if is_wrong(node)]


def test_every_module_and_public_class_has_a_docstring(modules):
    def is_wrong(node):
        return isinstance(node, ast.ClassDef) and not node.name.startswith("_") and not ast.get_docstring(node)

    assert [name for name, module in modules.items() if not ast.get_docstring(module)] == []
    assert places(modules, is_wrong) == []


def test_no_conditional_expression_holds_another(modules):
    def is_wrong(node):
        return isinstance(node, ast.IfExp) and sum(isinstance(inner, ast.IfExp) for inner in ast.walk(node)) > 1

    assert places(modules, is_wrong) == []


def test_no_loop_runs_over_a_conditional(modules):
    def is_wrong(node):
        loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", [])
        return any(isinstance(loop.iter, ast.IfExp) for loop in loops)

    assert places(modules, is_wrong) == []


def test_no_text_is_multiplied_by_a_condition(modules):
    def is_wrong(node):
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
            return False
        return any(isinstance(side, ast.Compare | ast.BoolOp) for side in (node.left, node.right))

    assert places(modules, is_wrong) == []


def test_no_modules_import_each_other_in_a_circle(modules):
    """Imports inside functions and for type checking count too."""

    def imported(module):
        for node in ast.walk(module):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in modules else node.module for name in names)

    graph = {name: set(imported(module)) & modules.keys() for name, module in modules.items()}
    assert set(TopologicalSorter(graph).static_order()) == modules.keys()
