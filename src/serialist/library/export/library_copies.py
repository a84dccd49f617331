"""Whether the library still has what a book file holds. Only what is whole, and on the shelf, counts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from html import unescape
from itertools import product

from serialist.books.book import Book, Chapter, Style
from serialist.books.epub import chapter_name
from serialist.books.epub_reuse import image_key
from serialist.books.passages import passages
from serialist.core.discovery.titles import letters
from serialist.library.catalogue.repaired_book import repaired_book
from serialist.library.export.assemble import StoredArchive
from serialist.model.errors import DamagedError
from serialist.model.patterns import lazy_pattern
from serialist.model.works import Work
from serialist.pages.parse.decoding import decode
from serialist.store import sources
from serialist.store.archive import blobs, books, chapters
from serialist.store.archive.books import HeldVersion
from serialist.store.transaction import Tx

_ESCAPE = lazy_pattern(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


class _EveryVersion(StoredArchive):
    def __init__(self, tx: Tx, work_pk: int, versions: Sequence[HeldVersion]) -> None:
        super().__init__(tx, work_pk)
        self._versions = versions

    def body(self, chapter: Chapter) -> str:
        return books.whole_text(self._tx, self._versions[int(chapter.revision)]) or ""


class LibraryCopies:
    """Looks up a file's texts and pictures in the works that it may be a book of. It reads only what is asked for."""

    def __init__(self, tx: Tx, works: Sequence[Work]) -> None:
        self._tx = tx
        self._given = works

    def has_blob(self, name: str) -> bool:
        try:
            return blobs.get(self._tx, name) is not None
        except DamagedError:
            return False

    def has_image(self, key: str) -> bool:
        return key in self._images and self.has_blob(self._images[key])

    def has_chapter(self, name: str) -> bool:
        """Whether the library has this chapter, with every version undamaged."""
        held = self._by_name.get(name, ())
        return bool(held) and all(books.whole_text(self._tx, each) is not None for each in held)

    def is_whole(self) -> bool:
        return all(map(self.has_chapter, self._by_name)) and all(map(self.has_blob, set(self._images.values())))

    def has_story(self, name: str, story: Sequence[str]) -> bool:
        """Whether each passage is in some version of the chapter, in another chapter, or in its original pages."""
        held = self._by_name.get(name, ())
        text = "".join(passage for each in held for passage in self._passages_of(each))
        lacking = [each for each in story if each not in text and hash(each) not in self._every_passage]
        if lacking and held:
            text = "".join(map(self._pages_of, held))
            lacking = [each for each in lacking if letters(each) not in text]
        return not lacking

    def as_books(self, like: Book) -> Iterator[Book]:
        """Yields books that hold every version under each of its titles, in every style, the likeliest first."""
        for (notes, images, eink), work in product(product((True, False), (True, False), (False, True)), self._works):
            versions = self._versions[work.pk]
            repaired = repaired_book(self._tx, work.pk)
            renamed = {each.id: each.title for each in repaired.chapters} if repaired else {}
            listed = [
                Chapter(each.chapter, title, each.url, revision=str(at), volume=each.volume)
                for at, each in enumerate(versions)
                for title in {each.title, each.chapter_title, renamed.get(each.chapter, each.title)}
            ]
            archive = _EveryVersion(self._tx, work.pk, versions)
            book = replace(like, archive=archive, chapters=listed, style=Style(notes, images, eink))
            book = replace(book, description=work.description, language=work.language)
            names = dict.fromkeys([(work.title, work.author), books.site_names(self._tx, work.pk)])
            if listed and (images or not eink):
                yield from (replace(book, title=title, author=author) for title, author in names)

    @cached_property
    def _works(self) -> list[Work]:
        further = (sources.copy_of(self._tx, each) for work in self._given for each in sources.of_work(self._tx, work))
        return [*self._given, *filter(None, further)]

    @cached_property
    def _versions(self) -> dict[int, list[HeldVersion]]:
        return {work.pk: books.every_version(self._tx, work.pk) for work in self._works}

    @cached_property
    def _by_name(self) -> dict[str, list[HeldVersion]]:
        found: dict[str, list[HeldVersion]] = {}
        for versions in self._versions.values():
            for each in versions:
                found.setdefault(chapter_name(Chapter(each.chapter, "", "")), []).append(each)
        return found

    @cached_property
    def _images(self) -> dict[str, str]:
        names = [name for work in self._works for name in books.image_hashes(self._tx, work.pk).values()]
        return {image_key(name, eink): name for name in names for eink in (False, True)}

    @cached_property
    def _every_passage(self) -> set[int]:
        return {
            hash(passage) for held in self._versions.values() for each in held for passage in self._passages_of(each)
        }

    def _passages_of(self, version: HeldVersion) -> list[str]:
        return passages(books.whole_text(self._tx, version) or "")

    def _pages_of(self, version: HeldVersion) -> str:
        """The letters of its original pages, where a story may also stand in a script."""
        with suppress(DamagedError):
            page = "".join(map(decode, chapters.sources(self._tx, version.chapter_pk, version.number)))
            page = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", page)
            return letters(unescape(re.sub(r"<[^>]*>", "", page)))
        return ""
