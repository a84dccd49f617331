"""`get`, `update` and the dry run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from serialist.core.discovery.events import DownloadOptions
from serialist.library.catalogue.hidden_chapters import without_hidden
from serialist.library.catalogue.lookup import at_url, resolve
from serialist.library.context import Context, scratch_context
from serialist.library.download import further_sources
from serialist.library.download.batch import Options
from serialist.library.download.download import Download
from serialist.library.download.pipeline import download_works
from serialist.library.export import export
from serialist.library.export.kept_copies import keep_current, left_behind
from serialist.library.works import following, trash
from serialist.model.errors import InputError, NotFoundError, SerialistError
from serialist.model.exports import ExportOptions
from serialist.model.intent import Follow
from serialist.model.labels.ranges import chosen_spans, holds
from serialist.model.urls import clean_url, typed_url
from serialist.model.works import Chapter, Gap, Result, Work
from serialist.pages.clean.rendering import html_to_text
from serialist.store import intent, works
from serialist.store.archive import chapters as stored_chapters


@dataclass(frozen=True, slots=True)
class Preview:
    result: Result
    work: Work | None = None
    chapters: Sequence[Chapter] = ()
    sample_title: str = ""
    sample: str = ""


def get_works(
    context: Context,
    urls: Sequence[str],
    *,
    target: Path | None = None,
    is_folder: bool = False,
    write: bool = True,
    one_page: bool = False,
    is_listed: bool = False,
    chapters: str | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """Follows each work, fetches what it lacks, and writes its EPUB: at `target`, or else in the current folder.

    A page that lists several works gives a result with a `question`. Those works can be got with `is_listed`.
    """
    if chapters is not None:
        chosen_spans(chapters)
    addresses = list(dict.fromkeys(clean_url(typed_url(url)) for url in urls))
    is_folder = is_folder or len(urls) > 1
    if write:
        export.check_target(target, is_folder=is_folder)
    with context.read() as tx:
        known = [at_url(tx, url) for url in addresses]
        known = [work if work and intent.one(tx, Follow, work.id) else None for work in known]
    wanted = {work.id if work else url: (url, work) for url, work in zip(addresses, known, strict=True)}
    following.follow_again(context, [work for work in known if work and not work.following])
    mode = DownloadOptions(retry_everything=True, one_page=one_page, is_listed=is_listed, chapters=chapters)
    results, _ = _download(context, list(wanted.values()), mode, options)
    done = [_written(context, result, target, is_folder, chapters) if write else result for result in results]
    if not done:
        raise NotFoundError("The work was removed from the library meanwhile.")
    return [_kept_current(context, result) if context.settings.books_folder or not write else result for result in done]


def update_works(
    context: Context,
    names: Sequence[str] = (),
    *,
    recheck: bool = False,
    same_work: bool = False,
    **options: Unpack[Options],
) -> list[Result]:
    """Looks for new chapters of these works, or of all that are followed.

    `same_work` takes the reader's word that each is still itself, however its text has changed, and rechecks it.
    """
    if same_work and not names:
        raise InputError("Name the work that --same-work is about.")
    trash.tidy(context)
    with context.read() as tx:
        chosen = [resolve(tx, name) for name in names] or [work for work in works.on_shelf(tx) if work.following]
    wanted = [(work.url, work) for work in {work.id: work for work in chosen}.values()]
    mode = DownloadOptions(recheck=recheck or same_work, is_same_work=same_work)
    results, changed = _download(context, wanted, mode, options)
    stale = changed | left_behind(context)
    return [
        _kept_current(context, result) if result.work in stale or context.settings.books_folder else result
        for result in results
    ]


def preview_work(context: Context, url: str, *, one_page: bool = False, **options: Unpack[Options]) -> Preview:
    """What `get` would take. It runs on a scratch library, so nothing is stored."""
    wanted = [(clean_url(typed_url(url)), None)]
    with scratch_context(context.settings) as scratch:
        [download] = download_works(
            context, scratch, wanted, DownloadOptions(one_page=one_page, is_preview=True), options
        )
        result = download.result or Result(url)
        if result.work is None:
            return Preview(result)
        with scratch.read() as tx:
            work = resolve(tx, result.work)
            listed = stored_chapters.of_work(tx, work.pk)
            stored = [chapter for chapter in listed if chapter.version]
            if not (sample := next((each for each in stored if each.url == result.url), stored[0] if stored else None)):
                return Preview(result, work, listed)
            html = stored_chapters.html(tx, sample.pk or 0, sample.version or 0)
            return Preview(result, work, listed, sample.title, html_to_text(html or ""))


def _download(
    context: Context, wanted: Sequence[tuple[str, Work | None]], mode: DownloadOptions, options: Options
) -> tuple[list[Result], set[str | None]]:
    """Downloads each work from its site, then from its sources. Returns the results, and the changed works' ids."""
    downloads = download_works(context, context, wanted, mode, options)
    changed = {each.result.work for each in downloads if each.result and each.has_changed}
    results = further_sources.with_sources(context, _results(context, downloads), changed, mode, options)
    return without_hidden(context, results), changed | {each.work for each in results if each.new or each.edited}


