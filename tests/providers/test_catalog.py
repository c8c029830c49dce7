import subprocess
import sys
from zipfile import ZipFile

import msgspec
import pytest

from carina_analysis.providers.archive import DIRECTORY, Archive
from carina_analysis.providers.catalog import catalog_of, reference_page
from carina_analysis.providers.coverage import Share, identity_share, resource_types
from carina_analysis.providers.decode import decode_resource
from carina_analysis.providers.identities import by_identity
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from tests.providers.minimal import minimal_resource
from tools.catalog import names
from tools.catalog.archive import write_archive
from tools.catalog.build import archives
from tools.catalog.later import NEW_TYPES
from tools.catalog.released import RELEASED

SCHEMAS = Schemas([], catalog=True)
AWS, AWSCC = SCHEMAS.provider("aws"), SCHEMAS.provider("awscc")


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def every(provider):
    return resource_types(provider, provider.type_names)


def types_in(resources):
    return [type_ for resource in resources for type_ in t.nested_types(resource.body)]


@pytest.fixture
def read(monkeypatch):
    catalog_of.cache_clear()
    read, original = [], Archive.read
    monkeypatch.setattr(
        Archive, "read", lambda self, member: read.append(f"{self._path.stem}/{member}") or original(self, member)
    )
    return read


def test_the_committed_catalogue_is_what_the_generator_makes():
    # Compared unpacked, because builds of zlib compress differently.
    is_current = archives() == {path.name: contents(path) for path in DIRECTORY.glob("*.zip")}
    assert is_current, "run `python -m tools.catalog`"


def test_it_is_whole_and_small():
    assert (len(every(AWSCC)), len(every(AWS))) == (1860, 44)
    assert {one.name for one in every(AWSCC) if one.released} == {f"awscc.{name}" for name in RELEASED | NEW_TYPES}
    assert sum(path.stat().st_size for path in DIRECTORY.iterdir()) < 3_300_000


@pytest.mark.parametrize("path", sorted(DIRECTORY.glob("aws*.zip")), ids=lambda path: path.stem)
def test_every_type_decodes(path):
    nodes = [data for name, data in contents(path).items() if name.startswith(("managed/", "data_source/"))]
    decoded = [decode_resource(msgspec.json.decode(node), "aws", "") for node in nodes]
    assert decoded and all(one.resource for one in decoded)
    faults = {fault.message for one in decoded for fault in one.faults}
    assert faults == (set() if path.stem == "awscc-2026-08" else {"unknown type tag `untyped`"})


@pytest.mark.parametrize("provider", [AWS, AWSCC], ids=["aws", "awscc"])
def test_a_minimal_resource_of_every_type_has_no_error(report, provider):
    resources = every(provider)
    found = report("".join(f"let item_{n} = {minimal_resource(one)}\n" for n, one in enumerate(resources))).diagnostics
    assert [one.message for one in found if one.severity == "error"] == []
    assert sum(one.code == "unreleased-type" for one in found) == sum(not one.released for one in resources)


def test_only_what_is_asked_for_is_read(read):
    schemas = Schemas([], catalog=True)
    assert (schemas.providers, schemas.problems, read) == (["aws", "awscc"], [], [])

    awscc = schemas.provider("awscc")
    assert awscc.resource("ec2.Vpc", False) is awscc.resource("ec2.Vpc", False)
    assert awscc.resource("ec2.Vpc", True) is None
    assert read == ["awscc/types.json", "awscc/managed/ec2.Vpc.json"]

    assert schemas.identity("aws.iam.Role.Id").pattern.startswith("^AROA")
    assert schemas.uses_namespace("aws")
    assert read[2:] == ["aws/identities/iam.json", "awscc/identities/iam.json"]

    assert awscc.resource("sqs.Queue", False)
    indexes = [f"awscc-{name}/types.json" for name in ("new-lenient", "new", "unreleased")]
    assert read[4:] == [*indexes, "awscc-unreleased/managed/sqs.Queue.json"]


