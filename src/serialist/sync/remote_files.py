"""One look at the transport: which files are there, and which of them can't be used."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from serialist.model.sync import FileError, FullError, SetAside
from serialist.sync.files import ARCHIVE_KINDS, Fault, Name, Unreadable, is_whole, unlock
from serialist.sync.keys import Keys
from serialist.sync.messages import Card, digest_of
from serialist.sync.transport import Transport

_M = TypeVar("_M")
_REASONS: dict[Fault, str] = {
    "damaged": "it is damaged, or has not fully arrived",
    "newer": "it was written by a newer Serialist, so upgrade this device",
    "forged": "it was not written by the device that it names",
    "oversized": "it unpacks to more than any sync file may",
}


class RemoteFiles:
    def __init__(self, transport: Transport, group: str, keys: Keys) -> None:
        self.transport, self.group, self.keys = transport, group, keys
        self.copies: dict[Name, list[str]] = defaultdict(list)
        self.set_aside: dict[str, SetAside] = {}
        self.unreadable: dict[Name, str] = {}
        """With a digest of what was found, so that a second spoilt copy is news."""
        self.out_of_reach: set[Name] = set()
        """Those of which some copy could not be read at all, such as a cloud service's placeholder."""
        for file in transport.files():
            name = Name.find(file)
            if name and name.group == group:
                self.copies[name].append(file)
            else:
                reason = "it belongs to another sync group" if name else "it is not a sync file"
                self.set_aside[file] = SetAside(file, reason, needed=False)

    def names(self, kind: str, *, publisher: str | None = None, subject: str | None = None) -> list[Name]:
        return sorted(
            name
            for name in self.copies
            if name.kind == kind and publisher in (None, name.publisher) and subject in (None, name.subject)
        )

    def open(self, name: Name, shape: type[_M], signer: Card | Callable[[_M], Card]) -> _M | None:
        """The message in the first copy that is sound."""
        faults: dict[str, tuple[str | None, str | None]] = {}
        message: _M | None = None
        for file in self.copies[name]:
            try:
                data = self.transport.read(file)
            except FileError as error:
                self.out_of_reach.add(name)
                faults[file] = f"it can't be read ({error}), so make the folder available offline", ""
                continue
            if data is None:
                continue
            opened = unlock(name, data, self.keys, shape, signer)
            if not isinstance(opened, Unreadable):
                message = opened
                break
            faults[file] = _REASONS.get(opened.fault), None if opened.fault == "newer" else digest_of(data)
        for file, (reason, digest) in faults.items():
            if message is None and digest is not None:
                self.unreadable[name] = digest
            if reason:
                needed = message is None and name.publisher != self.keys.station
                self.set_aside[file] = SetAside(file, reason, needed)
        return message

    def holds_whole(self, name: Name) -> bool:
        for file in self.copies.get(name, ()):
            with suppress(FileError):
                if is_whole(self.transport.read(file) or b""):
                    return True
        return False

    def write(self, name: Name, data: bytes) -> bool:
        """False if an earlier file of that name is in the way."""
        try:
            self._write_first(name, data)
        except FileError as error:
            file = next(iter(self.copies.get(name, ())), str(name))
            self.set_aside[file] = SetAside(file, f"it can't be written ({error})", needed=True)
            return False
        return True

    def _write_first(self, name: Name, data: bytes) -> None:
        """Where there is no room, the archive's files make way, outlines last. They will be written again."""
        kinds = ARCHIVE_KINDS[:1] if name.kind in ARCHIVE_KINDS else ARCHIVE_KINDS
        spare = [each for kind in kinds for each in sorted(self.names(kind), key=lambda each: each.first)]
        while True:
            try:
                self.transport.write(str(name), data)
                return
            except FullError:
                if not spare:
                    raise
                self.delete(spare.pop(0))

    def refuse(self, name: Name, reason: str, *, needed: bool = False) -> None:
        for file in self.copies[name]:
            self.set_aside[file] = SetAside(file, reason, needed)

    def delete(self, name: Name) -> None:
        for file in self.copies.pop(name, ()):
            try:
                self.transport.delete(file)
            except FileError as error:
                self.set_aside[file] = SetAside(file, f"it is not needed, but can't be removed ({error})", needed=False)
