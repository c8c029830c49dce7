"""Modules, upstreams and the obligations that calls and state files discharge."""

from tests import acme

LAN = """
    #- /lan/main.crn
    arguments {
      cidr: String
      note: String = "for ${cidr}"
    }
    let lan = acme.net.Lan { cidr = cidr  note = note }
    attributes { id: String = lan.id  note = lan.note }
"""


def test_calls(check):
    check(f"""
    let lan = use {{ source = './lan' }}
    let a = lan {{ cidr = '10.0.0.0/8' }}
    lan {{}}                                    # error: [missing-argument]
    lan {{ cdir = '10.0.0.0/8' }}               # error: [unknown-argument]
    lan {{ cidr = 1 }}                          # error: [type-mismatch]
    lna {{ cidr = '' }}                         # error: [unknown-module]
    let many = for c in ['10.0.0.0/8', 'x'] {{
      lan {{ cidr = c }}                        # error: [constraint-violation]
    }}
    acme.net.Host {{ lans = [a.id, many[0].id] }}
    acme.net.Host {{ name = a.note }}           # error: [constraint-violation]
    acme.net.Host {{ lan = a.lan }}             # error: [unknown-attribute]
    {LAN}""")


def test_a_fault_is_followed_out_through_forwarding_and_into_the_literal(check):
    (found,) = check(f"""
    let site = use {{ source = './site' }}
    site {{
      ranges = [
        '10.0.0.0/8',
        'nope',              # error: [constraint-violation]
      ]
    }}
    #- /site/main.crn
    arguments {{ ranges: list(String) }}
    let lan = use {{ source = '../lan' }}
    for (_, range) in ranges {{ lan {{ cidr = range }} }}
    {LAN}""").diagnostics
    assert [note.location.path.parent.name for note in found.related][:2] == ["site", "lan"]


def test_an_omitted_argument_blames_its_default(check):
    check("""
    let m = use { source = './m' }
    m {}
    #- /m/main.crn
    arguments { cidr: String = 'nope' }     # error: [constraint-violation]
    acme.net.Lan { cidr = cidr }
    """)


def test_a_module_alone_is_checked_with_unknown_arguments(check):
    check("""
    arguments {
      cidr: String
      on  : Bool
      cert: aws.acm.Certificate.Arn
      typo: aws.ec2.Vpcc.Id                            # error: [unknown-type]
    }
    let lan = acme.net.Lan {
      cidr = cidr                                      # unchecked: [parameter]
      mtu  = if on { 1 } else { 'x' }                  # error: [type-mismatch]
      directives { provider = eu }
    }
    """)


def test_conditions_on_arguments_are_decided_for_each_call(check):
    check("""
    let m = use { source = './m' }
    let a = m { big = true  size = 70000 }             # error: [constraint-violation]
    let b = m { big = false  size = 70000 }
    #- /m/main.crn
    arguments { big: Bool  size: Int }
    if big { acme.net.Host { port = size } }
    """)


def test_conditions(check):
    check("""
    let m = use { source = './m' }
    let lan = acme.net.Lan {}
    m { low = 1  high = 2 }
    m { low = 0  high = 2 }                 # error: [validation-failed]
    m { low = 3  high = 2 }                 # error: [require-failed]
    m { low = 9  high = lan.mtu }
    m { low = 1  high = lan.mtu }           # unchecked: [after-apply]
    #- /m/main.crn
    arguments {
      low: Int { validation { condition = low > 0 && !(low == 5) } }
      high: Int { validation { condition = low != 1 } }   # error: [undefined-name]
    }
    require low == 9 || low <= high, 'low comes first'
    require low != null, 'never null'
    require low == 'a', 'no'                # error: [type-mismatch]
    """)


def test_imports(check):
    check("""
    let a = use { source = './nowhere' }        # error: [invalid-source]
    let b = use { source = './plain' }          # error: [invalid-source]
    let c = use {}                              # error: [invalid-source]
    let d = use { source = 1 }                  # error: [invalid-source]
    let e = use { source = './ping' }
    let f = use { source = '.' }                # error: [import-cycle]
    let x = a { any = 1 }
    acme.net.Host { lan = x.id }
    #- /plain/main.crn
    let a = 1
    #- /ping/main.crn
    attributes { a = 1 }
    let pong = use { source = '../pong' }       # error: [import-cycle]
    #- /pong/main.crn
    attributes { a = 1 }
    let ping = use { source = '../ping' }
    """)


