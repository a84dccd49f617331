"""Backing up and restoring a library, while other processes go on using it."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from serialist.books.files import OvertakenError, draft_for, write_failure
from serialist.books.names import free_path
from serialist.library.context import Context
from serialist.library.export.replacing import refuse_the_library
from serialist.library.opening import (
    RESTORE_LOCK,
    RESTORING,
    choose_deployment,
    database_file,
    is_emptied,
    open_context,
    sweep_restores,
)
from serialist.library.settings import default_home, load_settings
from serialist.model.actor import OWNER
from serialist.model.errors import InputError, StorageError
from serialist.model.works import Damage
from serialist.store import schema, snapshot
from serialist.store.archive import audit
from serialist.store.database import FILE_NAME, Database
from serialist.store.transaction import Tx


@dataclass(frozen=True, slots=True)
class Backup:
    file: Path
    works: int
    chapters: int


@dataclass(frozen=True, slots=True)
class Restored:
    works: int
    chapters: int
    earlier: Path | None
    """Where the library that was replaced is kept."""
    damage: tuple[Damage, ...]
    sync_advice: str | None


def backup(
    context: Context, target: Path | None = None, *, is_folder: bool = False, even_if_damaged: bool = False
) -> Backup:
    """One file that only its owner can read. In a folder (None is the current one) it is named after the time."""
    _refuse_a_server(context)
    folder = (target or Path()) if target is None or is_folder or target.is_dir() else None
    if target and not folder:
        refuse_the_library(context, target)
    with context.read() as tx:
        damage = [*audit.damaged_texts(tx), *audit.damaged_blobs(tx)]
        if damage and not even_if_damaged:
            raise StorageError(
                f"The library is damaged (the {damage[0].part} of {damage[0].url}), so no backup was written. "
                "`serialist check` mends what it can; --even-if-damaged saves the rest beside earlier backups."
            )
        while True:
            path = _dated(context, folder, "serialist") if folder else target or Path()
            with suppress(OvertakenError):
                with draft_for(path, mode=0o600) as draft:
                    if not draft.is_new and folder:
                        raise OvertakenError(path)
                    reason = None if draft.is_new else _why_keep(tx, path, is_damaged=bool(damage))
                    draft.keeps_earlier = reason is not None
                    snapshot.write(tx, draft.path)
                if draft.earlier:
                    context.warn(f"The earlier {path} {reason}, so it is kept as {draft.earlier.name}.")
                return Backup(path.absolute(), *snapshot.totals(tx))


def _why_keep(tx: Tx, path: Path, *, is_damaged: bool) -> str | None:
    """Raises unless the file is an earlier backup, or empty."""
    if not path.stat().st_size:
        return None
    if (held := snapshot.contents_of(path)) is None:
        raise InputError(f"{path} is not a backup that can be replaced, and was left as it is. Choose another name.")
    if snapshot.is_empty(tx) and not held.is_empty:
        raise StorageError(
            f"The library is empty and {path} is not, so nothing was written. "
            "`serialist restore` brings that backup back."
        )
    if held.works and held.works.isdisjoint(snapshot.work_ids(tx)):
        return "has none of this library's works"
    return "may have what is damaged here" if is_damaged else None


def restore(
    source: Path, confirm: Callable[[], None], home: Path | None = None, flags: Mapping[str, object] | None = None
) -> Restored:
    """Makes the library what the backup holds. `confirm` is called, and may raise, before anything is replaced.

    It opens the library itself, since a damaged one must be restorable too.
    """
    home = (home or default_home()).absolute()
    with _opened(source, home) as saved:
        with saved.read(OWNER) as tx:
            damage = (*audit.damaged_texts(tx), *audit.damaged_blobs(tx))
        earlier = _set_aside_if_damaged(home, flags or {}, confirm)
        with open_context(home, flags) as context:
            _refuse_a_server(context)
            with context.read() as tx:
                is_empty = snapshot.is_empty(tx)
            if not is_empty:
                confirm()
            with context.write() as tx, saved.read(OWNER) as saved_tx:
                # Under the writer's lock, so that nothing can slip in between the safety copy and the restore.
                if not snapshot.is_empty(tx):
                    earlier = _dated(context, home, "before-restore")
                    with draft_for(earlier, mode=0o600) as draft:
                        snapshot.write(tx, draft.path)
                snapshot.replace_all(tx, saved_tx)
                totals = snapshot.totals(tx)
            return Restored(*totals, earlier, damage, _leave_sync_group(context))


def _leave_sync_group(context: Context) -> str | None:
    """Other devices have seen this one's later changes, so it may not go on under the same name."""
    from serialist.library.sync import devices, exchange  # Heavy: Loro and cryptography.

    devices.mark_restored(context)
    status = None if context.shared else exchange.status(context)
    return status.summary if status and status.phase == "detached" else None


def _refuse_a_server(context: Context) -> None:
    if context.shared and context.database.path is None:
        raise InputError("A shared server's PostgreSQL also holds its job queue. Use pg_dump and pg_restore.")


def _dated(context: Context, folder: Path, stem: str) -> Path:
    name = f"{stem}-{time.strftime('%Y-%m-%d-%H%M%S', time.localtime(context.now()))}"
    return free_path(folder, name, "db", lambda _: False) if folder.is_dir() else folder / f"{name}.db"


@contextmanager
def _opened(source: Path, home: Path) -> Iterator[Database]:
    """A verified copy, upgraded to today's schema. The backup itself is only read."""
    try:
        with source.open("rb") as file:
            if file.read(16) != b"SQLite format 3\0":
                raise InputError(f"{source} is not a Serialist backup. Give a file that `serialist backup` wrote.")
    except OSError as error:
        raise InputError(f"Can't read {source}: {error.strerror}.") from error
    if Path(f"{source}-wal").exists() and Path(f"{source}-wal").stat().st_size:
        raise InputError(f"{source} is a library in use, not a backup. Run `serialist backup` on that library first.")
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        sweep_restores(home)
        with FileLock(home / RESTORE_LOCK), TemporaryDirectory(prefix=RESTORING, dir=home) as folder:
            copy = Path(shutil.copyfile(source, Path(folder) / FILE_NAME))
            _verify(copy, source)
            with closing(Database(copy)) as database:
                yield database
    except OSError as error:
        raise write_failure(home, error) from error


def _verify(copy: Path, source: Path) -> None:
    if fault := audit.file_fault(copy):
        raise InputError(f"{source} is damaged or cut short ({fault}). Nothing was changed; try another backup.")
    try:
        is_ours = schema.revision_of_file(copy) is not None
    except StorageError:
        is_ours = False
    if not is_ours:
        raise InputError(f"{source} is not a Serialist backup, or a newer Serialist wrote it. Nothing was changed.")


def _set_aside_if_damaged(home: Path, flags: Mapping[str, object], confirm: Callable[[], None]) -> Path | None:
    _, url = choose_deployment(home, load_settings(home, flags).database_url)
    if (path := database_file(home, url)) is None or not path.exists():
        return None
    if not any(each.exists() and each.stat().st_size for each in (path, Path(f"{path}-wal"))):
        path.unlink()
        return None
    if not is_emptied(path):
        if not audit.file_fault(path):
            return None
        confirm()
    aside = free_path(path.parent, "damaged", "db", lambda _: False)
    for ending in ("-shm", "-wal", ""):
        if Path(f"{path}{ending}").exists():
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return aside
