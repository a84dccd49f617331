"""Reads archived pages again, with today's overrides and template."""

from collections.abc import Sequence
from functools import cache

from serialist.library.archive.page_reader import PageReader
from serialist.library.archive.stored_work import StoredWork
from serialist.library.archive.template_learning import SAMPLES, read_again
from serialist.library.archive.texts import pages_in
from serialist.library.catalogue import overrides
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.library.export.kept_copies import keep_current
from serialist.model.pages import Source
from serialist.model.urls import host_of
from serialist.model.works import Result, Work
from serialist.pages.learning import learn_template
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.template.template import Template
from serialist.store import works
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import StoredChapter

_MOST_REDESIGNS = 10


def reextract(context: Context, names: Sequence[str] = ()) -> list[Result]:
    """Reads the archived pages of these works, or of all, again. `edited` counts the chapters that changed."""
    with context.read() as tx:
        chosen = [resolve(tx, name) for name in names] or works.on_shelf(tx)
    return [read_archive_again(context, work) for work in chosen]


def offline_reader(context: Context, layout: str | None = None) -> PageReader:
    overrides_of = cache(lambda host: overrides.of_host(context, host))
    return PageReader(lambda url: overrides_of(host_of(url)), Template.from_json(layout) if layout else None)


def read_archive_again(context: Context, work: Work) -> Result:
    with context.read() as tx:
        stored_work = StoredWork(context, work.pk, tx)
    reader, stored = offline_reader(context), [entry for entry in stored_work.entries if entry.version]
    changed, lessons, unread = 0, 0, []

    def pages_of(entry: StoredChapter, number: int | None = None) -> list[Source]:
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
                stored_work.rederive(entry, number, text)
        stored_work.commit_if_due()
    layout = reader.template and reader.template.to_json()
    stored_work.commit(lambda tx: works.change(tx, work.pk, layout=layout))
    warnings = [f"No story was found now in {title}, so it keeps its text." for title in unread]
    file = keep_current(context, work.id) if changed else None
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