def test_placement_and_routing(check):
    check("""
    provider acme {}
    let eu = provider acme {}
    arguments { a: Int }                        # error: [misplaced-block]
    let m = use { source = './m' }
    let n = use { source = './n' }
    m {}                                        # error: [unknown-provider-instance]
    #- /m/main.crn
    attributes { a = 1 }
    acme.net.Lan { directives { provider = eu } }
    acme.net.Lan { directives { provider = us } }
    #- /n/main.crn
    attributes { a = 1 }
    exports { b = 1 }                           # error: [misplaced-block]
    backend local {}                            # error: [misplaced-block]
    """)


def test_calls_may_feed_each_other(check):
    check(f"""
    let lan = use {{ source = './lan' }}
    let a = lan {{ cidr = '10.0.0.0/8'  note = b.id }}
    let b = lan {{ cidr = '10.0.0.0/8'  note = a.note }}
    let c = lan {{ cidr = '10.0.0.0/8'  note = host.id }}
    let host = acme.net.Host {{ lan = c.id  port = c.note }}   # error: [type-mismatch]
    {LAN}""")


def test_upstreams(check):
    check(f"""
    let core = upstream_state {{ source = './core' }}
    let gone = upstream_state {{ source = './gone' }}    # error: [invalid-source]
    acme.net.Host {{ lans = core.lans }}
    acme.net.Host {{ lans = core.hosts }}                # error: [identity-mismatch]
    acme.net.Host {{ lan = core.lanz }}                  # error: [unknown-attribute]
    acme.net.Host {{ note = core.ranges.a.b }}           # error: [type-mismatch]
    acme.net.Host {{ note = core.count }}                # error: [type-mismatch]
    acme.net.Host {{ lan = gone.id }}                    # unchecked: [upstream-source]
    acme.net.Lan {{ cidr = cidr_subnet(core.ranges.a, 8, 1) }}
    acme.net.Lan {{ cidr = "${{core.ranges['a']}}0" }}   # error: [constraint-violation]
    for _, range in core.ranges {{
      acme.net.Lan {{ cidr = range }}                    # error: [constraint-violation]
    }}
    #- /core/main.crn
    let lan = acme.net.Lan {{ mtu = 'its own problem' }}
    let host = acme.net.Host {{}}
    exports {{
      lans = [lan.id]
      hosts: list(String) = [host.id]
      ranges: map(String) = {{ a = '' }}
      count: String = '1'
    }}
    #- /core/carina.state.json
    {acme.state(exports={"ranges": {"a": "10.0.0.0/8", "b": "x"}, "count": 1})}
    """)


def test_two_configurations_may_read_each_other(check):
    check("""
    let other = upstream_state { source = './other' }
    exports { a: String = other.b }     # unchecked: [upstream-source]
    #- /other/main.crn
    let first = upstream_state { source = '..' }
    exports { b: String = first.a }
    """)


def test_own_state_reaches_into_module_instances_but_not_past_a_replacement(check):
    rows = [
        ("net.Lan", "kept", {"cidr": "10.0.0.0/8", "label": "Bad"}),
        ("net.Lan", "replaced", {"cidr": "10.0.0.0/8", "label": "Bad"}),
        ("net.Lan", "hashed", {"label": "_secret:argon2:" + "0" * 64}),
        ("net.Lan", "one.inner", {"label": "Bad"}),
    ]
    report = check(f"""
    let kept = acme.net.Lan {{ cidr = '10.0.0.0/8' }}
    let replaced = acme.net.Lan {{ cidr = '10.1.0.0/16' }}
    let hashed = acme.net.Lan {{}}
    acme.net.Host {{ name = kept.label }}           # error: [constraint-violation]
    acme.net.Host {{ name = lower(kept.label) }}
    acme.net.Host {{ name = replaced.label }}       # unchecked: [after-apply]
    acme.net.Host {{ name = hashed.label }}         # unchecked: [secret-hash]
    let m = use {{ source = './m' }}
    let one = m {{ given = kept.label }}            # error: [constraint-violation]
    #- /m/main.crn
    arguments {{ given: String }}
    let inner = acme.net.Lan {{}}
    acme.net.Host {{ name = given }}
    acme.net.Host {{ name = inner.label }}          # error: [constraint-violation]
    #- /carina.state.json
    {acme.state(rows)}
    """)
    assert all("own state" in diagnostic.message for diagnostic in report.diagnostics if diagnostic.severity == "error")


