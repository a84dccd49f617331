"""The histories in a zip file that a browser or an account exported. Its passwords, cards and mail are left alone."""

import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from serialist.imports.records import RecordFile, UnreadableFileError

_TEXT_FILES = (".json", ".jsonl", ".csv", ".tsv")


def histories_in(archive: zipfile.ZipFile, read: Callable[[bytes], RecordFile], most_bytes: int) -> RecordFile:
    """All of them as one, since a browser exports one for each profile. Their names differ with the language."""
    entries = [entry for entry in archive.infolist() if entry.filename.lower().endswith(_TEXT_FILES)]
    if sum(entry.file_size for entry in entries) > most_bytes:
        raise UnreadableFileError(f"its text unpacks to more than {most_bytes >> 20} MB; import the history from it")
    found = []
    for entry in entries:
        try:
            with archive.open(entry) as member:
                data = member.read(entry.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise UnreadableFileError(f"the zip file is damaged or encrypted ({error})") from None
        with suppress(UnreadableFileError):
            if (file := read(data)).is_history:
                found.append(file)
    if not found:
        raise UnreadableFileError(
            "it is a zip file but no EPUB, and holds no browser history; save a spreadsheet as CSV, and unpack others"
        )
    return RecordFile("zipped history", lambda: chain.from_iterable(file.records() for file in found), is_history=True)
