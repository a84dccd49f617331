"""Sites where a serial's chapters lie among other things: a blog's posts, or a forum's replies."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest
from random import Random
from types import SimpleNamespace

from tests.support.site import prose
from tests.support.site.markup import TEMPLATES, Markup
from tests.support.site.serial import Chapter, Serial, Theme

_NEWS = ["No update this week", "Thank you, patrons", "Cover reveal", "A short break", "Schedule for spring"]
_PER_PAGE = 4


class _Unpublished(Theme):
    def __init__(self, markup):
        self.chapter_path = markup.chapter_path

    def pages(self, serial):
        return ()


class Blog:
    """Two serials and the author's news, in turn. The only links between posts are the theme's, which go by date."""

    def __init__(self, site, markup, chapters=6):
        self.site = site
        self.markup = markup.but(chapter="/{slug}-{chapter}/", has_contents=False)
        self.serials = [Serial(site, chapters, seed=seed, theme=_Unpublished(self.markup)) for seed in (0, 1)]
        self.publish()

    def publish(self):
        posts = self._posts()
        categories = list({post.category.slug: post.category for post in posts}.values())
        shared = {"blog": "Notes from the Boathouse", "categories": categories, "recent": posts[::-1]}
        for older, post, newer in zip([None, *posts], posts, [*posts[1:], None], strict=False):
            view = {"chapter": post.chapter, "date": post.date, "category": post.category}
            view |= {"text": self.markup.text(post.chapter.paragraphs), "older": older, "newer": newer}
            self.site.put(post.url, self.markup.render(self.serials[0], "chapter", post.url, **view, **shared))
        self._archive("/", None, posts[::-1], shared)
        for category in categories:
            self._archive(category.url, category.title, [p for p in posts[::-1] if p.category == category], shared)

    def _archive(self, first, heading, posts, shared):
        groups = [posts[start : start + _PER_PAGE] for start in range(0, len(posts), _PER_PAGE)]
        paths = [None, first, *(f"{first}page/{page}/" for page in range(2, len(groups) + 1)), None]
        for at, group in enumerate(groups):
            view = {"heading": heading, "posts": group, "previous": paths[at], "next": paths[at + 2]}
            self.site.put(
                paths[at + 1], self.markup.render(self.serials[0], "archive", paths[at + 1], **view, **shared)
            )
        feed = TEMPLATES.get_template("feed.xml").render(
            title=heading or shared["blog"], origin=self.site.url(""), home=first, posts=posts[:_PER_PAGE]
        )
        self.site.put(f"{first}feed/", feed, content_type="application/rss+xml")

    def _posts(self):
        posts = []

        def post(chapter, url, title, slug):
            category = SimpleNamespace(title=title, slug=slug, url=f"/category/{slug}/")
            day = date(2023, 1, 4) + timedelta(days=len(posts))
            posts.append(SimpleNamespace(chapter=chapter, title=chapter.title, url=url, category=category, date=day))

        for turn, chapters in enumerate(zip_longest(*(serial.chapters for serial in self.serials))):
            for serial, chapter in zip(self.serials, chapters, strict=True):
                if chapter:
                    post(chapter, self.markup.chapter_path(serial, chapter), serial.title, serial.slug)
            if turn % 2:
                title = _NEWS[turn // 2 % len(_NEWS)]
                text = [prose.paragraph(Random(turn + at), marker=f"zq0c2p{at}x") for at in range(4)]
                post(Chapter(0, title, title, "", text), f"/news-{turn}/", "Announcements", "announcements")
        return posts


@dataclass(frozen=True)
class Forum(Markup):
    """A thread in which the author's chapters alternate with replies, some of them the author's own."""

    def chapter_path(self, serial, chapter):
        at = next(at for at, post in enumerate(self._posts(serial)) if post.chapter is chapter)
        return self._page_path(serial, at // self.per_page)

    def pages(self, serial):
        posts = self._posts(serial)
        paths = [self._page_path(serial, page) for page in range(-(-len(posts) // self.per_page))]
        for at, path in enumerate(paths):
            view = {"posts": posts[at * self.per_page : (at + 1) * self.per_page], "pager": paths}
            view |= {"previous": paths[at - 1] if at else None, "next": dict(enumerate(paths)).get(at + 1)}
            yield path, self.render(serial, "thread", path, **view)

    def _page_path(self, serial, at):
        first = self.contents_path(serial)
        return self.later_contents.format(contents=first, page=at + 1, start=at * self.per_page) if at else first

    def _posts(self, serial):
        posts = []

        def post(author, paragraphs, chapter=None, quote=None):
            number = 901 + len(posts)
            posts.append(SimpleNamespace(id=number, author=author, paragraphs=paragraphs, chapter=chapter, quote=quote))

        for chapter in serial.chapters:
            post(serial.author, chapter.paragraphs, chapter)
            # After the second chapter the talk fills a whole page, as it does in real threads.
            replies = self.chatter(serial, chapter.slug, 2 * self.per_page if chapter.number == 2 else 2)
            for at, reply in enumerate(replies):
                quote = None if at else SimpleNamespace(author=serial.author, text=chapter.paragraphs[0])
                post(reply.name, [reply.text], quote=quote)
            answered = SimpleNamespace(author=replies[-1].name, text=replies[-1].text)
            post(serial.author, ["Good catch, I have fixed it. More on Friday zq0c3p0x."], quote=answered)
        return posts


MODERN_FORUM = Forum("modern_forum", "/threads/{slug}.{id}/", "", per_page=6, later_contents="{contents}page-{page}")
CLASSIC_FORUM = Forum(
    "classic_forum", "/viewtopic.php?t={id}", "", per_page=5, later_contents="{contents}&start={start}"
)
