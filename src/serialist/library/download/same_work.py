"""Shows that a site still has the stored work, and where, before a download changes anything."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_low

from serialist.core.chapters.addresses import Respelling
from serialist.core.chapters.reconcile import alike_by, is_another_chapter, namesakes
from serialist.core.chapters.same_work import (
    MOST_WITNESSES,
    Refusal,
    Signs,
    Testimony,
    Witness,
    matches,
    refusal,
    testimony,
)
from serialist.core.chapters.similarity import FEW_WORDS, bare
from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import Failed, Read, SearchError, Unchanged, Want
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.search import Search
from serialist.library.archive.chapter_saver import STUBBED
from serialist.library.archive.plan_applier import keeps_its_place
from serialist.library.archive.stored_work import has_no_address
from serialist.library.archive.texts import copy_of, text_of
from serialist.library.archive.writer import Writer
from serialist.library.download import moves
from serialist.library.download.moves import Move
from serialist.library.download.page_source import PageSource
from serialist.library.download.positions import Positions
from serialist.library.download.runner import Step
from serialist.model.labels.chapters import chapter_number, split_label
from serialist.model.pages import Link, Page
from serialist.model.urls import host_of, site_of
from serialist.model.works import Work
from serialist.store.archive.saving import StoredChapter

_MOST_TRIED = 8
"""A chapter that the site has deleted is no witness, so the one before it is tried."""
_SAFE = "Nothing was changed, and the stored chapters are safe."
_REFUSALS = {
    Refusal.ANOTHER_STORY: "{host} shows another story in the place of this one. {safe} "
    "If the author has rewritten it, use `serialist update {work} --same-work`.",
    Refusal.STAND_IN: "{host} shows some other page, “{title}”, in the place of the chapters. {safe} "
    "If the work has moved, use `serialist move`.",
    Refusal.UNPROVEN: "Nothing at {host} matches the stored chapters. {safe} If it is the same work, "
    "use `serialist update {work} --same-work`.",
}


@dataclass
class SameWork:
    work: Work
    site: PageSource
    search: Search
    writer: Writer
    unchanged: set[StoredChapter] = field(default_factory=set)
    """The chapters that the site has just said to be as they were."""
    has_new_addresses: bool = False
    """The stored ones are dead, and neither a list nor a pattern leads from them to the new ones."""
    has_shifted: bool = False
    """Addresses count positions, and a chapter's now shows another."""
    _witnesses: list[Witness] = field(default_factory=list)
    _landings: list[str] = field(default_factory=list)
    _trouble: str = ""
    _answers: int = 0
    _dead: int = 0
    _has_stubs: bool = False
    _is_in_disorder: bool = False

    def check(self, plan: Plan) -> Step[Move | None]:
        """Raises `SearchError` unless it is the same work. Returns its move, if it has new addresses."""
        chapters = self.writer.confirmed()
        positions = Positions(self.writer.stored, chapters, plan)
        if self.work.checked_at is None and self._is_listed_as_stored(plan, chapters, positions):
            return None
        for entry, urls in list(islice(self._candidates(plan, chapters, positions), _MOST_TRIED)):
            if self._answers == MOST_WITNESSES:
                break
            for url in urls:
                seen = yield from self._ask(entry, url)
                if isinstance(seen, Unchanged):
                    self.has_shifted |= self._is_in_disorder
                    return None
                if isinstance(seen, Read) and self._is_own(entry):
                    self.has_shifted |= self._is_in_disorder or positions.has_changed(entry, url)
                    move = yield from self._move(plan, entry, seen)
                    is_adrift = url != entry.url and plan.found is None and self.search.has_seeded
                    self.has_new_addresses = is_adrift and move is None and not has_no_address(entry)
                    return move
                if isinstance(seen, Read) and self._is_anothers():
                    self.has_shifted = True
                    return None
                if isinstance(seen, Read) and positions.has_only_links and self._is_displaced(entry, seen.page):
                    # With no list to say where it has gone, the proof lies further back.
                    self._is_in_disorder = True
                    break
                if not (isinstance(seen, Failed) and seen.kind == "gone"):
                    self._answers += not self._is_in_disorder
                    break
                self._dead += 1
        if chapters:
            self._judge(self._signs(plan, chapters))
            self.has_shifted |= self._is_in_disorder
            is_adrift = plan.found is None and self.search.has_seeded and bool(self._unknown(plan))
            self.has_new_addresses = is_adrift and self._dead > 0 and not self._answers
        return None

    @property
    def last_read(self) -> str | None:
        return self._landings[-1] if self._landings else None

    def check_thread(self, read: Read) -> Move | None:
        """Does what `check` does for a forum thread, by the posts on one of its pages."""
        by_anchor = {entry.key.partition("#")[2]: entry for entry in self.writer.confirmed()}
        for post in [post for post in read.page.posts if post.anchor in by_anchor][-MOST_WITNESSES:]:
            new = copy_of(text_of(post.title, [post], ()))
            self._witnesses.append(Witness(self.writer.stored.copy(by_anchor[post.anchor]), new))
        self._landings.append(read.page.url)
        is_elsewhere = site_of(read.want.url) != site_of(read.page.url)
        # A thread's last page may hold only replies, so its title must do.
        is_ours = not self._witnesses and read.page.is_thread and self._has_our_title(read.page.work_title)
        if by_anchor and not is_ours:
            self._judge(Signs(carries_on=True, is_elsewhere=is_elsewhere))
        return Respelling.between(read.want.url, read.page.url) if is_elsewhere and read.has_moved else None

    def _is_listed_as_stored(self, plan: Plan, chapters: list[StoredChapter], positions: Positions) -> bool:
        """Whether the list alone vouches for an imported book: it has its title, and its chapters' titles in place.

        Where addresses count, a title that is only a number would be in place after a shift too.
        """
        found = plan.found
        if not (found and chapters and self._has_our_title(found.page.work_title)):
            return False
        rows = [Link(slot.url, slot.label) for slot in found.slots]
        pairs, name = dict(alike_by(chapters, rows, bare, bare)), split_label(chapters[-1].title)[1]
        return (
            site_of(found.page.url) == site_of(self.work.url)
            and chapters[-1] in pairs
            and (not positions.rows or (name != "" and chapter_number(name) is None))
            and all(has_no_address(entry) or self.writer.stored.find(row.url) is entry for entry, row in pairs.items())
        )

    def _candidates(
        self, plan: Plan, chapters: list[StoredChapter], positions: Positions
    ) -> Iterator[tuple[StoredChapter, list[str]]]:
        """The newest chapters that the site may still have, each with the addresses to try."""
        rows = positions.rows or self._unknown(plan)
        pairs = namesakes(chapters, rows) if rows else ()
        elsewhere = {entry: link for entry, link in pairs if not positions.is_steady(entry)}
        moved = {entry for entry, link in elsewhere.items() if positions.has_changed(entry, link.url)}
        self.has_shifted = bool(positions.rows and moved)
        # Those that the search has read already cost no request.
        sights = self.search.state.evidence.sights
        at_hand = [entry for entry in chapters if (seen := sights.get(entry.key)) and seen.is_fresh and seen.is_story]
        at_seed = [entry for entry, link in elsewhere.items() if link.url == self.search.state.seed]
        living = [entry for entry in reversed(chapters) if entry.state != "removed"]
        for entry in dict.fromkeys([*at_seed, *reversed(at_hand), *living, *reversed(chapters)]):
            slot = plan.ground.book.by_key.get(entry.key)
            is_dropped = entry.key in plan.lost or has_no_address(entry) or entry.url in self.search.gone
            is_gone = is_dropped or (entry.state == "removed" and not entry.listed and entry not in at_hand)
            urls = [slot.url] if slot and slot.is_listed else [] if is_gone else [entry.url]
            if entry in moved or (positions.is_anothers(entry, slot) and not positions.is_steady(entry)):
                urls = []
            urls += [elsewhere[entry].url] if entry in elsewhere and elsewhere[entry].url not in urls else []
            if urls:
                yield entry, urls

    def _unknown(self, plan: Plan) -> list[Link]:
        """The chapters that the site shows at addresses which the work never had."""
        state, stored = self.search.state, self.writer.stored
        sights = ((slot, state.evidence.sights.get(slot.key)) for slot in plan.slots)
        links = {slot.key: Link(slot.url, slot.label or (seen.title if seen else "")) for slot, seen in sights}
        if (seed := state.seed_sight) and seed.is_story:
            links.setdefault(seed.key, Link(seed.url, seed.title))
        return [link for key, link in links.items() if key not in stored.by_key]

    def _ask(self, entry: StoredChapter, url: str) -> Step[Read | Failed | Unchanged]:
        is_own = url == entry.url
        want = Want(url, "links", since=WatchedPage(url, "", entry.etag, entry.last_modified) if is_own else None)
        if is_own and entry.key in self.search.state.evidence.unchanged:
            return Unchanged(want)
        answer = yield from self.site.answer(want, self.search.is_chapter)
        if isinstance(answer.seen, Unchanged):
            self.unchanged.add(entry)
        elif answer.text and self.writer.is_known_stub(entry, answer.text):
            self._has_stubs = True
            return Failed(want, "locked", STUBBED)
        elif isinstance(answer.seen, Read) and answer.text:
            page = answer.seen.page
            in_place = keeps_its_place(self.writer.stored, entry, page) and page.kind != "contents"
            self._witnesses.append(Witness(self.writer.stored.copy(entry), copy_of(answer.text), in_place))
            self._landings.append(page.url)
        elif isinstance(answer.seen, Failed) and self._is_withheld(entry, answer.seen):
            self._has_stubs = True
        elif isinstance(answer.seen, Failed) and answer.seen.kind in ("failed", "refused"):
            self._trouble = answer.seen.reason
        return answer.seen

    def _is_withheld(self, entry: StoredChapter, failed: Failed) -> bool:
        is_locked = failed.kind == "locked" and failed.page and keeps_its_place(self.writer.stored, entry, failed.page)
        return bool(is_locked) or self.writer.is_stub(failed)

    def _is_own(self, entry: StoredChapter) -> bool:
        last = self._witnesses[-1]
        return matches(last.old, last.new) or self.writer.stored.by_text.get(last.new.digest) is entry

    def _is_anothers(self) -> bool:
        """Whether the page just read has another stored chapter's text, as happens where addresses count positions."""
        new = self._witnesses[-1].new
        owner = self.writer.stored.by_text.get(new.digest)
        return owner is not None and (new.words > FEW_WORDS or new.is_pictures or owner.title == new.title)

    def _is_displaced(self, entry: StoredChapter, page: Page) -> bool:
        """Whether the chapter's address shows another of this work's chapters, if titles can be believed."""
        last, others = self._witnesses[-1], (each for each in self.writer.stored.entries if each is not entry)
        if last.new.title != entry.title and any(each.title == last.new.title for each in others):
            return True
        is_numbered = chapter_number(entry.title) and chapter_number(last.new.title)
        return bool(is_numbered or self._has_our_title(page.work_title)) and is_another_chapter(last.old, last.new)

    def _move(self, plan: Plan, entry: StoredChapter, read: Read) -> Step[Move | None]:
        if has_no_address(entry):
            return None
        if url := moves.hinted(self.writer.stored, plan, entry, moves.landing(read), read.page.previous):
            seen = yield from self._ask(entry, url)
            if isinstance(seen, Read) and self._is_own(entry):
                return moves.borne_out(self.writer.stored, plan, entry, seen, is_hinted=True)
        return moves.borne_out(self.writer.stored, plan, entry, read, is_hinted=False)

    def _signs(self, plan: Plan, chapters: list[StoredChapter]) -> Signs:
        found, evidence = plan.found, self.search.state.evidence
        page: Page | None = found.page.outline if found else self.search.state.seed_page
        self._landings += [page.url] if page else []
        ours = {site_of(url) for url in (self.work.url, *(entry.url for entry in chapters))}
        fresh = [link.title for link in self._unknown(plan)]
        numbers = (chapter_number(fresh[0]), chapter_number(chapters[-1].title)) if fresh else (None, None)
        return Signs(
            list_is_ours=found is not None and any(evidence.key(slot.url) in evidence.held for slot in found.slots),
            list_is_lost=found is None and self.search.has_lost_its_list,
            carries_on=not (fresh or self._dead)
            or self._has_our_title(page.work_title if page else None)
            or bool(numbers[0] and numbers[1] and numbers[0] > numbers[1]),
            is_elsewhere=not ours.issuperset(map(site_of, self._landings)),
        )

    def _has_our_title(self, title: str | None) -> bool:
        return bare(title or "") == bare(self.work.title)

    def _judge(self, signs: Signs) -> None:
        witnesses, checkpoint = self._witnesses, self.search.state.checkpoint
        known = self.search.state.evidence.known.values()
        usual = median_low([each.text.words for each in known if each.text] or [0])
        heard = [testimony(each, witnesses, usual) for each in witnesses]
        why = refusal([*heard, *[Testimony.NOTICE] * self._has_stubs], signs)
        if why is Refusal.UNPROVEN and self._trouble:
            raise SearchError(self._trouble)
        if why and not self.search.state.options.is_same_work:
            host = next((host for host in map(host_of, self._landings) if host != self.work.host), self.work.host)
            title = next((each.new.title for each in witnesses), "")
            raise SearchError(_REFUSALS[why].format(host=host, title=title, work=self.work.id, safe=_SAFE))
        self.writer.saver.expects_rewrites = why is Refusal.ANOTHER_STORY
        # The same page may stand for a new chapter too.
        notices = (Testimony.NOTICE, Testimony.STAND_IN)
        shown = (each.new for each, said in zip(witnesses, heard, strict=True) if said in notices)
        checkpoint.notices += [each.digest for each in shown if not each.is_pictures]
        self.writer.saver.notices = checkpoint.notices
