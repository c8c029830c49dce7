"""The licences of all that the self-contained program holds, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)


def licences(sources: Iterable[str]) -> str:
    """The notices of Python, and of the installed packages that own any of these files."""
    shipped = {Path(source).resolve() for source in sources}
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    sections = {
        f"Python {sysconfig.get_python_version()}": _read(python / "LICENSE.txt"),
        "Software that is part of Python": _read(Path(__file__).with_name("python-notices.txt")),
    }
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        if any(Path(file.locate()).resolve() in shipped for file in package.files or ()):
            sections[f"{package.name} {package.version}"] = _notices(package)
    rule = "=" * 80
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in sections.items())


def _notices(package: Distribution) -> str:
    files = [file for file in package.files or () if _is_notice(file.parts)]
    if files:
        return "\n".join(_read(Path(file.locate())) for file in files)
    # siphash24 names its licences and its authors only in its metadata.
    if "Apache-2.0" in package.metadata.get_all("License-Expression", [""])[0].split(" OR "):
        return f"This is used under the Apache License 2.0, whose text is above.\n\n{package.read_text('METADATA')}"
    sys.exit(f"{package.name} has no licence file, so it cannot be shipped.")


def _is_notice(parts: tuple[str, ...]) -> bool:
    in_licence_folder = parts[0].endswith(".dist-info") and parts[1] == "licenses"
    return in_licence_folder or bool(_LICENCE_FILE.match(parts[-1]) and not parts[-1].endswith((".py", ".pyc")))


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
