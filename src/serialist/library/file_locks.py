"""Locks that hold across the processes which share a library's folder."""

from typing import TYPE_CHECKING

from serialist.library.context import LOCKS, Context
from serialist.model.errors import StorageError

if TYPE_CHECKING:
    from filelock import BaseFileLock


def take_lock(context: Context, name: str, *, timeout: float = -1) -> "BaseFileLock | None":
    """Waits for the lock, which the caller must release. None if the time runs out."""
    from filelock import FileLock, Timeout  # Heavy: filelock loads asyncio.

    lock = FileLock(context.home / LOCKS / name, timeout=timeout)
    try:
        lock.acquire()
    except Timeout:
        return None
    except OSError as error:
        raise StorageError(f"Can't write {lock.lock_file}: {error.strerror}.") from error
    return lock
