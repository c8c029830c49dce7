"""What hover says of the words that no configuration declares: keywords and regions."""

from carina_analysis.ide.markup import Markup

_KEYWORDS = {
    "provider": (
        "Configures a provider. Bound by `let`, it is a named instance that a resource picks in its `directives`.",
        "provider awscc {\n  region = aws.Region.eu_west_1\n}",
    ),
    "backend": (
        "Says where the state is kept. Without one, it is `carina.state.json` in this directory.",
        "backend s3 {\n  bucket = 'acme-state'\n  key    = 'shop.json'\n}",
    ),
    "let": (
        "Names a value or a resource. At the top level, every file of the directory sees the name.",
        "let stage = 'prod'",
    ),
    "read": (
        "Looks up something that exists already. Carina never creates, changes or deletes it.",
        "let me = read aws.sts.CallerIdentity {}",
    ),
    "use": (
        "Imports a directory as a module, which is then called by that name.",
        "let service = use { source = './service' }\nlet web = service { port = 443 }",
    ),
    "upstream_state": (
        "Reads the `exports` of another configuration from its state.",
        "let network = upstream_state { source = '../network' }",
    ),
    "wait": (
        "Holds back whatever reads this binding until an attribute of the resource has a value.",
        "let issued = wait certificate {\n  until = certificate.status == 'ISSUED'\n}",
    ),
    "fn": (
        "Declares a function. Its body sees its parameters and other functions, but no top-level binding.",
        'fn label(stage: String): String {\n  "shop-${stage}"\n}',
    ),
    "for": (
        "Declares one resource or module instance for each element of a list or entry of a map.",
        "let vpcs = for name, block in blocks {\n  awscc.ec2.Vpc { cidr_block = block }\n}",
    ),
    "if": (
        "Chooses a value, or whether to declare something. The condition must be known before planning.",
        "let days = if is_prod { 365 } else { 7 }",
    ),
    "arguments": (
        "Declares what callers pass to this module. An argument with a default is optional.",
        "arguments {\n  name: String\n  port: Int = 443\n}",
    ),
    "attributes": (
        "Declares what callers can read from an instance of this module.",
        "attributes {\n  group_id = group.group_id\n}",
    ),
    "exports": (
        "Stores values in the state, for other configurations to read through `upstream_state`.",
        "exports {\n  vpc_id = vpc.vpc_id\n}",
    ),
    "require": (
        "A condition on a module's arguments, with the message for a call that breaks it.",
        "require low <= high, 'the range is empty'",
    ),
    "import": (
        "Takes an existing resource into the state instead of creating it.",
        "import {\n  to = awscc.ec2.Vpc 'main'\n  id = 'vpc-0a1b2c3d'\n}",
    ),
    "moved": (
        "Gives a resource another name in the state, so that it is kept rather than destroyed and created.",
        "moved {\n  from = awscc.ec2.Vpc 'main'\n  to = awscc.ec2.Vpc 'core'\n}",
    ),
    "removed": (
        "Drops a resource from the state and leaves it in the cloud.",
        "removed {\n  from = awscc.ec2.Vpc 'legacy'\n}",
    ),
    "type": ("Names a type. This is an extension of carina-ls.", "type Port = Int(min = 1, max = 65535)"),
    "as": ("Gives a scalar the identity of a type, once its value is checked.", "let id = raw as aws.ec2.Vpc.Id"),
}
_PART_OF = {"in": "for", "else": "if"}

_PLACES = {
    "Africa": {"af-south-1": "Cape Town"},
    "Asia Pacific": {
        "ap-east-1": "Hong Kong", "ap-east-2": "Taipei", "ap-northeast-1": "Tokyo", "ap-northeast-2": "Seoul",
        "ap-northeast-3": "Osaka", "ap-south-1": "Mumbai", "ap-south-2": "Hyderabad", "ap-southeast-1": "Singapore",
        "ap-southeast-2": "Sydney", "ap-southeast-3": "Jakarta", "ap-southeast-4": "Melbourne",
        "ap-southeast-5": "Malaysia", "ap-southeast-6": "New Zealand", "ap-southeast-7": "Thailand",
    },
    "AWS GovCloud": {"us-gov-east-1": "US-East", "us-gov-west-1": "US-West"},
    "Canada": {"ca-central-1": "Central"},
    "Canada West": {"ca-west-1": "Calgary"},
    "China": {"cn-north-1": "Beijing", "cn-northwest-1": "Ningxia"},
    "Europe": {
        "eu-central-1": "Frankfurt", "eu-central-2": "Zurich", "eu-north-1": "Stockholm", "eu-south-1": "Milan",
        "eu-south-2": "Spain", "eu-west-1": "Ireland", "eu-west-2": "London", "eu-west-3": "Paris",
    },
    "Israel": {"il-central-1": "Tel Aviv"},
    "Mexico": {"mx-central-1": "Central"},
    "Middle East": {"me-central-1": "UAE", "me-south-1": "Bahrain"},
    "South America": {"sa-east-1": "Sao Paulo"},
    "US East": {"us-east-1": "N. Virginia", "us-east-2": "Ohio"},
    "US West": {"us-west-1": "N. California", "us-west-2": "Oregon"},
}  # fmt: skip
"""AWS's own display names."""
_REGIONS = {code: f"{area} ({place})" for area, places in _PLACES.items() for code, place in places.items()}


def keyword(word: str) -> Markup | None:
    entry = _KEYWORDS.get(_PART_OF.get(word, word))
    return entry and Markup().text(entry[0]).code(entry[1])


def region(written: str) -> Markup | None:
    """For `aws.Region.eu_west_1`, or any other spelling of it."""
    code = written.rpartition(".")[2].replace("_", "-")
    if (name := _REGIONS.get(code)) is None:
        return None
    return Markup().text(f"{name}: `aws.Region.{code.replace('-', '_')}` in Carina, `{code}` in AWS.")
