"""Rules across resources: what they find through modules and loops, what they leave alone, and what an edit costs."""

import random

import pytest

from tests.projects import check, project

PROVIDER = "provider awscc { region = aws.Region.us_east_1 }\n"
MAIN = PROVIDER + "let main = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }\n"
OTHER = "let other = awscc.ec2.Vpc { cidr_block = '10.1.0.0/16' }\n"
TIER = """#- /tier/main.crn
arguments {
  vpc_id: aws.ec2.Vpc.Id
  range: Ipv4Cidr
}
let subnet = awscc.ec2.Subnet {
  vpc_id = vpc_id
  cidr_block = range
}
attributes { id = subnet.subnet_id }
"""
USE_TIER = "let tier = use { source = './tier' }\n"


def subnet(name, cidr, more="", vpc="main"):
    return f"let {name} = awscc.ec2.Subnet {{ vpc_id = {vpc}.vpc_id cidr_block = '{cidr}' {more} }}"


def warned(tmp_path, text):
    """The code and the marked text of each warning or error, with the marked text of its related places."""
    made = project(tmp_path, text)

    def marked(at):
        return made.texts[at.path].split("\n")[at.start.line][at.start.column : at.end.column]

    found = [each for each in made.report().diagnostics if each.severity in ("warning", "error")]
    return [(each.code, marked(each.location), *(marked(note.location) for note in each.related)) for each in found]


def lines(*statements):
    return "\n".join(statements) + "\n"


@pytest.mark.parametrize(
    ("first", "second"), [("10.0.0.0/23", "10.0.1.0/24"), ("10.0.1.0/24", "10.0.0.0/16"), ("10.0.1.0/24",) * 2]
)
def test_the_later_of_two_overlapping_subnets_points_at_the_earlier(tmp_path, first, second):
    text = lines(MAIN, subnet("a", first), subnet("b", second))
    assert warned(tmp_path, text) == [("cidr-overlap", f"'{second}'", f"'{first}'")]


def test_a_subnet_outside_its_vpc_is_blamed_on_the_argument_through_two_modules(tmp_path):
    outer = """#- /outer/main.crn
arguments {
  vpc_id: aws.ec2.Vpc.Id
  cidr: Ipv4Cidr
}
let tier = use { source = '../tier' }
let one = tier { vpc_id = vpc_id range = cidr }
"""
    calls = lines(
        "let outer = use { source = './outer' }",
        "let good = outer { vpc_id = main.vpc_id cidr = '10.0.1.0/24' }",
        "let bad = outer { vpc_id = main.vpc_id cidr = '10.9.1.0/24' }",
    )
    found = warned(tmp_path, MAIN + calls + outer + TIER)
    assert found == [("cidr-outside-vpc", "'10.9.1.0/24'", "range", "'10.0.0.0/16'")]


NETWORK = """#- /network/main.crn
arguments { name: String }
let main = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }
let a = awscc.ec2.Subnet { vpc_id = main.vpc_id cidr_block = '10.0.1.0/24' }
let logs = awscc.logs.LogGroup { log_group_name = name }
attributes { vpc_id = main.vpc_id }
"""
USE_NETWORK = PROVIDER + "let network = use { source = './network' }\n"


def test_each_call_has_its_own_vpc_even_without_a_name(tmp_path):
    calls = lines("network { name = 'a' }", "network { name = 'b' }", "let c = network { name = 'c' }")
    assert warned(tmp_path, USE_NETWORK + calls + NETWORK) == []


def test_two_calls_collide_by_their_arguments_and_a_root_sees_a_modules_vpc(tmp_path):
    calls = lines(
        "let one = network { name = 'app' }",
        'let two = network { name = "app" }',
        subnet("extra", "10.0.1.128/25", vpc="one"),
    )
    assert warned(tmp_path, USE_NETWORK + calls + NETWORK) == [
        ("duplicate-resource", '"app"', "name", "'app'"),
        ("cidr-overlap", "'10.0.1.128/25'", "network"),
    ]


def test_a_modules_own_conflict_is_reported_once_in_the_module(tmp_path):
    calls = lines("let one = network { name = 'a' }", "let two = network { name = 'b' }")
    check(tmp_path, USE_NETWORK + calls + NETWORK + subnet("b", "10.0.1.0/25") + " # warning: [cidr-overlap]\n")


