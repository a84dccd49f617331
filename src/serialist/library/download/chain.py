"""Follows next and previous links to the chapters that no list names."""

from dataclasses import dataclass, replace

from serialist.library.download.kinship import Kin, Scope, continues, extrapolated, is_above, letters, site_of
from serialist.library.download.page_source import FetchedPage, PageFailure
from serialist.library.download.run import Run
from serialist.library.download.runner import Step
from serialist.model.pages import Page
from serialist.model.urls import page_key
from serialist.model.works import Gap
from serialist.pages import chapter_number
from serialist.store.archive import Entry

_MOST_STRANGERS = 100


def follow_links(run: Run) -> Step[None]:
    """Walks from every chapter whose link leads somewhere unknown."""
    entries = [entry for entry in run.holdings.entries if entry.state != "removed" or entry.listed]
    if not entries:
        return
    walker = Walker(run, entries)
    for at, entry in enumerate(entries):
        before, after = entries[at - 1] if at else None, entries[at + 1] if at + 1 < len(entries) else None
        if walker.is_loose(entry.previous_url, entry, before, before.next_url if before else None):
            yield from walker.walk(entry, entry.previous_url, backwards=True)
        if walker.is_loose(entry.next_url, entry, after, after.previous_url if after else None):
            yield from walker.walk(entry, entry.next_url, backwards=False)
    walker.report()


def follow_front(run: Run) -> Step[bool]:
    """Takes a chapter that only the front page shows, by an address that lasts. False if it shows no such chapter."""
    if not (url := run.trail.front) or not run.holdings.entries or (last := run.holdings.entries[-1]).next_url:
        return False
    if not (front := (yield from _neighbour(run, url, last.url))):
        return False
    for own in (front.page.canonical, extrapolated(last.previous_url, last.url)):
        if own and page_key(own) != page_key(url) and (yield from _neighbour(run, own, last.url)):
            yield from Walker(run, list(run.holdings.entries)).walk(last, own, backwards=False)
            return True
    run.gaps.append(Gap(url, "The newest chapter has no address of its own yet. It is fetched once it has."))
    return True


def _neighbour(run: Run, url: str, origin: str, *, backwards: bool = False) -> Step[FetchedPage | None]:
    """The chapter at this address, if its own link leads back to the origin."""
    visit = yield from run.visitor.page(url, thorough=True)
    if isinstance(visit, PageFailure) or visit.page.kind != "chapter":
        return None
    if page_key((visit.page.next if backwards else visit.page.previous) or url) != page_key(origin):
        return None
    run.visitor.keep(visit, url)
    return visit


@dataclass(slots=True)
class _Walk:
    beside: Entry
    backwards: bool
    at_end: bool
    strangers: int = 0
    has_moved: bool = False

    def onward(self, first: Page, last: Page) -> str | None:
        return first.previous if self.backwards else last.next


def _is_first(walk: _Walk) -> bool:
    return (chapter_number(walk.beside.title) or (2,)) <= (1, 1)


