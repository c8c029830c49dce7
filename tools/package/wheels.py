"""`python -m tools.package.wheels` checks that on every platform our dependencies install with no compiler."""

import subprocess
import sys
import tomllib
from pathlib import Path

from tools.package.platforms import PLATFORMS, UV, UV_VARIABLES, Platform

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_CHECKOUT = Path(__file__).resolve().parents[2]


def problem(project: Path, platform: Platform, python: str) -> str | None:
    """Says why `pip install` would fail or need a compiler: it takes the newest release, even one with no wheel.

    One resolution gives both the releases and their wheels, because the index can change between two.
    """
    target = ("--python", sys.executable, "--python-platform", platform.wheels, "--python-version", python)
    command = (*UV, "pip", "compile", "--format=pylock.toml", "--extra=s3", *target, "pyproject.toml")
    resolution = subprocess.run(command, cwd=project, env=UV_VARIABLES, capture_output=True, text=True, check=False)
    if resolution.returncode:
        return "\n".join(resolution.stderr.splitlines()[:3]) or "uv failed"
    packages = tomllib.loads(resolution.stdout)["packages"]
    if compiled := [f"{package['name']}=={package['version']}" for package in packages if not package.get("wheels")]:
        return f"no wheel for {', '.join(compiled)}. Set an upper bound for this platform in pyproject.toml."
    return None


def main() -> int:
    status = 0
    for platform in PLATFORMS.values():
        for python in PYTHONS:
            found = problem(_CHECKOUT, platform, python)
            print(f"{platform.name}, Python {python}: {found or 'fine'}")
            if found:
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