BLOCK = "awscc.ec2.VpcCidrBlock { vpc_id = main.vpc_id cidr_block = %s }"
FLAG = "arguments { on: Bool }"
OUTSIDE = subnet("far", "100.64.1.0/24")
GROUP = "awscc.logs.LogGroup { log_group_name = %s }"
ROLE = "assume_role = { role_arn = 'arn:aws:iam::111122223333:role/deploy' }"
ELSEWHERE = "let a = " + GROUP % "'app'" + "\nlet b = " + GROUP % "'app' directives { provider = there }"


@pytest.mark.parametrize(
    "text",
    [
        lines("let more = " + BLOCK % "'100.64.0.0/16'", OUTSIDE),
        lines("let more = " + BLOCK % "env('RANGE') as Ipv4Cidr", OUTSIDE),
        lines(FLAG, "let more = if on { " + BLOCK % "'100.64.0.0/16'" + " }", OUTSIDE),
        lines("let on = true\nlet off = false",
              "let a = if on { " + GROUP % "'x'" + " }", "let b = if off { " + GROUP % "'x'" + " }"),
        lines(FLAG, "let a = if on { " + GROUP % "'x'" + " } else { " + GROUP % "'x'" + " }"),
        lines("let a = " + GROUP % "secret('x')", "let b = " + GROUP % "secret('x')"),
        lines(*(f"let {name} = awscc.s3.Bucket {{ bucket_name_prefix = 'a-' }}" for name in "ab")),
        lines("let a = aws.s3.Bucket { bucket = 'acme' }", "let b = read aws.s3.Bucket { bucket = 'acme' }"),
        lines("let there = provider awscc { region = aws.Region.eu_west_1 }", ELSEWHERE),
        lines(f"let there = provider awscc {{ region = aws.Region.us_east_1 {ROLE} }}", ELSEWHERE),
        lines(
            subnet("a", "10.0.1.0/24", "availability_zone = 'us-east-1-bos-1a'"),
            "let web = awscc.elasticloadbalancingv2.LoadBalancer { subnets = [a.subnet_id] }",
        ),
        lines(
            OTHER,
            subnet("a", "10.0.1.0/24"),
            "let group = awscc.ec2.SecurityGroup { vpc_id = other.vpc_id group_description = 'shared' }",
            "awscc.ec2.SecurityGroupVpcAssociation { vpc_id = main.vpc_id group_id = group.group_id }",
            "awscc.ec2.NetworkInterface { subnet_id = a.subnet_id group_set = [group.group_id] }",
        ),
    ],
)  # fmt: skip
def test_what_may_be_right_is_left_alone(tmp_path, text):
    ours = ("cidr-outside-vpc", "cidr-overlap", "wrong-zone", "mixed-vpcs", "duplicate-resource", "syntax-error")
    assert [found for found in warned(tmp_path, MAIN + text) if found[0] in ours] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lines("let there = provider awscc { region = aws.Region.us_east_1 }", ELSEWHERE), "duplicate-resource"),
        (
            lines(
                "provider aws { region = aws.Region.eu_west_1 }",
                "let a = aws.s3.Bucket { bucket = 'acme' }",
                "let b = awscc.s3.Bucket { bucket_name = 'acme' }",
            ),
            "duplicate-resource",
        ),
        (lines(*(f"let {name} = " + GROUP % '"/${main.vpc_id}"' for name in "ab")), "duplicate-resource"),
        (subnet("a", "10.0.1.0/29"), "cidr-size"),
        (subnet("a", "10.0.1.0/24", "availability_zone = us_east_2a"), "wrong-zone"),
        (subnet("a", "10.0.1.0/24", "availability_zone = aws.AvailabilityZone.ZoneName.us_east_2a"), "wrong-zone"),
        ("let more = " + BLOCK % "'10.0.8.0/24'", "cidr-overlap"),
        (
            lines(
                OTHER,
                "let gateway = awscc.ec2.InternetGateway {}",
                "awscc.ec2.VpcGatewayAttachment {",
                "  vpc_id = other.vpc_id internet_gateway_id = gateway.internet_gateway_id }",
                "let table = awscc.ec2.RouteTable { vpc_id = main.vpc_id }",
                "awscc.ec2.Route { route_table_id = table.route_table_id",
                "  destination_cidr_block = '0.0.0.0/0' gateway_id = gateway.internet_gateway_id }",
            ),
            "mixed-vpcs",
        ),
        (
            lines(
                OTHER + USE_TIER,
                "let web = tier { vpc_id = other.vpc_id range = '10.1.0.0/24' }",
                "let table = awscc.ec2.RouteTable { vpc_id = main.vpc_id }",
                "awscc.ec2.SubnetRouteTableAssociation { subnet_id = web.id route_table_id = table.route_table_id }",
                TIER,
            ),
            "mixed-vpcs",
        ),
    ],
)
def test_what_aws_refuses_is_reported(tmp_path, text, expected):
    assert [code for code, *_ in warned(tmp_path, MAIN + text)] == [expected]


