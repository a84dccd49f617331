"""Checks each chapter's text against its siblings, and gathers what the pages themselves left in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import quantiles

from serialist.core.discovery.book import Slot
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.strays import same_texts, usual_length
from serialist.core.discovery.titles import letters, names_volume, number_in, quoted
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import names_chapter
from serialist.model.text import counted

_SETTLED = ("next_", "list_", "kind_")
"""A page's doubts about its links, lists and kind, which the rest of the site settles or the audit restates."""
_FEWEST_SIBLINGS = 3
_LONGEST_TEASER = 450
_SHORT_SHARE = 0.45
"""Of the length that three chapters in four exceed, where the lengths are even."""
_ONE_LINE = 40
_MOST_SHORT_RUNS = 4
"""Short chapters in more places than this are the author's way."""


def chapter_doubts(state: SearchState, plan: Plan) -> list[Doubt]:
    """The doubts about each chapter's text. Those of chapters that were not read again stand."""
    evidence = state.evidence
    earlier: dict[str, list[Doubt]] = defaultdict(list)
    for doubt in state.checkpoint.text_doubts:
        earlier[evidence.key(doubt.url)].append(doubt)
    slots = [slot for slot in plan.slots if slot.key in evidence.held and not slot.gap]
    short = dict(_short_texts(state, plan, slots))
    is_all_lists = 2 * sum(evidence.sights[slot.key].kind != "chapter" for slot in slots) > len(slots)
    is_plain = len(slots) > _FEWEST_SIBLINGS and usual_length(evidence, slots) > _LONGEST_TEASER
    doubts = []
    for slot in slots:
        sight, known = evidence.sights[slot.key], evidence.known.get(slot.key)
        if known and sight.text is known.text and not known.is_provisional:
            doubts += earlier[slot.key]
            continue
        own = [each for each in (sight.text.doubts if sight.text else ()) if not each.code.startswith(_SETTLED)]
        # Among chapters that have their text, a page of a few lines is judged by its length.
        own = [each for each in own if each.code != "text_by_script" or each.is_loss or not is_plain]
        doubts += [Doubt(each.code, slot.url, each.message, each.is_loss) for each in own if sight.kind == "chapter"]
        if sight.kind != "chapter" and _should_have_story(slot, sight, is_all_lists=is_all_lists):
            doubts.append(Doubt("no_story", slot.url, "No story was found on the page."))
        doubts += [short[slot]] if slot in short and not any(each.is_loss for each in own) else []
    return doubts


def _should_have_story(slot: Slot, sight: Sight, *, is_all_lists: bool) -> bool:
    """Whether the page ought to have a story. A part's opening page, which only lists its sections, has none."""
    page = sight.outline
    has_own_list = page is not None and bool(page.listings) and page.listings[0].source == "contents"
    if not has_own_list:
        return names_chapter(slot.label) or not names_volume(slot.label or sight.title)
    return (names_chapter(slot.label) or is_all_lists) and not (sight.next and sight.previous)


def text_doubts(state: SearchState, plan: Plan, of_chapters: Sequence[Doubt]) -> list[Doubt]:
    """The doubts about texts as the reader sees them: each kind once, however many chapters have it."""
    evidence = state.evidence
    by_code: dict[tuple[str, bool], list[Doubt]] = defaultdict(list)
    for doubt in of_chapters:
        by_code[doubt.code, doubt.is_loss].append(doubt)
    doubts = []
    for (code, is_loss), group in by_code.items():
        titles = [sight.title or sight.url for each in group if (sight := evidence.at(each.url))]
        doubts.append(Doubt(code, group[0].url, f"{quoted(titles)}: {group[0].message}", is_loss))
    for twins in same_texts(evidence, plan.slots):
        titles = [evidence.sights[slot.key].title for slot in twins]
        message = f"{quoted(titles)} have the same text, so the site may show the wrong one for some of them."
        doubts.append(Doubt("same_text", twins[1].url, message, not plan.ground.profile.is_comic))
    return doubts


def _short_texts(state: SearchState, plan: Plan, slots: Sequence[Slot]) -> Iterator[tuple[Slot, Doubt]]:
    """Doubts the chapters far shorter than the others. The more their lengths vary, the shorter one must be."""
    sights = {slot: state.evidence.sights[slot.key] for slot in slots}
    profile = plan.ground.profile
    # A part's opening page is followed by its sections: 3, then 3.1.
    numbers = [number_in(sight.title) or () for sight in sights.values()]
    openers = {slot for slot, (one, other) in zip(slots, pairwise(numbers), strict=False) if one and other[:-1] == one}
    chapters = {
        slot: sight.text
        for slot, sight in sights.items()
        if sight.text
        and sight.kind == "chapter"
        and slot not in openers
        and (number_in(sight.title) or not profile.titles.is_numbered)
    }
    if profile.is_comic:
        message = "No picture was found on the page, though the other pages have one."
        for slot, text in chapters.items():
            if sights[slot].is_fresh and not text.has_images:
                yield slot, Doubt("no_picture", slot.url, message, True)
        return
    if len(chapters) < _FEWEST_SIBLINGS:
        return
    lengths = sorted(text.words for text in chapters.values())
    low, usual, high = quantiles(lengths[max(len(lengths) // 5, 1) :], method="inclusive")
    bound = min(_SHORT_SHARE * low * (low / max(high, 1)) ** 1.4, _LONGEST_TEASER)
    short = {slot for slot, text in chapters.items() if text.words < bound and not text.has_images}
    unnumbered = list(takewhile(lambda slot: not number_in(sights[slot].title), slots))
    # Front matter is what comes before the numbers begin, or is titled as a preface or as the work.
    first = sights[slots[0]].title
    is_front = names_chapter(first) or letters(first) in profile.work_titles
    short.difference_update(unnumbered if len(unnumbered) < len(slots) / 2 else unnumbered[:is_front])
    if sum(is_short for is_short, _ in groupby(slots, short.__contains__)) > _MOST_SHORT_RUNS:
        return
    for slot in short:
        words = chapters[slot].words
        message = (
            f"It has {counted(words, 'word')}, far fewer than the other chapters, so it may be a teaser or a notice. "
            "`serialist update` looks at it again."
        )
        # A notice mostly stands for the newest chapter; a one-line chapter amid others is more often meant.
        is_notice = slot is slots[-1] and words < min(_ONE_LINE, usual / 8) and profile.titles.says_chapter
        yield slot, Doubt("short_text", slot.url, message, is_notice)
