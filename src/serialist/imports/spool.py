"""Keeps what was read on disk, so that all slow reading is over before a transaction begins."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from serialist.model.errors import StorageError

Row = tuple[Any, ...]


@contextmanager
def spooled(rows: Iterable[Row], at_once: int) -> Iterator[Iterator[Row]]:
    """Takes all the rows, which hold only built-in values, and gives them back once. The file has no name."""
    with tempfile.TemporaryFile(prefix="serialist-") as file:
        source, sizes = iter(rows), []
        while batch := list(islice(source, at_once)):
            try:
                sizes.append(file.write(marshal.dumps(batch)))
                file.flush()
            except OSError as error:
                raise StorageError(f"Can't write to the temporary folder: {error.strerror}.") from None
        file.seek(0)
        yield (row for size in sizes for row in marshal.loads(file.read(size)))
