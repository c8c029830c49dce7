"""No format shows a secret, whether it is a value, a key, or left over in the state."""

import json

import pytest

from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.mermaid import as_mermaid
from carina_analysis.plan.formats.text import as_text
from tests.plan import cloud as august
from tests.plan import today as later
from tests.plan.cloud import outline

TOKENS = "let tokens = secret({ hunter2abc = 'reader' })\n"
LOOP = "for token, role in tokens { acme.net.Lan { note = role } }\n"
USE = "let m = use { source = './m' }\n"
MODULE = "#- m/main.crn\narguments { role: String }\nlet lan = acme.net.Lan { note = role }\n"
LOOPING_MODULE = f"#- m/main.crn\narguments {{ tokens: map(String) }}\nlet lans = {LOOP}"
PASSWORD = "let a = acme.net.Lan { password = secret('hunter2abc') }\n"

CASES = {
    "a key": (f"{TOKENS}let lans = {LOOP}", []),
    "a key that needs quotes": (f"let tokens = secret({{ 'hunter2abc-x' = 'r' }})\nlet lans = {LOOP}", []),
    "a key of a loop without let": (TOKENS + LOOP, []),
    "a key of module calls": (f"{TOKENS}{USE}let xs = for _, role in tokens {{ m {{ role = role }} }}\n{MODULE}", []),
    "a key inside a module": (f"{TOKENS}{USE}let x = m {{ tokens = tokens }}\n{LOOPING_MODULE}", []),
    "a key in a reference": (f"{TOKENS}let lans = {LOOP}acme.net.Lan {{ peer = lans['hunter2abc'].id }}", []),
    "a key that has left the map": (f"{TOKENS}let lans = {LOOP}", [("lans.hunter2old", {})]),
    "a key of a loop that was renamed": (f"{TOKENS}let lans = {LOOP}", [("old.hunter2abc", {})]),
    "a key in an old name": (TOKENS + LOOP, [("_tokens.hunter2abc", {"note": "old"})]),
    "a key that is stored as a tag": (TOKENS, [("gone", {"tags": {"hunter2abc": "x"}})]),
    "a value in another attribute": (PASSWORD, [("a", {"note": "hunter2abc"})]),
    "a value in a resource that is gone": (PASSWORD, [("gone", {"steps": ["hunter2abc"]})]),
    "a value inside a stored string": (PASSWORD, [("a", {"note": "db://me:hunter2abc@host"})]),
}


@pytest.mark.parametrize(("fixture", "row"), [("cloud", august.row), ("today", later.row)], ids=["august", "today"])
@pytest.mark.parametrize(("text", "stored"), CASES.values(), ids=CASES)
def test_no_format_shows_a_secret(request, fixture, row, text, stored):
    cloud = request.getfixturevalue(fixture)
    cloud.store(*[row("Lan", name, attributes) for name, attributes in stored])
    plan = cloud.plan(text)
    assert outline(plan)
    for output in (as_text(plan), as_markdown(plan), as_mermaid(plan), json.dumps(as_json(plan))):
        assert "hunter2" not in output


def test_hidden_keys_stay_apart_and_still_find_their_rows(cloud):
    cloud.store(august.row("Lan", "lans.first"))
    text = "let lans = for _, _ in secret({ first = 1, second = 2, third = 3 }) { acme.net.Lan {} }"
    assert outline(cloud.plan(text)) == ["create lans[secret 2]", "create lans[secret 3]"]


def test_the_keys_of_a_map_with_secret_values_are_shown(cloud):
    text = "let lans = for _, p in ({ web = secret('x') }) { acme.net.Lan { password = p } }"
    assert outline(cloud.plan(text)) == ["create lans.web"]
