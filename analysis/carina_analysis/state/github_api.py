"""GET requests to GitHub's REST API with the user's token.

Only the user's environment chooses the host that gets the token, and no redirect is followed. No message quotes an
answer, since one could repeat the token.
"""

import os
import re
import shutil
import ssl
import subprocess
from email.message import Message
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from carina_analysis.state.downloads import CHUNK_BYTES, Deadline, DownloadError, receive

JSON = "application/vnd.github+json"
RAW = "application/vnd.github.raw+json"

_DEFAULT_URL = "https://api.github.com"
_LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")
_TOKEN = re.compile(r"[!-~]+")
_MAX_BODY_BYTES = 16_000_000
"""Enough for the largest state in base64."""


class Response(NamedTuple):
    """One answer of the API."""

    status: int
    headers: Message
    body: bytes

    @property
    def etag(self) -> str | None:
        return self.headers.get("ETag")

    def successful_body(self) -> bytes:
        """The body of a 200. Any other status raises a `DownloadError` that explains it."""
        if self.status != 200:
            raise DownloadError(f"{self._refusal()} (HTTP {self.status})")
        return self.body

    def _refusal(self) -> str:
        if self._is_rate_limited():
            seconds = self.headers.get("Retry-After", "")
            when = f"in {seconds} s" if re.fullmatch(r"[0-9]{1,6}", seconds) else "later"
            return f"GitHub's rate limit has been reached; try again {when}"
        if self.status == 401:
            return "GitHub does not accept the token; renew `GITHUB_TOKEN`, or unset it and run `gh auth login`"
        if self.status == 403:
            return "access is denied; the token needs read access to the repository's `Contents`"
        if 300 <= self.status < 400:
            return "GitHub redirects the request, which Carina does not follow; was the repository or branch renamed?"
        return "GitHub could not answer the request"

    def _is_rate_limited(self) -> bool:
        if self.status == 403:
            exhausted = self.headers.get("X-RateLimit-Remaining") == "0"
            return exhausted or "Retry-After" in self.headers or b"rate limit" in self.body.lower()
        return self.status == 429


class Api:
    """The connection settings and the token for one read of a state."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._url = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or _DEFAULT_URL
        self._host = _host_of(self._url)
        self._token = _find_token(self._host.removeprefix("api."), deadline)
        # With no handler for redirects or errors, every status comes back as it is.
        self._opener = OpenerDirector()
        self._opener.add_handler(HTTPHandler())
        self._opener.add_handler(HTTPSHandler())
        if self._host not in _LOOPBACK_HOSTS:
            self._opener.add_handler(ProxyHandler())

    def get(self, route: str, *, accept: str = JSON, etag: str | None = None) -> Response:
        """Sends one request. `route` starts with a slash and is percent-encoded."""
        headers = {
            "Accept": accept,
            "Authorization": f"Bearer {self._token}",
            "User-Agent": "carina-ls",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        if etag:
            headers["If-None-Match"] = etag
        try:
            request = Request(self._url + route, headers=headers)
            with self._opener.open(request, timeout=self._deadline.remaining()) as reply:
                chunks = iter(lambda: reply.read1(CHUNK_BYTES), b"")
                too_large = f"the answer is larger than the limit of {_MAX_BODY_BYTES:,} bytes"
                return Response(
                    reply.status, reply.headers, receive(chunks, self._deadline, _MAX_BODY_BYTES, too_large)
                )
        except URLError as error:
            raise self._connection_error(error.reason) from None
        except (OSError, HTTPException, ValueError) as error:
            raise self._connection_error(error) from None

    def _connection_error(self, cause: object) -> DownloadError:
        if isinstance(cause, TimeoutError):
            return self._deadline.error()
        if isinstance(cause, ssl.SSLCertVerificationError):
            return DownloadError(f"the certificate of {self._host} is not trusted; check `SSL_CERT_FILE`")
        return DownloadError(f"the connection to {self._host} failed ({type(cause).__name__})")


def _host_of(url: str) -> str:
    """The host of the API's address. An address that would carry the token over a network in the clear is refused."""
    problem = DownloadError("`GITHUB_API_URL` must be an https address")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise problem from None
    is_private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK_HOSTS)
    if not (is_private and parts.hostname):
        raise problem
    return parts.hostname


def _find_token(host: str, deadline: Deadline) -> str:
    token = os.environ.get("GITHUB_TOKEN", "").strip() or _token_from_gh(host, deadline)
    if not token:
        raise DownloadError(f"no GitHub token was found; set `GITHUB_TOKEN`, or run `gh auth login --hostname {host}`")
    if not _TOKEN.fullmatch(token):
        raise DownloadError("the GitHub token has a character that no token has")
    return token


def _token_from_gh(host: str, deadline: Deadline) -> str | None:
    program = shutil.which("gh")
    # A relative path leads into the current directory, which Windows searches first and the project may have filled.
    if program is None or not Path(program).is_absolute():
        return None
    command = [program, "auth", "token", "--hostname", host]
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=deadline.remaining(), check=True
        )
    except subprocess.TimeoutExpired:
        raise deadline.error() from None
    except (OSError, subprocess.CalledProcessError):
        return None
    return result.stdout.decode(errors="replace").strip()
