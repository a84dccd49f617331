"""Writes exported rules to a file, and keeps an earlier file that has anything else."""

import json
from pathlib import Path

from serialist.library.captures.rules.sharing import LARGEST_FILE, export_sites
from serialist.library.context import Context
from serialist.library.export.replacing import ANOTHER_FILE, Made, place, refuse_the_library, remember, stamp_of
from serialist.model.errors import SerialistError
from serialist.store.archive import books
from serialist.store.archive.books import Written


def write(context: Context, text: str, path: Path) -> None:
    if path.exists() and not path.is_file():  # A pipe or a terminal holds nothing.
        path.write_text(text, encoding="utf-8")
        return

    def make(draft: Path, earlier: Path | None) -> Made:
        draft.write_text(text, encoding="utf-8")
        return Made(_loss(context, earlier) if earlier else None, stamp_of(draft))

    refuse_the_library(context, path)
    remember(context, [place(context, path, make)], None)


def _loss(context: Context, path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            old = json.loads(file.read(LARGEST_FILE))
        hosts = [str(site["host"]) for site in old["sites"]]
    except (ValueError, RecursionError, TypeError, KeyError):
        return ANOTHER_FILE
    with context.read() as tx:
        is_from_here = books.written(tx, path) == Written(stamp_of(path), None)
    try:
        now = json.loads(export_sites(context, hosts))
    except SerialistError:
        now = None
    return None if now == old or (now and is_from_here) else "has rules that this library lacks"
