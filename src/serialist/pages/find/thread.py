"""Finds a thread's posts, and among them the story."""

import re
from collections import defaultdict

from msgspec import Struct

from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number, chapter_start, names_chapter, split_label
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.story import find_story, own_prose
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, siblings, within
from serialist.pages.parse.json_data import records, string
from serialist.pages.parse.text import text_of, tidy

_POST = lazy_pattern(r"\b(?:post|message|msg|reply|postbit|postcontainer|topic body|crawler post)\b")
_NAME = lazy_pattern(r"user ?name|\bauthor\b|poster|creator|\buser\b|\bnick|\bname\b|member")
_BODY = lazy_pattern(r"\b(?:(?:post|message|msg) ?(?:body|content|text|message)|content|body|text|cooked|inner)\b")
_POST_ID = lazy_pattern(r"[A-Za-z_-]{1,12}\d+")
_PROFILE = "a[href*=member],a[href*=user],a[href*=profile],a[href*=uid],a[href*='/u/']"
_THREAD_URL = lazy_pattern(r"thread|topic|forum|/t/|board", re.IGNORECASE)
_STARTER = lazy_pattern(r"(?:thread|topic) ?(?:starter|author|owner)|original poster|\bop\b|started by")
_REMARK = lazy_pattern(r"\b(?:review|thoughts|reaction|comments?|feedback|notes|typos)\b", re.IGNORECASE)
_MAIN = lazy_pattern(
    r"(?i)\W*(?:threadmarks?|main.*|story|chapters?|canon|episodes?|updates?|(?:book|arc|volume)\b.*)?\W*"
)
_SIDE = lazy_pattern(r"(?i)\W*(side.?stor(?:y|ies)|omake|apocrypha)\b")
_NO_STORY = lazy_pattern(
    r"(?i)\b(?:info\w*|media|staff|moderator|(?:fan.?)?art\w*|index|announcements?|reference|meta|faq)\b"
)
_OPENS_SPEECH = '"“„«「『—'
_SHORTEST_CHAPTER = 500


class ForumPost(Struct, frozen=True):
    box: Box
    body: Box
    author: str
    anchor: str
    label: str
    """The title that the forum gives it in the thread's index."""
    category: str = ""
    """The part of that index that it is in, unless it is the main story."""


class Thread(Struct, frozen=True):
    starter: str
    story: list[ForumPost]
    posts: int
    doubts: tuple[Doubt, ...] = ()
    has_categories: bool = False
    """Each has marks that link only to its own kind, so they can't be followed past pages."""


def find_thread(document: Document, boxes: list[Box], starter: str | None) -> Thread | None:
    is_forum = bool(_THREAD_URL.search(document.url.split("/", 3)[-1]))
    groups: defaultdict[str, list[Box]] = defaultdict(list)
    for box in boxes:
        if (
            box.tag in ("article", "div", "li", "table", "section", "tr")
            and box.blocks
            and (is_forum or not box.zone & roles.COMMENTS & ~box.hints)
        ):
            attributes = box.node.attributes
            is_numbered = is_forum and _POST_ID.fullmatch(attributes.get("id") or "")
            if is_numbered or "data-author" in attributes or _POST.search(roles.words_of(roles.names_of(box.node))):
                groups[box.style].append(box)

    candidates = [[post for box in group[:300] if (post := _post(boxes, box))] for group in groups.values()]
    posts = max(candidates, key=lambda posts: (len(posts), sum(bool(post.anchor) for post in posts)), default=[])
    authors = {post.author for post in posts}
    is_marked = bool(posts) and "data-author" in posts[0].box.node.attributes
    if not posts or not (
        (is_forum and (len(posts) > 1 or is_marked))
        or (len(authors) > 1 and all(post.anchor for post in posts) and _fill_page(boxes, posts))
    ):
        return None
    starter = _starter(document, boxes, posts, starter)
    if _has_marks(document, posts):
        return _marked(document, starter, posts)
    story = _story_posts(posts, starter)
    return Thread(starter, story, len(posts), _doubts(document, posts, story, starter))


