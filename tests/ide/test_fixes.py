from collections import Counter

import pytest

from carina_analysis.providers.schemas import Schemas
from tests import acme
from tests.ide.editing import CORE, MODULE, applied, fixes_at
from tests.projects import project

LAN = "let lan = acme.net.Lan {}\n"
USE = "let m = use { source = './mod' }\n"
VPC = "let vpc = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }\n"
LOOSE = "arguments {\n  id: String\n}\n"
OLDER = 'dialect = "2026-08"'

# The code, the text, the first fix's title and a piece of its result.
CASES = [
    ("unknown-attribute", "acme.net.Lan { $0mut = 1 }", "Change to `mtu`", "{ mtu = 1 }"),
    ("unknown-attribute", LAN + "acme.net.Host { lan = lan.$0idd }", "Change to `id`", "= lan.id }"),
    ("undefined-name", LAN + "acme.net.Host { lan = $0lam.id }", "Change to `lan`", "= lan.id }"),
    (
        "wrong-kind",
        "let b = awscc.s3.Bucket {}\nawscc.s3.Bucket { logging_configuration = { destination_bucket_name = $0b.arn } }",
        "Use its `bucket_name`",
        "= b.bucket_name }",
    ),
    ("unknown-function", "let a = $0uper('a')", "Change to `upper`", "upper('a')"),
    ("unknown-resource-type", "acme.net.Lam$0 {}", "Change to `acme.net.Lan`", "acme.net.Lan {}"),
    (
        "unknown-resource-type",
        "awscc.ec2.Vcp$0 { cidr_block = '10.0.0.0/16' }",
        "Change to `awscc.ec2.Vpc`",
        "awscc.ec2.Vpc {",
    ),
    ("unknown-type", "exports { a: $0Strin = '' }", "Change to `String`", "a: String ="),
    ("unused-variable", "for $0x in [1] { acme.net.Lan {} }", "Change to `_`", "for _ in"),
    ("invalid-enum-value", "acme.net.Lan { mode = $0opem }", "Change to `open`", "mode = open }"),
    (
        "invalid-enum-value",
        "acme.net.Lan { mode = $0'sideways' }",
        "Change to `acme.net.Mode.open`",
        "= acme.net.Mode.open }",
    ),
    ("quoted-enum", "acme.net.Lan { mode = $0'OPEN' }", "Unquote as `open`", "mode = open }"),
    ("quoted-enum", "let open = 1\nacme.net.Lan { mode = $0'OPEN' }", "Unquote as `acme.net.Mode.open`", "Mode.open }"),
    ("enum-shadowed", "let open = 1\nacme.net.Lan { mode = $0open }", "Change to `acme.net.Mode.open`", "Mode.open }"),
    ("wrong-resource-kind", "let a = $0acme.net.Peers {}", "Add `read`", "= read acme"),
    ("wrong-resource-kind", "let a = read $0acme.net.Lan {}", "Remove `read`", "= acme"),
    ("missing-attribute", VPC + "$0awscc.ec2.Subnet {}", "Add `vpc_id`", "Subnet {\n  vpc_id = vpc.vpc_id\n}"),
    (
        "missing-attribute",
        "acme.net.Host {\n  $0route {\n    metric = 1 # why\n  }\n}",
        "Add `via`",
        "# why\n    via = env('TODO')\n  }",
    ),
    (
        "missing-attribute",
        LAN + "acme.net.Host { routes = [$0{ metric = 1 }] }",
        "Add `via`",
        "{\n  metric = 1\n  via = lan.id\n}",
    ),
    ("exclusive-attributes", "$0awscc.ec2.Vpc {}", "Add `cidr_block`", "cidr_block = '10.0.0.0/16'"),
    (
        "missing-argument",
        VPC + USE + "$0m {\n}",
        "Add `network`, `size`",
        "  network = vpc.vpc_id\n  size    = 'small'\n",
    ),
    (
        "identity-mismatch",
        VPC + "awscc.ec2.Subnet { vpc_id = $0vpc.default_network_acl }",
        "Use its `vpc_id`",
        "= vpc.vpc_id }",
    ),
    ("handle-as-value", LAN + "acme.net.Host { lans = [$0lan] }", "Use its `id`", "[lan.id]"),
    ("missing-identity", LAN + "acme.net.Host { lan = $0lan.label }", "Use its `id`", "= lan.id }"),
    (
        "missing-identity",
        "let b = awscc.s3.Bucket {}\nacme.net.Host { lan = $0b.domain_name }",
        "Assert it with `as acme.net.Lan.Id`",
        "b.domain_name as acme",
    ),
    (
        "unproven-identity",
        LOOSE + "acme.net.Host { lan = $0id }",
        "Declare it as `acme.net.Lan.Id`",
        "id: acme.net.Lan.Id\n",
    ),
    (
        "unproven-identity",
        "arguments { ids: list(String) }\nacme.net.Host { lans = $0ids }",
        "Declare it as `acme.net.Lan.Id`",
        "list(acme.net.Lan.Id)",
    ),
    (
        "unproven-identity",
        "arguments { ids: list(String) }\nfor x in ids { acme.net.Host { lan = $0x } }",
        "Declare it as `acme.net.Lan.Id`",
        "list(acme.net.Lan.Id)",
    ),
    (
        "resource-type-as-id",
        "arguments { id: acme.net.Lan }\nacme.net.Host { lan = $0id }",
        "Declare it as `acme.net.Lan.Id`",
        "id: acme.net.Lan.Id }",
    ),
    (
        "resource-type-as-id",
        LAN + "attributes { a: acme.net.Lan = $0lan.id }",
        "Declare it as `acme.net.Lan.Id`",
        "a: acme.net.Lan.Id =",
    ),
    (
        "resource-type-as-id",
        "let m = use { source = './in' }\nm { id = $0'lan-1' }\n#- /in/main.crn\narguments { id: acme.net.Lan }\n",
        "Declare it as `acme.net.Lan.Id` in in/main.crn",
        "id: acme.net.Lan.Id }",
    ),
    (
        "missing-wait",
        LAN + "acme.net.Host { note = $0lan.token }",
        "Wait until `lan.status == acme.net.Status.up`",
        "{}\n\nlet lan_ready = wait lan {\n  until = lan.status == acme.net.Status.up\n}\n"
        "acme.net.Host { note = lan_ready.token }",
    ),
    (
        "uncovered-wait",
        LAN + "let w = wait lan { until = lan.token == 'a' }\nacme.net.Host { note = $0lan.token }",
        "Read it through `w`",
        "note = w.token",
    ),
    (
        "prefer-blocks",
        "acme.net.Host {\n  $0routes = [{ via = 'lan-1' }]\n}",
        "Write as `route` blocks",
        "  route {\n    via = 'lan-1'\n  }",
    ),
    (
        "unused-binding",
        "# Kept.\nlet $0lan = acme.net.Lan { cidr = '10.0.0.0/8' }",
        "Remove `let lan =`",
        "# Kept.\nacme.net.Lan {",
    ),
    ("unused-binding", "# Kept.\nlet $0a = [\n  1,\n]\nlet b = 2", "Remove the value `a`", "# Kept.\nlet b"),
    ("unused-binding", "let a = 1\nfn $0f(x) { x }\n# Kept.", "Remove the function `f`", "let a = 1\n# Kept."),
    ("unused-binding", "let $0m = use { source = './mod' } # Kept.", "Remove the import `m`", "# Kept."),
    ("type-mismatch", "acme.net.Host { port = $0'443' }", "Unquote as `443`", "port = 443 }"),
    ("type-mismatch", 'exports { a: list(Float) = [1.0, $0"-1.5"] }', "Unquote as `-1.5`", "[1.0, -1.5]"),
    ("type-mismatch", "exports { a: Bool = $0'true' }", "Unquote as `true`", "= true }"),
    (
        "invalid-iterable",
        "let a = for i, x in $0['a'] { acme.net.Host { note = \"${i}${x}\" } }",
        "Change to `for (i, x) in`",
        "for (i, x) in ['a']",
    ),
    (
        "invalid-iterable",
        'let m = { a = 1 }\nlet a = for(k,v)in $0m { acme.net.Host { note = "${k}${v}" } }',
        "Change to `for k, v in`",
        "for k, v in m",
    ),
    ("read-only-attribute", "acme.net.Lan {\n  $0id = 'lan-1'\n  mtu = 1\n}", "Remove `id`", "{\n  mtu = 1\n}"),
    (
        "repeated-dependency",
        LAN + "acme.net.Host { directives { depends_on = [lan, $0lan] } }",
        "Remove `lan`",
        "[lan]",
    ),
    (
        "naming",
        "acme.net.Lan {\n  let $0badName = 1\n}",
        "Ignore `naming` on this line",
        "{\n  # carina-ls: ignore[naming]\n  let",
    ),
]


