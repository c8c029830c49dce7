"""Names, blocks and lints of one configuration."""


def test_names_are_visible_forwards_and_across_files(check):
    check("""
    acme.net.Host { lan = lan.id  port = port }
    #- /z.crn
    let lan = acme.net.Lan {}
    let port = later
    let later = 80
    """)


def test_locals_shadow_and_end_with_their_body(check):
    check("""
    let port = 'outer'
    acme.net.Host {
      note = port
      let port = 80
      port = port
      route {
        via    = 'lan-1'
        metric = port
      }
    }
    acme.net.Host { port = port }   # error: [type-mismatch]
    """)


def test_undefined_names_suggest_the_nearest(check):
    report = check("""
    let network = acme.net.Lan {}
    let size = 1
    acme.net.Host { lan = netwrk.id }       # error: [undefined-name]
    acme.net.Host { port = sise }           # error: [type-mismatch]
    acme.net.Host { lan = network.idd }     # error: [unknown-attribute]
    acme.net.Hots {}                        # error: [unknown-resource-type]
    acme.net.Lan { mode = opn }             # error: [invalid-enum-value]
    """)
    meant = [d.message.rpartition("did you mean ")[2] for d in report.diagnostics if d.severity.value == "error"]
    assert meant == ["`network`?", "`size`?", "`id`?", "`acme.net.Host`?", "`open`?"]


def test_a_nested_mismatch_gives_its_path_and_range(check):
    (found,) = check("""
    let other = acme.net.Host {}
    acme.net.Host { route { via = 'lan-1' } route { via = other.id } }  # error: [identity-mismatch]
    """).diagnostics
    assert found.message == "route[1].via: expected acme.net.Lan.Id, found acme.net.Host.Id"
    assert (found.location.start.column, found.location.end.column) == (54, 62)
    assert [note.location.start for note in found.related] == [(0, 4)]


def test_duplicates(check):
    check("""
    let a = 1
    let _ = 1
    let _ = 2
    fn a() { 1 }
    backend local {}
    exports { x = 1 }
    #- /second.crn
    let a = 2            # error: [duplicate-declaration]
    fn a() { 2 }         # error: [duplicate-declaration]
    backend local {}     # error: [duplicate-declaration]
    exports { x = 2 }    # error: [duplicate-declaration]
    """)


def test_cycles(check):
    check("""
    let a = a                                           # error: [cyclic-binding]
    let b = [c]                                         # error: [cyclic-binding]
    let c = "${b}"                                      # error: [cyclic-binding]
    let fine = b
    let lan = acme.net.Lan { note = host.id }           # error: [dependency-cycle]
    let host = acme.net.Host { lan = lan.id }           # error: [dependency-cycle]
    let x = acme.net.Lan { directives { depends_on = [y] } }   # error: [dependency-cycle]
    let y = acme.net.Lan { directives { depends_on = [x] } }   # error: [dependency-cycle]
    """)


def test_a_damaged_statement_costs_one_error(check):
    check("""
    let lan = acme.net.Lan {
      cidr = '10.0.0.0/8          # error: [syntax-error]
    }
    let size = [1,                # error: [syntax-error]
    acme.net.Host { lan = lan.id  note = lan.cidr  port = size }
    acme.net.Host { port = lan.id }   # error: [type-mismatch]
    """)


def test_declarations_are_no_values(check):
    check("""
    let a = [acme.net.Lan {}]                          # error: [misplaced-declaration]
    let b = { x = for i in [1] { acme.net.Lan {} } }   # error: [misplaced-declaration]
    acme.net.Host { note = "a${}" }                    # error: [empty-interpolation]
    acme.net.Host { note = acme.net.Lan }              # error: [undefined-name]
    acme.net.Host { name_prefix = '' }                 # error: [empty-prefix]
    """)


