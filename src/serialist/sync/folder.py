"""A folder that something else carries between devices: Syncthing, Dropbox, a USB stick."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from serialist.model.sync import MAX_FILE_BYTES, UNKNOWN_ROOM, FileError, FullError, TransportError
from serialist.system.atomic_write import atomic_write

# What file managers and folder services leave about, and their downloads in progress.
_NOT_OURS = re.compile(r"^[.~]|\.(?:tmp|part|partial|!sync)$|^(?:desktop\.ini|thumbs\.db|icon\r)$", re.IGNORECASE)


class Folder:
    def __init__(self, path: Path, station: str = "") -> None:
        self.path = path
        # One name for each device, so that a crash leaves nothing that the next write doesn't replace.
        self._unfinished = path / f".{station}.tmp"

    def files(self) -> list[str]:
        with self._explained("read"), os.scandir(self.path) as entries:
            return sorted(each.name for each in entries if not _NOT_OURS.search(each.name) and _is_file(each))

    def read(self, file: str) -> bytes | None:
        with _one_file():
            try:
                with (self.path / file).open("rb") as stream:
                    return stream.read(min(os.fstat(stream.fileno()).st_size, MAX_FILE_BYTES + 2**20))
            except FileNotFoundError:
                return None

    def write(self, name: str, data: bytes) -> str:
        target = self.path / f"{name}.serialist"
        with self._explained("written to"):
            self._unfinished.unlink(missing_ok=True)
            with atomic_write(target, self._unfinished, mode=0o666, rename=_rename) as draft:
                draft.write_bytes(data)
        return target.name

    def room(self) -> int:
        with self._explained("read"):
            usage = shutil.disk_usage(self.path)
        # Some network file systems give no sizes.
        return usage.free if usage.total else UNKNOWN_ROOM

    def delete(self, file: str) -> None:
        with _one_file():
            (self.path / file).unlink(missing_ok=True)

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise FullError(f"The sync folder {self.path} is full. Your changes wait here.") from None
            raise TransportError(
                f"The sync folder {self.path} can't be {verb}: {error.strerror}. Your changes wait here. "
                "If the folder has moved, run `serialist sync relocate FOLDER`."
            ) from None


def _rename(draft: Path, target: Path) -> None:
    with _one_file():
        draft.replace(target)


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:
        return True  # Reading it will say what is wrong.


@contextmanager
def _one_file() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(error.strerror or str(error)) from None
