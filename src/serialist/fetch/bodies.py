"""A response's body, unpacked as it arrives and never beyond a limit."""

import zlib
from io import BytesIO

_GZIP_MAGIC = b"\x1f\x8b"


class TooLargeError(Exception):
    pass


class DamagedBodyError(Exception):
    pass


class Body:
    """Unpacks a response's body as it arrives, because aiohttp's decoder takes half a gzip stream for a whole one."""

    ENCODINGS = "gzip, deflate"

    def __init__(self, limit: int, *, compressed: bool, announced: int | None = None) -> None:
        self.received = 0
        self._limit = limit
        self._compressed = compressed
        # It gives up its bytes with no second copy. Growing it by steps would leave large holes in the heap.
        self._kept = BytesIO(bytes(announced if announced and announced <= limit and not compressed else 0))
        self._size = 0
        self._unread = b""
        self._stream: zlib._Decompress | None = None

    def add(self, chunk: bytes) -> None:
        self.received += len(chunk)
        if self._compressed:
            self._unpack(self._unread + chunk)
        else:
            self._keep(chunk)
        if self.received > self._limit:
            raise TooLargeError

    def so_far(self) -> bytes:
        self._kept.truncate(self._size)
        return self._kept.getvalue()

    def whole(self) -> bytes:
        if self._compressed and self.received and not (self._stream and self._stream.eof):
            raise DamagedBodyError
        return self.so_far()

    def _keep(self, data: bytes) -> None:
        self._kept.write(data)
        self._size += len(data)
        if self._size > self._limit:
            raise TooLargeError

    def _unpack(self, data: bytes) -> None:
        self._unread = b""
        while data:
            if self._stream is None or self._stream.eof:
                if len(data) < 2:
                    self._unread = data
                    return
                if self._stream is not None and not data.startswith(_GZIP_MAGIC):
                    return  # browsers too ignore what follows a complete stream
                self._stream = zlib.decompressobj(_format_of(data))
            try:
                self._keep(self._stream.decompress(data, self._limit + 1 - self._size))
            except zlib.error:
                raise DamagedBodyError from None
            data = self._stream.unused_data


def _format_of(start: bytes) -> int:
    """zlib's `wbits` for a stream, by its first two bytes: servers send any of three formats under either name."""
    if start.startswith(_GZIP_MAGIC):
        return zlib.MAX_WBITS | 16
    is_zlib = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    return zlib.MAX_WBITS if is_zlib else -zlib.MAX_WBITS
