"""Books that FanFicFare, WebToEpub, lightnovel-crawler and the like made, with the addresses that they came from."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser, LexborNode

from serialist.imports.book_details import facts_in, series_on
from serialist.imports.book_places import CALIBRE_BOOKMARKS, calibre_places, koreader_places
from serialist.imports.fields import one_line, web_address
from serialist.imports.folders import CALIBRE_DETAILS
from serialist.imports.records import BadRowError, Skipped, UnreadableFileError
from serialist.imports.xml_trees import parse_xml
from serialist.model.text import decode_file
from serialist.model.urls import host_of

CONTAINER = "META-INF/container.xml"
MAX_ENTRIES = 100_000
MAX_ENTRY_BYTES = 64 << 20
MAX_DOCUMENT_BYTES = 16 << 20
MAX_EXPANSION = 100
_SMALL_ENOUGH = 16 << 20

_FRONT_MATTER = re.compile(
    r"(?:(\d+_)?(?:cover|intro|information)|front(?:matter)?|nav|toc|title(?:_?page)?|(?:toc|log)_page)\.x?html?", re.I
)
_VOLUME_PAGE = re.compile(r"volume_\d+\.xhtml")
_EMPTY_ELEMENT = re.compile(r"<(?!(?:br|hr|img|meta|link|col|wbr)\b)([a-z][a-z0-9]*)(\s[^<>]*)?/>")
_PLACEHOLDER = re.compile(r"no content available|chapter error|this is a placeholder|failed to download chapter", re.I)
_FAILURE = re.compile(
    r"(?:Error ?)?FanFicFare (?:failed to|didn't attempt to) download|This chapter is (?:missing|locked): "
)
_FAILURE_MARK = "(CHAPTER ERROR)"


@dataclass(frozen=True, slots=True)
class BookChapter:
    url: str | None
    """None where the tool records no address for a chapter."""
    title: str
    volume: str | None
    html: str
    """As the book has it: not yet safe."""
    images: dict[str, bytes]
    """By the `src` that `html` gives them."""
    index: int
    """In the book's spine."""
    is_gap: bool = False
    """The tool wrote a notice, in place of a chapter that it couldn't get."""


