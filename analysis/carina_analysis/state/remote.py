"""Reading state from S3, with the user's own AWS configuration. The only request for it is a GET."""

import threading
import time
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from carina_analysis.state.backend import S3
from carina_analysis.state.json_files import BadFileError, check_size
from carina_analysis.state.model import Note, State, Unreadable, unreadable
from carina_analysis.state.reader import decode_state

if TYPE_CHECKING:
    from botocore.exceptions import ClientError
    from mypy_boto3_s3 import S3Client

TIME_LIMIT = 20.0
"""Seconds for one read, from looking for credentials to the last byte."""

_CHUNK_BYTES = 64 * 1024


class _Version(NamedTuple):
    etag: str | None
    state: State | Unreadable


class _NeedsMfaError(Exception):
    pass


class RemoteStates:
    """Remembers each state with its ETag. `read` blocks, and any number of threads may call it."""

    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self._time_limit = time_limit
        self._known: dict[S3, _Version] = {}
        self._lock = threading.Lock()

    def read(self, backend: S3) -> State | Unreadable:
        """Always asks S3. While the object is unchanged the answer is the very same `State`."""
        # Socket timeouts bound neither name lookup nor a credential helper, so the work gets a thread we can leave.
        answer: SimpleQueue[State | Unreadable] = SimpleQueue()
        threading.Thread(target=lambda: answer.put(self._refresh(backend)), name="remote-state", daemon=True).start()
        try:
            return answer.get(timeout=self._time_limit)
        except Empty:
            return unreadable(f"{backend} cannot be read: {_no_answer(self._time_limit)}")

    def _refresh(self, backend: S3) -> State | Unreadable:
        with self._lock:
            known = self._known.get(backend)
        try:
            found = _get(backend, known, self._time_limit)
        except ImportError:
            return unreadable(f"{backend} cannot be read without boto3: install `carina-ls[s3]`")
        except BadFileError as error:
            return unreadable(f"{backend} {error}")
        except Exception as error:  # boto3 lets through whatever the network and credential helpers raise.
            return unreadable(f"{backend} cannot be read: {_cause(error, self._time_limit)}")
        with self._lock:
            self._known[backend] = found
        return found.state


def _get(backend: S3, known: _Version | None, time_limit: float) -> _Version:
    from botocore.exceptions import ClientError

    deadline = time.monotonic() + time_limit
    with closing(_client(backend.region, time_limit)) as client:
        try:
            if known and known.etag:
                reply = client.get_object(Bucket=backend.bucket, Key=backend.key, IfNoneMatch=known.etag)
            else:
                reply = client.get_object(Bucket=backend.bucket, Key=backend.key)
        except ClientError as error:
            if known and _status(error) == 304:
                return known
            if _code(error) == "NoSuchKey":
                # The bucket answered that nothing is stored there. Carina plans from nothing then, too.
                note = Note("state_absent", f"{backend} does not exist, so every resource is planned as new")
                return _Version(None, State(version=None, notes=(note,)))
            raise
        with closing(reply["Body"]) as body:
            check_size(reply.get("ContentLength", 0))
            data = bytearray()
            for chunk in body.iter_chunks(_CHUNK_BYTES):
                data += chunk
                check_size(len(data))
                if time.monotonic() > deadline:
                    raise TimeoutError
    return _Version(reply.get("ETag"), decode_state(bytes(data), str(backend)))


def _client(region: str | None, time_limit: float) -> "S3Client":
    """A new one each time, so that logging in takes effect without a restart."""
    import boto3
    import botocore.session
    from botocore.config import Config

    session = botocore.session.get_session()
    if region:
        session.set_config_variable("region", region)
    # botocore would ask for the code on standard input, which in the server carries the protocol.
    session.get_component("credential_provider").get_provider("assume-role")._prompter = _refuse_prompt
    config = Config(
        connect_timeout=time_limit, read_timeout=time_limit, retries={"mode": "standard", "total_max_attempts": 2}
    )
    return boto3.Session(botocore_session=session).client("s3", config=config)


def _refuse_prompt(_prompt: str) -> NoReturn:
    raise _NeedsMfaError


def _cause(error: Exception, time_limit: float) -> str:
    """An error's own text is passed on only where it cannot hold a credential."""
    from botocore import exceptions as aws

    match error:
        case aws.ClientError():
            return _refusal(error)
        case aws.NoCredentialsError() | aws.PartialCredentialsError():
            return "no AWS credentials were found"
        case aws.SSOError() | aws.TokenRetrievalError():
            return "the AWS SSO session is missing or has expired; run `aws sso login`"
        case _NeedsMfaError():
            return "the AWS profile needs an MFA code, which carina-ls cannot ask for; give it temporary credentials"
        case TimeoutError() | aws.ConnectTimeoutError() | aws.ReadTimeoutError():
            return _no_answer(time_limit)
        case aws.EndpointConnectionError():
            return "no connection to AWS could be made"
        case aws.ProfileNotFound() | aws.InvalidRegionError() | aws.ParamValidationError():
            return " ".join(str(error).split())
    return f"boto3 failed with {type(error).__name__}"


def _refusal(error: "ClientError") -> str:
    if _code(error) == "NoSuchBucket":
        return "the bucket does not exist"
    return f"{'access is denied' if _status(error) == 403 else 'AWS refused the request'} ({_code(error)})"


def _no_answer(time_limit: float) -> str:
    return f"no answer within {time_limit:g} s"


def _code(error: "ClientError") -> str | None:
    return error.response.get("Error", {}).get("Code")


def _status(error: "ClientError") -> int | None:
    return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
