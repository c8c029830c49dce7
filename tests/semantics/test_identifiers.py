"""Names, ids, ARNs and URLs, each where AWS takes it."""

from zipfile import ZipFile

import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.providers.archive import DIRECTORY
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem.identifiers import Identifier, Kind
from carina_analysis.typesystem.projection import project as project_type
from tests.projects import project

THINGS = """
let assets = awscc.s3.Bucket {}
let named = aws.s3.Bucket { bucket = 'acme-named' }
let app = awscc.logs.LogGroup {}
let jobs = aws.sqs.Queue { queue_name = 'jobs' }
let topic = awscc.sns.Topic {}
"""
SCHEMAS = Schemas([], catalog=True)


def logging(value):
    return f"awscc.s3.Bucket {{ logging_configuration = {{ destination_bucket_name = {value} }} }}\n"


def alarm(actions):
    return f"awscc.cloudwatch.Alarm {{ metric_name = 'a'  alarm_actions = {actions} }}\n"


def wrong(directory, text, **options):
    """The text under each `wrong-kind` warning, with its message."""
    made = project(directory, text, **options)
    diagnostics = made.report().diagnostics
    assert not [found.message for found in diagnostics if found.severity.value == "error"]
    marked = []
    for found in diagnostics:
        if found.code == "wrong-kind":
            start, end = found.location.start, found.location.end
            line = made.texts[found.location.path].split("\n")[start.line]
            marked.append((line[start.column : end.column], found.message))
    return marked


@pytest.mark.parametrize(
    ("value", "found"),
    [
        ("assets.arn", "s3.Bucket ARN"),
        ("named.arn", "s3.Bucket ARN"),
        ("app.log_group_name", "logs.LogGroup name"),
        ("jobs.queue_name", "sqs.Queue name"),
        ('"${assets.arn}"', "s3.Bucket ARN"),
        ('"${assets.arn}/logs"', "s3.Bucket ARN"),
        ('"arn:aws:s3:::${assets.bucket_name}"', "an ARN"),
        ("'arn:aws:s3:::logs'", "an ARN"),
    ],
)
def test_the_wrong_kind_or_owner_is_a_warning(tmp_path, value, found):
    ((marked, message),) = wrong(tmp_path, THINGS + logging(value))
    assert marked == value
    assert f"expected s3.Bucket name, found {found};" in message


@pytest.mark.parametrize(
    "text",
    [
        logging("assets.bucket_name"),
        logging("named.bucket"),
        logging("'acme-logs'"),
        logging("env('BUCKET')"),
        logging('"${app.log_group_name}-logs"'),
        logging("split(':', assets.arn)[5]"),
        "awscc.logs.LogGroup { log_group_name = jobs.queue_name }",
        "awscc.logs.LogGroup { tags = { Bucket = assets.arn } }",
        alarm("[topic.topic_arn, 'arn:aws:automate:us-east-1:ec2:stop']"),
    ],
)
def test_what_may_be_right_passes(tmp_path, text):
    assert wrong(tmp_path, THINGS + text) == []


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        (alarm("[topic.topic_arn, topic.topic_name]"), "topic.topic_name"),
        ("let all = [jobs.queue_arn]\n" + alarm("all"), "all"),
        ("let x: String = assets.arn\n" + logging("x"), "x"),
        ("fn same(x: String): String { x }\n" + logging("same(assets.arn)"), "same(assets.arn)"),
        ("arguments { on: Bool }\n" + logging("if on { assets.arn } else { 'acme-logs' }"), "assets.arn"),
        (f"for k, x in ({{ a = assets.arn, b = named.arn }}) {{\n{logging('x')}}}", "x"),
    ],
)
def test_a_kind_survives_the_way_to_its_input(tmp_path, text, marked):
    assert [text for text, _ in wrong(tmp_path, THINGS + text)] == [marked]


def test_of_many_that_are_taken_the_message_names_the_same_owner_s(tmp_path):
    ((_, message),) = wrong(tmp_path, THINGS + alarm("[topic.topic_name]"))
    assert "expected sns.Topic ARN, found sns.Topic name;" in message


