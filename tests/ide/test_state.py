"""What editing does to resources that exist, and what their plan shows."""

from tests.ide.applying import apply, outcome, plan
from tests.ide.marks import opened, renamed

LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/16' }\n"


def test_a_renamed_resource_keeps_its_place_in_the_state(tmp_path):
    made = opened(tmp_path, LAN.replace("lan", "l$0an") + "#- /host.crn\nlet host = acme.net.Host { lan = lan.id }")
    apply(made)
    assert "lan = core.id" in renamed(made, "core")["host.crn"]
    assert outcome(made) == ["lan → core"]


def test_a_plan_hides_nothing(tmp_path):
    text = f"""{LAN}
let fed = acme.net.Host {{ lan = lan.id }}
let peers = read acme.net.Peers {{}}
let later = for id in peers.ids {{ acme.net.Host {{ lan = id }} }}
let maybe = if lookup({{ a = true }}, env('WHICH'), false) {{ acme.net.Host {{}} }}
"""
    found = plan(opened(tmp_path, text))
    effects = {effect["name"]: effect for effect in found["effects"]}
    assert effects["fed"]["attributes"] == {"lan": {"$unknown": "lan.id"}}
    assert effects["later"]["kind"] == "deferred_create"
    assert any("`maybe`" in warning["message"] for warning in found["warnings"])
