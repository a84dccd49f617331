"""Keeps what was read on disk, so that a file is parsed once, and before a transaction begins."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import TypeVar

from serialist.imports.records import RecordFile
from serialist.model.captures import NewCapture
from serialist.model.errors import StorageError

_Row = TypeVar("_Row")
_RECORDS_AT_ONCE = 5000
_values = attrgetter("url", "title", "time", "note", "rating")


@contextmanager
def spooled(rows: Iterable[_Row], at_once: int) -> Iterator[Callable[[], Iterator[_Row]]]:
    """Takes all the rows, and gives a function that repeats them. The temporary file has no name."""
    with tempfile.TemporaryFile(prefix="serialist-") as file:
        source, starts = iter(rows), []
        while batch := list(islice(source, at_once)):
            try:
                starts.append(file.tell())
                pickle.dump(batch, file)
                file.flush()
            except OSError as error:
                raise StorageError(f"Can't write to the temporary folder: {error.strerror}.") from None

        def repeat() -> Iterator[_Row]:
            for start in starts:
                file.seek(start)
                yield from pickle.load(file)

        yield repeat


@contextmanager
def read_once(file: RecordFile) -> Iterator[RecordFile]:
    """The same file, with its records spooled. Plain captures go as tuples, which is several times as fast."""
    packed = (_values(each) if type(each) is NewCapture else each for each in file.records())
    with spooled(packed, _RECORDS_AT_ONCE) as rows:
        yield replace(file, records=lambda: (NewCapture(*row) if isinstance(row, tuple) else row for row in rows()))
