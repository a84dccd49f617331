"""Exports the reader's notes as Markdown, and finds whether replacing an earlier file would lose any."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from serialist.books import formats
from serialist.books.markdown import write_notes
from serialist.books.names import safe_stem
from serialist.books.passages import squeezed
from serialist.library.catalogue.lookup import all_chapters, resolve
from serialist.library.context import Context
from serialist.library.export.export import in_folder, named_file
from serialist.library.export.replacing import (
    ANOTHER_FILE,
    Made,
    place,
    remember,
    stamp_of,
)
from serialist.model.errors import InputError
from serialist.model.exports import Exported
from serialist.model.works import Work
from serialist.store.archive import books
from serialist.store.archive.books import Written
from serialist.store.web import overview

_START = re.compile(r"# Notes on .*\s+<!-- urn:uuid:\S+ -->")
_CHAPTER = re.compile(r"^(## .*)\s+(<https?://\S+>)$", re.MULTILINE)


def make_notes(
    context: Context, work: Work, identifier: str, notes: Sequence[tuple[str, str, str]], draft: Path, path: Path | None
) -> Made:
    with draft.open("wb") as file:
        write_notes(identifier, work.title, notes, file)
    return Made(_loss(context, work, draft, path) if path else None, _stamp(draft))


def _stamp(path: Path) -> str:
    """The file's digest, with a prefix so that a book never takes these notes for chapters that the library has."""
    return f"notes {stamp_of(path)}"


def _loss(context: Context, work: Work, draft: Path, path: Path) -> str | None:
    with path.open(encoding="utf-8-sig", errors="backslashreplace") as file:
        start = file.read(8192)
        if not (found := _START.match(start)):
            return ANOTHER_FILE
        old = start[found.end() :] + file.read()
    new = draft.read_text(encoding="utf-8")
    with context.read() as tx:
        is_from_here = books.written(tx, path) == Written(_stamp(path), work.pk)
    if is_from_here and all(heading in new or address in new for heading, address in _CHAPTER.findall(old)):
        return None  # The reader has only reworded them.
    words = squeezed(new)
    is_held = all(squeezed(line) in words for line in _CHAPTER.sub("", old).splitlines())
    return None if is_held else "has notes that the new one lacks"


def export_notes(context: Context, work: str, target: Path | None, *, is_folder: bool = False) -> Exported:
    """Writes the reader's notes on a work as Markdown, in reading order."""
    named = named_file(context, target, is_folder)
    with context.read() as tx:
        found = resolve(tx, work)
        listed = all_chapters(tx, found.pk)
        texts: dict[str, list[str]] = {}
        for each in overview.notes_on(tx, found.pk):
            texts.setdefault(each.chapter, []).append(each.note.text.strip())
    if not texts:
        raise InputError(f"You have no notes on {found.title}, so nothing was written.")
    notes = [(chapter.title, chapter.url, "\n\n".join(texts[chapter.id])) for chapter in listed if chapter.id in texts]
    identifier = formats.identifier_for(f"{found.id} notes")
    spot = named or in_folder(target or Path(), f"{safe_stem(found.title)} - notes", "md", [identifier])
    placed = place(context, spot, partial(make_notes, context, found, identifier, notes))
    remember(context, [placed], found)
    return Exported((placed.path,))
