"""Tells a page that lists several works from one that lists a work's parts. Several works are never one book."""

from serialist.core.discovery.events import SearchError, Want
from serialist.core.discovery.evidence import Evidence, Sight, keys_of
from serialist.core.discovery.titles import letters, names_volume, number_in, opens
from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import Link, Page, WorkList
from serialist.model.text import counted
from serialist.model.urls import is_above, page_key

MOST_PAGES = 200


class SeveralWorksError(SearchError):
    def __init__(self, works: list[Link], unread: list[str]) -> None:
        super().__init__(
            f"This page lists {counted(len(works), 'work')}, which are no single book. "
            "`serialist get --all` takes each of them. Or give one work's address.",
            bad_input=True,
        )
        self.works = tuple(works)
        self.unread = tuple(unread)
        """Why the list may have more."""


class _Unread(Exception):  # noqa: N818
    """A page is needed before anything can be said."""


def refuse_several_works(evidence: Evidence, first: Sight) -> Want | None:
    """The page that is needed next, or None if this is one work's page. Raises `SeveralWorksError` otherwise."""
    page = first.outline
    assert page is not None
    try:
        if _are_works(evidence, page, _entries(page)):
            raise _whole_list(evidence, first)
    except _Unread as unread:
        return Want(str(unread), "look", in_full=True, from_its_start=True)
    return None


def _entries(page: Page) -> list[Link]:
    if page.works and page.works.links:
        return list(page.works.links)
    listing = page.listings[0] if page.listings and page.kind == "contents" else None
    if listing is None or listing.is_panel or listing.source == "feed":
        return []
    counted_rows = sum(names_chapter(link.title) or names_volume(link.title) for link in listing.links)
    return list(listing.links) if 3 * counted_rows < len(listing.links) else []


def _read(evidence: Evidence, url: str) -> Page | None:
    if not evidence.is_answered(url):
        raise _Unread(url)
    return evidence.outline(url)


def _are_works(evidence: Evidence, page: Page, entries: list[Link]) -> bool:
    said = page.works or WorkList(())
    if len(entries) < 2 and not (entries and said.more):
        return False
    if said.is_sure:
        return True
    keys, opened = keys_of(entries), []
    for link in dict.fromkeys((entries[(len(entries) - 1) // 2], entries[0], entries[-1])):
        entry = _read(evidence, link.url)
        if entry is None or any(url and page_key(url) in keys for url in (entry.next, entry.previous)):
            return False
        if not (_opens_a_work(entry, keys) or ((said.is_owned or said.links) and entry.kind == "chapter")):
            return False
        opened.append(entry)
    return not _is_one_story(evidence, page, opened[0]) and not _is_one_story(evidence, page, opened[-1])


def _opens_a_work(entry: Page, listed: frozenset[str]) -> bool:
    """Whether it has chapters of its own, which count from the first, or says that it is a whole story."""
    if entry.kind == "chapter":
        is_first = names_chapter(entry.title) and opens(number_in(entry.title)) and not entry.previous
        return entry.is_whole_story or (is_first and entry.next is not None)
    own = [link for link in entry.chapters if page_key(link.url) not in listed]
    numbers = [number for link in own if (number := number_in(link.title))]
    return entry.kind == "contents" and 2 * len(own) > len(entry.chapters) and (not numbers or opens(min(numbers)))


def _is_one_story(evidence: Evidence, page: Page, entry: Page) -> bool:
    """Whether the entry's chapters lead on beyond it, or name the whole list as their work."""
    if entry.kind != "contents" or not entry.chapters:
        return False
    own = keys_of(entry.chapters)
    last = _read(evidence, entry.chapters[-1].url)
    if last is None:
        return False
    goes_on = last.next and page_key(last.next) not in own and not is_above(last.next, last.url)
    whole, part, named = (letters(each or "") for each in (page.work_title, entry.title, last.work_title))
    return bool((goes_on and not entry.listings[0].more) or entry.previous or (whole and named == whole != part))


def _whole_list(evidence: Evidence, first: Sight) -> SeveralWorksError:
    pages: dict[str, list[Link]] = {}
    unread, waiting = [], [first.url]
    while waiting:
        if (key := evidence.key(url := waiting.pop(0))) in pages:
            continue
        if len(pages) >= MOST_PAGES:
            unread.append(f"The list goes on, and stops here at {MOST_PAGES} pages.")
            break
        page = _read(evidence, url)
        pages[key] = _entries(page) if page else []
        if page is None or not pages[key]:
            reason = sight.reason if (sight := evidence.at(url)) and sight.failure else "It lists no work."
            unread.append(f"Its page {url} could not be read. {reason}")
            continue
        listed = page.works if page.works and page.works.links else page.listings[0]
        waiting += listed.more
        unread += ["A script loads more of the list."] * listed.goes_on
    works = {page_key(link.url): link for links in pages.values() for link in links}
    return SeveralWorksError(list(works.values()), unread)
