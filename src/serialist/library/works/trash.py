"""Removing works, bringing them back, and deleting them for ever.

A work in the trash keeps its archive and all that the reader left on it. On a shared server each user has a trash, and
a work is checked and kept until the last of them has let it go.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from serialist.library import url_secrets
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import among, at_url, resolve
from serialist.library.catalogue.page_views import other_views
from serialist.library.context import Context
from serialist.library.reading.chapter_marks import settle
from serialist.model.errors import NotFoundError
from serialist.model.ids import id_from
from serialist.model.intent import Capture, Correction, Follow, Note, Place, Queue, Rating, Record, SiteRecord
from serialist.model.urls import host_of, page_key
from serialist.model.works import Work
from serialist.store import intent, marks, reading, sources, sync, trash, work_records, works
from serialist.store.archive import chapters, search
from serialist.store.server import accounts
from serialist.store.transaction import Tx
from serialist.store.trash import Removal
from serialist.store.web import drafts

KEPT_DAYS = 30
_KEPT_SECONDS = KEPT_DAYS * 86_400
_FORGOTTEN_SECONDS = 335 * 86_400
_CLOCK_TRUSTED_AFTER = 7 * 86_400


@dataclass(frozen=True, slots=True)
class Removed:
    work: Work
    chapters: int
    at: float

    @property
    def until(self) -> float:
        return self.at + _KEPT_SECONDS


def remove(context: Context, names: Sequence[str], *, forever: bool = False) -> list[Work]:
    """Moves works to the trash, all or none. `forever` deletes them instead, also from the trash."""
    with context.write() as tx:
        found = _named(tx, names, trashed_too=forever)
        for work in found:
            if work.id not in trash.ids(tx):
                _take_off_the_shelf(context, tx, work)
            if forever:
                _delete(context, tx, work)
    tidy(context)
    return found


def to_remove(context: Context, names: Sequence[str], *, forever: bool) -> list[Work]:
    with context.read() as tx:
        return _named(tx, names, trashed_too=forever)


def is_synced(context: Context) -> bool:
    with context.read() as tx:
        return sync.state(tx) is not None


def _named(tx: Tx, names: Sequence[str], *, trashed_too: bool) -> list[Work]:
    found: dict[str, Work] = {}
    for name in names:
        try:
            work = resolve(tx, name)
        except NotFoundError:
            if not (trashed_too and (trashed := among(tx, _works(tx), name))):
                raise
            work = trashed
        found[work.id] = work
    return list(found.values())


def contents(context: Context, *, expired_too: bool = False) -> list[Removed]:
    """The actor's trash, the latest first. An expired work is kept unlisted until the clock can be trusted."""
    tidy(context)
    with context.read() as tx:
        times, found = {each.work: each.at for each in trash.of_actor(tx)}, _works(tx)
        counts = reading.chapter_counts(tx, [work.pk for work in found])
    listed = (Removed(work, counts[work.pk][0] or counts[work.pk][1], times[work.id]) for work in reversed(found))
    return [each for each in listed if expired_too or each.until >= context.now()]


def restore(context: Context, names: Sequence[str]) -> list[Work]:
    tidy(context)
    with context.write() as tx:
        trashed, found = _works(tx), {}
        for name in names:
            if (work := among(tx, trashed, name)) is None:
                raise NotFoundError(f"Nothing in the trash matches {name!r}. `serialist trash` lists it.")
            found[work.id] = take_back(tx, work)
        return list(found.values())


def empty(context: Context, work_ids: Sequence[str] | None = None) -> list[Work]:
    """Deletes the actor's trash for ever, or just these works of it."""
    with context.write() as tx:
        found = [work for work in _works(tx) if work_ids is None or work.id in work_ids]
        for work in found:
            _delete(context, tx, work)
        return found


def take_back(tx: Tx, work: Work) -> Work:
    """Puts the work on the actor's shelf again, if it is in the trash."""
    if removal := next((each for each in trash.of_actor(tx) if each.work == work.id), None):
        trash.drop(tx, removal)
        if removal.follow and not intent.one(tx, Follow, work.id):
            # Writing them again makes them outlast another device that empties its trash meanwhile.
            intent.put(tx, replace(removal.follow, id=work.id), *_readings(tx, work), *_changes(tx, work))
            settle(tx, work.pk)
    intent.drop(tx, *filter(None, [trash.deletions(tx).get(work.id)]))
    return works.by_pk(tx, work.pk)


def tidy(context: Context) -> None:
    """Deletes what has been in any of the project's trashes for long enough, unless it has been read since."""
    long_ago = _trusted_time(context) - _KEPT_SECONDS
    with context.read() as tx:
        readers = {each.reader for each in trash.of_project(tx) if not each.is_final}
        is_due = bool(_spent_records(tx, long_ago))
    for reader in sorted(readers | ({context.actor.user} if is_due else set())):
        theirs = context.acting_as(replace(context.actor, user=reader))
        with theirs.write() as tx:
            times = {each.work: each.at for each in trash.of_actor(tx)}
            for work in _works(tx):
                if any(record.at > times[work.id] for record in _readings(tx, work)):
                    take_back(tx, work)
                elif times[work.id] < long_ago:
                    _delete(theirs, tx, work)
            intent.drop(tx, *_spent_records(tx, long_ago))


def _spent_records(tx: Tx, long_ago: float) -> list[SiteRecord]:
    """Those that tell other devices, and later imports, of what was deleted."""
    forgettings = [record for record in trash.forgettings(tx) if record.at < long_ago - _FORGOTTEN_SECONDS]
    return [*(record for record in trash.deletions(tx).values() if record.at < long_ago), *forgettings]


