import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carina_analysis.state import json_files
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import decode_state, read_state
from tests.state.samples import applied, document, later_row, read_value, refusal, row

PRIVATE = "swordfish"


def deposed(key, identifier):
    return {"key": key, "identifier": identifier, "attributes": {}}


def nested(depth, opener=b"[", closer=b"]"):
    """A state whose deepest point is `depth` levels down."""
    return document(exports={"x": "HERE"}).replace(b'"HERE"', opener * (depth - 2) + b"1" + closer * (depth - 2))


BAD = {
    "is empty": b" \n",
    "not valid JSON": document(row(attributes={"a": PRIVATE}))[:-9],
    "invalid character": PRIVATE.encode(),
    "save it as UTF-8": document().decode().encode("utf-16"),
    "(see line 1); save it": document().decode().encode("utf-16-be"),
    "not in UTF-8": document(exports={"x": "HERE"}).replace(b"HERE", PRIVATE.encode() + b"\xff"),
    "Expected `object`": b"[]",
    "`version`": b"{}",
    "`$.version`": document(version=PRIVATE),
    "`serial`": b'{"version": 10}',
    "`$.resources[0].attributes`": document(row(attributes=PRIVATE)),
    "`$.resources[0].prefixes[...]`": document(row(prefixes={PRIVATE: 1})),
    "without `identity`": document(row(identity=None)),
    "no `attributes` for demo.net.Network core": document(later_row()),
    "no `current`": document(row(), version=15),
    "lacks the `identifier`": document(later_row(applied(identifier=None)), version=15),
    "`explicit` node": document(row(explicit={"kind": PRIVATE})),
    "two rows for demo.net.Network v.a": document(row(identity="v.a"), row(identity='v["a"]')),
    "same key": document(row(deposed=[deposed("k", "1"), deposed("k", "2")])),
    "same identifier": document(row(deposed=[deposed("k", PRIVATE), deposed("l", PRIVATE)])),
    "out of range": document(exports={"x": 10**400}),
    "limit of 200": nested(201),
    "nested deeper": b"[" * 100_000,
}


@pytest.mark.parametrize("cause", BAD)
def test_the_cause_is_named_and_no_value_is_quoted(cause):
    message = refusal(decode_state(BAD[cause]))
    assert cause in message
    assert PRIVATE not in message


def test_nesting_up_to_the_limit_is_read():
    assert isinstance(decode_state(nested(200)), State)
    assert isinstance(decode_state(nested(200, b'{"a":', b"}")), State)


def test_brackets_in_strings_are_not_nesting():
    texts = ["\\", "[" * 300, '"' + "{" * 300, '\\"' + "[" * 300]
    assert read_value(texts) == texts


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "carina.state.json"
    with path.open("wb") as file:
        file.truncate(json_files.MAX_BYTES + 1)
    assert refusal(read_state(path)) == "carina.state.json is larger than the limit of 200 MB"


def test_paths_that_are_no_file(tmp_path):
    assert "is a directory" in refusal(read_state(tmp_path))
    assert "no path may have" in refusal(read_state(tmp_path / "a\0b"))


@pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and symbolic links")
def test_special_files(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to("loop")
    assert "not a regular file" in refusal(read_state(tmp_path / "fifo"))
    assert "link to a file that does not exist" in refusal(read_state(tmp_path / "dangling"))
    assert "cannot be read" in refusal(read_state(tmp_path / "loop"))


KEYS = st.sampled_from(["kind", "children", "element", "value", "identity", "api_value", "Enum", "$enum", "$secret"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["struct", "list", "_secret:argon2:", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
FIELDS = st.sampled_from(["identity", "current", "attributes", "explicit", "directives", "deposed", "partial_read"])


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(FIELDS, JSON, st.integers(1, 21))
def test_no_json_raises(field, value, version):
    written = {**later_row(), **row(), field: value}
    data = document(written, version=version, exports={"x": value})
    result = decode_state(data)
    assert isinstance(result, Unreadable) or result.version == json.loads(data)["version"]
