"""The entry point of the self-contained program, which also stands in for Python in our child processes."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path

_CERTIFICATES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Ubuntu, Arch
    "/etc/pki/tls/certs/ca-bundle.crt",  # Red Hat, Amazon Linux
    "/etc/ssl/ca-bundle.pem",  # SUSE
    "/etc/ssl/cert.pem",  # macOS
)


def restore_library_path() -> None:
    """Keeps our copies of libraries from git, gh and credential helpers, which need the system's own."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # Our own children then set the path for themselves.


def find_certificates() -> None:
    """Points our copy of OpenSSL to this system's certificates. It would look where the building system had them."""
    if found := next((file for file in _CERTIFICATES if Path(file).is_file()), None):
        os.environ.setdefault("SSL_CERT_FILE", found)


def launch() -> None:
    if sys.platform == "linux":
        restore_library_path()
    if sys.platform != "win32":
        find_certificates()
    multiprocessing.freeze_support()  # In a worker of `check --jobs`, this does not return.
    if sys.argv[1:3] == ["-P", "-m"]:  # This is how a plugin's process is started.
        module = sys.argv[3]
        del sys.argv[1:4]
        runpy.run_module(module, run_name="__main__")
    else:
        from carina_server.cli.main import main

        sys.exit(main())


if __name__ == "__main__":
    launch()
