"""Tells a file's format from its content, never from its name."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from serialist.imports import bookmarks, json_rows, opml, shortcuts, tables, url_lists
from serialist.imports.browsers import SQLITE_SIGNATURE, open_history
from serialist.imports.bundles import histories_in
from serialist.imports.dates import DateOrder
from serialist.imports.epubs import CONTAINER, Book
from serialist.imports.histories import record_file
from serialist.imports.records import RecordFile, UnreadableFileError
from serialist.model.text import decode_file

MAX_TEXT_BYTES = 256 << 20
URL_LIST = "URL list"
_KNOWN = "browser history, bookmarks HTML, OPML, CSV, TSV, JSON Lines, a list of URLs or an EPUB"


@contextmanager
def open_file(path: Path, order: DateOrder | None = None, encoding: str | None = None) -> Iterator[RecordFile | Book]:
    with ExitStack() as opened:
        try:
            file = _open(path, order, encoding, opened)
        except (zipfile.BadZipFile, NotImplementedError) as error:
            raise UnreadableFileError(f"the zip file is damaged or cut short ({error})") from None
        except OSError as error:
            raise UnreadableFileError("it is a folder" if path.is_dir() else error.strerror or str(error)) from None
        yield file


def _open(path: Path, order: DateOrder | None, encoding: str | None, opened: ExitStack) -> RecordFile | Book:
    stream = opened.enter_context(path.open("rb"))
    start = stream.read(len(SQLITE_SIGNATURE))
    if start == SQLITE_SIGNATURE:
        return opened.enter_context(open_history(path))
    if start.startswith(b"PK") and start[2:4] in (b"\3\4", b"\5\6"):
        archive = opened.enter_context(zipfile.ZipFile(stream))
        if CONTAINER in archive.namelist():
            return Book(archive, path)
        return histories_in(archive, lambda data: read_text(_decode(data, encoding), order), MAX_TEXT_BYTES)
    data = start + stream.read(MAX_TEXT_BYTES)
    if len(data) > MAX_TEXT_BYTES:
        raise UnreadableFileError(f"it is larger than {MAX_TEXT_BYTES >> 20} MB; split it")
    text = _decode(data, encoding)
    if shortcuts.is_shortcut(text):
        return shortcuts.read_shortcut(text, path.stem)
    return read_text(text, order)


def _decode(data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff") if encoding else decode_file(data)
    except (LookupError, UnicodeError) as error:
        raise UnreadableFileError(f"it can't be read as {encoding} ({error})") from None


def read_text(text: str, order: DateOrder | None = None) -> RecordFile:
    if not text or text.isspace():
        raise UnreadableFileError("it is empty")
    if text.startswith("%PDF") or text.count("\0", 0, 4096) > 2:
        raise UnreadableFileError(f"it is not {_KNOWN} (for UTF-16 with no byte-order mark, add --encoding utf-16-le)")
    if text[:4096].lstrip().startswith("<") and not text[:4096].lstrip().startswith("<http"):
        if opml.is_opml(text):
            return RecordFile("OPML", lambda: opml.read_opml(text))
        if bookmarks.is_bookmarks(text):
            return RecordFile("bookmarks", lambda: bookmarks.read_bookmarks(text))
        if "<!ENTITY" in text:
            raise UnreadableFileError("it declares XML entities, which can expand without limit")
        raise UnreadableFileError("it is HTML or XML, but neither exported bookmarks nor OPML")
    if json_rows.is_json(text):
        return record_file("JSON", json_rows.keys_in(text), lambda: json_rows.read_json(text, order))
    text, labels = shortcuts.without_formulas(text)
    return shortcuts.with_labels(_read_rows(text, order), labels)


def _read_rows(text: str, order: DateOrder | None) -> RecordFile:
    table = tables.table_with_header(text)
    if table is None and not url_lists.is_plainly_a_list(text):
        table = tables.table_by_content(text)
    if table is not None:
        kind = "TSV" if table.delimiter == "\t" else "CSV"
        return record_file(kind, table.names, lambda: tables.read_table(text, table, order))
    if url_lists.holds_urls(text):
        return RecordFile(URL_LIST, lambda: url_lists.read_url_list(text))
    raise UnreadableFileError(f"it has no URLs and no column named url; import reads {_KNOWN}")