def test_a_call_is_blamed_for_its_argument_and_an_output_keeps_its_kind(tmp_path):
    text = (
        THINGS
        + "let site = use { source = './site' }\n"
        + "let good = site { logs = assets.bucket_name }\nlet bad = site { logs = assets.arn }\n"
        + logging("good.where")
        + "#- /site/main.crn\narguments { logs: String }\n"
        + f"let own = {logging('logs')}attributes {{ where: String = own.arn }}\n"
    )
    assert [text for text, _ in wrong(tmp_path, text)] == ["assets.arn", "good.where"]


def test_an_annotation_tells_the_kind_in_a_module_that_nothing_calls(tmp_path):
    assert [text for text, _ in wrong(tmp_path, "arguments { x: aws.s3.Bucket.Arn }\n" + logging("x"))] == ["x"]


def test_an_upstream_s_exports_keep_their_kinds(tmp_path):
    reads = ["up.one", "up.both.name", "up.both.arn", "up.arns[0]", "up.mixed[0]", "up.objects"]
    text = (
        "let up = upstream_state { source = './up' }\n"
        + "".join(map(logging, reads))
        + f"#- /up/main.crn\n{THINGS}"
        + """exports {
          one: String = assets.arn
          both = { name = assets.bucket_name, arn = assets.arn }
          arns: list(String) = [assets.arn, named.arn]
          mixed: list(String) = [assets.bucket_name, assets.arn]
          objects: String = "${assets.arn}/*"
        }"""
    )
    assert [text for text, _ in wrong(tmp_path, text)] == ["up.one", "up.both.arn", "up.arns[0]", "up.objects"]


def test_kinds_are_laid_over_a_schema_file(tmp_path):
    with ZipFile(DIRECTORY / "awscc-2026-08.zip") as archive:
        bucket = archive.read("managed/s3.Bucket.json").decode()
    text = (
        "let assets = awscc.s3.Bucket {}\n"
        + logging("assets.arn")
        + f'#- /carina-ls.toml\nschemas = ["schemas"]\n#- /schemas/awscc.json\n[{bucket}]'
    )
    assert [text for text, _ in wrong(tmp_path, text)] == ["assets.arn"]
    assert not Schemas([tmp_path / "schemas/awscc.json"], catalog=True).provider("awscc").is_from_catalog


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("let x = assets.a$0rn", "kind: s3.Bucket ARN"),
        ('let $0x = "${assets.arn}/*"', "kind: s3.Bucket ARN, followed by more"),
        (logging("'a'").replace("bucket_name", "bucket$0_name"), "Takes s3.Bucket name."),
        (logging("assets.a$0rn"), "✗"),
    ],
)
def test_hover_says_the_kind(tmp_path, text, said):
    made = project(tmp_path, THINGS + text)
    assert said in hover(made.workspace, *made.cursor).plain


@pytest.mark.parametrize(
    ("type_name", "path", "taken", "refused"),
    [
        ("apigateway.Stage", "rest_api_id", "apigateway.RestApi id", "apigateway.Deployment id"),
        ("appsync.Resolver", "api_id", "appsync.GraphQlApi id", "appsync.GraphQlApi name"),
        ("lambda.Permission", "function_name", "lambda.Function ARN", "iam.Role name"),
        ("lambda.Function", "role", "iam.Role ARN", "iam.Role name"),
        ("events.Rule", "event_bus_name", "events.EventBus ARN", "sqs.Queue name"),
        ("sqs.QueuePolicy", "queues", "sqs.Queue URL", "sqs.Queue ARN"),
        ("logs.LogStream", "log_group_name", "logs.LogGroup name", "logs.LogGroup ARN"),
        ("msk.ClusterPolicy", "cluster_arn", "msk.ServerlessCluster ARN", "ecs.Cluster ARN"),
        ("cloudtrail.Trail", "sns_topic_name", "sns.Topic ARN", "sqs.Queue name"),
        ("emr.Cluster", "job_flow_role", "iam.InstanceProfile name", "s3.Bucket name"),
        ("ssm.MaintenanceWindowTask", "task_arn", "lambda.Function ARN", None),
        ("cloudformation.Stack", "template_url", "s3.Bucket URL", None),
    ],
)
def test_what_inputs_take_is_derived_from_aws_s_schemas(type_name, path, taken, refused):
    takes = project_type(SCHEMAS.resource(f"awscc.{type_name}", False).body, path).field.takes

    def fits(words):
        owner, kind = words.split()
        return not takes or any(one.admits(Identifier(owner, Kind(kind))) for one in takes)

    assert fits(taken)
    assert refused is None or not fits(refused)
