"""Reads a page by itself: finds its story, lists and pictures, and says what it is."""

import re
from dataclasses import dataclass, field, replace

from msgspec import structs
from selectolax.lexbor import LexborNode

from serialist.model.choice import Choice
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.pages import Link, Page, PageKind, Rendered
from serialist.model.text import counted
from serialist.model.urls import is_above, is_home
from serialist.pages.clean.extraction import Extract
from serialist.pages.find import kind, metadata
from serialist.pages.find.comics.comic import Comic, find_comic, with_words
from serialist.pages.find.extent import Story, find_whole_story, set_aside
from serialist.pages.find.links.contents_links import likely_contents
from serialist.pages.find.links.site_links import site_links
from serialist.pages.find.lists.extent import absent_list_doubts, expects_list, scripted_list_doubts
from serialist.pages.find.lists.listings import Found, listings_of, lists_of, may_be_panel
from serialist.pages.find.lists.works import find_works, is_whole_story
from serialist.pages.find.names.facts import find_facts
from serialist.pages.find.names.title import Heading, find_heading, page_heading, site_names
from serialist.pages.find.signs import Signs, signs_in_boxes, signs_of
from serialist.pages.find.text_doubts import story_doubts
from serialist.pages.find.thread import find_thread
from serialist.pages.page_builder import PageBuilder, checked, named
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box, release, survey
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.json_data import embedded_story
from serialist.pages.parse.pieces import constant_share
from serialist.pages.parse.selectors import selector_for
from serialist.pages.parse.text import escape, weight
from serialist.pages.template.template import Template
from serialist.pages.template.unread_prose import own_lines, unread_prose
from serialist.pages.thread_read import read_thread
from serialist.pages.words import link_words

_LITTLE_PROSE = 250
_LONGEST_BLURB = 3000
_LONGEST_SUMMARY = 8000
# Writing out such a list as prose would take longer than finding it, and nobody would read it.
_LONG_LIST = 300
_SURE_KIND = 0.7
_MOSTLY = 0.9
_NOTHING = Extract(Rendered(), [], [])


@dataclass(frozen=True, slots=True)
class _Matter:
    """What was found on a page, before it is known which of it the page is for."""

    names: set[str]
    """The site's."""
    story: Story | None
    node: LexborNode | None
    """The story's element, which the reader may have chosen."""
    lists: list[Found]
    comic: Comic
    fits: bool = False
    signs: Signs = frozenset()
    boxes: list[Box] = field(default_factory=list)

    @property
    def prose(self) -> int:
        """The story's weight, or nothing if it stands among comments, menus or teasers."""
        return self.story.prose if self.story and not self.story.heart.zone & roles.APART & ~roles.NOTE else 0


def read_in_full(builder: PageBuilder) -> Page:
    document = builder.document
    links, feeds = site_links(document), metadata.head_urls(document, "alternate", ("rss", "atom"))
    boxes = survey(document)
    page = _read(builder, boxes)
    release(boxes)
    return replace(page, links=links, feeds=feeds, first=page.first or _way_in(builder, page, links))


def _way_in(builder: PageBuilder, page: Page, links: tuple[Link, ...]) -> str | None:
    """Where a home page that leads to no chapter has its "Read" link."""
    if page.next or page.previous or page.listings or page.is_whole_story or names_chapter(page.title):
        return None
    ways = {
        link.url for link in links if link.title.lower() in link_words.READ and not builder.document.is_here(link.url)
    }
    return ways.pop() if len(ways) == 1 and is_home(page.url) else None


