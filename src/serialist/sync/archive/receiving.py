"""Takes in the bundles that the other devices have left for this one."""

from dataclasses import dataclass

from serialist.core.epochs.cuts import covers
from serialist.sync.archive.inventories import Holder, Inventories
from serialist.sync.archive.messages import Archive, Bundle, Piece
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.state import State


@dataclass(slots=True)
class Receiving:
    archive: Archive
    inventories: Inventories
    remote: RemoteFiles
    state: State
    lots: set[str]
    """Those that belong here."""
    allowance: int
    """The bytes that may be taken in before the notes have their turn again."""
    received: int = 0

    def run(self) -> None:
        delivered = self.state.membership().delivered
        for giver in self.inventories.others:
            for bundle in giver.inventory.bundles:
                if bundle.lot not in self.lots and covers(delivered, bundle.cut):
                    # Its publisher would do this too, but may be away for long.
                    self.remote.delete(bundle.name)
            for lot in dict.fromkeys(bundle.lot for bundle in giver.inventory.bundles):
                if lot in self.lots and self.inventories.is_known(giver) and self.allowance > 0:
                    self._take(giver, lot)

    def _take(self, giver: Holder, lot: str) -> None:
        me = self.inventories.me
        outline_file, bundles = giver.left_for(me.id, lot, self.remote.copies)
        bundles = [each for each in bundles if each.tokens & me.wants(lot, giver)]
        if not bundles and (me.awaits(lot, giver) or me[lot].knows(giver[lot].outline)):
            return
        outline = next(iter(self._open(giver, outline_file)), None) if outline_file else None
        if giver[lot].outline and outline is None:
            return
        for bundle in bundles or (None,):
            wanted = me.wants(lot, giver)
            pieces = [each for each in self._open(giver, bundle) if each.token in wanted] if bundle else []
            if bundle and not pieces:
                continue
            coming = me.awaits(lot, giver) - {each.token for each in pieces}
            if (holding := self.archive.take(lot, outline, pieces, coming)) is None:
                return
            self.inventories.hold({lot: holding})
            taken = len(wanted - me.wants(lot, giver))
            self.received += taken
            self.allowance -= bundle.size if bundle and taken else 0
            if self.allowance <= 0:
                return

    def _open(self, giver: Holder, bundle: Bundle) -> list[Piece]:
        return self.remote.open(bundle.name, list[Piece], self.state.cards[giver.id]) or []
