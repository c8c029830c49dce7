"""Framed messages on standard input and output."""

import asyncio
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import BinaryIO

_GRACE = 10.0
"""Seconds that the process may end_with_editor its input, should the main thread be stuck."""


class Stdio:
    """A thread reads whole messages ahead, so that background work can see that one is waiting."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb", buffering=0)
        # From here on a stray `print`, in Python or in C, lands in the log and not in the protocol.
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._inbox: deque[bytes] = deque()
        self._closed = asyncio.Event()

    def has_input(self) -> bool:
        return bool(self._inbox)

    async def listen(self, receive: Callable[[bytes], None]) -> None:
        """Returns once either side has closed the connection."""
        loop = asyncio.get_running_loop()

        def deliver() -> None:
            body = self._inbox.popleft()
            if not self._closed.is_set():
                receive(body)

        def read() -> None:
            try:
                for body in _bodies(self._input):
                    self._inbox.append(body)
                    loop.call_soon_threadsafe(deliver)
                loop.call_soon_threadsafe(self.close)
            except RuntimeError:  # The loop has ended first.
                return
            time.sleep(_GRACE)
            os._exit(1)

        threading.Thread(target=read, name="stdin", daemon=True).start()
        await self._closed.wait()

    def write(self, data: bytes) -> None:
        rest = memoryview(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        try:
            while rest:
                rest = rest[self._output.write(rest) :]
        except OSError:
            self.close()

    def close(self) -> None:
        self._closed.set()


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    try:
        while line := stream.readline():
            name, _, value = line.partition(b":")
            if name.lower().endswith(b"content-length") and value.strip().isdigit():
                length = int(value)
            elif length is not None and not line.strip():
                yield stream.read(length)
                length = None
    except (OSError, ValueError, OverflowError, MemoryError):  # A broken pipe, or a length that cannot be read.
        return
