"""Assembles an archived work, or a chosen part of it, into the `Book` that the book writers take."""

import re
from contextlib import suppress
from dataclasses import replace

from serialist.books.book import Book, Chapter, Style
from serialist.books.formats import identifier_for
from serialist.library.catalogue.repaired_book import repaired_book
from serialist.library.reading.places import positions
from serialist.model.errors import DamagedError, InputError
from serialist.model.exports import ExportOptions
from serialist.model.ids import id_from
from serialist.model.labels.ranges import spans_of
from serialist.model.text import counted
from serialist.model.version import __version__
from serialist.model.works import NOT_FETCHED, Work
from serialist.store import works
from serialist.store.archive import blobs, books, chapters
from serialist.store.archive.books import ListedChapter
from serialist.store.transaction import Tx


class StoredArchive:
    def __init__(self, tx: Tx, work_pk: int) -> None:
        self._tx = tx
        self._work_pk = work_pk
        self.hashes = books.image_hashes(tx, work_pk)

    def body(self, chapter: Chapter) -> str:
        with suppress(DamagedError):
            if (html := books.body(self._tx, self._work_pk, chapter.id)) is not None:
                return html
        raise DamagedError(f"The stored text of {chapter.title} is damaged. Run `serialist check`.")

    def image_id(self, url: str) -> str | None:
        return self.hashes.get(id_from(url))

    def image(self, image_id: str) -> bytes:
        try:
            return blobs.get(self._tx, image_id) or b""
        except DamagedError:
            return b""


def identifiers(tx: Tx, work: Work) -> list[str]:
    """The book's identifier, then those that it had before two works became this one."""
    return [identifier_for(name) for name in (work.id, *sorted(works.aliases(tx, work.pk)))]


def bind(tx: Tx, work: Work, options: ExportOptions) -> Book:
    """Assembles the work's `Book`. That reads from the transaction, so it must be written before that ends."""
    rows, hidden = _listing(tx, work)
    if all(row[9] is None for row in rows):
        raise InputError(f"No chapter of {work.title} is stored yet. Fetch it with `serialist get {work.url}`.")
    if all(row[9] is None or row[0] in hidden for row in rows):
        raise InputError(f"Every stored chapter of {work.title} is hidden. Unhide one to make a book.")
    chosen, part = _choose(tx, work, rows, hidden, options)
    former = books.former_keys(tx, work.pk)
    chapters = [
        Chapter(
            chapter_id,
            title,
            url,
            (key, *former[pk]) if pk in former else (key,),
            f"{version} {digest}",
            volume,
            None if version is not None else _gap(state, reason),
        )
        for pk, chapter_id, title, url, key, volume, _, state, reason, version, digest in chosen
    ]
    book = Book(
        identifier_for(work.id),
        work.title,
        chapters,
        StoredArchive(tx, work.pk),
        author=work.author,
        language=work.language,
        right_to_left=work.right_to_left,
        description=work.description,
        facts=work.facts,
        source=work.contents_url or work.url,
        cover_id=work.cover,
        modified=work.changed_at,
        style=Style(options.author_notes, options.images, options.eink, options.format == "kepub"),
    )
    # A part is another book, so that neither replaces the other on a shelf or in a folder.
    return (
        replace(book, identifier=identifier_for(f"{work.id} {part}"), title=f"{work.title} ({part})") if part else book
    )


def with_damage_as_gaps(book: Book) -> Book:
    def checked(chapter: Chapter) -> Chapter:
        try:
            if chapter.gap is None:
                book.archive.body(chapter)
        except DamagedError:
            return chapter._replace(gap=_gap("missing", "its stored text is damaged. Run `serialist check`"))
        return chapter

    return replace(book, chapters=list(map(checked, book.chapters)))


def fingerprint(book: Book) -> str:
    """A text that changes whenever the book's EPUB would. It starts with the time of the work's last change."""
    images = book.archive.hashes if isinstance(book.archive, StoredArchive) else None
    about = [book.title, book.author, book.language, book.right_to_left, book.description, book.source, book.cover_id]
    listed = "".join(
        [f"{c.id}{c.title}\0{c.url}\0{len(c.keys)} {c.revision}\0{c.volume}\0{c.gap}\0" for c in book.chapters]
    )
    return f"{book.modified} {id_from(repr((__version__, about, book.facts, images)), listed)}"


