"""Where a `source` leads is worked out once, from constants."""

from itertools import permutations

import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace
from tests.projects import project

MODULE = "\n#- /lib/net/main.crn\nattributes { path = './lib/net' }\n"


def sources(made):
    return [link.source for link in made.workspace.analysis(made.root).links()]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("let m = use { source = './lib/net' }", ["./lib/net"]),
        ("let m = use { source = \"${base}/net\" }\nlet base = './lib'", ["./lib/net"]),
        ("fn at(name) { join('/', ['.', 'lib', name]) }\nlet _ = upstream_state { source = at('net') }", ["./lib/net"]),
        ("let m = use { source = env('X') }", [None]),
        ("let m = use { source = secret(base) }\nlet base = './lib/net'", [None]),
        ("let m = use { source = a }\nlet a = b\nlet b = a", [None]),
        ("let m = use { source = './lib/net' }\nlet a = m {}\nlet n = use { source = a.path }", ["./lib/net", None]),
    ],
)
def test_a_source_is_folded_from_constants_or_is_unknown(tmp_path, text, found):
    made = project(tmp_path, text + MODULE)
    assert sources(made) == found
    assert (None in found) == any(each.severity == "error" for each in made.report().diagnostics)


def test_a_link_follows_an_edit_of_its_constant(tmp_path):
    made = project(tmp_path, "let m = use { source = \"${base}/net\" }\n#- /names.crn\nlet base = './lib'" + MODULE)
    made.type("names.crn", "./lib", "./gone")
    assert (sources(made), made.codes()) == (["./gone/net"], ["invalid-source"])


def test_a_cycle_of_computed_imports_is_reported(check):
    check("""
    let path = './a'
    let a = use { source = path }          # error: [import-cycle]
    attributes { x = 1 }
    #- /a/main.crn
    let path = '..'
    let top = use { source = path }
    attributes { x = 1 }
    """)


def test_the_order_of_checking_mutual_upstreams_changes_nothing(tmp_path):
    def side(own, other):
        return (
            f"#- /{own}/main.crn\nlet place = '../{other}'\nlet up = upstream_state {{ source = place }}\n"
            "exports {\n  number = 1\n  text: String = up.number\n}\n"
        )

    root = project(tmp_path, side("a", "b") + side("b", "a")).root

    def report(order):
        workspace = Workspace(Options())
        for name in order:
            analysis = workspace.analysis(root / name)
            analysis.ensure_checked()
        return batch.check(workspace, [root / name for name in order])

    first, second = map(report, permutations("ab"))
    assert first == second and len(first.unchecked) == 2
