"""A work's further sources in a download: each is checked as a work of its own, and then lined up with the book."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from serialist.core.chapters.similarity import Copy
from serialist.core.discovery.events import DownloadOptions
from serialist.library.archive.other_source import TwoCopies
from serialist.library.archive.stored_work import StoredWork
from serialist.library.catalogue.lookup import at_url, resolve
from serialist.library.context import Context, scratch_context
from serialist.library.download.batch import Options
from serialist.library.download.pipeline import download_works
from serialist.library.works.schedule import record_check
from serialist.model.doubts import Doubt
from serialist.model.errors import InputError, SerialistError
from serialist.model.intent import Follow
from serialist.model.works import Gap, Result, Work
from serialist.store import doubts, intent, sources, works
from serialist.store.archive import saving
from serialist.store.sources import Source
from serialist.store.transaction import Tx

_SAMPLED_PAGES = 6


def with_sources(
    context: Context, results: Sequence[Result], changed: Container[str | None], mode: DownloadOptions, options: Options
) -> list[Result]:
    """Checks the sources of these works, which have just been checked at their own sites."""
    copies = _copies_of(context, results)
    wanted = [(copy.url, copy) for group in copies.values() for copy in group]
    downloads = download_works(context, context, wanted, mode, options)
    checked = {each.result.work: each.result for each in downloads if each.result and each.result.work}
    whole = []
    for own in results:
        result = combined(context, own, checked, has_changed=own.work in changed) if own.work in copies else own
        has_gained = (result.new, result.edited) != (own.new, own.edited)
        if has_gained and any(not doubt.code.startswith("source_") for doubt in own.doubts):
            result = _audited_again(context, result, checked, options)
        whole.append(result)
    return whole


def _audited_again(context: Context, result: Result, checked: Mapping[str, Result], options: Options) -> Result:
    """Checks the work's own site again, since what a source has supplied may settle the doubts about it."""
    with context.read() as tx:
        work = resolve(tx, result.work or "")
    again = check(context, work, options)
    again = replace(again, new=again.new + result.new, edited=again.edited + result.edited, removed=result.removed)
    return combined(context, again, checked, has_changed=True)


def check(context: Context, work: Work, options: Options) -> Result:
    """Fetches all that one site has."""
    [download] = download_works(context, context, [(work.url, work)], DownloadOptions(retry_everything=True), options)
    return download.result or Result(work.url, error="It was removed meanwhile.")


def sampled(context: Context, url: str, options: Options) -> tuple[Work, list[Copy]]:
    """The work at this address and a few of its chapters, with nothing stored."""
    with scratch_context(context.settings) as scratch:
        mode = DownloadOptions(is_preview=True)
        [download] = download_works(context, scratch, [(url, None)], mode, options, _SAMPLED_PAGES)
        result = download.result or Result(url)
        if result.error or download.work is None:
            raise (InputError if result.bad_input else SerialistError)(f"{url} could not be read. {result.error}")
        with scratch.read() as tx:
            stored = StoredWork(scratch, download.work.pk, tx)
        return download.work, [stored.copy(entry) for entry in stored.entries if entry.version]


def _copies_of(context: Context, results: Sequence[Result]) -> dict[str, list[Work]]:
    """The `Work` rows that hold the sources' chapters, by the id of each of these works that has sources."""
    wanted = {result.work for result in results if not result.interrupted}
    with context.read() as tx:
        found = [source for source in sources.of_project(tx) if source.work in wanted]
    copies: dict[str, list[Work]] = {}
    for source in found:
        with context.write() as tx:
            copies.setdefault(source.work, []).append(copy_for(tx, source, context.now()))
    return copies


def copy_for(tx: Tx, source: Source, now: float) -> Work:
    if copy := sources.copy_of(tx, source):
        return copy
    # Another device has merged two copies, and this one has both too.
    if (work := at_url(tx, source.url, hidden_too=True)) and not intent.one(tx, Follow, work.id):
        make_copy(tx, work, source)
        if owner := works.by_id(tx, source.work):
            works.add_alias(tx, work.id, owner.pk)
    return works.by_pk(tx, works.create(tx, source.id, title=source.url, url=source.url, now=now))


def make_copy(tx: Tx, work: Work, source: Source) -> None:
    """Takes a work off the shelf, to keep a source's chapters from now on."""
    intent.drop(tx, *intent.find(tx, Follow, id=work.id))
    if owner := works.by_id(tx, source.work):
        for alias in works.aliases(tx, work.pk):
            works.add_alias(tx, alias, owner.pk)
    works.change(tx, work.pk, id=source.id)


def combined(context: Context, own: Result, checked: Mapping[str, Result], *, has_changed: bool) -> Result:
    """Takes what each source adds, and returns the whole work's result. It has failed only if all its sites have.

    `checked` has the sources' results by their ids, and `has_changed` is about the work's own site.
    """
    with context.read() as tx:
        if (work := works.by_id(tx, own.work or "")) is None:
            return own
        copies = [copy for source in sources.of_work(tx, work) if (copy := sources.copy_of(tx, source))]
    new, edited, found = 0, 0, []
    for copy in copies:
        with context.read() as tx:
            both = TwoCopies(context, work, copy, tx)
        borrowed = both.borrow(lent_too=has_changed)
        new, edited = new + borrowed.new, edited + borrowed.edited
        found += borrowed.doubts
    sites = [(work, own), *((copy, checked[copy.id]) for copy in copies if copy.id in checked)]
    failed = [(site, result.error) for site, result in sites if result.error]
    error = own.error if len(failed) == len(sites) else None
    found += [
        Doubt("source_failed", site.url, f"{site.host} could not be checked. {why}")
        for site, why in failed
        if not error
    ]
    with context.write() as tx:
        standing = doubts.replace(tx, work.pk, found, of_sources=True)
        if new or error != own.error:
            record_check(tx, work.pk, now=context.now(), new_chapters=new, failure=error)
        stored, gaps = saving.tally(tx, work.pk)
        filled = {entry.url for entry in saving.entries(tx, work.pk) if entry.version} if new else set()
    earlier = {doubt.message for doubt in own.doubts}
    others = [gap for gap in own.missing if gap.reason not in earlier and gap.url not in filled]
    return replace(
        own,
        chapters=stored,
        new=own.new + new,
        edited=own.edited + edited,
        error=error,
        interrupted=any(result.interrupted for _, result in sites),
        missing=tuple(
            dict.fromkeys((*gaps, *others, *(Gap(each.url, each.message) for each in standing if each.is_loss)))
        ),
        warnings=(*(text for text in own.warnings if text not in earlier), *(doubt.message for doubt in standing)),
        doubts=tuple(standing),
    )
