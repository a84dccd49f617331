"""A serial in a forum thread: each of the starter's story posts is a chapter."""

from serialist.library.archive.texts import text_of
from serialist.library.download.page_source import FetchedPage, PageFailure, PageSource
from serialist.library.download.run import Run, WorkError
from serialist.library.download.runner import Step
from serialist.model.urls import page_key, post_url
from serialist.model.works import Gap
from serialist.pages import learn_template
from serialist.store import works


def first_page(visitor: PageSource, visit: FetchedPage, most_pages: int) -> Step[FetchedPage]:
    seen = {page_key(visit.url)}
    while (url := visit.page.first or visit.page.previous) and page_key(url) not in seen and len(seen) < most_pages:
        seen.add(page_key(url))
        earlier = yield from visitor.page(url, thorough=True)
        if isinstance(earlier, PageFailure):
            raise WorkError(f"The thread's earlier page {url} could not be read. {earlier.reason}")
        if not earlier.page.is_thread:
            break
        visit = earlier
    return visit


def read_thread(run: Run, visit: FetchedPage) -> Step[None]:
    """From this page to the thread's end."""
    visitor, holdings = run.visitor, run.holdings
    if visitor.layout is None and (layout := learn_template([visit.source])):
        visitor.layout = layout
        holdings.commit(lambda tx: works.change(tx, run.work.pk, layout=layout.to_json()))
    by_anchor = {key.partition("#")[2]: entry for key, entry in holdings.by_key.items()}
    seen, most_pages = {page_key(visit.url)}, run.context.settings.max_pages
    while True:
        for post in visitor.read(visit.source).posts:
            url = post_url(visit.url, post.anchor)
            # Deleted replies shift posts to other pages, so a post is known by its anchor alone.
            if not (entry := by_anchor.get(post.anchor)):
                entry = by_anchor[post.anchor] = holdings.create(url, f"Part {len(holdings.entries) + 1}")
                holdings.insert(entry, None)
            elif entry.url != url:
                holdings.readdress(entry, url)
            if not holdings.find(visit.url):
                holdings.alias(visit.url, entry)
            run.intake.take(entry, text_of(post.title or entry.title, [post], [visit.source]))
        run.trail.tail = visit.watched()
        run.save()
        run.report()
        if not (onward := visit.page.next) or page_key(onward) in seen:
            return
        seen.add(page_key(onward))
        if len(seen) > most_pages:
            run.gaps.append(Gap(onward, f"The thread goes on, and stops here at the limit of {most_pages:,} pages."))
            return
        later = yield from visitor.page(onward)
        if isinstance(later, PageFailure) and later.kind != "gone":
            run.is_partial = True
            run.gaps.append(Gap(onward, f"This page of the thread could not be read. {later.reason}"))
        if isinstance(later, PageFailure) or not later.page.is_thread:
            return
        visit = later
