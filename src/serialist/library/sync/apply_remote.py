"""Brings what is derived from intent up to date, after intent came from another device."""

import time
from collections.abc import Sequence

from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.identity import unite
from serialist.library.catalogue.lookup import at_url
from serialist.library.reading import chapter_marks
from serialist.library.works import trash
from serialist.model.intent import Capture, Change, Follow, Note, Place, Put, Rating, Record, SiteRecord
from serialist.model.secrets.url_parts import has_secret, without_secrets
from serialist.model.urls import host_of
from serialist.store import intent, work_records, works
from serialist.store.secrets import chores
from serialist.store.transaction import Tx


def refresh(tx: Tx, changes: Sequence[Change]) -> None:
    hosts: set[str] = set()
    repaired: set[str] = set()
    for change in changes:
        if isinstance(change, Put) and _holds_a_secret(change.record):
            chores.add(tx, "sweep")
        match record := change.record:
            case Follow():
                if isinstance(change, Put) and (current := intent.one(tx, Follow, record.id)):
                    _shelve(tx, current)
                hosts.add(host_of(record.url))
            case Capture():
                hosts.add(host_of(record.url))
            case SiteRecord() if work_id := work_records.work_of(record, work_records.REPAIR):
                repaired.add(work_id)
            case SiteRecord() if not work_records.work_of(
                record, work_records.SHELF, work_records.TRASH, work_records.DELETED
            ):
                hosts.add(record.host)
    regroup(tx, sorted(hosts))
    chapter_marks.settle_written(
        tx, (each.record for each in changes if isinstance(each.record, Note | Place | Rating))
    )
    trash.follow_other_devices(tx)
    for work_id in repaired:
        if work := works.by_id(tx, work_id, hidden_too=True):
            works.hold(tx, work.pk, changed_at=time.time())  # Its kept books are now behind.


def _holds_a_secret(record: Record) -> bool:
    """As an earlier release may send."""
    if isinstance(record, SiteRecord):
        return without_secrets(record.body) != record.body
    return has_secret(getattr(record, "url", ""))


def _shelve(tx: Tx, follow: Follow) -> None:
    work = works.by_id(tx, follow.id, hidden_too=True) or at_url(tx, follow.url, hidden_too=True)
    if work is None:
        works.create(tx, follow.id, title=follow.title, url=follow.url, now=follow.at)
    elif work.id != follow.id:
        unite(tx, work, follow.id)
    elif work.url != follow.url:
        works.change(tx, work.pk, url=follow.url, host=host_of(follow.url))
