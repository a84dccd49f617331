"""Takes a chapter's text into the archive: as a new chapter, a renamed one, an edit or a stub."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import takewhile

from serialist.core.chapters.reconcile import Change, change_between, former_self, is_same_chapter
from serialist.core.chapters.similarity import FEW_WORDS
from serialist.core.discovery.events import FailureKind
from serialist.core.discovery.titles import quoted
from serialist.library.archive.page_reader import FetchedPage, PageReader
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.library.archive.template_learning import Learner, read_again
from serialist.library.archive.texts import copy_of, pages_in
from serialist.model.pages import Page
from serialist.model.sequences import merged
from serialist.model.works import Gap
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import StoredChapter, Text

STUBBED = "The site now shows a notice or a sample in its place."
_MOST_NAMESAKES, _NEARBY = 5, 4


class ChapterSaver:
    def __init__(self, reader: PageReader, stored: StoredWork, work_title: str) -> None:
        self.reader, self.stored, self.work_title = reader, stored, work_title
        self.learner = Learner(reader, stored, work_title)
        self.started_at = stored.context.now()
        self.new = self.edited = 0
        self.expects_rewrites = False
        """The reader says that the author has written it anew, so a shorter text is no stub."""
        self.notices: Container[str] = ()
        """The digests of texts that are stubs even so."""
        self.removed: set[StoredChapter] = set()
        self.unchecked: list[Gap] = []
        """Stored chapters that could not be compared with the site."""
        self.locked: list[StoredChapter] = []
        """Stored chapters that the site shows only to some."""
        self.parted: list[StoredChapter] = []
        """Stored chapters whose addresses now show other chapters."""
        self.rewritten: list[StoredChapter] = []
        self.renamed: list[tuple[str, StoredChapter]] = []
        """Chapters that turned up at a new address, each with the key that it had."""
        self.vanished = [
            entry
            for entry in stored.entries
            if (entry.state == "removed" and not entry.listed) or has_no_address(entry)
        ]
        """Stored chapters that may turn up under another address."""
        self._by_title: dict[str, list[StoredChapter]] = defaultdict(list)
        for entry in stored.entries:
            self._by_title[entry.title] += [entry] * bool(entry.version)

    def take_pages(self, entry: StoredChapter, page: Page, parts: Sequence[FetchedPage], text: Text) -> None:
        """Stores a chapter's text with its links, date and addresses. `page` has the whole chapter's links."""
        was_empty, first = entry.version is None, parts[0]
        taken = self.take(entry, text, page)
        before = (taken.next_url, taken.previous_url, taken.etag, taken.last_modified)
        taken.next_url, taken.previous_url = page.next, page.previous
        # The first page can't vouch for the others.
        taken.etag, taken.last_modified = (first.etag, first.last_modified) if len(parts) == 1 else (None, None)
        taken.published = page.published or taken.published
        if before != (taken.next_url, taken.previous_url, taken.etag, taken.last_modified):
            self.stored.touch(taken)
        for url in (page.url, *(part.url for part in parts)):
            if not self.stored.find(url):
                self.stored.alias(url, taken)
        if was_empty and taken is entry:
            self.learner.observe(entry, text, first.page)
        self.stored.commit_if_due()

    def remarks(self, work: str, unasked: Container[str]) -> list[str]:
        """What the reader should know of the stored chapters that were compared."""
        remarks = []
        if locked := [entry.title for entry in self.locked if entry.url not in unasked]:
            remarks.append(f"Locked on the site, and kept here: {quoted(locked)}.")
        if self.rewritten:
            remarks.append(
                f"The site has a wholly new text for {quoted([entry.title for entry in self.rewritten])}. "
                f"`serialist revert {work} CHAPTER` shows the former one again."
            )
        return remarks

    def retract(self, entries: Sequence[StoredChapter]) -> None:
        """Takes out provisional chapters that have turned out to be no part of the work."""
        self.new -= sum((entry.stored_at or 0) >= self.started_at for entry in entries)
        self.removed.difference_update(entries)
        self.stored.retract(entries)

    def take(self, entry: StoredChapter, text: Text, page: Page | None = None) -> StoredChapter:
        if entry.version is None and (former := self._renamed(entry, text, page)):
            was_borrowed, edited = former.borrowed, self.edited
            self.replace(entry, former)
            self._compare(former, text)
            # Two sites' copies of one chapter always differ a little.
            self.edited = edited if was_borrowed else self.edited
            return former
        if entry.version is None:
            self.stored.add_version(entry, 1, text)
            self.new += 1
        else:
            self._compare(entry, text)
        return entry

    def replace(self, placeholder: StoredChapter, former: StoredChapter) -> None:
        """Gives a stored chapter the address and the place under which it has turned up."""
        stored, vanished = self.stored, set(self.vanished)
        # The chapters that the site has dropped stay after the one that they followed.
        run = [former, *takewhile(vanished.__contains__, stored.entries[stored.entries.index(former) + 1 :])]
        moving = set(run)
        order = merged([entry for entry in stored.entries if entry not in moving], [placeholder, *run])
        stored.drop([placeholder])
        stored.arrange([entry for entry in order if entry is not placeholder])
        self.renamed.append((former.key, former))
        former.borrowed = False
        stored.readdress(former, placeholder.url)
        former.listed, former.volume = placeholder.listed, placeholder.volume or former.volume
        self.vanished = [entry for entry in self.vanished if entry is not former]

    def fail(self, entry: StoredChapter, kind: FailureKind, reason: str, page: Page | None = None) -> None:
        if entry.version is None:
            entry.state, entry.reason = "locked" if kind == "locked" else "missing", reason
            if page and kind == "locked":
                entry.title = entry.title or page.title
                entry.next_url, entry.previous_url = page.next, page.previous
            self.stored.touch(entry)
        elif kind == "gone" or reason == STUBBED:
            self.mark(entry, reason)
        elif kind == "locked":
            self.locked.append(entry)
        else:
            self.unchecked.append(Gap(entry.url, f"It is stored, but could not be compared. {reason}"))

    def unlock(self, gap: StoredChapter) -> None:
        """Gives a locked chapter its text, if the archive has that under a former address."""
        namesakes = self._unlisted(gap.title, (gap.previous_url, gap.next_url))
        found = [each for each in namesakes if each in self.vanished or self._beside(gap, namesakes)]
        if len(found) == 1 and not (former := found[0]).borrowed:
            self.replace(gap, former)
            self.mark(former, None)
            former.previous_url, former.next_url = gap.previous_url, gap.next_url

    def mark(self, entry: StoredChapter, gone_because: str | None) -> None:
        """Notes that the site has dropped a stored chapter, or that it has it after all."""
        if entry.version is None:
            return
        if gone_because is None:
            self.removed.discard(entry)
            if entry.state == "removed":
                self.vanished = [other for other in self.vanished if other is not entry]
        elif entry.state != "removed":
            self.removed.add(entry)
        if gone_because and not entry.listed and entry not in self.vanished:
            self.vanished.append(entry)
        state = "removed" if gone_because else "stored"
        if (entry.state, entry.reason) != (state, gone_because):
            entry.state, entry.reason = "removed" if gone_because else "stored", gone_because
            self.stored.touch(entry)

    def _renamed(self, entry: StoredChapter, text: Text, page: Page | None) -> StoredChapter | None:
        copy, namesakes = copy_of(text), self._unlisted(text.title, (page.previous, page.next) if page else ())
        if same := next((each for each in namesakes if is_same_chapter(self.stored.copy(each), copy)), None):
            return same
        if not (candidates := [*self.vanished, *self._beside(entry, namesakes)]):
            return None
        if (same := self.stored.by_text.get(text.text_digest)) in candidates and same.title == text.title:
            return same
        nearest = sorted(dict.fromkeys(candidates), key=lambda each: abs(each.ordinal - entry.ordinal))
        return former_self(copy, nearest, self.stored.copy)

    def _unlisted(self, title: str, links: Sequence[str | None]) -> list[StoredChapter]:
        """The unlisted stored chapters with this title, except those that `links` lead to."""
        namesakes = [each for each in self._by_title.get(title, ()) if not each.listed and each.version]
        neighbours = [self.stored.find(url) for url in links]
        return [each for each in namesakes[:_MOST_NAMESAKES] if each not in neighbours]

    def _beside(self, entry: StoredChapter, namesakes: Sequence[StoredChapter]) -> list[StoredChapter]:
        """The only chapter with the title, if it stands near `entry` in reading order."""
        if len(namesakes) != 1 or len(self._by_title[namesakes[0].title]) > 1:
            return []
        living = [each for each in self.stored.entries if each.state != "removed" or each in (entry, *namesakes)]
        return [each for each in namesakes if abs(living.index(each) - living.index(entry)) <= _NEARBY]

    def _compare(self, entry: StoredChapter, text: Text) -> None:
        stored = self.stored
        if stored.is_waiting(entry):
            stored.commit()
        with stored.context.read() as tx:
            held = saving.held_versions(tx, entry.pk)
            # Not the version that is shown: a reader who went back to an earlier one stays there.
            latest = next(version for version in reversed(held) if not version.is_stub or version is held[0])
            is_same = text.text_digest == latest.text_digest
            sources = [] if is_same else chapters.sources(tx, entry.pk, latest.number)
        if not is_same and sources:
            # The stored text may predate the template that drops a changing advert.
            # One that was archived without style sheets is read with today's.
            sheets = [] if pages_in(sources)[0].sheets else text.sources[len(pages_in(text.sources)) :]
            sources = [*sources, *sheets]
            again = read_again(self.reader, entry, sources, self.work_title)
            is_same = again is not None and again.text_digest == text.text_digest
            if is_same and sheets:
                stored.rederive(entry, latest.number, text)
        change = Change.NONE if is_same else change_between(stored.copy(entry, latest.number), copy_of(text))
        if change is not Change.NONE and text.words > FEW_WORDS and self._is_dispensable(entry, text):
            change = Change.EDIT
        if change is Change.NONE:
            self.mark(entry, None)
            if entry.title != text.title and entry.version == latest.number:
                entry.title, stored.has_changed = text.title, True
                stored.touch(entry)
        elif change is Change.STUB:
            if text.text_digest != held[-1].text_digest:
                stored.add_version(entry, held[-1].number + 1, text, is_stub=True)
            self.mark(entry, STUBBED)
        else:
            self.mark(entry, None)
            stored.add_version(entry, held[-1].number + 1, text)
            self.edited += 1
            self.rewritten += [entry] * (change is Change.REWRITE and latest.words > FEW_WORDS)

    def _is_dispensable(self, entry: StoredChapter, new: Text) -> bool:
        """Whether any new text counts as an edit: a rewrite is expected, or another chapter has the same text."""
        twins = (other for other in self.stored.entries if other.digest == entry.digest and other is not entry)
        return (self.expects_rewrites and new.text_digest not in self.notices) or any(twins)
