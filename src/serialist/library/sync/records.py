"""Records of intent as entries, and back. The names of kinds, documents and fields are a stored format."""

from collections.abc import Iterable
from dataclasses import fields
from typing import assert_never

import msgspec

from serialist.model.errors import StorageError
from serialist.model.intent import (
    Capture,
    Change,
    Correction,
    Follow,
    Note,
    Place,
    Put,
    Queue,
    Rating,
    Record,
    SiteRecord,
)
from serialist.model.urls import host_of, without_www
from serialist.sync.entries import Edits, Entry, Key

KINDS: dict[str, type[Record]] = {
    "follow": Follow,
    "correction": Correction,
    "capture": Capture,
    "note": Note,
    "rating": Rating,
    "place": Place,
    "site": SiteRecord,
    "queue": Queue,
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_PLAIN_FIELDS = {
    kind: [field.name for field in fields(kind) if field.name not in ("id", "text", "works")] for kind in _NAMES
}


def follow_key(work: str) -> Key:
    return Key(f"work:{work}", "follow", work)


def key_of(record: Record) -> Key:
    """A record's document must follow from its id, so one that changes site is dropped and put again."""
    match record:
        case Follow() | Correction():
            document = f"work:{record.id}"
        case Capture() | Note() | Rating() | Place():
            document = f"site:{host_of(record.url).removeprefix('www.')}"
        case SiteRecord():
            document = f"site:{without_www(record.host)}"
        case Queue():
            document = "queue"
        case _:
            assert_never(record)
    return Key(document, _NAMES[type(record)], record.id)


def entry_of(record: Record) -> Entry:
    return Entry(
        {name: getattr(record, name) for name in _PLAIN_FIELDS[type(record)]},
        text=record.text if isinstance(record, Note) else None,
        order=record.works if isinstance(record, Queue) else None,
    )


def record_of(key: Key, entry: Entry) -> Record:
    try:
        values = {**entry.fields, "id": key.id, "text": entry.text, "works": entry.order}
        return msgspec.convert(values, KINDS[key.kind])
    except msgspec.ValidationError as error:
        raise StorageError(
            f"Another device sent a {key.kind} that can't be read ({error}). Upgrade Serialist."
        ) from None


def edits_of(changes: Iterable[Change]) -> Edits:
    return {key_of(each.record): entry_of(each.record) if isinstance(each, Put) else None for each in changes}
