"""What an EPUB remembers of how it was made, so that its successor can copy the entries that are still right.

The record is an entry under META-INF, found through the ZIP comment. It is only ever a short cut: every copied entry is
checked against its checksum, and a file that another program has rewritten is simply not used.
"""

import json
import re
import zipfile
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from serialist.books.epub_parts import PACKAGE
from serialist.books.zipstream import ZipStream, read_entry, unpack
from serialist.model.patterns import lazy_pattern

# Raise it with any change to what is written for a chapter, an image or a cover.
_VERSION = 1
RECORD = "META-INF/serialist.json"
INVENTORY = "META-INF/serialist-entries.json"
"""The checksum of each entry that is ours, which tells what another program has added or changed since."""
UNREADABLE = (OSError, KeyError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_COMMENT = lazy_pattern(rb"Serialist (\d+) (\S+) (\d{1,15}) (\d{1,9}) (\d{1,10})\Z")


class Made(NamedTuple):
    """One entry, under a key that is a hash of all that went into it, apart from `images` and `links`."""

    offset: int
    length: int
    checksum: int
    detail: str = ""
    """A chapter's manifest properties, or an image's file name."""
    images: dict[str, str | None] | None = None
    """The file that each image's address led to."""
    links: dict[str, str | None] | None = None
    """The file that each linked page key led to."""


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def image_key(image_id: str, eink: bool) -> str:
    return digest(f"image {image_id} {eink}")


def cover_key(cover_id: str | None, title: str, author: str | None, eink: bool) -> str:
    return digest(f"cover {(cover_id, title, author, eink)}")


def add_inventory(stream: ZipStream, identifier: str, cover_id: str | None, others: set[str]) -> bytes:
    """`others` names the entries that hold another program's work."""
    own = {name: checksum for name, checksum in stream.checksums.items() if name not in others}
    inventory = {"identifier": identifier, "version": 1, "cover": cover_id, "entries": own}
    data = json.dumps(inventory, separators=(",", ":")).encode()
    stream.add(INVENTORY, data)
    return data


def finish(stream: ZipStream, identifier: str, record: dict[str, Made]) -> None:
    span = stream.add(RECORD, json.dumps(record, separators=(",", ":")).encode())
    stream.finish(f"Serialist {_VERSION} {identifier} {span.offset} {span.length} {span.checksum}".encode())


def _comment(file: BinaryIO) -> re.Match[bytes] | None:
    file.seek(max(0, file.seek(0, 2) - 300))
    return _COMMENT.search(file.read())


class Predecessor:
    def __init__(self, file: BinaryIO | None) -> None:
        self._file = file
        self._record: dict[str, list[Any]] = {}
        comment = _comment(file) if file else None
        if file and comment and int(comment[1]) == _VERSION:
            entry = read_entry(file, *map(int, comment.groups()[2:]))
            self._record = json.loads(unpack(entry)) if entry else {}

    def take(self, key: str) -> tuple[Made, bytes] | None:
        fields = self._record.pop(key, None)
        if fields is None or self._file is None:
            return None
        entry = read_entry(self._file, *fields[:3])
        return (Made._make(fields), entry) if entry else None


def has_identifier(path: Path, identifier: str) -> bool:
    """Whether the file is an edition of this book, even one in which an e-reader has since saved its bookmarks."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            if comment := _comment(file):
                return comment[2] == identifier.encode()
            with zipfile.ZipFile(file) as archive:
                if INVENTORY in archive.namelist():
                    return f'"{identifier}"'.encode() in archive.open(INVENTORY).read(200)
                return f">{identifier}<".encode() in archive.open(PACKAGE).read(200_000)
    except UNREADABLE:
        return False
