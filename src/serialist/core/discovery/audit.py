"""Audits a plan: a book is "complete" only with evidence for its start, its end and no holes.

Each check yields a finding: a doubt, and the evidence that might settle it. `text_audit.py` checks the texts.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from serialist.core.discovery.book import Slot
from serialist.core.discovery.evidence import Sight, keys_of
from serialist.core.discovery.lists import ChapterList
from serialist.core.discovery.membership import SURE, title_of
from serialist.core.discovery.order import successors
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.strays import usual_length
from serialist.core.discovery.titles import follows, letters, names_volume, number_in, opens, quoted, steps
from serialist.core.discovery.walks import End, Walk
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import LONGEST_PANEL
from serialist.model.text import counted
from serialist.model.urls import is_above

_REGULAR = 0.6
_STRAY_LINKS = 0.03
_LARGEST_LEAP = 500
_JUDGED_HERE = (
    "list_continues",
    "list_goes_on",
    "list_short",
    "list_skips",
    "list_order",
    "list_left_out",
    "list_unfinished",
)
"""A page's doubts about its list that the whole list settles or restates."""
_GIVE_CONTENTS = "If the work has a contents page, give that."


class Finding(Struct, frozen=True):
    doubt: Doubt
    count_from: tuple[tuple[Slot, bool], ...] = ()
    """Where trying the neighbouring addresses might settle it; True is backwards."""
    wants_lists: bool = True
    """Another list might settle it."""


def audit(state: SearchState, plan: Plan) -> list[Finding]:
    book = _Audited(state, plan)
    is_cut_off = any(walk.end is End.DEAD_LINK for walk in plan.walks)
    if len(plan.slots) == 1 and not (book.has_list or book.kept or is_cut_off):
        return list(book.alone())
    checks = (book.start, book.end, book.holes, book.the_list, book.order, book.strangers)
    return [finding for check in checks for finding in check()]


