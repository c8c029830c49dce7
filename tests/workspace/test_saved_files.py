"""Files as people save them give what clean ones do, or a message that names the cause."""

import json

import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme

SOURCE, STATE, SCHEMA, SETTINGS = "main.crn", "carina.state.json", "schemas/acme.json", "carina-ls.toml"
FILES = {
    SOURCE: """\
# 設定 of the site
provider acme {}
let site = use { source = './site' }
let lan = acme.net.Lan {
  note = "main"
}
acme.net.Host {
  name = lan.label # from the state
  # carina-ls: ignore[constraint-violation]
  port = 0
}
site {
  cidr = 'wide'
}
let spare = acme.net.Lan { note = 'b' }
""",
    "site/main.crn": "arguments {\n  cidr: String\n}\nacme.net.Lan { cidr = cidr }\n",
    STATE: acme.state([("net.Lan", "lan", {"label": "Bad", "note": "main"})], exports={"note": "設定"}),
    SCHEMA: json.dumps([{**type_, "description": "設定"} for type_ in acme.TYPES]),
    SETTINGS: '# 設定 of the checker\nschemas = ["schemas"]\n[rules]\n  unused-binding = "hint"\n',
}
FILES |= {name: json.dumps(json.loads(FILES[name]), indent=2, ensure_ascii=False) + "\n" for name in (STATE, SCHEMA)}
KINDS = [SOURCE, STATE, SCHEMA, SETTINGS]
CLEAN = [
    (SOURCE, 8, "error", "constraint-violation"),
    (SOURCE, 13, "error", "constraint-violation"),
    (SOURCE, 15, "hint", "unused-binding"),
]
HARMLESS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3),
    "tabs": lambda text: text.replace("  ", "\t"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no final newline": str.rstrip,
    "U+2028": lambda text: text.replace("設定", "設\u2028\x85定"),
    "a form feed in a comment": lambda text: text.replace("# ", "# \f", 1),
}
REFUSED = {
    "UTF-16": ("save it as UTF-8", lambda text: text.encode("utf-16")),
    "UTF-16 LE without a mark": ("save it as UTF-8", lambda text: text.encode("utf-16-le")),
    "UTF-16 BE without a mark": ("save it as UTF-8", lambda text: text.encode("utf-16-be")),
    "UTF-32": ("save it as UTF-8", lambda text: text.encode("utf-32")),
    "Shift_JIS": ("save it as UTF-8", lambda text: text.encode("shift_jis")),
    "smart quotes": ("smart quote", lambda text: text.replace('"', "\u201c", 1).replace('"', "\u201d", 1).encode()),
    "a closing smart quote": (
        "smart quote",
        lambda text: text.replace('"', "\0", 1).replace('"', "\u201d", 1).replace("\0", '"').encode(),
    ),
    "a no-break space": ("no-break space", lambda text: text.replace("\n  ", "\n \u00a0", 1).encode()),
    "a wide space": ("ideographic space", lambda text: text.replace("\n  ", "\n\u3000", 1).encode()),
}


def save(root, changed=()):
    for name, data in ({name: text.encode() for name, text in FILES.items()} | dict(changed)).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def diagnostics(path):
    return batch.check(Workspace(Options()), batch.configurations([path], recursive=True)).diagnostics


def findings(path):
    return [(d.location.path.name, d.location.start.line + 1, d.severity.value, d.code) for d in diagnostics(path)]


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("how", HARMLESS)
def test_a_harmless_difference_changes_nothing(tmp_path, name, how):
    assert findings(save(tmp_path, {name: HARMLESS[how](FILES[name]).encode()})) == CLEAN


@pytest.mark.parametrize("name", KINDS)
def test_a_byte_order_mark_is_skipped_and_a_source_is_warned_of_it(tmp_path, name):
    warnings = [(SOURCE, 1, "warning", "not-portable")] * (name == SOURCE)
    assert findings(save(tmp_path, {name: FILES[name].encode("utf-8-sig")})) == warnings + CLEAN


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("how", REFUSED)
def test_what_cannot_be_read_names_its_cause(tmp_path, name, how):
    cause, encode = REFUSED[how]
    found = diagnostics(save(tmp_path, {name: encode(FILES[name])}))
    messages = [d.message for d in found if d.location.path == tmp_path.resolve() / name]
    assert any(cause in message for message in messages), messages


@pytest.mark.parametrize("directory", ["my site", "基盤 🚀", "a[1]", "100%20#", "v1.2", "old.crn"])
def test_any_name_will_do_for_a_directory(tmp_path, directory):
    save(tmp_path / directory)
    assert findings(tmp_path) == CLEAN


def test_linked_directories_are_checked_once_and_loops_end(tmp_path):
    root = save(tmp_path / "real")
    (tmp_path / "alias").symlink_to(root)
    (root / "site/up").symlink_to(tmp_path)
    (root / "itself").symlink_to(root / "itself")
    assert findings(tmp_path) == findings(tmp_path / "alias") == CLEAN


@pytest.mark.parametrize("name", [*KINDS, "site", "schemas"])
def test_a_link_serves_as_well_as_what_it_leads_to(tmp_path, name):
    root = save(tmp_path / "project")
    (root / name).symlink_to((root / name).rename(tmp_path / "kept"))
    # A linked source file gets no hint about unused names.
    assert findings(root) == (CLEAN[:-1] if name == SOURCE else CLEAN)


def test_what_editors_and_macos_leave_beside_a_file_is_not_read(tmp_path):
    apple_double = b"\0\5\26\7\0\2\0\0Mac OS X\xff"
    save(tmp_path, {"._main.crn": apple_double, "schemas/._acme.json": apple_double, "main.crn~": b"{"})
    for lock in (".#main.crn", "schemas/.#acme.json"):
        (tmp_path / lock).symlink_to("me@host.1234")
    assert findings(tmp_path) == CLEAN


@pytest.mark.parametrize("directory", ["x" * 5000, "a\\u0000b"], ids=["too long", "NUL"])
def test_a_schema_directory_that_cannot_exist(tmp_path, directory):
    save(tmp_path, {SETTINGS: FILES[SETTINGS].replace('["', f'["{directory}", "').encode()})
    assert findings(tmp_path) == [(SETTINGS, 2, "warning", "invalid-setting"), *CLEAN]
