"""Finds which stored work a download is, and follows that work to new addresses."""

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.events import Read
from serialist.core.discovery.plan import Plan
from serialist.library.archive import relocation
from serialist.library.download.download import Download
from serialist.library.download.moves import Move
from serialist.library.download.runner import Step
from serialist.library.download.same_work import SameWork
from serialist.model.urls import site_of
from serialist.model.works import Work
from serialist.store import sources, works


class DuplicateError(Exception):
    """The address has led to a work that another download of this call is busy with."""


def wait_for_work(download: Download) -> Step[None]:
    """Waits until no other run is fetching the work, if the library has it."""
    if download.work and (yield from download.lock.take(download.work)):
        with download.context.read() as tx:
            download.work = works.by_pk(tx, download.work.pk)
    if download.work and download.url != download.work.url:
        _leave_a_source(download, download.work)


def locate(download: Download) -> Step[bool]:
    """Ties the search's plan to a work in the library. True if it is elsewhere, so the search must begin again."""
    search = download.search
    if search.has_seeded and not download.is_named and (search.plan or search.thread):
        return (yield from _find_work(download))
    return bool(search.plan and not download.is_proven and (yield from _prove(download, search.plan)))


def prove_thread(download: Download, read: Read) -> None:
    """Shows by one page's posts that a forum thread is still the stored work."""
    if move := _same_work(download).check_thread(read):
        _relocate(download, move, download.search.state.checkpoint)
    download.is_proven = True


def find_again(download: Download, page: str | None, *, are_reused: bool) -> None:
    """Marks each stored chapter to be found again by its text. `page` is one that the site has now."""
    download.writer().lose_addresses(are_reused=are_reused)
    found = download.search.plan.found if download.search.plan else None
    download.url = found.page.url if found else download.search.state.seed or page or download.url
    _relocate(download, lambda url: url, Checkpoint())
    download.is_named, download.has_shifted = False, download.has_shifted or are_reused


def _find_work(download: Download) -> Step[bool]:
    """Finds or makes the download's work. True if the search must begin again, as it came in by a further source."""
    former, download.is_named = download.work, True
    if former and former.is_source:
        return False
    download.commit()
    with download.context.write() as tx:
        work = download.names.find_work(tx, download.url, former, download.context.now())
    download.work = work
    if former is None or former.pk != work.pk:
        download.running.discard(former.pk if former else 0)
        if work.pk in download.running:
            raise DuplicateError
        download.running.add(work.pk)
        yield from download.lock.take(work)
        earlier, download.opened = download.load_checkpoint(work), None
        if _leave_a_source(download, work):
            download.is_named = False
            return True
        download.search.state.checkpoint.provisional_from = earlier.provisional_from
        download.search.join(earlier, download.writer().known())
    download.writer().rename(work.title)
    return False


def _leave_a_source(download: Download, work: Work) -> bool:
    """Turns the download to the work's own site, and returns True, if the given page is a further source's."""
    seed = download.search.state.seed_page if download.has_started else None
    pages = [download.url, *((seed.previous, *seed.contents[:1]) if seed else ())]
    with download.context.read() as tx:
        is_there = any(sources.has_page(tx, work, url) for url in pages if url)
    download.url = work.url if is_there else download.url
    return is_there


def _prove(download: Download, plan: Plan) -> Step[bool]:
    """Shows that this is still the same work, where the site has changed.

    True if it has moved. The search goes by the former addresses, so it must then begin again.
    """
    search = download.search
    checkpoint = search.state.checkpoint
    # An unchanged list is proof enough, and so is the run that this one resumes.
    is_needed = search.has_news or search.has_seeded or download.options.recheck or bool(download.rechecks.rotates_at)
    is_needed |= checkpoint.is_settled and not checkpoint.list_pages
    same = _same_work(download)
    move = (yield from same.check(plan)) if is_needed else None
    download.is_proven = True
    download.rechecks.has_news, download.rechecks.unchanged = search.has_news and checkpoint.is_settled, same.unchanged
    if same.has_new_addresses or same.has_shifted:
        find_again(download, same.last_read, are_reused=same.has_shifted)
        return True
    if move:
        _relocate(download, move, download.load_checkpoint(same.work))
        download.is_named = False
    return move is not None


def _same_work(download: Download) -> SameWork:
    assert download.work is not None
    return SameWork(download.work, download.site, download.search, download.writer())


def _relocate(download: Download, move: Move, checkpoint: Checkpoint) -> None:
    assert download.work is not None
    former, stored = download.work, download.writer().stored
    with download.context.write() as tx:
        download.work = relocation.relocate(tx, former, stored, checkpoint, move)
    download.url, download.has_moved = move(download.url), True
    if site_of(download.work.url) != site_of(former.url):
        download.warnings.append(f"The work has moved to {download.work.host}.")