def _listing(tx: Tx, work: Work) -> tuple[list[ListedChapter], set[int]]:
    """The work's chapter rows as repaired, and the `pk` of each that is hidden."""
    rows, book = books.listing(tx, work.pk), repaired_book(tx, work.pk)
    if book is None:
        return rows, set()
    by_id = {row[1]: row for row in rows}
    repaired: list[ListedChapter] = []
    for chapter in book.chapters:
        row = by_id[chapter.id]
        repaired.append((row[0], row[1], chapter.title, row[3], row[4], chapter.volume, chapter.ordinal, *row[7:]))
    return repaired, {by_id[name][0] for name in book.hidden}


def _gap(state: str, reason: str | None) -> str:
    return f"This chapter is {'locked' if state == 'locked' else 'missing'}: {(reason or NOT_FETCHED).rstrip('.')}."


def _choose(
    tx: Tx, work: Work, rows: list[ListedChapter], hidden: set[int], options: ExportOptions
) -> tuple[list[ListedChapter], str]:
    """The chosen chapters, and words for the choice. Numbers count as in `show`, hidden chapters too."""
    chosen, words = rows, []
    if options.chapters is not None:
        spans = _spans(options.chapters, len(rows))
        chosen = [row for place, row in enumerate(rows, 1) if any(first <= place <= last for first, last in spans)]
        words.append("chapters " + ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in spans))
    if options.volume is not None:
        volume = _volume(options.volume, list(dict.fromkeys(row[5] for row in rows if row[5])))
        chosen = [row for row in chosen if row[5] == volume]
        words.insert(0, volume)
    if options.unread:
        if found := positions(tx, work.pk).get(work.pk):
            position = found[0]
            # A chapter that the reader is partway through belongs with what is left.
            is_read = not position.paragraph if position.finished is None else position.finished
            late = {each.pk for each in chapters.by_ids(tx, work.pk, position.late)}
            chosen = [row for row in chosen if row[6] >= position.ordinal + is_read or row[0] in late]
        words.append("unread")
    if chosen and all(row[0] in hidden for row in chosen) and not options.unread:
        raise InputError(f"That part of {work.title} ({', '.join(words)}) is hidden, so nothing was written.")
    is_named = options.chapters is not None or options.volume is not None
    chosen = [row for row in chosen if row[0] not in hidden and (is_named or row[7] != "skipped")]
    if not chosen:
        raise InputError(f"{work.title} has no chapters that fit ({', '.join(words)}), so nothing was written.")
    return chosen, ", ".join(words)


def _spans(text: str, total: int) -> list[tuple[int, int]]:
    spans = spans_of(text)
    for first, last, written in spans:
        if not 1 <= first <= min(total if last is None else last, total):
            raise InputError(
                f"There are no chapters {written}: the work has {counted(total, 'chapter')}, counted from 1."
            )
    return [(first, min(last or total, total)) for first, last, _ in spans]


def _volume(name: str, volumes: list[str]) -> str:
    wanted = name.strip().casefold()
    found = [volume for volume in volumes if volume.casefold() == wanted]
    if not found and wanted.isdecimal() and len(wanted) < 9:
        # "2" means the volume that is called so, even after a prologue; failing that, the second.
        found = [volume for volume in volumes if re.findall(r"\d+", volume)[:1] == [wanted]]
        found = found or volumes[int(wanted) - 1 : int(wanted)]
    found = found or [volume for volume in volumes if wanted and wanted in volume.casefold()]
    if len(found) == 1:
        return found[0]
    if not volumes:
        raise InputError("This work is not divided into volumes. Choose a range of chapters instead.")
    problem = "Several volumes match" if found else "No volume matches"
    raise InputError(f"{problem} {name!r}. The volumes are: {'; '.join(volumes)}.")
