"""An EPUB that we wrote, as it stands now: what is ours in it, and what another program has added or changed."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from html import unescape
from typing import BinaryIO, NamedTuple

from serialist.books import epub_parts as parts
from serialist.books.book import Book
from serialist.books.epub import Additions
from serialist.books.epub_reuse import INVENTORY, RECORD, cover_key
from serialist.books.markup import STYLESHEET, XML_DECLARATION
from serialist.books.passages import passages, squeezed
from serialist.books.zipstream import pack, read_entry
from serialist.model.patterns import lazy_pattern

_TITLE_PAGE, _NCX = f"{parts.FOLDER}title.xhtml", f"{parts.FOLDER}toc.ncx"
_FRAME = (_TITLE_PAGE, _NCX, f"{parts.FOLDER}nav.xhtml", f"{parts.FOLDER}cover.xhtml")
_PLUMBING = ("mimetype", "META-INF/container.xml", RECORD, INVENTORY, parts.PACKAGE, parts.STYLE)
_CHAPTER = lazy_pattern(rf"{parts.FOLDER}(c[0-9a-f]{{16}})\.xhtml")
_IMAGE = lazy_pattern(rf"{parts.FOLDER}i([0-9a-f]{{16}})\.(?:jpg|png|gif|svg)")
_COVER = lazy_pattern(rf"{parts.FOLDER}cover\.(?:jpg|png|gif|svg)")
_COMIC_END = lazy_pattern(rb"\0urn:uuid:[0-9a-f-]{36}\Z")
_ADDRESS = lazy_pattern(r"https?://\S+")


class Dropped(NamedTuple):
    """What the earlier edition has, and the new one lacks or has otherwise."""

    chapters: list[str]
    images: list[str]
    """Their keys."""
    is_edited: bool


def is_epub(file: BinaryIO) -> bool:
    """A CBZ of ours is a ZIP too, but its comment is its bare identifier."""
    file.seek(0)
    is_zip = file.read(2) == b"PK"
    file.seek(max(0, file.seek(0, 2) - 60))
    return is_zip and not _COMIC_END.search(file.read())


class EarlierEpub:
    """Reading a file that is not ours, or is damaged, raises one of `UNREADABLE`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._zip = zipfile.ZipFile(file)
        self._entries = {info.filename: info.CRC for info in self._zip.infolist() if not info.is_dir()}
        self.inventory = self._zip.read(INVENTORY) if INVENTORY in self._entries else None
        listed = json.loads(self.inventory) if self.inventory else None
        if listed is not None and not (isinstance(listed, dict) and listed.get("version") == 1):
            raise ValueError("a newer Serialist wrote it")
        self._cover_id: str | None = listed["cover"] if listed else None
        self._own: Mapping[str, int] | None = listed["entries"] if listed else None
        self._changed = [name for name, crc in self._entries.items() if (self._own or {}).get(name) != crc]
        self.identifier: str = listed["identifier"] if listed else self._found(r"(urn:uuid:[0-9a-f-]+)", _NCX)

    def additions(self, book: Book, covers: Iterable[str | None], is_held: Callable[[str], bool]) -> Additions:
        """`covers` are those that it may have been written with, and `is_held` says if the library has an image."""
        theirs = [name for name in self._changed if not _is_our_kind(name)]
        entries: dict[str, Callable[[], bytes]] = {name: partial(self._zip.read, name) for name in theirs}
        if parts.STYLE in self._entries and not self._is_own(parts.STYLE):
            entries[parts.STYLE] = partial(self._zip.read, parts.STYLE)
        cover, spare = None, ""
        for name in filter(_COVER.fullmatch, self._entries):
            made_with = self._cover_id if self._own is not None else self._find_cover(name, covers)
            if self._is_own(name) and (made_with is None or is_held(made_with)):
                continue
            if cover is None and book.cover_id in (None, made_with):
                cover = kept_as = name
            else:  # The library has a new cover since, and this one stays in the book beside it.
                short = f"cover-{self._entries[name]:08x}.{name.rpartition('.')[2]}"
                kept_as = parts.FOLDER + short
                if kept_as not in entries:
                    spare += f'<item id="{short}" href="{short}" {parts.media_type(short)}/>\n'
            entries[kept_as] = partial(self._zip.read, name)
        package = None
        if parts.PACKAGE in self._changed:
            from serialist.books.epub_package import merged  # Heavy: few books need an XML parser.

            data = self._zip.read(parts.PACKAGE)
            package = merged(data, self._former(), book, set(theirs), has_their_cover=cover is not None)
        if spare:
            package = package or parts.PackageAdditions()
            package = package._replace(items=package.items + spare)
        for read in entries.values():
            read()  # One that is damaged must fail now, and not halfway through the new edition.
        return Additions(entries, cover, package)

    def dropped(self, book: Book, successor: Mapping[str, int]) -> Dropped:
        """`successor` has the checksum of each entry in the new edition."""
        names = [name for name, crc in self._entries.items() if successor.get(name) != crc]
        story = [name for name in names if _CHAPTER.fullmatch(name) or _IMAGE.fullmatch(name)]
        frame = [name for name in names if name in _FRAME and not self._is_own(name)]
        has_comment = bool(self._zip.comment) and not self._zip.comment.startswith(b"Serialist ")
        return Dropped(
            [found[1] for name in story if (found := _CHAPTER.fullmatch(name))],
            [found[1] for name in story if (found := _IMAGE.fullmatch(name))],
            has_comment or not all(map(self._is_own, story)) or self._has_other_words(frame, book),
        )

    def story_of(self, chapter: str) -> list[str]:
        """A chapter's passages, without its title. A gap has none."""
        body = self._text(f"{parts.FOLDER}{chapter}.xhtml").partition("</h1>")[2].strip()
        return [] if body.startswith('<div class="gap">') else passages(body)

    def _text(self, name: str) -> str:
        return self._zip.read(name).decode(errors="replace")

    def _found(self, pattern: str, name: str) -> str:
        found = re.search(pattern, self._text(name), re.DOTALL)
        return unescape(found[1]) if found else ""

    @cached_property
    def _record(self) -> dict[str, list[int]]:
        return dict(json.loads(self._zip.read(RECORD))) if RECORD in self._entries else {}

    @cached_property
    def _recorded(self) -> dict[int, tuple[int, int]]:
        return {made[2]: (made[0], made[1]) for made in self._record.values()}

    def _is_own(self, name: str) -> bool:
        """Whether the entry is as we wrote it. The first release kept no inventory, so there it takes more finding."""
        if self._own is not None:
            return self._own.get(name) == self._entries[name]
        if name == parts.STYLE:
            return set(self._text(name).splitlines()) <= set(STYLESHEET.splitlines())
        if name in _FRAME:
            return self._text(name).startswith(XML_DECLARATION)
        checksum = zlib.crc32(pack(name, self._zip.read(name), compress=name.endswith(("xhtml", "svg"))))
        if checksum in self._recorded or not (self._record or _COVER.fullmatch(name)):
            return True
        # Another zlib may pack it otherwise.
        offset = self._zip.getinfo(name).header_offset
        return any(at == offset and read_entry(self._file, at, size, crc) for crc, (at, size) in self._recorded.items())

    def _find_cover(self, name: str, covers: Iterable[str | None]) -> str | None:
        """The id of the cover that a book with no inventory was written with; None for a drawn one."""
        former, itself = self._former(), hashlib.sha256(self._zip.read(name)).hexdigest()
        for cover in (None, *covers):
            keys = (cover_key(cover, former["title"] or "", former["creator"], eink) for eink in (False, True))
            if any(key in self._record for key in keys):
                return cover
        return itself

    def _former(self) -> dict[str, str | None]:
        """What our package stated. The title page has it too, where programs that edit metadata leave it alone."""
        page = self._text(_TITLE_PAGE)
        lines = re.findall(r"<p>(.*?)</p>", page, re.DOTALL)
        source = lines.pop() if lines and re.match(r"<a |https?://", lines[-1]) else None
        lines = [unescape(line) for line in lines]
        described = squeezed(self._found(r"<dc:description>(.*?)<", parts.PACKAGE))
        has_author = bool(lines) and squeezed("".join(lines)) != described
        return {
            "identifier": self.identifier,
            "title": self._found(r"<h1>(.*?)</h1>", _TITLE_PAGE),
            "language": self._found(r' lang="(.*?)"', _TITLE_PAGE),
            "creator": lines[0] if has_author else None,
            "description": " ".join(lines[has_author:]) or None,
            "source": source and unescape(re.sub(r"<[^>]*>", "", source)),
        }

    def _has_other_words(self, names: list[str], book: Book) -> bool:
        """Editors lay these pages out afresh when they save. That adds nothing, unless there are new words in them."""
        if not names:
            return False
        titles = [self._found(r"<title>(.*?)</title>", name) for name in self._entries if _CHAPTER.fullmatch(name)]
        about = [book.title, book.author or "", *(book.description or "").splitlines(), "Cover", "Start"]
        about += [self._found(r"<title>(.*?)</title>", _TITLE_PAGE), *(each.volume or "" for each in book.chapters)]
        known = {squeezed(text) for text in (*about, *titles, *(f"{title} [missing]" for title in titles))}
        words = (passage for name in names for passage in passages(self._text(name)))
        return any(passage not in known and not _ADDRESS.fullmatch(passage) for passage in words)


def _is_our_kind(name: str) -> bool:
    return name in _PLUMBING or name in _FRAME or any(kind.fullmatch(name) for kind in (_CHAPTER, _IMAGE, _COVER))
