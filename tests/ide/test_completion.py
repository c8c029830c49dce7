import pytest

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.completion.items import MOST_ITEMS
from carina_analysis.ide.suggestions.literals import members
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.providers.catalog import Catalog
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from tests import acme
from tests.ide.editing import CORE, MODULE, NETWORK, accepted, labels, offered
from tests.projects import project

USE = "let m = use { source = './mod' }\n"
UPSTREAM = (
    "\n#- /base/main.crn\nexports {\n  net: aws.ec2.Vpc.Id = env('N')\n  accounts = { prod = '1', dev = '2' }\n}\n"
)
UP = "let up = upstream_state { source = './base' }\n"
BUCKET = "awscc.s3.Bucket {\n"
ASSOCIATION = "awscc.ec2.SubnetRouteTableAssociation {\n"
TENANCY = "aws.ec2.Vpc.InstanceTenancy"
WORLD = NETWORK + MODULE + UPSTREAM + acme.files()

# The text, what comes first (in any order), what is there too, and what is not.
CASES = {
    "top level": ("$0", "", "provider let read use wait fn for if moved require awscc.ec2.Vpc", "type vpc join"),
    "between statements": ("let a = 1\nex$0\nlet b = 2\n", "exports", "", "let"),
    "modules": (USE + "$0", "", "m", ""),
    "a type being typed": ("awscc.ec2.$0\nlet b = 2\n", "", "awscc.ec2.Vpc", "awscc.s3.Bucket let"),
    "after let": (USE + "let a = $0\nawscc.ec2.Vpc {}\n", "", "use read m awscc.ec2.Vpc stage join for", "a exports"),
    "a new name": ("let $0", "", "", "*"),
    "data sources": ("let a = read $0\n", "acme.net.Peers", "", "acme.net.Lan"),
    "loop body": ("for x in [1] {\n  $0\n}\n", "", "awscc.ec2.Vpc let", "join stage"),
    "body": ("awscc.ec2.Subnet {\n  tags = {}\n  $0\n}\n", "vpc_id", "cidr_block directives", "subnet_id tags"),
    "unclosed body in a loop": ("for x in [1] {\n  awscc.ec2.Subnet {\n    vp$0", "vpc_id", "", ""),
    "exclusive": ("awscc.ec2.Vpc {\n  cidr_block = ''\n  $0\n}\n", "", "tags", "ipv4_ipam_pool_id tag"),
    "after a value": ("awscc.ec2.Vpc {\n  cidr_block = '' $0\n}\n", "", "", "*"),
    "second block": ("acme.net.Host {\n  route {}\n  route {\n    $0\n  }\n}\n", "via", "metric", "lan"),
    "repeated block": ("acme.net.Host {\n  route {}\n  $0\n}\n", "", "route", "routes"),
    "struct in a list": ("acme.net.Host {\n  routes = [{ metric = 1, $0 }]\n}\n", "via", "", "metric"),
    "deep field": (
        "awscc.iam.Role {\n  assume_role_policy_document = {\n    statement {\n      principal = { $0 }\n}}}",
        "", "service", "statement",
    ),
    "enum keys": (
        "awscc.iam.Role {\n  assume_role_policy_document = {\n    statement {\n      condition = { $0 }\n}}}",
        "", "string_equals", "",
    ),
    "identity": (ASSOCIATION + "  subnet_id = $0\n}\n", "web.subnet_id", "env", "vpc.vpc_id web.vpc_id port length"),
    "above a block": (ASSOCIATION + "  subnet_id = $0\n  directives {}\n}\n", "web.subnet_id", "", ""),
    "outputs": (USE + "let a = m {}\n" + ASSOCIATION + " subnet_id = $0\n}", "a.subnet web.subnet_id", "", "m"),
    "exports": (UP + "awscc.ec2.Subnet {\n  vpc_id = $0\n}\n", "up.net vpc.vpc_id web.vpc_id", "", ""),
    "not itself": ("let a = awscc.ec2.Subnet {\n  vpc_id = $0\n}\n", "", "vpc.vpc_id", "a a.vpc_id"),
    "booleans": ("awscc.ec2.Vpc {\n  enable_dns_support = $0\n}\n", "true false", "", "stage join"),
    "enum": ("awscc.ec2.Vpc {\n  instance_tenancy = ded$0\n}\n", "dedicated", "", f"{TENANCY}.dedicated"),
    "cidr": ("awscc.ec2.Subnet {\n  cidr_block = $0\n}\n", "", "'10.0.0.0/16' cidr_subnet vpc.cidr_block", "stage"),
    "zones": (
        "awscc.ec2.Subnet {\n  availability_zone = $0\n}\n",
        "", "aws.AvailabilityZone.ZoneName.eu_west_1a", "aws.AvailabilityZone.ZoneName.us_east_1a",
    ),
    "generic arn": ("awscc.ec2.Subnet { outpost_arn = $0 }", "", "'arn:aws:service:region:account:resource'", ""),
    "numbers": ("acme.net.Host {\n  port = $0\n}\n", "", "port length", "stage true"),
    "in a number": ("acme.net.Host {\n  port = 8$0\n}\n", "", "", "*"),
    "list": ("let l = acme.net.Lan {}\nacme.net.Host {\n  lans = $0\n}\n", "[l.id]", "", "l.id"),
    "element": ("let l = acme.net.Lan {}\nacme.net.Host {\n  lans = [$0\n}\n", "l.id", "", "vpc.vpc_id"),
    "loop variables": ("for (i, s) in [web] {\n" + ASSOCIATION + " subnet_id = $0\n}}", "", "s.subnet_id", "i s"),
    "locals": (BUCKET + "  let a = 'x'\n  bucket_name = $0\n  let b = 'y'\n}\n", "a", "stage", "b"),
    "a way in": ("let all = [web]\n" + ASSOCIATION + " subnet_id = $0\n}", "", "all", ""),
    "function body": ("fn f(a: Int, b: String): Int {\n  $0\n}\n", "a", "length", "b port f"),
    "argument of a call": ("fn f(a: Int, b: Bool) { a }\nlet x = f(1, $0\n", "true false", "", "port"),
    "pipe": ("fn shout(a) { a }\nlet x = stage |> $0\n", "", "upper shout", "stage"),
    "after a dot": (ASSOCIATION + "  subnet_id = web.$0\n}\n", "subnet_id", "cidr_block", "web join"),
    "after an index": ("let all = [web]\nlet x = all[0].$0\n", "", "subnet_id", "web"),
    "upstream": (UP + "let x = up.$0\n", "net accounts", "", "vpc"),
    "upstream keys": (UP + "let x = up.accounts.$0\n", "prod dev", "", "net"),
    "hole": (BUCKET + '  bucket_name = "a-${$0}"\n}\n', "", "stage port vpc.vpc_id", "if"),
    "open hole": (BUCKET + '  bucket_name = "a-${vpc.$0\n}\n', "", "vpc_id", ""),
    "iterable": ("let names = ['a']\nfor x in $0", "names", "", "stage x"),
    "call body": (USE + "m {\n  size = 'small'\n  $0\n}\n", "network", "note", "size"),
    "literal union": (USE + "m {\n  size = $0\n}\n", "'small' 'large'", "", "stage"),
    "export": ("exports {\n  a: list(aws.ec2.Subnet.Id) = [$0]\n}\n", "web.subnet_id", "", "vpc.vpc_id"),
    "types": ("exports {\n  a: $0\n}\n", "", "String Int list map Ipv4Cidr aws.ec2.Vpc.Id awscc.ec2.Vpc", "Any vpc"),
    "inner type": ("fn f(a: list(aws.ec2.Vpc.I$0", "aws.ec2.Vpc.Id", "", "String"),
    "cast": ("let a = stage as $0", "", "aws.ec2.Vpc.Id", "String awscc.ec2.Vpc"),
    "long form": ("#- /lib/main.crn\narguments {\n  a: Int {\n    $0\n  }\n}\n", "", "default validation", ""),
    "require": ("arguments { low: Int }\nrequire low > $0\n", "", "low len length", "port awscc.ec2.Vpc"),
    "provider kinds": ("provider $0", "", "acme awscc", "vpc"),
    "provider body": ("provider awscc {\n  $0\n}\n", "", "region source version revision assume_role", ""),
    "provider value": ("provider awscc {\n  version = $0\n}\n", "", "", "aws.Region.eu_west_1"),
    "regions anywhere": ("let a = aws.Region.$0\n", "", "aws.Region.eu_west_1", "awscc.ec2.Vpc"),
    "directives": (BUCKET + " directives {\n $0\n }\n}", "", "depends_on force_delete provider", "bucket_name"),
    "depends_on": (
        UP + USE + "let c = m {}\nlet d = read acme.net.Peers {}\n"
        "let b = " + BUCKET + " directives { depends_on = [vpc, $0] }\n}",
        "web c", "", "vpc d up b stage m",
    ),
    "instances": ("let us = provider awscc {}\n" + BUCKET + " directives { provider = $0 }\n}", "us", "", "vpc join"),
    "ignore_changes": (BUCKET + " tags = {}\n directives { ignore_changes = [$0] }\n}", "tags", "", "vpc"),
    "wait target": ("let w = wait $0", "vpc web", "", "stage"),
    "until": ("let l = acme.net.Lan {}\nlet w = wait l {\n  until = $0\n}\n", "", "l.status", "vpc"),
    "until a path": ("let l = acme.net.Lan {}\nlet w = wait l {\n  until = l.$0\n}\n", "", "status", "vpc"),
    "until a value": (
        "let l = acme.net.Lan {}\nlet w = wait l {\n until = l.status == $0\n}", "", "acme.net.Status.up", "vpc",
    ),
    "timeout": ("let w = wait vpc {\n  timeout = $0\n}\n", "", "5min", "port"),
    "address": ("moved {\n  from = $0\n}\n", "", "awscc.ec2.Vpc", "vpc"),
    "use body": ("let a = use {\n  $0\n}\n", "source", "", "let"),
    "source": ("let a = use { source = '$0' }\n", "./ ../", "", "mod"),
    "directories": ("let a = use { source = './$0\n}\n#- /.git/a\n", "base mod schemas", "", "main.crn .git"),
    "upstream source": ("#- /app/main.crn\nlet a = upstream_state { source = '../ba$0' }\n", "../base", "", ""),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_contexts(tmp_path, name):
    text, first, present, absent = CASES[name]
    found = labels(tmp_path, text + WORLD)
    assert set(found[: len(first.split())]) == set(first.split()), found
    assert set(present.split()) <= set(found), found
    assert not found if absent == "*" else set(absent.split()).isdisjoint(found), found


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        ("awscc.ec2.Sub$0", "awscc.ec2.Subnet", "awscc.ec2.Subnet {\n  vpc_id = \n}"),
        ("awscc.e$0c2.Subnet {}", "awscc.ec2.Vpc", "awscc.ec2.Vpc {}"),
        (USE + "$0", "m", USE + "m {\n  network = \n  size    = \n}"),
        ("use$0", "use", "let name = use {\n  source = ''\n}"),
        ("let a = use$0", "use", "let a = use {\n  source = ''\n}"),
        ("acme.net.Host { po$0 }", "port", "acme.net.Host { port =  }"),
        ("acme.net.Host { po$0r = 1 }", "port", "acme.net.Host { port = 1 }"),
        ("acme.net.Host { $0 }", "route", "acme.net.Host { route {\n  via = \n} }"),
        ("acme.net.Host { routes = [$0] }", "{ }", "acme.net.Host { routes = [{\n  via = \n}] }"),
        ("let a = stage |> jo$0", "join", "let a = stage |> join()"),
        ("let a = v$0p.vpc_id", "vpc", "let a = vpc.vpc_id"),
        ("let a = use { source = './m$0x/y' }", "mod", "let a = use { source = './mod/y' }"),
        (
            "provider awscc { region = awscc.Region.eu$0 }",
            "awscc.Region.eu_west_2",
            "provider awscc { region = awscc.Region.eu_west_2 }",
        ),
    ],
)
def test_what_is_inserted(tmp_path, text, label, result):
    assert accepted(tmp_path, text + WORLD, label) == result + "\n"


