"""The book that the evidence supports. A plan is a function of the evidence, whatever order that came in."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from serialist.core.discovery import strays
from serialist.core.discovery.book import Book, Slot
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.lists import ChapterList
from serialist.core.discovery.membership import Profile, belongs, title_of
from serialist.core.discovery.order import choose_order, runs_forward, successors
from serialist.core.discovery.state import SearchState, Via
from serialist.core.discovery.titles import follows, number_in, opens
from serialist.core.discovery.walks import End, Ground, Walk
from serialist.model.choice import Choice
from serialist.model.labels.chapters import names_chapter
from serialist.model.sequences import merged
from serialist.model.urls import page_key

_MOST_STRANGERS = 100
# A list that the blog itself keeps is seldom behind.
_STRANGERS_BEYOND_AN_ARCHIVE = 3


@dataclass(slots=True)
class Plan:
    slots: list[Slot]
    """In reading order."""
    choice: Choice[ChapterList]
    ground: Ground
    walks: list[Walk] = field(default_factory=list)
    order: Choice[list[Slot]] = field(default_factory=lambda: Choice(None, 1.0))
    lost: set[str] = field(default_factory=set)
    """The keys of the library's chapters that the list has dropped."""
    other_edition: list[Slot] = field(default_factory=list)
    notices: set[str] = field(default_factory=set)

    @property
    def found(self) -> ChapterList | None:
        return self.choice.value

    def losers(self) -> list[str]:
        """The addresses of texts that were kept and are not in the book, for the archive to drop if provisional.

        One that an earlier run kept must have lost on evidence, since the site may merely have dropped it meanwhile.
        """
        state, found = self.ground.state, self.found
        evidence, kept = state.evidence, {slot.key for slot in self.slots if not slot.gap}
        has_switched = state.followed is not None and (not found or evidence.at(state.followed) is not found.page)
        judged = {*self.ground.rejected, *self.ground.list_keys, *self.ground.book.by_key}
        judged |= {slot.key for slot in found.volume_pages} if found else set()
        keys = [key for key in evidence.held - kept if key not in evidence.known or has_switched or key in judged]
        return [evidence.sights[key].url for key in keys] + [slot.url for slot in self.slots if slot.gap]

    def walk_from(self, slot: Slot) -> list[Walk]:
        """The walks that ended at this chapter."""
        return [walk for walk in self.walks if walk.beside is slot and walk.end is not None]


def make_plan(state: SearchState, choice: Choice[ChapterList]) -> Plan:
    found, evidence = choice.value, state.evidence
    spine, lost = _spine(state, found)
    profile, rejected = Profile.of(state, spine, found), dict[str, float]()
    doubles = strays.other_edition(state, spine) if found else []
    if found:
        unwanted = set(doubles)
        spine = strays.without_strays(state, profile, [slot for slot in spine if slot not in unwanted], rejected)
    by_date = profile.is_blog and not (found and found.way in ("contents", "own"))
    is_confirmed = found is None and len(state.confirmed()) > 2 and not profile.is_blog

    def ordered(slots: list[Slot]) -> Choice[list[Slot]]:
        # Links that were stored at different times may leap over one another, as chapters are added and deleted.
        is_sound = is_confirmed and runs_forward(evidence, slots)
        return Choice(slots, 1.0) if is_sound else choose_order(evidence, profile, slots, by_date=by_date)

    order = ordered(spine)
    spine = order.value or spine
    list_keys = {
        *rejected,
        *(slot.key for slot in doubles),
        *(state.checkpoint.not_chapters if state.trusts_dead_ends else ()),
    }
    list_keys |= {page_key(page.url) for page in (found.watched if found else state.checkpoint.list_pages)}
    if (given := evidence.at(state.given)) and given.key not in {slot.key for slot in spine}:
        list_keys.add(given.key)
    if found and (found.way == "own" or is_a_chapter(found.page)):
        list_keys.discard(found.page.key)
    is_archive = (found.way if found else state.checkpoint.way) == "archive"
    ground = Ground(
        state,
        Book(),
        profile,
        _run_backwards(state, spine),
        frozenset(list_keys),
        state.options.most_pages - sum(not slot.is_listed for slot in spine),
        _STRANGERS_BEYOND_AN_ARCHIVE if is_archive else _MOST_STRANGERS,
        rejected=rejected,
    )
    for slot in spine:
        ground.admit(slot, None, before=True)
    plan = Plan(spine, choice, ground, order=order, lost=lost, other_edition=doubles)
    _extend(plan, spine)
    if len(ground.book.by_key) > len(spine):
        plan.order = ordered(list(ground.book))
    plan.slots = strays.without_copies(state, plan.order.value or spine)
    plan.notices = strays.mark_notices(state, profile, plan.slots)
    return plan


