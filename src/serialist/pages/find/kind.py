"""Reads a page with no template to go by: weighs its prose, lists, pictures and posts, and says what it is."""

from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.labels import chapter_number, names_chapter
from serialist.model.pages import Page, Post
from serialist.pages.clean.extraction import Extract
from serialist.pages.clean.rendering import Rendered
from serialist.pages.find import comic, metadata
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.links import fragment_of, likely_contents
from serialist.pages.find.lists import Found, find_listings
from serialist.pages.find.obstacle import find_obstacle, is_script_shell
from serialist.pages.find.pagers import other_pages
from serialist.pages.find.story import find_story
from serialist.pages.find.thread import Thread, find_thread
from serialist.pages.find.title import Heading, clean_title, find_heading, page_heading, site_names
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box, survey
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.json_data import embedded_listing, embedded_story
from serialist.pages.parse.selectors import selector_for
from serialist.pages.parse.text import escape, squashed, text_of, weight
from serialist.pages.reading import Reading, blocked
from serialist.pages.words import link_words

_LITTLE_PROSE = 250
# Writing out such a list as prose would take longer than finding it, and nobody would read it.
_LONG_LIST = 300


def judge(reading: Reading) -> Page:
    document, template = reading.document, reading.template
    boxes = survey(document)
    names = site_names(document) | set(template.affixes)
    reading.navigation.contents = likely_contents(document, reading.navigation)
    chosen = _chosen_by_reader(reading)
    story, fits = _story(reading, boxes) if chosen is None else (None, False)
    node = chosen or (story.node if story else None)
    prose = weight(text_of(chosen)) if chosen else story.prose if story else 0
    if chosen is None and (thread := find_thread(document, boxes, template.thread_starter)):
        return _thread_page(reading, thread, names)

    lists = _lists(reading, boxes)
    pictures = comic.find_pictures(document, boxes, reading.navigation) if chosen is None else []
    is_comic = _is_comic(reading, pictures, story)
    heading = find_heading(document, pictures[0].box.node if is_comic else node, names)
    is_contents = chosen is None and bool(lists) and _is_contents(reading, lists[0], story, heading.text, is_comic)
    heading = page_heading(document, names) if is_contents else reading.settle(heading)
    about = _about(reading, heading.text, names, is_contents=is_contents)
    if about.work_title and not is_contents:
        heading = replace(heading, text=clean_title(heading.text, {squashed(about.work_title)}))

    if is_contents and len(lists[0].listing.links) > _LONG_LIST:
        found, said = Extract(Rendered(), [], []), None
    elif is_comic and not is_contents:
        reading.reasons.append(f"A comic: its picture is {selector_for(document, pictures[0].box.node)}.")
        reading.navigation.next_is_part = reading.navigation.previous_is_part = False
        art = comic.render_pictures(pictures)
        words = reading.extract(node, heading, names) if node is not None else Extract(Rendered(), [], [])
        said = words.story.text if pictures[0].score < comic.SURE else None
        # Unless it is surely a comic, the words may be the story.
        found, fits = Extract(comic.with_words(art, words.story) if said else art, words.notices, []), template.is_comic
    else:
        heading, found = _prose(
            reading, node, heading, names, 0 if chosen is None and prose < 40 else prose, is_chosen=chosen is not None
        )
        said = found.story.text
        fits = fits or (reading.has_template and template.body is None)
    page = replace(
        _with(reading.chapter(heading.text, found.story, node), about),
        is_comic=is_comic and not is_contents,
        fits_template=fits and not is_contents,
        listings=tuple(
            found.listing
            for found in lists
            if is_contents or found.has_this_page or (found.is_convincing and len(found.listing.links) > 2)
        ),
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
            kind="contents",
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
    if page.html and (is_linked or weight(page.text) > _LITTLE_PROSE):
        return page
    # A manual's part may be a title and no more.
    if page.title and is_linked and any(control.role.direction == "up" for control in reading.navigation.controls):
        return replace(page, html=f"<p>{escape(page.title)}</p>", text=page.title)
    return replace(page, kind="other", reasons=("It has neither a story nor a list of chapters.", *page.reasons))


def _chosen_by_reader(reading: Reading) -> LexborNode | None:
    if not (selector := reading.overrides.body):
        return None
    matches: list[LexborNode] = []
    for node in reading.document.tree.css(selector):
        if not matches or not is_inside(node, matches[-1]):
            matches.append(node)
    reading.reasons.append(f"Your selector {selector!r} matched {len(matches)} elements for the story.")
    if len(matches) <= 1:
        return matches[0] if matches else None
    return Document(reading.document.url, "".join(f"<div>{node.html}</div>" for node in matches)).body


def _story(reading: Reading, boxes: list[Box]) -> tuple[Box | None, bool]:
    """The story's element, and whether it is the one that the template names."""
    node = reading.template.story_in(reading.document.tree)
    learned = next((box for box in boxes if box.node.mem_id == node.mem_id), None) if node else None
    return (learned, True) if learned else (find_story(boxes), False)


def _lists(reading: Reading, boxes: list[Box]) -> list[Found]:
    document = reading.document
    lists = find_listings(document, boxes, reading.navigation)
    for listing in (find_dropdown(document), embedded_listing(document)):
        if listing is not None:
            has_this_page = any(document.is_here(link.url) for link in listing.links)
            is_best = not lists or not lists[0].is_convincing or len(listing.links) > len(lists[0].listing.links)
            lists.insert(0 if is_best else 1, Found(listing, 0, True, has_this_page))
    return lists


def _is_comic(reading: Reading, pictures: list[comic.Picture], story: Box | None) -> bool:
    if not pictures:
        return False
    prose = story.prose if story and not story.zone & roles.CLUTTER else 0
    score, navigation = pictures[0].score, reading.navigation
    if reading.template.is_comic or (score >= comic.SURE and not reading.template.body):
        return score >= 2 and (prose < 3000 or not (story and story.holds(pictures[0].box)))
    is_in_story = story is not None and story.holds(pictures[0].box) and story.tag != "body"
    is_linked = bool(navigation.next or navigation.previous)
    return (
        is_linked
        and not reading.template.body
        and (
            (prose < 100 and score >= 0)
            or (prose < 400 and score >= (3 if is_in_story else 1))
            or (prose < 1000 and score >= 2 and story is not None and story.tag == "body")
            or (prose < 1000 and not is_in_story and comic.has_buttons(pictures[0].box, navigation))
            or (score >= 5 and prose < 1500 and not is_in_story)
        )
    )


def _announces_contents(title: str) -> bool:
    """The word opens or ends the title, as it doesn't in "Chapter 4: The Contents of the Box"."""
    match = link_words.CONTENTS.search(title) or link_words.ARCHIVE.search(title)
    return match is not None and not names_chapter(title) and (match.start() < 2 or match.end() > len(title) - 2)


def _is_contents(reading: Reading, best: Found, story: Box | None, title: str, is_comic: bool) -> bool:
    document, navigation, listing = reading.document, reading.navigation, best.listing
    prose = story.prose if story and not story.zone & (roles.CLUTTER | roles.REPLY) else 0
    if listing.source == "archive":
        return True
    is_announced = _announces_contents(title.lower())
    if best.has_this_page:
        return is_announced and prose < 1000
    if (
        is_announced
        or (best.is_convincing and not navigation.next and prose < 100 < best.amount)
        or (addresses.is_index(document.url) and best.amount > 0.3 * prose and not best.is_aside)
    ):
        return True
    pages = other_pages(document, navigation).values()
    neighbours = [url for url in (navigation.next, navigation.previous) if url and url not in pages]
    is_titled = names_chapter(title) and names_chapter(document.title)
    count = len(listing.links)
    if (
        best.is_convincing
        and count >= 8
        and best.amount > 0.5 * prose
        and not (
            best.is_aside
            or is_comic
            or chapter_number(title)
            or any(c.role.direction == "up" for c in navigation.controls)
        )
    ):
        return True
    if navigation.previous in neighbours or is_titled or (neighbours and is_comic):
        return len(listing.links) >= 30 and best.amount > 3 * prose and not best.is_aside and not is_comic
    if neighbours:
        return best.amount > prose and not best.is_aside
    if best.is_convincing:
        return prose < 2500 or (not best.is_aside and (len(listing.links) > 2 or prose < 5000)) or best.amount > prose
    return (best.amount > 0.5 * prose or (count >= 8 and prose < 3000)) and not is_comic


def _prose(
    reading: Reading, node: LexborNode | None, heading: Heading, names: set[str], prose: int, *, is_chosen: bool
) -> tuple[Heading, Extract]:
    document = reading.document
    embedded = embedded_story(document) if not is_chosen and prose < 3000 else None
    if embedded and embedded.size > 2 * prose + 50:
        reading.reasons.append("The story is in the page's JSON.")
        inner = Document(document.url, f"<body>{embedded.markup}")
        heading = Heading(embedded.title or heading.text)
        return heading, reading.extract(inner.body, heading, names, document=inner)
    if node is None:
        return heading, Extract(Rendered(), [], [])
    if not is_chosen:
        reading.reasons.append(
            f"The story is {selector_for(document, node)}, which has the most prose outside menus and comments."
        )
    return heading, reading.extract(node, heading, names)


def _about(reading: Reading, title: str, names: set[str], *, is_contents: bool) -> Page:
    """What the page says of the work, read before extraction changes the page."""
    document = reading.document
    if is_contents:
        work_title = metadata.contents_title(document, title, names)
    else:
        work_title = reading.template.work_title or metadata.work_title_of(
            document, title, names, reading.navigation.contents, reading.categories
        )
    return Page(
        document.url,
        "other",
        work_title=work_title,
        author=metadata.author_of(document),
        cover=metadata.cover_of(document, is_contents=is_contents),
        description=document.stated("og:description", "description") if is_contents else None,
        feeds=metadata.head_urls(document, "alternate", ("rss", "atom")),
    )


def _with(page: Page, about: Page) -> Page:
    return replace(
        page,
        work_title=about.work_title,
        author=about.author,
        cover=about.cover,
        description=about.description,
        feeds=about.feeds,
    )


def _follow_marks(reading: Reading, thread: Thread) -> None:
    """A marked post links to the next one, past any number of pages of replies."""
    navigation = reading.navigation
    for control in navigation.controls:
        if control.node is None or control.url is None or reading.document.is_here(control.url):
            continue
        if control.role.direction == "next" and is_inside(control.node, thread.story[-1].box.node):
            navigation.next, navigation.next_fragment = control.url, fragment_of(control.node)
        elif control.role.direction == "previous" and is_inside(control.node, thread.story[0].box.node):
            navigation.previous = control.url


def _thread_page(reading: Reading, thread: Thread, names: set[str]) -> Page:
    document = reading.document
    title = page_heading(document, names).text
    about = replace(_about(reading, title, names, is_contents=False), work_title=title, author=thread.starter or None)
    if thread.story and thread.story[0].label:
        _follow_marks(reading, thread)
    posts: list[Post] = []
    for post in thread.story:
        opening = post.body.node.css_first("h1,h2,h3,h4,b,strong")
        text = text_of(opening) if opening is not None else ""
        is_title = 0 < len(text) < 120 and text_of(post.body.node).startswith(text)
        heading = Heading(post.label or (text if is_title else ""))
        story = reading.extract(post.body.node, heading, names, with_notes=False).story
        posts.append(Post(post.anchor or f"post-{len(posts) + 1}", heading.text, story.html, story.text, story.images))
    reading.reasons.append(f"A forum thread: {len(posts)} of its {thread.posts} posts are story.")
    reading.navigation.next_is_part = reading.navigation.previous_is_part = False
    whole = Rendered(
        "\n<hr/>\n".join(post.html for post in posts),
        "\n\n".join(post.text for post in posts),
        tuple(url for post in posts for url in post.images),
    )
    page = _with(reading.chapter(title, whole, None), about)
    return replace(page, is_thread=True, posts=tuple(posts), fits_template=reading.template.thread_starter is not None)