def findings(made):
    return Counter((found.code, found.severity.value) for found in made.report().diagnostics)


def assert_mends(made, action):
    before, mended = findings(made), (action.diagnostic.code, action.diagnostic.severity.value)
    originals = applied(made, action.fix)
    after = findings(made)
    assert after[mended] < before[mended], action.fix
    assert not [key for key in after - before if key[1] == "error" or key[0] == "not-portable"], action.fix
    result = "".join(made.workspace.document(path).text for path in originals)
    for path, text in originals.items():
        made.workspace.inputs.open(path, text)
    return result


@pytest.mark.parametrize(("code", "text", "title", "piece"), CASES, ids=[case[0] for case in CASES])
def test_every_fix_mends_its_finding_and_brings_no_error(tmp_path, code, text, title, piece):
    made = project(tmp_path, text + MODULE + acme.files())
    actions = [action for action in fixes_at(made) if action.diagnostic.code == code]
    results = [assert_mends(made, action) for action in actions]
    assert actions[0].fix.title == title
    assert piece in results[0]
    assert actions[-1].fix.title.startswith("Ignore")


def test_a_region_is_respelt_for_the_release_that_wants_it(tmp_path):
    text = 'provider awscc { region = $0awscc.Region.eu_west_1 }\n#- /carina-ls.toml\ndialect = "2026-08"\n'
    made = project(tmp_path, text)
    action = fixes_at(made)[0]
    assert action.fix.title == "Change to `aws.Region.eu_west_1`"
    assert "= aws.Region" in assert_mends(made, action)


