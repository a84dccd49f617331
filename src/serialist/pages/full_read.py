"""Reads a page with no template to go by: finds its story, lists, pictures and posts, and says what it is."""

from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.labels import names_chapter
from serialist.model.pages import Page, Post
from serialist.pages.clean.extraction import Extract
from serialist.pages.clean.rendering import Rendered
from serialist.pages.find import kind, metadata
from serialist.pages.find.about import PageNames, describe_page
from serialist.pages.find.comic import Comic, find_comic, with_words
from serialist.pages.find.contents_links import likely_contents
from serialist.pages.find.lists import listings_of, lists_of
from serialist.pages.find.navigation import follow_marks
from serialist.pages.find.obstacle import find_obstacle, is_script_shell
from serialist.pages.find.site_links import site_links
from serialist.pages.find.story import find_story
from serialist.pages.find.thread import Thread, find_thread
from serialist.pages.find.title import Heading, find_heading, page_heading, site_names
from serialist.pages.page_builder import PageBuilder, blocked, forwarding, named
from serialist.pages.parse.boxes import Box, survey
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.json_data import embedded_story
from serialist.pages.parse.selectors import selector_for
from serialist.pages.parse.text import escape, text_of, weight

_LITTLE_PROSE = 250
# Writing out such a list as prose would take longer than finding it, and nobody would read it.
_LONG_LIST = 300


def read_in_full(builder: PageBuilder) -> Page:
    links = site_links(builder.document)
    page = replace(
        _read(builder), links=links, feeds=metadata.head_urls(builder.document, "alternate", ("rss", "atom"))
    )
    return forwarding(page) if page.forwards_to else page


def _read(builder: PageBuilder) -> Page:
    document, template = builder.document, builder.template
    boxes = survey(document)
    names = site_names(document) | set(template.affixes)
    builder.navigation.contents = likely_contents(document, builder.navigation)
    chosen = _chosen_by_reader(builder)
    story, fits = _story(builder, boxes) if chosen is None else (None, False)
    node = chosen or (story.node if story else None)
    prose = weight(text_of(chosen)) if chosen else story.prose if story else 0
    if chosen is None and (thread := find_thread(document, boxes, template.thread_starter)):
        return _thread_page(builder, thread, names)

    lists = lists_of(document, boxes, builder.navigation)
    comic = find_comic(document, boxes, builder.navigation, story) if chosen is None else Comic(Rendered())
    is_comic = kind.is_comic(comic, site_is_comic=template.is_comic, site_is_prose=bool(template.body))
    heading = find_heading(document, comic.node if is_comic else node, names)
    is_contents = (
        chosen is None
        and bool(lists)
        and kind.is_contents(document, builder.navigation, lists[0], story, heading.text, is_comic)
    )
    heading = page_heading(document, names) if is_contents else builder.settle(heading, node)
    about = _about(builder, heading, names, is_contents=is_contents)
    heading = about.heading
    if not is_contents:
        builder.doubts += comic.doubts_if_comic if is_comic else comic.doubts_if_not

    if is_contents and len(lists[0].listing.links) > _LONG_LIST:
        found, said = Extract(Rendered(), [], []), None
    elif is_comic and not is_contents:
        builder.reasons.append(f"A comic with {len(comic.art.images)} pictures.")
        builder.navigation.next_is_part = builder.navigation.previous_is_part = False
        art = comic.art
        words = builder.extract(node, heading, names) if node is not None else Extract(Rendered(), [], [])
        said = words.story.text if not comic.is_sure else None
        # Unless it is surely a comic, the words may be the story.
        found, fits = Extract(with_words(art, words.story) if said else art, words.notices, []), template.is_comic
    else:
        heading, found = _prose(
            builder, node, heading, names, 0 if chosen is None and prose < 40 else prose, is_chosen=chosen is not None
        )
        said = found.story.text
        fits = fits or (builder.has_template and template.body is None)
    page = replace(
        named(
            replace(builder.chapter(heading.text, found.story, node), kind="contents" if is_contents else "chapter"),
            about,
        ),
        is_comic=is_comic and not is_contents,
        fits_template=fits and not is_contents,
        listings=listings_of(lists, is_contents=is_contents),
    )
    if is_contents:
        more = page.listings[0].more
        reason = (
            f"A contents page: it lists {len(page.chapters)} "
            f"chapters{', newest first' * page.listings[0].newest_first}."
        )
        following, before = (None if url in more else url for url in (page.next, page.previous))
        return replace(
            page,
            next=following,
            previous=before,
            next_is_part=False,
            previous_is_part=False,
            reasons=(reason, *page.reasons),
        )
    if said is not None and (verdict := find_obstacle(document, node, heading.text, said, found.notices)):
        return blocked(page, verdict)
    if not page.images and is_script_shell(document, page.text) and not (fits and page.text and len(page.text) > 40):
        return blocked(page, ("script_shell", "It has no text until its scripts run."))
    is_linked = page.next or page.previous or names_chapter(page.title) or fits or chosen is not None
    if page.html and (is_linked or is_comic or weight(page.text) > _LITTLE_PROSE):
        return page
    # A manual's part may be a title and no more.
    if page.title and is_linked and any(control.role.direction == "up" for control in builder.navigation.controls):
        return replace(page, html=f"<p>{escape(page.title)}</p>", text=page.title)
    return replace(page, kind="other", reasons=("It has neither a story nor a list of chapters.", *page.reasons))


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
    return Document(builder.document.url, "".join(f"<div>{node.html}</div>" for node in matches)).body


