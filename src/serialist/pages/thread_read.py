"""Reads a page of a forum thread, whose story is in several posts."""

from dataclasses import replace

from serialist.model.pages import Page, Post, Rendered
from serialist.pages.find.links.navigation import follow_marks
from serialist.pages.find.names.title import Heading, page_heading
from serialist.pages.find.names.title_text import bare_title
from serialist.pages.find.thread import Thread, side_story_in
from serialist.pages.page_builder import PageBuilder, named
from serialist.pages.parse.text import text_of


def read_thread(builder: PageBuilder, thread: Thread, names: set[str]) -> Page:
    document = builder.document
    title = bare_title(page_heading(document, names).text)
    about = replace(
        builder.describe(Heading(title), names),
        names=(),
        work_title=title,
        author=thread.starter or None,
    )
    if thread.story and thread.story[0].label and not thread.has_categories:
        follow_marks(document, builder.navigation, thread.story[0].box.node, thread.story[-1].box.node)
    posts: list[Post] = []
    for post in thread.story:
        opening = post.body.node.css_first("h1,h2,h3,h4,b,strong")
        text = text_of(opening) if opening is not None else ""
        is_title = 0 < len(text) < 120 and text_of(post.body.node).startswith(text)
        heading = Heading(post.label or (text if is_title else ""))
        story = builder.extract(post.body.node, heading, names, with_notes=False).story
        anchor, category = post.anchor or f"post-{len(posts) + 1}", post.category or side_story_in(heading.text)
        posts.append(Post(anchor, heading.text, story.html, story.text, story.images, category))
    builder.doubts += thread.doubts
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
        is_thread=True,
        posts=tuple(posts),
        fits_template=builder.template.thread_starter is not None,
    )
