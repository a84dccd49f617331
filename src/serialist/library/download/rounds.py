"""One round of a download: fetches the pages that the search wants, tells it what came, and stores what it takes."""

from collections.abc import Sequence
from dataclasses import replace

from serialist.core.discovery.events import Failed, Read, Recalled, Take, Want
from serialist.library.archive.chapter_saver import STUBBED
from serialist.library.archive.stored_work import BATCH
from serialist.library.download import locating
from serialist.library.download.download import Download
from serialist.library.download.page_source import PageAnswer
from serialist.library.download.runner import Step, Together
from serialist.model.urls import page_key


def fetch_pages(download: Download, wants: Sequence[Want]) -> Step[bool]:
    """Fetches the wanted pages, several at a time, with any stored chapters that are due another look.

    True if the chapters have turned out to be at each other's addresses, so that the search must begin again.
    """
    search = download.search
    if search.plan and download.is_proven:
        wants = [*wants, *download.rechecks.wants(search, download.writer())]
    if search.plan and wants:
        download.writer().follow(search, is_final=False)
        download.report_progress()
    yield _together(download, wants)
    if (writer := download.opened) is None:
        return False
    while not (page := writer.shifted_at()) and (suspects := search.compare(writer.suspects())):
        yield _together(download, suspects)
    if page and not download.has_shifted:
        locating.find_again(download, page, are_reused=True)
        return True
    writer.settle(search, learn=not wants)
    return False


def _together(download: Download, wants: Sequence[Want]) -> Together:
    return Together((_fetch_page(download, want) for want in wants), max(BATCH, download.context.settings.max_window))


def _fetch_page(download: Download, first: Want) -> Step[None]:
    """Fetches one page, and those that a walk goes on to from there."""
    want: Want | None = first
    while want:
        if want.why == "story" and not want.again and download.opened and (known := download.opened.held(want.url)):
            _, want = download.search.observe(Recalled(want, known))
            continue
        if want.again and download.writer().has_left(want.url):
            return
        is_first_try = want.why == "story" and (download.opened is None or download.opened.is_untried(want.url))
        reusable = is_first_try and (download.context.shared or not want.is_walked)
        answer = yield from download.site.answer(want, download.search.is_chapter, reusable=reusable)
        answer = _screened(download, answer)
        if isinstance(answer.seen, Read):
            _note(download, answer.seen)
        verdict, want = download.search.observe(answer.seen)
        if verdict:
            _keep(download, verdict, answer)
        download.compared += answer.seen.want.again
        download.report_progress()


def _screened(download: Download, answer: PageAnswer) -> PageAnswer:
    """Corrects an answer about a stored chapter: an error may be a stub, and a page that reads well an advert."""
    seen = answer.seen
    if isinstance(seen, Failed) and seen.page and download.work and download.writer().is_stub(seen):
        return PageAnswer(replace(seen, kind="locked", reason=STUBBED))
    if isinstance(seen, Read) and seen.want.again and answer.text and download.writer().is_stand_in(seen, answer.text):
        return PageAnswer(Failed(seen.want, "failed", f"The site shows another page there, “{seen.page.title}”."))
    return answer


def _keep(download: Download, verdict: Take | Failed, answer: PageAnswer) -> None:
    if isinstance(verdict, Failed):
        download.writer().fail(verdict)
    elif answer.seen.want.why == "posts":
        download.writer().take_posts(answer.pages[0], download.search.state.checkpoint)
    elif isinstance(answer.seen, Read) and answer.text:
        download.writer().take(verdict, answer.seen, answer.pages, answer.text)


def _note(download: Download, read: Read) -> None:
    """Acts on what a page shows of the whole work: its names, a thread's move, or a new chapter on its front."""
    download.names.observe(read)
    checkpoint, asked = download.search.state.checkpoint, read.want.url
    if download.work and checkpoint.front and page_key(asked) == page_key(checkpoint.front.url) and read.page.previous:
        download.writer().vacate(asked, read.text.digest)
    if download.work and read.want.why == "posts" and not download.is_proven:
        locating.prove_thread(download, read)
