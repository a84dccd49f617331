"""The history databases of Firefox, Chromium, Safari and the browsers built on them."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from serialist.imports.dates import SECONDS_FROM_1601_TO_1970
from serialist.imports.fields import one_line, web_address
from serialist.imports.records import BadRowError, Record, RecordFile, UnreadableFileError
from serialist.model.captures import NewCapture
from serialist.model.errors import StorageError

SQLITE_SIGNATURE = b"SQLite format 3\0"
_SECONDS_FROM_1970_TO_2001 = 978_307_200
# Each query gives (URL, title, microseconds), oldest first. What a browser hides is frames, errors and redirects.
_FIREFOX = """
    SELECT p.url, p.title,
        coalesce(v.visit_date, p.last_visit_date, (SELECT min(dateAdded) FROM moz_bookmarks WHERE fk = p.id)) AS time
    FROM moz_places p LEFT JOIN moz_historyvisits v ON v.place_id = p.id
    WHERE p.hidden IS NOT 1 ORDER BY time"""
# An address that a server redirected from is not hidden, and is given the title of the page that it led to.
_CHROMIUM = """
    SELECT u.url, u.title, coalesce(v.visit_time, u.last_visit_time) AS time
    FROM urls u LEFT JOIN visits v ON v.url = u.id
    WHERE u.hidden IS NOT 1
        AND (v.id IS NULL OR v.id NOT IN (SELECT from_visit FROM visits WHERE transition & 0x80000000 AND from_visit))
    ORDER BY time"""
_SAFARI = """
    SELECT i.url, v.title, v.visit_time * 1e6 FROM history_visits v JOIN history_items i ON i.id = v.history_item
    WHERE v.redirect_destination IS NULL ORDER BY v.visit_time"""
_COPY_ATTEMPTS = 5
_LAST_PLAUSIBLE_TIME = 7e9


@contextmanager
def open_history(path: Path) -> Iterator[RecordFile]:
    """Reads a private copy: a running browser locks the original, and keeps its latest visits beside it."""
    with tempfile.TemporaryDirectory(prefix="serialist-") as folder:
        copy = Path(folder) / "history"
        _copy_at_rest(path.resolve(), copy)
        with closing(sqlite3.connect(copy)) as database:
            database.text_factory = lambda stored: stored.decode(errors="replace")
            with _damage_named():
                name, query, epoch = _recognise(database)
            yield RecordFile(name, lambda: _visits(database, query, epoch), is_history=True, is_in_order=True)


def _copy_at_rest(path: Path, copy: Path) -> None:
    """Copies the database and its logs, again until nothing changed meanwhile: a write may tear a copy."""
    files = {Path(f"{path}{suffix}"): Path(f"{copy}{suffix}") for suffix in ("", "-wal", "-journal")}
    for _ in range(_COPY_ATTEMPTS):
        before = list(map(_stamp, files))
        for original, duplicate in files.items():
            try:
                shutil.copyfile(original, duplicate)
            except FileNotFoundError:
                duplicate.unlink(missing_ok=True)
            except PermissionError:
                raise UnreadableFileError("the browser won't share it; close the browser and try again") from None
            except OSError as error:
                raise StorageError(f"Can't copy {path} to the temporary folder: {error.strerror}.") from None
        if before == list(map(_stamp, files)):
            return
    raise UnreadableFileError("the browser keeps writing to it; try again in a moment")


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def _recognise(database: sqlite3.Connection) -> tuple[str, str, int]:
    """The browser, its query, and its epoch's distance from 1970."""
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if "moz_places" in tables:
        return "Firefox history", _FIREFOX, 0
    if {"urls", "visits"} <= tables:
        return "Chromium history", _CHROMIUM, SECONDS_FROM_1601_TO_1970
    if "history_visits" in tables:
        return "Safari history", _SAFARI, -_SECONDS_FROM_1970_TO_2001
    raise UnreadableFileError("it is an SQLite database, but not the history of Firefox, Chromium or Safari")


def _visits(database: sqlite3.Connection, query: str, epoch: int) -> Iterator[Record]:
    with _damage_named():
        for url, title, microseconds in database.execute(query):
            if not str(url).startswith(("http://", "https://")):
                continue
            time = (microseconds - epoch * 10**6) / 1e6 if isinstance(microseconds, int | float) else 0
            try:
                address = web_address(url)
            except BadRowError:
                continue
            yield NewCapture(address, one_line(str(title or "")), time if 0 < time < _LAST_PLAUSIBLE_TIME else None)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise UnreadableFileError(f"the database is damaged, or not as a browser writes it ({error})") from None
