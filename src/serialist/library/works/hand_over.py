"""Archives a page that the reader's own browser hands over."""

from serialist.core.chapters.ordering import with_chapter
from serialist.core.chapters.similarity import bare
from serialist.core.discovery.addresses import parents
from serialist.library import url_secrets
from serialist.library.archive.chapter_saver import ChapterSaver
from serialist.library.archive.page_reader import OBSTACLES, FetchedPage
from serialist.library.archive.stored_work import StoredWork, confirm_chapters
from serialist.library.archive.texts import text_of
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import at_url
from serialist.library.context import Context
from serialist.library.export.kept_copies import keep_current
from serialist.library.works import following
from serialist.library.works.reextract import offline_reader
from serialist.model.errors import InputError
from serialist.model.intent import Follow
from serialist.model.pages import Page, Source
from serialist.model.urls import host_of, typed_url
from serialist.model.works import Result, Work
from serialist.pages.template.work_names import chapter_title
from serialist.store import intent, works
from serialist.store.archive.saving import StoredChapter
from serialist.store.transaction import Tx


def hand_over(context: Context, url: str, html: str) -> Result:
    """Archives a chapter that only the reader's own browser can see."""
    source = Source(typed_url(url), html.encode("utf-8", "replace"), "text/html; charset=utf-8")
    return take_page(context, url_secrets.handed_over(context, source))


def take_page(context: Context, source: Source) -> Result:
    page = offline_reader(context).read(source, in_full=True)
    if page.obstacle:
        raise InputError(f"That page was not stored. {OBSTACLES[page.obstacle]}")
    if page.kind != "chapter":
        raise InputError("That page was not stored: no chapter's text was found on it.")
    with context.write() as tx:
        work = _work_of(tx, page)
        if work is None or not intent.one(tx, Follow, work.id):
            title, home = page.work_title or page.title, next(iter(page.contents), page.url)
            work = following.record(tx, work, url=page.url, home=home, title=title, now=context.now())
            works.change(tx, work.pk, author=page.author, language=page.language, is_comic=page.is_comic)
        confirm_chapters(tx, work.pk)
        stored_work, (layout, _) = StoredWork(context, work.pk, tx), works.learned(tx, work.pk)
    reader = offline_reader(context, layout)
    if not (entry := stored_work.find(page.url)):
        entry = stored_work.create(page.url, page.title)
        entry.next_url, entry.previous_url = page.next, page.previous
        stored_work.arrange(
            with_chapter(stored_work.entries, entry, _links(stored_work, entry), lambda each: each.listed)
        )
    saver, by_template = ChapterSaver(reader, stored_work, work.title), reader.read(source)
    page = by_template if by_template.html else page
    text = text_of(chapter_title(page, entry.title, work.title), [page], [source])
    saver.take_pages(entry, page, [FetchedPage(source, page)], text)
    saver.learner.finish()
    stored_work.commit(lambda tx: regroup(tx, [host_of(page.url)]))
    keep_current(context, work.id)
    return Result(page.url, work.id, work.title, stored_work.stored, saver.new, saver.edited)


def _work_of(tx: Tx, page: Page) -> Work | None:
    """The work that has the page or its neighbours, or else has its title and its folder."""
    near = (at_url(tx, url) for url in (page.url, page.previous, page.next, *page.contents[:1]) if url)
    if work := next(filter(None, near), None):
        return work
    name, folder = bare(page.work_title or ""), parents(page.url)[:1]
    namesakes = (each for each in works.on_host(tx, host_of(page.url)) if name and bare(each.title) == name)
    return next((each for each in namesakes if parents(each.url)[:1] == folder and works.by_id(tx, each.id)), None)


def _links(stored: StoredWork, new: StoredChapter) -> dict[StoredChapter, StoredChapter]:
    """The chapter after each, as either of the two says."""
    entries = [*stored.entries, new]
    back = {earlier: each for each in entries if (earlier := stored.find(each.previous_url))}
    return back | {each: later for each in entries if (later := stored.find(each.next_url))}