def is_a_chapter(page: Sight) -> bool:
    """Whether the page has a story and a place of its own among the chapters, whatever it lists."""
    return page.is_story and bool((page.previous and page.next) or (page.next and names_chapter(page.title)))


def _spine(state: SearchState, found: ChapterList | None) -> tuple[list[Slot], set[str]]:
    """The list, with the library's chapters that it doesn't name; and the keys of those that it has dropped."""
    evidence = state.evidence
    # An interrupted run's list stands until a list is read again.
    known = (
        state.confirmed()
        if found or state.places
        else [e for e in evidence.known.values() if e.is_listed or not e.is_removed]
    )
    stored = {each.key: Slot(each.url, each.key, each.title, each.volume, each.is_listed) for each in known}
    if found is None:
        gone = {key for key in stored if (sight := evidence.sights.get(key)) and sight.failure == "gone"}
        kept = [slot for key, slot in stored.items() if slot.is_listed or (key in evidence.held and key not in gone)]
        seed = state.seed_sight
        return kept or ([Slot(seed.url, seed.key)] if seed else list(stored.values())), set()
    unwanted = set(state.checkpoint.not_chapters if state.trusts_dead_ends else ())
    listed = [slot for slot in found.slots if slot.key not in unwanted or slot.key in stored] or found.slots
    slots = {slot.key: slot for slot in reversed(strays.resolved(evidence, listed))}
    lost = {key for key, slot in stored.items() if slot.is_listed and key not in slots and found.is_whole}
    others = [key for key, slot in stored.items() if key not in lost and (slot.is_listed or key in evidence.held)]
    order = merged(list(reversed(slots)), others)
    return [slots.get(key) or stored[key] for key in order], lost


def _run_backwards(state: SearchState, spine: Sequence[Slot]) -> bool:
    """Whether "next" leads to the earlier chapter, as on some blogs."""
    places = {slot: at for at, slot in enumerate(spine)}
    return sum(1 if places[one] > places[other] else -1 for one, other in successors(state.evidence, spine)) > 0


def _extend(plan: Plan, spine: Sequence[Slot]) -> None:
    """Walks from every loose link, and then places the pages that no walk reaches."""
    state, book = plan.ground.state, plan.ground.book
    for slot in spine:
        _walk_from(plan, slot)
    seed = state.seed_sight
    volumes = {slot.key for slot in plan.found.volume_pages} if plan.found else set()
    if seed and not (seed.key in book.by_key or seed.key in volumes or _is_waiting(plan) or _has_copy(plan, seed)):
        _add_island(plan, seed, None)
    for url, lead in state.leads.items():
        sight = state.evidence.at(url)
        if sight and _is_stray(plan, sight):
            _add_island(plan, sight, lead)
    if plan.ground.profile.is_comic:
        _fill_leaps(plan, set(spine))
    front = state.evidence.at(state.front)
    if front and _is_stray(plan, front):
        last, back = book.neighbour(None, before=True), plan.ground.onward(front, True)
        if last and back and state.evidence.key(back) == last.key:
            plan.ground.admit(Slot(front.url, front.key, volume=last.volume), last, False)


def _fill_leaps(plan: Plan, spine: set[Slot]) -> None:
    """Walks forward into the pages that a walk back by a comic's "previous chapter" links has leapt over."""
    ground, walked = plan.ground, {(walk.beside, walk.before) for walk in plan.walks}
    for slot in [each for each in ground.book if each not in spine and (each, False) not in walked]:
        url = ground.onward(ground.state.evidence.sights.get(slot.key), False)
        if url and ground.book.neighbour(slot) and _is_loose(ground, slot, url, False):
            plan.walks.append(walk := Walk(ground, slot, False, url))
            walk.advance()


def _is_stray(plan: Plan, sight: Sight) -> bool:
    """Whether the page has a story that the book lacks."""
    is_known = sight.key in plan.ground.book.by_key or sight.key in plan.ground.list_keys
    return sight.is_story and not is_known and not _has_copy(plan, sight)


def _is_waiting(plan: Plan) -> bool:
    return any(walk.end is None for walk in plan.walks)