class _Audited:
    def __init__(self, state: SearchState, plan: Plan) -> None:
        self.state, self.plan, self.slots, self.profile = state, plan, plan.slots, plan.ground.profile
        evidence = state.evidence
        self.sights = {slot: evidence.sights.get(slot.key) for slot in plan.slots}
        self.titles = {slot: title_of(slot, sight) for slot, sight in self.sights.items()}
        own = {slot: sight.title if sight and sight.text else self.titles[slot] for slot, sight in self.sights.items()}
        if steps(list(map(number_in, own.values()))) > steps(list(map(number_in, self.titles.values()))):
            self.titles = own
        self.numbers = {slot: number_in(title) for slot, title in self.titles.items()}
        self.numbered = [slot for slot in self.slots if self.numbers[slot]]
        self.kept = [each for each in evidence.known.values() if each.text and each.key not in plan.ground.book.by_key]
        self.kept = [each for each in self.kept if not each.is_provisional]
        self.present = {*self.numbers.values(), *(number_in(each.title) for each in self.kept)}
        self.links = successors(evidence, self.slots)
        self.has_list = any(slot.is_listed for slot in self.slots)
        pairs = len(self.numbered) - 1
        self.is_regular = 2 * len(self.numbered) >= len(self.slots) and (
            steps(list(self.numbers.values())) >= _REGULAR * pairs or (pairs < 3 and self.profile.titles.says_chapter)
        )
        self.is_chained = len(self.links) >= max(0.8 * (len(self.slots) - 1), 1)

    def name(self, slot: Slot) -> str:
        return f"“{self.titles[slot] or slot.url}”"

    def _is_kept(self, url: str | None) -> bool:
        """Whether the library has the text of the chapter at this address, though the plan lacks it."""
        return any(each.key == self.state.evidence.key(url or "") for each in self.kept)

    def alone(self) -> Iterator[Finding]:
        [slot] = self.slots
        if self.state.options.one_page or self.state.checkpoint.is_one_story:
            return
        is_later = bool(self.numbers[slot]) and not opens(self.numbers[slot])
        message = f"{self.name(slot)} leads to no other chapter. {_GIVE_CONTENTS}"
        yield Finding(Doubt("alone", slot.url, message, is_later), ((slot, True), (slot, False)))

    def start(self) -> Iterator[Finding]:
        first = self.slots[0]
        number = self.numbers[self.numbered[0]] if self.numbered else None
        before = self.slots.index(self.numbered[0]) if self.numbered else 0
        # A preface's title may have a number of its own, such as the edition's.
        firsts = [*(self.numbers[slot] for slot in self.numbered[:2]), *(number_in(each.title) for each in self.kept)]
        is_opened = any(map(opens, firsts))
        is_late = self.is_regular and not is_opened and number is not None and max(number) - 1 > before
        walk = self._last_walk(first, before=True)
        here = ((first, True),)
        if walk and walk.end is End.LIMIT:
            yield self._limit(walk)
        elif is_opened and self.is_regular:
            return
        elif walk and walk.end is End.DEAD_LINK and (is_late or not first.is_listed):
            message = f"The link before {self.name(first)} is dead, so earlier chapters are probably missing."
            yield Finding(Doubt("dead_link", walk.url or first.url, message, True), here)
        elif walk and walk.end is End.OFF_SITE and (is_late or not first.is_listed):
            message = f"The link before {self.name(first)} leads to another site, and was not followed."
            yield Finding(Doubt("other_site", walk.url or first.url, message, is_late), here)
        elif is_late and not self.kept:
            message = f"The book starts at {self.name(first)}, and no list or link leads to earlier chapters."
            yield Finding(Doubt("starts_late", first.url, message, self.profile.titles.says_chapter), here)
        elif not first.is_listed and not is_opened:
            yield from self._unproven(first, walk, before=True)

    def end(self) -> Iterator[Finding]:
        last = self.slots[-1]
        walk = self._last_walk(last, before=False)
        here = ((last, False),)
        if walk and walk.end is End.ENOUGH:
            return
        if walk and walk.end is End.LIMIT:
            yield self._limit(walk)
        elif walk and walk.end is End.OFF_SITE:
            message = f"The link after {self.name(last)} leads to another site, and was not followed."
            yield Finding(Doubt("other_site", walk.url or last.url, message, not last.is_listed), wants_lists=False)
        elif last.is_listed or (walk and walk.end is End.DEAD_LINK and self._is_kept(walk.url)):
            return
        elif walk and walk.end is End.DEAD_LINK:
            message = f"The link after {self.name(last)} is dead. Either the book ends there, or the rest is cut off."
            yield Finding(Doubt("dead_link", walk.url or last.url, message))
        else:
            yield from self._unproven(last, walk, before=False)
        if (front := self.state.evidence.at(self.state.front)) and front.is_story and not self._holds(front):
            message = "The site's front page shows a chapter that the links don't reach, so some are probably missing."
            yield Finding(Doubt("unproven_end", front.url, message, True), here)

    def _holds(self, sight: Sight) -> bool:
        ground = self.plan.ground
        is_linked = sight.previous is not None and ground.profile.scope.holds_path(sight.previous)
        return not is_linked or (sight.text is not None and sight.text.digest in ground.by_text)

    def _unproven(self, slot: Slot, walk: Walk | None, *, before: bool) -> Iterator[Finding]:
        """Doubts an unlisted end of the book. A missing link shows an end only where other pages have one."""
        ground, sight = self.plan.ground, self.sights[slot]
        side, code = ("before", "unproven_start") if before else ("after", "unproven_end")
        back = before != self._is_turned()
        link = ground.onward(sight, back)
        said = [
            doubt for doubt in (sight.text.doubts if sight and sight.text else ()) if doubt.code.startswith("next_")
        ]
        verdict = ground.rejected.get(self.state.evidence.key(walk.url or "")) if walk else None
        if sight is None or slot.gap or (sight.failure and not sight.text and not (sight.next or sight.previous)):
            why = "it could not be read"
        elif not any(ground.onward(each, back) for each in self.sights.values()) and len(self.slots) > 1:
            why = f"no chapter has a link to the one {side} it"
        elif said and not before and not link:
            why = "its next link can't be read for certain"
        elif walk and walk.end is End.NOT_A_MEMBER and verdict is not None and verdict > -SURE and not walk.last_post:
            why = f"its link leads to {walk.url}, which was left out as no part of the work"
        elif link and self._loops(slot, link):
            why = "its link leads back into the book"
        else:
            return
        message = f"There may be chapters {side} {self.name(slot)}: {why}. {_GIVE_CONTENTS}"
        yield Finding(Doubt(code, slot.url, message), ((slot, before),))

    def _loops(self, slot: Slot, link: str) -> bool:
        """Whether the link leads into the book's middle. One from end to end is an ending, and no loop."""
        target = self.plan.ground.book.by_key.get(self.state.evidence.key(link))
        return target is not None and target not in (self.slots[0], self.slots[-1]) and not self.profile.is_blog

    def _is_turned(self) -> bool:
        """Whether the final order is the reverse of the one that the walks went by."""
        places = {slot: at for at, slot in enumerate(self.plan.ground.book)}
        return places[self.slots[0]] > places[self.slots[-1]]

    def _last_walk(self, slot: Slot, *, before: bool) -> Walk | None:
        """The walk by links that ended at this end of the book, or else the one by counting."""
        walks = [walk for walk in self.plan.walk_from(slot) if walk.before == (before != self._is_turned())]
        return next((walk for walk in walks if walk.end is not End.END), walks[0] if walks else None)

    def _limit(self, walk: Walk) -> Finding:
        bound = self.state.options.most_pages
        message = f"The links go on, and stop here at the limit of {bound:,} pages. Raise max_pages for more."
        return Finding(Doubt("limit", walk.url or walk.beside.url, message, True), wants_lists=False)

    def holes(self) -> Iterator[Finding]:
        places = {slot: at for at, slot in enumerate(self.slots)}
        named: set[Slot] = set()
        for one, other in pairwise(self.numbered) if self.is_regular else ():
            (*volume, low), (*later, high) = self.numbers[one] or (0,), self.numbers[other] or (0,)
            # Chapter 18.5 is followed by 18.75 with nothing between.
            is_fraction = tuple(volume) in self.present and high - low > 2
            if volume != later or is_fraction or not places[other] - places[one] < high - low <= _LARGEST_LEAP:
                continue
            absent = [number for number in range(low + 1, high) if (*volume, number) not in self.present]
            # "Chapters 4-5" is one page with two numbers.
            if absent and not re.search(rf"\d\s*[-–—&,+/~、]\s*{absent[-1]}(?!\d)", self.titles[one]):
                which = f"chapter {absent[0]}" if len(absent) == 1 else f"chapters {absent[0]} to {absent[-1]}"
                message = f"The numbering skips {which} before {self.name(other)}, and no list or link fills that."
                between = pairwise(self.slots[places[one] : places[other] + 1])
                is_sure = self.profile.titles.says_chapter or not self.links.issuperset(between)
                named.update(self.slots[places[one] + 1 : places[other] + 1])
                yield Finding(Doubt("hole", other.url, message, is_sure), ((one, False), (other, True)))
        dead = {walk.beside: walk for walk in self.plan.walks if walk.end is End.DEAD_LINK and not walk.before}
        dead = {slot: walk for slot, walk in dead.items() if not self._is_kept(walk.url)}
        for one, other in pairwise(self.slots):
            if other in named or follows(self.numbers[one], self.numbers[other]) or (one, other) in self.links:
                continue
            if walk := dead.get(one):
                message = f"The link after {self.name(one)} is dead, so a chapter may be missing there."
                yield Finding(Doubt("dead_link", walk.url or one.url, message, not other.is_listed), ((one, False),))
            elif not self._are_joined(one, other):
                message = f"Nothing joins {self.name(one)} to {self.name(other)}, so chapters may be missing between."
                yield Finding(Doubt("hole", other.url, message, True), ((one, False), (other, True)))

    def _are_joined(self, one: Slot, other: Slot) -> bool:
        count, known = self.profile.count, self.state.evidence.known
        if (one.is_listed and other.is_listed) or (other, one) in self.links or self.profile.is_blog or self.kept:
            return True
        if count and count.step(one.url, 1) == other.url:
            return True
        # Imported chapters have no links, and stand as their book had them.
        if (stored := known.get(one.key)) and not stored.is_provisional and not (stored.next or stored.previous):
            return True
        return any(sight is None or sight.failure for sight in (self.sights[one], self.sights[other]))

    def _is_on_other_works_pages(self, found: ChapterList) -> bool:
        """Whether a short unnumbered list is on the seed's page too, which doesn't name the work as the list's does."""
        front, seed = found.page.outline, self.state.seed_page
        if not (front and seed and front.work_title and seed.work_title) or self.numbered or found.way != "contents":
            return False
        linked = keys_of(seed.links)
        is_shared = all(slot.key in linked or slot.url == seed.url for slot in self.slots)
        is_named = letters(front.work_title) in letters(seed.work_title) or is_above(front.url, seed.url)
        return is_shared and 2 < len(self.slots) <= LONGEST_PANEL and not is_named

    def the_list(self) -> Iterator[Finding]:
        found, checkpoint, last = self.plan.found, self.state.checkpoint, self.slots[-1]
        url = found.page.url if found else checkpoint.list_pages[0].url if checkpoint.list_pages else last.url
        ends = ((self.slots[0], True), (last, False))
        yield from (Finding(doubt, wants_lists=False) for doubt in (found.doubts if found else ()))
        outline = found.page.outline if found and not self.is_chained else None
        yield from (Finding(each) for each in (outline.doubts if outline else ()) if each.code == "list_unfinished")
        stated = found.listing.stated_count if found else checkpoint.stated_count
        goes_on = found.goes_on if found else checkpoint.goes_on
        have = len(self.slots) + len(self.kept) + len(self.plan.other_edition)
        if stated and stated > have and not any(walk.end is End.ENOUGH for walk in self.plan.walks):
            message = f"The site says that there are {counted(stated, 'chapter')}, and {have:,} were found."
            yield Finding(Doubt("short_list", url, message, True), ends)
        elif goes_on and not (self.is_chained or stated):
            message = "The list of chapters goes on behind a control that needs a script, and no links lead further."
            yield Finding(Doubt("short_list", url, message, True), ends)
        if found is None:
            yield from self._unread_contents()
            return
        if names_volume(found.page.title) and not self.is_chained and not self.state.given:
            message = f"The list is only of “{found.page.title}”, and nothing leads to another volume. {_GIVE_CONTENTS}"
            yield Finding(Doubt("unproven_list", url, message))
        if found.is_on_a_shelf and not self.state.given:
            message = "The site lists this book among others in folders of their own. For all of them, give that list."
            yield Finding(Doubt("left_out", url, message), wants_lists=False)
        is_borne_out = self.is_chained or (self.is_regular and len(self.numbered) > 2)
        page = found.page.outline
        if self._is_on_other_works_pages(found):
            message = "The list also stands on its pages, which name another work, so it may be a panel of other works."
            yield Finding(Doubt("list_uncertain", url, message, not self.is_chained))
        for doubt in page.doubts if page and not is_borne_out and found.way == "contents" else ():
            if doubt.code.startswith("list_") and doubt.code not in _JUDGED_HERE and len(found.watched) == 1:
                yield Finding(doubt)
        others = [
            slot for slot in found.left_out if self.state.evidence.key(slot.url) not in self.plan.ground.book.by_key
        ]
        if others and found.way in ("archive", "feed"):
            # Where other posts outnumber the chapters, they are plainly the rest of the blog.
            if len(others) < len(self.slots) / 2 or found.category is not None:
                message = (
                    f"Left out the posts {quoted([slot.label for slot in others])}, which are not numbered as chapters."
                )
                yield Finding(Doubt("left_out", others[0].url, message), wants_lists=False)
        elif others and not (self.is_chained and self.is_regular):
            message = (
                f"The list also names {counted(len(found.left_out), 'page')} in other folders, left out as other works."
            )
            yield Finding(Doubt("left_out", url, message), wants_lists=False)
        works = [slot.label for slot in found.volume_pages if not (names_volume(slot.label) or number_in(slot.label))]
        if len(works) > 1 and not self.is_chained and not self._counts_once():
            message = f"The book joins {quoted(works)}, which may be separate works. For one alone, give its own page."
            yield Finding(Doubt("several_works", url, message), wants_lists=False)
        if found.way in ("feed", "sitemap") and not self.is_regular:
            message = f"The chapters come from the site's {found.way}, and nothing else shows that these are all."
            yield Finding(Doubt("unproven_list", url, f"{message} {_GIVE_CONTENTS}"))
        rivals = [
            (each, odds) for each, odds in self.plan.choice.rivals if each and odds > 0.25 * self.plan.choice.confidence
        ]
        for rival, _ in rivals if not is_borne_out else ():
            if len(more := [s.label for s in rival.slots if s.key not in self.plan.ground.book.by_key]) > 1:
                message = f"Another list on the site also names {quoted(more)}. If that is the work, give its address."
                yield Finding(Doubt("rival_list", rival.page.url, message), wants_lists=False)
                break

    def _unread_contents(self) -> Iterator[Finding]:
        page = self.state.seed_page
        if url := self.state.checkpoint.empty_list:
            message = "The contents page lists no chapters any more, so only the chapters' own links were followed."
            yield Finding(Doubt("list_page", url, message))
        elif page and page.contents and (sight := self.state.evidence.at(page.contents[0])) and sight.is_unreachable:
            message = (
                f"The contents page could not be read, so only the chapters' own links were followed. {sight.reason}"
            )
            yield Finding(Doubt("list_page", sight.url, message), wants_lists=False)

    def _counts_once(self) -> bool:
        return self.is_regular and len({self.numbers[slot] for slot in self.numbered}) >= 0.8 * len(self.numbered)

    def order(self) -> Iterator[Finding]:
        places, first = {slot: at for at, slot in enumerate(self.slots)}, self.slots[0]
        # A link that leaps forward, as over a chapter's sections, keeps the order.
        against = [(one, other) for one, other in self.links if places[other] < places[one] - 1]
        against = [pair for pair in against if set(pair) != {first, self.slots[-1]}]
        numbers = [self.numbers[slot] or () for slot in self.numbered]
        falls = [slot for slot, (a, b) in zip(self.numbered[1:], pairwise(numbers), strict=True) if b < a and b[-1] > 1]
        is_counted = self.is_regular and not falls and len(self.numbered) >= 0.8 * len(self.slots)
        if is_counted:
            return
        if len(against) > _STRAY_LINKS * len(self.links) and not self.profile.is_blog:
            place = min((pair[0] for pair in against), key=self.slots.index)
            message = f"The site's list and its links disagree on the order, first at {self.name(place)}."
        elif falls and self.is_regular and self.profile.titles.says_chapter and not self.is_chained:
            place, message = falls[0], f"The chapters' numbers go backwards at {self.name(falls[0])}."
        elif self.plan.order.confidence < 0.7 and len(self.slots) > 2:
            place, message = first, f"Little shows which way the book runs. It starts at {self.name(first)}."
        else:
            return
        yield Finding(Doubt("order", place.url, f"{message} Check the order."), wants_lists=False)

    def _is_filed_as_a_work(self) -> bool:
        """Whether the posts share a category that names the work, as "Fiction" or the like does not."""
        if (found := self.plan.found) is None:
            return bool(self.profile.categories and self.profile.is_blog)
        is_named = letters(found.category or "") in letters(found.page.work_title or "")
        return found.category is not None and (is_named or self.profile.titles.is_numbered)

    def strangers(self) -> Iterator[Finding]:
        """Doubts the pages that may be wrongly in the book, or wrongly out of it."""
        plan, evidence, first = self.plan, self.state.evidence, self.slots[0]
        is_authored = self.has_list and (plan.found.way if plan.found else self.state.checkpoint.way) in (
            "contents",
            "own",
            "chain",  # Its listed chapters are an imported book's, or those of a list that is gone.
        )
        repeats = Counter((slot.volume, self.numbers[slot]) for slot in self.numbered)
        has_repeats = len(self.numbered) > 3 and len(repeats) < 0.7 * len(self.numbered)
        is_filed = self._is_filed_as_a_work()
        unnamed = [slot for slot in self.slots if not names_chapter(slot.key.rpartition("/")[2])]
        unnumbered = [slot for slot in unnamed if not self.profile.titles.counts(self.titles[slot])]
        if has_repeats and (self.profile.is_blog or len(self.links) < len(self.slots) - 1):
            message = f"Many chapter numbers come twice, so the book may mix two serials or editions. {_GIVE_CONTENTS}"
            yield Finding(Doubt("mixed", first.url, message))
        elif not is_authored and (self.state.has_posts or self.has_list) and unnumbered and not self.profile.is_comic:
            seed = self.state.seed_page
            is_serial = self.profile.titles.is_numbered or (seed is not None and seed.links_say_chapter)
            if not is_filed and (self.profile.is_blog or self.has_list or not is_serial):
                names = quoted([self.titles[slot] for slot in unnumbered])
                message = f"Nothing shows that the posts {names} are chapters, and not the blog's other posts."
                yield Finding(Doubt("mixed", unnumbered[0].url, f"{message} {_GIVE_CONTENTS}"))
        elif doubtful := [slot for slot in unnamed if not self.numbers[slot] and slot in plan.ground.doubtful]:
            message = f"{quoted([self.titles[slot] for slot in doubtful])} may be no part of the work."
            yield Finding(Doubt("mixed", doubtful[0].url, message), wants_lists=False)
        if plan.other_edition and self.state.given:
            message = "The list holds two editions, and the book has one. For the other, give one of its chapters."
            yield Finding(Doubt("two_editions", plan.other_edition[0].url, message), wants_lists=False)
        enough = 0.3 * usual_length(evidence, self.slots)
        left = [evidence.sights.get(key) for key, verdict in sorted(plan.ground.rejected.items()) if verdict > -SURE]
        stories = [each for each in left if each and each.is_story and each.text and each.text.words >= enough]
        if stories := [
            each for each in stories if each.is_comic or not self.profile.is_comic or names_chapter(each.title)
        ]:
            message = (
                f"Left out {quoted([each.title or each.url for each in stories])}, as probably no part of the work."
            )
            yield Finding(Doubt("left_out", stories[0].url, message), wants_lists=False)
