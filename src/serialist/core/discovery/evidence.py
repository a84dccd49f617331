"""All that has been seen of a site. It holds no text, so it stays small however long the book is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import Failed, FailureKind, KnownChapter, Read, TextFacts, Want
from serialist.model.pages import Link, Page, PageKind
from serialist.model.urls import page_key


@dataclass(slots=True)
class Sight:
    """What is known of one page."""

    url: str
    key: str
    title: str = ""
    kind: PageKind = "chapter"
    failure: FailureKind | None = None
    reason: str = ""
    next: str | None = None
    previous: str | None = None
    published: float | None = None
    work_title: str | None = None
    """Only from a full read, since the template gives every page the same."""
    categories: frozenset[str] = frozenset()
    by_date: bool = False
    is_comic: bool = False
    fits_template: bool = False
    text: TextFacts | None = None
    outline: Page | None = None
    """The page without its text, if it may be needed for its lists and links."""
    watched: WatchedPage | None = None
    is_fresh: bool = True
    """It was asked for in this run, and not recalled from the library."""
    has_moved: bool = False
    is_unfinished: bool = False
    """It has further pages, which have not been read."""

    @property
    def is_story(self) -> bool:
        return self.failure is None and self.kind == "chapter"

    @property
    def is_unreachable(self) -> bool:
        return self.failure in ("failed", "refused")


class Evidence:
    def __init__(self) -> None:
        self.sights: dict[str, Sight] = {}
        self.known: dict[str, KnownChapter] = {}
        """The library's chapters, in reading order."""
        self.held: set[str] = set()
        """The pages whose text the archive has."""
        self.unchanged: set[str] = set()
        self.rendered: set[str] = set()
        """The pages whose scripts the search has asked to be run."""
        self.same: dict[str, str] = {}
        """Other addresses of a page, by key: redirects, later pages and former names."""
        self.mentions: Counter[str] = Counter()
        """How many of the outlined pages link to each address."""
        self.version = 0
        """Rises with every change."""

    def key(self, url: str) -> str:
        key = page_key(url)
        return self.same.get(key, key)

    def at(self, url: str | None) -> Sight | None:
        return self.sights.get(self.key(url)) if url else None

    def outline(self, url: str | None) -> Page | None:
        return sight.outline if (sight := self.at(url)) and not sight.failure else None

    def is_answered(self, url: str) -> bool:
        """Whether this run has read the page in full, or has failed to."""
        return (sight := self.at(url)) is not None and sight.is_fresh and bool(sight.failure or sight.outline)

    def worth_rendering(self, urls: Iterable[str | None]) -> list[Want]:
        """The requests to run the scripts of those of these pages that have any, and that have not been run."""
        pages = {sight.key: sight for url in urls if (sight := self.at(url)) and sight.is_fresh and not sight.failure}
        able = (
            each for key, each in pages.items() if each.outline and each.outline.may_change and key not in self.rendered
        )
        return [Want(each.url, "look", in_full=True, render=True) for each in able]

    def recall(self, chapters: Iterable[KnownChapter]) -> None:
        """Adds what the library has. What this run has seen stands."""
        self.version += 1
        for chapter in chapters:
            key = chapter.key
            self.known[key] = chapter
            for other in (*chapter.other_keys, *([self.same.pop(key)] if key in self.same else ())):
                self.same[other] = key
                if seen := self.sights.pop(other, None):
                    seen.key = key
                    self.sights[key] = seen
            if (chapter.text is None and not chapter.is_locked) or (chapter.is_removed and not chapter.is_listed):
                continue
            self.held |= {key} if chapter.text else set()
            old = Sight(chapter.url, key, chapter.title, next=chapter.next, previous=chapter.previous, is_fresh=False)
            old.published, old.text, old.watched = chapter.published, chapter.text, chapter.watched
            old.failure = None if chapter.text else "locked"
            self.sights[key] = _refreshed(old, seen) if (seen := self.sights.get(key)) and chapter.text else seen or old

    def note_removal(self, url: str) -> None:
        """Notes that the site has taken a stored chapter down, so that its links are no evidence any more."""
        key = self.key(url)
        self.known[key] = replace(self.known[key], is_removed=True, is_listed=False)
        self.held.discard(key)
        # One that was not asked for is only presumed gone, so a link to it is still worth following.
        if (sight := self.sights.pop(key, None)) and sight.is_fresh:
            self.sights[key] = Sight(url, key, failure="gone", reason="The site has taken it down.")

    def note_rename(self, old_key: str, chapter: KnownChapter) -> None:
        """Notes that a stored chapter has turned up at a new address, whole or not."""
        self.version += 1
        new_key = chapter.key
        self.known = {(new_key if key == old_key else key): each for key, each in self.known.items()}
        self.known[new_key] = chapter
        self.same = {key: new_key if target == old_key else target for key, target in self.same.items()}
        if old_key != new_key:
            self.same[old_key] = new_key
            self.sights.pop(old_key, None)
            self.held.discard(old_key)
        self.same.pop(new_key, None)
        self.held.add(new_key)
        if sight := self.sights.get(new_key):
            sight.title, sight.text = chapter.title, chapter.text

    def note_dropped(self, chapter: KnownChapter) -> None:
        """Notes that a stored chapter has lost its address to another."""
        self.version += 1
        if (former := self.known.get(page_key(chapter.url))) and former.title == chapter.title:
            self.known[former.key] = replace(former, title="")
        self.known[chapter.key] = chapter

    def add_page(self, read: Read) -> Sight:
        self.version += 1
        want, page = read.want, read.page
        asked, key = self.key(want.url), self.key(page.url)
        if asked in self.known and key not in self.known:
            self.same[key], key = asked, asked
        elif asked != key:
            self.same[asked] = key
        for other in map(page_key, read.other_urls):
            if other != key and other not in self.known:
                self.same[other] = key
        sight, earlier = _sight_of(page, key), self.sights.get(key)
        sight.text, sight.watched, sight.has_moved = read.text, read.watched, read.has_moved
        if want.why == "look":
            # Until all of a chapter's pages are read, a link to one of them says nothing of its neighbours.
            sight.next, sight.is_unfinished = (None, True) if page.next_is_part else (sight.next, False)
            sight.previous = None if page.previous_is_part else sight.previous
        if want.in_full or want.why != "story" or page.kind != "chapter" or (want.is_walked and _is_an_end(page)):
            self._outline(sight, page, earlier)
        elif earlier:
            sight.outline, sight.work_title = earlier.outline, earlier.work_title
        if earlier and key in self.held and want.why != "story":
            sight = _refreshed(earlier, sight)
        self.sights[key] = sight
        return sight

    def add_failure(self, failed: Failed) -> Sight:
        self.version += 1
        key = self.key(failed.want.url)
        sight = _sight_of(failed.page, key) if failed.page and failed.kind != "gone" else Sight(failed.want.url, key)
        sight.url, sight.failure, sight.reason = failed.want.url, failed.kind, failed.reason
        if failed.page and failed.want.in_full:
            self._outline(sight, failed.page, None)
        if key in self.held and (earlier := self.sights.get(key)):
            sight = _refreshed(earlier, sight)
        self.sights[key] = sight
        return sight

    def revise(self, url: str, title: str, text: TextFacts, *, is_comic: bool = False) -> None:
        """Notes that a stored page now reads differently, as a chapter, by the site's template."""
        if sight := self.at(url):
            self.version += 1
            sight.title, sight.text, sight.kind = title, text, "chapter"
            sight.is_comic |= is_comic and text.has_images

    def _outline(self, sight: Sight, page: Page, earlier: Sight | None) -> None:
        if earlier and earlier.outline and not page.links:
            sight.outline, sight.work_title = earlier.outline, earlier.work_title
            return
        sight.outline = replace(page, html="", text="", posts=(), reasons=())
        if not (earlier and earlier.outline):
            self.mentions.update({page_key(link.url) for link in page.links})