def test_a_project_of_released_types_never_opens_the_rest(read, report):
    text = """
provider awscc { region = aws.Region.eu_west_1 }
let vpc = awscc.ec2.Vpc {
  cidr_block = '10.0.0.0/16'
  instance_tenancy = aws.ec2.Vpc.InstanceTenancy.dedicated
}
exports { id: aws.ec2.Vpc.Id = vpc.vpc_id }
"""
    assert report(text).diagnostics == []
    assert read and not [member for member in read if "unreleased" in member]


def test_new_settings_do_not_decode_the_catalogue_again(read):
    first, second = (Schemas([], catalog=True).provider("awscc").resource("ec2.Vpc", False) for _ in range(2))
    assert first is second is not None
    assert len(read) == len(set(read))


def test_an_archive_may_be_replaced_while_in_use(tmp_path):
    for first in (b"short", b"rather longer than it was"):
        write_archive(tmp_path / "demo.zip", {"first": first, "second": b"same"})
        assert Archive("demo", tmp_path).read("second") == b"same"


def test_loading_a_type_imports_nothing_slow():
    program = """
import sys
before = set(sys.modules)
from carina_analysis.providers.schemas import Schemas
assert Schemas([], True).provider("awscc").resource("s3.Bucket", False)
print(*set(sys.modules) - before)"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic_core", "zipfile", "cfnlint"} & set(imported.split())


def test_the_index_agrees_with_the_types():
    for name, types in by_identity(types_in(resource_types(AWSCC, RELEASED))).items():
        assert set(AWSCC._store.occurrences(name)) == set(types)
    assert all(map(SCHEMAS.identity, by_identity(types_in(every(AWSCC) + every(AWS)))))


def test_other_types_do_not_loosen_a_released_identity():
    for name, types in by_identity(types_in(resource_types(AWSCC, RELEASED))).items():
        if isinstance(types[0], t.Str):
            assert SCHEMAS.identity(name) == types[0]


def test_it_holds_only_sound_facts():
    untyped = [one.name for one in resource_types(AWSCC, RELEASED) if t.mentions(one.body, t.Dynamic)]
    assert untyped == ["awscc.logs.LogGroup"], "only the data protection policy is free-form JSON"
    structs = [one for one in types_in(every(AWSCC)) if isinstance(one, t.Struct)]
    assert not [field for one in structs for field in one.fields if field.description]
    assert not [one.name for one in every(AWSCC) if one.description]


def test_no_two_enum_values_share_a_spelling():
    enums = [one for one in types_in(every(AWSCC) + every(AWS)) if isinstance(one, t.Enum)]
    assert [one for one in enums if len({word for _, word in one.aliases}) < len(one.aliases)] == []


def test_a_region_is_open_and_still_knows_its_spellings():
    region = SCHEMAS.identity("aws.Region")
    assert region.values is None
    assert dict(region.aliases)["ap-northeast-1"] == "ap_northeast_1"


def test_the_share_of_identified_strings():
    released = identity_share(resource_types(AWSCC, RELEASED))
    assert (released.attributes, released.fields) == (Share(140, 222), Share(61, 280))
    assert identity_share(one for one in every(AWSCC) if not one.released).references == Share(3052, 4169)
    assert identity_share(every(AWS)).attributes == Share(78, 141)


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("awscc.ec2.VpcEndpoint", "AWSCloudFormation/latest/TemplateReference/aws-resource-ec2-vpcendpoint.html"),
        ("aws.ec2.Vpc", "goto/WebAPI/ec2-2016-11-15/CreateVpc"),
        ("aws.ec2.Nothing", None),
        ("awscc.a) [b.C", None),
        ("demo.net.Network", None),
    ],
)
def test_reference_pages(name, page):
    assert reference_page(name) == (page and f"https://docs.aws.amazon.com/{page}")


@pytest.mark.parametrize(
    ("spell", "written", "expected"),
    [
        (names.snake_case, "KMSMasterKeyID", "kms_master_key_id"),
        (names.snake_case, "Ipv6CidrBlock", "ipv6_cidr_block"),
        (names.snake_case, "CNAMEs", "cnam_es"),
        (names.type_name, "AWS::EC2::VPCEndpoint", "ec2.VpcEndpoint"),
        (names.singular, "policies", "policy"),
        (names.singular, "addresses", "address"),
        (names.singular, "status", "status"),
    ],
)
def test_names(spell, written, expected):
    assert spell(written) == expected
