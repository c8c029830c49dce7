"""The platforms that get a self-contained package, and how to ask uv for their wheels."""

import os
import platform
import sys
from typing import NamedTuple

UV = (sys.executable, "-m", "uv", "--quiet")
UV_VARIABLES = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "13.0"}
"""Without the variable, the oldest macOS to be served would be uv's choice."""


class Platform(NamedTuple):
    """A system and a processor, by VS Code's name for the pair and by uv's."""

    name: str
    wheels: str


PLATFORMS = {
    ("Linux", "x86_64"): Platform("linux-x64", "x86_64-manylinux_2_28"),
    ("Linux", "aarch64"): Platform("linux-arm64", "aarch64-manylinux_2_28"),
    ("Darwin", "x86_64"): Platform("darwin-x64", "x86_64-apple-darwin"),
    ("Darwin", "arm64"): Platform("darwin-arm64", "aarch64-apple-darwin"),
    ("Windows", "AMD64"): Platform("win32-x64", "x86_64-pc-windows-msvc"),
    ("Windows", "ARM64"): Platform("win32-arm64", "aarch64-pc-windows-msvc"),
}


def this_platform() -> Platform:
    system, processor = platform.system(), platform.machine()
    if (system, processor) not in PLATFORMS:
        sys.exit(f"There is no self-contained package for {system} on {processor}. Try `make vsix-universal`.")
    return PLATFORMS[system, processor]
