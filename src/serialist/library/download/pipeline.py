"""One work's download, from its address to its stored chapters. Every command, page and worker takes this path."""

from collections.abc import Sequence

from serialist.core.discovery.events import DownloadOptions
from serialist.library.context import Context
from serialist.library.download import batch, locating, rounds
from serialist.library.download.download import Download
from serialist.library.download.images import fetch_pictures
from serialist.library.download.runner import Step
from serialist.model.works import Work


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


def download_works(
    context: Context,
    archive: Context,
    wanted: Sequence[tuple[str, Work | None]],
    mode: DownloadOptions,
    options: batch.Options,
    most_pages: int | None = None,
) -> list[Download]:
    """Downloads each address, given with its work if that is known, into `archive`, and leaves it with its result."""
    return batch.run(download_work, context, archive, wanted, mode, options, most_pages)
