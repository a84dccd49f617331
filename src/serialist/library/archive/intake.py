"""Takes a chapter's text into the archive: as a new chapter, a renamed one, an edit or a stub."""

from collections.abc import Sequence

from serialist.core.discovery.events import FailureKind
from serialist.library.archive.page_reader import FetchedPage, PageReader
from serialist.library.archive.stored_work import StoredWork
from serialist.library.archive.template_learning import Learner, read_again
from serialist.library.archive.texts import is_stub, likeness, pages_in
from serialist.model.pages import Page
from serialist.model.works import Gap
from serialist.pages import chapter_number
from serialist.store import archive, chapters
from serialist.store.archive import Entry, Text

STUBBED = "The site now shows a short notice in its place."
_SAME_CHAPTER = 0.6


class Intake:
    def __init__(self, reader: PageReader, stored: StoredWork, work_title: str) -> None:
        self.reader, self.stored, self.work_title = reader, stored, work_title
        self.learner = Learner(reader, stored, work_title)
        self.started_at = stored.context.now()
        self.new = self.edited = 0
        self.removed: set[Entry] = set()
        self.unchecked: list[Gap] = []
        """Stored chapters that could not be compared with the site."""
        self.vanished = [entry for entry in stored.entries if entry.state == "removed" and not entry.listed]
        """Stored chapters that may turn up under another address."""

    def take_pages(self, entry: Entry, page: Page, parts: Sequence[FetchedPage], text: Text) -> None:
        """`page` has the whole chapter's links."""
        was_empty, first = entry.version is None, parts[0]
        taken = self.take(entry, text)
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

    def retract(self, entries: Sequence[Entry]) -> None:
        """Takes out provisional chapters that have turned out to be no part of the work."""
        self.new -= sum((entry.stored_at or 0) >= self.started_at for entry in entries)
        self.removed.difference_update(entries)
        self.stored.retract(entries)

    def take(self, entry: Entry, text: Text) -> Entry:
        if entry.version is None and (former := self._renamed(text)):
            self.replace(entry, former)
            entry = former
        if entry.version is None:
            self.stored.add_version(entry, 1, text)
            self.new += 1
        else:
            self._compare(entry, text)
        return entry

    def replace(self, placeholder: Entry, former: Entry) -> None:
        """Gives a stored chapter the address and the place under which it has turned up."""
        stored = self.stored
        order = [former if entry is placeholder else entry for entry in stored.entries if entry is not former]
        stored.drop([placeholder])
        stored.arrange(order)
        stored.readdress(former, placeholder.url)
        former.listed, former.volume = placeholder.listed, placeholder.volume or former.volume
        self.vanished = [entry for entry in self.vanished if entry is not former]

    def fail(self, entry: Entry, kind: FailureKind, reason: str, page: Page | None = None) -> None:
        if entry.version is None:
            entry.state, entry.reason = "locked" if kind == "locked" else "missing", reason
            if page and kind == "locked":
                entry.title = entry.title or page.title
                entry.next_url, entry.previous_url = page.next, page.previous
            self.stored.touch(entry)
        elif kind == "gone" or (page and page.obstacle == "paywall"):
            self.mark(entry, reason)
        else:
            self.unchecked.append(Gap(entry.url, f"It is stored, but could not be compared. {reason}"))

    def mark(self, entry: Entry, gone_because: str | None) -> None:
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

    def _renamed(self, text: Text) -> Entry | None:
        if not self.vanished:
            return None
        if (same := self.stored.by_text.get(text.text_digest)) in self.vanished:
            return same
        number = chapter_number(text.title)
        alike = [e for e in self.vanished if e.title == text.title or (number and chapter_number(e.title) == number)]
        with self.stored.context.read() as tx:
            for entry in alike[:5] or (self.vanished if len(self.vanished) <= 20 else ()):
                html = chapters.html(tx, entry.pk, entry.version or 0) or ""
                is_comparable = entry in alike or min(len(html), len(text.html)) > 1000
                if is_comparable and likeness(text.html, html) >= _SAME_CHAPTER:
                    return entry
        return None

    def _compare(self, entry: Entry, text: Text) -> None:
        stored = self.stored
        if stored.is_waiting(entry):
            stored.commit()
        with stored.context.read() as tx:
            held = archive.held_versions(tx, entry.pk)
            # Not the version that is shown: a reader who went back to an earlier one stays there.
            latest = next(version for version in reversed(held) if not version.is_stub or version is held[0])
            is_same = text.text_digest == latest.text_digest
            sources = [] if is_same else chapters.sources(tx, entry.pk, latest.number)
            old_html = "" if is_same else chapters.html(tx, entry.pk, latest.number) or ""
        if not is_same and sources:
            # The stored text may predate the template that drops a changing advert.
            # One that was archived without style sheets is read with today's.
            sheets = [] if pages_in(sources)[0].sheets else text.sources[len(pages_in(text.sources)) :]
            sources = [*sources, *sheets]
            again = read_again(self.reader, entry, sources, self.work_title)
            is_same = again is not None and again.text_digest == text.text_digest
            if is_same and sheets:
                stored.rederive(entry, latest.number, text)
        if is_same:
            self.mark(entry, None)
            if entry.title != text.title and entry.version == latest.number:
                entry.title, stored.has_changed = text.title, True
                stored.touch(entry)
        elif is_stub(text, old_html, latest.words):
            if text.text_digest != held[-1].text_digest:
                stored.add_version(entry, held[-1].number + 1, text, is_stub=True)
            self.mark(entry, STUBBED)
        else:
            self.mark(entry, None)
            stored.add_version(entry, held[-1].number + 1, text)
            self.edited += 1