def _trusted_time(context: Context) -> float:
    """A reading of the clock counts once it has stood for a week. Setting a fast clock right withdraws it."""
    now = context.now()
    with context.read() as tx:
        earlier = trash.clock_reading(tx)
    if earlier is not None and earlier <= now < earlier + _CLOCK_TRUSTED_AFTER:
        return 0
    with context.write() as tx:
        trash.set_clock_reading(tx, now)
    return earlier if earlier is not None and earlier < now else 0


def follow_other_devices(tx: Tx) -> None:
    """Applies synced removals and deletions. A work that one device removed while another added to it stays."""
    for removal in trash.of_actor(tx):
        work = works.by_id(tx, removal.work, hidden_too=True)
        if work is None:
            works.create(tx, removal.work, title=removal.title, url=removal.url, now=removal.at)
        elif intent.one(tx, Follow, work.id):
            trash.drop(tx, removal)
        elif work.id != removal.work:
            trash.transfer(tx, removal.work, work.id)
    trashed = trash.ids(tx)
    for work_id, record in trash.deletions(tx).items():
        work = works.by_id(tx, work_id, hidden_too=True)
        if work and (work.id in trashed or intent.one(tx, Follow, work.id)):
            intent.drop(tx, record)
        elif work and (chapters.count(tx, work.pk) or not works.by_id(tx, work.id)):
            # A device that lacks the archive can't tell which of the captured pages are the work's.
            intent.drop(tx, *(each for each in _readings(tx, work) if each.at <= record.at))
            url_secrets.forget(tx, work)
            _delete_archive(tx, work)
            regroup(tx, [work.host])
            sources.delete_unused_copies(tx)


def _works(tx: Tx) -> list[Work]:
    found = (works.by_id(tx, each.work, hidden_too=True) for each in trash.of_actor(tx) if not each.is_final)
    return list(filter(None, found))


def _take_off_the_shelf(context: Context, tx: Tx, work: Work) -> None:
    follow = intent.one(tx, Follow, work.id)
    # A slow clock must not shorten the 30 days, nor a fast one make it look as if the work had been read since.
    at = max(context.now(), work.changed_at, *(record.at for record in _readings(tx, work)))
    trash.put(tx, Removal(work.id, tx.actor.user, at, work.title, work.url, follow))
    if follow and _others(context, tx, work) <= {each.reader for each in _removals(tx, work)}:
        intent.drop(tx, follow)


def _delete(context: Context, tx: Tx, work: Work) -> None:
    readings, queue = _readings(tx, work), intent.find(tx, Queue)
    ids = [work.id, *works.aliases(tx, work.pk)]
    intent.drop(tx, *readings)
    if captured := {page_key(each.url) for each in readings if isinstance(each, Capture)}:
        trash.note_forgotten(tx, captured, context.now())
    drafts.drop(tx, *(id_from(f"/works/{work.id}/chapters/{each}") for each in chapters.outline(tx, work.pk).ids))
    intent.put(tx, *(Queue(kept) for each in queue if (kept := _without(each.works, ids)) != each.works))
    trash.put(tx, Removal(work.id, tx.actor.user, context.now(), is_final=True))
    removals = _removals(tx, work)
    if all(each.is_final for each in removals) and _others(context, tx, work) <= {each.reader for each in removals}:
        url_secrets.forget(tx, work)
        for source in sources.of_work(tx, work):
            sources.drop(tx, source)
        intent.drop(tx, *_changes(tx, work), *(each for name in ids for each in intent.find(tx, Follow, id=name)))
        for removal in removals:
            trash.drop(tx, removal)
        _delete_archive(tx, work)
        if not context.shared:
            trash.note_deleted(tx, work.id, context.now())
    regroup(tx, sorted({host_of(each.url) for each in readings if isinstance(each, Capture)}))


def _delete_archive(tx: Tx, work: Work) -> None:
    if chapters.count(tx, work.pk) and not tx.is_postgresql:
        search.drop(tx)  # SQLite's index can't forget a chapter's words. The next search builds it again.
    works.delete(tx, work.pk)


def _without(order: Sequence[str], ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(each for each in order if each not in ids)


def _removals(tx: Tx, work: Work) -> list[Removal]:
    return [each for each in trash.of_project(tx) if each.work == work.id]


def _others(context: Context, tx: Tx, work: Work) -> set[str]:
    """The project's other users, and any guests who have read the work."""
    if not context.shared:
        return set()
    members = {actor.user for actor in accounts.members(tx).get(tx.actor.project, ())}
    return (members | reading.readers_of(tx, work.pk)) - {tx.actor.user}


def _readings(tx: Tx, work: Work) -> list[Capture | Note | Place | Rating]:
    """All that the actor has left on the work's pages, even on chapters that this device lacks."""
    found: list[Capture | Note | Place | Rating] = [
        *reading.of_work(tx, Capture, work.pk),
        *other_views(tx, work.pk),
        *reading.of_work(tx, Note, work.pk),
        *reading.of_work(tx, Place, work.pk),
        *reading.of_work(tx, Rating, work.pk),
        *marks.records_of(tx, [work.id, *works.aliases(tx, work.pk)]),
    ]
    return list(dict.fromkeys(found))


def _changes(tx: Tx, work: Work) -> list[Record]:
    """The corrections, repairs, sources and shelves that the project has given the work."""
    ids = [work.id, *works.aliases(tx, work.pk)]
    corrections = [record for name in ids for record in intent.find(tx, Correction, id=name)]
    return [*corrections, *(record for name in ids for record in work_records.about(tx, name))]


def was_removed(tx: Tx, url: str) -> bool:
    """Whether the work at this address is in the actor's trash, or was lately deleted."""
    work = at_url(tx, url, hidden_too=True)
    return work.id in trash.ids(tx) if work else id_from("work", page_key(url)) in trash.deletions(tx)
