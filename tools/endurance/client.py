"""A client on the raw wire, so that it can also send what a typed one could not."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

COMMAND = str(Path(sys.executable).with_name("carina-ls"))
PATIENCE = 60
_INTERNAL_ERROR = -32603


class Client:
    """A running server, with the requests that it owes and the diagnostics that it has published."""

    def __init__(self, log: IO[bytes]) -> None:
        self.process = subprocess.Popen([COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        self.requests = 0
        self.unanswered: dict[int, str] = {}
        self.published: dict[str, list[Any]] = {}
        self.faults: dict[str, None] = {}
        self.refreshes: list[object] = []
        """The ids of the server's unanswered requests to pull diagnostics again."""
        self.news = threading.Condition()
        """Held while a message is taken in."""
        self._takers: dict[int, Callable[[Any], None]] = {}
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def send(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: object, **fields: object) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode())

    def request(self, method: str, params: object, take: Callable[[Any], None] | None = None) -> int:
        with self.news:
            self.requests += 1
            self.unanswered[self.requests] = method
            if take:
                self._takers[self.requests] = take
        self.notify(method, params, id=self.requests)
        return self.requests

    def answer(self, request: object) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", "id": request, "result": None}).encode())

    def wait(self, holds: Callable[[], bool], seconds: float = PATIENCE) -> bool:
        with self.news:
            return self.news.wait_for(holds, seconds)

    def wait_for_answers(self) -> None:
        if not self.wait(lambda: not self.unanswered):
            raise TimeoutError(f"no answer to {sorted(set(self.unanswered.values()))}")

    def megabytes(self, peak: bool = False) -> float:
        """Resident, as Linux counts them."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:" if peak else "VmRSS:")[2].split()[0]) / 1024

    def close(self) -> None:
        self.process.kill()
        self._listener.join()
        self.process.communicate()

    def _listen(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.partition(b":")[2])))
            with self.news:
                self._receive(message)
                self.news.notify()

    def _receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"method": "textDocument/publishDiagnostics", "params": params}:
                self.published[params["uri"]] = params["diagnostics"]
            case {"method": "workspace/diagnostic/refresh", "id": request}:
                self.refreshes.append(request)
            case {"method": _}:
                pass
            case {"id": int(request)} if request not in self.unanswered:
                self.faults[f"request {request} was answered twice"] = None
            case {"id": int(request)}:
                method = self.unanswered.pop(request)
                if (take := self._takers.pop(request, None)) and "result" in message:
                    take(message["result"])
                if message.get("error", {}).get("code") == _INTERNAL_ERROR:
                    self.faults[f"{method} failed: {message['error']['message']}"] = None
