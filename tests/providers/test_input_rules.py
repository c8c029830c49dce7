"""Input rules, from a schema to a finding."""

import pytest

from carina_analysis.providers.decode import decode_resource
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.input_rules import broken_rules
from tests import projects
from tests.acme import state
from tests.providers.builders import STRING, attribute, field, resource, struct, write

ALWAYS = {"kind": "always"}
TAGS = {"type": "map", "key": STRING, "inner": STRING}


def tagged(kind, value=None):
    return {"kind": kind, "value": value}


def rule(path, predicate, condition=ALWAYS, scope="every_write", kind="value"):
    target = {"kind": kind, "path": path}
    return {"scope": scope, "target": target, "code": "demo.rule", "condition": condition, "predicate": predicate}


def characters(*ranges):
    return {"ranges": [{"start": ord(one[0]), "end": ord(one[-1])} for one in ranges]}


def text(written):
    return v.Value(v.Text(written))


def broken(rules, value, *attributes):
    body = decode_resource(resource(*attributes, input_rules=rules), "demo", "").resource.body
    return [message for _, message in broken_rules(v.Value(v.entries(value)), body)]


@pytest.fixture
def check(tmp_path):
    def check(text, *attributes, rules=()):
        write(tmp_path / "schemas", {"resources": [resource(*attributes, input_rules=rules)]})
        return projects.check(tmp_path, text, schemas=(tmp_path / "schemas",), catalog=False)

    return check


@pytest.mark.parametrize(
    ("kind", "payload", "good", "bad"),
    [
        ("length", {"min": 2, "max": 3}, ["éé", "abc"], ["é", "abcd"]),
        ("allowed_chars", characters("ac", "]", "^"), ["", "a]^"], ["ad", "é"]),
        ("first_char", characters("az"), ["a-"], ["", "-a"]),
        ("last_char", characters("az"), ["-a"], ["", "a-", "a\n"]),
        ("no_substring", "..", ["a.b"], ["a..b"]),
        ("no_prefix", "a.", ["ab", "ba."], ["a.b"]),
        ("no_suffix", "-x", ["-xa"], ["a-x"]),
        ("forbidden_prefix", {"prefix": "aws:", "ignore_ascii_case": True}, ["aws"], ["AwS:a"]),
        ("forbidden_prefix", {"prefix": "aws:", "ignore_ascii_case": False}, ["AWS:a"], ["aws:a"]),
        ("no_adjacent", {"left": characters("."), "right": characters("-")}, ["-.", ""], ["a.-b"]),
        ("not_ipv4", None, ["1.2.3.256", "01.2.3.4", "1.2.3"], ["0.10.199.255"]),
        ("matches", {"regex": "a+", "mode": {"kind": "full"}}, ["aa"], ["ab"]),
        ("not_matches", {"regex": "a+", "mode": {"kind": "substring"}}, ["b"], ["ba"]),
    ],
)
def test_predicates_on_strings(kind, payload, good, bad):
    rules = [rule("name", tagged(kind, payload))]
    assert [one for one in good + bad if broken(rules, {"name": text(one)}, attribute("name"))] == bad
    assert broken(rules, {}, attribute("name")) == []


def test_the_scope_decides_the_severity_and_an_unknown_value_is_unchecked(check):
    check(
        """
        let a = demo.net.Thing { name = 'ab' }
        demo.net.Thing { name = 'a' }        # error: [constraint-violation]
        demo.net.Thing { name = 'abcd' }     # warning: [constraint-violation]
        demo.net.Thing { name = 1 }          # error: [type-mismatch]
        demo.net.Thing { name = a.out }      # unchecked: [after-apply]
        """,
        attribute("name", create_only=True),
        attribute("out", read_only=True),
        rules=[
            rule("name", tagged("length", {"min": 2})),
            rule("name", tagged("length", {"max": 3}), scope="create_only"),
        ],
    )


def test_conditions(check):
    mode = {"type": "string_enum", "values": ["Fast", "Slow"], "name": "Mode", "namespace": "demo"}
    is_fast = tagged("equals", {"path": "mode", "literal": tagged("enum", {"identity": {}, "api_value": "Fast"})})
    check(
        """
        let a = demo.net.Thing { mode = Slow }
        let b = demo.net.Thing { mode = Fast }    # error: [constraint-violation]
        let c = demo.net.Thing { mode = a.out }   # unchecked: [after-apply]
        let d = demo.net.Thing { limit = 'x' }    # error: [constraint-violation]
        let e = demo.net.Thing {
          mode = a.out
          limit = 'x'
        }
        exports { all = [b.out, c.out, d.out, e.out] }
        """,
        attribute("mode", mode),
        attribute("out", mode, read_only=True),
        attribute("limit"),
        rules=[
            rule("limit", tagged("present"), is_fast),
            rule("limit", tagged("absent"), tagged("not", tagged("present", "mode"))),
        ],
    )


