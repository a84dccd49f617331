"""What a work and its chapters are called, from what several of its pages share."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from serialist.model.choice import choose, score
from serialist.model.facts import Facts
from serialist.model.labels.chapters import chapter_number, chapter_start, split_label, volume_number
from serialist.model.pages import Link, Name, Page, Role
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import host_of, is_above, view_of
from serialist.pages.find.names.name_pool import Pool
from serialist.pages.find.names.title_text import bare_title, before_number, is_generic, joined, segments, without_work
from serialist.pages.parse.text import CJK, squashed
from serialist.pages.weights import author, work_title
from serialist.pages.words.fact_words import SELLS_THE_SITE

# What marks a text as one chapter's own, and is disproved when other chapters have the same text.
_OWN = ("own_heading", "chapters_name", "numbered")
_MOST_LABELS = 60
# Tags in brackets before it, and the site's own word for a chapter after it.
_AROUND_A_NAME = lazy_pattern(r"^(?:[【\[][^】\]]{1,20}[】\]]\s*)+|[,:–—-] [^\W\dA-Z]{2,10}$")


class About(Struct, frozen=True):
    title: str
    author: str | None = None
    description: str | None = None
    cover: str | None = None
    facts: Facts | None = None


def describe_work(
    chapters: Sequence[Page], contents: Page | None = None, links: Sequence[Link] = (), category: str | None = None
) -> About:
    """From a few chapters read with no template, the page that lists them, that list, and the blog category if any.

    There is at least one chapter or a contents page.
    """
    if contents and contents.kind == "chapter" and contents.previous:  # A chapter with the list beside it.
        chapters, contents = [*chapters, contents], None
    chapters = list({page.url: page for page in chapters if not contents or page.url != contents.url}.values())
    pages = [page for page in (contents, *chapters) if page]
    own = next((page.title for page in pages if page.is_whole_story), None)
    title = own or _title(chapters, contents, links, category) or _last_resort(pages)
    covers = Counter(page.cover for page in chapters if page.cover)
    shared = next((url for url, count in covers.most_common(1) if count > len(chapters) / 2), None)
    return About(
        title,
        _author(chapters, contents, title),
        _summary(pages, chapters),
        (contents.cover if contents else None) or shared,
        next((page.facts for page in pages if page.facts), None),
    )


def _summary(pages: Sequence[Page], chapters: Sequence[Page]) -> str | None:
    """What the work's page shows, or else what it states. What every page of the site states is a slogan."""
    slogans = {page.description for page in chapters if not page.is_whole_story}
    stated = (page.description for page in pages if page.facts and page.description not in slogans)
    shown = (page.summary for page in pages)
    return next(filter(None, (*shown, *(text for text in stated if text and not SELLS_THE_SITE.search(text)))), None)


def chapter_title(page: Page, label: str, work_title: str) -> str:
    """The page's heading, with the number or the name that only the list's label has."""
    title = without_work(page.title, work_title)
    if not title or title == work_title:
        return label or title or "Untitled"
    if view_of(page.url) and label and not (label.isdecimal() or chapter_number(title) or title in label):
        return label  # All the views of one page may have its heading.
    number, name = split_label(title)
    if number and name == work_title:
        title, name = number, ""
    if not label or (number and name):
        return title
    listed_number, listed_name = split_label(label)
    if number and listed_name and chapter_number(number) == chapter_number(listed_number):
        return joined(number, listed_name) if _is_only_a_name(listed_name, label) else title
    is_same_name = not number and chapter_start(label) == 0 and squashed(listed_name) == squashed(name)
    return label if is_same_name else title


def _is_only_a_name(name: str, label: str) -> bool:
    """Whether the end of a list's label is a chapter's name, and not a date, a count or a summary."""
    is_set_off = any(mark in label.removesuffix(name) for mark in ":：.-–—") or not name.isascii()
    return is_set_off and len(name) <= 80 and not any(map(str.isdigit, name))


