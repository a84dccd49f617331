"""What one page says about itself and its work: titles, author and cover."""

from dataclasses import dataclass, replace

from serialist.model.choice import choose, score
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.pages import Link, Name
from serialist.pages.find.links.controls import Navigation
from serialist.pages.find.names.author import authors
from serialist.pages.find.names.cover import find_cover
from serialist.pages.find.names.title import Heading
from serialist.pages.find.names.title_text import without_work
from serialist.pages.find.names.work_title import work_titles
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
    author: str | None = None
    cover: str | None = None
    description: str | None = None
    names: tuple[Name, ...] = ()


def describe_page(
    document: Document,
    heading: Heading,
    names: set[str],
    navigation: Navigation,
    categories: tuple[Link, ...],
    *,
    is_contents: bool,
) -> PageNames:
    """Finds the work's title, author and cover. `names` are the site's. Call it before extraction changes the page."""
    titles, people = (
        work_titles(document, heading, names, navigation.contents, categories),
        authors(document, heading, names),
    )
    signed = {key for key, _, features in people if score(features, author.WEIGHTS) >= _SURE_AUTHOR}
    credited = {key for key, _, _ in people}
    for key, text, features in titles:
        name, _, rest = text.partition(". ")
        opens_with_a_name = bool(rest) and squashed(name) in credited
        titles.add(rest * opens_with_a_name, **features)
        titles.add(text, is_the_author=key in signed or opens_with_a_name)
    # A page with no neighbour and no number is about the whole work, or is all of it.
    stands_alone = not (
        navigation.next or navigation.previous or chapter_number(heading.text) or names_chapter(heading.text)
    )
    work = choose(titles.candidates(), ON_THE_CONTENTS if is_contents or stands_alone else ON_A_CHAPTER).value
    for key, text, _ in people:
        people.add(text, is_the_works_title=key in (whole := squashed(work or "")) and len(key) > 0.6 * len(whole))
    return PageNames(
        heading if is_contents else replace(heading, text=without_work(heading.text, work or "")),
        work,
        choose(people.candidates(), author.WEIGHTS).value,
        find_cover(document, work, is_contents=is_contents),
        document.stated("og:description", "description"),
        titles.names("work", (ON_A_CHAPTER, ON_THE_CONTENTS)) + people.names("author", (author.WEIGHTS,)),
    )