def test_a_structs_rule_holds_for_each_instance():
    inner = struct("Inner", field("a"), input_rules=[rule("a", tagged("equals", tagged("string", "x")))])
    items = v.Value(v.items(v.Value(v.entries(one)) for one in ({"a": text("x")}, {"a": text("y")}, {})))
    assert broken([], {"all": items}, attribute("all", {"type": "list", "element_type": inner})) == [
        f"all[{index}]: `a` must be 'x' (the provider's rule `demo.rule`)" for index in (1, 2)
    ]


def test_the_keys_of_a_secret_are_not_shown():
    rules = [rule("tags", tagged("no_prefix", "aws:"), kind="map_keys")]
    entries = v.entries({"aws:hush": text("x")})
    for secret in (False, True):
        (message,) = broken(rules, {"tags": v.Value(entries, secret=secret)}, attribute("tags", TAGS))
        assert ("hush" in message) is not secret


@pytest.mark.parametrize(
    "rules", [[{"expression": "x"}], [rule("nowhere", tagged("absent"))], "unknown", [rule("name", tagged("rhymes"))]]
)
def test_a_rule_in_an_unknown_form_leaves_its_target_unchecked(check, rules):
    check("demo.net.Thing { name = 'x' } # unchecked: [provider-rule]\n", attribute("name"), rules=rules)


SHORT_WHEN_NEW = rule("name", tagged("length", {"max": 3}), scope="create_only")
NO_RESERVED_KEY = rule("tags", tagged("no_prefix", "aws:"), kind="map_keys")


def test_a_warning_does_not_hide_an_error_in_the_same_place(check):
    check(
        "demo.net.Thing { name = 'x-long' }  # error: [constraint-violation]\n",
        attribute("name"),
        rules=[SHORT_WHEN_NEW, rule("name", tagged("no_prefix", "x-"))],
    )


def test_a_rule_for_new_resources_warns_at_the_argument_that_breaks_it(check):
    check(
        """
        let outer = use { source = './outer' }
        outer { name = 'ok' }
        outer { name = 'long' }  # warning: [constraint-violation]
        #- /outer/main.crn
        arguments { name: String }
        let inner = use { source = '../inner' }
        inner { name = name }
        #- /inner/main.crn
        arguments { name: String }
        demo.net.Thing { name = name }
        demo.net.Thing { name = 'always' }  # warning: [constraint-violation]
        """,
        attribute("name", create_only=True),
        rules=[SHORT_WHEN_NEW],
    )


def test_a_rule_for_new_resources_warns_of_a_value_from_an_upstreams_state(check):
    check(
        f"""
        let up = upstream_state {{ source = './up' }}
        let a = demo.net.Thing {{ name = up.good }}
        let b = demo.net.Thing {{ name = up.bad }}  # warning: [constraint-violation]
        exports {{ all = [a.name, b.name] }}
        #- /up/main.crn
        exports {{
          good: String = 'a'
          bad: String = 'b'
        }}
        #- /up/carina.state.json
        {state(exports={"good": "ok", "bad": "long"})}
        """,
        attribute("name"),
        rules=[SHORT_WHEN_NEW],
    )


def test_default_tags_are_merged_before_a_rule_is_evaluated(check):
    check(
        """
        let common = { 'aws:owner' = 'me' }
        provider demo { default_tags = common }
        demo.net.Thing { name = 'a' }          # error: [constraint-violation]
        demo.net.Thing { tags = { a = 'b' } }  # error: [constraint-violation]
        let m = use { source = './m' }
        m { name = 'x' }                       # error: [constraint-violation]
        #- /m/main.crn
        arguments { name: String }
        demo.net.Thing { name = name }
        """,
        attribute("name", create_only=True),
        attribute("tags", TAGS),
        rules=[NO_RESERVED_KEY],
    )


def test_an_edit_of_the_default_tags_reaches_the_resources(tmp_path):
    box = resource(attribute("tags", TAGS), input_rules=[NO_RESERVED_KEY])
    write(tmp_path / "schemas", {"resources": [box]})
    text = """
        let m = use { source = './m' }
        let a = demo.net.Thing {}
        let b = m { n = 'x' }
        #- /provider.crn
        let common = { owner = 'me' }
        provider demo { default_tags = common }
        #- /m/main.crn
        arguments { n: String }
        let c = demo.net.Thing {}
        """
    made = projects.project(tmp_path, text, schemas=(tmp_path / "schemas",), catalog=False)
    made.report()
    assert made.codes().count("constraint-violation") == 0
    made.type("provider.crn", "owner", "'aws:owner'")
    assert made.codes().count("constraint-violation") == 2


def test_default_tags_make_the_tags_present(check):
    check(
        "provider demo { default_tags = { owner = 'me' } }\ndemo.net.Thing { name = 'a' }\n",
        attribute("name"),
        attribute("tags", TAGS),
        rules=[rule("tags", tagged("present"))],
    )
