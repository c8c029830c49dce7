import pytest
from wasmtime import wat2wasm

from carina_analysis.providers.plugins import running
from carina_analysis.providers.plugins.library import Library
from carina_analysis.typesystem import types as t
from tests.plugins.components import LOOP, component, things

GOOD = component(things("name"), version="2.5.0", settings={"retries": {"type": "Int"}})
SCRATCH = 60000


@pytest.fixture
def read(tmp_path):
    def read(code):
        (tmp_path / "demo.wasm").write_bytes(code)
        return Library().read(tmp_path / "demo.wasm", "demo")

    return read


def names(plugin):
    return list(plugin.store.resource("net.Thing", False).body.by_name)


def test_a_plugin_gives_its_schemas_and_settings(read):
    plugin = read(GOOD)
    assert names(plugin) == ["name"]
    assert plugin.store.resource("net.Thing", False).source == "the installed demo plugin 2.5.0"
    assert plugin.settings.fields == (t.Field("retries", t.INT, t.Mode.OPTIONAL),)
    assert plugin.naming_settings == ("zone",)


def test_a_later_protocol_is_read_by_its_shape(read):
    schemas = {"resources": things("name"), "something_new": 1}
    first = "(call $log (i32.const 1))"
    plugin = read(component(schemas, protocol=99, first=first, interface="carina:provider/provider@0.7.0"))
    assert (names(plugin), plugin.settings) == (["name"], None)


def test_a_crash_in_the_settings_spares_the_other_answers(read):
    plugin = read(component(things("name"), settings={}, first="unreachable", at="provider-config-attribute-types"))
    assert (names(plugin), plugin.settings, plugin.naming_settings) == (["name"], None, ("zone",))


def test_a_plugin_sees_no_environment_and_no_directory(read):
    trap_unless_empty = f"(if (i32.load (i32.const {SCRATCH + 4})) (then unreachable))"
    first = "".join(
        f"(call ${name} (i32.const {SCRATCH})) {trap_unless_empty}" for name in ("environment", "directories")
    )
    assert names(read(component(things("name"), first=first))) == ["name"]


def test_the_current_directory_supplies_no_python_module(read, tmp_path, monkeypatch):
    (tmp_path / "wasmtime.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    assert names(read(GOOD)) == ["name"]


GREEDY = "(if (i32.lt_s (memory.grow (i32.const 6400)) (i32.const 0)) (then unreachable))"
FAULTY = {
    "empty": (b"", "is corrupt (the file is not a WebAssembly component)"),
    "core module": (wat2wasm("(module)"), "not a WebAssembly component"),
    "cut short": (GOOD[: len(GOOD) // 2], "is corrupt (unexpected end"),
    "no provider": (wat2wasm("(component)"), "does not export carina:provider/provider"),
    "trapping": (component([], first="unreachable"), "crashed in `schemas` (wasm trap"),
    "past the memory limit": (component([], first=GREEDY), "crashed in `schemas`"),
    "asking the host": (component([], first="(drop (call $credentials))"), "calls carina:provider/host@0.1.0#cred"),
    "too new": (component({"types": {}}, protocol=40), "speaks protocol 40, in a form too new"),
}


@pytest.mark.parametrize(("code", "cause"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_plugin_has_its_cause_named(read, code, cause):
    assert cause in read(code).cause


@pytest.mark.parametrize(
    ("limit", "cause"), [("ANSWER_SECONDS", "gave no answer within"), ("TOTAL_SECONDS", "not compiled and read within")]
)
def test_a_looping_plugin_is_stopped(read, monkeypatch, cache_directory, limit, cause):
    monkeypatch.setattr(running, limit, 0.2)
    assert f"{cause} the limit of 0.2 seconds" in read(component([], first=LOOP)).cause
    assert not list(cache_directory.glob("plugins/*"))


def test_answers_are_cached_and_a_damaged_cache_is_rebuilt(read, runs, cache_directory):
    assert names(read(GOOD)) == names(read(GOOD)) == ["name"]
    assert len(runs) == 1
    (entry,) = (cache_directory / "plugins").iterdir()
    whole = entry.read_bytes()
    for damaged in (whole[:100], whole.replace(b"name", b"nome")):
        entry.write_bytes(damaged)
        assert names(read(GOOD)) == ["name"]
        assert entry.read_bytes() == whole
    assert len(runs) == 3


def test_a_cache_that_cannot_be_written_does_no_harm(read, cache_directory):
    (cache_directory / "plugins").write_text("in the way")
    assert names(read(GOOD)) == ["name"]
