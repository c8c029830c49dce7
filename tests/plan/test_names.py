import pytest

from carina_analysis.plan.values.hash_input import quoted
from carina_analysis.plan.values.hashes import digest, nearest, snake, text_bytes
from tests.plan.cloud import codes, outline, row

TOKYO = "provider awscc { region = aws.Region.ap_northeast_1 }\n"
MODULE = """
#- site/main.crn
arguments {
  zones: list(String)
  cidr: String
}
let lan = acme.net.Lan { note = cidr }
acme.net.Queue { parent = lan.id }
"""


def names(plan):
    return sorted(words.split()[1] for words in outline(plan))


def test_the_hash_is_rusts():
    assert digest(text_bytes("abc")) == 0xEF09E0F4895A251D


def test_spellings():
    assert snake("awscc.ec2.RouteTable") == "awscc_ec2_route_table"
    assert quoted("a\"\\\n'é\u0301\x7f") == '"a\\"\\\\\\n\'é\\u{301}\\u{7f}"'


def test_only_a_single_near_hash_matches():
    assert nearest(0, {"near": 0b1, "far": 0b11}) == "near"
    assert nearest(0, {"one": 0b1, "other": 0b10}) is None
    assert [nearest(0, {"a": 2**bits - 1}) for bits in (19, 20)] == ["a", None]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("awscc.ec2.Vpc { cidr_block = '10.1.0.0/16' }", "621779de"),
        (
            "let vpc = awscc.ec2.Vpc {}\nawscc.ec2.Subnet {\n cidr_block = '10.1.1.0/24'\n vpc_id = vpc.vpc_id\n}",
            "7d572f28",
        ),
        ("awscc.s3.Bucket { bucket_name_prefix = 'logs-' }", "5b019a3b"),
        ("awscc.ec2.Eip {\n domain = vpc\n tags = { Name = 'nat' }\n}", "a51b6b3424e78696"),
    ],
)
def test_anonymous_resources_have_the_names_that_carina_printed(cloud, text, suffix):
    assert names(cloud.plan(TOKYO + text))[0].endswith(f"_{suffix}")


def test_an_anonymous_module_call_has_the_name_that_carina_printed(cloud):
    plan = cloud.plan(
        "let net = use { source = './site' }\nnet {\n cidr = '10.0.0.0/16'\n zones = ['a', 'c']\n}" + MODULE
    )
    assert "net_d5042416094d9936.lan" in names(plan)


def test_loops_and_conditions(cloud):
    plan = cloud.plan("""
        let keyed = { plain = 1, 'not-plain' = 2 }
        let settings = { zones = ['a'] }
        let named = for key, _ in keyed { acme.net.Lan { note = key } }
        for zone in settings.zones { acme.net.Lan { note = zone } }
        for zone in ['a'] { acme.net.Lan { note = zone } }
        if false { acme.net.Lan {} }
        if true { acme.net.Lan {} }
    """)
    assert names(plan) == ["_for1[0]", "_if1", "_zones[0]", "named.plain", "named['not-plain']"]


def test_a_name_is_made_of_a_reference_that_is_passed_to_a_module_and_not_of_its_value(cloud):
    def name(argument):
        text = f"""let lan = acme.net.Lan {{ note = 'n' }}
            let inner = use {{ source = './inner' }}
            let call = inner {{ zone = {argument} }}\n#- inner/main.crn
            arguments {{ zone: String }}
            acme.net.Lock {{ zone = zone }}"""
        return cloud.plan(text).effects[-1]

    assert name("lan.note").attributes == name("'n'").attributes
    assert name("lan.note").subject.name != name("'n'").subject.name


def test_one_name_for_two_resources_stops_the_plan(cloud):
    plan = cloud.plan("acme.net.Lan { zone = 'a' }\nacme.net.Lan {\n zone = 'a'\n note = 'x'\n}")
    assert (codes(plan.errors), plan.effects) == (["identity_collision"], ())


def test_a_partly_changed_resource_is_replaced_under_its_old_name(cloud):
    (name,) = names(cloud.apply("acme.net.Lan {\n zone = 'a'\n parent = 'p'\n}"))
    assert outline(cloud.plan("acme.net.Lan {\n zone = 'b'\n parent = 'p'\n}")) == [f"-/+ {name} zone"]
    assert [words.split()[0] for words in outline(cloud.plan("acme.net.Lan {\n zone = 'b'\n parent = 'q'\n}"))] == [
        "create",
        "delete",
    ]