def _read(builder: PageBuilder, boxes: list[Box]) -> Page:
    document, template, navigation = builder.document, builder.template, builder.navigation
    names = site_names(document) | set(template.affixes)
    navigation.contents = likely_contents(document, navigation)
    if (chosen := _chosen_by_reader(builder)) is not None:
        matter = _Matter(names, None, chosen, lists_of(document, boxes, navigation), Comic(Rendered()))
        return _chapter(builder, matter, find_heading(document, chosen, names), is_comic=False)
    if thread := find_thread(document, boxes, template.thread_starter):
        return read_thread(builder, thread, names)

    matter = _find_matter(builder, boxes, names)
    is_comic = kind.is_comic(matter.comic, site_is_comic=template.is_comic, site_is_prose=bool(template.body))
    heading = find_heading(
        document, matter.comic.node if is_comic else matter.story.start if matter.story else None, names
    )
    best = next(iter(matter.lists), None)
    choice = kind.choose_kind(document, navigation, best, heading.text, matter.prose, matter.comic.confidence)
    builder.doubts += _kind_doubts(document.url, choice)
    is_numbered = names_chapter(heading.text) and chapter_number(heading.text) is not None
    is_free = not (is_numbered or matter.fits or builder.has_template)
    works = find_works(document, boxes, navigation, matter.lists) if is_free else None
    if works and works.links:
        builder.reasons.append(f"It lists {counted(len(works.links), 'work')}.")
        return replace(_contents(builder, matter, ()), works=works, forwards_to=None)
    if choice.value == "contents":
        builder.reasons.append(f"It is a contents page: {choice.reason()}.")
        return replace(_contents(builder, matter, matter.lists[0].doubts), works=works)
    is_unlinked = not (navigation.next or navigation.previous)
    if is_unlinked and not is_numbered and matter.prose > _LITTLE_PROSE and is_whole_story(document, boxes):
        summary, facts = find_facts(
            document, boxes, heading.text, [], story=matter.story.heart if matter.story else None
        )
        page = _chapter(builder, replace(matter, lists=[]), heading, is_comic=is_comic)
        return replace(page, is_whole_story=page.kind == "chapter", contents=(), summary=summary, facts=facts)
    if is_unlinked and not matter.lists:
        builder.doubts += scripted_list_doubts(document)
    if not _is_placed(builder, matter, heading, is_comic=is_comic):
        doubts = absent_list_doubts(document, boxes, [found.listing for found in matter.lists])
        if doubts and 0 < matter.prose < _LONGEST_SUMMARY:
            return _contents(builder, replace(matter, lists=[]), tuple(doubts))
        if matter.prose < _LONGEST_BLURB:
            builder.doubts += doubts or _lone_page_doubts(builder, matter, is_comic=is_comic)
    # Extraction changes the page, so its lines are noted first.
    lines = own_lines(boxes, template.constant) if template.constant and not is_comic else []
    page = _chapter(builder, matter, heading, is_comic=is_comic)
    is_said = page.kind != "chapter" or any(doubt.code == "text_left_out" for doubt in page.doubts)
    doubt = None if is_said or not lines else unread_prose(lines, page)
    return replace(page, doubts=(*page.doubts, doubt)) if doubt else page


def _is_placed(builder: PageBuilder, matter: _Matter, heading: Heading, *, is_comic: bool) -> bool:
    """Whether something shows the page to be one of a series. One picture or an "Introduction" is not enough."""
    navigation, title = builder.navigation, builder.document.title
    is_titled = names_chapter(heading.text) and (chapter_number(heading.text) is not None or names_chapter(title))
    is_strip = is_comic and (builder.template.is_comic or len(matter.comic.art.images) > 1)
    return bool(matter.fits or navigation.next or navigation.previous or is_titled or is_strip)


def _find_matter(builder: PageBuilder, boxes: list[Box], names: set[str]) -> _Matter:
    document, template = builder.document, builder.template
    learned = template.story_in(document.tree)
    story = find_whole_story(document, boxes, template.constant, learned)
    fits = (
        story is not None
        and learned is not None
        and (is_inside(story.heart.node, learned) or is_inside(learned, story.box.node))
    )
    lists = lists_of(document, boxes, builder.navigation)
    own = structs.replace(story.box, prose=int(story.prose * (1 - _site_share(story, template)))) if story else None
    comic = find_comic(document, boxes, builder.navigation, own, template.pictures)
    is_weak = lists and not document.is_rendered and all(may_be_panel(document, found) for found in lists)
    if is_weak and (comic.doubts_if_not or expects_list(document, boxes)):  # What the page is for has yet to come.
        lists = []
    return _Matter(names, story, story.box.node if story else None, lists, comic, fits, signs_in_boxes(boxes), boxes)


