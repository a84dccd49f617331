"""Gives a search's work its row in the library, and its title, author and cover."""

from dataclasses import dataclass, field, replace

from serialist.core.discovery.events import Read
from serialist.core.discovery.search import Search
from serialist.library.catalogue import identity
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import at_url
from serialist.library.works import following, trash
from serialist.model.facts import Facts
from serialist.model.intent import Follow
from serialist.model.pages import Link, Page
from serialist.model.urls import is_above
from serialist.model.works import Work
from serialist.pages.template.work_names import describe_work
from serialist.store import intent, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx

_MOST_SAMPLES = 8
_MOST_OTHERS = 20


@dataclass(slots=True)
class WorkNames:
    search: Search
    cover: str | None = None
    _chapters: dict[str, Page] = field(default_factory=dict)
    _others: dict[str, Page] = field(default_factory=dict)

    def observe(self, read: Read) -> None:
        """Keeps the first few pages that were read in full."""
        page = read.page
        pages, most = (self._chapters, _MOST_SAMPLES) if page.kind == "chapter" else (self._others, _MOST_OTHERS)
        if not page.fits_template and (page.title or page.work_title) and len(pages) < most:
            pages.setdefault(self.search.state.evidence.key(page.url), page)

    def find_work(self, tx: Tx, url: str, work: Work | None, now: float) -> Work:
        """The work that the search has led to, followed and described. It is made if the library has none."""
        state, plan = self.search.state, self.search.plan
        listed = [slot.url for slot in plan.slots if slot.is_listed] if plan else []
        places = [self._contents_url(), state.seed, *listed[len(listed) // 2 :][:1]]
        known = (at_url(tx, place, hidden_too=True) for place in places if place)
        other = next((each for each in known if each and not (work and each.pk == work.pk)), None)
        other = other or (None if work else self._work_around(tx))
        if work and other and not chapters.count(tx, work.pk):
            # It was followed by its address alone, which has led to a work that the library has.
            work = identity.unite(tx, other, work.id)
            regroup(tx, [work.host])
        work, details = work or (other and trash.take_back(tx, other)), self._details()
        follow = work and intent.one(tx, Follow, work.id)
        if work is None or not follow or (state.options.retry_everything and not follow.following):
            home = self._contents_url() or next(iter(listed), state.seed or url)
            work = following.record(tx, work, url=url, home=home, title=str(details["title"]), now=now)
        # A work that has chapters keeps its names until the site is shown to have it still.
        if not chapters.count(tx, work.pk):
            works.change(tx, work.pk, **_over(details, work))
        return works.by_pk(tx, work.pk)

    def _work_around(self, tx: Tx) -> Work | None:
        """The work that has the starting page's neighbours, for a page that is new or under an address of long ago."""
        state = self.search.state
        if (page := state.seed_page) is None or state.is_blog:
            return None
        around = [work for url in (page.previous, page.next) if url and (work := at_url(tx, url))]
        is_between = len(around) == 2 and around[0].pk == around[1].pk
        return next((work for work in around if is_between or work.title == page.work_title), None)

    def rename(self, tx: Tx, work: Work) -> Work:
        """Describes the work again, now that several of its chapters have been read."""
        details = self._details()
        works.change(tx, work.pk, **_over(details, work))
        if (follow := intent.one(tx, Follow, work.id)) and follow.title == work.title != details["title"]:
            intent.put(tx, replace(follow, title=str(details["title"])))
        return works.by_pk(tx, work.pk)

    def refresh(self, tx: Tx, work: Work) -> None:
        """Takes what the work's own page says now, such as that it is complete, if a check has read that page."""
        page = self._others.get(self.search.state.evidence.key(work.contents_url)) if work.contents_url else None
        if page and page.facts:
            facts, summary = page.facts.over(work.facts), page.summary or work.description
            if (facts, summary) != (work.facts, work.description):
                works.change(tx, work.pk, facts=facts.to_json(), description=summary)

    def _contents_url(self) -> str | None:
        search = self.search
        if search.thread:
            return search.state.seed
        found = search.plan.found if search.plan else None
        if found and found.way in ("contents", "archive"):
            return found.watched[0].url
        front = self._front_page()
        return front.url if found and front and front.kind == "contents" else None

    def _front_page(self) -> Page | None:
        """The page that stands for the whole work: its list's, or else one that its chapters lead up to."""
        state, plan = self.search.state, self.search.plan
        found, pages = plan.found if plan else None, self._chapters | self._others
        if found and found.way in ("contents", "archive") and found.page.key in pages:
            return pages[found.page.key]
        book = plan.ground.book.by_key if plan else {}
        for page in filter(None, (pages.get(state.evidence.key(url)) for url in (state.given, *state.places) if url)):
            lists_it = any(state.evidence.key(link.url) in book for link in page.chapters)
            if (lists_it and page.kind == "contents") or (
                state.seed and is_above(page.url, state.seed) and not state.is_blog
            ):
                return page
        return None

    def _details(self) -> dict[str, object]:
        """The work's columns, from the pages that know each best."""
        state, plan = self.search.state, self.search.plan
        found, front = plan.found if plan else None, self._front_page()
        keys = {slot.key for slot in plan.slots if not slot.gap} if plan else self._chapters.keys()
        samples = [page for key, page in self._chapters.items() if key in keys and page is not front][:5]
        samples = samples or [page for page in (state.seed_page,) if page]
        links = [Link(slot.url, slot.label, slot.volume) for slot in found.slots] if found else []
        if not (samples or front):
            front = Page(found.page.url if found else state.seed or "", "contents")
        about = describe_work(samples, front, links, found.category or None if found else None)
        pages, self.cover = [*samples, *filter(None, [front])], about.cover
        values = {
            "title": about.title,
            "author": about.author,
            "description": about.description,
            "facts": about.facts,
            "contents_url": self._contents_url(),
            "language": next((page.language for page in pages if page.language), None),
            "right_to_left": pages[0].right_to_left,
            "is_comic": 2 * sum(page.is_comic for page in samples) > len(samples),
        }
        return {name: value for name, value in values.items() if value is not None}


def _over(details: dict[str, object], work: Work) -> dict[str, object]:
    facts = details.get("facts")
    return details | {"facts": facts.over(work.facts).to_json()} if isinstance(facts, Facts) else details