class Walker:
    def __init__(self, run: Run, known: list[Entry]) -> None:
        self.run, self.holdings, self.trail = run, run.holdings, run.trail
        self._known = known
        self._dead_ends = set() if run.wishes.recheck else set(run.trail.dead_ends)
        self._room = run.context.settings.max_pages - sum(not entry.listed for entry in known)
        self._left_out: list[str] = []
        self._scope = Scope.of([entry.url for entry in known])
        self._kin = Kin.of([entry.title for entry in known if entry.version] or [known[0].title], run.trail.categories)

    def is_loose(self, url: str | None, entry: Entry, neighbour: Entry | None, back: str | None) -> bool:
        if not url or (neighbour and url == neighbour.url) or self.holdings.find(url):
            return False
        if page_key(url) in self._dead_ends or (neighbour and self.holdings.find(back) is entry):
            return False
        if neighbour is None:
            return True
        if self.trail.by_date:
            # Between two chapters, a blog's neighbouring post is worth a request only where a number is skipped.
            first, second = sorted((entry, neighbour), key=lambda each: each.ordinal)
            is_numbered = bool(chapter_number(first.title) and chapter_number(second.title))
            return is_numbered and not continues(first.title, second.title)
        return True

    def walk(self, start: Entry, url: str | None, *, backwards: bool) -> Step[None]:
        if backwards and self.trail.by_date and start.listed and chapter_number(start.title) in ((0,), (1,)):
            return
        walk = _Walk(start, backwards, at_end=not backwards and start is self._known[-1])
        while url and not self.holdings.find(url) and self._may_lead_on(url, walk):
            self.run.walked.add(page_key(url))
            self._room -= 1
            if self._room < 0:
                bound = self.run.context.settings.max_pages
                reason = f"The links go on, and stop here at the limit of {bound:,} pages. Raise max_pages for more."
                self.run.gaps.append(Gap(url, reason))
                return
            url = yield from self._step(url, walk)
            self.run.report()
        loose_end = walk.beside.previous_url if backwards else walk.beside.next_url
        if loose_end and not self.holdings.find(loose_end):
            self._dead_ends.add(page_key(loose_end))

    def report(self) -> None:
        self.trail.dead_ends = sorted(self._dead_ends)
        if self._left_out:
            titles = "; ".join(self._left_out[:5]) + ("; …" if len(self._left_out) > 5 else "")
            self.run.warnings.append(
                f"Left out {len(self._left_out)} of the blog's posts that have no chapter number: {titles}"
            )

    def _may_lead_on(self, url: str, walk: _Walk) -> bool:
        contents = self.run.work.contents_url
        if (
            page_key(url) in self.run.walked
            or page_key(url) == page_key(contents or "")
            or is_above(url, walk.beside.url)
        ):
            return False
        if site_of(url) != site_of(walk.beside.url):
            if walk.at_end:
                self.run.warnings.append(f"The last next link leads to another site, and was not followed: {url}")
            return False
        return True

    def _leap(self, url: str, trouble: PageFailure, walk: _Walk) -> Step[str | None]:
        """The chapter beyond one that can't be read, where the addresses count."""
        wishes = self.run.wishes
        # Many books end in a dead link, and a routine check has no request to spare for that.
        is_routine_end = trouble.kind == "gone" and not (wishes.is_insistent or wishes.recheck or walk.has_moved)
        is_linked = trouble.page is not None and walk.onward(trouble.page, trouble.page)
        if is_routine_end or is_linked or self.trail.way != "chain" or self.trail.by_date:
            return None
        beyond = extrapolated(walk.beside.url, url)
        if not beyond or self.holdings.find(beyond) or (trouble.kind == "gone" and walk.backwards and _is_first(walk)):
            return None
        return beyond if (yield from _neighbour(self.run, beyond, url, backwards=walk.backwards)) else None

    def _step(self, url: str, walk: _Walk) -> Step[str | None]:
        """Takes one page if it belongs, and returns the link onward."""
        visitor, holdings = self.run.visitor, self.holdings
        is_near = self._scope.holds(url)
        is_shared = self.run.context.shared
        visit = yield from visitor.page(url, thorough=not is_near, reusable=is_shared)
        if is_shared and isinstance(visit, FetchedPage) and not visit.page.next:
            # Another tenant's copy may date from when this was the last chapter.
            visit = yield from visitor.page(url, thorough=not is_near)
        if isinstance(visit, FetchedPage) and walk.backwards:
            visit = yield from visitor.first_part(visit, holdings.by_key)
            url = visit.url if isinstance(visit, FetchedPage) else url
        if isinstance(visit, PageFailure):
            if beyond := (yield from self._leap(url, visit, walk)):
                self._add_missing(url, visit, walk)
                return beyond
            return self._note_gap(url, visit, walk, replace(self._scope, query=frozenset()).holds(url))
        if known := holdings.find(visit.url):
            holdings.alias(url, known)
            return None
        if is_above(visit.url, walk.beside.url) or not self._is_story(visit.page, walk, is_near):
            return None
        if (
            self.trail.by_date
            and visit.page.links_by_date
            and not self._kin.admits(visit.page.title, visit.page.categories)
        ):
            return self._pass_over(visit, walk)
        visits = yield from visitor.parts(visit, holdings.by_key.__contains__)
        if isinstance(visits, PageFailure):
            return self._note_gap(url, visits, walk, is_near=True)
        text = self.run.intake.text(visits, "")
        twin = holdings.by_text.get(text.text_digest)
        if twin and twin not in self.run.intake.vanished and self._is_mirror(visits[-1].page, twin, walk):
            return None
        entry = self._add(visit.url, text.title, walk)
        holdings.alias(url, entry)
        walk.beside, walk.strangers = self.run.intake.take_pages(entry, visits, text), 0
        if walk.at_end:
            self.trail.tail, self.trail.outruns_list = visits[-1].watched(), True
        if not is_near:
            self._scope = Scope.of([self._known[0].url, self._known[-1].url, visit.url])
        elif len(holdings.entries) == 2:
            # One address alone can't tell which of its query values name the work.
            self._scope = replace(self._scope, query=Scope.of([each.url for each in holdings.entries]).query)
        walk.has_moved = True
        return walk.onward(visit.page, visits[-1].page)

    def _is_mirror(self, page: Page, twin: Entry, walk: _Walk) -> bool:
        """For a page with a known chapter's text: it is that chapter at another address, not a repeat in the book."""
        return twin is walk.beside or not page.next or page_key(page.next) == page_key(twin.next_url or page.next)

    def _is_story(self, page: Page, walk: _Walk, is_near: bool) -> bool:
        if page.kind != "chapter":
            # A book's part may open with a page that only lists its sections.
            held = sum(self.holdings.find(link.url) is not None for link in page.chapters)
            is_front = 2 * held >= len(self.holdings.entries) and not (walk.backwards and page.previous)
            return is_near and not is_front and bool(page.next and page.previous and (page.html or page.chapters))
        earlier, later = (page.title, walk.beside.title) if walk.backwards else (walk.beside.title, page.title)
        if is_near or continues(earlier, later):
            return True
        names = {letters(name) for name in (page.work_title, self.run.work.title) if name}
        links_back = self.holdings.find(page.next if walk.backwards else page.previous) is walk.beside
        if links_back and replace(self._scope, query=frozenset()).holds(page.url):
            return True
        return self.trail.by_date or (len(names) == 1 and (links_back or self.trail.way == "chain"))

    def _pass_over(self, visit: FetchedPage, walk: _Walk) -> str | None:
        walk.strangers += 1
        if not self._kin.disowns(visit.page.title, visit.page.categories):
            self._left_out.append(visit.page.title)
        if walk.at_end:
            self.trail.tail = visit.watched()
        return walk.onward(visit.page, visit.page) if walk.strangers < _MOST_STRANGERS else None

    def _note_gap(self, url: str, trouble: PageFailure, walk: _Walk, is_near: bool) -> str | None:
        is_soft_end = trouble.page is not None and trouble.page.obstacle == "error_page" and self.trail.way != "chain"
        if trouble.kind in ("gone", "unreadable") or is_soft_end or not (is_near or trouble.kind == "failed"):
            is_promised = (
                walk.backwards and not walk.beside.listed and (chapter_number(walk.beside.title) or (0,)) > (1, 1)
            )
            if not (is_promised and is_near):
                return None
            trouble = replace(trouble, reason=f"{trouble.reason} Chapters before it may be missing too.")
        elif trouble.kind != "locked" and (walk.at_end or (walk.backwards and walk.beside is self.holdings.entries[0])):
            side = "before" if walk.backwards else "after"
            trouble = replace(trouble, reason=f"{trouble.reason} Chapters {side} it may be missing too.")
        entry = self._add_missing(url, trouble, walk)
        return entry.previous_url if walk.backwards else entry.next_url

    def _add_missing(self, url: str, trouble: PageFailure, walk: _Walk) -> Entry:
        entry = self._add(url, trouble.page.title if trouble.page and trouble.kind == "locked" else "", walk)
        self.run.intake.fail(entry, trouble)
        walk.beside = entry
        self.trail.outruns_list |= walk.at_end
        return entry

    def _add(self, url: str, title: str, walk: _Walk) -> Entry:
        entry = self.holdings.create(url, title or url)
        entry.volume = walk.beside.volume
        beside = self.holdings.entries[-1] if walk.at_end else walk.beside
        self.holdings.insert(entry, beside, before=walk.backwards)
        return entry
