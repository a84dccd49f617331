"""The search for a work's chapters: every transition, and no I/O.

The search holds *evidence* about pages, which only grows. From it comes a *plan*: the likeliest list, checked and
extended by the chapters' own links. An *audit* then asks the plan for proof of its start, its end and no holes. What it
can't prove is a doubt, which first calls for more evidence, and is reported only if that settles nothing.

The caller works in rounds. It asks for `wants()`, fetches those in any order, and gives each outcome to `observe()`,
which may answer with a text to keep and one more page to fetch, so that a walk along links needs no new round. Texts
are kept provisionally: only the last plan says which of them belong.

`get` begins at SEED and `update` at WATCH. `_PHASES` has the rest.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import assert_never

from serialist.core.discovery import forum, list_choice, next_evidence
from serialist.core.discovery.addresses import parents
from serialist.core.discovery.audit import Finding, audit
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.events import (
    DownloadOptions,
    Failed,
    KnownChapter,
    Observation,
    Read,
    Recalled,
    SearchError,
    Take,
    Unchanged,
    Want,
)
from serialist.core.discovery.fetch_order import FetchOrder
from serialist.core.discovery.lists import ChapterList
from serialist.core.discovery.plan import Plan, make_plan
from serialist.core.discovery.recheck import next_checkpoint
from serialist.core.discovery.recheck.change_check import ChangeCheck, why_for
from serialist.core.discovery.seed import find_seed
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.text_audit import chapter_doubts, text_doubts
from serialist.core.discovery.walks import Walk
from serialist.model.choice import Choice
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import names_chapter
from serialist.model.urls import is_above, page_key

NO_STORY = "No story was found on the page. `serialist override` can say where it is."
_LIST_IS_FRESH = 3600
_SHORTEST_STORY = 300


class Phase(Enum):
    WATCH = auto()
    SEED = auto()
    THREAD = auto()
    LISTS = auto()
    FILL = auto()
    CLOSE_ENDS = auto()
    AUDIT = auto()
    DONE = auto()


_PHASES = {
    # Has a known work changed? If the pages that led to its chapters are lost, it is found afresh.
    Phase.WATCH: {Phase.DONE, Phase.LISTS, Phase.SEED, Phase.THREAD},
    # From the given page to one chapter.
    Phase.SEED: {Phase.LISTS, Phase.THREAD, Phase.SEED},
    Phase.THREAD: {Phase.DONE},
    # Read the places where a list may be, and choose among them.
    Phase.LISTS: {Phase.FILL, Phase.SEED},
    # Fetch the plan's chapters. Every later round begins at LISTS again, since each chapter tests the list.
    Phase.FILL: {Phase.CLOSE_ENDS},
    # Walk the links that lead out of the plan.
    Phase.CLOSE_ENDS: {Phase.AUDIT},
    # Name what is unproven, or fetch the evidence that might prove it.
    Phase.AUDIT: {Phase.LISTS, Phase.DONE},
}


class NotASerialError(SearchError):
    """The page led to no other, and is not titled as a chapter."""


class Search:
    def __init__(
        self,
        url: str,
        checkpoint: Checkpoint,
        options: DownloadOptions,
        now: float,
        *,
        title: str = "",
        stored: Callable[[], Sequence[KnownChapter]] | None = None,
        has_work: bool = False,
        has_doubts: bool = False,
    ) -> None:
        """Starts a search. `stored` gives a known work's chapters, and is called only if there is work to do.

        With `has_work` it makes a plan even if the site has not changed.
        """
        self.state = SearchState(checkpoint, options, title, front=checkpoint.front.url if checkpoint.front else None)
        if options.retry_everything:
            checkpoint.chapters = options.chapters
        self.plan: Plan | None = None
        self.doubts: list[Doubt] | None = None
        """None unless the search ran to its audit, so that the work's earlier doubts stand."""
        self.gone: tuple[str, ...] = ()
        self.has_news = False
        """The pages that announce chapters have changed."""
        self.thread: forum.ThreadReading | None = None
        self._url, self._now, self._stored, self._is_new = url, now, stored, stored is None
        is_due = options.retry_everything or not options.background or checkpoint.is_retry_due(now)
        is_retry = has_doubts and is_due
        self._in_full = options.recheck or is_retry or not checkpoint.is_settled
        self._has_work = self._in_full or has_work or options.retry_everything
        self.state.trusts_dead_ends = not (options.recheck or checkpoint.doubted_runs)
        self._fetch_order = FetchOrder(self.state, is_retry)
        self._watch = ChangeCheck(self.state, now, self._in_full, self._recall)
        self._starts, self._lost = [url], ""
        self._asked: set[tuple[str, str, bool]] = set()
        self._walks: dict[str, list[Walk]] = {}
        self._planned: object = None
        self._choice: Choice[ChapterList] = Choice(None, 1.0)
        self.has_seeded = self.has_lost_its_list = self._has_planned = self._has_paused = self._has_rendered = False
        self.phase = Phase.WATCH if checkpoint.way else Phase.SEED

    def wants(self) -> list[Want] | None:
        """The next round's pages, or None when it is over. An empty round lets the archive catch up: one
        comes after the first plan, and one before each audit.
        """
        handlers = {
            Phase.WATCH: self._look_for_news,
            Phase.SEED: self._find_seed,
            Phase.THREAD: self._read_thread,
            Phase.LISTS: self._read_lists,
            Phase.FILL: self._fill,
            Phase.CLOSE_ENDS: self._close_ends,
            Phase.AUDIT: self._audit,
        }
        if self.phase in (Phase.FILL, Phase.CLOSE_ENDS, Phase.AUDIT):
            self.phase = Phase.LISTS
        while self.phase is not Phase.DONE:
            outcome = handlers[self.phase]()
            if not isinstance(outcome, Phase):
                self._has_paused = not outcome and self.phase is Phase.AUDIT
                return outcome
            assert outcome in _PHASES[self.phase], (self.phase, outcome)
            self.phase = outcome
        return None

    def observe(self, seen: Observation) -> tuple[Take | Failed | None, Want | None]:
        """Adds an outcome to the evidence. Returns what the archive should note of it, and a page to fetch next."""
        evidence, want = self.state.evidence, seen.want
        seen = self._as_chapter(seen) if isinstance(seen, Read) and want.why == "story" else seen
        waiting = self._walks.pop(page_key(want.url), []) if want.why == "story" else []
        evidence.rendered |= {evidence.key(want.url)} if want.render else set()
        match seen:
            case Unchanged():
                evidence.unchanged.add(page_key(want.url))
                return None, None
            case Recalled():
                evidence.recall([seen.chapter])
                return None, next(filter(None, [self._go_on(walk) for walk in waiting]), None)
            case Failed():
                sight = evidence.add_failure(seen)
            case Read():
                sight = evidence.add_page(seen)
            case _:
                assert_never(seen)
        if want.why == "posts" and self.thread:
            return Take(sight.url) if isinstance(seen, Read) else None, self.thread.after(sight)
        if want.why != "story" or self.plan is None:
            return None, None
        beside = waiting[0].beside.url if waiting else None
        onward = [each for walk in waiting if (each := self._go_on(walk))]
        book = self.plan.ground.book.by_key
        if isinstance(seen, Failed):
            return seen, next(iter(onward), None)
        is_redirected = page_key(want.url) != sight.key and sight.key in book and page_key(want.url) in book
        take = None
        is_wanted = want.again or (sight.key not in evidence.held and not is_redirected)
        if is_wanted and (sight.key in book or page_key(want.url) in book):
            evidence.held.add(sight.key)
            take = Take(sight.url if waiting else want.url, beside, bool(waiting) and waiting[0].before)
        return take, next(iter(onward), None)

    def join(self, earlier: Checkpoint, chapters: Sequence[KnownChapter]) -> None:
        """Takes over the chapters and doubts of a work that the library may have had under another address."""
        checkpoint = self.state.checkpoint
        checkpoint.text_doubts, checkpoint.notices = earlier.text_doubts, earlier.notices
        if chapters:
            self._is_new = False
            self.state.evidence.recall(chapters)

    def compare(self, urls: Iterable[str]) -> list[Want]:
        """The requests for stored chapters that the archive needs to see again."""
        known = [each for url in urls if (each := self.state.evidence.known.get(page_key(url)))]
        return self._unasked(Want(each.url, "story", since=each.watched, again=True) for each in known)

    def is_chapter(self, url: str) -> bool:
        """Whether a page is a chapter in its own right, so that it is no other's later page."""
        return self.plan is not None and page_key(url) in self.plan.ground.book.by_key

    def _look_for_news(self) -> list[Want] | Phase:
        state, checkpoint = self.state, self.state.checkpoint
        if (
            state.options.retry_everything
            and state.options.contents_url
            and not self._follows(state.options.contents_url)
        ):
            return self._start_again("")
        if checkpoint.way == "thread":
            is_resumed = checkpoint.tail is not None and not state.options.recheck
            tail = checkpoint.tail if is_resumed else None
            want = Want(tail.url if tail else self._url, "posts", since=None if self._in_full else tail)
            self.thread = forum.ThreadReading(state, want, doubts=list(checkpoint.text_doubts if tail else ()))
            return Phase.THREAD
        if state.options.is_shared and abs(self._now - checkpoint.listed_at) < _LIST_IS_FRESH:
            self._recall()
            return Phase.LISTS
        news = self._watch.look()
        if isinstance(news, Want):
            return [news]
        self.has_news = news.is_real or (news.chain_has_changed and not self._in_full)
        if not (news.list_has_changed or news.chain_has_changed or news.lost or self._has_work):
            return Phase.DONE
        self._recall()
        self.gone = news.gone
        for url in news.gone:
            state.evidence.note_removal(url)
        if news.lost:
            return self._start_again(news.lost)
        if checkpoint.list_pages and (news.list_has_changed or checkpoint.doubted_runs):
            state.followed = checkpoint.list_pages[0].url
            state.places[state.followed] = checkpoint.way or "contents"
        return Phase.LISTS

    def _follows(self, url: str) -> bool:
        return any(page_key(page.url) == page_key(url) for page in self.state.checkpoint.list_pages)

    def _start_again(self, why: str) -> Phase:
        """Finds the work afresh from its latest chapters, or else from its own address."""
        self._recall()
        stored = [each.url for each in self.state.confirmed() if each.text and not each.is_removed]
        self._starts = list(dict.fromkeys([*stored[:-3:-1], self._url] if why else [self._url, *stored[-1:]]))
        self._lost, self.state.followed = why, None
        return Phase.SEED

    def _find_seed(self) -> list[Want] | Phase:
        state = self.state
        if not self.has_seeded and not self._is_new and self._stored:
            self._start_again(self._lost)
        self.has_seeded = True
        try:
            if want := find_seed(state, self._starts[0]):
                return [want]
        except SearchError as error:
            return self._try_next_start(error)
        if (seed := state.seed_sight) and seed.outline and seed.outline.is_thread:
            first = forum.first_page(state, seed)
            if isinstance(first, Want):
                return [first]
            state.seed, self.thread = first.url, forum.ThreadReading(state, Want(first.url, "posts"))
            state.checkpoint.way = "thread"
            return Phase.THREAD
        return Phase.LISTS

    def _try_next_start(self, error: SearchError) -> Phase:
        self._starts.pop(0)
        self._lost = self._lost or str(error)
        if self._starts:
            return Phase.SEED
        if any(each.text for each in self.state.evidence.known.values()):
            raise SearchError(
                f"{self._lost} The stored chapters are safe. If the work has moved, use `serialist move`."
            )
        raise error

    def _read_thread(self) -> list[Want] | Phase:
        assert self.thread is not None
        if wants := self._unasked([self.thread.first]):
            return wants
        if last := self.thread.last:
            self.state.checkpoint.tail, self.doubts = last.watched, self.thread.doubts
            self.state.checkpoint.text_doubts = [
                each for each in self.doubts if each.code not in ("limit", "list_page")
            ]
            self._conclude()
        return Phase.DONE

    def _read_lists(self) -> list[Want] | Phase:
        state = self.state
        while self._planned != (
            version := (state.evidence.version, len(state.places), len(state.leads), len(state.counting))
        ):
            unread = [Want(url, why_for(way), in_full=True) for url, way in state.places.items()]
            lists = list_choice.candidates(state)
            unread += [Want(url, why_for(each.way), in_full=True) for each in lists for url in each.unread]
            if wants := self._unasked(want for want in unread if not state.evidence.is_answered(want.url)):
                return wants
            self._choice = list_choice.choose_list(state, lists)
            if state.followed and self._choice.value is None:
                return self._list_is_lost(state.followed)
            if (
                not state.followed
                and self.has_seeded
                and (place := next_evidence.next_place(state, self._choice.value))
            ):
                state.places[place[0]] = place[1]
            elif wants := self._render_if_stranded():
                return wants
            elif self._has_rendered:
                self._has_rendered = False
                return Phase.SEED
            elif self.has_seeded and (why := self._why_not_this_work()):
                return self._try_next_start(SearchError(why))
            else:
                self.plan, self._planned = make_plan(state, self._choice), version
                next_checkpoint.note_way(state, self.plan)
        return Phase.FILL

    def _render_if_stranded(self) -> list[Want]:
        """Asks for the scripts to be run where neither a list nor a link leads on from the seed."""
        if self.plan or not self.has_seeded or self._choice.value:
            return []
        wants = self._unasked(next_evidence.renderings_of_seed(self.state))
        self._has_rendered |= bool(wants)
        return wants

    def _list_is_lost(self, url: str) -> Phase:
        sight = self.state.evidence.at(url)
        if sight and sight.is_unreachable:
            raise SearchError(sight.reason)
        del self.state.places[url]
        self.has_lost_its_list = True
        if sight is None or sight.failure:
            return self._start_again(sight.reason if sight else f"{url} no longer lists the chapters.")
        if page_key(sight.url) != page_key(url):
            return self._start_again(f"{url} now leads to {sight.url}, which doesn't list the chapters.")
        self.state.checkpoint.empty_list = url
        return self._start_again(f"{url} no longer lists the chapters.")

    def _why_not_this_work(self) -> str | None:
        """Why the page or list that the search has reached can't stand for the work; None if it can."""
        state, found, seed = self.state, self._choice.value, self.state.seed_sight
        if found is None and seed is None:
            return "The page lists no chapters."
        if found is None and seed and seed.failure and not (seed.next or seed.previous):
            return seed.reason
        known = state.confirmed()
        if not (self._lost and any(each.text for each in known)):
            return None
        keys = [state.evidence.key(slot.url) for slot in found.slots] if found else []
        # Without links, nothing but the list can ever announce a chapter, so it must not be given up.
        is_blind = state.checkpoint.list_pages and not (found or any(each.next for each in known))
        is_ours = any(key in state.evidence.known for key in (*keys, seed and seed.key))
        return None if is_ours and not is_blind else self._lost

    def _fill(self) -> list[Want] | Phase:
        assert self.plan is not None
        if self.has_seeded and not self._has_planned:
            self._has_planned = True
            return []
        return self._unasked(self._fetch_order.wants(self.plan)) or Phase.CLOSE_ENDS

    def _close_ends(self) -> list[Want] | Phase:
        assert self.plan is not None
        state, evidence, last = self.state, self.state.evidence, self.plan.slots[-1]
        self._walks.clear()
        if wants := [want for walk in self.plan.walks if walk.end is None and (want := self._go_on(walk))]:
            return wants
        if self.plan.ground.profile.is_comic and not last.is_listed and self.has_seeded and state.front is None:
            # A comic's newest strip is often on its front page alone.
            onward = self.plan.ground.onward(evidence.sights.get(last.key), False)
            state.front = onward if onward and is_above(onward, last.url) else parents(last.url)[-1]
            self._planned = None
        looks = [Want(url, "look", in_full=True) for url in (*state.leads, state.front) if url]
        looks = [want for want in looks if not evidence.is_answered(want.url)]
        # What the library remembers of the chain's end may be out of date.
        tail = evidence.sights.get(last.key)
        is_watched = state.checkpoint.tail is not None and state.checkpoint.is_settled and not self.has_seeded
        is_listed = last.is_listed and state.checkpoint.way != "chain"
        if tail and not tail.is_fresh and not is_listed and not is_watched:
            looks.append(Want(last.url, "links", in_full=True))
        return self._unasked(looks) or Phase.AUDIT

    def _audit(self) -> list[Want] | Phase:
        assert self.plan is not None
        state, plan = self.state, self.plan
        if not self._has_paused or self._planned is None:
            return []
        findings = audit(state, plan)
        is_at_limit = any(each.doubt.code == "limit" for each in findings)
        if not (state.options.is_preview or is_at_limit) or len(plan.slots) == 1:
            if any(each.wants_lists for each in findings) and (wants := self._seed_for_doubts(plan)):
                return wants
            if next_evidence.follow_up(state, plan, findings):
                return Phase.LISTS
            if wants := self._unasked(next_evidence.renderings_for_doubts(state, findings)):
                return wants
            if wants := self._unasked(filter(None, [next_checkpoint.feed_wanted(state, plan)])):
                return wants
        self._refuse_a_lone_page(plan, findings)
        state.checkpoint.text_doubts = chapter_doubts(state, plan)
        self.doubts = [each.doubt for each in findings] + text_doubts(state, plan, state.checkpoint.text_doubts)
        self.doubts = list(dict.fromkeys(self.doubts))
        next_checkpoint.note_ends(state, plan)
        self._conclude()
        return Phase.DONE

    def _seed_for_doubts(self, plan: Plan) -> list[Want]:
        """Asks for a stored chapter in full if there is no seed, since a doubt needs one to find the lists."""
        state, evidence = self.state, self.state.evidence
        stored = [
            slot.url for slot in plan.slots if slot.key in evidence.held and not evidence.sights[slot.key].failure
        ]
        if state.seed or not stored:
            return []
        state.seed, self._planned = stored[len(stored) // 2], None
        return self._unasked([Want(state.seed, "look", in_full=True)])

    def _refuse_a_lone_page(self, plan: Plan, findings: Sequence[Finding]) -> None:
        sight = self.state.evidence.sights.get(plan.slots[0].key)
        is_alone = any(each.doubt.code == "alone" for each in findings)
        page = sight.outline if sight else None
        is_signed = bool(page and page.author and sight and sight.text and sight.text.words >= _SHORTEST_STORY)
        is_story = is_signed or self.state.options.is_listed or (sight and names_chapter(sight.title))
        if is_alone and self._is_new and not is_story:
            raise NotASerialError(
                "This page leads to no other chapter, so it doesn't look like a serial. "
                "If it is a whole story, add --one-page.",
                bad_input=True,
            )

    def _conclude(self) -> None:
        checkpoint = self.state.checkpoint
        checkpoint.is_settled, checkpoint.listed_at, checkpoint.provisional_from = True, 0, None
        checkpoint.tail_checked_at = checkpoint.tail_checked_at or self._now
        checkpoint.note_doubts(bool(self.doubts), self._now)

    def _recall(self) -> None:
        if self._stored:
            stored, self._stored = self._stored, None
            self.state.evidence.recall(stored())

    def _unasked(self, wants: Iterable[Want]) -> list[Want]:
        """The requests not made before, now noted as made. None is made twice, so every search ends."""
        fresh = []
        for want in wants:
            if (mark := (want.why, page_key(want.url), want.again or want.is_walked or want.render)) not in self._asked:
                self._asked.add(mark)
                fresh.append(want)
        return fresh

    def _go_on(self, walk: Walk) -> Want | None:
        if (want := walk.advance()) is None:
            return None
        self._walks.setdefault(page_key(want.url), []).append(walk)
        return next(iter(self._unasked([want])), None)

    def _as_chapter(self, read: Read) -> Read | Failed:
        """The read, or a failure if it has no story or was redirected to the contents, home or another chapter."""
        want, page, evidence = read.want, read.page, self.state.evidence
        asked, landed = evidence.key(want.url), evidence.key(page.url)
        if asked != landed and not want.is_walked:
            is_another = asked in evidence.held and landed in evidence.known
            is_list = self.plan is not None and landed in self.plan.ground.list_keys
            if is_another or is_list or is_above(page.url, want.url) or page.kind == "other":
                return Failed(want, "gone", f"The site redirects it to {page.url}.")
        if not (page.kind == "chapter" or page.html or page.chapters):
            return Failed(want, "gone" if asked in evidence.held else "unreadable", NO_STORY, page)
        return read
