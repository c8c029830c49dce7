"""The check that our dependencies need no compiler, against an index on loopback."""

import io
import tarfile
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tools.package.platforms import PLATFORMS
from tools.package.wheels import problem

LINUX = PLATFORMS["Linux", "x86_64"]
WINDOWS = PLATFORMS["Windows", "AMD64"]
PYPROJECT = """
[project]
name = "app"
version = "1"
optional-dependencies.s3 = ["native"]

[tool.uv]
no-cache = true
no-index = true
find-links = ["{}"]
"""


class Index(ThreadingHTTPServer):
    """Serves the releases of a package named `native`, and can publish another as soon as it has been asked."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Files, directory=folder))
        self.folder = folder
        self.next_version = None

    def publish(self, version, tag):
        """Adds a source archive and one wheel."""
        stem = f"native-{version}"
        metadata = f"Metadata-Version: 2.4\nName: native\nVersion: {version}\n".encode()
        with zipfile.ZipFile(self.folder / f"{stem}-{tag}.whl", "w") as wheel:
            wheel.writestr(f"{stem}.dist-info/METADATA", metadata)
        with tarfile.open(self.folder / f"{stem}.tar.gz", "w:gz") as source:
            member = tarfile.TarInfo(f"{stem}/PKG-INFO")
            member.size = len(metadata)
            source.addfile(member, io.BytesIO(metadata))


class Files(SimpleHTTPRequestHandler):
    def list_directory(self, path):
        listing = super().list_directory(path)
        if version := self.server.next_version:
            self.server.next_version = None
            self.server.publish(version, "py3-none-any")
        return listing


@pytest.fixture
def index(tmp_path):
    """The index of the project in `tmp_path`."""
    (tmp_path / "index").mkdir()
    with Index(tmp_path / "index") as server:
        (tmp_path / "pyproject.toml").write_text(PYPROJECT.format(f"http://127.0.0.1:{server.server_port}/"))
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("platform", "python"), [(LINUX, "3.12"), (WINDOWS, "3.13")])
def test_the_newest_release_needs_a_wheel_for_the_platform_and_the_python(tmp_path, index, platform, python):
    index.publish("1", "py3-none-any")
    index.publish("2", "cp312-cp312-win_amd64")
    assert problem(tmp_path, WINDOWS, "3.12") is None
    assert problem(tmp_path, platform, python).startswith("no wheel for native==2.")


def test_a_release_that_appears_during_the_check_is_no_problem(tmp_path, index):
    index.publish("1", "py3-none-any")
    index.next_version = "2"
    assert problem(tmp_path, LINUX, "3.12") is None
    assert index.next_version is None


def test_a_dependency_that_cannot_be_resolved_is_named(tmp_path, index):
    assert "native" in problem(tmp_path, LINUX, "3.12")
