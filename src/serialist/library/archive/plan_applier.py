"""Applies a search's plan to the stored chapters. Chapters match by identity, never by count or position."""

from collections.abc import Sequence

from serialist.core.chapters.ordering import with_the_rest
from serialist.core.chapters.reconcile import namesakes
from serialist.core.chapters.similarity import bare
from serialist.core.discovery.book import Slot
from serialist.core.discovery.plan import Plan
from serialist.library.archive.chapter_saver import ChapterSaver
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.model.labels.chapters import chapter_number
from serialist.model.labels.ranges import Span, holds
from serialist.model.pages import Link, Page
from serialist.model.sequences import merged
from serialist.model.urls import page_key
from serialist.model.works import NOT_FETCHED
from serialist.store.archive.saving import StoredChapter

UNLISTED = "The site no longer lists it."


def keeps_its_place(stored: StoredWork, entry: StoredChapter, page: Page) -> bool:
    """Whether the page has the chapter's title or number, or links to a chapter of the work, whatever its text is."""
    own, shown = bare(entry.title), bare(page.title)
    number = chapter_number(entry.title)
    is_titled = (bool(own and shown) and (own in shown or shown in own)) or (
        number and number == chapter_number(page.title)
    )
    return bool(is_titled or any(map(stored.find, (page.next, page.previous))))


def apply_plan(saver: ChapterSaver, plan: Plan, former: Sequence[StoredChapter]) -> None:
    """Adds and orders chapters as planned. One that the plan lacks keeps its text, and its position in `former`."""
    stored, sights = saver.stored, plan.ground.state.evidence.sights
    _pair_imported(saver, [slot for slot in plan.slots if slot.is_listed])
    planned: dict[StoredChapter, None] = {}
    for slot in plan.slots:
        entry = stored.find(slot.url) or stored.by_key.get(slot.key) or stored.create(slot.url, slot.label or slot.url)
        if entry in planned:
            continue
        planned[entry] = None
        before = (entry.listed, entry.volume, entry.title)
        if former and slot.is_listed and page_key(slot.url) != entry.key:
            stored.readdress(entry, slot.url)
        # One that comes back is fetched first, since its address may be another's by now.
        if slot.is_listed and not entry.listed and slot.key in plan.ground.state.evidence.held:
            saver.mark(entry, None)
        elif entry.key in plan.lost and entry.version and entry not in saver.vanished:
            # Only a link that was stored long ago still leads to it.
            saver.vanished.append(entry)
        entry.listed, entry.volume = slot.is_listed, slot.volume or entry.volume
        sight = sights.get(slot.key)
        if entry.version is None:
            entry.title = (
                slot.label or (sight.title if sight and (slot.gap or sight.failure == "locked") else "") or entry.title
            )
            if slot.gap:
                saver.fail(entry, *slot.gap)
            elif sight and sight.failure and entry.reason == NOT_FETCHED:
                saver.fail(entry, sight.failure, sight.reason)
                entry.next_url, entry.previous_url = sight.next, sight.previous
        elif (
            sight
            and sight.is_fresh
            and sight.failure in (None, "locked")
            and (sight.next, sight.previous) != _links(entry)
        ):
            entry.next_url, entry.previous_url = sight.next, sight.previous
            stored.touch(entry)
        if before != (entry.listed, entry.volume, entry.title):
            stored.has_changed = True
            stored.touch(entry)
    _skip_unwanted(stored, list(planned), plan.ground.state.spans)
    stored.drop([entry for entry in stored.entries if entry not in planned])
    kept = set(stored.entries)
    stored.arrange(
        merged(
            with_the_rest(list(planned), [entry for entry in former if entry in kept] or stored.entries), stored.entries
        )
    )
    for entry in stored.entries:
        if entry.listed and entry not in planned and (entry.key in plan.lost or has_no_address(entry)) and plan.found:
            entry.listed = False
            saver.mark(entry, UNLISTED)
    for gap in [entry for entry in planned if entry.state == "locked"]:
        saver.unlock(gap)


def _skip_unwanted(stored: StoredWork, order: Sequence[StoredChapter], spans: list[Span] | None) -> None:
    for place, entry in enumerate(order, 1):
        is_skipped = entry.version is None and spans is not None and not holds(spans, place)
        if is_skipped != (entry.state == "skipped"):
            entry.state, entry.reason = ("skipped", None) if is_skipped else ("missing", NOT_FETCHED)
            stored.has_changed = True
            stored.touch(entry)


def _links(entry: StoredChapter) -> tuple[str | None, str | None]:
    return entry.next_url, entry.previous_url


def _pair_imported(saver: ChapterSaver, slots: Sequence[Slot]) -> None:
    stored = saver.stored
    if unpaired := dict.fromkeys(entry for entry in stored.entries if has_no_address(entry) and not entry.borrowed):
        unknown = [Link(slot.url, slot.label) for slot in slots if not stored.find(slot.url)]
        for entry, link in list(namesakes(list(unpaired), unknown)):
            stored.readdress(entry, link.url)
        saver.vanished = [entry for entry in saver.vanished if has_no_address(entry) or entry not in unpaired]
