"""Looks for changes to a known work: one or two conditional requests while there are none."""

from dataclasses import replace

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.library.archive import moving
from serialist.library.archive.matching import apply_list, has_no_address
from serialist.library.download import lists, sources
from serialist.library.download.chain import Walker, follow_front
from serialist.library.download.kinship import Kin, is_above
from serialist.library.download.lists import Found
from serialist.library.download.page_source import FetchedPage, PageFailure
from serialist.library.download.run import Run, WorkError
from serialist.library.download.runner import Step
from serialist.library.download.threads import read_thread
from serialist.model.urls import page_key

_TAIL_PATIENCE = 7 * 86_400
_LIST_IS_FRESH = 3600


class TrailLostError(WorkError):
    """The pages that led to the chapters no longer do."""


def check(run: Run, *, in_full: bool) -> Step[None]:
    trail, now = run.trail, run.context.now()
    if now - trail.listed_at < _LIST_IS_FRESH and trail.way != "thread" and run.context.shared:
        return
    if trail.list_pages and (in_full or (yield from _list_changed(run))):
        yield from _read_list(run)
    # A list that the author stops keeping would otherwise hide every later chapter.
    is_overdue = now - trail.tail_checked_at > _TAIL_PATIENCE and len(trail.list_pages) == 1
    if not trail.list_pages or trail.outruns_list or is_overdue:
        if in_full or not trail.feed or (yield from _feed_changed(run, trail.feed)):
            yield from _check_tail(run, in_full)
        trail.tail_checked_at = now
        yield from follow_front(run)


def take_list(run: Run, found: Found) -> None:
    intake = run.intake
    lost = apply_list(run.holdings, found.links, is_whole=not found.gaps and found.way != "feed")
    intake.removed.update(lost)
    intake.vanished = [entry for entry in (*intake.vanished, *lost) if not entry.listed]
    run.gaps += found.gaps
    run.is_partial |= bool(found.gaps)
    run.trail.list_pages = found.watched
    run.trail.is_settled = False
    run.save()


def _list_changed(run: Run) -> Step[bool]:
    pages = run.trail.list_pages
    # Two requests in all: where the chain's end needs one, the list's last page gets the other.
    for watched in pages[-1:] if run.trail.outruns_list else pages:
        visit = yield from lists.visit_list(run.visitor, watched.url, run.trail.way, watched)
        if isinstance(visit, PageFailure):
            if visit.kind in ("failed", "refused"):
                raise WorkError(visit.reason)
            if visit.kind != "unchanged":
                return True
        elif visit.moved_permanently or _digest(run, visit, watched) != watched.digest:
            run.visitor.keep(visit, watched.url)
            return True
        else:
            watched.etag, watched.last_modified = visit.etag, visit.last_modified
    return False


def _digest(run: Run, visit: FetchedPage, watched: WatchedPage) -> str:
    digest = lists.digest_of(visit.page)
    if digest != watched.digest and len(visit.page.listings) > 1:
        return lists.digest_of(_ours(run, visit).page)
    return digest


def _ours(run: Run, visit: FetchedPage) -> FetchedPage:
    return lists.led_by(visit, lambda url: run.holdings.find(url) is not None)


def _read_list(run: Run) -> Step[None]:
    trail = run.trail
    url, way = trail.list_pages[0].url, trail.way or "contents"
    visit = yield from lists.visit_list(run.visitor, url, way)
    if isinstance(visit, PageFailure):
        raise (WorkError if visit.kind in ("failed", "refused") else TrailLostError)(visit.reason)
    if not visit.page.listings:
        raise TrailLostError(f"{url} no longer lists the chapters.")
    if visit.moved_permanently:
        moving.follow_redirect(run, url, visit.url)
    most_pages = min(run.context.settings.max_pages, lists.MOST_LIST_PAGES)
    found = yield from lists.walk(run.visitor, _ours(run, visit), way, most_pages, run.holdings.has_text)
    entries = run.holdings.entries
    if visit.url != url and not visit.moved_permanently:
        found.watched[0] = replace(found.watched[0], url=url)
    if way in ("archive", "feed") and entries:
        kin = Kin.of([entry.title for entry in entries])
        kept = set(sources.kindred(found.links, kin, is_filed=bool(trail.categories) and way == "archive"))
        found.links = [link for link in found.links if link in kept or run.holdings.find(link.url)]
    elif way == "sitemap" and entries:
        found.links = lists.siblings(found.links, entries[-1].url)
    is_strange = not any(run.holdings.find(link.url) for link in found.links)
    if (
        is_strange
        and entries
        and (visit.page.kind != "contents" or not sources.is_same_work(visit, url, run.work.title))
    ):
        raise TrailLostError(f"{url} now shows something else.")
    if trail.is_reversed:
        found.links.reverse()
    take_list(run, found)
    trail.outruns_list &= not run.holdings.entries[-1].listed


