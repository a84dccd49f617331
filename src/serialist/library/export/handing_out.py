"""A whole book for one download. It is written into a temporary file, which can be read while it grows."""

import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from pathlib import Path

from serialist.books import formats
from serialist.books.book import Archive, Book, Chapter
from serialist.books.markup import label
from serialist.books.names import safe_stem
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.library.export.assemble import bind
from serialist.library.export.export import extension_of, kind_for, written_epub
from serialist.library.reading.koreader import editions
from serialist.model.errors import DamagedError, StorageError
from serialist.model.exports import ExportOptions, Format

_CHUNK = 1 << 18
_LOOK_AGAIN_AFTER = 0.05


def file_name(context: Context, work: str, kind: Format) -> str:
    with context.read() as tx:
        return f"{safe_stem(resolve(tx, work).title)}.{extension_of(kind)}"


class GrowingBook:
    """Begins to write at once. `chunks` must be read to its end, or closed."""

    def __init__(self, context: Context, work: str, kind: Format) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="serialist-", ignore_cleanup_errors=True)
        self._path = Path(self._folder.name, "book")
        self._path.touch()
        self._written: Future[None] = Future()
        self._is_unwanted = threading.Event()
        threading.Thread(target=self._run, args=(context, work, kind), daemon=True).start()

    def size_within(self, seconds: float) -> int | None:
        """Its size, if it is whole by then. Raises what has stopped it."""
        if not wait([self._written], seconds).done:
            return None
        if self._written.exception():
            self.close()
        self._written.result()
        return self._path.stat().st_size

    def chunks(self) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            while True:
                is_whole = self._written.done()
                if chunk := file.read(_CHUNK):
                    yield chunk
                elif is_whole:
                    return self._written.result()
                else:
                    wait([self._written], _LOOK_AGAIN_AFTER)

    def close(self) -> None:
        self._is_unwanted.set()
        self._written.add_done_callback(lambda _: self._folder.cleanup())

    def _run(self, context: Context, name: str, kind: Format) -> None:
        try:
            self._write(context, name, kind)
            self._written.set_result(None)
        except BaseException as error:  # Handed to whoever reads, since this thread has no caller.
            self._written.set_exception(error)

    def _write(self, context: Context, name: str, kind: Format) -> None:
        with context.read() as tx, self._path.open("wb", buffering=0) as file:
            work = resolve(tx, name)
            book = bind(tx, work, ExportOptions(format=kind))
            formats.write(replace(book, archive=_InOnePass(book, self._is_unwanted)), kind, file)
        if kind_for(kind) == "epub":
            names = [file_name(context, work.id, kind), *editions.catalogue_names(work)]
            with context.write(durable=False) as tx:
                editions.remember(tx, work, written_epub(book, self._path), names, context.now())


class _InOnePass(Archive):
    """What was sent can't be written again, so damaged text becomes a notice on the way."""

    def __init__(self, book: Book, is_unwanted: threading.Event) -> None:
        self._archive, self._is_unwanted = book.archive, is_unwanted

    def body(self, chapter: Chapter) -> str:
        try:
            return self._archive.body(chapter)
        except DamagedError as error:
            return f'<div class="gap"><p>This chapter is missing: {label(str(error))}</p></div>'

    def image_id(self, url: str) -> str | None:
        return self._archive.image_id(url)

    def image(self, image_id: str) -> bytes:
        if self._is_unwanted.is_set():
            raise StorageError("The download was given up.")
        return self._archive.image(image_id)
