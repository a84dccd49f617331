"""Follows next or previous links from one chapter, through the evidence, until they end or lead somewhere unread."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from serialist.core.discovery.book import Book, Slot
from serialist.core.discovery.events import Want
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.membership import Profile, belongs, title_of
from serialist.core.discovery.state import SearchState, Via
from serialist.core.discovery.titles import Number, number_in, opens
from serialist.model.labels.ranges import last_of
from serialist.model.urls import is_above, natural, site_of

_FAIRLY_SURE = 1.5
_MOST_MISSES = 3
_MOST_REPEATS = 20


class End(Enum):
    """Why a walk stopped."""

    END = auto()
    """There is no link, or it leads up to the contents."""
    MET = auto()
    """It reached a chapter that the book has."""
    DEAD_LINK = auto()
    OFF_SITE = auto()
    NOT_A_MEMBER = auto()
    LIMIT = auto()
    ENOUGH = auto()
    """It has the last of the chapters that the reader wants."""


@dataclass(slots=True)
class Ground:
    """What all the walks of one plan share."""

    state: SearchState
    book: Book
    profile: Profile
    links_run_backwards: bool
    list_keys: frozenset[str]
    room: int
    most_strangers: int
    """How many of a blog's other posts a walk passes in a row."""
    by_text: dict[str, Slot] = field(default_factory=dict)
    rejected: dict[str, float] = field(default_factory=dict)
    """The score of each page that was read and left out."""
    doubtful: set[Slot] = field(default_factory=set)
    """Pages that were let in on little evidence."""

    def onward(self, sight: Sight | None, before: bool) -> str | None:
        if sight is None:
            return None
        return sight.previous if before != self.links_run_backwards else sight.next

    def admit(self, slot: Slot, beside: Slot | None, before: bool) -> None:
        self.book.add(slot, beside, before=before)
        self.rejected.pop(slot.key, None)
        if (sight := self.state.evidence.sights.get(slot.key)) and not sight.failure:
            self.profile.numbers |= {number} if (number := number_in(sight.title)) else set()
            if sight.text:
                self.by_text.setdefault(sight.text.digest, slot)


