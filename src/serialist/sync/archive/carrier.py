"""One turn at carrying the archive. It is short, so that notes can be exchanged between turns."""

from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from serialist.model.sync import Backlog
from serialist.sync.archive.inventories import NOTHING, Holder, Inventories
from serialist.sync.archive.messages import Archive, Inventory
from serialist.sync.archive.receiving import Receiving
from serialist.sync.archive.sending import Sending
from serialist.sync.files import INVENTORY, Name, lock
from serialist.sync.keys import Keys
from serialist.sync.messages import Card, digest_of
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.state import State
from serialist.sync.transport import Transport


@dataclass(frozen=True, slots=True)
class Turn:
    sent: int = 0
    received: int = 0
    """Pieces."""
    has_more: bool = False
    backlog: Backlog = field(default_factory=Backlog)
    coming: frozenset[str] = frozenset()
    """The lots of which another device has more, or is fetching more."""
    nowhere: frozenset[str] = frozenset()
    """The lots that every other device is known to have none of."""


@dataclass(frozen=True, slots=True)
class Carrier:
    """Turns on one library must not overlap, but a station's exchanges may run meanwhile."""

    archive: Archive
    transport: Transport
    keys: Keys
    state: Callable[[], State]
    most_waiting: int
    """The bytes that this device may have waiting for the others."""
    turn_bytes: int = 16 * 2**20

    def turn(self) -> Turn:
        state = self.state()
        members = _members(state)
        inventories, remote = (
            Inventories(self.archive, state.station, members),
            RemoteFiles(self.transport, state.group, self.keys),
        )
        remote.set_aside.clear()  # The station speaks of foreign files.
        me = inventories.me
        for member in members:
            _hear(inventories, remote, member, state.cards[member])
        holdings = self.archive.holdings() if members else {}
        gone = dict.fromkeys(me.lots.keys() - holdings.keys())
        inventories.hold(gone | holdings, anew=_was_set_back(inventories, remote, state))
        me.inventory.takes_images = self.archive.takes_images

        receiving = Receiving(self.archive, inventories, remote, state, set(holdings), self.turn_bytes)
        sending = Sending(self.archive, inventories, remote, self.state, self.most_waiting, self.turn_bytes)
        receiving.run()
        me.inventory.unreadable = sorted(name for name in remote.unreadable if name.publisher != me.id)
        sending.run()

        others = [each for each in inventories.others if inventories.is_known(each)]
        awaited = {lot: frozenset[int]().union(*(me.awaits(lot, each) for each in others)) for lot in holdings}
        wanted = (frozenset[int]().union(*(each.wants(lot, me) for each in others)) for lot in holdings)
        set_aside = (*remote.set_aside.values(), *sending.troubles.values())
        me.head.backlog = Backlog(sum(map(len, awaited.values())), sum(map(len, wanted)), set_aside)
        self._publish(inventories, remote)
        are_all_known = len(others) == len(members)
        return Turn(
            sending.sent,
            receiving.received,
            min(sending.allowance, receiving.allowance) <= 0,
            me.head.backlog,
            frozenset(lot for lot in holdings if awaited[lot] or any(each[lot].is_fetching for each in others)),
            frozenset(lot for lot in holdings if are_all_known and all(_has_none(each, lot) for each in others)),
        )

    def _publish(self, inventories: Inventories, remote: RemoteFiles) -> None:
        state, head, news = self.state(), inventories.me.head, inventories.news()
        members = _members(state)
        name = Name(state.group, INVENTORY, state.station, state.station, head.number)
        tag = digest_of(msgspec.msgpack.encode([news, members], order="deterministic"))
        is_spoilt = any(name in each.inventory.unreadable for each in inventories.others)
        is_there = tag == head.tag and not is_spoilt and remote.holds_whole(name)
        if members and not is_there:
            head.number, head.tag = head.number + 1, tag
            name = name._replace(first=head.number)
        inventories.save()
        if members and not is_there:
            remote.write(name, lock(name, news, self.keys, [state.cards[each] for each in (state.station, *members)]))
        for earlier in remote.names(INVENTORY, publisher=state.station):
            if earlier != name or not members:
                remote.delete(earlier)


def _members(state: State) -> list[str]:
    return sorted(set(state.membership().roster) - {state.station, *state.shut_out()})


def _hear(inventories: Inventories, remote: RemoteFiles, member: str, card: Card) -> None:
    for name in reversed(remote.names(INVENTORY, publisher=member)):
        if name.first > inventories.last_number(member) and (inventory := remote.open(name, Inventory, card)):
            inventories.hear(member, name.first, inventory)
            return


def _was_set_back(inventories: Inventories, remote: RemoteFiles, state: State) -> bool:
    """Whether this library has forgotten inventories that it wrote, so that the others overrate what it has."""
    head = inventories.me.head
    later = [name for name in remote.names(INVENTORY, publisher=state.station) if name.first > head.number]
    numbers = [name.first for name in later if remote.open(name, Inventory, state.card)]
    numbers += [each.inventory.heard.get(state.station, 0) for each in inventories.others]
    before, head.number = head.number, max([head.number, *numbers])
    return head.number > before


def _has_none(other: Holder, lot: str) -> bool:
    return lot in other.lots and other[lot] == NOTHING
