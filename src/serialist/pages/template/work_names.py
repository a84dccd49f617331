"""What a work and its chapters are called, from what several of its pages share."""

from collections.abc import Sequence
from dataclasses import dataclass

from serialist.model.labels import chapter_start
from serialist.model.pages import Link, Page
from serialist.model.urls import host_of
from serialist.pages.parse.text import squashed


@dataclass(frozen=True, slots=True)
class About:
    title: str
    author: str | None = None
    description: str | None = None
    cover: str | None = None


def describe_work(
    chapters: Sequence[Page], contents: Page | None = None, links: Sequence[Link] = (), category: str | None = None
) -> About:
    """From a few chapters read with no template, the page that lists them, that list, and the blog category if any.

    There is at least one chapter or a contents page.
    """
    pages = [page for page in (contents, *chapters[:1]) if page]
    facts = ({getattr(page, name): None for page in pages} for name in ("author", "description", "cover"))
    return About(_title(pages, contents, category), *(next(filter(None, values), None) for values in facts))


def _title(pages: Sequence[Page], contents: Page | None, category: str | None) -> str:
    chapter = pages[-1] if pages[-1] is not contents else None
    if chapter and (chapter.categories or chapter.links_by_date):
        # On a blog, the page's own idea of the work is the blog.
        prefix = chapter.title[: chapter_start(chapter.title) or 0].strip(" :-–—|,.")
        filed = [link.title for link in chapter.categories if squashed(link.title) == squashed(prefix)]
        if prefix and (filed or not contents or squashed(prefix) in squashed(contents.title)):
            return filed[0] if filed else prefix
    if category and chapter and squashed(category) in squashed(chapter.title):
        return category
    names = [page.work_title for page in pages] + [page.title for page in pages]
    return next(filter(None, names), host_of(pages[0].url))


def chapter_title(page: Page, label: str, work_title: str) -> str:
    """The page's heading, unless the list's label says more."""
    return page.title if page.title and (page.title != work_title or not label) else label or "Untitled"
