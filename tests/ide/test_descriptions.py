import pytest
from markdown_it import MarkdownIt

from carina_analysis.ide import descriptions
from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.patterns import describe_pattern
from carina_analysis.typesystem import types as t
from tests.projects import project

PAGES = "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-"
AWS = "provider awscc { region = aws.Region.eu_west_1 }\nlet logs = awscc.logs.LogGroup { retention_in_days = 7 }\n"


def hovered(tmp_path, text):
    made = project(tmp_path, AWS + text)
    return hover(made.workspace, *made.cursor).plain


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        (
            "awscc.logs.LogGroup { retention_$0in_days = 7 }",
            "How long log events are kept.",
            "logs-loggroup.html#cfn-logs-loggroup-retentionindays",
        ),
        ("let a = logs.a$0rn", "What policies name", "logs-loggroup.html#aws-resource-logs-loggroup-return-values"),
        ("let a = lo$0gs.arn", "Collects an application's log streams", "logs-loggroup.html"),
        (
            "awscc.ec2.SecurityGroup { security_group_ingress { descr$0iption = 'a' } }",
            "description: String",
            "ec2-securitygroup.html#cfn-ec2-securitygroup-securitygroupingress",
        ),
    ],
)
def test_purpose_comes_first_and_the_link_last(tmp_path, text, start, end):
    shown = hovered(tmp_path, text)
    assert shown.startswith(start)
    assert shown.endswith(PAGES + end)


def test_a_data_source_has_its_own_lines(tmp_path):
    text = "provider aws { region = aws.Region.eu_west_1 }\nlet b = read aws.s3.Bucket { buc$0ket = 'abc' }"
    assert hovered(tmp_path, text).startswith("Which existing bucket")


@pytest.mark.parametrize("text", ["awscc.logs.LogGroup { retention_$0 }", "let a = logs.retention_$0"])
def test_completion_says_what_hover_says(tmp_path, text):
    made = project(tmp_path / "a", AWS + text)
    [item] = [item for item, _ in complete(made.workspace, *made.cursor).items if item.label == "retention_in_days"]
    shown = hovered(tmp_path / "b", "awscc.logs.LogGroup { retention_$0in_days = 7 }")
    assert item.documentation().plain == shown.replace("✓ Fits this type: value checked.\n\n", "")


def described(description, type_name="awscc.ec2.Vpc"):
    """What is said of `cidr_block` when a plugin gives it this description."""
    field = t.Field("cidr_block", t.STRING, description=description, provider_name="CidrBlock")
    others = (
        t.Field("ipv4_ipam_pool_id", t.STRING, provider_name="Ipv4IpamPoolId"),
        t.Field("tags", t.STRING, provider_name="Tags"),
    )
    return descriptions.field_purpose(field, t.ResourceType(type_name, t.Struct((field, *others))))


@pytest.mark.parametrize(
    ("given", "markdown"),
    [
        ("Such as ``10.0.0.0/16``.", "Such as `10.0.0.0/16`."),
        ("Set one of``CidrBlock`` and ``Tags``.", "Set one of `cidr_block` and `tags`."),
        ("Tags aside, Ipv4IpamPoolId beats CloudFormation.", "Tags aside, `ipv4_ipam_pool_id` beats CloudFormation."),
        ("See [ranges](https://example.com/a.html) in the *Big Guide*.", "See ranges in the Big Guide."),
        ("Kinds:\n  +  ``a``: one\n  +  ``b``: two", "Kinds:\n\n• `a`: one\n\n• `b`: two"),
        ("A range. (read-only)", "A range."),
        ("Either a/* or b/*, and 1 + 2.", "Either a/\\* or b/\\*, and 1 + 2."),
    ],
)
def test_a_plugins_description_comes_first_in_our_markup(given, markdown):
    assert described(given).markdown == markdown


@pytest.mark.parametrize("given", [None, "", " (read-only)"])
def test_our_line_serves_where_a_plugin_says_nothing(given):
    assert described(given).plain.startswith("The IPv4 addresses that its subnets share")
    assert described(given, "acme.ec2.Vpc").plain == ""


@pytest.mark.parametrize(
    "given",
    [
        "![x](https://example.com/a.png) <img src=x> [run](command:quit)",
        "``a`<b>`` ``[x](https://example.com)",
        "cut short ``Cidr...\n\n# Heading\n\n```\n<script>",
        "``a````<b>`` `` `` <i>",
        "- item\n\n1. item\n\n---\n\n+ item",
    ],
)
def test_a_plugins_description_stays_text(given):
    tokens = MarkdownIt().parse(described(given).markdown)
    kinds = {each.type for token in tokens for each in [token, *(token.children or ())]}
    assert kinds <= {"paragraph_open", "paragraph_close", "inline", "text", "code_inline"}


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("^vpc-[0-9a-f]{8,}$", "`vpc-`, then at least 8 of `0-9 a-f`"),
        (r"^[.\-_/#A-Za-z0-9]{1,512}\Z", "1 to 512 of `A-Z a-z 0-9 . - _ / #`"),
        ("^[a-z][a-z0-9.-]*$", "one of `a-z`, then any number of `a-z 0-9 . -`"),
        (r"^\d{12}$", "exactly 12 of `0-9`"),
        ("[a-z]+", "matches `[a-z]+`"),
        ("^[^a-z]+$", "matches `^[^a-z]+$`"),
        ("^[+-=]+$", "matches `^[+-=]+$`"),
        ("^ab?$", "matches `^ab?$`"),
        ("^a|b$", "matches `^a|b$`"),
        (r"^a\$", r"matches `^a\$`"),
        ("(a|b)" * 30, f"matches a long pattern that begins `{'(a|b)' * 10}`"),
    ],
)
def test_a_pattern_is_put_into_words_only_where_they_are_exact(pattern, words):
    assert describe_pattern(pattern) == words