def _feed_changed(run: Run, feed: WatchedPage) -> Step[bool]:
    visit = yield from lists.visit_list(run.visitor, feed.url, "feed", feed)
    if isinstance(visit, PageFailure):
        return visit.kind != "unchanged"
    run.trail.feed = visit.watched(lists.digest_of(visit.page))
    return visit.moved_permanently or run.trail.feed.digest != feed.digest


def watch_feed(run: Run, urls: tuple[str, ...]) -> Step[None]:
    """Keeps a feed that names the newest chapter, so that checks need not download that chapter again."""
    for url in urls[:2]:
        visit = yield from lists.visit_list(run.visitor, url, "feed")
        last = run.holdings.entries[-1]
        if isinstance(visit, FetchedPage) and any(run.holdings.find(link.url) is last for link in visit.page.chapters):
            run.trail.feed = visit.watched(lists.digest_of(visit.page))
            return


def _check_tail(run: Run, in_full: bool) -> Step[None]:
    trail = run.trail
    tail = trail.tail
    if trail.way == "thread" and (run.wishes.recheck or tail is None):
        tail = WatchedPage(run.work.contents_url or run.work.url)
    if tail is None:
        live = [entry for entry in run.holdings.entries if entry.state == "stored"]
        tail = WatchedPage(live[-1].url if live else run.work.url)
    visit = yield from run.visitor.page(tail.url, None if in_full else tail, thorough=trail.way == "own")
    if trail.way != "thread" and (gone := _taken_down(visit, tail.url)):
        visit = gone if trail.list_pages else (yield from _last_living(run, tail.url, gone))
        tail = WatchedPage(visit.url) if isinstance(visit, FetchedPage) else tail
    if isinstance(visit, PageFailure):
        if visit.kind in ("failed", "refused"):
            raise WorkError(visit.reason)
        if visit.kind != "unchanged" and not trail.list_pages:
            raise TrailLostError(visit.reason)
        yield from _knock(run, tail)
        return
    if visit.moved_permanently:
        moving.follow_redirect(run, tail.url, visit.url)
    trail.tail = visit.watched()
    if trail.way == "thread":
        yield from read_thread(run, visit)
        return
    holdings = run.holdings
    if trail.way == "own" and (found := sources.own_list(visit.page)):
        found.links = found.links[::-1] if trail.is_reversed else found.links
        take_list(run, found)
    if entry := holdings.find(visit.url):
        entry.next_url = visit.page.next
        holdings.touch(entry)
    if visit.page.next and not holdings.find(visit.page.next):
        yield from _walk_on(run, visit.page.next)


def _taken_down(visit: FetchedPage | PageFailure, url: str) -> PageFailure | None:
    if isinstance(visit, PageFailure):
        return visit if visit.kind == "gone" else None
    if page_key(visit.url) != page_key(url) and (is_above(visit.url, url) or visit.page.kind != "chapter"):
        return PageFailure("gone", f"The site redirects it to {visit.url}.")
    return None


def _last_living(run: Run, gone_url: str, gone: PageFailure) -> Step[FetchedPage | PageFailure]:
    """The latest chapter that the site still has, now that the chain's end is gone. New ones will follow that."""
    stored = [entry for entry in run.holdings.entries if entry.state == "stored" and not has_no_address(entry)]
    low, high = 0, len(stored) - (bool(stored) and stored[-1].key == page_key(gone_url))
    living: FetchedPage | PageFailure = gone
    stride = 1
    while low < high:
        # Ever longer strides back to a page that answers, and then by halves.
        at = (low + high) // 2 if isinstance(living, FetchedPage) else max(low, high - stride)
        visit = yield from run.visitor.page(stored[at].url, thorough=run.trail.way == "own")
        if _taken_down(visit, stored[at].url):
            high, stride = at, stride * 2
        elif isinstance(visit, PageFailure):
            return visit
        else:
            low, living = at + 1, visit
    for entry in stored[high:] if isinstance(living, FetchedPage) else ():
        run.intake.fail(entry, gone)
    return living


def _knock(run: Run, tail: WatchedPage) -> Step[None]:
    """Some sites link to the next chapter before it exists, so an unchanged page may lead somewhere now."""
    if tail.next_url and run.trail.way != "thread" and not run.holdings.find(tail.next_url):
        yield from _walk_on(run, tail.next_url)


def _walk_on(run: Run, url: str) -> Step[None]:
    if known := run.holdings.entries:
        walker = Walker(run, list(known))
        yield from walker.walk(known[-1], url, backwards=False)
        walker.report()
