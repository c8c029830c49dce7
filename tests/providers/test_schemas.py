import codecs

import pytest

from carina_analysis.providers import files
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identity import Identity
from tests.providers.builders import STRING, attribute, field, load, resource, struct, write


def test_one_name_may_be_of_both_kinds(tmp_path):
    demo = load(tmp_path, resource(attribute("a")), resource(attribute("b"), kind="data_source")).provider("demo")
    assert list(demo.type_names) == ["net.Thing"]
    assert [list(demo.resource("net.Thing", kind).body.by_name) for kind in (False, True)] == [["a"], ["b"]]
    assert demo.resource("net.Thing", False) is demo.resource("net.Thing", False)
    assert demo.resource("net.Other", False) is None
    assert demo.resource("net.Thing", False).source == demo.source == "the schema file demo.json"


def test_the_first_file_wins_over_later_ones_and_the_catalogue(tmp_path):
    paths = [write(tmp_path / name, [resource(name=f"x.{name}")], "awscc") for name in ("First", "Second")]
    schemas = Schemas(paths, catalog=True)
    assert list(schemas.provider("awscc").type_names) == ["x.First"]
    assert schemas.identity("aws.ecs.Cluster.Arn") is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[{"resource_type": }]', "not valid JSON"),
        (b"[", "not valid JSON"),
        (b" \n", "empty"),
        (b"{}", "not an array"),
        (b"[1, 2]", "item 1 is not a resource schema"),
        (b"[" * 100_000, "nested too deeply"),
        (b'["\xff"]', "UTF-8"),
        ("[]".encode("utf-16"), "save it as UTF-8"),
        ("[]".encode("utf-16-be"), "save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_leaves_no_schema_at_all(tmp_path, content, cause):
    path = tmp_path / "awscc.json"
    path.write_bytes(content)
    schemas = Schemas([path, write(tmp_path / "later", [resource()], "awscc")], catalog=True)
    [problem] = schemas.problems
    assert problem.path == path
    assert cause in problem.message
    assert schemas.provider("awscc") is None
    assert schemas.providers == ["aws"]


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "folder.json").mkdir()
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(files.LARGEST_MB * 2**20 + 1)
    schemas = Schemas([tmp_path / f"{name}.json" for name in ("missing", "folder", "huge")], catalog=False)
    missing, folder, too_large = (problem.message for problem in schemas.problems)
    assert "cannot be read" in missing
    assert "not a regular file" in folder
    assert "200 MB" in too_large
    assert not schemas.providers


def test_a_byte_order_mark_and_the_late_envelope_are_read(tmp_path):
    path = write(tmp_path, {"resources": [resource()], "reference_forms": [], "assignability_edges": []})
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    schemas = Schemas([path], catalog=False)
    assert schemas.provider("demo").resource("net.Thing", False).name == "demo.net.Thing"
    assert not schemas.problems


def test_bad_json_is_located_in_code_points(tmp_path):
    path = tmp_path / "demo.json"
    path.write_text('[\n {"日本": oops}]', encoding="utf-8")
    assert Schemas([path], catalog=False).problems[0][2:] == (2, 9)


def test_a_problem_names_and_points_at_its_field(tmp_path):
    look_ahead = {"type": "String", "pattern": "(?=a)", "length": [1, 5]}
    rule = attribute("rule", struct("Rule", field("first"), field("port", look_ahead)))
    schemas = load(tmp_path, resource(attribute("port"), name="net.Fine"), resource(attribute("port"), rule))
    [problem] = schemas.problems
    assert problem.message.startswith("net.Thing, at `rule.port`: the pattern does not compile")
    lines = problem.path.read_text().splitlines()
    assert lines[problem.line - 1][problem.column - 1 :] == '"name": "port",'
    assert "(?=a)" in lines[problem.line + 2]
    port = schemas.provider("demo").resource("net.Thing", False).body.by_name["rule"].type.by_name["port"]
    assert port.type == t.Str(None, "(?=a)", t.Bounds(1, 5))


def test_faulty_resources_spare_the_others(tmp_path):
    schemas = load(tmp_path, {"resource_type": "net.Broken"}, 7, resource(attribute("a")), resource(attribute("b")))
    demo = schemas.provider("demo")
    assert list(demo.type_names) == ["net.Broken", "net.Thing"]
    assert demo.resource("net.Broken", False) is None
    assert list(demo.resource("net.Thing", False).body.by_name) == ["a"]
    broken, number, repeated = (problem.message for problem in schemas.problems)
    assert "net.Broken" in broken
    assert "`attributes`" in broken
    assert "item 2" in number
    assert "declared twice" in repeated


def merged(tmp_path, *types):
    """Each occurrence in a provider of its own."""
    paths = [write(tmp_path, [resource(attribute("a", type_))], f"p{n}") for n, type_ in enumerate(types)]
    return Schemas(paths, catalog=False).identity("x.Kind")


KIND = Identity.parse("x.Kind")
NAMED = STRING | {"identity": "x.Kind"}
ENUM = {"type": "string_enum", "name": "Kind", "namespace": "x"}
OPEN = ENUM | {"type": "custom_enum", "base": STRING, "dsl_transform": {"type": "HyphenToUnderscore"}}


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (
            [NAMED | {"pattern": "a", "length": [2, 3]}, NAMED | {"pattern": "a", "length": [5, 6]}],
            t.Str(KIND, "a", t.Bounds(2, 6)),
        ),
        ([NAMED | {"pattern": "a"}, NAMED | {"pattern": "b"}, NAMED | {"pattern": "a", "length": [1, 2]}], t.Str(KIND)),
        (
            [NAMED | {"type": "Int", "range": [1, 2]}, NAMED | {"type": "Int", "range": [0, None]}],
            t.Int(KIND, t.Bounds(0)),
        ),
        ([NAMED, NAMED | {"type": "Int"}], t.Union((t.Str(KIND), t.Int(KIND)))),
        ([ENUM | {"values": ["a", "b"]}, ENUM | {"values": ["b", "c"]}], t.Enum(KIND, ("a", "b", "c"))),
        (
            [OPEN, ENUM | {"values": ["a-1", "B"], "dsl_aliases": [["B", "b"]]}],
            t.Enum(KIND, None, (("B", "b"), ("a-1", "a_1")), t.Transform("HyphenToUnderscore")),
        ),
        ([STRING], None),
    ],
)
def test_an_identity_accepts_what_any_occurrence_accepts(tmp_path, types, expected):
    assert merged(tmp_path, *types) == expected


def test_namespaces(tmp_path):
    schemas = load(tmp_path, resource(attribute("a", NAMED), attribute("b", STRING | {"identity": "Ipv4Cidr"})))
    assert set(schemas.identity_names) == {"x.Kind", "Ipv4Cidr"}
    assert [name for name in ("demo", "x", "aws", "Ipv4Cidr") if schemas.uses_namespace(name)] == ["demo", "x"]


@pytest.mark.parametrize("catalog", [True, False])
def test_provider_settings(tmp_path, catalog):
    schemas = Schemas([write(tmp_path, [], name) for name in ("aws", "demo")], catalog)
    aws, demo = schemas.provider("aws"), schemas.provider("demo")
    assert len(aws.settings.by_name["region"].type.values) == 38
    assert aws.settings.by_name["assume_role"].type.required == ("role_arn",)
    assert aws.naming_settings == (("region",) if catalog else ())
    assert (demo.settings, demo.naming_settings) == (None, ())
    assert ("us-east-1", "us_east_1") in schemas.identity("aws.Region").aliases