def test_later_syntax_is_not_offered_to_an_older_carina(tmp_path):
    older = '\n#- /carina-ls.toml\ndialect = "2026-08"\n'
    assert "ignore_changes" not in labels(tmp_path, BUCKET + "directives { $0 }\n}" + older)
    assert {"Email", "Ipv4Cidr"} & set(labels(tmp_path, "exports { a: $0 }" + older)) == {"Ipv4Cidr"}


@pytest.mark.parametrize("text", ["$0", "keys.$0", "both.$0", "both.inner.$0", "up.$0", "up.keys.$0", "upper($0"])
def test_no_secret_is_shown(tmp_path, text):
    secrets = "let word = 'hunter2'\nlet keys = secret({ hunter2 = word })\nlet both = { inner = keys }\n"
    upstream = "\n#- /base/main.crn\nexports { keys = secret({ hunter2 = 'a' }) }\n"
    for item, _ in offered(tmp_path, f"{secrets}{UP}let a = {text}{upstream}")[1].items:
        assert "hunter2" not in item.label + item.detail + item.plain()
        assert not item.documentation or "hunter2" not in item.documentation().plain


def test_the_checker_reads_the_enum_members_of_core_services_as_they_are_offered(tmp_path):
    provider = Schemas([], catalog=True).provider("awscc")
    resources = filter(None, (provider.resource(name, False) for name in provider.type_names if name.startswith(CORE)))
    enums = {each for resource in resources for each in t.nested_types(resource.body) if isinstance(each, t.Enum)}
    closed = [enum for enum in enums if enum.values and enum.identity.provider]
    assert [enum.identity for enum in closed if not members(enum)] == []
    lines = [f"let a{number}: {enum.identity} = {members(enum)[-1]}\n" for number, enum in enumerate(closed)]
    assert set(project(tmp_path, "".join(lines)).codes()) == {"not-portable"}


