"""Which book a KOReader document is. It is named by a digest of the file's bytes, or of the file's name."""

import hashlib
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from defusedxml.ElementTree import ParseError, fromstring

from serialist.books.book import Chapter
from serialist.books.epub import chapter_name
from serialist.books.epub_parts import PACKAGE
from serialist.model.works import Work
from serialist.store.archive import chapters
from serialist.store.transaction import Tx
from serialist.store.web import koreader
from serialist.store.web.koreader import Edition

_SAMPLE = 1024
_OFFSETS = (0, *(_SAMPLE << 2 * step for step in range(11)))
_ITEMREF = "{http://www.idpf.org/2007/opf}itemref"
_UNREADABLE = (OSError, KeyError, ParseError, zipfile.BadZipFile)


class WrittenEpub(NamedTuple):
    digest: str
    spine: list[str | None]
    is_kepub: bool = False


def partial_md5(path: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        for offset in _OFFSETS:
            file.seek(offset)
            digest.update(file.read(_SAMPLE))
    return digest.hexdigest()


def catalogue_names(work: Work) -> list[str]:
    """What KOReader may call a book that it takes from a catalogue."""
    stem = re.sub(r'[\\/:*?"<>|]', "_", f"{work.author or 'Unknown Author'} - {work.title}").rstrip(". ")
    return [f"{stem.encode(errors='replace')[:240].decode(errors='ignore')}.epub", f"{work.author} - {work.title}.epub"]


def remember(tx: Tx, work: Work, written: WrittenEpub, names: Sequence[str], now: float) -> None:
    """Notes an EPUB that an e-reader may come to hold, under any of these file names."""
    edition = Edition(work.pk, written.spine, written.is_kepub, now)
    koreader.add_edition(tx, [written.digest, *map(_name_md5, names)], edition)


def unless_known(tx: Tx, work: Work, path: Path) -> list[WrittenEpub]:
    """The book at this path, if an earlier release wrote it or another program has changed it."""
    with suppress(*_UNREADABLE):
        if koreader.edition(tx, digest := partial_md5(path)) is None and any(spine := spine_of(tx, work.pk, path)):
            return [WrittenEpub(digest, spine)]
    return []


def find(tx: Tx, document: str) -> Edition | None:
    """Finds a document's edition among the books that were written, then among this machine's kept books."""
    if known := koreader.edition(tx, document):
        return known
    for work_pk, path in koreader.kept_books(tx):
        with suppress(*_UNREADABLE):
            if document in (_name_md5(path.name), partial_md5(path)):
                return Edition(work_pk, spine_of(tx, work_pk, path))
    return None


def spine_of(tx: Tx, work_pk: int, path: Path) -> list[str | None]:
    ids = {chapter_name(Chapter(each.id, each.title, each.url)): each.id for each in chapters.of_work(tx, work_pk)}
    with zipfile.ZipFile(path) as book:
        return [ids.get(item.attrib["idref"]) for item in fromstring(book.read(PACKAGE)).iter(_ITEMREF)]


def _name_md5(name: str) -> str:
    return hashlib.md5(name.encode(errors="replace"), usedforsecurity=False).hexdigest()
