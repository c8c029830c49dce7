import json
from pathlib import Path

import pytest

from carina_analysis.state.backend import S3, GitHub, Local, backend_of
from carina_analysis.state.backend_lock import LOCK_FILES, BackendLock, backend_in_use, read_lock
from tests.state.samples import refusal

LOCK_FILE, OLD_LOCK_FILE = LOCK_FILES
ON_GITHUB = {"repository": "acme/infra.state", "branch": "state/prod", "path": "apps/shop.json"}


def test_a_local_path_is_relative_to_the_directory_unless_absolute(tmp_path):
    assert backend_of("local", {}, tmp_path) == Local(tmp_path / "carina.state.json")
    assert backend_of("local", {"path": "./a/s.json"}, tmp_path) == Local(tmp_path / "a" / "s.json")
    assert backend_of("local", {"path": str(tmp_path / "s.json")}, Path("elsewhere")) == Local(tmp_path / "s.json")


@pytest.mark.parametrize(
    ("written", "region"),
    [
        (None, None),
        ("us-east-1", "us-east-1"),
        ("Region.us_east_1", "us-east-1"),
        ("cfg.home", "cfg.home"),
        ("aws.Region.ap_northeast_1", "ap-northeast-1"),
    ],
)
def test_the_lock_of_an_s3_backend(tmp_path, written, region):
    attributes = {"bucket": "b", "key": "k", "region": written, "encrypt": True}
    (tmp_path / LOCK_FILE).write_text(json.dumps({"backend_type": "s3", "attributes": attributes}))
    assert read_lock(tmp_path).backend == S3("b", "k", region)


def test_the_old_place_of_the_lock_counts_only_without_the_new(tmp_path):
    (tmp_path / ".carina").mkdir()
    (tmp_path / OLD_LOCK_FILE).write_text('{"backend_type": "local", "attributes": {"path": "old.json"}}')
    assert read_lock(tmp_path) == BackendLock(OLD_LOCK_FILE, Local(tmp_path / "old.json"))
    (tmp_path / LOCK_FILE).write_text(json.dumps({"backend_type": "github", "attributes": ON_GITHUB}))
    assert read_lock(tmp_path) == BackendLock(LOCK_FILE, GitHub(**ON_GITHUB))


@pytest.mark.parametrize(
    ("locked", "region"),
    [(S3("b", "k"), "cn-north-1"), (S3("b", "k", "eu-west-1"), "eu-west-1"), (S3("other", "k"), None)],
)
def test_a_lock_without_a_region_takes_that_of_the_same_bucket_in_the_sources(locked, region):
    assert backend_in_use(BackendLock(LOCK_FILE, locked), S3("b", "k", "cn-north-1")).region == region


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("repository", [None, "acme", "a/b/c", "../b", "a/.", "a/b?c", "a@example.com/b", "https://a/b", "a/b\n"]),
        ("branch", [None, 1, ""]),
        ("path", [None, "", "/a.json", "a//b.json", "a/", "../a.json", "a.json.lock"]),
    ],
)
def test_bad_settings_of_a_github_backend(name, texts):
    for text in texts:
        assert f"`{name}`" in refusal(backend_of("github", ON_GITHUB | {name: text}, Path()))


def test_no_lock(tmp_path):
    assert read_lock(tmp_path) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ('{"attributes": {}}', "`backend_type`"),
        ('{"backend_type": "gcs", "attributes": {}}', "not from `gcs`"),
        ('{"backend_type": "s3", "attributes": {"bucket": "b"}}', "`key`"),
        ('{"backend_type": "local", "attributes": {"path": 1}}', "`path`"),
    ],
)
def test_a_bad_lock(tmp_path, text, cause):
    (tmp_path / LOCK_FILE).write_text(text)
    message = refusal(read_lock(tmp_path).backend)
    assert message.startswith(LOCK_FILE)
    assert cause in message
