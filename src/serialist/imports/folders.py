"""The files of a Calibre library, an e-reader or any other folder that may be worth importing."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from serialist.model.text import word_set

CALIBRE_DETAILS = "metadata.opf"
_OTHER_KINDS = word_set(
    "jpg jpeg png gif webp svg bmp pdf mobi azw azw3 kfx fb2 djvu doc docx odt rtf cbz cbr mp3 m4a m4b mp4 mkv opf lua"
    " original_epub ttf otf exe dll iso"
)


def files_in(folder: Path, on_loss: Callable[[Path, str], None]) -> Iterator[Path]:
    """At any depth, in the order of their names. Hidden folders, such as Calibre's trash, are passed over.

    `on_loss` is told of each folder that should have given something.
    """
    for place, folders, names in os.walk(folder, onerror=lambda e: on_loss(Path(e.filename), e.strerror or str(e))):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not name.endswith(".sdr"))
        is_calibres = CALIBRE_DETAILS in names or "metadata.db" in names
        if CALIBRE_DETAILS in names and not any(is_book(Path(name)) for name in names):
            on_loss(Path(place), "Calibre has this book in no EPUB; convert it there first")
        for path in (Path(place, name) for name in sorted(names) if not name.startswith(".")):
            is_wanted = is_book(path) or not (is_calibres or path.suffix.lower()[1:] in _OTHER_KINDS)
            if is_wanted and path.is_file():
                yield path


def is_book(path: Path) -> bool:
    return path.suffix.lower() in (".epub", ".kepub")
