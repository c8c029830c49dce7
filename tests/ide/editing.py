"""Completing and fixing in a project that is written as one text."""

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.fixes.actions import actions
from carina_analysis.ide.rewrites import by_file, rewritten
from tests.projects import project

CORE = ("ec2.", "iam.", "s3.")
NETWORK = """
#- /network.crn
provider awscc {
  region = aws.Region.eu_west_1
}
let vpc = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }
let web = awscc.ec2.Subnet { vpc_id = vpc.vpc_id }
let stage = 'dev'
let port = 80
"""
MODULE = """
#- /mod/main.crn
arguments {
  network: aws.ec2.Vpc.Id
  size: 'small' | 'large'
  note: String = ''
}
let inner = awscc.ec2.Subnet { vpc_id = network }
attributes {
  subnet = inner.subnet_id
  text = note
}
"""


def offered(directory, text):
    made = project(directory, text)
    made.workspace.inputs.open(made.cursor[0], made.texts[made.cursor[0]])
    return made, complete(made.workspace, *made.cursor)


def labels(directory, text):
    return [item.label for item, _ in offered(directory, text)[1].items]


def accepted(directory, text, label):
    """The cursor's file after accepting an item."""
    made, found = offered(directory, text)
    item, (start, end) = next(pair for pair in found.items if pair[0].label == label)
    before = made.texts[made.cursor[0]]
    return before[:start] + item.plain() + before[end:]


def fixes_at(made):
    path, offset = made.cursor
    return actions(made.workspace, path, offset, offset)


def applied(made, fix):
    """Edits the buffers, and returns the texts that they had."""
    originals = {}
    for path, rewrites in by_file(fix.rewrites).items():
        originals[path] = made.workspace.document(path).text
        made.workspace.inputs.open(path, rewritten(originals[path], rewrites))
    return originals
