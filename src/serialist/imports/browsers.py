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
_SAFARI_QUERY = (
    "SELECT i.url, v.title, v.visit_time * 1e6 FROM history_visits v JOIN history_items i ON i.id = v.history_item"
    " WHERE v.redirect_destination IS NULL ORDER BY v.visit_time"
)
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
    """A copy that overlaps a write may be torn, so it is taken again until nothing changed meanwhile."""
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
    """The browser, the query for its (URL, title, microseconds) rows, and its epoch's distance from 1970."""
    names = database.execute(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        " AND t.name IN ('moz_places', 'moz_historyvisits', 'moz_bookmarks', 'urls', 'visits', 'history_visits')"
    )
    columns = {f"{table}.{column}" for table, column in names}
    if "moz_places.url" in columns:
        return "Firefox history", _firefox_query(columns), 0
    if {"urls.url", "urls.last_visit_time"} <= columns:
        return "Chromium history", _chromium_query(columns), SECONDS_FROM_1601_TO_1970
    if {"history_visits.history_item", "history_visits.redirect_destination"} <= columns:
        return "Safari history", _SAFARI_QUERY, -_SECONDS_FROM_1970_TO_2001
    raise UnreadableFileError("it is an SQLite database, but not the history of Firefox, Chromium or Safari")


# Schemas differ between releases, so each part of a query is used only where its columns exist.
def _firefox_query(columns: set[str]) -> str:
    times, joins, conditions = ["NULL", "NULL"], "", ["1"]
    if "moz_bookmarks.dateAdded" in columns:
        times.insert(0, "(SELECT min(dateAdded) FROM moz_bookmarks WHERE fk = p.id)")
    if "moz_places.last_visit_date" in columns:
        times.insert(0, "p.last_visit_date")
    if "moz_historyvisits.visit_date" in columns:
        times.insert(0, "v.visit_date")
        joins = "LEFT JOIN moz_historyvisits v ON v.place_id = p.id"
    if "moz_places.hidden" in columns:
        conditions.append("p.hidden IS NOT 1")  # frames, and addresses that only redirect
    return (
        f"SELECT p.url, p.title, coalesce({', '.join(times)}) AS time FROM moz_places p {joins}"
        f" WHERE {' AND '.join(conditions)} ORDER BY time"
    )


def _chromium_query(columns: set[str]) -> str:
    time, joins, conditions = "u.last_visit_time", "", ["1"]
    if "visits.visit_time" in columns:
        time, joins = "coalesce(v.visit_time, u.last_visit_time)", "LEFT JOIN visits v ON v.url = u.id"
    if {"visits.from_visit", "visits.transition"} <= columns:
        # An address that a server redirected from is given the title of the page that it led to.
        redirected = "SELECT from_visit FROM visits WHERE transition & 0x80000000 AND from_visit"
        conditions.append(f"(v.id IS NULL OR v.id NOT IN ({redirected}))")
    if "urls.hidden" in columns:
        conditions.append("u.hidden IS NOT 1")  # frames and error pages
    return f"SELECT u.url, u.title, {time} AS time FROM urls u {joins} WHERE {' AND '.join(conditions)} ORDER BY time"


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
        raise UnreadableFileError(f"the database is damaged ({error})") from None
