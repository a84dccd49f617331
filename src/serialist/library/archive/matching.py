"""Lays a search's plan over the stored chapters. Chapters match by identity, never by count or position."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from serialist.core.discovery.book import Slot
from serialist.core.discovery.order import merged
from serialist.core.discovery.plan import Plan
from serialist.library.archive.intake import Intake
from serialist.library.archive.stored_work import StoredWork
from serialist.model.works import NOT_FETCHED
from serialist.pages import chapter_number
from serialist.store.archive import Entry

UNLISTED = "The site no longer lists it."
IMPORTED_MARK = "imported-chapter="


def has_no_address(entry: Entry) -> bool:
    """It came from a book that doesn't say where each chapter was."""
    return IMPORTED_MARK in entry.url


def apply_plan(intake: Intake, plan: Plan) -> None:
    """A stored chapter that the plan lacks keeps its text and its place."""
    stored, sights = intake.stored, plan.ground.case.evidence.sights
    _pair_imported(stored, [slot for slot in plan.slots if slot.is_listed])
    planned: dict[Entry, None] = {}
    for slot in plan.slots:
        entry = stored.find(slot.url) or stored.by_key.get(slot.key) or stored.create(slot.url, slot.label or slot.url)
        if entry in planned:
            continue
        planned[entry] = None
        before = (entry.listed, entry.volume, entry.title)
        if slot.is_listed and not entry.listed:
            intake.mark(entry, None)
        entry.listed, entry.volume = slot.is_listed, slot.volume or entry.volume
        sight = sights.get(slot.key)
        if entry.version is None:
            entry.title = slot.label or (sight.title if sight and slot.gap else "") or entry.title
            if slot.gap:
                intake.fail(entry, *slot.gap)
            elif sight and sight.failure and entry.reason == NOT_FETCHED:
                intake.fail(entry, sight.failure, sight.reason)
                entry.next_url, entry.previous_url = sight.next, sight.previous
        elif sight and sight.is_fresh and not sight.failure and (sight.next, sight.previous) != _links(entry):
            entry.next_url, entry.previous_url = sight.next, sight.previous
            stored.touch(entry)
        if before != (entry.listed, entry.volume, entry.title):
            stored.has_changed = True
            stored.touch(entry)
    stored.drop([entry for entry in stored.entries if entry not in planned])
    stored.arrange(_with_the_rest(list(planned), stored.entries))
    for entry in stored.entries:
        if entry.listed and entry not in planned and (entry.key in plan.lost or has_no_address(entry)) and plan.found:
            entry.listed = False
            intake.mark(entry, UNLISTED)


def _links(entry: Entry) -> tuple[str | None, str | None]:
    return entry.next_url, entry.previous_url


def _with_the_rest(order: list[Entry], former: Sequence[Entry]) -> list[Entry]:
    """Chapters that followed none of the order go first, unless their numbers say that they follow all of it."""
    whole = merged(order, former)
    leading = whole[: whole.index(order[0])] if order else []
    if leading and not any(entry.pk for entry in order) and leading[0].state != "removed" and not leading[0].listed:
        first, last = chapter_number(leading[0].title), chapter_number(order[-1].title)
        if first and last and first > last:
            return whole[len(leading) :] + leading
    return whole


def _pair_imported(stored: StoredWork, links: Sequence[Slot]) -> None:
    traits: list[Callable[[str], Hashable]] = [lambda title: "".join(title.casefold().split()), chapter_number]
    for trait in traits:
        if not (unpaired := [entry for entry in stored.entries if has_no_address(entry)]):
            return
        unknown = [link for link in links if not stored.find(link.url)]
        counts = Counter(trait(entry.title) for entry in unpaired) + Counter(trait(link.label) for link in unknown)
        by_trait = {trait(link.label): link for link in unknown}
        for entry in unpaired:
            if (mark := trait(entry.title)) and counts[mark] == 2 and mark in by_trait:
                stored.readdress(entry, by_trait[mark].url)