def _title(chapters: Sequence[Page], contents: Page | None, links: Sequence[Link], category: str | None) -> str | None:
    pool = _pooled(chapters, contents, "work", work_title.ON_A_CHAPTER, work_title.ON_THE_CONTENTS)
    if category and not is_generic(category):
        pool.add(bare_title(category), is_the_category=1)
    labels = [link.title for link in links[:_MOST_LABELS]]
    is_posts = category is not None or any(page.links_by_date or page.categories for page in chapters)
    for titles in (labels, [page.title for page in chapters]):
        _add_opening(pool, titles, _with(contents, "names_this_category"), is_posts=is_posts)
    endings = Counter(squashed(pieces[-1]) for page in chapters if len(pieces := segments(page.title)) > 1)
    own = Counter(squashed(split_label(label)[1]) for label in labels)
    shared = {key: points for key, _, features in pool if (points := features.get("score_on_chapters", 0)) > 1}
    headings = (_with(contents, "h1") & _with(contents, "own_heading")) - _with(contents, "links_home")
    is_folder = contents is not None and bool(chapters) and all(is_above(contents.url, page.url) for page in chapters)
    higher = _with(contents, "links_home") | _with(contents, "links_above")
    filed = [_with(page, "category") - _with(page, "tag") - _with(page, "generic") for page in chapters]
    for key, text, features in pool:
        on_contents, main = features.get("score_on_contents", 0), _main_title(text)
        pool.add(
            text,
            on_chapters_and_contents=key in shared and on_contents > 0,
            heads_the_contents_and_recurs=key in headings and "score_on_chapters" in features,
            heads_the_chapters_folder=is_folder
            and bool(higher)
            and key in (headings & _with(contents, "in_tab")) - higher,
            files_every_chapter=len(filed) > 1 and all(key in names for names in filed),
            closes_the_chapters_titles=endings[key] > max(1, len(chapters) / 2) and on_contents > 0,
            is_one_chapters_title=own[key] == 1 and key not in shared,
            score_of_the_name_it_completes=shared[main] + 4 if main in shared and on_contents > 3 else 0,
        )
    return choose(pool.candidates(), work_title.ACROSS_PAGES).value


def _with(page: Page | None, feature: str) -> set[str]:
    """The page's candidates for the title that have the feature, squashed."""
    names = _names(page, "work") if page else []
    return {squashed(name.text) for name in names if feature in dict(name.features)}


def _add_opening(pool: Pool, titles: list[str], categories: set[str], *, is_posts: bool) -> None:
    """What most of the chapters' titles say before their numbers. On a blog, that is how a serial is named."""
    for said, count in Counter(map(before_number, titles)).most_common(1):
        text = _AROUND_A_NAME.sub("", said) or said
        key = squashed(text)
        known = {other for other, _, features in pool if features.get("score_on_contents", 0) > 2}
        # One word before each number may be the site's own word for a chapter: "Day 3", "Rule 5".
        is_name = (
            " " in text or key in known or len(key) > 9 or (re.search(f"[{CJK}]", text) and len(text) > 2 - is_posts)
        )
        if count > max(1, len(titles) / 2) and is_name and not is_generic(text):
            is_shortened = any(key in other and key != other for other in known | categories)
            pool.add(text, opens_the_chapters_titles=1, names_the_posts=is_posts and not is_shortened)


def _last_resort(pages: Sequence[Page]) -> str:
    """A lone page's heading, or else the folder or the host that the pages are in."""
    first = pages[0]
    if len(pages) == 1 and not (first.next or first.previous or is_generic(first.title)):
        return first.title
    folders = unquote(urlsplit(first.url).path).split("/")[1:-1]
    names = (re.sub(r"[-_\s]+", " ", folder).strip() for folder in folders)
    name = next((name for name in names if not (is_generic(name) or chapter_number(name) or name.isdecimal())), "")
    return name[:1].upper() + name[1:] or host_of(first.url)


def _main_title(text: str) -> str:
    """Squashed, what stands before a subtitle or a volume's number."""
    return squashed(text[: chapter_start(text)] if volume_number(text) else text.rpartition(":")[0])


def _author(chapters: Sequence[Page], contents: Page | None, title: str) -> str | None:
    pool = _pooled(chapters, contents, "author", author.WEIGHTS, author.WEIGHTS)
    pool.add(title, is_the_works_title=1)
    return choose(pool.candidates(), author.ACROSS_PAGES).value


def _pooled(
    chapters: Sequence[Page],
    contents: Page | None,
    role: Role,
    on_a_chapter: Mapping[str, float],
    on_the_contents: Mapping[str, float],
) -> Pool:
    """Each name with its score on the contents, and its mean score on the chapters if most of them have it."""
    pool = Pool()
    for name in _names(contents, role) if contents else ():
        pool.add(name.text, score_on_contents=score(dict(name.features), on_the_contents))
    sightings: dict[str, list[Name]] = {}
    for page in chapters:
        for name in _names(page, role):
            sightings.setdefault(squashed(name.text), []).append(name)
    for seen in sightings.values():
        if len(seen) > len(chapters) / 2:
            disproved = _OWN if len(seen) > 1 else ()
            features = ({key: value for key, value in name.features if key not in disproved} for name in seen)
            pool.add(
                seen[0].text, score_on_chapters=sum(score(each, on_a_chapter) for each in features) / len(chapters)
            )
    return pool


def _names(page: Page, role: Role) -> list[Name]:
    """The page's candidates for the work's name or the author's. A thread or a feed has only its one answer."""
    if page.names:
        return [name for name in page.names if name.role == role]
    text, feature = (page.work_title, "stated_as_the_work") if role == "work" else (page.author, "stated_for_the_work")
    return [Name(text, role, ((feature, 1),))] if text else []
