"""Fetches the chapters that are known but not stored, or all of them to compare."""

from collections.abc import Iterator

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.library.archive import shifting
from serialist.library.archive.matching import has_no_address
from serialist.library.archive.stored_work import BATCH
from serialist.library.download.kinship import Scope, is_above
from serialist.library.download.page_source import FetchedPage, PageFailure
from serialist.library.download.run import Run
from serialist.library.download.runner import Step, Together
from serialist.model.pages import Page
from serialist.model.urls import page_key
from serialist.model.works import NOT_FETCHED
from serialist.store.archive import Entry

_LOCKED_TRIES = 2
_BACKGROUND_RETRIES = 10
_MOST_NESTING = 3
_NO_STORY = "No story was found on the page. `serialist override` can say where it is."


def fill(run: Run) -> Step[None]:
    tried: set[Entry] = set()
    for _ in range(_MOST_NESTING):
        if not (wanted := [entry for entry in _wanted(run) if entry not in tried]):
            return
        tried.update(wanted)
        strays: list[shifting.Stray] = []
        width = max(BATCH, run.context.settings.max_window)
        yield Together(_fetches(run, wanted, strays), width)
        # A new address with an old chapter's text: that chapter's own page tells whether all must be looked at.
        for suspects in ([each.owner for each in strays if each.owner], run.holdings.entries) if strays else ():
            unseen = [e for e in dict.fromkeys(suspects) if e not in tried and e.state == "stored"]
            tried.update(unseen)
            yield Together((fetch_chapter(run, e, strays) for e in unseen if not has_no_address(e)), width)
            if not shifting.has_shifted(strays):
                break
        shifting.settle(run.intake, strays)
        if strays:
            tried.update(entry for entry in run.holdings.entries if entry.version)
            last = run.holdings.entries[-1]
            ends = (each.visits[-1].watched() for each in strays if run.holdings.find(each.visits[0].url) is last)
            run.trail.tail = next(ends, run.trail.tail)


def _wanted(run: Run) -> list[Entry]:
    entries = run.holdings.entries
    if run.wishes.is_preview:
        entries = list(dict.fromkeys([*entries[:1], *entries[-1:]]))
    if run.wishes.recheck:
        return [entry for entry in entries if (entry.state != "removed" or entry.listed) and not has_no_address(entry)]
    return [entry for entry in entries if entry.version is None]


def _fetches(run: Run, wanted: list[Entry], strays: list[shifting.Stray]) -> Iterator[Step[None]]:
    """Paid chapters come free in order, so a routine check stops at the first ones that are still locked."""
    is_routine = not (run.wishes.is_insistent or run.wishes.recheck)
    retries = 0
    run.report(0, len(wanted)) if run.wishes.recheck else run.report()
    if is_routine:
        yield _try_locked(run, [entry for entry in wanted if entry.state == "locked"])
        wanted = [entry for entry in wanted if entry.state != "locked"]
    for done, entry in enumerate(wanted):
        retries += entry.reason not in (None, NOT_FETCHED)
        if entry.reason in (None, NOT_FETCHED) or not run.wishes.background or retries <= _BACKGROUND_RETRIES:
            yield fetch_chapter(run, entry, strays)
        run.report(done + 1, len(wanted)) if run.wishes.recheck else run.report()


def _try_locked(run: Run, locked: list[Entry]) -> Step[None]:
    refusals = 0
    for entry in locked:
        yield from fetch_chapter(run, entry)
        refusals = refusals + 1 if entry.version is None else 0
        if refusals >= _LOCKED_TRIES:
            return


def fetch_chapter(run: Run, entry: Entry, strays: list[shifting.Stray] | None = None) -> Step[None]:
    """A text that may be another chapter's goes to `strays`, if that is given, and not into the archive."""
    holdings, visitor = run.holdings, run.visitor
    since = WatchedPage(entry.url, "", entry.etag, entry.last_modified) if entry.version else None
    visit = yield from visitor.page(entry.url, since, reusable=entry.listed and entry.reason == NOT_FETCHED)
    if isinstance(visit, FetchedPage) and page_key(visit.url) != entry.key:
        if (other := holdings.find(visit.url)) not in (None, entry) and other and entry.version is None:
            holdings.drop([entry])
            holdings.alias(entry.url, other)
            return
        visit = _after_redirect(run, entry, visit)
    if isinstance(visit, FetchedPage) and visit.page.kind != "chapter":
        if visit.page.kind == "contents" and entry.version is None and _open_section(run, entry, visit.page):
            return
        if not (visit.page.html or visit.page.chapters):
            visit = PageFailure("gone" if entry.version else "unreadable", _NO_STORY)

    def is_another(key: str) -> bool:
        other = holdings.by_key.get(key)
        return other is not None and other is not entry and other.key == key

    visits = visit if isinstance(visit, PageFailure) else (yield from visitor.parts(visit, is_another))
    if not isinstance(visits, PageFailure):
        text = run.intake.text(visits, entry.title)
        if strays is not None and (stray := shifting.stray(run.intake, entry, visits, text)):
            strays.append(stray)
        elif run.intake.take_pages(entry, visits, text) is holdings.entries[-1]:
            run.trail.tail = visits[-1].watched()
    elif visits.kind == "gone" and entry.version is None and not entry.listed and _is_beyond_the_end(run, entry):
        holdings.drop([entry])
    else:
        run.intake.fail(entry, visits)


def _is_beyond_the_end(run: Run, entry: Entry) -> bool:
    return not any(other.version and other.ordinal > entry.ordinal for other in run.holdings.entries)


def _after_redirect(run: Run, entry: Entry, visit: FetchedPage) -> FetchedPage | PageFailure:
    """A chapter that was taken down often sends its readers to the contents, the home page or another chapter."""
    is_elsewhere = run.holdings.find(visit.url) not in (None, entry) or is_above(visit.url, entry.url)
    if is_elsewhere or page_key(visit.url) == page_key(run.work.contents_url or "") or visit.page.kind == "other":
        return PageFailure("gone", f"The site redirects it to {visit.url}.")
    if visit.moved_permanently and not entry.listed:
        run.holdings.readdress(entry, visit.url)
    return visit


def _open_section(run: Run, entry: Entry, page: Page) -> bool:
    """Adds the chapters of a volume's own contents page. True if that page has nothing else to give."""
    holdings = run.holdings
    scope = Scope.of([run.work.contents_url or run.work.url, *(each.url for each in holdings.entries)])
    inner = [link for link in page.chapters if not holdings.find(link.url) and scope.holds(link.url)]
    inner = [link for link in inner if page_key(link.url) != page_key(run.work.contents_url or "")]
    if not inner or 2 * len(inner) < len(page.chapters):
        return False
    added = [holdings.create(link.url, link.title) for link in inner]
    is_bare = not (page.next or page.previous)
    for chapter, link in zip(added, inner, strict=True):
        chapter.volume = link.volume or (entry.title if is_bare else entry.volume)
    at = holdings.entries.index(entry) + 1
    holdings.arrange([*holdings.entries[:at], *added, *holdings.entries[at:]])
    run.trail.outruns_list = True
    if is_bare:
        holdings.drop([entry])
        holdings.alias(entry.url, added[0])
    return is_bare
