"""What one page says about itself and its work: titles, author and cover."""

from dataclasses import dataclass, replace

from serialist.model.choice import choose, score
from serialist.model.names import Name
from serialist.model.pages import Link
from serialist.pages.find.author import authors
from serialist.pages.find.cover import find_cover
from serialist.pages.find.title import Heading, without_work
from serialist.pages.find.work_title import work_titles
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import squashed
from serialist.pages.weights import author
from serialist.pages.weights.work_title import ON_A_CHAPTER, ON_THE_CONTENTS

_SURE_AUTHOR = 2.6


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
    titles, people = work_titles(document, heading, names, contents, categories), authors(document, heading, names)
    signed = {key for key, _, features in people if score(features, author.WEIGHTS) >= _SURE_AUTHOR}
    for key, text, _ in titles:
        titles.add(text, is_the_author=key in signed)
    work = choose(titles.candidates(), ON_THE_CONTENTS if is_contents else ON_A_CHAPTER).value
    for key, text, _ in people:
        people.add(text, is_the_works_title=key == squashed(work or ""))
    return PageNames(
        heading if is_contents else replace(heading, text=without_work(heading.text, work or "")),
        work,
        choose(people.candidates(), author.WEIGHTS).value,
        find_cover(document, work, is_contents=is_contents),
        document.stated("og:description", "description") if is_contents else None,
        titles.names("work", (ON_A_CHAPTER, ON_THE_CONTENTS)) + people.names("author", (author.WEIGHTS,)),
    )
