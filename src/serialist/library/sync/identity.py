"""This device's secrets. They are in a file of their own, so that no backup or export of the library carries them."""

import platform
from pathlib import Path

import msgspec

from serialist.model.errors import StorageError
from serialist.system.atomic_write import DRAFT_SUFFIX, atomic_write

FOLDER = "sync"


class Identity(msgspec.Struct, frozen=True):
    format: int
    group: str
    station: str
    seed: bytes
    """Empty once the device has left."""
    token: str
    """The group's, for a mailbox."""
    location: str
    machine: str = ""
    path: str = ""
    inode: int = 0
    """With `machine` and `path`, where the file was written. A copy of it is somewhere else, and another file."""


def _path(home: Path, station: str) -> Path:
    return home.resolve() / FOLDER / f"{station}.key"


def save(home: Path, identity: Identity) -> None:
    path = _path(home, identity.station)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with atomic_write(path) as draft:
            here = {"machine": platform.node(), "path": path.as_uri(), "inode": draft.stat().st_ino}
            draft.write_bytes(msgspec.json.encode(msgspec.structs.replace(identity, **here)))
    except OSError as error:
        raise StorageError(f"Can't keep this device's keys in {path.parent}: {error.strerror}.") from None


def load(home: Path, station: str) -> Identity | None:
    path = _path(home, station)
    try:
        return msgspec.json.decode(path.read_bytes(), type=Identity)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None
    except OSError as error:
        raise StorageError(f"Can't read this device's keys in {path}: {error.strerror}.") from None


def is_copy(home: Path, identity: Identity) -> bool:
    """Either sign alone is innocent: a renamed folder keeps its files, and some file systems renumber theirs."""
    path = _path(home, identity.station)
    is_elsewhere = (identity.machine, identity.path) != (platform.node(), path.as_uri())
    return is_elsewhere and identity.inode != path.stat().st_ino


def originals(home: Path) -> list[Identity]:
    """The identities that were made in this very library, oldest first."""
    paths = sorted((home / FOLDER).glob("*.key"), key=lambda path: path.stat().st_mtime)
    found = (load(home, path.stem) for path in paths)
    return [identity for identity in found if identity and not is_copy(home, identity)]


def remove_all_but(home: Path, station: str | None) -> None:
    for path in (home / FOLDER).glob("*"):
        if path.suffix in (".key", DRAFT_SUFFIX) and path.stem != station:
            path.unlink(missing_ok=True)