def _marked(document: Document, starter: str, posts: list[ForumPost]) -> Thread:
    marked = [post for post in posts if post.label]
    aside = [post for post in marked if _NO_STORY.search(post.category)]
    names = ", ".join(f"“{post.label}” ({post.category})" for post in aside[:3])
    message = f"Left out posts that the forum files as no story, such as {names}."
    doubts = (Doubt("left_out", document.url, message),) if aside else ()
    is_filed = document.body.css_first("a[href*=threadmarks][href*=category]") is not None
    story = [post for post in marked if not any(post is each for each in aside)]
    return Thread(starter, story, len(posts), doubts, is_filed or any(post.category for post in marked))


def side_story_in(title: str) -> str | None:
    """The category that a post's own title gives it."""
    return found[1].capitalize() if (found := _SIDE.match(title)) else None


def _category(post: Box, mark: Box) -> str:
    """The name that the post carries, or that stands beside its label."""
    names = [
        value or "" for key, value in post.node.attributes.items() if key.startswith("data-") and "category" in key
    ]
    if mark.parent and mark.parent is not post:
        beside = [*within(mark.parent.node, "label,[class*=category i]"), *siblings(mark.node, forward=False, most=1)]
        names += [text_of(node) for node in beside if node.mem_id != mark.node.mem_id and not node.css_first("a")]
    name = next((name for name in map(tidy, names) if name and not name.isdecimal()), "")
    return "" if len(name) > 40 or _MAIN.fullmatch(name) else name.strip(" :")


def _fill_page(boxes: list[Box], posts: list[ForumPost]) -> bool:
    """Whether the posts are what the page is for: not replies below an article, nor a blog's front page."""
    story = find_story(boxes)
    has_own_pages = all(post.box.node.css_first("h1 a,h2 a") is not None for post in posts)
    return (
        not has_own_pages
        and story is not None
        and any(
            post.box.holds(story) or (story.holds(post.box) and story.prose - sum(p.box.prose for p in posts) < 200)
            for post in posts
        )
    )


def _post(boxes: list[Box], box: Box) -> ForumPost | None:
    inner = boxes[box.index + 1 : min(box.last, box.index + 150) + 1]
    named = [
        (part, roles.words_of(f"{roles.names_of(part.node)} {part.node.attributes.get('itemprop') or ''}"))
        for part in inner
        if part.total
    ]
    author = tidy(box.node.attributes.get("data-author"))
    if not author:
        names = [part for part, words in named if _NAME.search(words) and part.total < 300]
        name = next((part for part in names if part.tag == "a" or not part.children), names[0] if names else None)
        link = name and name.node.css_first("a[href]:not(:has(img)),strong,b")
        author = text_of(link or name.node)[:60] if name else ""
    bodies = [
        part
        for part, words in named
        if _BODY.search(words)
        and part.tag in roles.BLOCK_TAGS
        and not re.search("signature|quote", words)
        and not any(
            (outer.tag == "blockquote" and outer.style == "blockquote") or "quote" in roles.names_of(outer.node).lower()
            for outer in part.ancestors(2)
        )
    ]
    author = author or next((text for link in box.node.css(_PROFILE)[:3] if (text := text_of(link)[:60])), "")
    bodies = (
        bodies
        or sorted((part for part in inner if part.prose and part.tag in ("div", "td", "article")), key=own_prose)[-1:]
    )
    if not author or not bodies:
        return None
    # The innermost element that still has most of the words leaves out the byline and the signature.
    most = max(part.prose for part in bodies)
    body = [
        part for part in bodies if part.prose >= 0.6 * most or (part.hints & roles.STORY and part.prose > 0.3 * most)
    ][-1]
    mark = next((part for part, words in named if "threadmark label" in words or words.strip() == "threadmark"), None)
    anchor = (
        box.node.attributes.get("data-content")
        or box.node.id
        or next((part.node.id for part in inner[:6] if part.node.id), "")
    )
    label, category = (text_of(mark.node), _category(box, mark)) if mark else ("", "")
    return ForumPost(box, body, author, tidy(anchor), label, category)


def _is_later_page(document: Document) -> bool:
    paged = addresses.paging(document.url)
    return paged is not None and len(paged[1]) > 1 and paged[2] > 1