class Book:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        _refuse_bombs(archive.infolist(), path.stat().st_size)
        self._archive, self._path, self._calibres = archive, path, _calibres_details(path)
        self._names = set(archive.namelist())
        rootfile = parse_xml(self._text(CONTAINER)).find(".//rootfile")
        self._package_name = "" if rootfile is None else rootfile.get("full-path", "")
        self._package = parse_xml(self._text(self._package_name))
        self._items = {item.get("id", ""): item for item in self._package.iter("item")}
        self._sources = {source.get("id", ""): source.text or "" for source in self._package.iter("source")}
        # lightnovel-crawler adds the range of chapters to the title everywhere but on its opening page.
        names = [one_line(heading.text()) for heading in self._in_intro("#intro > h1")]
        self.title = next(filter(None, [*names, self._metadata("title")]), "Untitled")
        self.author = self._metadata("creator")
        self.language = self._metadata("language")
        self.description = one_line(LexborHTMLParser(self._metadata("description") or "").text(separator=" ")) or None
        self.url = self._work_url()
        title_pages = [name for name in self._names if posixpath.basename(name) == "title_page.xhtml"]
        self.facts = facts_in(self._package).over(
            series_on(self._document(title_pages[0]).text() if title_pages else "")
        )
        if self._calibres is not None:
            theirs = facts_in(self._calibres)
            self.facts = replace(theirs, status=theirs.status or self.facts.status).over(
                replace(self.facts, own_tags=() if theirs.tags else self.facts.tags)
            )

    def place(self) -> tuple[int, str] | None:
        """The furthest that the book was read: the index in the spine, and the words there."""
        bookmarks = self._text(CALIBRE_BOOKMARKS) if CALIBRE_BOOKMARKS in self._names else ""
        metas = () if self._calibres is None else self._calibres.iter("meta")
        notes = [meta.get("content", "") for meta in metas if meta.get("name") == "calibre:annotation"]
        found = [*koreader_places(self._path), *calibre_places(bookmarks, notes)]
        if not found:
            return None
        place, spine = max(found, key=lambda each: (each.document, [number for _, number in each.steps])), self._spine()
        name = spine[place.document][1] if 0 <= place.document < len(spine) else ""
        body = self._document(name).body if name in self._names else None
        return place.document, place.element_in(body).text()[:1000] if body else ""

    def cover(self) -> bytes | None:
        named = [meta.get("content") for meta in self._package.iter("meta") if meta.get("name") == "cover"]
        for key, item in self._items.items():
            if (key in named or "cover-image" in item.get("properties", "")) and self._file(item) in self._names:
                return self._read(self._file(item), MAX_ENTRY_BYTES)
        return None

    def chapters(self) -> Iterator[BookChapter | Skipped]:
        labels, volume = self._labels(), None
        for index, (key, name) in enumerate(self._spine()):
            # WebToEpub names each chapter's file after its title, and gives its address.
            front = _FRONT_MATTER.fullmatch(posixpath.basename(name))
            if front and not (front[1] and _address(self._sources.get(f"id.{key}", "")) not in (None, self.url)):
                continue
            if name not in self._names:
                yield Skipped(name, "the book lists this chapter but doesn't hold it")
                continue
            document = self._document(name)
            label, parent = labels.get(name, ("", None))
            if _VOLUME_PAGE.fullmatch(posixpath.basename(name)):
                volume = label or one_line(document.text())
                continue
            stated = {meta.attrs.get("name"): meta.attrs.get("content") or "" for meta in document.css("meta")}
            url = _address(stated.get("chapterurl") or self._sources.get(f"id.{key}", ""))
            title = one_line(stated.get("chapterorigtitle", "")) or label
            yield self._chapter(name, document, BookChapter(url, title, parent or volume, "", {}, index))

    def _chapter(self, name: str, document: LexborHTMLParser, named: BookChapter) -> BookChapter:
        body, title = document.body, named.title
        assert body is not None  # the HTML parser always makes one
        for counter in body.css("#chapter > h4[aria-hidden]"):
            counter.decompose()
        heading = body.css_first("h1, h2, h3, h4")
        if heading and one_line(body.text()).startswith(text := one_line(heading.text())):
            title = title or text
            if text in title or title in text or "fff_chapter_title" in (heading.attrs.get("class") or ""):
                heading.decompose()
        _unwrap_svg_pictures(body)
        sources = {image.attrs.get("src") or "" for image in body.css("img")}
        files = {source: file for source in sources if (file := _beside(name, source)) in self._names}
        story = one_line(body.text())
        if _FAILURE.match(story) or (not story and not files) or (len(story) < 600 and _PLACEHOLDER.search(story)):
            links = filter(None, (_address(link.attrs.get("href") or "") for link in body.css("a[href]")))
            url = named.url or next((each for each in links if host_of(each) == host_of(self.url)), None)
            return replace(named, url=url, title=title.removesuffix(_FAILURE_MARK).strip(), is_gap=True)
        images = {source: self._read(file, MAX_ENTRY_BYTES) for source, file in files.items()}
        return replace(named, title=title, html=body.inner_html or "", images=images)

    def _work_url(self) -> str:
        stated = [self._sources.get("", ""), *(element.text or "" for element in self._package.iter("identifier"))]
        stated += [link.attrs.get("href") or "" for link in self._in_intro(".footer > a")]
        stated += [self._sources.get(f"id.{key}", "") for key, _ in self._spine()]
        stated += [each.text or "" for each in (() if self._calibres is None else self._calibres.iter("identifier"))]
        if url := next(filter(None, map(_address, stated)), None):
            return url
        raise UnreadableFileError(
            "the book doesn't say which site it came from, as those of FanFicFare, WebToEpub and lightnovel-crawler do"
        )

    def _in_intro(self, selector: str) -> list[LexborNode]:
        names = [name for _, name in self._spine() if posixpath.basename(name) == "intro.xhtml" and name in self._names]
        return self._document(names[0]).css(selector) if names else []

    def _labels(self) -> dict[str, tuple[str, str | None]]:
        """Each document's name in the NCX, which all three tools write, with the name of the entry above it."""
        labels: dict[str, tuple[str, str | None]] = {}
        for item in self._items.values():
            if item.get("media-type") == "application/x-dtbncx+xml" and self._file(item) in self._names:
                for parent in parse_xml(self._text(self._file(item))).iter():
                    for point in parent.findall("navpoint"):
                        for content in point.findall("content"):
                            name = _beside(self._file(item), content.get("src", ""))
                            if name not in labels or point.find("navpoint") is None:
                                labels[name] = _label(point), _label(parent) or None
        return labels

    def _spine(self) -> list[tuple[str, str]]:
        keys = dict.fromkeys(reference.get("idref", "") for reference in self._package.iter("itemref"))
        return [(key, self._file(self._items[key])) for key in keys if key in self._items]

    def _file(self, item: Element) -> str:
        return _beside(self._package_name, item.get("href", ""))

    def _metadata(self, name: str) -> str | None:
        return one_line(self._package.findtext(f".//{name}") or "") or None

    def _document(self, name: str) -> LexborHTMLParser:
        # To an HTML parser, XHTML's `<title/>` would hold all the rest of the page.
        return LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", self._text(name)))

    def _text(self, name: str) -> str:
        return decode_file(self._read(name, MAX_DOCUMENT_BYTES))

    def _read(self, name: str, limit: int) -> bytes:
        if name not in self._names:
            raise UnreadableFileError(f"the book is damaged: it lacks {name or 'its package file'}")
        if self._archive.getinfo(name).file_size > limit:
            raise UnreadableFileError(f"{name} in it unpacks to more than {limit >> 20} MB")
        try:
            with self._archive.open(name) as entry:
                return entry.read(limit)  # with no size given, zipfile inflates past what the entry declares
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise UnreadableFileError(f"the book is damaged or encrypted ({error})") from None


