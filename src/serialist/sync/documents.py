"""Entries as items in sheets, and the rules by which concurrent items become one entry.

Writing an entry removes the items that the writer saw, and adds one. So a deletion takes only the edits that it saw,
and an edit that it didn't see revives the entry, whole.

An empty sheet is never written to again: the next write starts another. That is what lets a seal drop it whole.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec

from serialist.sync.entries import Edits, Entry, Key
from serialist.sync.loro_documents import LoroDocument
from serialist.sync.word_diff import side_by_side


class _Item(msgspec.Struct, array_like=True, omit_defaults=True):
    kind: str
    id: str
    fields: dict[str, Any]
    stamp: int
    """When its oldest field was set."""
    later: dict[str, int] = {}
    text: tuple[str, str] | None = None
    """The name of its mergeable text, and what that said, in case a concurrent deletion takes the text away."""
    ordered: bool = False


class _Found(NamedTuple):
    sheet: str
    raw: str
    item: _Item


_decode = msgspec.json.Decoder(_Item).decode
_FEW = 16


class ReplicaDocument:
    def __init__(self, name: str, sheets: dict[str, LoroDocument]) -> None:
        self.name = name
        self.sheets = sheets

    def read(self) -> dict[Key, Entry]:
        texts = self._texts()
        return {key: self._entry(found, texts) for key, found in self._index().items()}

    def write(self, edits: Edits, touched: Collection[Key], stamp: int, spare: tuple[str, LoroDocument]) -> None:
        """Applies edits, and writes the `touched` entries again unchanged. `spare` is used if no sheet is alive."""
        keys = list({**dict.fromkeys(touched), **edits})
        index, texts = self._index(keys if len(keys) <= _FEW else None), self._texts()
        home = min((name for name, sheet in self.sheets.items() if not sheet.is_empty()), default=spare[0])
        stale: dict[str, set[str]] = defaultdict(set)
        fresh: dict[str, list[str]] = defaultdict(list)
        rewritten: dict[str, dict[str, str | None]] = defaultdict(dict)
        for key in keys:
            found = index.get(key, [])
            current = self._entry(found, texts) if found else None
            entry = edits.get(key, current)
            if entry == current and (current is None or key not in touched):
                continue
            own_texts = [(each.sheet, each.item.text[0]) for each in found if each.item.text]
            own_texts = [place for place in own_texts if place in texts]
            for sheet, name in own_texts:
                rewritten[sheet][name] = None
            for each in found:
                stale[each.sheet].add(each.raw)
            if entry is None:
                if current and current.order is not None:
                    self._reorder(home, ())
                continue
            if home not in self.sheets:
                self.sheets[home] = spare[1]
            item, sheet = _stamped(key, entry, found, stamp), home
            if entry.text is not None and own_texts:
                sheet, name = own_texts[0]
                rewritten[sheet][name] = entry.text
                item.text = name, entry.text
            elif entry.text is not None:
                item.text = self.sheets[home].add_text(entry.text), entry.text
            if entry.order is not None:
                self._reorder(home, entry.order)
            fresh[sheet].append(msgspec.json.encode(item).decode())
        for sheet in sorted({*stale, *fresh}):
            self.sheets[sheet].write_texts(rewritten[sheet])
            self.sheets[sheet].replace_items(stale[sheet], fresh[sheet])

    def _reorder(self, home: str, order: tuple[str, ...]) -> None:
        for name, sheet in self.sheets.items():
            if name == home or not sheet.is_empty():
                sheet.reorder(list(dict.fromkeys(order)) if name == home else [])

    def _index(self, only: list[Key] | None = None) -> dict[Key, list[_Found]]:
        # One edit on a site with thousands of captures need not decode them all.
        starts = "" if only is None else tuple(msgspec.json.encode((key.kind, key.id)).decode()[:-1] for key in only)
        index: dict[Key, list[_Found]] = defaultdict(list)
        for name in sorted(self.sheets):
            for raw in self.sheets[name].items():
                if raw.startswith(starts):
                    item = _decode(raw)
                    index[Key(self.name, item.kind, item.id)].append(_Found(name, raw, item))
        return index

    def _texts(self) -> dict[tuple[str, str], str]:
        return {(sheet, name): text for sheet in self.sheets for name, text in self.sheets[sheet].texts().items()}

    def _entry(self, found: list[_Found], texts: dict[tuple[str, str], str]) -> Entry:
        fields = found[0].item.fields if len(found) == 1 else {name: pair[1] for name, pair in _latest(found).items()}
        words = [texts.get((each.sheet, each.item.text[0]), each.item.text[1]) for each in found if each.item.text]
        order = None
        if found[0].item.ordered:
            # Two devices that add or move one work each make a member, so only the first counts.
            alive = sorted({each.sheet for each in found})
            order = tuple(dict.fromkeys(member for name in alive for member in self.sheets[name].order()))
        return Entry(fields, side_by_side(words) if words else None, order)


def _latest(found: list[_Found]) -> dict[str, tuple[int, Any]]:
    """Each field's newest stamp and value. Ties go by the items' order, which is the same everywhere."""
    latest: dict[str, tuple[int, Any]] = {}
    for _, _, item in found:
        for name, value in item.fields.items():
            stamp = item.later.get(name, item.stamp)
            if name not in latest or stamp > latest[name][0]:
                latest[name] = stamp, value
    return latest


def _stamped(key: Key, entry: Entry, found: list[_Found], stamp: int) -> _Item:
    latest = _latest(found)
    stamps = {
        name: latest[name][0] if name in latest and latest[name][1] == value else stamp
        for name, value in entry.fields.items()
    }
    oldest = min(stamps.values(), default=stamp)
    later = {name: each for name, each in stamps.items() if each != oldest}
    return _Item(key.kind, key.id, entry.fields, oldest, later, ordered=entry.order is not None)
