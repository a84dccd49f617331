"""The documents and their envelopes, for the length of one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import msgspec

from serialist.core.epochs import rounds
from serialist.core.epochs.cuts import Cut, Dot
from serialist.core.epochs.records import Declaration, Progress, SealRecord
from serialist.model.sync import StoredEnvelope, StoredSheet
from serialist.sync.documents import ReplicaDocument
from serialist.sync.entries import Disk, Edits, Entry, Key, difference
from serialist.sync.loro_documents import LoroDocument, Version
from serialist.sync.messages import Envelope, Update, digest_of
from serialist.sync.state import State

# These keep an envelope far below the size that a reader accepts, however large an import is.
_EDITS_PER_UPDATE = 5000
_ENVELOPE_BYTES = 2**20

decode_envelope = msgspec.msgpack.Decoder(Envelope).decode


def peer_of(station: str) -> int:
    return int(station, 16)


class Replica:
    def __init__(self, disk: Disk, state: State, now: float) -> None:
        self.disk, self.state, self.now = disk, state, now
        self.ledger = state.membership()
        self._peer = peer_of(state.station)
        self._open: dict[str, ReplicaDocument] = {}
        self._dirty: set[tuple[str, str]] = set()
        self._incoming: dict[str, dict[str, list[bytes]]] = {}
        self._arrived: Edits = {}

    def write(self, edits: Edits, touched: Collection[Key] = ()) -> None:
        """Records local changes, in as few envelopes as fit."""
        keys: dict[str, list[Key]] = defaultdict(list)
        for key in {**edits, **dict.fromkeys(sorted(touched))}:
            keys[key.document].append(key)
        stamp = self.state.tick(self.now)
        updates: list[Update] = []
        size = 0
        for name, all_keys in keys.items():
            for offset in range(0, len(all_keys), _EDITS_PER_UPDATE):
                batch, document = all_keys[offset : offset + _EDITS_PER_UPDATE], self._document(name)
                versions = {sheet: document.sheets[sheet].version() for sheet in document.sheets}
                spare = f"{self.state.station}.{self._next_dot().counter}.{offset}", LoroDocument(self._peer)
                changed = {key: edits[key] for key in batch if key in edits}
                document.write(changed, [key for key in batch if key in touched], stamp, spare)
                for update in self._updates(document, versions):
                    updates.append(update)
                    size += len(update.changes)
                if size > _ENVELOPE_BYTES:
                    self._send(self._next_dot(), updates)
                    updates, size = [], 0
        if updates:
            self._send(self._next_dot(), updates)

    def tie_loose_ends(self) -> None:
        """Joins each sheet's concurrent edits, without which a seal could not drop the history before them."""
        self.settle()
        updates: list[Update] = []
        for stored in self.disk.sheets(with_history=True):
            document = self._document(stored.document)
            sheet = document.sheets[stored.name]
            if not sheet.is_empty() and sheet.has_loose_ends():
                versions = {name: each.version() for name, each in document.sheets.items()}
                sheet.tie()
                updates.extend(self._updates(document, versions))
        if updates:
            self._send(self._next_dot(), updates)

    def announce(self, declaration: Declaration) -> None:
        self._send(declaration.dot, [], declaration)

    def absorb(self, envelope: Envelope, stored: StoredEnvelope) -> None:
        """Delivers an envelope whose dependencies are all here. Its updates are merged by `settle`."""
        for update in envelope.updates:
            self._incoming.setdefault(update.document, {}).setdefault(update.sheet, []).append(update.changes)
        self.state.clock = max(self.state.clock, envelope.stamp)
        self._keep(stored)

    def contradicts(self, dot: Dot, digest: str) -> bool:
        """Whether another envelope is held under this dot."""
        return digest_at(self.disk, self.state, dot) not in (None, digest)

    def compact(self, record: SealRecord) -> None:
        """Drops the history under the winner's cut, and the envelopes under the join."""
        self.settle()
        later = _starts_above(self.disk, record.winner.cut, self.ledger.delivered)
        for stored in self.disk.sheets(with_history=True):
            sheet, starts = LoroDocument(self._peer, stored.snapshot), later.get((stored.document, stored.name), {})
            version = {**sheet.version(), **starts}
            if not starts and sheet.is_empty():
                self.disk.drop_sheet(stored.document, stored.name)
            elif any(version.values()):
                has_history = bool(starts) or sheet.has_loose_ends()
                self.disk.save_sheet(replace(stored, snapshot=sheet.snapshot_from(version), has_history=has_history))
        self.disk.drop_envelopes(record.join)

    def settle(self) -> Edits:
        """Saves the changed sheets. Gives all that other devices have changed in this transaction."""
        for name, incoming in self._incoming.items():
            document = self._document(name)
            before = document.read()
            for sheet, changes in incoming.items():
                if sheet not in document.sheets:
                    document.sheets[sheet] = LoroDocument(self._peer)
                document.sheets[sheet].absorb(*changes)
                self._dirty.add((name, sheet))
            self._arrived.update(difference(before, document.read()))
        for name, sheet in sorted(self._dirty):
            self.disk.save_sheet(StoredSheet(name, sheet, self._open[name].sheets[sheet].snapshot(), has_history=True))
        self._open, self._dirty, self._incoming = {}, set(), {}
        return self._arrived

    def _document(self, name: str) -> ReplicaDocument:
        if name not in self._open:
            sheets = {stored.name: LoroDocument(self._peer, stored.snapshot) for stored in self.disk.sheets(name)}
            self._open[name] = ReplicaDocument(name, sheets)
        return self._open[name]

    def _updates(self, document: ReplicaDocument, versions: dict[str, Version]) -> Iterator[Update]:
        for name, sheet in document.sheets.items():
            before = versions.get(name, {})
            if sheet.version() != before:
                self._dirty.add((document.name, name))
                yield Update(document.name, name, before.get(self._peer, 0), sheet.changes_since(before))

    def _next_dot(self) -> Dot:
        return Dot(self.state.station, self.ledger.delivered.get(self.state.station, 0) + 1)

    def _send(self, dot: Dot, updates: list[Update], declaration: Declaration | None = None) -> None:
        held = {**self.ledger.delivered, dot.station: dot.counter - 1}
        after = {each: (held[each], self.state.heads[each]) for each in self.ledger.roster if held.get(each)}
        envelope = Envelope(dot.station, dot.counter, self.state.clock, after, updates, declaration)
        self._keep(StoredEnvelope(dot.station, dot.counter, msgspec.msgpack.encode(envelope)))

    def _keep(self, stored: StoredEnvelope) -> None:
        self.disk.add_envelope(stored)
        self.state.heads[stored.station] = digest_of(stored.body)
        rounds.observe(self.ledger, Progress(self.ledger.station, {stored.station: stored.counter}))