@pytest.mark.parametrize(("value", "most_checks"), [("s7.", 2), ("", 45)])
def test_a_large_directory_is_not_checked_to_answer(tmp_path, value, most_checks):
    made = project(tmp_path, "")
    many = "".join(f"let s{n} = awscc.ec2.Subnet {{ vpc_id = env('A') }}\nlet n{n} = {n}\n" for n in range(400))
    text = f"{many}{ASSOCIATION}  subnet_id = {value}"
    made.workspace.inputs.open(made.root / "main.crn", text)
    found = complete(made.workspace, made.root / "main.crn", len(text))
    assert made.workspace.analysis(made.root).checks <= most_checks
    assert found.items[0][0].label.endswith("subnet_id") and len(found.items) <= MOST_ITEMS
    assert found.incomplete == (not value)


def test_listing_resource_types_decodes_none_of_them(tmp_path, monkeypatch):
    decoded = []
    monkeypatch.setattr(Catalog, "resource", lambda _, name, data_source: decoded.append(name))
    assert "function" in accepted(tmp_path, "awscc.lambda.Alias$0", "awscc.lambda.Alias")
    assert len(labels(tmp_path / "all", "$0")) > MOST_ITEMS
    assert set(decoded) <= {"lambda.Alias"}


@pytest.mark.parametrize("damage", ["let a = {\n", "let a = 'open\n", "let a = vpc.\n", 'let a = "${}"\n'])
def test_damage_nearby_does_not_stop_completion(tmp_path, damage):
    text = f"{damage}\nawscc.ec2.Subnet {{\n  vpc_id = $0\n}}\n#- /broken.crn\n{damage}{NETWORK}"
    assert labels(tmp_path, text)[0] == "vpc.vpc_id"