def titles(directory, text):
    return [action.fix.title for action in fixes_at(project(directory, text))]


@pytest.mark.parametrize("text", ["'0443'", "'1.5'", "'99999'", "'4 43'", "'true'", "''", '"${443}"', "text"])
def test_quotes_come_off_only_a_literal_that_then_fits(tmp_path, text):
    found = titles(tmp_path, f"let text = '443'\nacme.net.Host {{ port = $0{text} }}" + acme.files())
    assert found == ["Ignore `type-mismatch` on this line"]


def test_there_is_one_action_for_each_enum_member(tmp_path):
    found = titles(tmp_path, "awscc.ec2.Vpc {\n  instance_tenancy = $0'nonsense'\n}")
    members = ("dedicated", "default", "host")
    assert sorted(found[:-1]) == [f"Change to `aws.ec2.Vpc.InstanceTenancy.{member}`" for member in members]


def test_an_older_carina_is_offered_no_later_syntax(tmp_path):
    assert titles(tmp_path, LOOSE + "acme.net.Host { lan = $0id }" + acme.files(settings=OLDER)) == [
        "Declare it as `acme.net.Lan.Id`",
        "Ignore `unproven-identity` on this line",
    ]
    assert titles(tmp_path, "exports { a: $0Emaill = '' }") == ["Ignore `unknown-type` on this line"]


@pytest.mark.parametrize("text", ["let a = <<END\n${$0uper('a')}\nEND\n", "let a = $0]\n"])
def test_a_heredoc_and_a_syntax_error_get_no_ignore_comment(tmp_path, text):
    made = project(tmp_path, text)
    assert made.codes() and not [action for action in fixes_at(made) if action.fix.title.startswith("Ignore")]


def test_new_lines_end_as_the_file_s_do(tmp_path):
    made = project(tmp_path, "awscc.ec2.Vpc$0 {\r\n}\r\n")
    assert assert_mends(made, fixes_at(made)[0]) == "awscc.ec2.Vpc {\r\n  cidr_block = '10.0.0.0/16'\r\n}\r\n"


def test_the_required_attributes_of_core_services_can_be_added(tmp_path):
    provider, made = Schemas([], catalog=True).provider("awscc"), project(tmp_path, "$0\n")
    for name in provider.type_names:
        if name.startswith(CORE) and (resource := provider.resource(name, False)) and resource.body.required:
            made.workspace.inputs.open(made.cursor[0], f"awscc.{name} {{}}\n")
            action = next(each for each in fixes_at(made) if each.diagnostic.code == "missing-attribute")
            assert action.fix.title.startswith("Add"), name
            assert_mends(made, action)