RANGES = "let ranges = {\n" + "".join(f"  site{n} = '10.0.{n}.0/24'\n" for n in range(200)) + "}\n"
SUBNETS = "let all = for _, range in ranges { awscc.ec2.Subnet { vpc_id = main.vpc_id cidr_block = range } }\n"
CALLS = USE_TIER + "let all = for _, range in ranges { tier { vpc_id = main.vpc_id range = range } }\n" + TIER


@pytest.mark.parametrize("loop", [SUBNETS, CALLS])
def test_an_edit_of_one_round_files_and_checks_only_the_subnets_that_it_touches(tmp_path, loop):
    made = project(tmp_path, MAIN + RANGES + loop)
    made.type("main.crn", "10.0.7.0", "10.0.207.0")
    assert made.codes() == []
    index = made.workspace.analysis(made.root).conflict_index
    filed, checked = index.filed, index.checked
    made.type("main.crn", "10.0.207.0", "10.0.8.0")
    assert made.codes() == ["cidr-overlap"]
    assert (index.filed - filed, index.checked - checked) == (1, 2)


@pytest.mark.parametrize("loop", [SUBNETS, CALLS])
@pytest.mark.parametrize("steps", [210, 240, 280, 450])
def test_the_index_gives_way_every_few_subnets_and_survives_an_edit_meanwhile(tmp_path, loop, steps):
    made = project(tmp_path, MAIN + RANGES.replace("10.0.7.0", "10.0.8.0") + loop)
    made.type("main.crn", "= range }", "= lower(range) }")
    assert made.codes() == ["cidr-overlap"]
    index, queue = made.workspace.analysis(made.root).conflict_index, made.workspace.queue
    done = index.filed + index.checked
    made.type("main.crn", "lower", "upper")
    for _ in range(steps):
        queue.step_towards(made.root / "main.crn")
        before, done = done, index.filed + index.checked
        assert done - before <= 8
    made.type("main.crn", "10.0.9.0", "10.1.9.0")
    assert sorted(made.codes()) == ["cidr-outside-vpc", "cidr-overlap"]


def test_an_edit_among_many_equal_ranges_checks_one_subnet(tmp_path):
    made = project(tmp_path, MAIN + RANGES.replace("/24", "/16") + SUBNETS)
    made.type("main.crn", "10.0.7.0", "10.0.207.0")
    assert made.codes() == ["cidr-overlap"]
    index = made.workspace.analysis(made.root).conflict_index
    checked = index.checked
    made.type("main.crn", "10.0.207.0", "10.0.208.0")
    assert made.codes() == ["cidr-overlap"]
    assert index.checked - checked == 1


def test_an_edit_makes_the_other_end_stale_and_no_unchecked_file_causes_a_warning(tmp_path):
    made = project(tmp_path, MAIN + subnet("a", "10.0.1.0/24") + "\n#- /z.crn\n" + subnet("b", "10.0.2.0/24"))
    assert made.codes("z.crn") == []
    made.type("main.crn", "10.0.1.0", "10.0.2.0")
    made.workspace.queue.finish()
    assert made.root / "z.crn" in made.workspace.queue.take_stale()
    assert made.codes("z.crn") == ["cidr-overlap"]
    made.type("z.crn", "let b", "let more = " + BLOCK % "'100.64.0.0/16'" + "\nlet b")
    made.type("main.crn", "10.0.2.0", "100.64.0.0")
    found = made.workspace.reporter.diagnostics(made.root / "main.crn")
    assert "cidr-outside-vpc" not in [each.code for each in found]


