"""A serial in a forum thread: its pages are read in turn, and each of the starter's story posts is a chapter."""

from dataclasses import dataclass, field

from serialist.core.discovery.events import SearchError, Want
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.state import SearchState
from serialist.model.doubts import Doubt
from serialist.model.urls import page_key


def first_page(state: SearchState, sight: Sight) -> Want | Sight:
    seen = {sight.key}
    while sight.outline and (url := sight.outline.first or sight.outline.previous) and page_key(url) not in seen:
        seen.add(page_key(url))
        if len(seen) > state.options.most_pages:
            break
        if not (earlier := state.evidence.at(url)):
            return Want(url, "look", in_full=True)
        if earlier.failure:
            raise SearchError(f"The thread's earlier page {url} could not be read. {earlier.reason}")
        if not (earlier.outline and earlier.outline.is_thread):
            break
        sight = earlier
    return sight


@dataclass(slots=True)
class ThreadReading:
    """Reads a thread from one page to its end, and gathers the doubts."""

    state: SearchState
    first: Want
    last: Sight | None = None
    doubts: list[Doubt] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)

    def after(self, sight: Sight) -> Want | None:
        """The page to read after this one."""
        self._seen.add(sight.key)
        if sight.failure and self.last is None:
            raise SearchError(sight.reason)
        if sight.failure or not (sight.outline and sight.outline.is_thread):
            if sight.failure != "gone":
                message = f"This page of the thread could not be read. {sight.reason or 'It shows no posts.'}"
                self.doubts.append(Doubt("list_page", sight.url, message, bool(sight.failure)))
            return None
        self.last, known = sight, {doubt.code for doubt in self.doubts}
        self.doubts += [each for each in sight.outline.doubts if each.code not in known and each.code[:5] != "next_"]
        if not sight.next or page_key(sight.next) in self._seen:
            return None
        if len(self._seen) >= (most := self.state.options.most_pages):
            message = f"The thread goes on, and stops here at the limit of {most:,} pages."
            self.doubts.append(Doubt("limit", sight.next, message, True))
            return None
        return Want(sight.next, "posts")
