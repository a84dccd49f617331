"""Checks the order against the chapters' own numbers and links, mending what it can and naming the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from serialist.library.archive.matching import merged
from serialist.library.download.page_source import PageFailure
from serialist.library.download.run import Run
from serialist.library.download.runner import Step
from serialist.model.works import Gap
from serialist.pages import chapter_number
from serialist.store.archive import Entry

_WIDEST_HOLE = 50
_NEARLY_ALL = 0.9
_REGULAR = 0.6


def check_numbering(run: Run) -> Step[None]:
    _settle_order(run)
    for before, after, numbers in list(_holes(run.holdings.entries)):
        for number in list(numbers):
            if found := (yield from _guess(run, before, after, number)):
                numbers.remove(number)
                before = found
        if numbers:
            which = f"chapter {numbers[0]}" if len(numbers) == 1 else f"chapters {numbers[0]} to {numbers[-1]}"
            reason = f"The numbering skips {which} before “{after.title}”, and no list or link on the site fills that."
            run.gaps.append(Gap(after.url, reason))
    titled = list(filter(None, (chapter_number(entry.title) for entry in run.holdings.entries)))
    if run.trail.by_date and len(titled) > 3 and len(set(titled)) < _REGULAR * len(titled):
        run.warnings.append(
            "Many chapter numbers come twice, so the blog may mix two serials that nothing tells apart. "
            "If the serial has a contents page, give that."
        )
    first = titled[0] if titled else (1,)
    if run.wishes.is_insistent and len(first) == 1 and first[0] > 2 and _is_regular(run.holdings.entries):
        run.warnings.append(f"The first chapter that the site offers is number {first[0]}.")


def _steps(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry, int, int]]:
    """Numbered neighbours within one volume, the step between their numbers, and how many others lie between."""
    numbered = [(at, entry, number) for at, entry in enumerate(entries) if (number := chapter_number(entry.title))]
    for (at, before, low), (later, after, high) in pairwise(numbered):
        if low[:-1] == high[:-1]:
            yield before, after, high[-1] - low[-1], later - at - 1


def _is_regular(entries: Sequence[Entry]) -> bool:
    steps = [step for _, _, step, _ in _steps(entries)]
    return len(steps) > 1 and steps.count(1) >= _REGULAR * len(steps)


def _holes(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry, list[int]]]:
    suspects = [step for step in _steps(entries) if step[3] + 1 < step[2] <= _WIDEST_HOLE]
    if suspects and _is_regular(entries):
        present = {chapter_number(entry.title) for entry in entries}
        for before, after, step, _ in suspects:
            *volume, low = chapter_number(before.title) or (0,)
            absent = [number for number in range(low + 1, low + step) if (*volume, number) not in present]
            # "Chapters 4-5" is one page with two numbers.
            if absent and not re.search(rf"\d\s*[-–&,+/~]\s*{absent[-1]}\b", before.title):
                yield before, after, absent


def _guess(run: Run, before: Entry, after: Entry, number: int) -> Step[Entry | None]:
    """Where the neighbours' addresses differ only by their numbers, the missing chapter's follows from them."""
    pieces, others = re.split(r"(\d+)", before.url), re.split(r"(\d+)", after.url)
    differing = [at for at, pair in enumerate(zip(pieces, others, strict=False)) if pair[0] != pair[1]]
    if len(pieces) != len(others) or len(differing) != 1 or not differing[0] % 2:
        return None
    digits = pieces[differing[0]]
    if (chapter_number(before.title) or (-1,))[-1] != int(digits[:18]):
        return None
    pieces[differing[0]] = str(number).zfill(len(digits))
    if run.holdings.find(url := "".join(pieces)):
        return None
    visit = yield from run.visitor.page(url)
    if isinstance(visit, PageFailure) or visit.page.kind != "chapter" or run.holdings.find(visit.url):
        return None
    visits = yield from run.visitor.parts(visit, run.holdings.by_key.__contains__)
    if isinstance(visits, PageFailure) or (chapter_number(visit.page.title) or (-1,))[-1] != number:
        return None
    entry = run.holdings.create(url, visit.page.title)
    entry.volume = before.volume
    run.holdings.insert(entry, before)
    return run.intake.take_pages(entry, visits)


def _settle_order(run: Run) -> None:
    """Where the links visit the chapters in another order than the list, the titles' numbers decide."""
    order = run.holdings.entries
    if run.trail.by_date or all(one.next_url in (None, other.url) for one, other in pairwise(order)):
        return
    successors = {entry: run.holdings.find(entry.next_url) for entry in order}
    heads = set(order) - {after for entry, after in successors.items() if after is not entry}
    chained = max((_chain(head, successors) for head in order if head in heads), key=len, default=[])
    if len(chained) < _NEARLY_ALL * len(order) or (by_chain := merged(chained, order)) == order:
        return
    agreeing = sum(successors[one] is other for one, other in pairwise(order))
    # With no numbers to go by, a list that hardly ever agrees with the links is sorted some other way.
    by_links = (_descents(by_chain), 2 * agreeing >= len(order)) < (_descents(order), True)
    if by_links:
        run.holdings.arrange(by_chain)
    winner = "links" if by_links else "list"
    run.warnings.append(f"The site's list and its next links disagree on the order. The book follows the {winner}.")


def _chain(head: Entry, successors: Mapping[Entry, Entry | None]) -> list[Entry]:
    chained: dict[Entry, None] = {}
    entry: Entry | None = head
    while entry is not None and entry not in chained:
        chained[entry] = None
        entry = successors.get(entry)
    return list(chained)


def _descents(entries: Sequence[Entry]) -> int:
    numbers = [number for entry in entries if (number := chapter_number(entry.title))]
    return sum(later < earlier for earlier, later in pairwise(numbers))
