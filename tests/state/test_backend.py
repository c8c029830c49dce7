import json
from pathlib import Path

import pytest

from carina_analysis.state.backend import LOCK_FILE, S3, Local, backend_of, read_lock
from tests.state.samples import refusal


def test_a_local_path_is_relative_to_the_directory_unless_absolute(tmp_path):
    assert backend_of("local", {}, tmp_path) == Local(tmp_path / "carina.state.json")
    assert backend_of("local", {"path": "./a/s.json"}, tmp_path) == Local(tmp_path / "a" / "s.json")
    assert backend_of("local", {"path": str(tmp_path / "s.json")}, Path("elsewhere")) == Local(tmp_path / "s.json")


@pytest.mark.parametrize(
    ("written", "region"),
    [(None, None), ("us-east-1", "us-east-1"), ("aws.Region.ap_northeast_1", "ap-northeast-1")],
)
def test_the_lock_of_an_s3_backend(tmp_path, written, region):
    attributes = {"bucket": "b", "key": "k", "region": written, "encrypt": True}
    (tmp_path / LOCK_FILE).write_text(json.dumps({"backend_type": "s3", "attributes": attributes}))
    assert read_lock(tmp_path) == S3("b", "k", region)


def test_no_lock(tmp_path):
    assert read_lock(tmp_path) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ('{"attributes": {}}', "`backend_type`"),
        ('{"backend_type": "github", "attributes": {}}', "not from `github`"),
        ('{"backend_type": "s3", "attributes": {"bucket": "b"}}', "`key`"),
        ('{"backend_type": "local", "attributes": {"path": 1}}', "`path`"),
    ],
)
def test_a_bad_lock(tmp_path, text, cause):
    (tmp_path / LOCK_FILE).write_text(text)
    message = refusal(read_lock(tmp_path))
    assert message.startswith(LOCK_FILE)
    assert cause in message