def _starter(document: Document, boxes: list[Box], posts: list[ForumPost], known: str | None) -> str:
    if known:
        return known
    if not _is_later_page(document):
        return posts[0].author
    for _, record in records(document):
        if record.get("@type") == "DiscussionForumPosting" and (name := string(record.get("author"), "name")):
            return name
    for post in posts:
        if post.label or _STARTER.search(
            roles.words_of(" ".join(roles.names_of(part.node) for part in boxes[post.box.index : post.body.index]))
        ):
            return post.author
    for box in boxes[: posts[0].box.index]:
        if (
            box.links == 1
            and box.total < 80
            and re.search(r"(?:thread|topic) starter|started by", box.node.text().lower())
            and (link := box.node.css_first("a"))
        ):
            return text_of(link)
    longest = max(posts, key=lambda post: post.body.prose)
    is_story = longest.body.prose > 3 * _SHORTEST_CHAPTER or names_chapter(text_of(longest.body.node)[:25])
    return longest.author if is_story else ""


def _has_marks(document: Document, posts: list[ForumPost]) -> bool:
    return any(post.label for post in posts) or (
        _is_later_page(document) and document.body.css_first("a[href*='/threadmarks']") is not None
    )


def _story_posts(posts: list[ForumPost], starter: str) -> list[ForumPost]:
    """The starter's chapters, and those by others that carry the numbering on."""
    chapters = {post.box.index for post in _starters_chapters(posts, starter)}
    taken = {_number(post) for post in posts if post.box.index in chapters}
    latest: tuple[int, ...] = ()
    for post in posts:
        number = _number(post)
        if number and number > latest and number not in taken and _own_prose(post) >= _SHORTEST_CHAPTER:
            chapters.add(post.box.index)
        latest = number if number and post.box.index in chapters else latest
    return [post for post in posts if post.box.index in chapters]


def _doubts(document: Document, posts: list[ForumPost], story: list[ForumPost], starter: str) -> tuple[Doubt, ...]:
    """Doubts that others' long posts are replies, if they have a title or dialogue, or most posts are that long."""
    others = [post for post in posts if post.author != starter and not any(post is each for each in story)]
    enough = max(_SHORTEST_CHAPTER, min((_own_prose(post) for post in story), default=4 * _SHORTEST_CHAPTER) / 2)
    long = [post for post in others if _own_prose(post) >= enough]
    take_turns = len(long) > max(1, len(others) / 2)
    names = dict.fromkeys(post.author for post in long if take_turns or _looks_like_story(post))
    message = (
        f"Long posts by {', '.join(list(names)[:3])} were left out as replies, but may be part of the story."
        " Compare the book with the thread."
    )
    return (Doubt("thread_other_authors", document.url, message),) if names else ()


def _looks_like_story(post: ForumPost) -> bool:
    lines = [line.strip() for line in post.body.node.text(separator="\n").split("\n") if line.strip()]
    opening = post.body.node.css_first("h1,h2,h3,h4,b,strong")
    is_titled = opening is not None and lines[:1] == [opening.text().strip()]
    return is_titled or sum(line[0] in _OPENS_SPEECH for line in lines) > 2


def _number(post: ForumPost) -> tuple[int, ...] | None:
    """The number of the chapter's title that is the post's first line. "Chapter 3 was sad." is no title."""
    texts = (tidy(node.text_content) for node in post.body.node.traverse(include_text=True))
    line = next(filter(None, texts), "")
    name = split_label(line)[1]
    is_title = len(line) < 100 and chapter_start(line) == 0 and not name[:1].islower() and not _REMARK.search(name)
    return chapter_number(line) if is_title else None


def _own_prose(post: ForumPost) -> int:
    return post.body.prose - sum(len(quote.text()) for quote in post.body.node.css("blockquote"))


def _starters_chapters(posts: list[ForumPost], starter: str) -> list[ForumPost]:
    """The thread starter's chapters, without their answers to readers, which are short or mostly quotation."""
    posts = [post for post in posts if post.author == starter]
    own = {post.box.index: _own_prose(post) for post in posts}
    enough = max(_SHORTEST_CHAPTER * 0.6, min(3 * _SHORTEST_CHAPTER, 0.25 * max(own.values(), default=0)))
    return [
        post
        for post in posts
        if own[post.box.index] >= enough or (own[post.box.index] > 100 and names_chapter(text_of(post.body.node)[:25]))
    ]
