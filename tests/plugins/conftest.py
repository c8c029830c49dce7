import pytest

from carina_analysis import caching
from carina_analysis.providers.plugins import running


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv(caching.DIRECTORY_VARIABLE, str(directory))
    return directory


@pytest.fixture
def runs(monkeypatch):
    """The file of each plugin that has been run."""
    files, run = [], running.run
    monkeypatch.setattr(running, "run", lambda path, digest: files.append(path) or run(path, digest))
    return files
