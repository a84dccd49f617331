"""Tells whether a known work has changed: one or two conditional requests while it has not."""

from collections.abc import Callable
from dataclasses import dataclass

from serialist.core.discovery.checkpoint import WatchedPage, Way
from serialist.core.discovery.events import SearchError, Want, Why
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.lists import digest_of, watching
from serialist.core.discovery.state import SearchState
from serialist.model.ids import id_from
from serialist.model.urls import counts_by_one, is_above, page_key

_TAIL_PATIENCE = 7 * 86_400


@dataclass(slots=True)
class News:
    list_has_changed: bool = False
    chain_has_changed: bool = False
    is_real: bool = False
    """A page differs from what it was, and was not merely read in full."""
    lost: str | None = None
    """Why the pages that led to the chapters no longer do."""
    gone: tuple[str, ...] = ()
    """The chapters at the chain's end that the site has taken down."""


def why_for(way: Way | None) -> Why:
    return way if way in ("feed", "sitemap") else "look"


def links_digest(sight: Sight) -> str:
    """A digest of a chapter's links and its own list. Where addresses count, one of its title follows a space."""
    lists = [each for each in sight.outline.listings if not each.is_panel] if sight.outline else []
    links = id_from(sight.next or "", sight.previous or "", *map(digest_of, lists[:1]))
    # If one chapter is deleted there and another is posted, the last address has the links that it had.
    is_counted = sight.previous and counts_by_one([sight.previous, sight.url])
    return f"{links} {id_from(sight.title)}" if is_counted and sight.title else links


def _has_changed(sight: Sight, page: WatchedPage) -> bool:
    return any(new != old for new, old in zip(links_digest(sight).split(), page.digest.split(" "), strict=False))


def is_taken_down(sight: Sight, url: str) -> bool:
    is_elsewhere = sight.outline is not None and page_key(sight.outline.url) != page_key(url)
    landed = sight.outline.url if sight.outline else url
    return sight.failure == "gone" or (is_elsewhere and (is_above(landed, url) or sight.kind != "chapter"))


