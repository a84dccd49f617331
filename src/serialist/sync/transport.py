"""Somewhere that every device can leave files. Nothing is assumed about when, or whether, they arrive."""

import time
from typing import NamedTuple, Protocol

DEADLINE = 60_000
SCREEN_DEADLINE = 5_000
"""How long a web page waits for another sync to end."""


class Reply(NamedTuple):
    """A sync server's answer."""

    status: int
    body: bytes
    retry_after: int = 0
    """Milliseconds."""


def steady() -> int:
    return time.monotonic_ns() // 1_000_000


class Transport(Protocol):
    """Every method may raise `TransportError`: a `FileError` if it concerns only the file that was named."""

    def files(self) -> list[str]: ...

    def read(self, file: str) -> bytes | None:
        """None if it has gone. It is cut off a little above `MAX_FILE_BYTES`."""

    def write(self, name: str, data: bytes) -> str:
        """Gives the file's name, which contains `name`. It raises `FullError` where there is no room."""

    def room(self) -> int:
        """The bytes that could still be written, as far as is known."""

    def delete(self, file: str) -> None: ...
