"""Learns a site's template from a few chapters, and again after a redesign."""

from collections.abc import Sequence
from contextlib import suppress

from serialist.library.archive.page_reader import PageReader
from serialist.library.archive.stored_work import StoredWork
from serialist.library.archive.texts import pages_in, text_of
from serialist.model.pages import Overrides, Page, Source
from serialist.model.urls import page_key, post_url
from serialist.pages.learning import learn_template
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.template.work_names import chapter_title
from serialist.store import works
from serialist.store.archive import chapters
from serialist.store.archive.saving import StoredChapter, Text

SAMPLES = 5
_MOST_LESSONS = 3


def read_again(reader: PageReader, entry: StoredChapter, sources: Sequence[Source], work_title: str) -> Text | None:
    """Extracts a chapter's text from its archived pages. None if they give no story now, so the old text stands."""
    sources = pages_in(sources)
    try:
        pages = [reader.read(source) for source in sources]
    except UnreadablePageError:
        return None
    if pages and pages[0].is_thread:
        own = entry.key.partition("#")[2]
        posts = [post for post in pages[0].posts if page_key(post_url(entry.url, post.anchor)).endswith(f"#{own}")]
        return text_of(posts[0].title or entry.title, posts[:1], sources) if posts else None
    if not pages or not all(page.html for page in pages):
        return None
    return text_of(chapter_title(pages[0], entry.title, work_title), pages, sources)


class Learner:
    def __init__(self, reader: PageReader, stored: StoredWork, work_title: str) -> None:
        self._reader, self._stored_work, self.work_title = reader, stored, work_title
        self._samples: list[tuple[StoredChapter, Text, Page]] = []
        self._others: list[tuple[StoredChapter, Text]] = []
        """Pages that did not look like chapters by themselves, and may by the template."""
        self._lessons = 0
        self.revised: list[tuple[StoredChapter, Text]] = []
        """The samples as they read by what was learned from them."""

    def observe(self, entry: StoredChapter, text: Text, page: Page) -> None:
        """Notes a chapter that was just stored."""
        template = self._reader.template
        if page.is_costly:
            return
        if page.fits_template or (template and not template.body) or self._lessons >= _MOST_LESSONS:
            self._samples.clear()
        elif page.kind == "chapter":
            self._samples.append((entry, text, page))
            if len(self._samples) >= SAMPLES:
                self._learn()
        elif template is None and len(self._others) < SAMPLES:
            self._others.append((entry, text))

    def finish(self) -> None:
        """Learns from a run that brought only a few chapters, with the latest stored ones that fit no better."""
        if not self._samples:
            return
        self._stored_work.commit()
        fresh = {entry for entry, _, _ in self._samples}
        earlier = [entry for entry in self._stored_work.entries if entry.version and entry not in fresh]
        for entry in earlier[-SAMPLES:][len(fresh) :] if len(earlier) >= SAMPLES else earlier:
            with self._stored_work.context.read() as tx:
                sources = pages_in(chapters.sources(tx, entry.pk, entry.version or 0))
            with suppress(UnreadablePageError):
                page = self._reader.read(sources[0]) if sources else None
                if page and page.kind == "chapter" and not (page.fits_template or page.is_costly):
                    self._samples.append((entry, text_of(entry.title, [page], sources), page))
        if len(self._samples) > 1:
            self._learn()

    def _learn(self) -> None:
        samples, self._samples = self._samples, []
        self._lessons += 1
        sources = [pages_in(text.sources)[0] for _, text, _ in samples]
        # What an earlier template or an override shaped is no evidence of the site's own.
        is_unshaped = self._reader.template is None and self._reader.overrides(sources[0].url) == Overrides()
        if not (template := learn_template(sources, [page for _, _, page in samples if is_unshaped])):
            return
        self._reader.template = template
        texts = [(entry, text) for entry, text, _ in samples]
        texts += [each for each in self._others if self._reader.read(pages_in(each[1].sources)[0]).kind == "chapter"]
        self._others.clear()
        for entry, text in texts:
            better = read_again(self._reader, entry, text.sources, self.work_title)
            self.revised += [(entry, better)] if better else []
            if entry.version and better and (better.digest, better.title) != (entry.digest, entry.title):
                self._stored_work.rederive(entry, entry.version, better)
        self._stored_work.commit(lambda tx: works.change(tx, self._stored_work.work_pk, layout=template.to_json()))
