"""Tells PyInstaller what goes into the self-contained program. `python -m tools.package` runs it."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

sys.path.append(SPECPATH)
from licences import licences

OURS = ["carina_analysis", "carina_server"]
# S3, and the services that hand out credentials for it.
AWS_SERVICES = {"s3", "sts", "sso", "sso-oidc", "signin"}
# Each would bring a library of its own, and nothing that we call needs it.
UNUSED_MODULES = ["_bz2", "_lzma", "_uuid", "curses", "readline", "setuptools", "sqlite3", "tkinter"]
# Linux systems differ in these. All have the rest: the C and C++ runtimes, and zlib.
SYSTEM_LIBRARIES = ["libcrypto*", "libexpat*", "libffi*", "libmpdec*", "libssl*"]


def is_needed(file):
    match Path(file).parts:
        case ("botocore" | "boto3", "data", service, _, *_):
            return service in AWS_SERVICES
    return True


analysis = Analysis(
    ["launcher.py"],
    hiddenimports=[module for package in OURS for module in collect_submodules(package)],
    datas=[file for package in OURS for file in collect_data_files(package)] + copy_metadata("carina-ls"),
    binaries=collect_dynamic_libs("wasmtime", search_patterns=["*.so", "*.dylib", "*.dll"]),
    excludes=UNUSED_MODULES,
)
analysis.exclude_system_libraries(list_of_exceptions=SYSTEM_LIBRARIES)
# direct_url.json says where the wheel lay during the build.
datas = [entry for entry in analysis.datas if is_needed(entry[0]) and not entry[0].endswith("direct_url.json")]
program = EXE(PYZ(analysis.pure), analysis.scripts, name="carina-ls", exclude_binaries=True, upx=False)
folder = COLLECT(program, analysis.binaries, datas, name="carina-ls", upx=False)

sources = [source for _, source, _ in analysis.scripts + analysis.pure + analysis.binaries + datas]
Path(folder.name, "LICENSES.txt").write_text(licences(sources), encoding="utf-8")
