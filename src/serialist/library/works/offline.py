"""The download's steps, on pages that are already at hand."""

from functools import cache

from serialist.core.chapters.ordering import with_chapter
from serialist.core.chapters.similarity import bare
from serialist.core.discovery.addresses import parents
from serialist.library.archive.chapter_saver import Intake
from serialist.library.archive.page_reader import OBSTACLES, FetchedPage, PageReader
from serialist.library.archive.stored_work import StoredWork, confirm_chapters
from serialist.library.archive.template_learning import SAMPLES, read_again
from serialist.library.archive.texts import pages_in, text_of
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import at_url
from serialist.library.context import Context
from serialist.library.export import export
from serialist.library.works import following, reextract
from serialist.model.errors import InputError
from serialist.model.intent import Follow
from serialist.model.pages import Page, Source
from serialist.model.urls import host_of
from serialist.model.works import Result, Work
from serialist.pages import Template, UnreadablePageError, chapter_title, learn_template
from serialist.store import intent, works
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import Entry
from serialist.store.transaction import Tx

_MOST_REDESIGNS = 10


def _reader(context: Context, layout: str | None = None) -> PageReader:
    overrides_of = cache(lambda host: reextract.overrides(context, host))
    return PageReader(lambda url: overrides_of(host_of(url)), Template.from_json(layout) if layout else None)


def read_archive_again(context: Context, work: Work) -> Result:
    with context.read() as tx:
        holdings = StoredWork(context, work.pk, tx)
    reader, stored = _reader(context), [entry for entry in holdings.entries if entry.version]
    changed, lessons, unread = 0, 0, []

    def pages_of(entry: Entry, number: int | None = None) -> list[Source]:
        with context.read() as tx:
            return chapters.sources(tx, entry.pk, number or entry.version or 0)

    for at, entry in enumerate(stored):
        if not (sources := pages_of(entry)):
            continue
        if lessons < _MOST_REDESIGNS and _needs_lesson(reader, pages_in(sources)[0]):
            samples = [page for each in stored[at : at + SAMPLES] for page in pages_in(pages_of(each))[:1]]
            samples = [page for page in samples if _needs_lesson(reader, page)]
            if len(samples) >= min(len(stored), SAMPLES if reader.template else 2):
                reader.template, lessons = learn_template(samples) or reader.template, lessons + 1
        with context.read() as tx:
            numbers = [version.number for version in saving.held_versions(tx, entry.pk) if not version.is_stub]
        for number in numbers:
            is_shown = number == entry.version
            text = read_again(reader, entry, sources if is_shown else pages_of(entry, number), work.title)
            if text is None:
                unread += [entry.title] * is_shown
            else:
                changed += is_shown and (text.digest, text.title) != (entry.digest, entry.title)
                holdings.rederive(entry, number, text)
        holdings.commit_if_due()
    layout = reader.template and reader.template.to_json()
    holdings.commit(lambda tx: works.change(tx, work.pk, layout=layout))
    warnings = [f"No story was found now in {title}, so it keeps its text." for title in unread]
    file = export.keep_current(context, work.id) if changed else None
    return Result(
        work.url,
        work.id,
        work.title,
        len(stored),
        edited=changed,
        warnings=(*warnings,),
        file=str(file) if file else None,
    )


def _needs_lesson(reader: PageReader, source: Source) -> bool:
    if reader.template is None or not reader.template.body:
        return reader.template is None
    try:
        return not reader.read(source).fits_template
    except UnreadablePageError:
        return False


def take_page(context: Context, source: Source) -> Result:
    page = _reader(context).read(source, in_full=True)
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
        holdings, (layout, _) = StoredWork(context, work.pk, tx), works.learned(tx, work.pk)
    reader = _reader(context, layout)
    if not (entry := holdings.find(page.url)):
        entry = holdings.create(page.url, page.title)
        entry.next_url, entry.previous_url = page.next, page.previous
        holdings.arrange(with_chapter(holdings.entries, entry, _links(holdings, entry), lambda each: each.listed))
    intake, by_template = Intake(reader, holdings, work.title), reader.read(source)
    page = by_template if by_template.html else page
    text = text_of(chapter_title(page, entry.title, work.title), [page], [source])
    intake.take_pages(entry, page, [FetchedPage(source, page)], text)
    intake.learner.finish()
    holdings.commit(lambda tx: regroup(tx, [host_of(page.url)]))
    export.keep_current(context, work.id)
    return Result(page.url, work.id, work.title, holdings.stored, intake.new, intake.edited)


def _work_of(tx: Tx, page: Page) -> Work | None:
    """The one that has the page or its neighbours, or else has its title and its folder."""
    near = (at_url(tx, url) for url in (page.url, page.previous, page.next, *page.contents[:1]) if url)
    if work := next(filter(None, near), None):
        return work
    name, folder = bare(page.work_title or ""), parents(page.url)[:1]
    namesakes = (each for each in works.on_host(tx, host_of(page.url)) if name and bare(each.title) == name)
    return next((each for each in namesakes if parents(each.url)[:1] == folder and works.by_id(tx, each.id)), None)


def _links(stored: StoredWork, new: Entry) -> dict[Entry, Entry]:
    """The chapter after each, as either of the two says."""
    entries = [*stored.entries, new]
    back = {earlier: each for each in entries if (earlier := stored.find(each.previous_url))}
    return back | {each: later for each in entries if (later := stored.find(each.next_url))}
