"""Excerpts, hover and inlay hints hide the same text."""

import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.secrets import SecretText
from tests.ide.marks import opened

USE = "let m = use { source = './m' }\n"
SECRETS = [
    "let a = secret({ hunter2 = 1 })\nlet b = a\nlet c = [{ d = a }]\nlet e = values(c[0])",
    "let a = { b = secret([{ hunter2 = upper('x') }]) }",
    "let a = { hunter2 = lower('X') }\nlet b = secret(a)",
    "let a = lower('hunter2')\nlet b = a\nlet c = secret(b)",
    "let a: Secret(String) = lower('hunter2')",
    "fn key() { lower('hunter2') }\nlet a = secret(key())",
    "fn hide(text) { secret(text) }\nlet a = hide(lower('hunter2'))",
    USE + "m { key = lower('hunter2') }\n#- /m/main.crn\narguments { key: String }\nlet a = secret(key)",
    USE + "m { key = 'x' }\n#- /m/main.crn\narguments { key: String = 'hunter2' }\nlet a = secret(key)",
    USE + "m { key = 'hunter2' }\n#- /m/main.crn\narguments { key: Secret(String) = 'hunter2' }",
    USE + "let a = m {}\nlet b = secret(a.key)\n#- /m/main.crn\nattributes { key = lower('hunter2') }",
]


def masked(made):
    secrets, lines = SecretText(made.workspace), []
    for path in sorted(path for path in made.texts if path.suffix == ".crn"):
        for number, line in enumerate(made.texts[path].splitlines()):
            hidden = {column for columns in secrets.columns(path, number) for column in columns}
            lines.append("".join("*" if column in hidden else letter for column, letter in enumerate(line)))
    return "\n".join(lines)


@pytest.mark.parametrize("text", SECRETS)
def test_no_feature_shows_a_secret(tmp_path, text):
    made = opened(tmp_path, text)
    made.report()
    assert "hunter2" not in masked(made)
    for path in (path for path in made.texts if path.suffix == ".crn"):
        length = len(made.texts[path])
        shown = [found.plain for offset in range(length) if (found := hover(made.workspace, path, offset))]
        assert shown
        shown += [hint.label for hint in inlay_hints(made.workspace, path, 0, length)]
        assert [each for each in shown if "hunter2" in each] == []


@pytest.mark.parametrize(
    "text",
    [
        "let a = 'public'\nfn hide(a) { secret(a) }",
        "let a = 'public'\nacme.net.Host { let a = 'x'  note = secret(a) }",
        "let stage = 'public'\nlet a = secret(env(\"${stage}_KEY\"))",
        "fn same(a) { a }\nlet b = secret(same('x'))\nlet c = same('public')",
        "let a = acme.net.Host { note = 'public'  name = 'x' }\nlet b = secret(a.name)",
        USE + "let n = use { source = './n' }\nm { key = 'x' }\nn { key = 'public' }\n"
        "#- /m/main.crn\narguments { key: String }\nlet a = secret(key)\n#- /n/main.crn\narguments { key: String }",
    ],
)
def test_text_that_only_shares_a_name_with_a_secret_is_shown(tmp_path, text):
    made = opened(tmp_path, text)
    made.report()
    assert "'public'" in masked(made) and "*" in masked(made)
