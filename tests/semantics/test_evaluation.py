"""What expressions are worth."""

import pytest

from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import MeaningOf
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.typesystem.display import show_value
from tests.projects import project

PRELUDE = """
let dash = join('-')
let cfg = { zones = ['a', 'c'], size = 2 }
fn label(app: String, stage = 'dev'): String {
  let parts = [app, stage]
  parts |> join('/')
}
fn host(site) { site.host }
"""
VALUES = {
    "upper('aß')": "'ASS'",
    "lower('ÄB')": "'äb'",
    'trim(" a\\n")': "'a'",
    "replace('', '-', 'ab')": "'-a-b-'",
    "split(',', 'a,,b')": "['a', '', 'b']",
    "split('', 'ab')": "['', 'a', 'b', '']",
    "join('-', ['a', 1, 2.0, true, 90min])": "'a-1-2-true-90min'",
    "concat([3], [1, 2])": "[1, 2, 3]",
    "flatten([[1, [2]], 3])": "[1, [2], 3]",
    "length('日本')": "6",
    "length([env('A'), 1])": "2",
    "keys({ b = 1, a = 2 })": "['a', 'b']",
    "values({ b = 1, a = 2 })": "[2, 1]",
    "lookup({ a = 1 }, 'b', 0)": "0",
    "map('.id', { x = { id = 1 } })": "{ x = 1 }",
    "min(1, 2)": "1",
    "max(1, 0.5)": "1.0",
    "cidr_subnet('10.8.3.1/16', 4, 3)": "'10.8.48.0/20'",
    "env('HOME')": "?",
    "secret('a')": "(secret)",
    "decrypt('blob')": "(secret)",
    "upper(secret('a'))": "(secret)",
    "cfg.zones |> dash()": "'a-c'",
    "label('web')": "'web/dev'",
    "'prod' |> label('web')": "'web/prod'",
    "host({ host = 'h' })": "'h'",
    "cfg.zones[1]": "'c'",
    "split(':', 'a:b')[1]": "'b'",
    '"${cfg.size}-${2.50}"': "'2-2.5'",
    "cfg.missing ?? cfg.none ?? 3": "3",
    "cfg.size ?? 3": "2",
    "if false { 1 } else { let x = 2 x }": "2",
    "-7 / 2": "-3",
    "-7 % 2": "-1",
    "1 + 2 * 3": "7",
    "{ a = 1, rule { b = 2 } rule { b = 3 } }": "{ a = 1, rule = [{ b = 2 }, { b = 3 }] }",
}


@pytest.mark.parametrize("expression", VALUES)
def test_value(tmp_path, expression):
    made = project(tmp_path, f"{PRELUDE}let result = {expression}\n")
    assert [d.message for d in made.report().diagnostics if d.severity == "error"] == []
    value = made.workspace.analysis(made.root).answer(MeaningOf(NameKey(Namespace.BINDING, "result")))
    assert show_value(value) == VALUES[expression]


def test_every_builtin_has_a_value_case():
    assert len(BUILTINS) == 19
    assert [name for name in BUILTINS if not any(text.startswith(f"{name}(") for text in VALUES)] == []


def test_failing_calls(check):
    check("""
    let a = cidr_subnet('10.0.0.0/30', 8, 0)   # error: [evaluation-failed]
    let b = cidr_subnet('10.0.0.0/16', 1, 2)   # error: [evaluation-failed]
    let c = cidr_subnet('nope', 1, 1)          # error: [constraint-violation]
    let d = upper()                            # error: [argument-count]
    let e = upper('a', 'b')                    # error: [argument-count]
    let f = uper('a')                          # error: [unknown-function]
    let g = upper(word)                        # error: [type-mismatch]
    let h = join('-', [[1]])                   # error: [type-mismatch]
    let i = map('id', [])                      # error: [evaluation-failed]
    let j = map('.id', [{ other = 1 }])        # error: [unknown-attribute]
    let k = 1 / 0                              # error: [evaluation-failed]
    let l = 9223372036854775807 + 1            # error: [evaluation-failed]
    let m = 1.5 + 1                            # error: [type-mismatch]
    let n = upper >> join('-')                 # error: [type-mismatch]
    let o = [join('-')]                        # error: [function-as-value]
    let p = a(1)
    let quiet = "${c}${upper(g)}${length(h)}${m + 1}"
    """)


def test_a_binding_and_a_function_may_share_a_name(check):
    check("""
    fn label(x) { upper(x) }
    let label = label(first)
    let first = 'a'
    let env = 'dev'
    let home = env(env)
    """)


