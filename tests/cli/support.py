import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
ENTRY = "import sys; from carina_server.cli.main import main; sys.exit(main())"
BAD_CIDR = "awscc.ec2.Vpc {\n  cidr_block = 'wide'\n}\n"
UNKNOWN_CIDR = "awscc.ec2.Vpc {\n  cidr_block = env('RANGE')\n}\n"
WARNING = "let name = 'app-${stage}'\n"

_HEADER = re.compile(r"^#- (.+?)(?:, saved as (\S+))?\n", re.MULTILINE)


def write(directory, text):
    """A line `#- path` starts a file, and text before the first is main.crn."""
    parts = _HEADER.split(text if text.startswith("#- ") else f"#- main.crn\n{text}")[1:]
    for name, encoding, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding or "utf-8"))


def process(*arguments, before="", variables=None, **options):
    """The real entry point in a process of its own, after the Python code `before`."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "CARINA_LS_TRACEBACK")}
    return subprocess.run(
        [sys.executable, "-c", f"{before}\n{ENTRY}", *arguments],
        env=inherited | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"} | (variables or {}),
        encoding="utf-8",
        timeout=60,
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )
