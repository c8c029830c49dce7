from textwrap import dedent

import pytest

from tests import acme, projects


@pytest.fixture
def check(tmp_path):
    def run(text, settings="", **options):
        return projects.check(tmp_path, dedent(text) + acme.files(settings=settings), **options)

    return run
