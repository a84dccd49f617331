"""Fetches a work's images and its cover. A bad image never stops a book."""

from dataclasses import replace
from http import HTTPStatus

from serialist.library.archive.stored_work import StoredWork
from serialist.library.download.download import Download
from serialist.library.download.page_loader import PageFailure, refusal
from serialist.library.download.page_source import PageSource
from serialist.library.download.runner import Step, Together
from serialist.model.works import Gap
from serialist.store import works
from serialist.store.archive import blobs, saving

_WIDTH = 4


def fetch_pictures(download: Download) -> Step[None]:
    """Fetches the chapters' images that the archive lacks, and a cover if the work has none."""
    work, stored, options = download.work, download.writer().stored, download.options
    assert work is not None
    refused_too = options.retry_everything or options.recheck
    download.gaps += yield from _fetch_images(download.site, stored, refused_too=refused_too)
    if (cover := download.names.cover) and not (work.cover or work.is_source):
        image = yield from _picture(download.site, cover, work.contents_url or work.url)
        if isinstance(image, PageFailure):
            download.warnings.append(f"The cover {cover} could not be had, so one is drawn. {image.reason}")
        else:
            stored.commit(lambda tx: works.change(tx, stored.work_pk, cover=blobs.put(tx, [image])[0]))


def _fetch_images(site: PageSource, stored: StoredWork, *, refused_too: bool) -> Step[list[Gap]]:
    """Fetches and stores the images that the work lacks, and returns those that could not be had."""
    gaps = []

    def fetch(url: str, referer: str) -> Step[None]:
        image = yield from _picture(site, url, referer)
        if isinstance(image, PageFailure):
            gaps.append(Gap(url, f"An image in {referer} is missing. {image.reason}"))
            if image.kind != "failed":
                stored.commit(lambda tx: saving.put_image(tx, stored.work_pk, url, referer, None, image.reason))
        else:
            stored.commit(lambda tx: saving.put_image(tx, stored.work_pk, url, referer, image))
            stored.has_changed = True

    stored.commit()
    with stored.context.read() as tx:
        wanted = saving.wanted_images(tx, stored.work_pk, refused_too=refused_too)
    yield Together((fetch(url, referer) for url, referer in wanted), _WIDTH)
    return gaps


def _picture(site: PageSource, url: str, referer: str) -> Step[bytes | PageFailure]:
    request = replace(site.request, url=url, reusable=True, purpose="image", referer=referer.partition("#")[0])
    answer = yield from site.fetch(request)
    if isinstance(answer, PageFailure):
        return answer
    if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
        return refusal(answer.status)
    start = answer.body[:2048].lstrip().lower()
    if not start or (start.startswith(b"<") and (b"<html" in start or b"<svg" not in start)):
        return PageFailure("unreadable", "The site sent a page or nothing, not a picture.")
    return answer.body