def _site_share(story: Story, template: Template) -> float:
    """How much of a short text is on every page, as the blurb under a comic is."""
    return constant_share([story.box.node], template.constant) if story.prose < _LONGEST_BLURB else 0


def _kind_doubts(url: str, choice: Choice[PageKind]) -> list[Doubt]:
    if choice.confidence >= _SURE_KIND:
        return []
    taken, other = ("a list of chapters", "a chapter")[:: 1 if choice.value == "contents" else -1]
    message = f"This page was read as {taken}, but it may be {other}. If the book is wrong, give another page's URL."
    return [Doubt("kind_uncertain", url, message)]


def _lone_page_doubts(builder: PageBuilder, matter: _Matter, *, is_comic: bool) -> list[Doubt]:
    """Doubts a short text or a picture that nothing places in a book, since it may be a work's front page."""
    is_linked = any(control.role.direction not in ("number", "up") for control in builder.navigation.controls)
    if (
        is_linked
        or builder.has_template
        or (matter.prose <= _LITTLE_PROSE and not is_comic)
        or any(found.has_this_page for found in matter.lists)
    ):
        return []
    if metadata.published_at(builder.document, matter.node):
        return []
    message = "This short page links to no chapter, and may only introduce the work. If so, give a chapter's URL."
    return [Doubt("kind_uncertain", builder.document.url, message)]


def _contents(builder: PageBuilder, matter: _Matter, doubts: tuple[Doubt, ...]) -> Page:
    document, best = builder.document, next(iter(matter.lists), None)
    about = builder.describe(page_heading(document, matter.names), matter.names, is_contents=True)
    rows = [anchor.box for anchor in best.anchors] if best and not best.is_aside else []
    summary, facts = find_facts(document, matter.boxes, about.work_title or "", rows)
    signs = matter.signs | signs_of(document, matter.node, None) - {"shuffled_paragraphs", "gate_element"}
    if best is None or best.listing.confidence > 0.5:
        signs |= {_sign_of(document, best)}
    doubts = (*builder.doubts, *doubts)
    is_long = best is not None and len(best.listing.links) > _LONG_LIST
    heading, found = (about.heading, _NOTHING) if is_long else _prose(builder, matter, about.heading)
    page = named(builder.chapter(heading.text, found.story, matter.node), about)
    more = best.listing.more if best else ()
    page = replace(
        page,
        kind="contents",
        summary=summary,
        facts=facts,
        listings=listings_of(matter.lists, is_contents=True),
        next=None if page.next in more else page.next,
        previous=None if page.previous in more else page.previous,
        next_is_part=False,
        previous_is_part=False,
        doubts=doubts,
    )
    return checked(document, page, signs, [])


def _sign_of(document: Document, best: Found | None) -> str:
    """The sign that a list gives against an obstacle. One in a menu is weak, except on its chapters' folder's page."""
    if best is None:
        return "list_aside"
    folder = re.sub(r"(?<=/)index\.\w+$", "", document.url)
    is_their_folder = all(is_above(folder, link.url) for link in best.listing.links[:20])
    if best.is_aside and not is_their_folder:
        return "list_aside"
    return "own_list" if best.listing.confidence > 0.9 else "likely_list"


