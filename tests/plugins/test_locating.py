import pytest

from carina_analysis.providers.plugins.answers import Failure
from carina_analysis.providers.plugins.locating import LOCK_NAME, Block, Missing, locate

HUB = "github.com/acme/demo"
ONE = {"mode": "version", "version": "1.0.0"}
MAIN = {"mode": "revision", "revision": "main", "resolved_sha": "0123456789abcdef"}


def located(directory, source, revision, entry):
    keys = "".join(f"{key} = '{value}'\n" for key, value in {"name": "other", "source": source, **entry}.items())
    (directory / LOCK_NAME).write_text(f"version = 3\n[trust]\nkey = 1\n[[provider]]\n{keys}")
    return locate(directory, Block("demo", source, revision))


@pytest.mark.parametrize(
    ("source", "revision", "entry", "file"),
    [
        (HUB, None, ONE, f"{HUB}/1.0.0/demo.wasm"),
        (HUB, "main", MAIN, f"{HUB}/rev-0123456789ab/demo.wasm"),
        (HUB, None, {**ONE, "mode": "release", "tag": "v1.0.0", "asset_id": 7}, f"{HUB}/1.0.0/demo.wasm"),
        ("acme/demo", None, ONE, "acme/demo/1.0.0/demo.wasm"),
        ("Plugins.Example/acme/demo", None, ONE, "plugins.example/acme/demo/1.0.0/demo.wasm"),
        ("default.example/acme/demo", None, {**ONE, "source": "acme/demo"}, "acme/demo/1.0.0/demo.wasm"),
        ("acme/demo", "main", {**ONE, "mode": "registryrevision", "revision": "main"}, "acme/demo/1.0.0/demo.wasm"),
        ("file:///build/out/demo.wasm", None, {"mode": "file"}, "file/demo/demo.wasm"),
    ],
)
def test_the_lock_says_where_a_plugin_is(tmp_path, source, revision, entry, file):
    assert located(tmp_path, source, revision, entry) == tmp_path / ".carina/providers" / file


@pytest.mark.parametrize(
    ("revision", "entry", "kind", "cause"),
    [
        (None, {**ONE, "source": "acme/demo"}, Missing, "no entry"),
        ("next", MAIN, Missing, "another `revision`"),
        (None, MAIN, Missing, "another `revision`"),
        (None, {"mode": "mirror"}, Failure, "too new"),
        (None, {**ONE, "version": ".."}, Failure, "no place under"),
        (None, {**ONE, "version": "/elsewhere"}, Failure, "no place under"),
        (None, {**ONE, "version": "1/../../.."}, Failure, "no place under"),
        (None, {"mode": "version"}, Failure, "no place under"),
        (None, {"<<<<<<< HEAD\nmode": "version"}, Failure, "is damaged"),
    ],
)
def test_a_lock_that_leads_nowhere_says_why(tmp_path, revision, entry, kind, cause):
    outcome = located(tmp_path, HUB, revision, entry)
    assert isinstance(outcome, kind) and cause in outcome.cause


@pytest.mark.parametrize("version", [4, 5])
def test_a_later_lock_with_keys_that_do_not_place_the_plugin(tmp_path, version):
    entry = f"source = '{HUB}'\nmode = 'release'\nversion = '1.0.0'\ntag = 'stable'\nasset_id = 7\nconstraint = '~1'\n"
    egress = "[provider.egress]\nhosts = ['api.example.com']\n"
    (tmp_path / LOCK_NAME).write_text(f"version = {version}\n[[provider]]\n{entry}{egress}")
    assert locate(tmp_path, Block("demo", HUB, None)) == tmp_path / ".carina/providers" / HUB / "1.0.0/demo.wasm"