def _results(context: Context, downloads: Sequence[Download]) -> list[Result]:
    """The downloads' results, one for each work, though several addresses may have led to it."""
    results: dict[str, Result] = {}
    with context.read() as tx:
        for download in downloads:
            if (result := download.result) and result.work and download.has_changed:
                work = works.by_id(tx, result.work)
                result = replace(result, work=work.id) if work else None
            if result:
                earlier = results.get(name := result.work or result.url)
                results[name] = max(result, earlier or result, key=lambda each: each.chapters)
    return list(results.values())


def _written(context: Context, result: Result, target: Path | None, is_folder: bool, ranges: str | None) -> Result:
    if result.work and ranges and not (result.chapters or result.error or result.missing):
        return replace(result, error=f"It has no chapters {ranges} yet. `serialist update` fetches them when it has.")
    if result.work is None or not result.chapters or result.interrupted:
        return result
    unusable: list[Gap] = []
    said: list[str] = []
    context = context.warning_to(said.append)
    try:
        if ranges and _has_others(context, result.work, ranges):
            part = export.export(
                context, result.work, target, ExportOptions(chapters=ranges, format="epub"), is_folder=is_folder
            )
            path, unusable = part.files[0], list(part.missing_images)
        else:
            path = export.write_book(
                context, result.work, target, is_folder=is_folder, on_missing_image=unusable.append
            )
    except SerialistError as error:
        return replace(result, error=f"{error} The chapters are stored, so `serialist export` can write the book.")
    result = _warned(result, said)
    named = {gap.url for gap in result.missing}
    return replace(result, file=str(path), missing=(*result.missing, *(g for g in unusable if g.url not in named)))


def _has_others(context: Context, work: str, ranges: str) -> bool:
    """Whether the library has chapters outside the ranges, so that a book of those is only a part of the work's."""
    spans = chosen_spans(ranges)
    with context.read() as tx:
        listed = stored_chapters.of_work(tx, resolve(tx, work).pk)
    return any(each.version and not holds(spans, place) for place, each in enumerate(listed, 1))


def _kept_current(context: Context, result: Result) -> Result:
    if result.work is None or not result.chapters or result.interrupted:
        return result
    said: list[str] = []
    try:
        path = keep_current(context.warning_to(said.append), result.work)
    except SerialistError as error:
        result = _warned(result, said)
        return replace(result, missing=(*result.missing, Gap(result.url, f"Its book was not rewritten. {error}")))
    return replace(_warned(result, said), file=result.file or (str(path) if path else None))


def _warned(result: Result, said: Sequence[str]) -> Result:
    return replace(result, warnings=(*result.warnings, *(each for each in said if each not in result.warnings)))
