"""A ZIP writer that can copy an entry from an older file without compressing it again, which `zipfile` can't."""

import struct
import zlib
from typing import BinaryIO, NamedTuple

# Level 6 makes prose about a tenth smaller, for over twice the CPU.
_LEVEL = 1
_FIRST_DAY_OF_1980 = 0x21
_UTF_8 = 0x800
_LOCAL = struct.Struct("<4sHHHHHIIIHH")
_MAX_32, _MAX_16 = 0xFFFFFFFF, 0xFFFF


class Span(NamedTuple):
    """Where a whole entry, header included, lies in a file."""

    offset: int
    length: int
    checksum: int


def pack(name: str, data: bytes, *, compress: bool = True) -> bytes:
    """A whole entry."""
    encoded, flags = name.encode(), 0 if name.isascii() else _UTF_8
    payload = zlib.compress(data, _LEVEL, wbits=-15) if compress else data
    sizes = (zlib.crc32(data), len(payload), len(data), len(encoded), 0)
    header = _LOCAL.pack(b"PK\3\4", 20, flags, 8 if compress else 0, 0, _FIRST_DAY_OF_1980, *sizes)
    return b"".join((header, encoded, payload))


def unpack(entry: bytes) -> bytes:
    """The data of an entry that was packed with compression."""
    return zlib.decompress(entry[_LOCAL.size + _LOCAL.unpack_from(entry)[-2] :], wbits=-15)


def read_entry(file: BinaryIO, offset: int, length: int, checksum: int) -> bytes | None:
    """None when the file no longer holds what was written there."""
    file.seek(offset)
    entry = file.read(length)
    return entry if entry and zlib.crc32(entry) == checksum else None


class ZipStream:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offset = 0
        self._directory = bytearray()
        self._count = 0
        self.checksums: dict[str, int] = {}
        """The CRC-32 of each entry's data."""

    def add(self, name: str, data: bytes, *, compress: bool = True) -> Span:
        entry = pack(name, data, compress=compress)
        return Span(self.add_packed(entry), len(entry), zlib.crc32(entry))

    def add_packed(self, entry: bytes) -> int:
        """Returns the entry's offset."""
        offset = self._offset
        self._file.write(entry)
        self._offset += len(entry)
        self._count += 1
        shared, extra = entry[4:30], b""
        if offset >= _MAX_32:
            extra = struct.pack("<HHQ", 1, 8, offset)
            shared = struct.pack("<H22sH", 45, entry[6:28], len(extra))
        name = entry[30 : 30 + int.from_bytes(entry[26:28], "little")]
        self._directory += struct.pack("<4sH26sHHHII", b"PK\1\2", 45, shared, 0, 0, 0, 0, min(offset, _MAX_32))
        self._directory += name + extra
        self.checksums[name.decode()] = int.from_bytes(entry[14:18], "little")
        return offset

    def finish(self, comment: bytes = b"") -> None:
        count, size, start = self._count, len(self._directory), self._offset
        self._file.write(self._directory)
        if count >= _MAX_16 or start >= _MAX_32:
            self._file.write(struct.pack("<4sQHHIIQQQQ", b"PK\6\6", 44, 45, 45, 0, 0, count, count, size, start))
            self._file.write(struct.pack("<4sIQI", b"PK\6\7", 0, start + size, 1))
        count, start = min(count, _MAX_16), min(start, _MAX_32)
        self._file.write(struct.pack("<4sHHHHIIH", b"PK\5\6", 0, 0, count, count, size, start, len(comment)) + comment)