def test_providers(check):
    check("""
    provider awscc {
      region       = awscc.Region.us_east_1
      version      = 'newest'                   # error: [invalid-provider]
      default_tags = 'a'                        # error: [type-mismatch]
    }
    provider acme { version = '>=1.2, <2'  revision = 'main' }  # error: [invalid-provider]
    let eu = provider awscc { region = 'eu-west-1' }            # warning: [quoted-enum]
    let moon = provider awscc { region = aws.Region.moon_1 }    # error: [invalid-enum-value]
    let own = provider awscc { source = 'x' }                   # error: [invalid-provider]
    let only = provider lone {}
    acme.net.Lan { directives { provider = eu } }               # error: [unknown-provider-instance]
    acme.net.Lan { directives { provider = 'eu' } }             # error: [invalid-directive]
    awscc.s3.Bucket { directives { provider = eu } }
    lone.a.B {}                                                 # error: [unknown-provider-instance]
    """)


def test_directives(check):
    check("""
    let lan = acme.net.Lan {}
    let lans = for _ in [1] { acme.net.Lan {} }
    let peers = read acme.net.Peers {}
    let me = acme.net.Host {
      lan  = lan.id
      tags = { Team = 'a' }
      directives {
        depends_on = [
          lan,      # warning: [redundant-dependency]
          lans,     # warning: [not-portable]
          lans,     # warning: [repeated-dependency]
          me,       # error: [invalid-dependency]
          peers,    # error: [invalid-dependency]
          'lan',    # error: [invalid-dependency]
          nobody,   # error: [invalid-dependency]
        ]
        ignore_changes = [
          tags['Team'],
          id,       # error: [invalid-directive]
          note,     # error: [invalid-directive]
        ]
        prevent_destroy = 'yes'   # warning: [type-mismatch]
        force_delet     = true    # warning: [ignored-directive]
      }
    }
    """)


def test_waits(check):
    check("""
    let lan = acme.net.Lan {}
    let size = 1
    let a = wait lan { until = lan.status == up  timeout = 5min }
    let b = wait lan { until = lan.status == 'SIDEWAYS' }   # error: [invalid-enum-value]
    let c = wait lan { until = lan.statsu == up }           # error: [unknown-attribute]
    let d = wait lan { until = lan.status != up }           # error: [invalid-wait]
    let e = wait lan { timeout = 5min }                     # error: [invalid-wait]
    let f = wait size { until = size.a == 1 }               # error: [invalid-wait]
    let g = wait lan { until = lan.token == 'x'  timeout = 5 }  # error: [invalid-wait]
    acme.net.Host { lan = a.id  note = g.token }
    acme.net.Host { note = a.token }                        # warning: [uncovered-wait] unchecked: [later]
    """)


def test_state_blocks(check):
    check("""
    let lan = acme.net.Lan {}
    import { to = acme.net.Lan 'lan'  id = 'lan-1' }
    import { to = acme.net.Lan 'lan' }                            # error: [invalid-state-block]
    removed { from = acme.net.Lan 'old' }
    moved { from = acme.net.Lan 'a'  to = acme.net.Host 'b' }     # error: [invalid-state-block]
    let idle = acme.net.Lan { cidr = '10.0.0.0/8' }               # hint: [unused-binding]
    """)


def test_exports_need_a_type(check):
    check("""
    exports {
      mixed = [1, 'a']     # error: [uninferable-export]
      typed: list(Int | String) = [1, 'a']
      plain = ['a']
    }
    """)


def test_lints(check):
    check("""
    let myName = 'a${b}'                     # info: [naming] warning: [single-quoted-interpolation]
    let joined = join('-', ['a'])            # info: [prefer-pipe]
    let piped = ['a'] |> join('-')
    let inside = "${join('-', ['a'])}"
    for (i, x) in [1] {                      # warning: [unused-variable]
      acme.net.Host {
        port   = 1
        port   = x                           # warning: [duplicate-key]
        routes = [{ via = 'lan-1' }]         # hint: [prefer-blocks]
        tags = {
          Name      = 'a'
          Team      = 'b'
          cost_code = 'c'                    # warning: [mixed-tag-keys]
        }
      }
    }
    """)


def test_a_late_attribute_stays_late_behind_a_name(check):
    check("""
    let lan = acme.net.Lan {}
    let token = lan.token                  # warning: [uncovered-wait] unchecked: [later]
    acme.net.Host { note = token }         # error: [missing-wait]
    let first = lan.checks[0]
    acme.net.Host { note = first.answer }  # error: [missing-wait]
    for check in lan.checks {
      acme.net.Host { note = check.answer }  # warning: [uncovered-wait] unchecked: [later]
    }
    """)