SWAPS = [
    ("main.crn", "10.0.0.0/16", "10.0.0.0/20"),
    ("main.crn", "us_east_1 ", "eu_west_1 "),
    ("main.crn", "10.0.7.0/24", "10.0.8.0/22"),
    ("main.crn", "  site9 =", "  # site9 ="),
    ("main.crn", "let main", "# Ours.\nlet  main"),
    ("main.crn", "let all", "let every"),
    ("more.crn", "main.vpc_id", "other.vpc_id"),
    ("more.crn", "10.0.99.0/24", "10.0.3.0/24"),
    ("more.crn", "100.64.0.0/16' }", "100.64.0.0/16' "),
    ("more.crn", "let more", "# let  more"),
    ("more.crn", "'all.site9.subnet'", "'all.site1.subnet'"),
    ("tier/main.crn", "= range", "= '10.0.99.0/25'"),
    ("tier/main.crn", "  vpc_id =", "  # Ours.\n  vpc_id  ="),
]


@pytest.mark.parametrize("seed", range(4))
def test_incremental_equals_batch(tmp_path, seed):
    ranges = "let ranges = {\n" + "".join(f"  site{n} = '10.0.{n}.0/24'\n" for n in range(34)) + "}\n"
    more = lines(
        "#- /more.crn",
        subnet("a", "10.0.99.0/24", "availability_zone = us_east_1a"),
        OUTSIDE,
        "let more = " + BLOCK % "'100.64.0.0/16'",
        "moved { from = awscc.ec2.Subnet 'old' to = awscc.ec2.Subnet 'all.site9.subnet' }",
    )
    made, chooser, swaps = project(tmp_path, MAIN + OTHER + ranges + CALLS + more), random.Random(seed), list(SWAPS)
    published = {}
    for _ in range(20):
        number = chooser.randrange(len(swaps))
        name, old, new = swaps[number]
        made.type(name, old, new)
        swaps[number] = name, new, old
        made.workspace.queue.finish()
        for path in made.workspace.queue.take_stale():
            published[path] = made.workspace.reporter.diagnostics(path)
        assert [each for path in sorted(published) for each in published[path]] == made.fresh_report().diagnostics


@pytest.mark.parametrize(
    ("region", "zone", "expected"),
    [
        ("us_east_1", "availability_zone_id = 'use1-az1'", []),
        ("us_east_1", "availability_zone_id = 'use2-az1'", ["wrong-zone"]),
        ("ap_northeast_1", "availability_zone_id = 'apne1-az4'", []),
        ("eu_central_1", "availability_zone_id = 'euc1-az2'", []),
        ("us_gov_west_1", "availability_zone_id = 'usgw1-az1'", []),
        ("eu_west_1", "availability_zone = aws.AvailabilityZone.ZoneName.us_east_1a", ["wrong-zone"]),
    ],
)
def test_a_zone_is_of_its_providers_region_however_it_is_written(tmp_path, region, zone, expected):
    text = lines(MAIN.replace("us_east_1", region), subnet("a", "10.0.0.0/24", zone))
    assert [code for code, *_ in warned(tmp_path, text)] == expected


@pytest.mark.parametrize(("vpc", "expected"), [("main", []), ("other", ["mixed-vpcs"])])
def test_a_gateway_may_name_its_vpc_itself(tmp_path, vpc, expected):
    text = lines(
        MAIN + OTHER + PROVIDER.replace("awscc", "aws"),
        f"let gateway = aws.ec2.InternetGateway {{ vpc_id = {vpc}.vpc_id }}",
        "let table = aws.ec2.RouteTable { vpc_id = main.vpc_id }",
        "aws.ec2.Route { route_table_id = table.route_table_id destination_cidr_block = '0.0.0.0/0'",
        "gateway_id = gateway.internet_gateway_id }",
    )
    assert [code for code, *_ in warned(tmp_path, text)] == expected


@pytest.mark.parametrize(
    ("first", "second", "is_duplicate"),
    [
        ("type = 'A'", "type = 'A'", True),
        ("type = 'A'", "type = 'TXT'", False),
        ("type = 'A' set_identifier = 'x'", "type = 'A' set_identifier = 'y'", False),
        ("type = 'A' set_identifier = 'x'", "type = 'A' set_identifier = 'x'", True),
    ],
)
def test_records_of_one_name_differ_in_type_or_set(tmp_path, first, second, is_duplicate):
    common = "hosted_zone_id = 'Z1' name = 'example.com' ttl = '60' resource_records = ['192.0.2.1']"
    records = [f"let r{n} = awscc.route53.RecordSet {{ {common} {own} }}" for n, own in enumerate((first, second))]
    found = warned(tmp_path, lines(PROVIDER, *records))
    assert [code for code, *_ in found] == (["duplicate-resource"] if is_duplicate else [])