@pytest.mark.parametrize("key", ["lan", "lans", "name", "port", "tags", "note"])
def test_completion_and_the_checker_agree(tmp_path, key):
    values = {"none": "[]", "slug": "'abc'", "shout": "'ABC'", "zero": "0", "one": "1", "ids": "['lan-1']"}
    names = "".join(f"let {name} = {value}\n" for name, value in values.items())
    names += "let net = acme.net.Lan { note = 'NO SLUG'  mtu = 1500 }\n"
    loop = f"for each in ['lan-2'] {{\n  acme.net.Host {{ {key} = $0 }}\n}}\n"
    made, found = offered(tmp_path, names + loop + acme.files())
    fitting = {item.label for item, _ in found.items if item.rank is not Rank.LEAD}
    path, offset = made.cursor
    for value in [*values, "each", "net.id", "net.note", "net.label", "net.mtu"]:
        made.workspace.inputs.open(path, made.texts[path][:offset] + value + made.texts[path][offset:])
        errors = [each.code for each in made.report().diagnostics if each.severity.value == "error"]
        assert (value in fitting) == (not errors), (value, errors)


def test_completion_yields_valid_text(tmp_path):
    region = "provider awscc { region = aws.Region.us_east_1 }"
    assert accepted(tmp_path, "provider awscc { region = aws.Region.us_$0 }", "aws.Region.us_east_1") == region
    assert accepted(tmp_path, "provider awscc { region = aws.Reg$0ion.x }", "aws.Region.us_east_1") == region
    found = labels(tmp_path, "awscc.ec2.Subnet { vpc_id = $0 }" + NETWORK)
    assert "web.subnet_id" not in found and found.index("env") > found.index("vpc.vpc_id")
    assert labels(tmp_path, "let a = nothing.$0") == []


@pytest.mark.parametrize(
    "text",
    ["# vpc.$0", "let a = 1 // $0\n", "/* /* */ awscc.$0 */", "let a = 'vpc.$0'", 'let a = "{ $0"', "let a = '${$0}'",
     "let a = <<END\nvpc.$0\nEND\n", "let a = {\n  '$0' = 1\n}", "awscc.ec2.Vpc {\n  # $0\n}", "let a = 'open $0"],
)  # fmt: skip
def test_nothing_is_offered_in_strings_and_comments(tmp_path, text):
    assert labels(tmp_path, text + NETWORK) == []


def test_what_strings_and_comments_hold_opens_nothing(tmp_path):
    text = "awscc.ec2.Subnet {\n  tags = { a = '/* } #' } # awscc.s3.Bucket {\n  $0\n}\n"
    assert labels(tmp_path, text)[0] == "vpc_id"
