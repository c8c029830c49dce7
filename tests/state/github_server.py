"""A stand-in for GitHub's API on loopback, with one repository, one branch and one state file."""

import base64
import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from carina_analysis.state.backend import GitHub

TOKEN = "made-up-token"
BACKEND = GitHub("acme/infra", "state/prod", "apps/my shop.json")
BLOCK = "backend github {\n  repository = 'acme/infra'\n  branch = 'state/prod'\n  path = 'apps/my shop.json'\n}\n"

_ROUTES = {
    "/repos/acme/infra/branches/state%2Fprod": "branch",
    "/repos/acme/infra/contents/apps/my%20shop.json?ref=COMMIT": "file",
    "/repos/acme/infra/contents?ref=COMMIT": "root",
}


class Repository:
    def __init__(self):
        self.stored = None
        self.answers = {}
        """For a route, what to send instead: a status, headers and a body, which may be an iterator of chunks."""
        self.requests = []
        """The route and status of each."""
        self.tokens = set()

    def answer(self, path, headers):
        commit = hashlib.sha1(self.stored or b"").hexdigest()
        route = _ROUTES.get(path.replace(commit, "COMMIT"), path)
        if route == "file" and "raw" in headers["Accept"]:
            route = "raw"
        answer = self.answers.get(route) or self._usual_answer(route, commit, headers["If-None-Match"])
        self.requests.append((route, answer[0]))
        self.tokens.add(headers["Authorization"])
        return answer

    def _usual_answer(self, route, commit, etag):
        if route == "branch" and etag == f'"{commit}"':
            return 304, {}, b""
        if route == "branch":
            return 200, {"ETag": f'"{commit}"'}, json.dumps({"commit": {"sha": commit}}).encode()
        if route == "root":
            return 200, {}, b'[{"name": "README.md"}]'
        if route == "raw":
            return 200, {}, self.stored
        if route != "file" or self.stored is None:
            return 404, {}, b'{"message": "Not Found"}'
        entry = {"type": "file", "size": len(self.stored), "encoding": "none", "content": ""}
        if len(self.stored) <= 2**20:
            entry |= {"encoding": "base64", "content": base64.encodebytes(self.stored).decode()}
        return 200, {}, json.dumps(entry).encode()


@contextmanager
def serving(monkeypatch):
    """Starts the server, and points this process and its children at it with a token of its own."""
    repository = Repository()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = repository.answer(self.path, self.headers)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.writelines([body] if isinstance(body, bytes) else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        repository.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("GITHUB_API_URL", repository.url)
        monkeypatch.setenv("GITHUB_TOKEN", f" {TOKEN}\n")
        try:
            yield repository
        finally:
            server.shutdown()