def test_what_only_chooses_a_secret_is_none_itself(check):
    check("""
    let words = ['one', 'two']
    let table = { dev = 'one' }
    let flag = true
    let hidden = secret(true)
    let key = secret('dev')
    let first = secret(words[0])
    let piped = table['dev'] |> secret()
    let chosen = secret(if flag { 'three' } else { 'four' })
    let a = secret(if hidden { 'three' } else { 'four' })   # warning: [secret-exposed]
    let b = secret(table[key])                              # error: [invalid-index]
    """)


def test_no_message_shows_a_secret(check):
    report = check("""
    let m = use { source = './m' }
    let hidden = secret({ hunter2 = 'hunter2' })
    acme.net.Host { name = secret('hunter2') }                 # error: [constraint-violation]
    acme.net.Host { port = secret('hunter2') }                 # error: [type-mismatch]
    acme.net.Host { route { via = 'hunter2' |> secret() } }    # error: [constraint-violation]
    acme.net.Host { routes = [hidden] }                        # error: [unknown-attribute] error: [missing-attribute]
    acme.net.Lan { mode = secret('hunter2') }                  # error: [invalid-enum-value]
    acme.net.Lan { cidr = secret(cidr_subnet('hunter2', 1, 1)) }   # error: [constraint-violation]
    m { text = secret('hunter2') }   # error: [constraint-violation]
    #- /m/main.crn
    arguments { text: String }
    acme.net.Host { name = "a${text}" }
    """)
    assert "hunter2" not in repr(report.diagnostics).replace(str(report.diagnostics[0].location.path.parent), "")


def test_enum_arguments_compare_in_any_spelling(check):
    check("""
    let m = use { source = './m' }
    m { mode = open  other = word }       # unchecked: [no-schema] unchecked: [no-schema]
    m { mode = 'open'  other = 'x' }      # unchecked: [no-schema]
    m { mode = 'OPEN'  other = 'x' }      # unchecked: [no-schema]
    m { mode = 'null'  other = 'x' }      # error: [require-failed] unchecked: [no-schema]
    #- /m/main.crn
    arguments { mode: acme.net.Mode  other: ghost.Kind }
    require mode == 'open', 'must be open'
    require other != 'a', 'not a'
    """)


def test_flatten_takes_one_or_a_list(check):
    check("""
    let m = use { source = './m' }
    m { ids = 'lan-1' }
    m { ids = ['lan-1'] }
    #- /m/main.crn
    arguments { ids: acme.net.Lan.Id | list(acme.net.Lan.Id) }
    acme.net.Host { lans = flatten([ids]) }
    acme.net.Host { routes = flatten([ids]) }    # error: [type-mismatch]
    """)


def test_a_choice_that_no_call_can_reach_is_no_error(check):
    check("""
    let m = use { source = './m' }
    m { on = true  stage = 'dev' }
    m { on = false  stage = 'prod' }      # error: [constraint-violation]
    #- /m/main.crn
    arguments { on: Bool  stage: 'dev' | 'prod' }
    let cidr = if on { '10.0.0.0/8' } else { '' }
    if on { acme.net.Lan { cidr = cidr } }
    let names = { dev = 'd', prod = 'p', count = 2 }
    acme.net.Host { note = names[stage] }
    acme.net.Host { name = if on { 'a' } else { upper(stage) } }
    """)


def test_a_loop_over_stored_values_is_checked_round_by_round(check):
    check(f"""
    let core = upstream_state {{ source = './core' }}
    for key, name in core.names {{
      acme.net.Host {{ name = "x${{name}}"  note = key }}
    }}
    for key, _ in core.names {{
      acme.net.Host {{ name = key }}      # error: [constraint-violation]
    }}
    #- /core/main.crn
    exports {{ names: map(String) = {{}} }}
    #- /core/carina.state.json
    {acme.state(exports={"names": {"a": "b", "C": "d"}})}
    """)
