import subprocess
import sys

import argon2
import pytest
from rich.pretty import pretty_repr

from carina_analysis.state.address import Address
from carina_analysis.state.model import StoredEnum
from carina_analysis.state.secrets import Comparison, compare_secret
from tests.state.samples import read_value, row, state_of

ADMIN = Address("demo", "db.User", "admin")
MOVED = Address("demo", "db.User", "moved")
SALT = b"carina:demo.db.User:admin:password"
HUNTER2 = "ff72dc838d99f80b702a23da97c47d30549df6d81f937c2d622cd91d1f2c9102"


def phc(password, memory_cost=19456):
    return argon2.PasswordHasher(time_cost=2, memory_cost=memory_cost, parallelism=1).hash(password)


def compare(plain, stored, address=ADMIN):
    return compare_secret(plain, stored, address, "password")


def test_a_marker_without_salt_is_bound_to_its_address():
    stored = read_value(f"_secret:argon2:{HUNTER2}")
    assert compare("hunter2", stored) is Comparison.SAME
    assert compare("hunter3", stored) is Comparison.DIFFERENT
    assert compare("hunter2", stored, MOVED) is Comparison.DIFFERENT


@pytest.mark.parametrize("marker", [f"argon2-legacy:{SALT.hex()}:{HUNTER2}", phc('"hunter2"')], ids=["legacy", "phc"])
def test_a_marker_with_its_own_salt_survives_a_move(marker):
    stored = read_value(f"_secret:{marker}", 12)
    assert stored == read_value({"$secret": marker}, 14)
    assert compare("hunter2", stored, MOVED) is Comparison.SAME
    assert compare("hunter3", stored, MOVED) is Comparison.DIFFERENT


def test_the_password_is_compact_sorted_json():
    stored = read_value({"$secret": phc('{"a":[1,2.5,true],"b":"é\\n"}')}, 14)
    assert compare({"b": "é\n", "a": [1, 2.5, True]}, stored) is Comparison.SAME


def test_against_a_value_that_is_no_marker():
    assert compare("hunter2", "hunter2") is Comparison.SAME
    for plain, stored in [("hunter2", "other"), (1, 1), ("a", StoredEnum("a")), (["a"], ["a"])]:
        assert compare(plain, stored) is Comparison.DIFFERENT


@pytest.mark.parametrize(
    "marker",
    ["scrypt:00", 7, f"argon2-legacy:00:{HUNTER2}", phc('"hunter2"', memory_cost=8)],
    ids=["algorithm", "number", "short salt", "cost"],
)
def test_a_marker_that_we_do_not_know_cannot_be_checked(marker):
    assert compare("hunter2", read_value({"$secret": marker}, 21)) is Comparison.CANNOT_TELL


def test_text_that_cannot_be_encoded_cannot_be_checked():
    assert compare("\ud800", read_value(f"_secret:argon2:{HUNTER2}")) is Comparison.CANNOT_TELL


def test_a_secret_is_hashed_once(monkeypatch):
    hashed = []
    monkeypatch.setattr(argon2.low_level, "hash_secret_raw", lambda password, *_, **__: hashed.append(password))
    for _ in range(3):
        compare("only in this test", read_value(f"_secret:argon2:{HUNTER2}"))
    assert hashed == [b'"only in this test"']


@pytest.mark.parametrize("show", [repr, str, pretty_repr])
@pytest.mark.parametrize("digest", [HUNTER2, HUNTER2[:-1]])
def test_the_hash_is_never_shown(show, digest):
    shown = show(state_of(row(attributes={"a": {"b": [f"_secret:argon2:{digest}"]}})))
    assert "[StoredSecret()]" in shown


def test_slow_libraries_are_not_loaded_until_needed():
    program = (
        "import sys, carina_analysis.state.remote, carina_analysis.state.secrets;"
        "print(sorted({'argon2', 'boto3', 'botocore'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
