"""The library's database, as the disk that a station asks for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from serialist.library.sync.records import KINDS, entry_of, follow_key, key_of, record_of
from serialist.model.intent import Capture, Change, Correction, Drop, Follow, Note, Place, Put, Rating, Record
from serialist.model.sync import StoredEnvelope, StoredSheet
from serialist.model.urls import page_key
from serialist.store import intent
from serialist.store import sync as stored
from serialist.store.transaction import Tx
from serialist.store.work_records import REPAIR, SOURCE, work_of
from serialist.sync.entries import Edits, Entry, Key


@dataclass(frozen=True, slots=True)
class LibraryDisk:
    tx: Tx

    def state(self) -> bytes | None:
        return stored.state(self.tx)

    def save_state(self, state: bytes) -> None:
        if state != self.state():
            stored.save_state(self.tx, state)

    def sheets(self, document: str | None = None, *, with_history: bool = False) -> list[StoredSheet]:
        return stored.sheets_of(self.tx, document, with_history=with_history)

    def save_sheet(self, sheet: StoredSheet) -> None:
        stored.save_sheet(self.tx, sheet)

    def drop_sheet(self, document: str, name: str) -> None:
        stored.drop_sheet(self.tx, document, name)

    def envelopes(self, station: str, after: int, through: int) -> list[StoredEnvelope]:
        return stored.envelopes_of(self.tx, station, after, through)

    def add_envelope(self, envelope: StoredEnvelope) -> None:
        stored.add_envelope(self.tx, envelope)

    def drop_envelopes(self, through: Mapping[str, int]) -> None:
        stored.drop_envelopes(self.tx, through)

    def drop_replica(self) -> None:
        stored.drop_replica(self.tx)

    def replica_bytes(self) -> int:
        return stored.replica_bytes(self.tx)

    def entries(self) -> dict[Key, Entry]:
        return {key_of(record): entry_of(record) for record in intent.everything(self.tx)}

    def anchors(self, keys: Iterable[Key]) -> set[Key]:
        records = self._records(keys)
        pages = {page_key(each.url) for each in records if isinstance(each, Capture | Note | Rating | Place)}
        corrected = {each.id for each in records if isinstance(each, Correction)}
        corrected.update(filter(None, (work_of(each, REPAIR, SOURCE) for each in records)))
        found = {follow_key(work) for work in corrected | stored.works_holding(self.tx, sorted(pages))}
        # A work comes back from the trash with all its records, unchanged. They must outlast a deletion elsewhere.
        is_restored = len(records) > 1 and any(isinstance(each, Follow) for each in records)
        return found | set(map(key_of, records if is_restored else ()))

    def apply(self, edits: Edits) -> None:
        from serialist.library.sync import apply_remote  # Heavy: the catalogue, which a local edit never needs.

        known = sorted((key for key in edits if key.kind in KINDS), key=lambda key: key.kind)
        changes: list[Change] = [Drop(each) for each in self._records(key for key in known if edits[key] is None)]
        changes.extend(Put(record_of(key, entry)) for key in known if (entry := edits[key]))
        if changes:
            intent.apply(self.tx, changes)
            apply_remote.refresh(self.tx, changes)

    def _records(self, keys: Iterable[Key]) -> list[Record]:
        wanted, ids = set(keys), defaultdict(list)
        for key in sorted(wanted):
            ids[KINDS[key.kind]].append(key.id)
        return [each for kind in ids for each in stored.records(self.tx, kind, ids[kind]) if key_of(each) in wanted]