def test_functions(check):
    check("""
    let outer = 1
    fn upper(x) { x }                     # error: [invalid-function]
    fn order(a = 1, b) { b }              # error: [invalid-function]
    fn ping(n) { pong(n) }                # warning: [recursive-function]
    fn pong(n) { ping(n) }                # warning: [recursive-function]
    fn sealed(): Int { outer }            # error: [type-mismatch]
    fn makes() { acme.net.Lan {} }        # error: [misplaced-declaration]
    fn field(x) { x.port }
    let a = ping(1)                       # error: [recursive-function]
    let b = field({ prot = 1 })           # error: [unknown-attribute]
    let c = field()                       # error: [argument-count]
    """)


def test_an_uncalled_function_shows_what_it_leaves_unchecked(check):
    check("""
    fn alone(x) { upper(x) }     # unchecked: [parameter]
    fn called(x) { upper(x) }
    let a = called('a')
    let b = called(1)            # error: [type-mismatch]
    """)


def test_conditionals(check):
    check("""
    let on = false
    let lan = if on { acme.net.Lan {} }
    if on { acme.net.Host { lan = lan.id } }
    acme.net.Host { lan = lan.id }                           # error: [absent-binding]
    acme.net.Host { lan = lan.id ?? 'lan-1' }
    acme.net.Host { port = if on { 'x' } else { 1 } }        # warning: [type-mismatch]
    acme.net.Host { port = if on { 1 } }                     # error: [missing-else]
    if on { acme.net.Host { prot = 1 } }                     # warning: [unknown-attribute]
    if 'yes' { acme.net.Lan {} }                             # error: [type-mismatch]
    if onn { acme.net.Lan {} }                               # error: [undefined-name]
    let peers = read acme.net.Peers {}
    if lookup({ a = true }, peers.ids[0], false) { acme.net.Lan {} }  # error: [invalid-condition]
    """)


def test_loops(check):
    check("""
    let lans = for name in ['a', 'b'] { acme.net.Lan { note = name } }
    let keyed = for key, cidr in ({ x = '10.0.0.0/8', y = 'bad' }) {
      acme.net.Lan {
        cidr = cidr                                # error: [constraint-violation]
        note = key
      }
    }
    acme.net.Host { lans = [lans[0].id, lans['b'].id, keyed['x'].id] }
    acme.net.Host { lans = map('.id', lans) }
    acme.net.Host { lan = lans[2].id }             # error: [invalid-index]
    acme.net.Host { lan = lans[-1].id }            # error: [invalid-index]
    acme.net.Host { lan = keyed['z'].id }          # error: [unknown-attribute]
    for k, v in [1] { acme.net.Lan { note = "${k}${v}" } }   # error: [invalid-iterable]
    for x in { a = 1 } { acme.net.Lan {} }         # error: [syntax-error]
    for x in ({ a = 1 }) { acme.net.Lan { mtu = x } }  # error: [invalid-iterable]
    for x in nowhere { acme.net.Lan { mtu = x } }  # error: [undefined-name]
    for x in [] { acme.net.Lan { mut = x } }       # warning: [unknown-attribute]
    """)


def test_a_deferred_loop_is_checked_as_a_template(check):
    check("""
    let peers = read acme.net.Peers {}
    let hosts = for (i, id) in peers.ids {
      acme.net.Host {
        lan  = id
        name = id                                  # warning: [unproven-refinement] unchecked: [data-source]
        note = i                                   # error: [type-mismatch]
      }
    }
    acme.net.Host { lan = hosts[0].id }            # error: [identity-mismatch]
    acme.net.Host { lans = map('.id', hosts) }     # error: [identity-mismatch]
    acme.net.Host { lans = concat(peers.ids, ['lan-1']) }
    acme.net.Host { lans = concat(peers.ids, ['x']) }      # error: [constraint-violation]
    acme.net.Host { lans = flatten([peers.ids, 'lan-1']) }
    acme.net.Host { note = concat(peers.ids, []) }         # error: [type-mismatch]
    """)


@pytest.mark.parametrize(
    ("dialect", "by_index", "by_name", "cast"),
    [
        ("2026-08", "", "error: [type-mismatch]", "warning: [not-portable]"),
        ("latest", "error: [invalid-index]", "", ""),
    ],
)
def test_the_dialect_decides_how_a_list_loop_is_indexed(check, dialect, by_index, by_name, cast):
    text = f"""
    let lans = for name in ['a'] {{ acme.net.Lan {{ note = name }} }}
    let a = acme.net.Host {{ lan = lans[0].id }}                  # {by_index}
    let b = acme.net.Host {{ lan = lans['a'].id }}                # {by_name}
    acme.net.Host {{ lan = 'lan-1' as acme.net.Lan.Id }}  # {cast}
    """
    check(text, f'dialect = "{dialect}"')


def test_null_is_an_enum_word_where_the_sink_has_it(check):
    check("""
    acme.net.Lan { mode = null }
    acme.net.Lan { note = null }   # warning: [not-portable]
    """)