def _chapter(builder: PageBuilder, matter: _Matter, heading: Heading, *, is_comic: bool) -> Page:
    document, template, comic = builder.document, builder.template, matter.comic
    about = builder.describe(builder.settle(heading, matter.node), matter.names)
    signs = matter.signs | signs_of(document, matter.node, builder.navigation.next)
    builder.doubts += comic.doubts_if_comic if is_comic else comic.doubts_if_not
    if is_comic:
        heading, found, fits = about.heading, _pictures(builder, matter, about.heading), template.is_comic
    else:
        heading, found = _prose(builder, matter, about.heading)
        fits = matter.fits or (builder.has_template and template.body is None)
    page = named(builder.chapter(heading.text, found.story, matter.node, fits=fits), about, template.work_title)
    page = replace(page, is_comic=is_comic, listings=listings_of(matter.lists, is_contents=False))
    if is_comic and comic.is_sure and (not page.forwards_to or len(page.images) > 1):
        return replace(page, forwards_to=None)
    page = checked(document, page, signs, found.notices)
    if page.kind == "blocked":
        return replace(page, doubts=comic.doubts_if_not)
    return _unless_empty(builder, matter, page) if page.kind == "chapter" else page


def _unless_empty(builder: PageBuilder, matter: _Matter, page: Page) -> Page:
    """The page as it is or, if it has no story or only teasers of other pages, marked as no chapter."""
    is_chosen = matter.story is None and matter.node is not None
    is_linked = page.next or page.previous or names_chapter(page.title) or page.fits_template or is_chosen
    is_index = matter.story is not None and matter.story.heart.zone & roles.TEASER and not matter.fits
    if page.is_comic or (page.html and not is_index and (is_linked or weight(page.text) > _LITTLE_PROSE)):
        return page
    # A manual's part may be a title and no more.
    if page.title and is_linked and any(control.role.direction == "up" for control in builder.navigation.controls):
        return replace(page, html=f"<p>{escape(page.title)}</p>", text=page.title)
    reason = "It has neither a story nor a list of chapters."
    doubts = page.doubts or (Doubt("no_story", page.url, reason),)
    return replace(page, kind="other", reasons=(reason, *page.reasons), doubts=doubts)


def _pictures(builder: PageBuilder, matter: _Matter, heading: Heading) -> Extract:
    """Extracts a comic's pictures and, unless the page is surely a comic's, its words, which may be the story."""
    art = matter.comic.art
    builder.reasons.append(f"A comic with {len(art.images)} pictures.")
    builder.navigation.next_is_part = builder.navigation.previous_is_part = False
    is_blurb = matter.story is not None and _site_share(matter.story, builder.template) > _MOSTLY
    if matter.comic.is_sure or matter.node is None or is_blurb:
        return replace(_NOTHING, story=art)
    if matter.story:
        set_aside(matter.story)
    words = builder.extract(matter.node, heading, matter.names)
    return replace(words, story=with_words(art, words.story) if words.story.text else art)


def _prose(builder: PageBuilder, matter: _Matter, heading: Heading) -> tuple[Heading, Extract]:
    document, story, node = builder.document, matter.story, matter.node
    if story is None and node is not None:
        return heading, builder.extract(node, heading, matter.names)
    prose = story.prose if story and story.prose >= 40 else 0
    embedded = (
        embedded_story(document, story.heart.node.text() if story and prose else "") if prose < _LONGEST_BLURB else None
    )
    if embedded and embedded.size > 2 * prose + 50:
        builder.reasons.append("The story is in the page's JSON.")
        inner = document.inner(embedded.markup)
        heading = Heading(embedded.title or heading.text)
        return heading, builder.extract(inner.body, heading, matter.names, document=inner)
    if story is None:
        return heading, _NOTHING
    builder.reasons.append(f"The story is {selector_for(document, story.box.node)}, by: {story.because}.")
    builder.doubts += story_doubts(document, story)
    set_aside(story)
    builder.drop_furniture(story.box.node)
    return heading, builder.extract(story.box.node, heading, matter.names)


def _chosen_by_reader(builder: PageBuilder) -> LexborNode | None:
    if not (selector := builder.overrides.body):
        return None
    matches: list[LexborNode] = []
    for node in builder.document.tree.css(selector):
        if not matches or not is_inside(node, matches[-1]):
            matches.append(node)
    builder.reasons.append(f"Your selector {selector!r} matched {len(matches)} elements for the story.")
    if len(matches) <= 1:
        return matches[0] if matches else None
    return builder.document.inner("".join(f"<div>{node.html}</div>" for node in matches)).body
