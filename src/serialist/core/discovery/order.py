"""One reading order from the list, the links, the numbers and the dates."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from serialist.core.discovery import weights
from serialist.core.discovery.book import Slot
from serialist.core.discovery.evidence import Evidence
from serialist.core.discovery.membership import Profile, title_of
from serialist.core.discovery.titles import Number, follows, number_in
from serialist.model.choice import Choice, Features, choose
from serialist.model.labels.chapters import end_of_book, with_ends_in_place
from serialist.model.sequences import merged


def successors(evidence: Evidence, slots: Sequence[Slot]) -> set[tuple[Slot, Slot]]:
    """The pairs of chapters in which a link of either says that the second follows the first."""
    by_key = {slot.key: slot for slot in slots}
    onward, back = set(), set()
    for slot in slots:
        if sight := evidence.sights.get(slot.key):
            if sight.next and (later := by_key.get(evidence.key(sight.next))) and later is not slot:
                onward.add((slot, later))
            if sight.previous and (earlier := by_key.get(evidence.key(sight.previous))) and earlier is not slot:
                back.add((earlier, slot))
    # "Previous chapter" may leap over that chapter's later pages, which the next links pass through.
    leads, follows_one = {one for one, _ in onward}, {other for _, other in onward}
    return onward | {(one, other) for one, other in back if one not in leads or other not in follows_one}


def runs_forward(evidence: Evidence, slots: Sequence[Slot]) -> bool:
    """Whether there are links, and each leads on to a later chapter."""
    places, links = {slot: at for at, slot in enumerate(slots)}, successors(evidence, slots)
    return bool(links) and all(places[one] < places[other] for one, other in links)


def choose_order(evidence: Evidence, profile: Profile, slots: list[Slot], *, by_date: bool) -> Choice[list[Slot]]:
    """Chooses the reading order. `by_date` says that the slots stand as a blog posted them, and not as listed."""
    links, found = successors(evidence, slots), set(pairwise(slots))
    sights = {slot: evidence.sights.get(slot.key) for slot in slots}
    titles = {slot: title_of(slot, sights[slot]) for slot in slots}
    numbers = {slot: number_in(title) for slot, title in titles.items()}
    rising = [number for number in numbers.values() if number]
    if links <= found and rising == sorted(rising) and (len(rising) > 1 or not profile.is_blog) and links:
        return Choice(with_ends_in_place(slots, titles.__getitem__) if by_date else slots, 1.0)
    dates = {slot: sight.published for slot, sight in sights.items() if sight and sight.published}
    counted = {slot: profile.count.number(slot.url) for slot in slots} if profile.count else {}

    def features(order: list[Slot]) -> Features:
        pairs = list(pairwise(order))
        forward = sum(pair in links for pair in pairs)
        # A manual's links may leap from chapter to chapter, over the sections that its list puts between.
        places = {slot: at for at, slot in enumerate(order)}
        leaps = sum(places[other] - places[one] > 1 for one, other in links)
        listed = sum(pair in found or pair[::-1] in found for pair in pairs)
        numbered = list(pairwise(filter(None, map(numbers.get, order))))
        falls = sum(later < earlier for earlier, later in numbered)
        dated = pairwise(filter(None, map(dates.get, order)))
        return {
            "as_posted" if by_date else "as_listed": order is slots,
            "neighbours_by_date" if by_date else "neighbours_in_list": listed,
            "blog_links_forward" if profile.is_blog else "links_forward": forward,
            "links_leap_forward": 0 if profile.is_blog else leaps,
            "links_either_way": sum(pair in links or pair[::-1] in links for pair in pairs),
            "numbers_follow": sum(follows(*pair) for pair in numbered),
            "posts_count_without_a_break": by_date and len(numbered) > 2 and all(follows(*pair) for pair in numbered),
            "numbers_fall": falls,
            "ends_exchanged": (end_of_book(titles[order[0]]) > 0) + (end_of_book(titles[order[-1]]) < 0),
            "chapter_numbers_fall": falls * (profile.titles.says_chapter or profile.is_blog),
            "blog_dates_rise" if profile.is_blog else "dates_rise": sum((b > a) - (b < a) for a, b in dated) / 2,
            "addresses_count_up": sum(counted.get(b) == (counted.get(a) or -9) + 1 for a, b in pairs),
        }

    orders = [slots, slots[::-1], *_by_links(slots, links), *_by_numbers(slots, numbers, titles)]
    orders += [with_ends_in_place(order, titles.__getitem__) for order in orders]
    return choose(
        ((order, features(order)) for at, order in enumerate(orders) if order not in orders[:at]), weights.ORDER
    )


def _by_links(slots: list[Slot], links: set[tuple[Slot, Slot]]) -> Iterator[list[Slot]]:
    """Yields the order by links: each run of linked chapters whole, and the runs in the order of their firsts."""
    places = {slot: at for at, slot in enumerate(slots)}
    after: dict[Slot, Slot] = {}
    before: dict[Slot, Slot] = {}
    for one, other in sorted(links, key=lambda pair: (abs(places[pair[1]] - places[pair[0]] - 1), places[pair[0]])):
        if one not in after and other not in before:
            after[one], before[other] = other, one
    order: dict[Slot, None] = {}
    for head in [slot for slot in slots if slot not in before] + slots:
        slot: Slot | None = head
        while slot and slot not in order:
            order[slot] = None
            slot = after.get(slot)
    yield list(order)


def _by_numbers(slots: list[Slot], numbers: dict[Slot, Number | None], titles: dict[Slot, str]) -> Iterator[list[Slot]]:
    """Yields the order by numbers, if hardly any comes twice. A chapter with none stays after its predecessor."""
    numbered = [slot for slot in slots if numbers[slot]]
    if 2 * len(numbered) > len(slots) and len({numbers[slot] for slot in numbered}) >= 0.85 * len(numbered):
        order = sorted(numbered, key=lambda slot: numbers[slot] or ())
        is_falling = 2 * sum((numbers[b] or ()) < (numbers[a] or ()) for a, b in pairwise(numbered)) >= len(numbered)
        places = {slot: at for at, slot in enumerate(order)}
        order = merged(order, slots[::-1] if is_falling else slots)
        if 4 * sum(abs(places[a] - places[b]) > 1 for a, b in pairwise(numbered)) > len(numbered):
            # In a shuffle, what a prologue or an epilogue follows tells nothing.
            order.sort(key=lambda slot: 0 if numbers[slot] else end_of_book(titles[slot]))
        yield order
