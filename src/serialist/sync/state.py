"""A station's durable state. It holds no secret, and no title or URL."""

import msgspec
from msgspec import Struct

from serialist.core.epochs import invariants
from serialist.core.epochs.cuts import Cut
from serialist.core.epochs.ledger import Ledger
from serialist.core.epochs.outcomes import BrokenLedgerError
from serialist.core.epochs.records import Declaration
from serialist.model.errors import InputError, StorageError
from serialist.model.sync import DetachedError, Parting, SetAside
from serialist.sync.entries import Disk
from serialist.sync.messages import Card

FORMAT = 1


class Issued(Struct):
    """An invitation that this device made."""

    expires: float
    accepted: str | None = None
    askers: list[Card] = []


class Application(Struct):
    """This device's request to join."""

    invitation: str
    inviter: Card
    request: bytes
    """The whole encrypted file, so that the invitation's secret need not be kept."""


class Past(Struct):
    """Where an earlier membership ended. The replica on disk is still that membership's."""

    group: str
    station: str
    basis: Cut
    delivered: Cut
    shared: Cut
    """The part of `delivered` that the group may hold too."""


class State(Struct):
    format: int
    group: str
    card: Card
    ledger: Ledger | None = None
    application: Application | None = None
    parting: Parting | None = None
    past: Past | None = None
    cards: dict[str, Card] = {}
    """Members and applicants."""
    heads: dict[str, str] = {}
    """The digest of each station's latest delivered envelope."""
    clock: int = 0
    early: list[Declaration] = []
    """Declarations of the next generation, whose envelopes were delivered so that syncing need not pause."""
    goal: Cut | None = None
    """The reader asked for the history under this cut to go."""
    sealed_at: float = 0
    published: int = 0
    report: tuple[int, str] = (0, "")
    """The number and digest of this device's latest report."""
    heard: dict[str, tuple[int, float]] = {}
    """The number of each member's latest report, and when it came."""
    issued: dict[str, Issued] = {}
    retiring: list[str] = []
    """Evicted devices. One that is still joining departs as soon as it is on the roster."""
    evicted: list[Card] = []
    unreadable: dict[str, str] = {}
    set_aside: list[SetAside] = []

    @property
    def station(self) -> str:
        return self.card.id

    @property
    def is_member(self) -> bool:
        return self.ledger is not None and self.parting is None

    def membership(self) -> Ledger:
        if self.parting:
            raise DetachedError(self.parting)
        if self.ledger is None:
            raise InputError("This device is still joining. Run `serialist sync` on the other devices, then here.")
        return self.ledger

    def applicants(self) -> list[str]:
        return sorted(set(self.cards) - set(self.membership().roster))

    def shut_out(self) -> list[str]:
        """The members and applicants for which nothing more is written."""
        return sorted(self.cards.keys() & {*self.retiring, *self.membership().departing})

    def tick(self, now: float) -> int:
        """A hybrid logical clock: milliseconds, but always after everything that this device has seen."""
        self.clock = max(self.clock + 1, int(now * 1000))
        return self.clock

    def detach(self, parting: Parting, *, forked: bool = False) -> None:
        """Ends the membership. `forked` means that even this device's published envelopes may not be the group's."""
        self.parting = self.parting or parting
        if self.ledger is not None:
            own = self.ledger.basis.get(self.station, 0) if forked else self.published
            shared = {**self.ledger.delivered, self.station: own}
            self.past = Past(self.group, self.station, self.ledger.basis, self.ledger.delivered, shared)
        self.ledger = self.application = None


class _Header(Struct):
    format: int


def load(disk: Disk) -> State | None:
    stored = disk.state()
    if stored is None:
        return None
    try:
        if msgspec.msgpack.decode(stored, type=_Header).format > FORMAT:
            raise StorageError("This library's sync state was written by a newer Serialist. Upgrade Serialist.")
        state = msgspec.msgpack.decode(stored, type=State)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BrokenLedgerError(str(error)) from None
    if state.ledger is not None:
        invariants.check(state.ledger)
        if state.ledger.station != state.station or not set(state.ledger.roster) <= set(state.cards):
            raise BrokenLedgerError("a member's keys are missing")
    return state


def require(disk: Disk) -> State:
    state = load(disk)
    if state is None:
        raise InputError(
            "This library doesn't sync. Start a group with `serialist sync init FOLDER`, or join one with "
            "`serialist sync join FOLDER INVITE`."
        )
    return state


def save(disk: Disk, state: State) -> None:
    disk.save_state(msgspec.msgpack.encode(state))