class ChangeCheck:
    def __init__(self, state: SearchState, now: float, in_full: bool, recall: Callable[[], None]) -> None:
        self._state, self._now, self._in_full, self._recall = state, now, in_full, recall
        checkpoint = state.checkpoint
        # A list that the author stops keeping would otherwise hide every later chapter.
        is_overdue = abs(now - checkpoint.tail_checked_at) > _TAIL_PATIENCE and len(checkpoint.list_pages) == 1
        self._looks_at_tail = not checkpoint.list_pages or checkpoint.outruns_list or is_overdue

    def look(self) -> Want | News:
        """The next page to ask for, or what they have shown."""
        news = News()
        if want := self._list(news) or (self._looks_at_tail and (self._chain(news) or self._front(news))):
            return want
        if self._looks_at_tail:
            self._state.checkpoint.tail_checked_at = self._now
        return news

    def _ask(self, page: WatchedPage, why: Why, *, in_full: bool = True) -> Want | Sight | None:
        """The request for a watched page, or what this run has seen of it; None if it has not changed."""
        evidence = self._state.evidence
        if page_key(page.url) in evidence.unchanged:
            return None
        if (sight := evidence.at(page.url)) and sight.is_fresh:
            return sight
        return Want(page.url, why, since=None if self._in_full else page, in_full=in_full)

    def _list(self, news: News) -> Want | None:
        checkpoint = self._state.checkpoint
        pages = checkpoint.list_pages
        # Two requests in all: where the chain's end needs one, the list's last page gets the other.
        for page in pages[:1] if self._in_full else pages[-1:] if checkpoint.outruns_list else pages:
            seen = self._ask(page, why_for(checkpoint.way))
            if isinstance(seen, Want):
                return seen
            if seen and seen.is_unreachable:
                raise SearchError(seen.reason)
            news.is_real |= seen is not None and not _is_as_before(seen, page)
            if seen and (self._in_full or news.is_real):
                news.list_has_changed = True
                break
        return None

    def _chain(self, news: News) -> Want | None:
        state, checkpoint = self._state, self._state.checkpoint
        if checkpoint.feed and not self._in_full:
            seen = self._ask(checkpoint.feed, "feed")
            if isinstance(seen, Want) or seen is None or _is_as_before(seen, checkpoint.feed):
                return seen if isinstance(seen, Want) else None
        if (tail := checkpoint.tail) is None:
            self._recall()
            stored = [each for each in state.confirmed() if each.text and not each.is_removed]
            if not stored:
                news.lost = None if checkpoint.list_pages else "No chapter of it is stored."
                return None
            tail = WatchedPage(stored[-1].url)
        seen = self._ask(tail, "links", in_full=checkpoint.way == "own")
        if isinstance(seen, Want):
            return seen
        if seen and seen.is_unreachable:
            raise SearchError(seen.reason)
        if seen and is_taken_down(seen, tail.url):
            news.chain_has_changed = news.is_real = True
            return None if checkpoint.list_pages else self._last_living(news, tail.url, seen)
        if seen and seen.failure:
            news.lost = None if checkpoint.list_pages or seen.failure == "locked" else seen.reason
            # A chapter that was stored and is now locked still has its links.
            if seen.failure == "locked" and (seen.next or seen.previous) and _has_changed(seen, tail):
                news.chain_has_changed = news.is_real = True
        elif seen and (seen.has_moved or _has_changed(seen, tail) or self._in_full):
            news.is_real |= seen.has_moved or _has_changed(seen, tail)
            news.chain_has_changed, state.seed = True, seen.url if checkpoint.way == "own" else None
            return None
        elif seen and seen.watched:
            tail.etag, tail.last_modified = seen.watched.etag, seen.watched.last_modified
        # Some sites link to the next chapter before it exists, so an unchanged page may lead somewhere now.
        if tail.next_url and (onward := state.evidence.at(tail.next_url)) is None:
            return Want(tail.next_url, "look", in_full=True)
        news.chain_has_changed |= bool(tail.next_url and onward and onward.failure != "gone")
        return None

    def _last_living(self, news: News, gone_url: str, gone: Sight) -> Want | None:
        """Finds the latest chapter that the site still has: ever longer strides back, and then by halves."""
        state = self._state
        self._recall()
        stored = [each for each in state.confirmed() if each.text and not each.is_removed]
        low, high = 0, len(stored) - (bool(stored) and stored[-1].key == state.evidence.key(gone_url))
        stride, is_alive = 1, False
        while low < high:
            at = (low + high) // 2 if is_alive else max(low, high - stride)
            sight = state.evidence.at(url := stored[at].url)
            if sight is None or not sight.is_fresh:
                return Want(url, "links", in_full=state.checkpoint.way == "own")
            if is_taken_down(sight, url):
                high, stride = at, stride * 2
            elif sight.is_unreachable:
                raise SearchError(sight.reason)
            else:
                low, is_alive = at + 1, True
                state.seed = url if state.checkpoint.way == "own" else None
        if is_alive:
            news.gone = tuple(each.url for each in stored[high:])
        else:
            news.lost = gone.reason or f"The site redirects {gone_url} elsewhere."
        return None

    def _front(self, news: News) -> Want | None:
        if (front := self._state.checkpoint.front) is None:
            return None
        seen = self._ask(front, "look")
        if isinstance(seen, Want):
            return seen
        if seen and seen.is_story and _has_changed(seen, front):
            news.chain_has_changed = news.is_real = True
        return None


def _is_as_before(sight: Sight, page: WatchedPage) -> bool:
    """Whether a page that came again lists the same chapters. If so, its new validators are kept."""
    listings = sight.outline.listings if sight.outline and not (sight.failure or sight.has_moved) else ()
    same = next((watching(sight, each) for each in listings if digest_of(each) == page.digest), None)
    if same:
        page.etag, page.last_modified = same.etag, same.last_modified
    return same is not None