def _story(builder: PageBuilder, boxes: list[Box]) -> tuple[Box | None, bool]:
    """The story's element, and whether it is the one that the template names."""
    node = builder.template.story_in(builder.document.tree)
    learned = next((box for box in boxes if box.node.mem_id == node.mem_id), None) if node else None
    return (learned, True) if learned else (find_story(boxes), False)


def _prose(
    builder: PageBuilder, node: LexborNode | None, heading: Heading, names: set[str], prose: int, *, is_chosen: bool
) -> tuple[Heading, Extract]:
    document = builder.document
    embedded = embedded_story(document) if not is_chosen and prose < 3000 else None
    if embedded and embedded.size > 2 * prose + 50:
        builder.reasons.append("The story is in the page's JSON.")
        inner = Document(document.url, f"<body>{embedded.markup}")
        heading = Heading(embedded.title or heading.text)
        return heading, builder.extract(inner.body, heading, names, document=inner)
    if node is None:
        return heading, Extract(Rendered(), [], [])
    if not is_chosen:
        builder.reasons.append(
            f"The story is {selector_for(document, node)}, which has the most prose outside menus and comments."
        )
    return heading, builder.extract(node, heading, names)


def _about(builder: PageBuilder, heading: Heading, names: set[str], *, is_contents: bool) -> PageNames:
    return describe_page(
        builder.document, heading, names, builder.navigation.contents, builder.categories, is_contents=is_contents
    )


def _thread_page(builder: PageBuilder, thread: Thread, names: set[str]) -> Page:
    document = builder.document
    title = page_heading(document, names).text
    about = replace(
        _about(builder, Heading(title), names, is_contents=False),
        names=(),
        work_title=title,
        author=thread.starter or None,
    )
    if thread.story and thread.story[0].label:
        follow_marks(document, builder.navigation, thread.story[0].box.node, thread.story[-1].box.node)
    posts: list[Post] = []
    for post in thread.story:
        opening = post.body.node.css_first("h1,h2,h3,h4,b,strong")
        text = text_of(opening) if opening is not None else ""
        is_title = 0 < len(text) < 120 and text_of(post.body.node).startswith(text)
        heading = Heading(post.label or (text if is_title else ""))
        story = builder.extract(post.body.node, heading, names, with_notes=False).story
        posts.append(Post(post.anchor or f"post-{len(posts) + 1}", heading.text, story.html, story.text, story.images))
    builder.reasons.append(f"A forum thread: {len(posts)} of its {thread.posts} posts are story.")
    builder.navigation.next_is_part = builder.navigation.previous_is_part = False
    whole = Rendered(
        "\n<hr/>\n".join(post.html for post in posts),
        "\n\n".join(post.text for post in posts),
        tuple(url for post in posts for url in post.images),
    )
    page = named(builder.chapter(title, whole, None), about)
    return replace(
        page,
        work_title=title,
        is_thread=True,
        posts=tuple(posts),
        fits_template=builder.template.thread_starter is not None,
    )
