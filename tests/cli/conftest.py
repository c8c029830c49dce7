import json
from typing import NamedTuple

import pytest

from carina_server.cli.group import dispatch
from tests.cli.support import write


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def codes(self):
        return [diagnostic["code"] for diagnostic in self.json["diagnostics"]]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty directory, which is the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return Outcome(dispatch(list(arguments)), *capsys.readouterr())

    return run


@pytest.fixture
def check(project, run):
    def check(text, *arguments):
        write(project, text)
        return run("check", *arguments)

    return check
