"""Rewrites a work's kept EPUBs when it has changed: the one that `get` left, and the one in the books folder."""

import os
import re
from pathlib import Path

from serialist.books.names import safe_stem
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.library.export.assemble import bind, fingerprint, identifiers
from serialist.library.export.export import WHOLE, identifier_of, in_folder, remember_copies, save_book
from serialist.library.export.replacing import (
    Placed,
    one_writer,
)
from serialist.model.errors import InputError, StorageError
from serialist.model.works import Work
from serialist.store.archive import books
from serialist.store.archive.books import Copy, Role
from serialist.store.transaction import Tx


def keep_current(context: Context, work_id: str) -> Path | None:
    """Rewrites, if they are behind, the work's EPUB in the books folder and the one that `get` left; returns one."""
    folder = context.settings.books_folder
    if context.shared:
        return None
    with context.read() as tx:
        work = resolve(tx, work_id)
        if not (folder or any(os.path.exists(copy.path) for copy in books.copies(tx, work.pk).values())):  # noqa: PTH110
            return None
    with one_writer(context, work.pk):
        with context.read() as tx:
            work = resolve(tx, work.id)
            before = books.copies(tx, work.pk)
            after, written, failure = _refresh(context, tx, work, before)
        remember_copies(
            context, work, written, {role: copy for role, copy in after.items() if copy != before.get(role)}
        )
    if failure:
        raise failure
    return next((copy.path for copy in after.values()), None)


def left_behind(context: Context) -> set[str]:
    """The works that changed after their kept EPUB was written, as when a run was cut off. One query for all."""
    with context.read() as tx:
        return books.left_behind(tx)


def _refresh(
    context: Context, tx: Tx, work: Work, before: dict[Role, Copy]
) -> tuple[dict[Role, Copy], list[Placed], StorageError | None]:
    """Rewrites the copies that are behind. Returns all copies, those written, and any failure, which stops no other."""
    try:
        book = bind(tx, work, WHOLE)
    except InputError:
        return {}, [], None
    known, current, folder = identifiers(tx, work), fingerprint(book), context.settings.books_folder
    after: dict[Role, Copy] = {}
    written: dict[Path | None, Placed] = {}
    failure = None
    roles: tuple[Role, ...] = ("got", "folder")
    for role in roles:
        # The earlier file is kept even when the title has changed, so that a watched folder gets no duplicate.
        old = before.get(role)
        path = old.path if old and identifier_of(old.path, "epub", known) else None
        if role == "folder" and folder:
            got = [after["got"].path] if "got" in after else []
            path = next((each for each in (path, *got) if each and each.parent == folder.absolute()), None)
            spot = in_folder(folder, safe_stem(book.title), "epub", known, [path] if path else [])
        elif role == "got" and path:
            spot = in_folder(path.parent, re.sub(r" \(\d{1,2}\)$", "", path.stem), "epub", known, [path])
        else:
            continue
        try:
            if not (path and (path in written or Copy(path, current) in (*before.values(), *after.values()))):
                written[path] = save_book(context, tx, work, book, "epub", known, spot)
            after[role] = Copy(written[path].path if path is None or path in written else path, current)
        except StorageError as error:
            failure = error
    return after, list(written.values()), failure
