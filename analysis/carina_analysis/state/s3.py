"""Downloading a state from S3, with the user's own AWS configuration."""

import json
import os
from contextlib import closing
from typing import TYPE_CHECKING

from carina_analysis.state import json_files
from carina_analysis.state.backend import S3
from carina_analysis.state.downloads import (
    CHUNK_BYTES,
    Absent,
    Deadline,
    Downloaded,
    DownloadError,
    Outcome,
    Unchanged,
    receive,
)
from carina_analysis.state.reader import Part

if TYPE_CHECKING:
    from botocore.exceptions import ClientError
    from botocore.session import Session
    from mypy_boto3_s3 import S3Client


def download(backend: S3, part: Part, etag: str | None, deadline: Deadline) -> Outcome:
    """Gets the backend's object, unless it still has this ETag. Raises `DownloadError`."""
    try:
        return _get_object(backend, part, etag, deadline)
    except DownloadError:
        raise
    except ImportError:
        raise DownloadError("boto3 is missing; install `carina-ls[s3]`") from None
    except Exception as error:  # boto3 lets through whatever the network and credential helpers raise.
        raise DownloadError(_cause(error, deadline)) from None


def _get_object(backend: S3, part: Part, etag: str | None, deadline: Deadline) -> Outcome:
    from botocore.exceptions import ClientError

    with closing(_client(backend.region, deadline)) as client:
        try:
            if etag:
                reply = client.get_object(Bucket=backend.bucket, Key=backend.key, IfNoneMatch=etag)
            else:
                reply = client.get_object(Bucket=backend.bucket, Key=backend.key)
        except ClientError as error:
            # The errors of fetching credentials come this way too, and say nothing about the state.
            if error.operation_name != "GetObject":
                raise
            if etag and _status(error) == 304:
                return Unchanged()
            if _code(error) == "NoSuchKey":
                return Absent(str(backend))
            if _code(error) == "NoSuchBucket":
                return _without_bucket(backend, part)
            raise
        with closing(reply["Body"]) as body:
            too_large = f"it is larger than the limit of {json_files.MAX_BYTES // 2**20} MB"
            if reply.get("ContentLength", 0) > json_files.MAX_BYTES:
                raise DownloadError(too_large)
            data = receive(body.iter_chunks(CHUNK_BYTES), deadline, json_files.MAX_BYTES, too_large)
    return Downloaded(data, reply.get("ETag"))


def _without_bucket(backend: S3, part: Part) -> Absent:
    """Carina plans from nothing if its first apply would create the bucket. An upstream just has no state yet."""
    if part is Part.WHOLE and not backend.auto_create:
        raise DownloadError("the bucket does not exist, and `auto_create` is false")
    return Absent(f"the bucket `{backend.bucket}`, which Carina's first apply creates,")


def _client(region: str | None, deadline: Deadline) -> "S3Client":
    """A new client. None is kept, so that logging in takes effect without a restart."""
    import boto3
    import botocore.session
    from botocore.config import Config

    session = botocore.session.get_session()
    # Carina's SDK reads `AWS_REGION` before `AWS_DEFAULT_REGION` and the profile. botocore reads only those two.
    if region := region or os.environ.get("AWS_REGION"):
        session.set_config_variable("region", region)
    # botocore would ask for the code on standard input, which in the server carries the protocol.
    if _needs_mfa_code(session):
        raise DownloadError(
            "the AWS profile needs an MFA code, which carina-ls cannot ask for; give it temporary credentials"
        )
    seconds = deadline.remaining()
    config = Config(
        connect_timeout=seconds, read_timeout=seconds, retries={"mode": "standard", "total_max_attempts": 2}
    )
    return boto3.Session(botocore_session=session).client("s3", config=config)


def _needs_mfa_code(session: "Session") -> bool:
    """Whether the session's role, or one on the way to it, is assumed with MFA. No role is assumed until it is used."""
    credentials = session.get_credentials()
    if credentials is None or credentials.method != "assume-role":
        return False
    profiles = dict(session.full_config["profiles"])
    profile = profiles.pop(session.get_config_variable("profile") or "default")
    while "mfa_serial" not in profile:
        profile = profiles.pop(profile.get("source_profile"), {})
        if "role_arn" not in profile or "aws_access_key_id" in profile:
            return False
    return True


def _cause(error: Exception, deadline: Deadline) -> str:
    """Words for what boto3 raised. The error's own text is passed on only where it cannot hold a credential."""
    from botocore import exceptions as aws

    match error:
        case aws.ClientError():
            return _refusal(error)
        case aws.NoCredentialsError() | aws.PartialCredentialsError():
            return "no AWS credentials were found"
        case aws.SSOError() | aws.TokenRetrievalError():
            return "the AWS SSO session is missing or has expired; run `aws sso login`"
        case aws.LoginError():
            return "the AWS login session is missing or has expired; run `aws login`"
        case aws.MissingDependencyException():
            return "the AWS configuration needs the package awscrt; install `carina-ls[s3]`"
        case aws.CredentialRetrievalError(kwargs={"provider": "custom-process"}):
            return "the `credential_process` of the AWS profile failed; run it yourself to see why"
        case aws.CredentialRetrievalError(kwargs={"provider": provider}):
            return f"the AWS credentials could not be fetched from their source ({provider})"
        case json.JSONDecodeError():
            return "the AWS credentials, from `credential_process` or a cache, are not valid JSON"
        case TimeoutError() | aws.ConnectTimeoutError() | aws.ReadTimeoutError():
            return str(deadline.error())
        case aws.SSLError():
            return "no secure connection to AWS could be made; check `AWS_CA_BUNDLE`"
        case aws.ProxyConnectionError():
            return "no connection to the proxy could be made"
        case aws.EndpointConnectionError():
            return "no connection to AWS could be made"
        case aws.ConnectionClosedError() | aws.IncompleteReadError() | aws.ResponseStreamingError():
            return "the connection to AWS broke off"
        case FileNotFoundError() | PermissionError() if error.filename:
            return f"the AWS configuration names `{error.filename}`: {error.strerror}"
        case (
            aws.ProfileNotFound()
            | aws.ConfigParseError()
            | aws.InvalidConfigError()
            | aws.InvalidRegionError()
            | aws.ParamValidationError()
        ):
            return " ".join(str(error).split())
    return f"boto3 failed with {type(error).__name__}"


def _refusal(error: "ClientError") -> str:
    if _status(error) == 403:
        return f"access is denied ({_code(error)})"
    return f"AWS refused the request ({_code(error)})"


def _code(error: "ClientError") -> str | None:
    return error.response.get("Error", {}).get("Code")


def _status(error: "ClientError") -> int | None:
    return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