def digest_at(disk: Disk, state: State, dot: Dot) -> str | None:
    """None for an envelope that is sealed, or not yet delivered."""
    if dot.counter == state.membership().delivered.get(dot.station):
        return state.heads[dot.station]
    return next((digest_of(each.body) for each in disk.envelopes(dot.station, dot.counter - 1, dot.counter)), None)


def read_entries(disk: Disk, cut: Cut | None = None, delivered: Cut | None = None) -> dict[Key, Entry]:
    """Every entry in the replica: now, or as it was at a cut that covers the basis."""
    later = _starts_above(disk, cut or {}, delivered or {})
    documents: dict[str, dict[str, LoroDocument]] = defaultdict(dict)
    for stored in disk.sheets():
        sheet, starts = LoroDocument(0, stored.snapshot), later.get((stored.document, stored.name), {})
        version = {**sheet.version(), **starts}
        if any(version.values()):
            if starts:
                sheet.rewind(version)
            documents[stored.document][stored.name] = sheet
    return {
        key: entry for name, sheets in documents.items() for key, entry in ReplicaDocument(name, sheets).read().items()
    }


def _starts_above(disk: Disk, cut: Cut, delivered: Cut) -> dict[tuple[str, str], Version]:
    """For each sheet, where each peer's first operation above the cut lies."""
    starts: dict[tuple[str, str], Version] = defaultdict(dict)
    for station, count in delivered.items():
        for stored in disk.envelopes(station, cut.get(station, 0), count):
            for update in decode_envelope(stored.body).updates:
                starts[update.document, update.sheet].setdefault(peer_of(station), update.start)
    return starts


def record_edits(disk: Disk, state: State, edits: Edits, now: float) -> None:
    """Puts local changes into the replica. Each also renews its anchor, so that a removal that missed it is undone."""
    replica = Replica(disk, state, now)
    replica.write(edits, disk.anchors(key for key, entry in edits.items() if entry is not None))
    replica.settle()
