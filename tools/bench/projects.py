"""The projects that are measured."""

from pathlib import Path

SHARED = "let retention = 30\nlet team = 'platform'\n"
SERVICE = """\
let net_{n} = awscc.ec2.Vpc {{
  cidr_block = cidr_subnet('10.0.0.0/8', 16, {n})

  tags = {{
    Team = "${{team}}-{n}"
  }}
}}

let guard_{n} = awscc.ec2.SecurityGroup {{
  group_description = 'service {n}'
  vpc_id            = net_{n}.vpc_id

  security_group_egress {{
    ip_protocol = tcp
    from_port   = 5432
    to_port     = 5432
    cidr_ip     = net_{n}.cidr_block
  }}
}}

awscc.ec2.VpcEndpoint {{
  vpc_id             = net_{n}.vpc_id
  service_name       = 'com.amazonaws.eu-west-1.logs'
  security_group_ids = [guard_{n}.group_id]
}}

awscc.logs.LogGroup {{
  log_group_name    = "/${{team}}/{n}"
  retention_in_days = retention
}}

"""
GOOD, BAD = "vpc_id", "cidr_block"


MODULE = "arguments {\n  team: String\n  retention: Int = 30\n}\n\n"
CALL = "let module_{n} = use {{ source = '../../modules/{n}' }}\nmodule_{n} {{ team = team }}\n\n"


def write_project(root: Path, lines: int, file_lines: int) -> Path:
    """Write one configuration. Returns the file to edit."""
    count, per_file = (number // SERVICE.count("\n") for number in (lines, file_lines))
    (root / "shared.crn").write_text(SHARED)
    for first in range(0, count, per_file):
        (root / f"services_{first}.crn").write_text(_services(range(first, min(first + per_file, count))))
    return root / "services_0.crn"


def write_repository(root: Path, configurations: int) -> Path:
    """Write a repository.

    Each configuration has two services and calls two of ten modules. Returns the file to edit.
    """
    files = {f"modules/{number}/main.crn": MODULE + _services(range(number, number + 1)) for number in range(10)}
    for number in range(configurations):
        calls = "".join(CALL.format(n=(number + step) % 10) for step in (0, 1))
        files |= {f"stacks/{number}/shared.crn": SHARED, f"stacks/{number}/main.crn": calls + _services(range(20, 22))}
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root / f"stacks/{configurations // 2}/main.crn"


def _services(numbers: range) -> str:
    return "".join(SERVICE.format(n=number) for number in numbers)
