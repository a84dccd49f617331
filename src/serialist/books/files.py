"""Writing the user's own files: whole or not at all, never over a change by another program, with plain errors."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from serialist.books.names import free_path
from serialist.model.errors import StorageError
from serialist.system.atomic_write import atomic_write

_PREFIX, _SUFFIX = ".serialist-", ".part"
_ABANDONED_AFTER = 3600


class OvertakenError(StorageError):
    """Another process wrote the file while its successor was being made."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was changed meanwhile by another program, and was left as it is. Try again.")


@dataclass(slots=True)
class Draft:
    path: Path
    is_new: bool
    """Nothing stood at its target when it was begun."""
    keeps_earlier: bool = False
    """Set it to have the earlier file renamed, and not replaced."""
    earlier: Path | None = None
    """Where that file went."""


def write_failure(path: Path, error: OSError) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StorageError(f"Can't write {path}: the disk is full. Free some space and try again; nothing was lost.")
    return StorageError(f"Can't write {path}: {error.strerror or error}. Choose another place, or mend that one.")


def _draft_in(folder: Path) -> Path:
    return folder / f"{_PREFIX}{os.getpid()}-{os.urandom(6).hex()}{_SUFFIX}"


def sweep(folder: Path, older_than: float = _ABANDONED_AFTER) -> None:
    """Removes the drafts of killed runs. Age is asked too, since the folder may be shared with another machine."""
    for draft in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime >= older_than:
                draft.unlink()


def _real_target(path: Path) -> Path:
    """Follows a link, so that it stays one, and keeps a device or a folder from being replaced."""
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "it is a folder" if path.is_dir() else "it is not a regular file")
    real = Path(os.path.realpath(path))
    if real.exists() and not os.access(real, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return real


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise write_failure(folder, OSError(errno.ENOTDIR, "a file stands where a folder is needed")) from None
    except OSError as error:
        raise write_failure(folder, error) from error


def check_writable(path: Path, *, is_folder: bool) -> None:
    """Tries a write in the nearest folder that exists, and leaves nothing behind."""
    try:
        folder = path.absolute() if is_folder else _real_target(path).parent
        draft = _draft_in(next(place for place in (folder, *folder.parents) if place.exists()))
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise write_failure(path, error) from error


def _state(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def _take_name(source: Path, target: Path) -> None:
    """A rename that replaces nothing. Of two processes that want one name, only one can create it."""
    try:
        target.touch(0o600, exist_ok=False)
    except FileExistsError:
        raise OvertakenError(target) from None
    try:
        source.replace(target)
    except OSError:
        target.unlink()
        raise


@contextmanager
def draft_for(path: Path, *, mode: int = 0o666) -> Iterator[Draft]:
    """An empty file beside `path`, which takes its place once the block has ended well and the data is on disk.

    What the block finds at `path` is what is replaced: if that has changed by the end, nothing is.
    """

    def put_in_place(written: Path, real: Path) -> None:
        if mode == 0o666:
            with suppress(OSError):
                shutil.copymode(real, written)
        if _state(real) != seen:
            raise OvertakenError(path)
        if seen and draft.keeps_earlier:
            draft.earlier = free_path(real.parent, f"{real.stem} (earlier)", real.suffix[1:], lambda _: False)
            _take_name(real, draft.earlier)
        if seen is None or draft.earlier:
            _take_name(written, real)
        else:
            written.replace(real)

    try:
        real = _real_target(path)
        make_folder(real.parent)
        sweep(real.parent)
        seen = _state(real)
        draft = Draft(_draft_in(real.parent), seen is None)
        with atomic_write(real, draft.path, mode=mode, rename=put_in_place):
            yield draft
    except OSError as error:
        raise write_failure(path, error) from error
