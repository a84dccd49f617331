"""Takes out of a book what its list or links brought in by mistake, and finds the notices among its texts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median_low

from serialist.core.discovery.book import Slot
from serialist.core.discovery.evidence import Evidence
from serialist.core.discovery.membership import Profile, stays, title_of
from serialist.core.discovery.order import successors
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.titles import Number, letters, number_in
from serialist.model.labels.chapters import names_chapter
from serialist.model.urls import is_above, site_of, without_numbers

_SHORT_SHARE = 0.4
_NOTICE_WORDS = 150
_HEADING_WORDS = 8
_RETRY = "`serialist update` tries it again."


def resolved(evidence: Evidence, listed: Sequence[Slot]) -> list[Slot]:
    """The list's slots, each under its page's own key. One that only redirects to another chapter is a gap."""
    owners = {slot.key: slot for slot in reversed(listed) if evidence.key(slot.url) == slot.key}
    slots = []
    for each in listed:
        slot = Slot(each.url, evidence.key(each.url), each.label, each.volume, each.is_listed)
        owner = owners.setdefault(slot.key, each)
        if owner is not each:
            numbers = number_in(each.label), number_in(owner.label)
            if numbers[0] == numbers[1] and (numbers[0] or letters(each.label) == letters(owner.label)):
                continue
            if numbers[0] and not names_chapter(each.label) and not each.label[0].isdigit():
                continue  # A part's heading, which leads to its first chapter.
            if not ((known := evidence.known.get(slot.key)) and each.key in known.other_keys):
                slot.key, slot.gap = each.key, ("gone", f"The site redirects it to {owner.url}.")
        slots.append(slot)
    return slots


def without_strays(state: SearchState, profile: Profile, slots: list[Slot], left_out: dict[str, float]) -> list[Slot]:
    """Drops what a list holds beside chapters, such as an about page. `left_out` gets their scores."""
    evidence = state.evidence
    linked = {slot for pair in successors(evidence, slots) for slot in pair}
    others_are = len(linked) >= max(0.7 * len(slots), 3) and not profile.is_blog
    site, kept = site_of(slots[len(slots) // 2].url), []
    for slot in slots:
        if slot not in linked and slot.is_listed and not _is_sure(state, slot):
            sight = evidence.sights.get(slot.key)
            if (verdict := stays(profile, slot, sight, others_are=others_are, site=site)) <= 0:
                left_out[slot.key] = verdict
                continue
        kept.append(slot)
    return kept or slots


def other_edition(state: SearchState, slots: list[Slot]) -> list[Slot]:
    """The other edition's chapters, where a list names each twice: those that the seed's links never reach."""
    evidence = state.evidence
    numbers = [number_in(title_of(slot, evidence.sights.get(slot.key))) for slot in slots]
    twins = [(a, b) for (a, one), (b, other) in pairwise(zip(slots, numbers, strict=True)) if one and one == other]
    labels = [letters(slot.label) + str(number) for slot, number in zip(slots, numbers, strict=True)]
    earlier = len(state.checkpoint.not_chapters)
    if 4 * (len(twins) + earlier) < len(slots):
        named: dict[str, list[Slot]] = defaultdict(list)
        for slot, label, number in zip(slots, labels, numbers, strict=True):
            # "Chapter 1" may open each volume, but a chapter's own name doesn't come again.
            named[label] += [slot] * bool(number and len(slot.label.split()) > 2)
        twins = [pair for group in named.values() for pair in pairwise(group)] or _in_two_languages(slots, numbers)
    if len(twins) + earlier < 2 or 4 * (len(twins) + earlier) < len(slots):
        return []
    around: dict[Slot, list[Slot]] = defaultdict(list)
    for one, other in successors(evidence, slots):
        around[one].append(other)
        around[other].append(one)
    ours = _reached({slot for slot in slots if _is_sure(state, slot)}, around)
    taken = {number for slot, number in zip(slots, numbers, strict=True) if slot in ours}
    paired = {slot for pair in twins for slot in pair} - ours
    others = {slot for slot, number in zip(slots, numbers, strict=True) if slot in paired and number in taken}
    # An unnumbered page, such as an epilogue, goes with the edition that links to it.
    linked = _reached(others, around)
    doubles = [s for s, number in zip(slots, numbers, strict=True) if s in linked and (not number or number in taken)]
    return doubles if len(ours) > 1 else []


def _reached(starts: set[Slot], around: Mapping[Slot, list[Slot]]) -> set[Slot]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        fresh = [slot for slot in around.get(waiting.pop(), ()) if slot not in reached]
        reached.update(fresh)
        waiting += fresh
    return reached


def _in_two_languages(slots: list[Slot], numbers: Sequence[Number | None]) -> list[tuple[Slot, Slot]]:
    """The pairs of two equally long series, each with its own word for "chapter" and its own addresses."""
    series: dict[tuple[str, str], dict[Number, Slot]] = defaultdict(dict)
    for slot, number in zip(slots, numbers, strict=True):
        if number and names_chapter(slot.label):
            series[letters(slot.label.split()[0]), without_numbers(slot.url)][number] = slot
    if len(series) != 2 or any(len(set(parts)) < 2 for parts in zip(*series, strict=True)):
        return []
    one, other = series.values()
    pairs = [(one[number], other[number]) for number in one if number in other]
    return pairs if len(pairs) >= max(5, 0.9 * len(one), 0.9 * len(other)) else []


def without_copies(state: SearchState, slots: list[Slot]) -> list[Slot]:
    """Drops a chapter's second address, such as the folder's own page where that repeats the first chapter."""
    evidence, copies = state.evidence, set()
    for group in same_texts(evidence, slots):
        first = min(
            group, key=lambda slot: (not _is_confirmed(state, slot), _is_front(slot, group), not slot.is_listed)
        )
        title = evidence.sights[first.key].title
        for slot in group:
            labels = {each.label for each in (slot, first) if each.label}
            is_alike = evidence.sights[slot.key].title == title and len(labels) < 2 and len(group) == 2
            if slot is not first and not _is_confirmed(state, slot) and (is_alike or _is_front(slot, group)):
                copies.add(slot)
    return [slot for slot in slots if slot not in copies]


def mark_notices(state: SearchState, profile: Profile, slots: Sequence[Slot]) -> set[str]:
    """Makes a gap of each page that shows a notice in the place of its chapter, and returns the notices' digests.

    Siblings tell a notice in any language: it is short, and either stands at several addresses or lacks all else
    that they have.
    """
    evidence, notices = state.evidence, set(state.checkpoint.notices)
    groups = same_texts(evidence, slots, fewest_words=0)
    repeated = {slot for group in groups for slot in group}
    usual = usual_length(evidence, [slot for slot in slots if slot not in repeated])
    for group in groups:
        text = evidence.sights[group[0].key].text
        assert text is not None
        is_short = text.words < _SHORT_SHARE * usual if usual else text.words < _NOTICE_WORDS
        is_picture = text.has_images and (profile.is_comic or not usual) and 2 * len(group) <= len(slots)
        if (is_short or len(group) > 2) and not is_picture and evidence.sights[group[0].key].kind == "chapter":
            notices.add(text.digest)
    sights = [sight for slot in slots if (sight := evidence.sights.get(slot.key)) and sight.is_story]
    are_linked = sum(bool(sight.next or sight.previous) for sight in sights) >= max(0.7 * len(sights), 2)
    are_numbered = sum(bool(number_in(sight.title)) for sight in sights) >= max(0.7 * len(sights), 2)
    for slot in slots:
        sight = evidence.sights.get(slot.key)
        if not (sight and sight.text and not sight.failure) or _is_confirmed(state, slot):
            continue
        is_short = sight.text.words < min(_SHORT_SHARE * usual, _NOTICE_WORDS) and not sight.text.has_images
        is_bare = are_linked and not (sight.next or sight.previous)
        is_untitled = are_numbered and not number_in(sight.title) and (_is_labelled(slot) or not slot.label)
        is_untitled = is_untitled and not names_chapter(sight.title) and (is_bare or bool(slot.label))
        is_stand_in = sight.kind == "other" and slot is not slots[0] and not _is_titled_as_listed(slot, sight.title)
        if sight.text.digest in notices:
            slot.gap = "failed", f"The site shows a notice in its place, the same as for other chapters. {_RETRY}"
        elif is_short and (is_untitled or is_stand_in):
            slot.gap = "failed", f"The site shows a short page, “{sight.title}”, in its place. {_RETRY}"
    return notices


def same_texts(evidence: Evidence, slots: Sequence[Slot], fewest_words: int = _HEADING_WORDS) -> list[list[Slot]]:
    groups: dict[str, list[Slot]] = defaultdict(list)
    for slot in slots:
        text = sight.text if (sight := evidence.sights.get(slot.key)) and not slot.gap else None
        if text and (text.words > fewest_words or text.has_images):
            groups[text.digest].append(slot)
    return [group for group in groups.values() if len(group) > 1]


def usual_length(evidence: Evidence, slots: Sequence[Slot]) -> int:
    """The chapters' median number of words; 0 if none has text."""
    texts = (sight.text for slot in slots if (sight := evidence.sights.get(slot.key)) and not slot.gap)
    return median_low([text.words for text in texts if text] or [0])


def _is_titled_as_listed(slot: Slot, title: str) -> bool:
    label, own = letters(slot.label), letters(title)
    return bool(label and own) and (label in own or own in label)


def _is_labelled(slot: Slot) -> bool:
    return names_chapter(slot.label) and number_in(slot.label) is not None


def _is_front(slot: Slot, group: Sequence[Slot]) -> bool:
    return any(is_above(slot.url, other.url) for other in group if other is not slot)


def _is_confirmed(state: SearchState, slot: Slot) -> bool:
    known = state.evidence.known.get(slot.key)
    return known is not None and known.text is not None and not known.is_provisional


def _is_sure(state: SearchState, slot: Slot) -> bool:
    return _is_confirmed(state, slot) or (state.seed is not None and state.evidence.key(state.seed) == slot.key)
