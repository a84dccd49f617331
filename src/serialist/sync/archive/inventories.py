"""Who has what: this device's inventory, and the latest that it has read of each other's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from serialist.model.sync import Backlog
from serialist.sync.archive.messages import Archive, Bundle, Holding, Inventory
from serialist.sync.files import Name

HEAD = ""
"""In the place of a lot, for the record of a device itself."""
NOTHING = Holding()


class Head(Struct):
    number: int = 0
    """Of the inventory's file."""
    inventory: Inventory = msgspec.field(default_factory=Inventory)
    """Without its lots."""
    tag: str = ""
    recent: list[str] = []
    """The other devices, the one that was last heard from first."""
    backlog: Backlog = Backlog()


class Listed(Struct, array_like=True):
    edition: int
    holding: Holding | None


@dataclass(slots=True)
class Holder:
    id: str
    head: Head = field(default_factory=Head)
    lots: dict[str, Listed] = field(default_factory=dict)

    @property
    def inventory(self) -> Inventory:
        return self.head.inventory

    def __getitem__(self, lot: str) -> Holding:
        return (lot in self.lots and self.lots[lot].holding) or NOTHING

    def wants(self, lot: str, giver: "Holder") -> frozenset[int]:
        is_refused = giver[lot].is_images and not self.inventory.takes_images
        return frozenset() if is_refused else self[lot].lacks(giver[lot].offered)

    def awaits(self, lot: str, giver: "Holder") -> frozenset[int]:
        """What it wants, and can expect."""
        return self.wants(lot, giver) - giver.inventory.stuck.get(lot, frozenset())

    def left_for(self, reader: str, lot: str, present: Collection[Name]) -> tuple[Bundle | None, list[Bundle]]:
        """The outline and the bundles of a lot that the reader can use. Without their outline, it can use none."""
        there = [b for b in self.inventory.bundles if b.lot == lot and reader in b.readers and b.name in present]
        outline = next((each for each in there if each.is_outline and self[lot].outline in each.tokens), None)
        return outline, [each for each in there if not each.is_outline and (outline or not self[lot].outline)]


class Inventories:
    def __init__(self, archive: Archive, me: str, members: Collection[str]) -> None:
        self._archive, self._changed = archive, dict[tuple[str, str], bytes | None]()
        self._heads: dict[str, bytes] = {}
        self.me = Holder(me)
        self._holders = {me: self.me}
        for (device, lot), body in archive.records().items():
            if device != me and device not in members:
                self._changed[device, lot] = None
            elif lot == HEAD:
                self._heads[device] = body
                self._holder(device).head = msgspec.msgpack.decode(body, type=Head)
            else:
                self._holder(device).lots[lot] = msgspec.msgpack.decode(body, type=Listed)
        head = self.me.head
        head.recent = [device for device in head.recent if device in self._holders]
        head.inventory.heard = {device: head.inventory.heard.get(device, 0) for device in head.recent}

    @property
    def others(self) -> list[Holder]:
        """Those that have said what they have. One that runs an older Serialist never does, and is sent nothing."""
        return [self._holders[device] for device in self.me.head.recent]

    def last_number(self, device: str) -> int:
        return self._holders[device].head.number if device in self._holders else 0

    def hear(self, device: str, number: int, inventory: Inventory) -> None:
        holder, head = self._holder(device), self.me.head
        heard = head.inventory.heard
        head.recent = [device, *(each for each in head.recent if each != device)]
        if inventory.since <= heard.setdefault(device, 0):
            unnamed = dict.fromkeys(holder.lots if not inventory.since else ())
            for lot, holding in (unnamed | inventory.lots).items():
                self._set(holder, lot, Listed(inventory.edition, holding) if holding else None)
            heard[device] = inventory.edition
        holder.head = Head(number, msgspec.structs.replace(inventory, lots={}))

    def is_known(self, other: Holder) -> bool:
        """Whether its holdings here are those of its latest inventory."""
        return self.me.inventory.heard[other.id] == other.inventory.edition

    def hold(self, holdings: Mapping[str, Holding | None], *, anew: bool = False) -> None:
        """Notes this device's own. None is for a lot that has gone."""
        me = self.me
        held = {lot: listed.holding for lot, listed in me.lots.items()}
        if changed := {lot: holding for lot, holding in holdings.items() if anew or held.get(lot) != holding}:
            me.head.number = me.inventory.edition = me.head.number + 1
            for lot, holding in changed.items():
                self._set(me, lot, Listed(me.inventory.edition, holding))

    def news(self) -> Inventory:
        """This device's inventory, as the others need it."""
        me = self.me
        since = min((each.inventory.heard.get(me.id, 0) for each in self.others), default=me.inventory.edition)
        for lot in [lot for lot, listed in me.lots.items() if listed.holding is None and listed.edition <= since]:
            self._set(me, lot, None)
        lots = {lot: listed.holding for lot, listed in me.lots.items() if listed.edition > since}
        return msgspec.structs.replace(me.inventory, since=since, lots=lots)

    def save(self) -> None:
        for device, holder in self._holders.items():
            body = msgspec.msgpack.encode(holder.head, order="deterministic")
            if body != self._heads.get(device):
                self._changed[device, HEAD] = self._heads[device] = body
        if self._changed:
            self._archive.save_records(self._changed)
            self._changed = {}

    def _holder(self, device: str) -> Holder:
        return self._holders.setdefault(device, Holder(device))

    def _set(self, holder: Holder, lot: str, listed: Listed | None) -> None:
        self._changed[holder.id, lot] = msgspec.msgpack.encode(listed) if listed else None
        if listed:
            holder.lots[lot] = listed
        else:
            holder.lots.pop(lot, None)


def backlog_in(head: bytes | None) -> Backlog:
    return msgspec.msgpack.decode(head, type=Head).backlog if head else Backlog()
