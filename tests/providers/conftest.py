import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace


@pytest.fixture
def report(tmp_path):
    """Checks a configuration against the catalogue."""

    def report(text):
        (tmp_path / "main.crn").write_text(text, encoding="utf-8")
        return batch.check(Workspace(Options()), batch.configurations([tmp_path], False))

    return report