def _calibres_details(book: Path) -> Element | None:
    """Calibre keeps what the reader has edited beside the book, and not in it."""
    with suppress(OSError, UnreadableFileError), book.with_name(CALIBRE_DETAILS).open("rb") as file:
        return parse_xml(decode_file(file.read(MAX_DOCUMENT_BYTES)))
    return None


def _refuse_bombs(entries: list[zipfile.ZipInfo], size: int) -> None:
    unpacked = sum(entry.file_size for entry in entries)
    if len(entries) > MAX_ENTRIES or unpacked > max(_SMALL_ENOUGH, MAX_EXPANSION * size):
        raise UnreadableFileError(
            f"it would unpack to {unpacked >> 20:,} MB in {len(entries):,} files, as a zip bomb does"
        )
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise UnreadableFileError("it is compressed in a way that EPUB doesn't allow")


def _unwrap_svg_pictures(body: LexborNode) -> None:
    """WebToEpub wraps each picture in an SVG, to scale it to the page."""
    for picture in body.css("svg > image:only-of-type"):
        source = next((value for name, value in picture.attributes.items() if name.endswith("href")), None)
        image = LexborHTMLParser('<img alt="">').css_first("img")
        if source and image and picture.parent:
            image.attrs["src"] = source
            picture.parent.replace_with(image)


def _label(point: Element) -> str:
    return one_line(point.findtext("navlabel/text") or "")


def _address(text: str) -> str | None:
    url = re.sub(r"^url:", "", text.strip(), flags=re.IGNORECASE)
    try:
        return web_address(url) if url.lower().startswith(("http://", "https://")) else None
    except BadRowError:
        return None


def _beside(name: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(reference.partition("#")[0])))