def test_a_small_edit_keeps_the_row_of_a_resource_without_create_only_values(cloud):
    text = "acme.net.Lan {\n labels = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']\n note = 'old'\n}"
    (old,) = names(cloud.apply(text))
    (words,) = outline(cloud.plan(text.replace("old", "new")))
    assert words.startswith("update acme_net_lan_") and words.endswith(" note") and old not in words


def test_giving_a_resource_a_let_moves_it(cloud):
    (old,) = names(cloud.apply("acme.net.Lan { zone = 'a' }"))
    (move,) = cloud.plan("let lan = acme.net.Lan { zone = 'a' }").effects
    assert (move.kind, move.from_name, move.subject.name) == ("move", old, "lan")


def test_a_row_that_a_block_addresses_is_not_guessed_at(cloud):
    (old,) = names(cloud.apply("acme.net.Lan { zone = 'a' }"))
    plan = cloud.plan(f"let lan = acme.net.Lan {{ zone = 'a' }}\nremoved {{ from = acme.net.Lan '{old}' }}")
    assert outline(plan) == ["create lan", f"remove {old}"]


@pytest.mark.parametrize(("cidr", "expected"), [("'new'", ["update {} note"]), ("env('CIDR')", [])])
def test_an_anonymous_module_instance_keeps_its_rows(cloud, cidr, expected):
    text = "let site = use { source = './site' }\nsite {\n cidr = CIDR\n zones = ['a', 'b', 'c', 'd', 'e', 'f', 'g']\n}"
    lan = names(cloud.apply(text.replace("CIDR", "'old'") + MODULE))[1]
    assert outline(cloud.plan(text.replace("CIDR", cidr))) == [words.format(lan) for words in expected]


def test_a_prefixed_name_is_kept_until_the_prefix_changes(cloud):
    cloud.store(
        row("Lock", "a", {"name": "app-0a1b2c3d"}, prefixes={"name": "app-"}), row("Lan", "b", {"note": "app-0a1b2c3d"})
    )
    user = "\nlet b = acme.net.Lan { note = a.name }"
    assert outline(cloud.plan("let a = acme.net.Lock { name_prefix = 'app-' }" + user)) == []
    create = cloud.plan("let a = acme.net.Lock { name_prefix = 'web-' }").effects[-1]
    assert create.attributes == {"name": "web-xxxxxxxx"}


def test_a_name_that_hangs_on_the_environment_takes_the_one_row_that_fits(cloud):
    cloud.apply("acme.net.Lan {\n zone = 'a'\n parent = 'p'\n}\nacme.net.Lan {\n zone = 'b'\n parent = 'q'\n}")
    plan = cloud.plan(
        "acme.net.Lan {\n zone = env('A')\n parent = 'q'\n}\nacme.net.Lan {\n zone = env('B')\n parent = 'p'\n}"
    )
    assert outline(plan) == []


def test_it_is_left_out_with_the_rows_if_several_fit(cloud):
    stored = names(cloud.apply("acme.net.Lan { zone = 'a' }\nacme.net.Lan { zone = 'b' }"))
    plan = cloud.plan("acme.net.Lan { zone = env('A') }")
    assert outline(plan) == []
    assert all(name in plan.warnings[0].message for name in stored)


@pytest.mark.parametrize(
    "text",
    [
        "let a = if lookup({ x = true }, env('A'), false) { acme.net.Lan {} }",
        "let a = for zone in split(',', env('A')) { acme.net.Lan { zone = zone } }",
    ],
)
def test_what_the_environment_decides_on_is_not_deleted(cloud, text):
    cloud.store(row("Lan", "a[0]" if "for" in text else "a"), row("Lan", "ab"))
    plan = cloud.plan(text)
    assert (outline(plan), codes(plan.warnings)) == (["delete ab"], ["input_unverified"])


def test_a_resource_without_a_schema_takes_the_only_row_of_its_type(cloud):
    cloud.store(row("Lan", "whatever", {"x": 1}, provider="other", binding=None))
    assert outline(cloud.plan("other.net.Lan { x = 2 }")) == ["update whatever x"]
