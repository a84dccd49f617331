"""A work's chapters in memory, with the changes that wait for the next commit."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property

from serialist.core.chapters.similarity import Copy
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.archive.texts import copy_of
from serialist.library.context import Context
from serialist.library.reading import chapter_marks, places
from serialist.model.ids import new_id
from serialist.model.urls import page_key
from serialist.store import works
from serialist.store.archive import saving
from serialist.store.archive.saving import Saved, StoredChapter, Text
from serialist.store.transaction import Tx

IMPORTED_MARK = "imported-chapter="
BATCH = 4
"""Chapters to a commit. With as many in flight, a crash costs at most eight."""


def has_no_address(entry: StoredChapter) -> bool:
    """Whether the chapter has no address on the work's site: it is another source's, or a book gave it none."""
    return entry.borrowed or IMPORTED_MARK in entry.url


def confirm_chapters(tx: Tx, work_pk: int) -> None:
    """Makes an interrupted download's provisional chapters final, so that it can't take out any added since."""
    checkpoint = Checkpoint.from_json(works.learned(tx, work_pk)[1])
    if checkpoint.provisional_from is not None:
        checkpoint.provisional_from = None
        works.change(tx, work_pk, trail=checkpoint.to_json())


class StoredWork:
    def __init__(self, context: Context, work_pk: int, tx: Tx) -> None:
        self.context = context
        self.work_pk = work_pk
        self.entries = saving.entries(tx, work_pk)
        by_pk = {entry.pk: entry for entry in self.entries}
        self.by_key = {key: by_pk[pk] for key, pk in saving.former_keys(tx, work_pk)}
        self.by_key.update((entry.key, entry) for entry in self.entries)
        self.stored = sum(entry.version is not None for entry in self.entries)
        self.has_changed = False
        self.is_on_hold = False
        """The changes wait for a commit that has something else to write."""
        self._ids = {entry.id for entry in self.entries}
        self._changed: dict[StoredChapter, None] = {}
        self._dropped: list[int] = []
        self._keys: list[tuple[str, StoredChapter]] = []
        self._forgotten: list[str] = []
        self._is_shifting = False
        self._versions: list[Saved] = []
        self._rederived: list[Saved] = []

    def find(self, url: str | None) -> StoredChapter | None:
        return self.by_key.get(page_key(url)) if url else None

    @cached_property
    def by_text(self) -> dict[str, StoredChapter]:
        """Each chapter by the digest of any version's text."""
        by_pk = {entry.pk: entry for entry in self.entries}
        with self.context.read() as tx:
            known = {text: by_pk[pk] for text, pk in saving.text_digests(tx, self.work_pk).items() if pk in by_pk}
        return known | {saved.text.text_digest: saved.entry for saved in (*self._versions, *self._rederived)}

    def copy(self, entry: StoredChapter, number: int | None = None, tx: Tx | None = None) -> Copy:
        """The text of one version, or of the shown one."""
        number = number or entry.version or 0
        for saved in reversed((*self._versions, *self._rederived)):
            if saved.entry is entry and saved.number == number:
                return copy_of(saved.text)
        with nullcontext(tx) if tx else self.context.read() as reading:
            return Copy(entry.title, *saving.version_text(reading, entry.pk, number))

    def create(self, url: str, title: str) -> StoredChapter:
        """Makes a chapter that is not in the reading order yet: `insert` or `arrange` puts it there."""
        entry = StoredChapter.at(url, title)
        if entry.id in self._ids:
            entry.id = new_id()
        self._ids.add(entry.id)
        self.by_key[entry.key] = entry
        return entry

    def insert(self, entry: StoredChapter, beside: StoredChapter | None, *, before: bool = False) -> None:
        """Puts a chapter after or before `beside`, or else last."""
        order = self.entries
        if order and before and beside is order[0]:
            entry.ordinal = order[0].ordinal - 1
            order.insert(0, entry)
        elif beside is None or (beside is order[-1] and not before):
            entry.ordinal = order[-1].ordinal + 1 if order else 0
            order.append(entry)
        else:
            at = order.index(beside) + (not before)
            self.arrange([*order[:at], entry, *order[at:]])
        self.touch(entry)

    def arrange(self, order: Sequence[StoredChapter]) -> None:
        """Sets the reading order, renumbering only the chapters that no longer fit."""
        last = None
        for entry in order:
            if not entry.pk or (last is not None and entry.ordinal <= last):
                entry.ordinal = (self.entries[0].ordinal if self.entries else 0) if last is None else last + 1
                self.has_changed |= bool(entry.pk)
                self.touch(entry)
            last = entry.ordinal
        self.entries = list(order)

    def touch(self, entry: StoredChapter) -> None:
        self._changed[entry] = None

    def alias(self, url: str, entry: StoredChapter) -> None:
        self.alias_key(page_key(url), entry)

    def alias_key(self, key: str, entry: StoredChapter) -> None:
        if self.by_key.get(key) is not entry:
            self.by_key[key] = entry
            self._keys.append((key, entry))

    def readdress(self, entry: StoredChapter, url: str) -> None:
        self.alias(url, entry)
        entry.url, entry.key = url, page_key(url)
        self.touch(entry)

    def part(self, entry: StoredChapter) -> None:
        """Gives a chapter a key that no page has, as its address shows another now."""
        entry.key, self._is_shifting = f"{entry.key.partition('#')[0]}#{entry.id}", True
        self.alias_key(entry.key, entry)
        self.touch(entry)

    def forget(self, keys: Sequence[str]) -> None:
        """Frees addresses that the site has taken from their chapters."""
        self._forgotten += keys
        self._is_shifting = True
        for key in keys:
            del self.by_key[key]

    def drop(self, unwanted: Sequence[StoredChapter]) -> None:
        """Forgets chapters that never had text."""
        if gone := {entry for entry in unwanted if entry.version is None}:
            self.entries = [entry for entry in self.entries if entry not in gone]
            self.by_key = {key: entry for key, entry in self.by_key.items() if entry not in gone}
            self._keys = [(key, entry) for key, entry in self._keys if entry not in gone]
            for entry in gone:
                self._changed.pop(entry, None)
                self._dropped.append(entry.pk)
            self.has_changed = True

    def retract(self, unwanted: Sequence[StoredChapter]) -> None:
        """Deletes chapters with their text. Only for pages that were never shown to be in the work."""
        if unwanted:
            self.commit(lambda tx: saving.retract(tx, self.work_pk, unwanted))
            self.stored -= len(unwanted)
            for entry in unwanted:
                entry.version = None
            self.drop(unwanted)
            vars(self).pop("by_text", None)

    def is_last_living(self, entry: StoredChapter) -> bool:
        """Whether only chapters that the site has dropped come after it."""
        living = (each for each in reversed(self.entries) if each.state != "removed" or each is entry)
        return next(living, None) is entry

    def add_version(self, entry: StoredChapter, number: int, text: Text, *, is_stub: bool = False) -> None:
        self._versions.append(Saved(entry, number, text, is_stub))
        if not is_stub:
            self.stored += entry.version is None
            entry.version, entry.digest, entry.title = number, text.digest, text.title
            entry.state, entry.reason, entry.stored_at = "stored", None, self.context.now()
            if "by_text" in vars(self):
                self.by_text[text.text_digest] = entry
        self.touch(entry)

    def rederive(self, entry: StoredChapter, number: int, text: Text) -> None:
        self._rederived.append(Saved(entry, number, text))
        if number == entry.version:
            entry.digest, entry.title = text.digest, text.title
            self.touch(entry)
        if "by_text" in vars(self):
            self.by_text[text.text_digest] = entry

    def is_waiting(self, entry: StoredChapter) -> bool:
        """Whether it has text that is not committed yet."""
        return any(saved.entry is entry for saved in (*self._versions, *self._rederived))

    def commit_if_due(self) -> None:
        if len(self._versions) + len(self._rederived) >= BATCH:
            self.commit()

    def commit(self, also: Callable[[Tx], None] | None = None) -> None:
        is_due = self._changed or self._dropped or self._keys or self._rederived or self._forgotten
        if also or (is_due and not self.is_on_hold):
            with self.context.write(durable=False) as tx:
                self.write(tx)
                if also:
                    also(tx)

    def write(self, tx: Tx) -> None:
        now, self.is_on_hold = self.context.now(), False
        changed, dropped, keys = list(self._changed), self._dropped, self._keys
        versions, rederived = self._versions, self._rederived
        self._changed, self._dropped, self._keys, self._versions, self._rederived = {}, [], [], [], []
        works.hold(tx, self.work_pk, changed_at=now if versions else None)
        if self._is_shifting:
            places.prepare_for_shift(tx, self.work_pk)
        saving.drop_empty(tx, dropped)
        saving.save(tx, self.work_pk, changed)
        saving.add_keys(tx, self.work_pk, keys)
        saving.add_versions(tx, self.work_pk, versions, now)
        saving.rederive(tx, self.work_pk, rederived)
        if self._is_shifting:
            saving.forget_keys(tx, self.work_pk, [key for key in self._forgotten if key not in self.by_key])
            chapter_marks.settle(tx, self.work_pk)
            self._forgotten, self._is_shifting = [], False
        self.has_changed |= bool(versions or rederived)
