"""Tells when a site whose addresses count positions has given one chapter's address to another."""

from collections.abc import Sequence

from serialist.core.chapters.similarity import bare
from serialist.core.discovery.book import Slot
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.recheck import changed_rows
from serialist.library.archive.chapter_saver import STUBBED
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.model.labels.chapters import chapter_number
from serialist.model.pages import Link
from serialist.model.urls import counts_by_one, natural
from serialist.store.archive.saving import StoredChapter


class Positions:
    def __init__(self, stored: StoredWork, chapters: Sequence[StoredChapter], plan: Plan) -> None:
        self._stored = stored
        listed = plan.found.slots if plan.found else []
        is_counted = counts_by_one([slot.url for slot in listed[-3:]])
        self.rows = [Link(slot.url, slot.label) for slot in listed] if is_counted else []
        """The list, if its addresses count. A row's title then says whose the address is now."""
        living = (each for each in chapters if each.listed or each.state == "stored" or each.reason == STUBBED)
        own = [each.url for each in living if not has_no_address(each)]
        self._former = set(map(_last_number, own)) if is_counted or counts_by_one(own[-3:]) else set()
        self.has_only_links = bool(self._former) and not listed
        """The addresses count, and there is no list."""
        self._present = {_last_number(row.url) for row in self.rows}
        self._steady = changed_rows.unchanged(plan.ground.state, plan) if is_counted else set()
        self._titles = {bare(row.title) for row in self.rows}

    def is_steady(self, entry: StoredChapter) -> bool:
        """Whether the chapter's row in the list reads as it did, even if the list counts otherwise than the pages."""
        return entry.key in self._steady

    def has_changed(self, entry: StoredChapter, url: str) -> bool:
        """Whether the chapter's being at `url` means that an address has changed hands, if only under a new slug."""
        if self._stored.find(url) not in (None, entry):
            return True
        old, new = _last_number(entry.url), _last_number(url)
        return old != new and not has_no_address(entry) and (new in self._former or old in self._present)

    def is_anothers(self, entry: StoredChapter, slot: Slot | None) -> bool:
        """Whether the row at the chapter's address has another number, and no row has its title."""
        numbers = chapter_number(entry.title), chapter_number(slot.label if slot else "")
        return bool(self.rows) and all(numbers) and numbers[0] != numbers[1] and bare(entry.title) not in self._titles


def _last_number(url: str) -> tuple[str | int, ...]:
    return tuple(natural(url)[-2:-1])