def _has_copy(plan: Plan, sight: Sight) -> bool:
    page, book = sight.outline, plan.ground.book
    is_canonical = page is not None and page.canonical is not None and page_key(page.canonical) in book.by_key
    return sight.text is not None and (sight.text.digest in plan.ground.by_text or (is_canonical and _is_waiting(plan)))


def _walk_from(plan: Plan, slot: Slot) -> None:
    ground, state = plan.ground, plan.ground.state
    for before in (True, False):
        url = ground.onward(state.evidence.sights.get(slot.key), before)
        tail, is_last = state.checkpoint.tail, not before and ground.book.neighbour(slot) is None
        if url and is_last and tail and state.evidence.at(url) is None and (post := state.evidence.at(tail.url)):
            # The other posts between the last chapter and the tail have been passed before.
            url = post.url if ground.profile.is_blog and post.key not in ground.book.by_key else url
        if url and _is_loose(ground, slot, url, before):
            plan.walks.append(walk := Walk(ground, slot, before, url))
            walk.advance()
            if walk.end is None or walk.end is End.MET:
                continue
            _count_from(plan, walk.beside, before)
        else:
            _count_from(plan, slot, before)


def _count_from(plan: Plan, slot: Slot, before: bool) -> None:
    """Tries the next address, if the audit has asked for that. Each walk that this begins may end at another such."""
    ground = plan.ground
    while (slot.key, before) in ground.state.counting and ground.profile.count:
        url = ground.profile.count.step(slot.url, -1 if before else 1)
        plan.walks.append(walk := Walk(ground, slot, before, url, is_counting=True))
        walk.advance()
        if walk.end is None or walk.beside is slot:
            return
        slot = walk.beside


def _is_loose(ground: Ground, slot: Slot, url: str, before: bool) -> bool:
    """Whether a link may lead to a chapter that the book lacks."""
    evidence, book = ground.state.evidence, ground.book
    if evidence.key(url) in book.by_key:
        return False
    number = number_in(title_of(slot, evidence.sights.get(slot.key)))
    if (neighbour := book.neighbour(slot, before=before)) is None:
        return not (before and ground.profile.is_blog and slot.is_listed and opens(number))
    sight = evidence.sights.get(neighbour.key)
    if ground.profile.is_blog:
        # Between two chapters, a blog's neighbouring post is worth a request only where a number is skipped.
        other = number_in(title_of(neighbour, sight))
        return bool(number and other) and not (follows(other, number) if before else follows(number, other))
    # A comic's list may name only each chapter's first page, and so may its "previous chapter".
    back = None if ground.profile.is_comic and not before else ground.onward(sight, not before)
    is_stale = sight is not None and not sight.is_fresh and evidence.sights[slot.key].is_fresh
    return not back or evidence.key(back) != slot.key or is_stale


def _add_island(plan: Plan, sight: Sight, via: Via | None) -> None:
    """Places a page by its links, its number or its address, and walks on from it. With no `via` it surely belongs."""
    ground, state = plan.ground, plan.ground.state
    beside, before = _place(ground, sight)
    if via and (verdict := belongs(state, ground.profile, ground.book, sight, beside, before, via)) <= 0:
        ground.rejected[sight.key] = verdict
        return
    ground.admit(slot := Slot(sight.url, sight.key, volume=beside.volume), beside, before)
    _walk_from(plan, slot)


def _place(ground: Ground, sight: Sight) -> tuple[Slot, bool]:
    evidence, book, count = ground.state.evidence, ground.book, ground.profile.count
    for before in (False, True):
        if (url := ground.onward(sight, not before)) and (linked := book.by_key.get(evidence.key(url))):
            return linked, before
        if url and (dead_end := ground.profile.dead_ends.get(evidence.key(url))):
            return dead_end
    slots = list(book)
    ranks = [(number_in(title_of(slot, evidence.sights.get(slot.key))), slot) for slot in slots]
    own = number_in(sight.title)
    if not own and count and (number := count.number(sight.url)) is not None:
        own, ranks = (number,), [(None if (n := count.number(slot.url)) is None else (n,), slot) for slot in slots]
    if own and any(rank for rank, _ in ranks):
        earlier = [slot for rank, slot in ranks if rank and rank <= own]
        return (earlier[-1], False) if earlier else (next(slot for rank, slot in ranks if rank), True)
    first = evidence.sights.get(slots[0].key)
    if sight.published and first and first.published:
        return (slots[0], True) if sight.published < first.published else (slots[-1], False)
    is_opening = ground.onward(sight, False) is not None and ground.onward(sight, True) is None
    return (slots[0], True) if is_opening else (slots[-1], False)
