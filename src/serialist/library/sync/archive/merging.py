"""Lays another device's outline of a work, and some of its texts, over the stored chapters.

The result is the union. The side that *leads* saw the site last, so its order and addresses stand; the other's chapters
go after the ones that they followed. No text is ever deleted or changed, and merging again changes nothing.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache

from serialist.core.chapters.ordering import with_the_rest
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.archive.chapter_saver import STUBBED
from serialist.library.archive.plan_applier import UNLISTED
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.library.catalogue.grouping import regroup
from serialist.library.context import Context
from serialist.library.reading import chapter_marks
from serialist.library.sync.archive.outline import ON_THE_SITE, Chapter, Outline, chapters_of
from serialist.library.sync.archive.pairing import Pairer
from serialist.library.sync.archive.texts import Texts, numbers_of, store_history
from serialist.library.sync.archive.versions import united
from serialist.model.ids import new_id
from serialist.model.urls import host_of
from serialist.model.works import Work
from serialist.store import doubts, works
from serialist.store.archive import synced
from serialist.store.archive.saving import StoredChapter, Text
from serialist.store.archive.synced import SyncedVersion
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Piece


@dataclass(slots=True)
class Merge:
    context: Context
    tx: Tx
    work: Work
    theirs: Outline
    they_lead: bool
    coming: Set[int]
    """The texts that are still on their way."""
    unwanted: Set[int]
    """Those that this device once had, and has replaced or taken out."""
    new_chapters: int = 0
    _stored: StoredWork = field(init=False)
    _own: dict[StoredChapter, Chapter] = field(init=False)
    """Our chapters as they were."""
    _placed: dict[Chapter, StoredChapter] = field(default_factory=dict)
    _histories: dict[StoredChapter, tuple[list[SyncedVersion], dict[SyncedVersion, Text]]] = field(default_factory=dict)

    def run(self, pieces: Sequence[Piece]) -> None:
        tx, pk = self.tx, self.work.pk
        self._stored, ours = StoredWork(self.context, pk, tx), chapters_of(tx, pk)
        stored, texts = self._stored, Texts(tx, ours, pieces, self.coming)
        self._own = {entry: ours[entry.pk] for entry in stored.entries}
        before = {entry: _row(entry) for entry in stored.entries}
        checkpoint = Checkpoint.from_json(works.learned(tx, pk)[1])
        self._place(texts)
        for chapter, entry in self._placed.items():
            self._take(chapter, entry, texts)
        self._address(checkpoint)
        changed = [entry for entry in stored.entries if before.get(entry) != _row(entry)]
        for entry in changed:
            stored.touch(entry)
        stored.write(tx)
        for entry, (history, new) in self._histories.items():
            store_history(tx, pk, entry, history, new, takes_images=self.context.settings.sync_images)
        is_described_anew = self._describe()
        if changed or self._histories or stored.has_changed or is_described_anew:
            works.hold(tx, pk, changed_at=self.context.now())
        if self.they_lead and not self.coming and self.theirs.checkpoint:
            self._take_checkpoint(checkpoint)
        chapter_marks.settle(tx, pk)
        if not self.coming:
            regroup(tx, sorted({self.work.host, *(host_of(entry.url) for entry in stored.entries)}))

    def _place(self, texts: Texts) -> None:
        """Finds or makes a row for each of their chapters."""
        newest = lru_cache(64)(texts.newest)
        pairs = Pairer(list(self._own.values()), self.theirs.chapters, newest, self._is_coming).run()
        entries, ids = {chapter: entry for entry, chapter in self._own.items()}, {entry.id for entry in self._own}
        unpaired = set(entries) - set(pairs.values())
        in_question = {key for each in unpaired if each.versions for key in (each.key, *each.keys)}
        for chapter in self.theirs.chapters:
            if chapter in pairs:
                self._placed[chapter] = entries[pairs[chapter]]
            elif newest(chapter) or self._is_a_gap(chapter, in_question):
                # Repairs and notes name a chapter by its id first.
                name = new_id() if chapter.id in ids else chapter.id
                ids.add(name)
                self._placed[chapter] = StoredChapter(name, chapter.url, chapter.key, chapter.title, 0)

    def _is_coming(self, chapter: Chapter) -> bool:
        return any(version.token in self.coming for version in chapter.versions)

    def _is_a_gap(self, chapter: Chapter, in_question: Set[str]) -> bool:
        """One whose text has yet to come is a gap meanwhile, so that no book is taken for whole."""
        if not chapter.versions:
            return True
        is_unwanted = all(version.token in self.unwanted for version in chapter.texts)
        return self.they_lead and not is_unwanted and chapter.key not in in_question

    def _take(self, chapter: Chapter, entry: StoredChapter, texts: Texts) -> None:
        own = self._own.get(entry)
        held = own.versions if own else []
        latest, stubs = own.texts[:1] if own else [], [each for each in held if each.is_stub]
        leading = chapter.versions if self.they_lead or not held else held
        known_stubs = {each.text_digest for each in leading if each.is_stub}
        history = united(held, chapter.versions, texts.copy, they_lead=self.they_lead)
        if self.they_lead or own is None:
            entry.url = chapter.url
            for name in ON_THE_SITE:
                setattr(entry, name, getattr(chapter, name))
        entry.published = entry.published or chapter.published
        if (history and not held) or ((self.they_lead or own is None) and bool(held) == bool(chapter.versions)):
            entry.state, entry.reason = chapter.state, chapter.reason
        if not history:
            entry.title = chapter.title if self.they_lead else entry.title
            return
        if history[-1].is_stub and history[-1].text_digest not in known_stubs:
            entry.state, entry.reason = "removed", STUBBED
        new = {each: text for each in history if each not in held and (text := texts.text(each))}
        numbers, shown = numbers_of(history, new), _shown(history, own, latest, chapter)
        if new or stubs != [each for each in held if each.is_stub]:
            self._histories[entry] = history, new
            self.new_chapters += not held
        if shown in new or shown.number != entry.version:
            text = new.get(shown) or texts.text(shown)
            entry.digest, entry.title = text.digest if text else None, shown.title
            entry.etag = entry.last_modified = None
            entry.stored_at = min(chapter.stored_at or shown.fetched_at, self.context.now())
        entry.version = numbers[shown]
        if not self._is_coming(chapter):
            entry.choices = max(entry.choices, chapter.choices)
        if (self.they_lead or not held) and chapter.shown_digest == shown.text_digest:
            entry.title, entry.etag, entry.last_modified = chapter.title, chapter.etag, chapter.last_modified

    def _address(self, checkpoint: Checkpoint) -> None:
        """Gives every chapter its place and its keys."""
        stored, theirs = self._stored, {entry: chapter for chapter, entry in self._placed.items()}
        leading, other = (theirs, self._own) if self.they_lead else (self._own, theirs)
        is_settled = self.theirs.checkpoint is not None if self.they_lead else checkpoint.is_settled
        owners = {key: entry for entry, chapter in leading.items() for key in chapter.keys}
        owners |= {chapter.key: entry for entry, chapter in leading.items()}
        has_shifted = any(each.versions and owners.get(each.key, entry) is not entry for entry, each in other.items())
        gaps = {entry for entry in other if entry not in leading and entry.version is None}
        useless = {entry for entry in gaps if is_settled or other[entry].key in owners}
        stored.drop([entry for entry in stored.entries if entry in useless])
        order = with_the_rest(list(leading), [entry for entry in other if entry not in useless])
        last = max((at for at, entry in enumerate(order) if entry in leading), default=0)
        for at, entry in enumerate(order):
            if entry in leading:
                entry.key = leading[entry].key
            elif entry.version and has_shifted and not has_no_address(entry):
                stored.part(entry)
                entry.next_url = entry.previous_url = entry.etag = entry.last_modified = None
                entry.state, entry.reason, entry.listed = "removed", UNLISTED, False
            elif entry.key in owners:
                stored.part(entry)
            elif entry.listed and is_settled and at < last and not (self.they_lead and self.coming):
                entry.state, entry.reason, entry.listed = "removed", UNLISTED, False
            owners[entry.key] = entry
        for entry, chapter in other.items():
            site = entry.key.partition("/")[0]
            # Where addresses count positions, the site's next chapter will have one that has come free.
            kept = (key for key in (chapter.key, *chapter.keys) if not has_shifted or key.partition("/")[0] != site)
            owners |= {key: entry for key in kept if key not in owners and entry not in useless}
        stored.arrange(order)
        if has_shifted or stored.by_key.keys() - owners.keys():
            stored.forget([key for key in stored.by_key if key not in owners])
        for key, entry in owners.items():
            stored.alias_key(key, entry)

    def _describe(self) -> bool:
        ours = synced.details(self.tx, self.work.pk)
        news = {
            name: value
            for name, value in self.theirs.details.items()
            if name in ours and value not in (None, ours[name]) and (self.they_lead or ours[name] is None)
        }
        # Any other work's address is in the replica.
        if self.they_lead and self.work.is_source and self.theirs.url != self.work.url:
            news |= {"url": self.theirs.url, "host": host_of(self.theirs.url)}
        if news:
            works.change(self.tx, self.work.pk, **news)
        return bool(news)

    def _take_checkpoint(self, own: Checkpoint) -> None:
        """With it and the doubts, the next update goes on from where the other device's ended."""
        tx, pk, trail = self.tx, self.work.pk, self.theirs.checkpoint
        first, placed = own.provisional_from, set(self._placed.values())
        if first and any(entry.pk >= first and entry not in placed for entry in self._stored.entries):
            checkpoint = Checkpoint.from_json(trail)
            checkpoint.is_settled, checkpoint.provisional_from = False, first
            trail = checkpoint.to_json()
        works.change(tx, pk, trail=trail)
        for of_sources in (False, True):
            found = [doubt for doubt, _ in self.theirs.doubts if doubt.code.startswith("source_") == of_sources]
            doubts.replace(tx, pk, found, of_sources=of_sources)
        doubts.dismiss(tx, pk, [doubt for doubt, is_dismissed in self.theirs.doubts if is_dismissed])


def _row(entry: StoredChapter) -> tuple[object, ...]:
    return tuple(getattr(entry, name) for name in StoredChapter.__slots__ if name != "ordinal")


def _shown(
    history: Sequence[SyncedVersion], own: Chapter | None, latest: Sequence[SyncedVersion], theirs: Chapter
) -> SyncedVersion:
    """The newest text, unless a reader has gone back from it. `latest` is ours from before the merge."""
    texts = [each for each in reversed(history) if not each.is_stub]
    knows_the_newest = bool(theirs.texts) and theirs.texts[0].text_digest == texts[0].text_digest
    if own and texts[0] in latest and not (knows_the_newest and theirs.choice > own.choice):
        return next((each for each in own.versions if each.number == own.shown), texts[0])
    chosen = (each for each in (*texts, *history) if knows_the_newest and each.text_digest == theirs.shown_digest)
    return next(chosen, texts[0])
