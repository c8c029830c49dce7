import subprocess
import sys
from zipfile import ZipFile

import msgspec
import pytest

from carina_analysis.providers.catalog import DIRECTORY, Catalog
from carina_analysis.providers.coverage import Coverage, Share, identity_share
from carina_analysis.providers.decode import decode_resource
from carina_analysis.providers.identities import by_identity
from carina_analysis.providers.schemas import Schemas
from carina_analysis.providers.walk import nested_types
from carina_analysis.typesystem import types as t
from tools.catalog import names
from tools.catalog.archive import members, write_archive
from tools.catalog.awscc import awscc_resources
from tools.catalog.released import RELEASED
from tools.catalog.source import schema_paths

AWSCC = Schemas([], catalog=True).provider("awscc")


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def every_type():
    return [type_ for name in AWSCC.type_names for type_ in nested_types(AWSCC.resource(name, False).body)]


def test_the_committed_catalogue_is_what_the_generator_makes(tmp_path):
    write_archive(tmp_path / "awscc.zip", members(awscc_resources(RELEASED)))
    # Compared unpacked, because builds of zlib compress differently.
    is_current = contents(tmp_path / "awscc.zip") == contents(DIRECTORY / "awscc.zip")
    assert is_current, "run `python -m tools.catalog`"


def test_only_what_is_asked_for_is_read(monkeypatch):
    read = []
    original = Catalog._read
    monkeypatch.setattr(Catalog, "_read", lambda self, member: read.append(member) or original(self, member))
    schemas = Schemas([], catalog=True)
    assert (schemas.providers, schemas.problems, read) == (["awscc"], [], [])

    awscc = schemas.provider("awscc")
    assert awscc.resource("ec2.Vpc", False) is awscc.resource("ec2.Vpc", False)
    assert awscc.resource("ec2.Vpc", True) is awscc.resource("ec2.Nothing", False) is None
    assert read == ["types.json", "managed/ec2.Vpc.json"]

    assert schemas.identity("aws.iam.Role.Id").pattern.startswith("^AROA")
    assert schemas.uses_namespace("aws")
    assert read[2:] == ["identities.json"]


def test_loading_a_type_imports_nothing_slow():
    program = """
import sys
before = set(sys.modules)
from carina_analysis.providers.schemas import Schemas
assert Schemas([], True).provider("awscc").resource("s3.Bucket", False)
print(*set(sys.modules) - before)"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"re2", "zipfile", "cfnlint"} & set(imported.split())


def test_the_index_agrees_with_the_types():
    index, found = Catalog("awscc"), by_identity(every_type())
    assert {name: set(index.occurrences(name)) for name in index.identity_names} == {
        name: set(types) for name, types in found.items()
    }


def test_it_holds_only_sound_facts():
    types = every_type()
    assert set(AWSCC.type_names) == RELEASED
    assert not [one for one in types if isinstance(one, t.Dynamic)]
    assert not [field for one in types if isinstance(one, t.Struct) for field in one.fields if field.description]
    assert not [name for name in RELEASED if AWSCC.resource(name, False).description]


def test_no_two_enum_values_share_a_spelling():
    enums = [one for one in every_type() if isinstance(one, t.Enum)]
    assert [one for one in enums if len({word for _, word in one.aliases}) < len(one.aliases)] == []


def test_a_region_is_open_and_still_knows_its_spellings():
    region = Schemas([], catalog=True).identity("aws.Region")
    assert region.values is None
    assert dict(region.aliases)["ap-northeast-1"] == "ap_northeast_1"


def test_the_share_of_identified_strings():
    assert identity_share(AWSCC) == Coverage(attributes=Share(139, 224), fields=Share(61, 289))


def test_the_generator_handles_types_beyond_the_catalogue():
    sample = {names.type_name(name) for name in list(schema_paths())[::15]} | {"cognito.UserPoolClient"}
    decoded = {
        one.resource_type: decode_resource(msgspec.json.decode(msgspec.json.encode(one)), "awscc", "")
        for one in awscc_resources(sample)
    }
    assert len(decoded) > 100
    assert [fault for one in decoded.values() for fault in one.faults] == []
    assert decoded["cognito.UserPoolClient"].resource.body.by_name["user_pool_id"].type.identity is None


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
