"""The fuzzer's laws and mutations, seeded and without atheris."""

import json
from random import Random

import pytest

from tests import acme
from tests.syntax.support import SAMPLE
from tools.fuzz import laws
from tools.fuzz.mutations import mutate_json, mutate_source

SEEDS = {
    **dict.fromkeys(["lexer", "parser", "formatter"], (SAMPLE, mutate_source)),
    "state": (acme.state([("net.Lan", "lan", {"tags": {"a": [1, 2.5]}})], exports={"id": "x"}), mutate_json),
    "schema": (json.dumps(acme.TYPES), mutate_json),
}


@pytest.mark.parametrize("name", laws.LAWS)
def test_the_law_holds_near_a_sample(name):
    text, mutate = SEEDS[name]
    inputs = {mutate(text.encode(), Random(seed)) for seed in range(20)}
    assert len(inputs) > 10
    for data in (b"", b"\xff", *inputs):
        laws.LAWS[name](data)


def test_a_formatter_that_drops_a_comment_is_caught(monkeypatch):
    monkeypatch.setattr(laws, "format_text", lambda text: text.partition("#")[0])
    with pytest.raises(AssertionError):
        laws.formatter(b"let a = 1 # why")
