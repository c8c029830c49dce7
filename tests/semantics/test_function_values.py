"""Functions as values, and what crosses the boundary of a call."""

import pytest

from tests import acme

CHOICE = "arguments { dashes: Bool }\nlet slug = if dashes { replace('_', '-') } else { replace('-', '_') }\n"


@pytest.mark.parametrize(
    "use",
    [
        "attributes { name: String = slug('a_b') }",
        "attributes { name: String = 'a_b' |> slug() }",
        "attributes { name: String = if dashes { slug('a_b') } else { 'c' } }",
        "let both = slug >> replace('a', 'b')\nattributes { name: String = both('a_b') }",
        "let f = if dashes { join('-') } else { concat(['z']) >> join('') }\nattributes { n: String = f(['a']) }",
    ],
)
def test_a_choice_between_functions_can_be_called(check, use):
    check(CHOICE + use)


def test_a_call_of_a_choice_is_checked_against_each_function(check):
    check(
        CHOICE
        + "let a = slug([1])                        # error: [type-mismatch]\n"
        + "let b = slug('a', 'b')                   # error: [argument-count]\n"
        + "let c = [slug]                           # error: [function-as-value]\n"
        + "attributes { n: Int = slug('a') }        # error: [type-mismatch]\n"
    )


def test_a_call_of_an_unknown_function_keeps_its_result_type_when_the_state_supplies_its_argument(check):
    state = acme.state([("net.Lan", "lan", {"label": "first"})])
    check(
        "arguments { slug: fn(String) -> String }\n"
        "let lan = acme.net.Lan {}\n"
        "acme.net.Host { name = slug(lan.label) }   # unchecked: [parameter]\n"
        f"#- /carina.state.json\n{state}",
        settings="extensions = true",
    )


@pytest.mark.parametrize(
    "argument",
    [
        '"${lan.label}/${c}"',
        "lookup({ k = c }, lan.label, b)",
        "join(c, [lan.label, b])",
        "named.note",
        "lan.label ?? c",
    ],
)
@pytest.mark.parametrize("call", ["inner {{ text = {} }}", "let out = shout({})"])
def test_an_argument_made_of_a_reference_and_an_outer_argument_crosses_a_call(check, argument, call):
    check(f"""
    let outer = use {{ source = './outer' }}
    outer {{ a = 'a'  b = 'b'  c = 'c' }}
    #- /outer/main.crn
    arguments {{
      a: String
      b: String
      c: String
    }}
    fn shout(text: String): String {{ upper(text) }}
    let inner = use {{ source = '../inner' }}
    let lan = acme.net.Lan {{}}
    let named = acme.net.Host {{ note = c }}
    {call.format(argument)}
    #- /inner/main.crn
    arguments {{ text: String }}
    attributes {{ same = text }}
    """)


def test_a_value_inside_a_resource_that_is_passed_on_is_still_blamed_on_its_first_sender(check):
    check("""
    let outer = use { source = './outer' }
    outer {
      a = 'a'
      note = 'NOT LOWER'   # error: [constraint-violation]
    }
    #- /outer/main.crn
    arguments {
      a: String
      note: String
    }
    fn note_of(host) { host.note }
    let named = acme.net.Host { note = note }
    acme.net.Host { name = note_of(named) }
    """)


@pytest.mark.parametrize(
    "value",
    [
        "concat(if prod { up.names } else { [] }, ['a'])",
        "values(if prod { up.table } else { {} })",
        "flatten(if prod { up.names } else { [['a']] })",
        "flatten([if prod { 'a' } else { ['b'] }])",
        "(if prod { ['a'] } else { null }) ?? ['b']",
    ],
)
def test_a_branch_that_is_not_taken_is_not_held_against_a_sink_that_it_would_not_meet(check, value):
    check(
        f"""
    let up = upstream_state {{ source = './up' }}
    let prod = true
    exports {{ all: list(String) = {value} }}
    #- /up/main.crn
    exports {{
      names: list(String) = ['a']
      table: map(String) = {{ k = 'a' }}
    }}
    """,
        settings="extensions = true",
    )


def test_a_function_value_that_waits_for_its_caller_is_not_called_a_value(check):
    check("""
    let m = use { source = './m' }
    let edit = if (if (lookup({ on = true }, env('MODE'), false)) { site.dashes } else { false }) {
      replace('_', '-')
    } else {
      replace('-', '_')
    }
    let lan = acme.net.Lan { note = edit('a_b') }   # unchecked: [after-apply]
    let site = m { lan = lan.id }
    let label = lan.label
    let wrong = label('a')   # error: [unknown-function]
    #- /m/main.crn
    arguments { lan: acme.net.Lan.Id }
    attributes { dashes: Bool = true }
    """)
