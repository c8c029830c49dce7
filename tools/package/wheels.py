"""`python -m tools.package.wheels` checks that on every platform our dependencies install with no compiler."""

import subprocess
import sys
from pathlib import Path

from tools.package.platforms import PLATFORMS, UV, UV_VARIABLES, Platform

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_PYPROJECT = Path(__file__).resolve().parents[2] / "pyproject.toml"


def problem(platform: Platform, python: str) -> str | None:
    """Wheels alone must do, and be what plain `pip install` takes too: it prefers a newer release that has none."""
    wheels = _resolve(platform, python, "--only-binary", ":all:")
    newest = _resolve(platform, python)
    if wheels.returncode or newest.returncode:
        return "\n".join((wheels.stderr + newest.stderr).splitlines()[:3]) or "uv failed"
    if compiled := set(newest.stdout.split()) - set(wheels.stdout.split()):
        return f"no wheel for {', '.join(sorted(compiled))}. Set an upper bound for this platform in pyproject.toml."
    return None


def _resolve(platform: Platform, python: str, *options: str) -> subprocess.CompletedProcess[str]:
    target = ("--python", sys.executable, "--python-platform", platform.wheels, "--python-version", python)
    command = (*UV, "pip", "compile", "--no-header", "--no-annotate", "--extra=s3", *target, *options, str(_PYPROJECT))
    return subprocess.run(command, env=UV_VARIABLES, capture_output=True, text=True, check=False)


def main() -> int:
    status = 0
    for platform in PLATFORMS.values():
        for python in PYTHONS:
            found = problem(platform, python)
            print(f"{platform.name}, Python {python}: {found or 'fine'}")
            if found:
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
