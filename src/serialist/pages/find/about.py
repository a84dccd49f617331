"""What one page says about itself and its work: titles, author and cover."""

from dataclasses import dataclass

from serialist.model.names import Name
from serialist.model.pages import Link
from serialist.pages.find import metadata
from serialist.pages.find.title import Heading, clean_title
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import squashed


@dataclass(frozen=True, slots=True)
class PageNames:
    heading: Heading
    """The page's heading, without the work's title."""
    work_title: str | None
    author: str | None
    cover: str | None
    description: str | None
    names: tuple[Name, ...]


def describe_page(
    document: Document,
    heading: Heading,
    names: set[str],
    contents: list[str],
    categories: tuple[Link, ...],
    *,
    is_contents: bool,
) -> PageNames:
    """`names` are the site's, and `contents` is where the work's contents may be. Call it before extraction."""
    if is_contents:
        work = metadata.contents_title(document, heading.text, names)
    else:
        work = metadata.work_title_of(document, heading.text, names, contents, categories)
        heading = Heading(clean_title(heading.text, {squashed(work or "")}), heading.node)
    description = document.stated("og:description", "description") if is_contents else None
    cover = metadata.cover_of(document, is_contents=is_contents)
    return PageNames(heading, work, metadata.author_of(document), cover, description, ())
