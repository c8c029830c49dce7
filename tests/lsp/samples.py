"""Small configurations. Whatever a test points at has wide text before it on its line."""

import json

from tests.lsp.editor import WIDE

PROVIDER = "provider awscc {\n  region = aws.Region.ap_northeast_1\n}\n"
VPC = "let vpc = awscc.ec2.Vpc {\n  cidr_block = '10.0.0.0/16'\n}\n"
SUBNET = f"""awscc.ec2.Subnet {{
  {WIDE} vpc_id = vpc.vpc_id
  {WIDE} cidr_block = '10.0.1.0/24'
}}
"""
NETWORK = {"providers.crn": PROVIDER, "vpc.crn": VPC, "subnet.crn": SUBNET}

GOOD = f"exports {{\n  {WIDE} port: Int = 8080\n}}\n"
BAD = GOOD.replace("8080", "'八十'")

MODULE = "arguments {\n  port: Int\n}\nattributes {\n  same: Int = port\n}\n"
CALLER = "let web = use { source = '../web' }\nweb {\n  port = 80\n}\n"

UPSTREAM = "exports {\n  block: String = env('BLOCK')\n}\n"
DOWNSTREAM = f"""{PROVIDER}
let base = upstream_state {{ source = '../base' }}
awscc.ec2.Vpc {{
  {WIDE} cidr_block = base.block
}}
"""


def state(**exports):
    return json.dumps(
        {"version": 10, "serial": 1, "lineage": "test", "carina_version": "0.1.0", "resources": [], "exports": exports}
    )
