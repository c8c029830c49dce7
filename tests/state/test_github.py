"""Against a server on loopback. `PATH` holds no program but a test's own `gh`."""

import itertools
import os
import socket
import sys
import threading
import time

import pytest

from carina_analysis.state.remote import RemoteStates, StateRequest
from tests.state.github_server import BACKEND, TOKEN, serving
from tests.state.samples import document, refusal, row, state_of

REQUEST = StateRequest(BACKEND)
posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-in for `gh` is a shell script")


@pytest.fixture(autouse=True)
def github(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with serving(monkeypatch) as repository:
        repository.stored = document(row())
        yield repository


@pytest.fixture
def gh(monkeypatch, tmp_path):
    def install(script):
        monkeypatch.setenv("GITHUB_TOKEN", " ")
        (tmp_path / "gh").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "gh").chmod(0o755)

    return install


def read(**options):
    return RemoteStates(**options).read(REQUEST)


def test_an_unchanged_state_is_downloaded_once(github):
    states = RemoteStates()
    first = states.read(REQUEST)
    assert first == state_of(row())
    assert states.read(REQUEST) is first
    assert github.requests == [("branch", 200), ("file", 200), ("branch", 304)]
    assert github.tokens == {f"Bearer {TOKEN}"}
    github.stored = document()
    assert states.read(REQUEST) == state_of()


def test_a_missing_file_is_no_state_yet_only_if_the_root_can_be_listed(github):
    github.stored = None
    state = read()
    assert (state.version, [note.code for note in state.notes]) == (None, ["state_absent"])
    assert github.requests == [("branch", 200), ("file", 404), ("root", 200)]
    for status, cause in [(404, "read access"), (403, "access is denied"), (500, "HTTP 500"), (200, "form")]:
        github.answers["root"] = status, {}, b"{}"
        assert cause in refusal(read())


@pytest.mark.parametrize(
    ("route", "status", "headers", "body", "cause"),
    [
        ("branch", 404, {}, "", "the repository or the branch does not exist"),
        ("branch", 401, {}, TOKEN, "does not accept the token"),
        ("file", 403, {}, TOKEN, "access is denied"),
        ("branch", 403, {"X-RateLimit-Remaining": "0"}, "", "rate limit has been reached; try again later"),
        ("file", 403, {}, '{"message": "A secondary Rate Limit"}', "rate limit"),
        ("file", 429, {"Retry-After": "42"}, "", "try again in 42 s"),
        ("file", 429, {"Retry-After": TOKEN}, "", "try again later"),
        ("file", 503, {}, TOKEN, "HTTP 503"),
        ("branch", 304, {}, "", "HTTP 304"),
        ("branch", 200, {}, f"<html>{TOKEN}", "form of GitHub's API"),
        ("file", 200, {}, "[]", "not a file"),
        ("file", 200, {}, '{"type": "submodule", "size": 0}', "not a file"),
        ("file", 200, {}, '{"type": "file", "size": 1, "encoding": "base64", "content": "a"}', "form"),
    ],
)
def test_a_refusal_is_explained_and_never_quoted(github, route, status, headers, body, cause):
    github.answers[route] = status, headers, body.encode()
    message = refusal(read())
    assert message.startswith(f"{BACKEND} cannot be read: ") and cause in message and TOKEN not in message


def test_lost_access_is_not_answered_from_memory(github):
    states = RemoteStates()
    assert states.read(REQUEST) == state_of(row())
    github.answers["branch"] = 403, {}, b""
    assert "access is denied" in refusal(states.read(REQUEST))


def test_no_redirect_is_followed(github, monkeypatch):
    with monkeypatch.context() as patch, serving(patch) as elsewhere:
        patch.setenv("GITHUB_API_URL", github.url)
        github.answers["file"] = 302, {"Location": f"{elsewhere.url}/state"}, b""
        assert "redirects" in refusal(read())
    assert elsewhere.requests == []


def test_a_large_file_comes_raw_up_to_the_limit(github):
    github.stored = document(row()).ljust(10_000_000)
    assert read() == state_of(row())
    assert github.requests[-1] == ("raw", 200)
    github.stored += b" "
    assert "larger than the limit of 10,000,000 bytes" in refusal(read())
    assert github.requests[-1] == ("file", 200)


def test_a_download_that_breaks_off_is_not_remembered(github):
    states = RemoteStates()
    github.stored = document(row()).ljust(2**21)
    github.answers["raw"] = 200, {}, b"{"
    assert "sent 1 of its" in refusal(states.read(REQUEST))
    github.answers.clear()
    assert states.read(REQUEST) == state_of(row())


def test_an_endless_answer(github):
    github.answers["file"] = 200, {}, itertools.repeat(b" " * 2**16)
    assert "larger than the limit" in refusal(read())


def test_the_time_limit_covers_an_answer_that_trickles_and_ends_the_download(github):
    def trickle():
        while True:
            time.sleep(0.02)
            yield b" "

    github.answers["branch"] = 200, {}, trickle()
    before = set(threading.enumerate())
    assert "no answer within 0.3 s" in refusal(read(time_limit=0.3))
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not refuse connections to a port that is only bound")
def test_a_refused_connection_and_a_silent_server(monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{held.getsockname()[1]}")
        assert "the connection to 127.0.0.1 failed" in refusal(read())
        held.listen()
        assert "no answer within 0.2 s" in refusal(read(time_limit=0.2))


@pytest.mark.parametrize("url", ["http://127.1:{}", "ftp://127.0.0.1:{}", "127.0.0.1:{}", "https://", "https://["])
def test_the_token_goes_only_over_https_or_loopback(github, monkeypatch, url):
    monkeypatch.setenv("GITHUB_API_URL", url.format(github.url.rpartition(":")[2]))
    assert "`GITHUB_API_URL` must be" in refusal(read())
    assert github.requests == []


@pytest.mark.parametrize(("token", "cause"), [("", "no GitHub token"), (f"{TOKEN}\nsecond line", "a character")])
def test_no_request_is_made_without_a_usable_token(github, monkeypatch, token, cause):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    message = refusal(read())
    assert cause in message and TOKEN not in message and github.requests == []


@posix_only
def test_gh_is_asked_for_the_token_of_the_host_that_will_get_it(github, gh):
    gh('echo "$1-$2$3-$4"')
    assert read() == state_of(row())
    assert github.tokens == {"Bearer auth-token--hostname-127.0.0.1"}


@posix_only
def test_what_a_failing_gh_prints_is_neither_used_nor_shown(gh, capfd):
    gh(f"echo {TOKEN}; echo {TOKEN} >&2; exit 1")
    message = refusal(read())
    assert "no GitHub token" in message and TOKEN not in message + "".join(capfd.readouterr())


@posix_only
def test_a_gh_in_the_current_directory_is_not_run(gh, monkeypatch, tmp_path):
    gh(f"echo {TOKEN}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    assert "no GitHub token" in refusal(read())
