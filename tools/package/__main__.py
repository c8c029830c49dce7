"""`python -m tools.package [--universal]` builds the extension for this platform, or the one for any."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.package.platforms import UV, UV_VARIABLES, Platform, this_platform

CHECKOUT = Path(__file__).resolve().parents[2]
DIST = CHECKOUT / "dist"
PROGRAM = DIST / "carina-ls"
"""The folder of the self-contained program."""
EXTENSION = CHECKOUT / "editors/vscode"
MAX_VSIX_BYTES = 60_000_000

_PYINSTALLER = "pyinstaller>=6.16,<7"


def build_wheel(directory: Path) -> Path:
    _run(*UV, "build", "--wheel", "--no-create-gitignore", "--python", sys.executable, "--out-dir", directory, CHECKOUT)
    return next(directory.glob("*.whl"))


def build_program(wheel: Path, platform: Platform, scratch: Path) -> None:
    """Freezes the wheel in a new environment, so that nothing from the checkout or its tools gets in."""
    environment = scratch / "environment"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    _run(*UV, "venv", "--no-project", "--python", sys.executable, environment)
    only_wheels = ("--only-binary", ":all:", "--python-platform", platform.wheels)
    _run(*UV, "pip", "install", "--python", python, *only_wheels, f"{wheel}[s3]", _PYINSTALLER)
    places = ("--distpath", DIST, "--workpath", scratch / "work")
    spec = Path(__file__).with_name("carina-ls.spec")
    _run(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, spec)


def build_archive(platform: Platform) -> Path:
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(DIST / f"carina-ls-{platform.name}"), kind, DIST, PROGRAM.name))


def build_vsix(server: Path, name: str, *options: str) -> Path:
    """Packs the extension with a folder that holds the program or the wheel."""
    shutil.rmtree(EXTENSION / "dist", ignore_errors=True)
    shutil.copytree(server, EXTENSION / "dist/server")  # This resolves links, which a .vsix cannot hold.
    npm = shutil.which("npm") or sys.exit("Node.js 20 or newer is needed, and npm is not on PATH.")
    _run(npm, "--prefix", EXTENSION, "run", "--silent", "package", "--", "--out", name, *options)
    shutil.rmtree(EXTENSION / "dist/server")
    vsix = EXTENSION / name
    if vsix.stat().st_size > MAX_VSIX_BYTES:
        sys.exit(f"{vsix} is larger than {MAX_VSIX_BYTES:,} bytes.")
    return vsix


def _run(*command: str | Path) -> None:
    if subprocess.run(command, env=UV_VARIABLES, check=False).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.package", description=__doc__)
    parser.add_argument("--universal", action="store_true", help="pack the wheel, which needs Python or uv to run")
    is_universal = parser.parse_args().universal
    with TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch, "wheel"))
        if is_universal:
            built = [build_vsix(wheel.parent, "carina-ls-universal.vsix")]
        else:
            platform = this_platform()
            build_program(wheel, platform, Path(scratch))
            built = [build_archive(platform), build_vsix(PROGRAM, "carina-ls.vsix", "--target", platform.name)]
    for file in built:
        print(f"Built {file.relative_to(CHECKOUT)} ({file.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
