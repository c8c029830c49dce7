"""Against moto's S3 server and plain sockets, all started here on loopback."""

import json
import os
import socket
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import boto3
import pytest
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from carina_analysis.state import json_files
from carina_analysis.state.backend import S3
from carina_analysis.state.reader import Part
from carina_analysis.state.remote import RemoteStates, StateRequest
from tests.state.samples import document, refusal, row, state_of


def read(backend, part=Part.WHOLE):
    return RemoteStates().read(StateRequest(backend, part))


class Server:
    """Moto, with a record of each request's method and status."""

    def __init__(self):
        self.requests, self.authorization = [], None
        self._moto = DomainDispatcherApplication(create_backend_app)
        self.http = make_server("127.0.0.1", 0, self._serve, threaded=True)

    def _serve(self, environ, start_response):
        def record(status, *rest):
            self.requests.append((environ["REQUEST_METHOD"], int(status[:3])))
            return start_response(status, *rest)

        self.authorization = environ.get("HTTP_AUTHORIZATION")
        return self._moto(environ, record)


@pytest.fixture(scope="module")
def server():
    started = Server()
    threading.Thread(target=started.http.serve_forever, daemon=True).start()
    yield started
    started.http.shutdown()
    started.http.server_close()


@pytest.fixture(autouse=True)
def _only_our_aws(server, monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.http.server_port}",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": "fake",
        "AWS_SECRET_ACCESS_KEY": "fake",
        "AWS_CONFIG_FILE": str(tmp_path / "config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "credentials"),
        "BOTO_CONFIG": str(tmp_path / "boto"),
        "NO_PROXY": "*",
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def s3():
    return boto3.Session().client("s3", region_name="us-east-1")


@pytest.fixture
def backend(s3, server):
    stored = S3(f"state-{uuid.uuid4().hex}", "prod/carina.state.json", "us-east-1")
    s3.create_bucket(Bucket=stored.bucket)
    s3.put_object(Bucket=stored.bucket, Key=stored.key, Body=document(row()))
    server.requests.clear()
    return stored


@pytest.fixture
def _no_keys(backend, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")


@pytest.fixture
def port_of_ours(monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{held.getsockname()[1]}")
        yield held


def test_an_unchanged_state_is_downloaded_once_and_only_by_get(backend, server):
    states = RemoteStates()
    first = states.read(StateRequest(backend))
    assert first == state_of(row())
    assert states.read(StateRequest(backend)) is first
    assert server.requests == [("GET", 200), ("GET", 304)]


def test_a_changed_state_is_downloaded_again(backend, s3):
    states = RemoteStates()
    states.read(StateRequest(backend))
    s3.put_object(Bucket=backend.bucket, Key=backend.key, Body=document())
    assert states.read(StateRequest(backend)) == state_of()


def test_many_threads_and_no_region(backend):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(read, [S3(backend.bucket, backend.key)] * 3)) == [state_of(row())] * 3


def test_a_missing_key_is_no_state_yet_and_says_so(backend):
    state = read(S3(backend.bucket, "other"))
    assert (state.version, state.rows, [note.code for note in state.notes]) == (None, (), ["state_absent"])


def test_a_missing_bucket_is_no_state_yet_if_carina_would_create_it():
    state = read(S3("absent", "k"))
    assert state.version is None and "the bucket `absent`" in state.notes[0].message
    by_hand = S3("absent", "k", auto_create=False)
    assert "the bucket does not exist" in refusal(read(by_hand))
    assert read(by_hand, Part.EXPORTS).version is None


@pytest.mark.parametrize(
    ("region", "variables", "signed"),
    [
        ("eu-west-1", {"AWS_REGION": "us-west-2"}, "eu-west-1"),
        (None, {"AWS_REGION": "us-west-2", "AWS_DEFAULT_REGION": "eu-north-1"}, "us-west-2"),
        (None, {"AWS_REGION": "", "AWS_DEFAULT_REGION": "eu-north-1"}, "eu-north-1"),
        (None, {}, "sa-east-1"),
    ],
)
def test_the_region_is_found_in_carinas_order(backend, server, monkeypatch, tmp_path, region, variables, signed):
    (tmp_path / "config").write_text("[default]\nregion=sa-east-1\n")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    read(S3(backend.bucket, backend.key, region))
    assert f"/{signed}/s3/" in server.authorization


@pytest.mark.usefixtures("_no_keys")
@pytest.mark.parametrize(
    ("program", "cause"),
    [("import sys; sys.exit('swordfish')", "`credential_process` of the AWS profile"), ("print('swordfish')", "JSON")],
)
def test_a_failing_credential_process_is_named_but_not_quoted(backend, tmp_path, program, cause):
    (tmp_path / "helper.py").write_text(program)
    (tmp_path / "config").write_text(f'[default]\ncredential_process="{sys.executable}" "{tmp_path / "helper.py"}"\n')
    message = refusal(read(backend))
    assert cause in message and "swordfish" not in message


@pytest.mark.usefixtures("_no_keys")
def test_a_login_profile_without_a_session(backend, monkeypatch, tmp_path):
    pytest.importorskip("awscrt")
    monkeypatch.setenv("AWS_LOGIN_CACHE_DIRECTORY", str(tmp_path / "logins"))
    (tmp_path / "config").write_text("[default]\nlogin_session=arn:aws:iam::123456789012:user/reader\n")
    assert "run `aws login`" in refusal(read(backend))


def test_a_configuration_that_does_not_parse(backend, tmp_path):
    (tmp_path / "config").write_text("[default\nswordfish")
    message = refusal(read(backend))
    assert "Unable to parse" in message and "swordfish" not in message


def test_denied_is_not_answered_from_memory(backend, s3):
    states = RemoteStates()
    assert states.read(StateRequest(backend)) == state_of(row())
    deny = {
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:GetObject",
        "Resource": f"arn:aws:s3:::{backend.bucket}/*",
    }
    s3.put_bucket_policy(Bucket=backend.bucket, Policy=json.dumps({"Version": "2012-10-17", "Statement": [deny]}))
    assert "access is denied" in refusal(states.read(StateRequest(backend)))


def test_bad_json(backend, s3):
    s3.put_object(Bucket=backend.bucket, Key=backend.key, Body=b"{nope")
    assert refusal(read(backend)).startswith(f"{backend} is not valid JSON")


def test_an_object_over_the_limit(backend, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_BYTES", 10)
    assert "larger than the limit" in refusal(read(backend))


@pytest.mark.usefixtures("_no_keys")
def test_no_credentials_until_the_user_logs_in(backend, server, tmp_path):
    states = RemoteStates()
    assert "no AWS credentials" in refusal(states.read(StateRequest(backend)))
    assert server.requests == []
    (tmp_path / "credentials").write_text("[default]\naws_access_key_id=fake\naws_secret_access_key=fake\n")
    assert states.read(StateRequest(backend)) == state_of(row())


@pytest.mark.usefixtures("_no_keys")
def test_nobody_is_prompted_for_an_mfa_code(backend, tmp_path):
    (tmp_path / "credentials").write_text("[base]\naws_access_key_id=fake\naws_secret_access_key=fake\n")
    (tmp_path / "config").write_text(
        "[default]\nrole_arn=arn:aws:iam::123456789012:role/reader\nsource_profile=base\n"
        "mfa_serial=arn:aws:iam::123456789012:mfa/user\n"
    )
    assert "needs an MFA code" in refusal(read(backend))


@pytest.mark.parametrize("profile", ["admin", "chained"])
def test_an_mfa_profile_is_refused_only_if_it_is_used(backend, tmp_path, monkeypatch, profile):
    (tmp_path / "credentials").write_text("[base]\naws_access_key_id=fake\naws_secret_access_key=fake\n")
    role = "role_arn=arn:aws:iam::123456789012:role/reader"
    (tmp_path / "config").write_text(
        f"[profile admin]\n{role}\nsource_profile=base\nmfa_serial=arn:aws:iam::123456789012:mfa/user\n"
        f"[profile chained]\n{role}\nsource_profile=admin\n"
    )
    without_profile = read(backend)
    monkeypatch.setenv("AWS_PROFILE", profile)
    assert read(backend) == without_profile  # The keys in the environment come first.
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    assert "needs an MFA code" in refusal(read(backend))


def test_bad_settings(backend, monkeypatch):
    assert "Invalid bucket name" in refusal(read(S3("no bucket", "k")))
    assert "no region" in refusal(read(S3(backend.bucket, backend.key, "no region")))
    monkeypatch.setenv("AWS_PROFILE", "absent")
    assert "profile (absent)" in refusal(read(backend))


def test_a_server_that_never_answers(port_of_ours):
    port_of_ours.listen()
    before = set(threading.enumerate())
    assert "no answer within 0.2 s" in refusal(RemoteStates(time_limit=0.2).read(StateRequest(S3("bucket", "k"))))
    # The abandoned read must end by itself, and while this test's settings still keep it on loopback.
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not refuse connections to a port that is only bound")
@pytest.mark.usefixtures("port_of_ours")
def test_a_refused_connection():
    assert "no connection" in refusal(read(S3("bucket", "k")))


def test_without_boto3(monkeypatch):
    monkeypatch.setitem(sys.modules, "boto3", None)
    assert "install `carina-ls[s3]`" in refusal(read(S3("bucket", "k")))