@dataclass(slots=True, eq=False)
class Walk:
    ground: Ground
    beside: Slot
    """The last chapter that it has reached."""
    before: bool
    url: str | None
    """The page that it looks at next; when it has ended, the one that stopped it."""
    is_counting: bool = False
    """`url` was counted on from the last address, and no link names it."""
    end: End | None = None
    last_post: Sight | None = None
    """The furthest of a blog's other posts that it has passed since `beside`."""
    _dead: list[tuple[Sight, bool]] = field(default_factory=list)
    """Pages since `beside` that gave nothing, and whether a link named each."""
    _passed: set[str] = field(default_factory=set)
    _repeats: int = 0

    def advance(self) -> Want | None:
        """Goes on as far as the evidence reaches, and names the page that it needs next."""
        ground, evidence = self.ground, self.ground.state.evidence
        while self.end is None:
            if not self.url:
                self._stop(End.END)
            elif end := self._obstacle(self.url):
                self._stop(end)
            elif (sight := evidence.at(self.url)) is None or sight.is_unfinished:
                if ground.room <= 0:
                    self.end = End.LIMIT
                    break
                if self._has_enough():
                    self.end = End.ENOUGH
                    break
                is_far = not ground.profile.scope.holds(self.url)
                return Want(self.url, "story", in_full=is_far, from_its_start=self.before, is_walked=True)
            else:
                ground.room -= 1
                is_read = not (sight.failure or self._is_stand_in(sight)) or sight.key in evidence.held
                is_read = is_read or (sight.failure is not None and self._is_another_post(sight))
                self._consider(sight) if is_read else self._step_over(sight)
        return None

    def _has_enough(self) -> bool:
        book, spans = self.ground.book, self.ground.state.spans
        last = last_of(spans) if spans and not self.before else None
        return last is not None and book.neighbour(self.beside) is None and len(book.by_key) >= last

    def _is_stand_in(self, sight: Sight) -> bool:
        """Whether it is an error page, in any language: where a chapter would be, with no story, list or links."""
        is_in_place = self.ground.profile.scope.holds(sight.url) and sight.key.count("/") == self.beside.key.count("/")
        return sight.kind == "other" and not (sight.next or sight.previous) and is_in_place

    def _is_another_post(self, sight: Sight) -> bool:
        """Whether a blog's unreadable page is another post by its title or category, and so is no gap."""
        ground = self.ground
        if not (ground.profile.is_blog and sight.title):
            return False
        as_story = replace(sight, kind="chapter", is_fresh=False)
        return belongs(ground.state, ground.profile, ground.book, as_story, self.beside, self.before, "linked") <= 0

    def _obstacle(self, url: str) -> End | None:
        """Why this address is not worth a look."""
        ground, state = self.ground, self.ground.state
        key, sight = state.evidence.key(url), state.evidence.at(url)
        if key in ground.book.by_key:
            return End.MET
        if key in self._passed or key in ground.list_keys or (state.front and key == state.evidence.key(state.front)):
            return End.END
        if sight is None and state.trusts_dead_ends and key in state.checkpoint.dead_ends:
            return End.NOT_A_MEMBER
        number = self._number()
        if site_of(url) != site_of(self.beside.url):
            is_promised = number is not None and number[-1] + (-1 if self.before else 1) in natural(url)[1:]
            return None if is_promised else End.OFF_SITE
        # A book's first page is sometimes its folder's own.
        if is_above(url, self.beside.url) and (not self.before or opens(number)) and not (sight and sight.previous):
            return End.END
        return None

    def _consider(self, sight: Sight) -> None:
        ground, state = self.ground, self.ground.state
        via: Via = "guessed" if self.is_counting else "linked"
        verdict = belongs(state, ground.profile, ground.book, sight, self.beside, self.before, via)
        if self._dead and any(
            url and state.evidence.at(url) is self._dead[-1][0] for url in (sight.next, sight.previous)
        ):
            verdict += 2
        if self._is_copy(sight):
            self._stop(End.MET)
        elif verdict > 0 or (sight.key in state.evidence.known and not sight.is_fresh):
            self._add_dead()
            self._add(Slot(sight.url, sight.key, volume=self.beside.volume))
            if 0 < verdict < _FAIRLY_SURE and sight.is_fresh:
                ground.doubtful.add(self.beside)
            self._go_on(sight)
        else:
            ground.rejected[sight.key] = verdict
            self._passed.add(sight.key)
            if ground.profile.is_blog and sight.kind != "contents" and not self.is_counting:
                self.last_post, self.url = sight, ground.onward(sight, self.before)
                self.end = End.NOT_A_MEMBER if len(self._passed) >= ground.most_strangers else None
            else:
                self._stop(End.NOT_A_MEMBER if sight.kind == "chapter" else End.END)

    def _is_copy(self, sight: Sight) -> bool:
        """Whether it is a chapter of the book under another address, and not a text that the book repeats."""
        ground = self.ground
        if not (sight.text and (twin := ground.by_text.get(sight.text.digest))):
            self._repeats = 0
            return False
        self._repeats += 1
        back = ground.onward(sight, not self.before)
        has_own_place = back is not None and ground.state.evidence.key(back) == self.beside.key
        return is_above(sight.url, twin.url) or not has_own_place or self._repeats > _MOST_REPEATS

    def _step_over(self, sight: Sight) -> None:
        """Goes past an unreadable page, or stops. It is a gap if anything shows that the book goes through it."""
        ground, profile = self.ground, self.ground.profile
        is_near = profile.scope.holds_path(sight.url) or sight.failure == "failed"
        is_there = (
            sight.failure not in (None, "gone", "unreadable") and is_near and not is_above(sight.url, self.beside.url)
        )
        onward = ground.onward(sight, self.before)
        self._dead.append((sight, not self.is_counting))
        if is_there and (not self.is_counting or (sight.failure == "locked" and onward)):
            self._add_dead()
            if onward:
                self.url, self.is_counting = onward, False
                return
        is_settled = self.beside.is_listed and not self.is_counting and not is_there
        beyond = self._counted(sight.url)
        if beyond and not (is_settled or profile.is_blog) and len(self._dead) < _MOST_MISSES:
            self.url, self.is_counting = beyond, True
        else:
            self._stop(End.END)

    def _go_on(self, sight: Sight) -> None:
        """Moves on to the page's link or, where a counted page has none, to the next address in the count."""
        link = self.ground.onward(sight, self.before)
        self.is_counting &= not link
        self.url = self._counted(sight.url) if self.is_counting else link

    def _counted(self, url: str) -> str | None:
        count = self.ground.profile.count
        return (
            None if not count or (self.before and opens(self._number())) else count.step(url, -1 if self.before else 1)
        )

    def _number(self) -> Number | None:
        return number_in(title_of(self.beside, self.ground.state.evidence.sights.get(self.beside.key)))

    def _add(self, slot: Slot) -> None:
        self.ground.admit(slot, self.beside, self.before)
        self.beside, self.last_post = slot, None
        self._passed.clear()

    def _add_dead(self) -> None:
        """Adds the linked pages that gave nothing as gaps, now that the book is known to go on."""
        was_linked = any(is_linked for _, is_linked in self._dead)
        for sight, _ in self._dead if was_linked else ():
            if sight.key not in self.ground.book.by_key:
                self._add(Slot(sight.url, sight.key, sight.title * (sight.failure == "locked"), self.beside.volume))
        self._dead.clear()

    def _stop(self, end: End) -> None:
        dead = next((sight for sight, is_linked in self._dead if is_linked), None)
        if dead and end is End.MET and self.is_counting:
            self._add_dead()
        elif dead:
            end, self.url = End.DEAD_LINK, dead.url
            self.ground.profile.dead_ends[dead.key] = self.beside, self.before
        elif self.is_counting and end is not End.MET:
            end, self.url = End.END, None
        self.end = end
