"""EPUB 3, written in one pass."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import BinaryIO, NamedTuple

from serialist.books import epub_parts as parts
from serialist.books import fragments, kobo
from serialist.books.book import Book, Chapter, Picture, Unusable
from serialist.books.epub_reuse import Made, Predecessor, add_inventory, cover_key, digest, finish, image_key
from serialist.books.markup import STYLESHEET, label
from serialist.books.navigation import sections_of
from serialist.books.pictures import NOT_FETCHED, cover_of, omission, prepare
from serialist.books.zipstream import ZipStream
from serialist.model.works import Gap


class Additions(NamedTuple):
    """What another program added to the earlier edition."""

    entries: Mapping[str, Callable[[], bytes]] = {}
    cover: str | None = None
    """The one of `entries` that takes the place of our cover."""
    package: parts.PackageAdditions | None = None


class Edition(NamedTuple):
    omissions: list[Gap]
    checksums: dict[str, int]
    inventory: bytes


def write_edition(
    book: Book, file: BinaryIO, previous: BinaryIO | None = None, additions: Additions | None = None
) -> Edition:
    """`previous` is an earlier edition to copy from. The result is the same with or without it."""
    return _Writer(book, ZipStream(file), Predecessor(previous)).write(additions or Additions())


def chapter_name(chapter: Chapter) -> str:
    return f"c{digest(chapter.id)}"


class _Writer:
    def __init__(self, book: Book, stream: ZipStream, predecessor: Predecessor) -> None:
        self._book = book
        self._stream = stream
        self._predecessor = predecessor
        self._start = parts.document_start(book)
        self._look = digest(f"{self._start}{book.style}{'kobo' * book.style.kobo}")
        self._record: dict[str, Made] = {}
        self._images: dict[str, str | Unusable] = {}
        self._omissions: dict[str, Gap] = {}
        self._files = {chapter.id: f"{chapter_name(chapter)}.xhtml" for chapter in book.chapters}

    def write(self, additions: Additions) -> Edition:
        book, stream = self._book, self._stream
        stream.add("mimetype", b"application/epub+zip", compress=False)
        stream.add("META-INF/container.xml", parts.CONTAINER.encode())
        cover = additions.cover.removeprefix(parts.FOLDER) if additions.cover else self._cover()
        if parts.STYLE not in additions.entries:
            self._add("style.css", STYLESHEET)
        self._add("cover.xhtml", parts.cover_page(book, cover))
        self._add("title.xhtml", parts.document(self._start, label(book.title), parts.title_block(book)))
        chapters = [self._chapter(chapter) for chapter in book.chapters]
        sections = sections_of(book.chapters, [name for name, _ in chapters])
        self._add("nav.xhtml", parts.nav(book, sections))
        self._add("toc.ncx", parts.ncx(book, sections))
        images = [name for name in self._images.values() if isinstance(name, str)]
        added = additions.package or parts.PackageAdditions()
        stream.add(parts.PACKAGE, parts.package(book, cover, chapters, images, added).encode())
        for name, read in additions.entries.items():
            stream.add(name, read())
        others = {*additions.entries, *([parts.PACKAGE] if additions.package else [])}
        inventory = add_inventory(stream, book.identifier, book.cover_id, others)
        finish(stream, book.identifier, self._record)
        return Edition(list(self._omissions.values()), stream.checksums, inventory)

    def _add(self, name: str, text: str) -> None:
        self._stream.add(parts.FOLDER + name, text.encode())

    def _copy(self, key: str, made: Made, entry: bytes) -> str:
        self._record[key] = Made._make((self._stream.add_packed(entry), *made[1:]))
        return made.detail

    def _add_picture(self, key: str, stem: str, picture: Picture) -> str:
        name = f"{stem}.{picture.extension}"
        span = self._stream.add(parts.FOLDER + name, picture.data, compress=picture.extension == "svg")
        self._record[key] = Made(*span, name)
        return name

    def _cover(self) -> str:
        book = self._book
        key = cover_key(book.cover_id, book.title, book.author, book.style.eink)
        old = self._predecessor.take(key)
        if old:
            return self._copy(key, *old)
        if book.cover_id and not book.archive.image(book.cover_id):
            self._omissions["cover"] = Gap(book.source or book.title, "the stored cover is damaged, so one is drawn")
            key = cover_key(None, book.title, book.author, book.style.eink)
        return self._add_picture(key, "cover", cover_of(book))

    def _image(self, url: str) -> str | None:
        """The image's file in the book, which is written when it is first asked for."""
        if not self._book.style.images:
            return None
        image_id = self._book.archive.image_id(url)
        if image_id is not None and image_id not in self._images:
            self._images[image_id] = self._new_image(image_id)
        found = Unusable(NOT_FETCHED) if image_id is None else self._images[image_id]
        if isinstance(found, str):
            return found
        self._omissions[url] = omission(url, found.reason)
        return None

    def _new_image(self, image_id: str) -> str | Unusable:
        eink = self._book.style.eink
        key = image_key(image_id, eink)
        if old := self._predecessor.take(key):
            return self._copy(key, *old)
        picture = prepare(self._book.archive.image(image_id), eink=eink)
        return self._add_picture(key, f"i{key}", picture) if isinstance(picture, Picture) else picture

    @cached_property
    def _targets(self) -> dict[str, str]:
        return fragments.link_targets(self._book.chapters, lambda chapter: self._files[chapter.id])

    def _is_current(self, made: Made) -> bool:
        if made.images and any(self._image(url) != name for url, name in made.images.items()):
            return False
        return not made.links or all(self._targets.get(key) == name for key, name in made.links.items())

    def _chapter(self, chapter: Chapter) -> tuple[str, str]:
        name = self._files[chapter.id]
        key = digest(f"{self._look}{name}{chapter.revision}\0{chapter.title}\0{chapter.url}\0{chapter.gap}")
        old = self._predecessor.take(key)
        if old and self._is_current(old[0]):
            return name, self._copy(key, *old)
        images: dict[str, str | None] = {}
        links: dict[str, str | None] = {}
        html = fragments.body_of(self._book, chapter)
        if chapter.gap is None and '="' in html:  # Most chapters have no picture, link or note.
            html = fragments.with_images(html, lambda url: images.setdefault(url, self._image(url)))
            html = fragments.with_links(html, lambda key: links.setdefault(key, self._targets.get(key)))
            html = fragments.with_epub_notes(html)
        title = label(chapter.title)
        body = f"<h1>{title}</h1>\n{html}"
        body = kobo.with_spans(body) if self._book.style.kobo else body
        data = parts.document(self._start, title, body).encode(errors="replace")
        properties = " ".join(word for tag, word in (("<math", "mathml"), ("<svg", "svg")) if tag in html)
        span = self._stream.add(parts.FOLDER + name, data)
        # The record names each image by its address, which for one that was written into the page is the whole image.
        if not any(url.startswith("data:") for url in images):
            self._record[key] = Made(*span, properties, images or None, links or None)
        return name, properties
