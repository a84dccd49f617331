"""Handles sites whose addresses count positions: adding or removing a chapter moves every later text to another.

That looks like many edits, so a page that shows another text altogether waits until the others have been seen.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from serialist.core.chapters.reconcile import RELATED, is_another_chapter
from serialist.core.chapters.similarity import likeness
from serialist.library.archive.chapter_saver import STUBBED, ChapterSaver
from serialist.library.archive.page_reader import FetchedPage
from serialist.library.archive.plan_applier import UNLISTED
from serialist.library.archive.stored_work import StoredWork
from serialist.library.archive.texts import copy_of
from serialist.model.labels.chapters import numbers_differ
from serialist.model.pages import Page
from serialist.model.urls import counts_by_one, site_of
from serialist.store.archive import saving
from serialist.store.archive.saving import StoredChapter, Text

_NOTICE_WORDS = 100


@dataclass(slots=True)
class Stray:
    entry: StoredChapter
    page: Page
    parts: Sequence[FetchedPage]
    text: Text
    owner: StoredChapter | None
    """The other chapter whose text this is."""


def stray(
    saver: ChapterSaver, entry: StoredChapter, page: Page, parts: Sequence[FetchedPage], text: Text
) -> Stray | None:
    """Returns the page as a `Stray` if its text may be another chapter's, or None if it is plainly this one's."""
    stored = saver.stored
    if text.digest == entry.digest:
        return None
    owner = stored.by_text.get(text.text_digest) if text.words > _NOTICE_WORDS else None
    if entry.version is None:
        is_earlier = owner and (owner.stored_at or 0) < saver.started_at and owner not in saver.vanished
        return Stray(entry, page, parts, text, owner) if is_earlier else None
    if stored.is_waiting(entry):
        return None
    with stored.context.read() as tx:
        held = saving.held_versions(tx, entry.pk)
        if any(version.text_digest == text.text_digest for version in held):
            return None
    old, new = stored.copy(entry), copy_of(text)
    is_unrelated = (text.words > _NOTICE_WORDS and likeness(old, new) < RELATED) or is_another_chapter(old, new)
    if is_unrelated and not owner and text.title != entry.title:
        owner = _namesake(stored, text.title)
    return Stray(entry, page, parts, text, owner) if owner or is_unrelated else None


def _namesake(stored: StoredWork, title: str) -> StoredChapter | None:
    """The only chapter with this title, if addresses count positions: the title then tells whose a notice is."""
    living = [each for each in stored.entries if each.version and (each.state == "stored" or each.reason == STUBBED)]
    named = [each for each in living if each.title == title]
    return named[0] if len(named) == 1 and counts_by_one([each.url for each in living[-3:]]) else None


def has_shifted(strays: Sequence[Stray]) -> bool:
    """Whether some chapter's text has left its own address for another."""
    counts = Counter(each.text.text_digest for each in strays if each.entry.version)
    changed = {each.entry for each in strays if each.entry.version}
    owners = (
        each.owner
        for each in strays
        if each.owner and (counts[each.text.text_digest] < 2 or each.owner.title == each.text.title)
    )
    return bool(changed) and any(owner in changed or owner.state == "removed" for owner in owners)


def settle(saver: ChapterSaver, strays: Sequence[Stray]) -> None:
    """Takes the pages as edits and repeats, or as new chapters at the addresses of old ones."""
    stored = saver.stored
    for each in _without_notices(saver, list({each.entry: each for each in strays}.values())):
        entry = each.entry
        if entry.version and is_another_chapter(stored.copy(entry), copy_of(each.text)):
            entry = succeed(saver, entry)
        saver.take_pages(entry, each.page, each.parts, each.text)


def is_reused(entry: StoredChapter, title: str) -> bool:
    """Whether the site had taken this chapter down, and the title now at its address has another number."""
    return entry.state == "removed" and entry.reason != STUBBED and numbers_differ(entry.title, title)


def succeed(saver: ChapterSaver, entry: StoredChapter) -> StoredChapter:
    """Puts a new chapter at this one's address. Those that the site has taken down from the end stay before it."""
    beside = None if saver.stored.is_last_living(entry) else entry
    saver.stored.insert(successor := _vacate(saver, entry), beside)
    return successor


def free_address(saver: ChapterSaver, entry: StoredChapter) -> None:
    """Takes a chapter's address from it, because that now shows another chapter."""
    key = entry.key
    _vacate(saver, entry)
    saver.stored.forget([key])


def free_all(saver: ChapterSaver, entries: Sequence[StoredChapter]) -> None:
    """Takes from these chapters every address that they have had, so that each is found again by its text."""
    stored, parted = saver.stored, set(entries)
    keys = [key for key, entry in stored.by_key.items() if entry in parted and not key.endswith(f"#{entry.id}")]
    for entry in entries:
        _part(saver, entry)
    stored.forget([key for key in keys if site_of(f"http://{key}") == site_of(stored.by_key[key].url)])


def _without_notices(saver: ChapterSaver, strays: Sequence[Stray]) -> list[Stray]:
    """Marks as stubs the chapters that now show one same text, however long, and returns the other pages."""
    counts = Counter(each.text.text_digest for each in strays if each.entry.version)
    rest = []
    for each in strays:
        if each.entry.version and counts[each.text.text_digest] > 1 and not is_reused(each.entry, each.text.title):
            saver.fail(each.entry, "gone", STUBBED)
        else:
            rest.append(each)
    return rest


def _vacate(saver: ChapterSaver, entry: StoredChapter) -> StoredChapter:
    """Hands the chapter's address to a new one with no text yet."""
    successor = saver.stored.create(entry.url, entry.title)
    successor.listed, successor.volume = entry.listed, entry.volume
    _part(saver, entry)
    return successor


def _part(saver: ChapterSaver, entry: StoredChapter) -> None:
    saver.stored.part(entry)
    entry.listed, entry.next_url, entry.previous_url, entry.etag, entry.last_modified = False, None, None, None, None
    saver.mark(entry, UNLISTED)
    saver.parted.append(entry)
