"""Files that appear whole or not at all."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from serialist.model.errors import StorageError

_PREFIX, _SUFFIX = ".serialist-", ".part"
_ABANDONED_AFTER = 3600


def write_failure(path: Path, error: OSError) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StorageError(f"Can't write {path}: the disk is full. Free some space and try again; nothing was lost.")
    return StorageError(f"Can't write {path}: {error.strerror or error}. Choose another place, or mend that one.")


def _draft_in(folder: Path) -> Path:
    return folder / f"{_PREFIX}{os.getpid()}-{os.urandom(6).hex()}{_SUFFIX}"


def _sweep(folder: Path) -> None:
    """Removes the drafts of killed runs. Age is asked too, since the folder may be shared with another machine."""
    for draft in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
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


@contextmanager
def draft_for(path: Path, *, mode: int = 0o666) -> Iterator[Path]:
    """An empty file beside `path`, which takes its place once the block has ended well and the data is on disk."""
    draft = None
    try:
        real = _real_target(path)
        make_folder(real.parent)
        _sweep(real.parent)
        draft = _draft_in(real.parent)
        draft.touch(mode, exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if mode == 0o666:
            with suppress(OSError):
                shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        if draft is not None:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def replacing(path: Path, *, mode: int = 0o666) -> Iterator[BinaryIO]:
    with draft_for(path, mode=mode) as draft, draft.open("wb", buffering=1 << 18) as file:
        yield file
