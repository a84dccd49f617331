"""Takes a chapter's text into the archive: as a new chapter, a renamed one, an edit or a stub."""

from collections.abc import Sequence

from serialist.library.archive.stored_work import StoredWork
from serialist.library.archive.template_learning import Learner, read_again
from serialist.library.archive.texts import is_stub, likeness, text_of
from serialist.library.download.page_source import FetchedPage, PageFailure, Reader
from serialist.model.works import Gap
from serialist.pages import chapter_number, chapter_title
from serialist.store import archive, chapters
from serialist.store.archive import Entry, Text

STUBBED = "The site now shows a short notice in its place."
_HEADING_WORDS = 8
_SAME_CHAPTER = 0.6


class Intake:
    def __init__(self, reader: Reader, holdings: StoredWork, work_title: str) -> None:
        self.reader, self.holdings, self.work_title = reader, holdings, work_title
        self.learner = Learner(reader, holdings, work_title)
        self.started_at = holdings.context.now()
        self.new = self.edited = 0
        self.removed: set[Entry] = set()
        self.warnings: list[str] = []
        self.unchecked: list[Gap] = []
        """Stored chapters that could not be compared with the site."""
        self.vanished = [entry for entry in holdings.entries if entry.state == "removed" and not entry.listed]
        """Stored chapters that may turn up under another address."""

    def text(self, visits: Sequence[FetchedPage], label: str) -> Text:
        pages = [visit.page for visit in visits]
        return text_of(chapter_title(pages[0], label, self.work_title), pages, [visit.source for visit in visits])

    def take_pages(self, entry: Entry, visits: Sequence[FetchedPage], text: Text | None = None) -> Entry:
        """Returns the chapter that the pages turned out to be."""
        text = text or self.text(visits, entry.title)
        was_empty, first = entry.version is None, visits[0]
        taken = self.take(entry, text)
        before = (taken.next_url, taken.previous_url, taken.etag, taken.last_modified)
        taken.next_url, taken.previous_url = visits[-1].page.next, first.page.previous
        # The first page can't vouch for the others.
        taken.etag, taken.last_modified = (first.etag, first.last_modified) if len(visits) == 1 else (None, None)
        taken.published = first.page.published or taken.published
        if before != (taken.next_url, taken.previous_url, taken.etag, taken.last_modified):
            self.holdings.touch(taken)
        for visit in visits:
            if not self.holdings.find(visit.url):
                self.holdings.alias(visit.url, taken)
        if was_empty and taken is entry:
            self.learner.observe(entry, text, first.page)
        self.holdings.commit_if_due()
        return taken

    def take(self, entry: Entry, text: Text) -> Entry:
        if entry.version is None and (former := self._renamed(text)):
            self.replace(entry, former)
            entry = former
        if entry.version is None:
            if text.words > _HEADING_WORDS and (twin := self.holdings.by_text.get(text.text_digest)):
                self.warnings.append(f"“{text.title}” has the same text as “{twin.title}”.")
            self.holdings.add_version(entry, 1, text)
            self.new += 1
        else:
            self._compare(entry, text)
        return entry

    def replace(self, placeholder: Entry, former: Entry) -> None:
        """Gives a stored chapter the address and the place under which it has turned up."""
        holdings = self.holdings
        order = [former if entry is placeholder else entry for entry in holdings.entries if entry is not former]
        holdings.drop([placeholder])
        holdings.arrange(order)
        holdings.readdress(former, placeholder.url)
        former.listed, former.volume = placeholder.listed, placeholder.volume or former.volume
        self.vanished = [entry for entry in self.vanished if entry is not former]

    def fail(self, entry: Entry, trouble: PageFailure) -> None:
        if trouble.kind == "unchanged":
            return
        if entry.version is None:
            entry.state, entry.reason = "locked" if trouble.kind == "locked" else "missing", trouble.reason
            if trouble.page and trouble.kind == "locked":
                entry.title = entry.title or trouble.page.title
                entry.next_url, entry.previous_url = trouble.page.next, trouble.page.previous
            self.holdings.touch(entry)
        elif trouble.kind == "gone" or (trouble.page and trouble.page.obstacle == "paywall"):
            self._mark(entry, trouble.reason)
        else:
            self.unchecked.append(Gap(entry.url, f"It is stored, but could not be compared. {trouble.reason}"))

    def _mark(self, entry: Entry, gone_because: str | None) -> None:
        if gone_because is None:
            self.removed.discard(entry)
            if entry.state == "removed":
                self.vanished = [other for other in self.vanished if other is not entry]
        elif entry.state != "removed":
            self.removed.add(entry)
            self.vanished += [] if entry.listed else [entry]
        state = "removed" if gone_because else "stored"
        if (entry.state, entry.reason) != (state, gone_because):
            entry.state, entry.reason = "removed" if gone_because else "stored", gone_because
            self.holdings.touch(entry)

    def _renamed(self, text: Text) -> Entry | None:
        if not self.vanished:
            return None
        if (same := self.holdings.by_text.get(text.text_digest)) in self.vanished:
            return same
        number = chapter_number(text.title)
        alike = [e for e in self.vanished if e.title == text.title or (number and chapter_number(e.title) == number)]
        with self.holdings.context.read() as tx:
            for entry in alike[:5] or (self.vanished if len(self.vanished) <= 20 else ()):
                html = chapters.html(tx, entry.pk, entry.version or 0) or ""
                is_comparable = entry in alike or min(len(html), len(text.html)) > 1000
                if is_comparable and likeness(text.html, html) >= _SAME_CHAPTER:
                    return entry
        return None

    def _compare(self, entry: Entry, text: Text) -> None:
        holdings = self.holdings
        if holdings.is_waiting(entry):
            holdings.commit()
        with holdings.context.read() as tx:
            held = archive.held_versions(tx, entry.pk)
            # Not the version that is shown: a reader who went back to an earlier one stays there.
            latest = next(version for version in reversed(held) if not version.is_stub or version is held[0])
            is_same = text.text_digest == latest.text_digest
            sources = [] if is_same else chapters.sources(tx, entry.pk, latest.number)
            old_html = "" if is_same else chapters.html(tx, entry.pk, latest.number) or ""
        if not is_same and sources:
            # The stored text may predate the layout that drops a changing advert.
            again = read_again(self.reader, entry, sources, self.work_title)
            is_same = again is not None and again.text_digest == text.text_digest
        if is_same:
            self._mark(entry, None)
            if entry.title != text.title and entry.version == latest.number:
                entry.title, holdings.has_changed = text.title, True
                holdings.touch(entry)
        elif is_stub(text, old_html, latest.words):
            if text.text_digest != held[-1].text_digest:
                holdings.add_version(entry, held[-1].number + 1, text, is_stub=True)
            self._mark(entry, STUBBED)
        else:
            self._mark(entry, None)
            holdings.add_version(entry, held[-1].number + 1, text)
            self.edited += 1
