"""Decoding a file's bytes. Every kind of file that is read, source or not, must be in UTF-8."""


class NotUtf8Error(Exception):
    """Bytes that are not text in UTF-8. The message completes a sentence that starts with the file's name."""

    def __init__(self, line: int) -> None:
        super().__init__(f"is not in UTF-8 (see line {line}); save it as UTF-8")


def decode_utf8(data: bytes) -> str:
    """The text, with its byte order mark if it has one."""
    # ASCII that is saved with two or four bytes to a character would decode, with NULs between the characters.
    if 0 in data[:2]:
        raise NotUtf8Error(1)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise NotUtf8Error(len(data[: error.start + 1].splitlines())) from None
