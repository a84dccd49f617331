"""A local-first library for web serials. The names in `__all__` are the whole public API.

with serialist.open_library() as library:
    result = library.get("https://example.org/salt-road/chapter-3", output="book.epub")
"""

import importlib
from typing import TYPE_CHECKING

from serialist.model.errors import InputError, NotFoundError, SerialistError, SerialistWarning, StorageError
from serialist.model.version import __version__

if TYPE_CHECKING:
    from serialist.api import (
        Chapter,
        ExportedFile,
        Hit,
        Imported,
        Inspection,
        Library,
        Note,
        Place,
        Result,
        Summary,
        Work,
        inspect_page,
        open_library,
    )
    from serialist.model.doubts import Doubt
    from serialist.model.works import Gap

__all__ = [
    "Chapter",
    "Doubt",
    "ExportedFile",
    "Gap",
    "Hit",
    "Imported",
    "InputError",
    "Inspection",
    "Library",
    "NotFoundError",
    "Note",
    "Place",
    "Result",
    "SerialistError",
    "SerialistWarning",
    "StorageError",
    "Summary",
    "Work",
    "__version__",
    "inspect_page",
    "open_library",
]


def __getattr__(name: str) -> object:
    # The command imports this package too, and `--help` must not wait for the database code.
    if name in __all__:
        return getattr(importlib.import_module("serialist.api"), name)
    raise AttributeError(f"module 'serialist' has no attribute {name!r}")
