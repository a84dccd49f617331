"""A serial whose site changes as real ones do. Its addresses hold the work's slug and each chapter's id."""

import re
from dataclasses import dataclass
from itertools import count

from tests.support.plain_site import items, link, page, prose
from tests.support.site import Response


@dataclass(eq=False)
class Post:
    id: int
    title: str
    text: str
    date: str = "2031-01-05"
    is_locked: bool = False
    former_ids: tuple = ()
    """They redirect to it."""


class Living:
    """`way` is list or chain. `old_slugs` says what a former slug does: redirect, serve or 404."""

    def __init__(self, site, size, way, *, old_slugs="redirect", title="The Salt Road", host=None, prefix=""):
        self.site, self.way, self.old_slugs, self.title, self.prefix = site, way, old_slugs, title, prefix
        self.host, self.former_hosts = host or site.host, set()
        self.posts, self._ids, self._numbers = [], count(4107, 13), count(1)
        self.instead = None
        """Answers every request in the site's place."""
        self.has_rows = True
        self.counts_positions = False
        self._others, site.fallback = site.fallback, self._answer
        self.add(size)

    @property
    def slug(self):
        return self.title.lower().replace(" ", "-")

    @property
    def contents_url(self):
        return self.site.url(self.path(), self.host)

    def path(self, post=None):
        return f"/fiction/77/{self.slug}" + (f"/chapter/{self._id(post)}" if post else "")

    def _id(self, post):
        return self.posts.index(post) + 1 if self.counts_positions else post.id

    def url(self, number):
        return self.site.url(self.path(self[number]), self.host)

    def __getitem__(self, number):
        return next(post for post in self.posts if re.match(rf"Chapter {number}\b", post.title))

    def add(self, size=1):
        for _ in range(size):
            number = next(self._numbers)
            self.posts.append(Post(next(self._ids), f"Chapter {number}", prose(f"{self.prefix}{number}", 16)))
        return self.posts[-1] if size else None

    def renumber(self, post, *, redirects):
        post.former_ids, post.id = (*post.former_ids, post.id) * redirects, next(self._ids)

    def insert(self, at, name):
        self.posts.insert(at, post := Post(next(self._ids), f"Interlude: {name}", prose(name, 16)))
        return post

    def delete(self, *numbers):
        for number in numbers:
            self.posts.remove(self[number])

    def html(self, post):
        at = self.posts.index(post)
        ways = link(self.path(self.posts[at - 1]), "Previous") if at else ""
        ways += link(self.path(), "Contents") * (self.way == "list")
        ways += link(self.path(self.posts[at + 1]), "Next") if at + 1 < len(self.posts) else ""
        wall = "<p>This chapter is locked. Subscribe to unlock it and continue reading.</p>"
        body = f"<h2>{post.title}</h2><div class=t>{wall if post.is_locked else post.text}</div><div>{ways}</div>"
        return page(f"{post.title} - {self.title}", body)

    def _answer(self, request):
        if request.host not in (self.host, *self.former_hosts):
            return self._others(request) if self._others else None
        if request.path == "/robots.txt":
            return None
        if self.instead:
            return self.instead(request)
        if request.host != self.host:
            return Response("", 301, headers={"Location": self.site.url(request.path, self.host)})
        if not (match := re.fullmatch(r"/fiction/77/([\w-]+)(?:/chapter/(\d+))?", request.path)):
            return None
        post = next((post for post in self.posts if match[2] in map(str, (self._id(post), *post.former_ids))), None)
        if (match[2] and not post) or (not post and self.way == "chain"):
            return None
        if match[1] != self.slug and self.old_slugs != "serve":
            return Response("", 301, headers={"Location": self.path(post)}) if self.old_slugs == "redirect" else None
        if post and match[2] != str(self._id(post)):
            return Response("", 301, headers={"Location": self.path(post)})
        if post:
            return self.html(post)
        rows = (
            f'{link(self.path(each), each.title)}<time datetime="{each.date}">{each.date}</time>' for each in self.posts
        )
        return page(self.title, f"<h1>{self.title}</h1>{items(rows if self.has_rows else ())}")
