"""Carina's keywords. The checker, completion and hover all read them here."""

from enum import Flag, auto
from typing import NamedTuple


class Place(Flag):
    """Where a keyword can begin a construct."""

    TOP_LEVEL = auto()
    AFTER_LET = auto()
    """As the value of a top-level `let`."""
    IN_BRANCH = auto()
    """Inside the braces of an `if`, a `for` or a `fn`."""


class Keyword(NamedTuple):
    """A keyword, with what users are told of it."""

    word: str
    summary: str
    """A few words for a list of completions."""
    description: str
    example: str
    template: str
    """What completion inserts. The cursor stops at each `«…»`.

    A stop for an expression is empty, since editors wrap selected text in the bracket or quote that is typed over it.
    """
    places: Place
    root_only: bool = False
    """A module cannot have it."""
    is_extension: bool = False


_ALL = (
    Keyword(
        "provider",
        "configures a provider",
        "Configures a provider. Bound by `let`, it is a named instance that a resource picks in its `directives`.",
        example="provider awscc {\n  region = aws.Region.eu_west_1\n}",
        template="provider «awscc» {\n  region = «»\n}",
        places=Place.TOP_LEVEL | Place.AFTER_LET,
        root_only=True,
    ),
    Keyword(
        "backend",
        "says where the state is kept",
        "Says where the state is kept. Without one, it is `carina.state.json` in this directory.",
        example="backend s3 {\n  bucket = 'acme-state'\n  key    = 'shop.json'\n}",
        template="backend s3 {\n  bucket = '«»'\n  key    = '«carina.state.json»'\n}",
        places=Place.TOP_LEVEL,
        root_only=True,
    ),
    Keyword(
        "let",
        "names a value or a resource",
        "Names a value or a resource. At the top level, every file of the directory sees the name.",
        example="let stage = 'prod'",
        template="let «name» = «»",
        places=Place.TOP_LEVEL | Place.IN_BRANCH,
    ),
    Keyword(
        "read",
        "reads a data source",
        "Looks up something that exists already. Carina never creates, changes or deletes it.",
        example="let me = read aws.sts.CallerIdentity {}",
        template="read «»",
        places=Place.AFTER_LET | Place.IN_BRANCH,
    ),
    Keyword(
        "use",
        "imports a module",
        "Imports a directory as a module, which is then called by that name.",
        example="let service = use { source = './service' }\nlet web = service { port = 443 }",
        template="use {\n  source = '«»'\n}",
        places=Place.AFTER_LET,
    ),
    Keyword(
        "upstream_state",
        "reads another configuration's exports",
        "Reads the `exports` of another configuration from its state.",
        example="let network = upstream_state { source = '../network' }",
        template="upstream_state {\n  source = '«»'\n}",
        places=Place.AFTER_LET,
        root_only=True,
    ),
    Keyword(
        "wait",
        "waits for an attribute of a resource",
        "Holds back whatever reads this binding until an attribute of the resource has a value.",
        example="let issued = wait certificate {\n  until = certificate.status == 'ISSUED'\n}",
        template="wait «target» {\n  until = «»\n}",
        places=Place.AFTER_LET,
    ),
    Keyword(
        "for",
        "repeats a declaration",
        "Declares one resource or module instance for each element of a list or entry of a map.",
        example="let vpcs = for name, block in blocks {\n  awscc.ec2.Vpc { cidr_block = block }\n}",
        template="for «item» in «» {\n  «»\n}",
        places=Place.TOP_LEVEL | Place.AFTER_LET,
    ),
    Keyword(
        "if",
        "declares on a condition",
        "Chooses a value, or whether to declare something. The condition must be known before planning.",
        example="let days = if is_prod { 365 } else { 7 }",
        template="if «» {\n  «»\n}",
        places=Place.TOP_LEVEL | Place.AFTER_LET | Place.IN_BRANCH,
    ),
    Keyword(
        "fn",
        "defines a function",
        "Declares a function. Its body sees its parameters and other functions, but no top-level binding.",
        example='fn label(stage: String): String {\n  "shop-${stage}"\n}',
        template="fn «name»(«») {\n  «»\n}",
        places=Place.TOP_LEVEL,
    ),
    Keyword(
        "arguments",
        "declares a module's inputs",
        "Declares what callers pass to this module. An argument with a default is optional.",
        example="arguments {\n  name: String\n  port: Int = 443\n}",
        template="arguments {\n  «name»: «String»\n}",
        places=Place.TOP_LEVEL,
    ),
    Keyword(
        "attributes",
        "declares a module's outputs",
        "Declares what callers can read from an instance of this module.",
        example="attributes {\n  group_id = group.group_id\n}",
        template="attributes {\n  «name» = «»\n}",
        places=Place.TOP_LEVEL,
    ),
    Keyword(
        "exports",
        "publishes values to other configurations",
        "Stores values in the state, for other configurations to read through `upstream_state`.",
        example="exports {\n  vpc_id = vpc.vpc_id\n}",
        template="exports {\n  «name»: «String» = «»\n}",
        places=Place.TOP_LEVEL,
        root_only=True,
    ),
    Keyword(
        "import",
        "adopts an existing resource",
        "Takes an existing resource into the state instead of creating it.",
        example="import {\n  to = awscc.ec2.Vpc 'main'\n  id = 'vpc-0a1b2c3d'\n}",
        template="import {\n  to = «»\n  id = '«»'\n}",
        places=Place.TOP_LEVEL,
        root_only=True,
    ),
    Keyword(
        "moved",
        "renames a resource in the state",
        "Gives a resource another name in the state, so that it is kept rather than destroyed and created.",
        example="moved {\n  from = awscc.ec2.Vpc 'main'\n  to = awscc.ec2.Vpc 'core'\n}",
        template="moved {\n  from = «»\n  to   = «»\n}",
        places=Place.TOP_LEVEL,
        root_only=True,
    ),
    Keyword(
        "removed",
        "forgets a resource without deleting it",
        "Drops a resource from the state and leaves it in the cloud.",
        example="removed {\n  from = awscc.ec2.Vpc 'legacy'\n}",
        template="removed {\n  from = «»\n}",
        places=Place.TOP_LEVEL,
        root_only=True,
    ),
    Keyword(
        "require",
        "constrains a module's arguments",
        "A condition on a module's arguments, with the message for a call that breaks it.",
        example="require low <= high, 'the range is empty'",
        template="require «», '«»'",
        places=Place.TOP_LEVEL,
    ),
    Keyword(
        "type",
        "names a type",
        "Names a type. This is an extension of carina-ls.",
        example="type Port = Int(min = 1, max = 65535)",
        template="type «Name» = «»",
        places=Place.TOP_LEVEL,
        is_extension=True,
    ),
    Keyword(
        "as",
        "casts a value",
        "Gives a scalar the identity of a type, once its value is checked.",
        example="let id = raw as aws.ec2.Vpc.Id",
        template="as «»",
        places=Place(0),
    ),
)
KEYWORDS = {keyword.word: keyword for keyword in _ALL}
PART_OF = {"in": "for", "else": "if"}
"""The words that only continue the construct of another keyword."""
