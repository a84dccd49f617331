"""One work's download, from its address to its stored chapters. Every command, page and worker takes this path."""

from functools import partial

from serialist.library.download import batch, locating, rounds
from serialist.library.download.download import Download
from serialist.library.download.images import fetch_pictures
from serialist.library.download.runner import Step


def download_work(download: Download) -> Step[None]:
    """The search decides and does no I/O. Each `yield from` is a wait, in which other works' downloads run."""
    yield from locating.wait_for_work(download)
    search = download.start_search()
    while (wants := search.wants()) is not None:  # Which pages should be looked at next?
        has_moved = yield from locating.locate(download)  # Which work is this, and is it still the same one?
        if has_moved or (yield from rounds.fetch_pages(download, wants)):  # Fetch, read, tell the search, store.
            search = download.start_search()
    if download.opened:  # A check that found nothing new has loaded nothing, and ends here.
        download.store_final_plan()
        if not download.options.is_preview:
            yield from fetch_pictures(download)


download_works = partial(batch.run, download_work)
"""Runs the pipeline for several addresses side by side, and returns their downloads, each with its result."""
