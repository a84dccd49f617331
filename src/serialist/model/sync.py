"""What sync stores and reports, in terms that need neither Loro nor keys."""

from dataclasses import dataclass
from typing import Literal

from serialist.model.errors import SerialistError
from serialist.model.network.fetching import Notice
from serialist.model.works import Result

MAX_FILE_BYTES = 128 * 2**20
"""The most that one sync file may hold, before or after decompression."""
LEAST_FILE_BYTES = 4096
"""What a small file counts as in a mailbox, so that the quota bounds the number of files too."""
UNKNOWN_ROOM = 2**50
FILE_NAME = r"[0-9a-f]{8}-[a-z]{1,16}-[0-9a-f]{12}-[0-9a-f]{12}-[0-9]{1,12}-[0-9]{1,12}-[0-9a-f]{16}"

Parting = Literal["evicted", "copied", "restored", "invitation_used", "invitation_expired", "stale_checkpoint"]
SyncPhase = Literal[
    "off", "joining", "idle", "gathering", "admitting", "departing", "confirming", "adopting", "detached"
]

_PARTINGS: dict[Parting, str] = {
    "evicted": "This device was evicted from its sync group.",
    "copied": "This library is a copy of one that syncs, and two libraries can't be one device.",
    "restored": "This library was restored from an earlier state, so it can't sync as the same device.",
    "invitation_used": "Another device has already used the invitation that this one joined with.",
    "invitation_expired": "The invitation expired before the device that made it saw this one's request.",
    "stale_checkpoint": "This device was let in by one that the others have since evicted.",
}
_DOINGS: dict[SyncPhase, str] = {
    "off": "This library doesn't sync",
    "joining": "This device has asked to join, and is let in once the others have synced a few times",
    "idle": "Nothing is waiting on another device",
    "gathering": "Getting ready to clear old history",
    "admitting": "Letting a new device in",
    "departing": "Evicting a device",
    "confirming": "Agreeing on changes to the group and its history (step 1 of 2)",
    "adopting": "Agreeing on changes to the group and its history (step 2 of 2)",
}


def explain_parting(parting: Parting) -> str:
    return (
        f"{_PARTINGS[parting]} Nothing here is lost: run `serialist sync invite` on another device, then "
        "`serialist sync join` here, and what you changed here is merged in."
    )


class DetachedError(SerialistError):
    """This library must join again before it may publish anything."""

    def __init__(self, parting: Parting) -> None:
        super().__init__(explain_parting(parting))
        self.parting = parting


class TransportError(SerialistError):
    """The folder or the server can't be used now. Local changes wait."""


class FullError(TransportError):
    """The folder or the mailbox has no room for a file."""


class FileError(TransportError):
    """One file can't be used now, though the others may. The message is the system's."""


@dataclass(frozen=True, slots=True)
class StoredSheet:
    """One Loro document. The sheets of one `document` are read together."""

    document: str
    name: str
    snapshot: bytes
    has_history: bool


@dataclass(frozen=True, slots=True)
class StoredEnvelope:
    station: str
    counter: int
    body: bytes
    signature: bytes = b""
    """Empty on this device's own envelopes, which are signed when they are published."""


@dataclass(frozen=True, slots=True)
class SetAside:
    """A file that was not applied. It is left where it is."""

    name: str
    reason: str
    needed: bool
    """Something is missing until a whole copy arrives."""


@dataclass(frozen=True, slots=True)
class Backlog:
    """The texts, covers and images that had yet to arrive, here and elsewhere, at the last exchange."""

    incoming: int = 0
    outgoing: int = 0
    set_aside: tuple[SetAside, ...] = ()

    @property
    def summary(self) -> str:
        counts = {"to come": self.incoming, "for other devices to take": self.outgoing}
        said = ", and ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        return f"Chapters and images: {said}. They move as the devices sync." if said else ""


@dataclass(frozen=True, slots=True)
class Exchange:
    sent: int = 0
    received: int = 0
    """Envelopes."""
    set_aside: tuple[SetAside, ...] = ()
    archive_sent: int = 0
    archive_received: int = 0
    """Texts, covers and images."""
    new_chapters: tuple[Result, ...] = ()

    def then(self, later: "Exchange") -> "Exchange":
        said_once = tuple(each for each in self.set_aside if not each.needed)
        archive = self.archive_sent + later.archive_sent, self.archive_received + later.archive_received
        set_aside = tuple(dict.fromkeys(said_once + later.set_aside))
        return Exchange(self.sent + later.sent, self.received + later.received, set_aside, *archive)


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    name: str
    heard: float | None = None
    """When its latest news arrived here."""
    leaving: bool = False
    joining: bool = False


@dataclass(frozen=True, slots=True)
class SyncStatus:
    phase: SyncPhase
    device: str | None = None
    devices: tuple[Device, ...] = ()
    generation: int = 0
    waiting_for: tuple[str, ...] = ()
    replica_bytes: int = 0
    seal: str | None = None
    """The digest of the newest seal record."""
    parting: Parting | None = None
    set_aside: tuple[SetAside, ...] = ()
    location: str | None = None
    synced_at: float | None = None
    trouble: str | None = None
    """Why the latest exchange failed."""
    server: Notice | None = None
    backlog: Backlog = Backlog()

    @property
    def summary(self) -> str:
        """One or two sentences for the reader."""
        if self.parting:
            return explain_parting(self.parting)
        names = {each.id: f"{each.name} ({each.id})" for each in self.devices}
        waiting = ", ".join(names.get(each, each) for each in self.waiting_for)
        return f"{_DOINGS[self.phase]}{f'; waiting for {waiting} to sync' if waiting else ''}."
