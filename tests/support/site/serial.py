"""A serial on the test site. Every change to it is served at once."""

import re
import zlib
from dataclasses import dataclass
from html import escape
from random import Random

from tests.support.site import prose


@dataclass(eq=False)
class Chapter:
    number: int
    name: str
    title: str
    slug: str
    paragraphs: list[str]
    """Each is HTML."""
    volume: str | None = None
    before: str = ""
    after: str = ""
    """HTML that stands outside the text, just before or after it."""
    foreword: str = ""
    afterword: str = ""
    """The author's notes, which each markup shows in its own way."""

    @property
    def markers(self):
        return prose.markers_in(" ".join(self.paragraphs))


class Theme:
    """A plain, tidy site. A subclass changes the addresses and the markup."""

    language = "en"

    def contents_path(self, serial):
        return f"/{serial.slug}/"

    def chapter_path(self, serial, chapter):
        return f"/{serial.slug}/{chapter.slug}"

    def pages(self, serial):
        """Each path or URL, with what `Site.put` is to serve there."""
        yield self.contents_path(serial), self.contents_page(serial)
        for chapter in serial.chapters:
            yield self.chapter_path(serial, chapter), self.chapter_page(serial, chapter)

    def contents_page(self, serial):
        items = "".join(
            f'<li><a href="{self.chapter_path(serial, chapter)}">{escape(chapter.title)}</a></li>\n'
            for chapter in serial.chapters
        )
        main = f"""<h1>{escape(serial.title)}</h1><p class="byline">by {escape(serial.author)}</p>
            <h2>{serial.words["contents"]}</h2><ol class="chapters">{items}</ol>"""
        return self.frame(serial, serial.title, main)

    def chapter_page(self, serial, chapter):
        previous, following = serial.neighbours(chapter)
        links = [f'<a href="{self.contents_path(serial)}">{serial.words["contents"]}</a>']
        if previous:
            links.insert(
                0, f'<a rel="prev" href="{self.chapter_path(serial, previous)}">{serial.words["previous"]}</a>'
            )
        if following:
            links.append(f'<a rel="next" href="{self.chapter_path(serial, following)}">{serial.words["next"]}</a>')
        text = "\n".join(f"<p>{paragraph}</p>" for paragraph in chapter.paragraphs)
        main = f"""<article><h1>{escape(chapter.title)}</h1>{chapter.before}
            <div class="chapter-text">{text}</div>{chapter.after}</article>
            <nav class="chapter-nav">{" | ".join(links)}</nav>"""
        return self.frame(serial, f"{chapter.title} - {serial.title}", main)

    def frame(self, serial, title, main):
        return f"""<!doctype html><html lang="{serial.language}"><head><meta charset="utf-8">
            <title>{escape(title)} | Story Shelf</title><meta property="og:site_name" content="Story Shelf">
            <meta name="author" content="{escape(serial.author)}"></head><body>
            <header><a href="/">Story Shelf</a> › <a href="{self.contents_path(serial)}">{escape(serial.title)}</a>
            </header><main>{main}</main><footer><p>Story Shelf is kept by its readers.</p></footer></body></html>"""


class Serial:
    """Methods name a chapter by the number in its title, which stays when others are added or removed.

    Two serials have different titles, prose and markers when their `seed`, `title` or `host` differ.
    After changing a field by hand, call `publish`.
    """

    def __init__(self, site, chapters=5, *, seed=0, title=None, host=None, theme=None, language=None, paragraphs=8):
        self.site = site
        self.host = host or site.host
        self.theme = theme or Theme()
        self.language = language or self.theme.language
        self.words = prose.language(self.language)
        self.title = title or self.words["works"][seed % len(self.words["works"])]
        self.author = self.words["author"]
        self.id = zlib.crc32(f"{seed} {self.title} {self.host}".encode()) % 90000 + 10000
        plain_title = re.sub(r"[^a-z0-9]+", "-", self.title.lower().replace("'", "")).strip("-")[:40]
        self.slug = plain_title if len(plain_title) > 3 else f"book-{self.id}"
        if title is None and seed >= len(self.words["works"]):
            self.title, self.slug = f"{self.title} {seed}", f"{self.slug}-{seed}"
        self.chapters: list[Chapter] = []
        self._length = paragraphs
        self._written = 0
        self._published = set()
        self.add(chapters)

    def __getitem__(self, number):
        return next(chapter for chapter in self.chapters if chapter.number == number)

    @property
    def contents_url(self):
        return self.site.url(self.theme.contents_path(self), self.host)

    def url(self, number):
        return self.site.url(self.theme.chapter_path(self, self[number]), self.host)

    def urls(self):
        return [self.url(chapter.number) for chapter in self.chapters]

    def titles(self):
        return [chapter.title for chapter in self.chapters]

    def markers(self):
        return [marker for chapter in self.chapters for marker in chapter.markers]

    def neighbours(self, chapter):
        at = self.chapters.index(chapter)
        return self.chapters[at - 1] if at else None, self.chapters[at + 1] if at + 1 < len(self.chapters) else None

    def write(self, count=None):
        """Fresh paragraphs, with markers that were never used before."""
        self._written += 1
        random = Random(f"{self.id} {self._written}")
        return [
            prose.paragraph(random, self.language, f"zq{self.id}c{self._written}p{index}x")
            for index in range(1, (count or self._length) + 1)
        ]

    def add(self, count=1):
        """Appends chapters, and returns them."""
        last = int(max((chapter.number for chapter in self.chapters), default=0))
        added = [self._chapter(number) for number in range(last + 1, last + count + 1)]
        self.chapters += added
        self.publish()
        return added

    def insert(self, after, title="Interlude: The Ferryman"):
        """Puts an unnumbered chapter after that one. Its `number` is `after + 0.5`."""
        chapter = Chapter(after + 0.5, title, title, f"interlude-{after}", self.write(), self[after].volume)
        self.chapters.insert(self.chapters.index(self[after]) + 1, chapter)
        self.publish()
        return chapter

    def remove(self, *numbers):
        self.chapters = [chapter for chapter in self.chapters if chapter.number not in numbers]
        self.publish()

    def edit(self, number):
        """Rewrites the second paragraph. Returns the old marker and the new."""
        paragraphs = self[number].paragraphs
        old, paragraphs[1] = paragraphs[1], self.write(1)[0]
        self.publish()
        return prose.markers_in(old)[0], prose.markers_in(paragraphs[1])[0]

    def stub(self, number, notice="This chapter has been taken down, because book one is now on sale. Buy the book!"):
        self[number].paragraphs = [notice]
        self.publish()

    def move(self, host, status=301):
        """Moves to another host. The old addresses redirect, or with `status=None` are gone."""
        old_urls, self.host = self._published, host
        self.publish()
        for url in old_urls if status else ():
            self.site.redirect(url, self.site.url("/" + url.split("/", 3)[3], host), status)

    def publish(self):
        pages = {
            self.site.url(where, self.host) if where.startswith("/") else where: page
            for where, page in self.theme.pages(self)
        }
        for url, page in pages.items():
            self.site.put(url, page)
        for url in self._published - pages.keys():
            self.site.remove(url)
        self._published = set(pages)

    def _chapter(self, number):
        name = self.words["names"][(self.id + number) % len(self.words["names"])]
        numeral = dict(enumerate(self.words.get("numerals", ()), 1)).get(number, number)
        title = self.words["heading"].format(number=numeral, name=name)
        return Chapter(number, name, title, f"chapter-{number}", self.write())
