"""Which work a KOReader document is. It is named by a digest of the file's bytes, or of the file's name."""

import hashlib
import zipfile
from contextlib import suppress
from pathlib import Path

from defusedxml.ElementTree import ParseError, fromstring

from serialist.books.book import Chapter
from serialist.books.epub import chapter_name
from serialist.books.epub_parts import PACKAGE
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.store.archive import chapters
from serialist.store.transaction import Tx
from serialist.store.web import koreader
from serialist.store.web.koreader import Edition

_SAMPLE = 1024
_OFFSETS = (0, *(_SAMPLE << 2 * step for step in range(11)))
_ITEMREF = "{http://www.idpf.org/2007/opf}itemref"


def partial_md5(path: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        for offset in _OFFSETS:
            file.seek(offset)
            digest.update(file.read(_SAMPLE))
    return digest.hexdigest()


def _name_md5(name: str) -> str:
    return hashlib.md5(name.encode(errors="replace"), usedforsecurity=False).hexdigest()


def remember(context: Context, work: str, path: Path) -> None:
    """Notes an EPUB that is about to be handed out."""
    with context.write(durable=False) as tx:
        found = resolve(tx, work)
        # The second is what KOReader calls a book that it takes from a catalogue.
        names = [path.name, f"{found.author} - {found.title}.epub"]
        documents = [partial_md5(path), *map(_name_md5, names)]
        koreader.add_edition(tx, documents, _edition(tx, found.pk, path), context.now())


def find(tx: Tx, document: str) -> Edition | None:
    """Finds a document's edition among the books that were handed out, then among this machine's kept books."""
    if known := koreader.edition(tx, document):
        return known
    for work_pk, path in koreader.kept_books(tx):
        with suppress(OSError, KeyError, ParseError, zipfile.BadZipFile):
            if document in (_name_md5(path.name), partial_md5(path)):
                return _edition(tx, work_pk, path)
    return None


def _edition(tx: Tx, work_pk: int, path: Path) -> Edition:
    ids = {chapter_name(Chapter(each.id, each.title, each.url)): each.id for each in chapters.of_work(tx, work_pk)}
    with zipfile.ZipFile(path) as book:
        spine = fromstring(book.read(PACKAGE)).iter(_ITEMREF)
    return Edition(work_pk, [ids.get(item.attrib["idref"]) for item in spine])
