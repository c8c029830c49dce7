"""The examples of docs/types.md report what their comments say, and nothing else."""

import re
from pathlib import Path

import pytest

from tests.projects import check

PAGE = (Path(__file__).parents[1] / "docs/types.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```crn\n(.*?)^```", PAGE, flags=re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("number", range(PAGE.count("```crn")))
def test_example(tmp_path, number):
    check(tmp_path, EXAMPLES[number])
