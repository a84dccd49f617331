"""Fetches a work's images and its cover. A bad image never stops a book."""

from dataclasses import replace
from http import HTTPStatus

from serialist.library.download.page_source import PageFailure, refusal
from serialist.library.download.run import Run
from serialist.library.download.runner import Step, Together
from serialist.model.works import Gap
from serialist.store import archive, blobs, works

_WIDTH = 4


def fetch_images(run: Run) -> Step[None]:
    run.holdings.commit()
    with run.context.read() as tx:
        refused_too = run.wishes.is_insistent or run.wishes.recheck
        wanted = archive.wanted_images(tx, run.work.pk, refused_too=refused_too)
    yield Together((_fetch_image(run, url, referer) for url, referer in wanted), _WIDTH)


def _fetch_image(run: Run, url: str, referer: str) -> Step[None]:
    image = yield from _picture(run, url, referer)
    if isinstance(image, PageFailure):
        run.gaps.append(Gap(url, f"An image in {referer} is missing. {image.reason}"))
        if image.kind != "failed":
            run.holdings.commit(lambda tx: archive.put_image(tx, run.work.pk, url, referer, None, image.reason))
    else:
        run.holdings.commit(lambda tx: archive.put_image(tx, run.work.pk, url, referer, image))
        run.holdings.has_changed = True


def fetch_cover(run: Run, url: str) -> Step[None]:
    image = yield from _picture(run, url, run.work.contents_url or run.work.url)
    if isinstance(image, PageFailure):
        run.warnings.append(f"The cover {url} could not be had, so one is drawn. {image.reason}")
    else:
        run.holdings.commit(lambda tx: works.change(tx, run.work.pk, cover=blobs.put(tx, [image])[0]))


def _picture(run: Run, url: str, referer: str) -> Step[bytes | PageFailure]:
    request = replace(run.visitor.request(url, reusable=True), purpose="image", referer=referer.partition("#")[0])
    answer = yield from run.visitor.fetch(request)
    if isinstance(answer, PageFailure):
        return answer
    if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
        return refusal(answer.status)
    start = answer.body[:2048].lstrip().lower()
    if not start or (start.startswith(b"<") and (b"<html" in start or b"<svg" not in start)):
        return PageFailure("unreadable", "The site sent a page or nothing, not a picture.")
    return answer.body
