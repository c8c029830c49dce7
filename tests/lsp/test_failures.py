"""Bad messages, faults in the analysis and a vanishing client, on the raw wire."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.lsp.editor import PATIENCE, SERVER, write
from tests.lsp.samples import BAD
from tests.workspace.crashes import CURSED

CRASHES = ["checker", "parser", "index", "settings", "report"]
CRASHING = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from carina_analysis.workspace.workspace import Options
from carina_server.lsp.server import serve
from tests.workspace.crashes import plant

plant(sys.argv[1], setattr)
sys.exit(serve(Options()))
"""

FAULTY = """
import sys
from carina_analysis.workspace.workspace import Options
from carina_analysis.workspace.reporter import Reporter
from carina_analysis.workspace.work_queue import WorkQueue
from carina_server.lsp import server

def work(self, is_due):
    print("attempt")
    raise ValueError("broken work")

def diagnostics(self, path, real=Reporter.diagnostics, **options):
    if path.name == "cursed.crn":
        raise ValueError("broken file")
    return real(self, path, **options)

def register(session):
    session.server.feature("test/raise")(lambda params: 1 / 0)
    session.server.feature("test/unencodable")(lambda params: {1, 2})

WorkQueue.step, Reporter.diagnostics = work, diagnostics
server.FEATURES.append(register)
sys.exit(server.serve(Options()))
"""


class Wire:
    def __init__(self, process):
        self.process = process
        self.skipped = []

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, method, params=None, **fields):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode())

    def read(self, wanted):
        """Fails on any output that is not a message."""
        while True:
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
            assert self.process.stdout.readline() == b"\r\n"
            if wanted(message := json.loads(self.process.stdout.read(length))):
                return message
            self.skipped.append(message)

    def answer(self):
        return self.read(lambda message: "method" not in message)

    def ask(self, method, params=None):
        self.send(method, params, id=method)
        answer = self.answer()
        assert answer["id"] == method
        return answer

    def refusal(self, method, params=None):
        return self.ask(method, params)["error"]["code"]

    def initialize(self, **params):
        assert "result" in self.ask("initialize", {"capabilities": {}, **params})
        self.send("initialized", {})

    def open(self, path, text):
        item = {"uri": path.as_uri(), "languageId": "carina", "version": 1, "text": text}
        self.send("textDocument/didOpen", {"textDocument": item})


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        try:
            yield Wire(process)
        finally:
            watchdog.cancel()
            process.kill()


def test_every_request_is_answered(tmp_path):
    absent = (tmp_path / "absent.crn").as_uri()

    def at(line, uri=absent, **more):
        return {"textDocument": {"uri": uri}, "position": {"line": line, "character": 0}, **more}

    with running(SERVER, "--stdio") as wire:
        assert wire.refusal("textDocument/hover", at(0)) == -32002
        wire.initialize()
        assert wire.refusal("initialize", {"capabilities": {}}) == -32600
        assert wire.refusal("no/such/method") == -32601
        for params in (None, {}, [], at(-1), at("first")):
            assert wire.refusal("textDocument/hover", params) == -32602
        for body, code in ((b"{", -32700), (b"\xff", -32700), (b"[]", -32600), (b'{"id":1,"method":"m"}', -32600)):
            wire.send_bytes(body)
            assert wire.answer()["error"]["code"] == code
        wire.send("textDocument/didChange", {"textDocument": {"uri": "file:///x", "version": 1}, "contentChanges": []})
        wire.send("textDocument/didOpen", {})
        wire.send("$/cancelRequest", {"id": 99})
        for params in (at(0), at(0, extra={"jsonrpc": "2.0"}), at(0, "file:///a%00b"), at(0, "git://[x")):
            assert wire.ask("textDocument/hover", params)["result"] is None
        assert wire.refusal("workspace/executeCommand", {"command": "carina.plan"}) == -32602
        assert wire.ask("shutdown")["result"] is None
        assert wire.refusal("textDocument/hover", at(0)) == -32600
        wire.send("exit")
        assert wire.process.wait() == 0
        assert wire.skipped == []
        assert b"Traceback" not in wire.process.stderr.read()


def test_a_refusal_is_not_logged_as_a_failure(tmp_path):
    (path := tmp_path / "main.crn").write_text(text := "let a = 1\nlet b = a\n")
    cursor = {"textDocument": {"uri": path.as_uri()}, "position": {"line": 0, "character": 4}}
    with running(SERVER, "--stdio") as wire:
        wire.initialize()
        wire.open(path, text)
        assert wire.refusal("textDocument/rename", {**cursor, "newName": "b"}) == -32803
        wire.ask("shutdown")
        wire.send("exit")
        assert wire.process.stderr.read() == b""


@pytest.mark.parametrize("place", CRASHES)
@pytest.mark.parametrize("is_open", [False, True])
def test_a_crash_spares_the_other_configurations_and_those_made_later(tmp_path, place, is_open):
    write(tmp_path, {"a/main.crn": BAD, "cursed/main.crn": CURSED, "z/main.crn": BAD})
    shown = {}

    def wait_for(name, code):
        uri = (tmp_path / name / "main.crn").as_uri()
        while code not in shown.get(uri, ()):
            params = wire.read(lambda message: message.get("method") == "textDocument/publishDiagnostics")["params"]
            shown[params["uri"]] = [found["code"] for found in params["diagnostics"]]

    with running(sys.executable, "-c", CRASHING, place) as wire:
        wire.initialize(rootUri=tmp_path.as_uri())
        if is_open:
            wire.open(tmp_path / "cursed/main.crn", CURSED)
        wait_for("cursed", "internal-error")
        wait_for("a", "type-mismatch")
        wait_for("z", "type-mismatch")
        write(tmp_path, {"later/main.crn": BAD})
        wait_for("later", "type-mismatch")
        assert shown[(tmp_path / "cursed/main.crn").as_uri()].count("internal-error") == 1


def test_failing_requests_and_a_failing_queue_spare_open_files(tmp_path):
    with running(sys.executable, "-c", FAULTY) as wire:
        wire.initialize()
        assert wire.refusal("test/raise") == -32603
        assert wire.refusal("test/unencodable") == -32603
        wire.open(tmp_path / "a/cursed.crn", BAD)
        wire.open(tmp_path / "b/main.crn", BAD)
        published = wire.read(lambda message: message.get("method") == "textDocument/publishDiagnostics")
        assert [found["code"] for found in published["params"]["diagnostics"]] == ["type-mismatch"]
        for _ in range(100):
            wire.refusal("no/such/method")
        assert [message["method"] for message in wire.skipped] == ["window/showMessage"]
        output, log = wire.process.communicate()
        assert (output, wire.process.returncode) == (b"", 1)
        assert log.count(b"ValueError: broken work") == log.count(b"ValueError: broken file") == 1
        assert b"ZeroDivisionError" in log
        assert 0 < log.count(b"attempt\n") <= 30


@pytest.mark.skipif(os.name != "posix", reason="Windows relies on the end of input")
def test_the_server_follows_its_editor_though_the_pipe_stays_open():
    with running(sys.executable, "-c", "input()") as editor, running(SERVER) as wire:
        wire.initialize(processId=editor.process.pid)
        wire.refusal("no/such/method")
        editor.process.communicate(b"\n")
        assert wire.process.wait() == 1
