"""Sites as they are really built. A template gives the markup; the fields give the addresses and the habits."""

import re
import zlib
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from random import Random
from types import SimpleNamespace

import jinja2

from tests.support.site import prose
from tests.support.site.books import picture
from tests.support.site.messages import Response
from tests.support.site.serial import Theme

TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)
TEMPLATES.filters["plain"] = lambda html: re.sub("<[^>]+>", "", html)
_COVER = picture(300, 450, "JPEG")
_BLOCK = re.compile(r"<(?:p|div|hr|pre|table|blockquote|ol|ul|h\d|details|figure|section|center|style)\b")
_READERS = ["mossback", "TeaAndInk", "quietfox", "Reader4471", "halfmoon", "Oddny", "b_larkin"]


@dataclass(frozen=True)
class Markup(Theme):
    template: str
    contents: str
    chapter: str
    """Address patterns. `cid` is random, and `seq` rises with gaps, as one site-wide counter does."""
    language: str = "en"
    paragraph: str = "<p>{text}</p>\n"
    listed: int | None = None
    """The contents stop after this many chapters."""
    has_contents: bool = True
    per_page: int | None = None
    later_contents: str = "{contents}?page={page}"
    newest_first: bool = False
    latest: int = 0
    last_next: str | None = None
    """Where the last chapter's next link leads: self, contents, home or 404."""
    has_links: bool = True
    parts: int = 1
    later_part: str = "{stem}_{part}.html"
    tracking: str = ""
    """Added to each link to a chapter. `{token}` differs from page to page."""
    comments: int = 2
    encoding: str = "utf-8"
    declared: str | None = "utf-8"
    head: object = None
    """A function from a chapter to more markup for its `<head>`."""
    others: tuple = ()

    def but(self, **changes):
        return replace(self, **changes)

    def contents_path(self, serial):
        return self.contents.format(slug=serial.slug, id=serial.id)

    def chapter_path(self, serial, chapter):
        return self.chapter.format(
            slug=serial.slug,
            id=serial.id,
            n=chapter.number,
            chapter=chapter.slug,
            name=re.sub(r"\W+", "-", chapter.name.lower()),
            cid=zlib.crc32(f"{serial.id} {chapter.number}".encode()) % 9000000 + 1000000,
            seq=serial.id * 10 + int(chapter.number**2 * 4),
            date=f"{published(chapter):%Y/%m/%d}",
            month=f"{published(chapter):%Y/%m}",
        )

    def pages(self, serial):
        yield "/", self.render(serial, "home", "/")
        yield f"/covers/{serial.id}.jpg", Response(_COVER, content_type="image/jpeg")
        if self.has_contents:
            yield from self._contents_pages(serial)
        for chapter in serial.chapters:
            yield from self._chapter_pages(serial, chapter)

    def render(self, serial, page, path, **view):
        """Pages are drawn when asked for, so a test pays only for those that are fetched."""

        def draw(_request):
            html = TEMPLATES.get_template(f"{self.template}.html").render(self._view(serial, page, path) | view)
            content_type = f"text/html; charset={self.declared}" if self.declared else "text/html"
            return Response(html.encode(self.encoding, "xmlcharrefreplace"), content_type=content_type)

        return draw

    def text(self, paragraphs):
        return "".join(
            text if _BLOCK.match(text) else self.paragraph.format(text=text, line=line)
            for line, text in enumerate(paragraphs, 1)
        )

    def chatter(self, serial, path, count):
        """Readers' comments. They carry markers too, so one that leaks into a book shows."""
        random = Random(path)
        return [
            SimpleNamespace(
                id=random.randrange(10**5),
                name=random.choice(_READERS),
                text=prose.paragraph(random, serial.language, f"zq0c0p{index}x"),
            )
            for index in range(count)
        ]

    def link(self, serial, chapter, origin):
        token = f"{zlib.crc32(origin.encode()):08x}" * 4
        return chapter and self.chapter_path(serial, chapter) + self.tracking.format(token=token)

    def entries(self, serial, origin):
        return [
            SimpleNamespace(
                url=self.link(serial, chapter, origin),
                title=chapter.title,
                name=chapter.name,
                number=chapter.number,
                volume=chapter.volume,
                date=published(chapter),
                current=self.chapter_path(serial, chapter) == origin,
            )
            for chapter in serial.chapters
        ]

    def _view(self, serial, page, path):
        others = self.others or [
            SimpleNamespace(title=title, slug=f"story-{at}", id=at, chapters=[])
            for at, title in enumerate(serial.words["works"], 701)
            if title != serial.title
        ]
        return {
            "page": page,
            "path": path,
            "origin": serial.site.url("", serial.host),
            "work": serial,
            "w": serial.words,
            "lang": serial.language,
            "charset": self.declared,
            "contents": self.contents_path(serial) if self.has_contents else None,
            "cover": f"/covers/{serial.id}.jpg",
            "blurb": prose.paragraph(Random(serial.id), serial.language, sentences=3),
            "every": self.entries(serial, path),
            "comments": self.chatter(serial, path, self.comments),
            "others": [
                SimpleNamespace(
                    title=other.title,
                    url=self.contents_path(other),
                    blurb=prose.paragraph(Random(f"{path} {other.id}"), serial.language, "zq0c1p0x", 3),
                    newest=self.entries(other, path)[::-1][:3],
                )
                for other in others
            ],
        }

    def _contents_pages(self, serial):
        first = self.contents_path(serial)
        entries = self.entries(serial, first)[: self.listed]
        latest = entries[::-1][: self.latest]
        entries = entries[::-1] if self.newest_first else entries
        size = self.per_page or len(entries) or 1
        groups = [entries[start : start + size] for start in range(0, len(entries), size)] or [[]]
        later = [self.later_contents.format(contents=first, page=page) for page in range(1, len(groups) + 1)]
        paths = [first, *later[1:]]
        for at, group in enumerate(groups):
            pager = [SimpleNamespace(number=n, url=url, current=n == at + 1) for n, url in enumerate(paths, 1)]
            view = {"entries": group, "latest": latest, "pager": pager if len(paths) > 1 else [], "size": size}
            view |= {"previous": paths[at - 1] if at else None, "next": dict(enumerate(paths)).get(at + 1)}
            yield paths[at], self.render(serial, "contents", paths[at], **view)

    def _chapter_pages(self, serial, chapter):
        path = self.chapter_path(serial, chapter)
        before, after = serial.neighbours(chapter)
        ends = {"self": path, "contents": self.contents_path(serial), "home": "/"}
        ends["404"] = self.chapter_path(serial, replace(chapter, number=chapter.number + 1, slug="coming-soon"))
        stem = path.removesuffix(".html")
        paths = [path, *(self.later_part.format(stem=stem, part=part) for part in range(2, self.parts + 1))]
        chain = [self.link(serial, before, path), *paths, self.link(serial, after, path) or ends.get(self.last_next)]
        size = -(-len(chapter.paragraphs) // self.parts)
        for at, part_path in enumerate(paths):
            paragraphs = chapter.paragraphs[at * size : (at + 1) * size]
            view = {
                "chapter": chapter,
                "date": published(chapter),
                "paragraphs": paragraphs,
                "text": self.text(paragraphs),
                "head": self.head(chapter) if self.head else "",
                "part": at + 1,
                "parts": paths,
                "previous": chain[at] if self.has_links else None,
                "next": chain[at + 2] if self.has_links else None,
                "previous_chapter": chain[0],
                "next_chapter": chain[-1],
                "neighbours": (before, after),
            }
            yield part_path, self.render(serial, "chapter", part_path, **view)


def published(chapter):
    return date(2023, 1, 4) + timedelta(days=int(chapter.number * 6))


_BREAKS = "&nbsp;&nbsp;&nbsp;&nbsp;{text}<br />\n<br />\n"

FICTION_HOST = Markup("fiction_host", "/fiction/{id}/{slug}", "/fiction/{id}/{slug}/chapter/{seq}/{chapter}")
NOVEL_PORTAL = Markup("novel_portal", "/{slug}.html", "/{slug}/{chapter}-{cid}.html")
MANGA_THEME = Markup("manga_theme", "/novel/{slug}/", "/novel/{slug}/{chapter}/", newest_first=True)
CLASSIC_BLOG = Markup("classic_blog", "/table-of-contents/", "/{date}/{chapter}/")
BLOCK_BLOG = Markup("block_blog", "/{slug}/", "/{slug}-{chapter}/")
HOSTED_BLOG = Markup(
    "hosted_blog", "/p/{slug}.html", "/{month}/{slug}-{chapter}.html", paragraph="<div>{text}</div><div><br /></div>"
)
FAN_ARCHIVE = Markup("fan_archive", "/works/{id}/navigate", "/works/{id}/chapters/{cid}")
DROP_DOWN = Markup("drop_down", "/s/{id}/1/{slug}", "/s/{id}/{n}/{slug}", has_contents=False)
STATIC_BOOK = Markup("static_book", "/book/index.html", "/book/{name}.html")
HANDMADE = Markup("handmade", "/~wren/story/index.html", "/~wren/story/part{n}.html", paragraph="<P>{text}\n")
CHINESE = Markup("chinese", "/book/{id}/", "/book/{id}/{seq}.html", "zh", _BREAKS, last_next="contents")
CHINESE_MOBILE = Markup(
    "chinese_mobile", "/b/{id}/", "/b/{id}/{seq}.html", "zh-Hant", later_contents="{contents}index_{page}.html"
)
JAPANESE = Markup(
    "japanese",
    "/n{id}ab/",
    "/n{id}ab/{n}/",
    "ja",
    '<p id="L{line}">　{text}</p>\n<p><br /></p>\n',
    later_contents="{contents}?p={page}",
)
KOREAN_BOARD = Markup(
    "korean_board",
    "/bbs/board.php?bo_table=novel{id}",
    "/bbs/board.php?bo_table=novel{id}&wr_id={seq}",
    "ko",
    "{text}<br><br>",
    later_contents="{contents}&page={page}",
    newest_first=True,
)
RUSSIAN = Markup(
    "russian", "/l/lesnikowa/{slug}/", "/l/lesnikowa/{slug}/glava{n}.shtml", "ru", "<dd>&nbsp;&nbsp; {text}\n"
)
JSON_APP = Markup("json_app", "/series/{slug}", "/series/{slug}/{cid}")
LINKED_DATA = Markup("linked_data", "/stories/{slug}", "/stories/{slug}/episodes/{n}")
SCRIPT_SHELL = Markup("script_shell", "/title/{id}", "/title/{id}/read/{n}")
COMIC_BLOG = Markup("comic_blog", "/archive/", "/comic/{name}/", paragraph="{text}")
COMIC_STRIP = Markup("comic_strip", "/archive/", "/{n}/", paragraph="{text}", newest_first=True)
COMIC_SCROLL = MANGA_THEME.but(paragraph='<div class="page-break no-gaps">{text}</div>\n')

PROSE_MARKUPS = [
    FICTION_HOST,
    NOVEL_PORTAL,
    MANGA_THEME,
    CLASSIC_BLOG,
    BLOCK_BLOG,
    HOSTED_BLOG,
    FAN_ARCHIVE,
    DROP_DOWN,
    STATIC_BOOK,
    HANDMADE,
    CHINESE,
    CHINESE_MOBILE,
    JAPANESE,
    KOREAN_BOARD,
    RUSSIAN,
]