def keys_of(links: Iterable[Link]) -> frozenset[str]:
    return frozenset(page_key(link.url) for link in links)


def _is_an_end(page: Page) -> bool:
    return not (page.next and page.previous)


def _sight_of(page: Page, key: str) -> Sight:
    return Sight(
        page.url,
        key,
        page.title,
        page.kind,
        next=page.next,
        previous=page.previous,
        published=page.published,
        work_title=None if page.fits_template else page.work_title,
        categories=keys_of(page.categories),
        by_date=page.links_by_date,
        is_comic=page.is_comic,
        fits_template=page.fits_template,
    )


def _refreshed(stored: Sight, seen: Sight) -> Sight:
    """A stored chapter's own text and title, with what a new look says of its links."""
    if seen.failure and not (seen.failure == "locked" and (seen.next or seen.previous)):
        is_gone = seen.failure == "gone"
        seen.next, seen.previous = (None, None) if is_gone else (stored.next, stored.previous)
    elif seen.outline and page_key(seen.outline.url) != page_key(stored.url) and seen.outline.previous_is_part:
        seen.previous = stored.previous
    elif seen.is_unfinished:
        seen.next, seen.is_unfinished = stored.next, False
    seen.url, seen.title, seen.text = stored.url, stored.title, stored.text
    seen.published = seen.published or stored.published
    return seen
