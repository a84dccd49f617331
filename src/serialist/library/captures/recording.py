"""Recording the pages that a reader has seen, and listing them as the rules read them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from serialist.library import url_secrets
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.page_views import as_chapter, desktop_of, without_comment_view
from serialist.library.catalogue.site_pages import newest_of_each, typed_site
from serialist.library.context import Context
from serialist.library.reading import places
from serialist.library.works import trash
from serialist.model.captures import NewCapture, captured_url
from serialist.model.ids import id_from, new_id
from serialist.model.intent import Capture, Note, Rating, checked_stars
from serialist.model.text import storable
from serialist.model.urls import host_of, page_key, without_www
from serialist.store import intent, placements, works
from serialist.store import trash as removed
from serialist.store.transaction import Tx

LONGEST_TITLE = 2000
_BATCH = 5000
_UNKNOWN_TIME = 0.0


@dataclass(frozen=True, slots=True)
class CapturedPage:
    """One page, however often it was read."""

    url: str
    title: str
    work: str | None
    work_title: str | None
    chapter: str | None
    rank: int | None
    """Its number in reading order among its work's captured pages, from 1."""
    visits: int
    last_read: float | None


def capture(
    context: Context, url: str, title: str, *, note: str | None = None, rating: int | None = None
) -> CapturedPage:
    """Records that a page was read now, and moves the reader's place there."""
    seen = NewCapture(captured_url(url), storable(title)[:LONGEST_TITLE])
    with context.write() as tx:
        [seen] = url_secrets.captured(tx, [seen])
        address, host = seen.url, host_of(seen.url)
        record = Capture(new_id(), address, seen.title, context.now())
        intent.put(tx, record)
        regroup(tx, [host])
        address = without_comment_view(address)
        if work := works.holding(tx, page_key(address), hidden_too=True):
            trash.take_back(tx, work)
        spot = places.locate(tx, address, record.title)
        if note and note.strip():
            places.add_note_in(tx, spot, note, record.at)
        if rating is not None:
            places.rate_in(tx, spot, rating, record.at)
        places.move_in(context, tx, spot, places.Point(), record.at)
        return _pages(tx, without_www(host))[page_key(address)]


def add_captures(context: Context, rows: Iterable[NewCapture]) -> int:
    """Adds captures from another tool, all or none, and says how many were new. Adding one twice changes nothing."""
    with context.write() as tx:
        return add_captures_in(tx, rows)


def add_captures_in(tx: Tx, rows: Iterable[NewCapture]) -> int:
    tx.expect_many_rows()
    added, hosts, source = 0, set[str](), iter(rows)
    while batch := url_secrets.captured(tx, list(islice(source, _BATCH))):
        fresh = intent.put_new(tx, [_imported(row) for row in batch])
        added += len(fresh)
        hosts.update(map(host_of, {"/".join(each.url.split("/", 3)[:3]) for each in fresh}))
        intent.put_new(tx, [_note(row, row.note) for row in batch if row.note and row.note.strip()])
        intent.put_new(tx, [_rating(row, row.rating) for row in batch if row.rating is not None])
    regroup(tx, hosts)
    return added


def captures(context: Context, host: str | None = None) -> list[CapturedPage]:
    """Lists the captured pages site by site: each work's in reading order, then those that are in none."""
    with context.read() as tx:
        return [page for site in _sites(tx, host) for page in sorted(_pages(tx, site).values(), key=_listing_order)]


def readings(context: Context, host: str | None = None) -> list[tuple[NewCapture, CapturedPage]]:
    """Every capture with its page: in the order of `captures`, and each page's oldest first."""
    found = []
    with context.read() as tx:
        for site in _sites(tx, host):
            pages = _pages(tx, site)
            visits = placements.visits(tx, site, [tx.actor.user])
            read = [(each, pages[key]) for each in visits if (key := as_chapter(each).key) in pages]
            read.sort(key=lambda each: _listing_order(each[1]))
            found += [(NewCapture(each.url, each.title, each.at or None), page) for each, page in read]
    return found


def _sites(tx: Tx, host: str | None) -> list[str]:
    return [typed_site(host)] if host else sorted({without_www(each.host) for each in placements.activity(tx)})


def _pages(tx: Tx, site: str) -> dict[str, CapturedPage]:
    reader = tx.actor.user
    placed = {row.key: row for each in {site, desktop_of(site)} for row in placements.on_site(tx, each, [reader])}
    visits = placements.visits(tx, site, [reader])
    counts = Counter(as_chapter(visit).key for visit in visits)
    owners = {work.pk: work for work in works.on_host(tx, site)}
    ranks: dict[int, dict[int, int]] = defaultdict(dict)
    for work_pk in {row.work_pk for row in placed.values() if row.work_pk}:
        if work_pk not in owners:
            owners[work_pk] = works.by_pk(tx, work_pk)
        ranks[work_pk] = {rank: place for place, rank in enumerate(placements.ranks(tx, work_pk), 1)}
    pages, trashed = {}, removed.ids(tx)
    for key, visit in newest_of_each(visits).items():
        row = placed.get(key) or placed.get(desktop_of(key))
        work = owners[row.work_pk] if row and row.work_pk else None
        if work and work.id in trashed:
            continue
        pages[key] = CapturedPage(
            visit.url,
            visit.title,
            work.id if work else None,
            work.title if work else None,
            row.chapter if row else None,
            ranks[work.pk][row.rank] if work and row and row.rank is not None else None,
            counts[key],
            None if visit.at == _UNKNOWN_TIME else visit.at,
        )
    return pages


def _listing_order(page: CapturedPage) -> tuple[object, ...]:
    place = page.rank is None, page.rank or 0, page.last_read or 0, page.url
    return page.work is None, (page.work_title or "").casefold(), page.work or "", *place


def _imported(row: NewCapture) -> Capture:
    url, title = storable(row.url), storable(row.title)[:LONGEST_TITLE]
    at = _UNKNOWN_TIME if row.time is None else row.time
    return Capture(id_from(url, title, f"{at:.3f}"), url, title, at)


def _note(row: NewCapture, text: str) -> Note:
    url, text = storable(row.url), storable(text).replace("\r\n", "\n")
    return Note(id_from(page_key(url), text), url, text, row.time or _UNKNOWN_TIME)


def _rating(row: NewCapture, stars: int) -> Rating:
    url = storable(row.url)
    return Rating(id_from(page_key(url)), url, checked_stars(stars), row.time or _UNKNOWN_TIME)
