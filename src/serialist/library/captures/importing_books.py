"""Takes the chapters of another downloader's book into the archive. Text that is already held is never replaced."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from serialist.core.chapters.ordering import joined
from serialist.core.chapters.reconcile import SAME_CHAPTER
from serialist.core.chapters.same_work import MOST_WITNESSES, Refusal, Signs, Witness, refusal, testimony
from serialist.core.chapters.similarity import Copy, likeness
from serialist.imports.epubs import Book, BookChapter
from serialist.imports.records import Skipped, UnreadableFileError
from serialist.imports.spool import spooled
from serialist.library import url_secrets
from serialist.library.archive.stored_work import IMPORTED_MARK, StoredWork, confirm_chapters
from serialist.library.archive.texts import copy_of, text_of
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import at_url
from serialist.library.catalogue.repaired_book import repaired_book
from serialist.library.context import Context
from serialist.library.reading import places
from serialist.library.reading.koreader import editions
from serialist.library.reading.paragraphs import paragraph_with
from serialist.library.works import following
from serialist.model.facts import NO_FACTS
from serialist.model.ids import id_from
from serialist.model.labels.chapters import chapter_number
from serialist.model.pages import Page, Source
from serialist.model.secrets.full_addresses import FullAddresses
from serialist.model.secrets.url_parts import has_secret, plain_url, surely_has_secret
from serialist.model.urls import clean_url, join_url, page_key
from serialist.model.works import Work
from serialist.pages.clean.rendering import read_fragment
from serialist.pages.parse.cost import at_bounded_cost
from serialist.pages.parse.limits import UnreadablePageError
from serialist.store import works
from serialist.store.archive import blobs, chapters, saving
from serialist.store.archive.saving import StoredChapter, Text
from serialist.store.transaction import Tx

# A name that can never resolve (RFC 2606) stands for the inside of the book.
_INSIDE = "https://imported.invalid/"
_NOT_IN_THE_BOOK = "The tool that made the imported book could not download it."


@dataclass(frozen=True, slots=True)
class Adopted:
    found: int
    new: int
    skipped: list[Skipped]
    has_place: bool = False


class _Read(NamedTuple):
    url: str
    has_address: bool
    title: str
    volume: str | None
    text: tuple[str, str, int, list[str]]
    images: dict[str, bytes | None]
    spine_index: int
    is_gap: bool


def adopt_book(context: Context, book: Book, path: Path, *, dry_run: bool = False) -> Adopted:
    """Imports a book's chapters. It reads all before the transaction, so a damaged book changes nothing."""
    urls: list[str | None] = []
    skipped: list[Skipped] = []

    def whole_chapters() -> Iterator[BookChapter]:
        for chapter in book.chapters():
            if isinstance(chapter, Skipped):
                skipped.append(chapter)
                continue
            if chapter.is_gap:
                skipped.append(
                    Skipped(chapter.title, f"the tool that made the book saved no text for {chapter.title!r}")
                )
            else:
                urls.append(chapter.url)
            yield chapter

    secrets = _secrets_of(book)
    hide = secrets.hide_text if secrets else str
    home = hide(clean_url(book.url))
    plain = (_without_secrets(each, secrets) if secrets else each for each in whole_chapters())
    rows = (_read(chapter, url) for url, chapter in _addressed(home, plain))
    with spooled(rows, 1) as read:
        if not urls:
            raise UnreadableFileError("the book holds no chapters")
        if dry_run:
            return Adopted(len(urls), 0, skipped)
        cover, place, now = book.cover(), book.place(), context.now()
        with context.write() as tx:
            work = _work_of(tx, book, cover, [home, *(hide(url) for url in (*urls[:3], *urls[-3:]) if url)], now)
            if secrets:
                url_secrets.give(tx, work, secrets.given, now, secrets.signed.values())
            new, entries = _store(context, tx, work, read())
            held = works.by_pk(tx, work.pk).facts
            if (facts := held.over(book.facts) if held != NO_FACTS else book.facts) != held:
                works.change(tx, work.pk, facts=facts.to_json())
            for own in editions.unless_known(tx, work, path):
                editions.remember(tx, work, own, [path.name], now)
            has_place = place is not None and _take_place(context, tx, work, entries, *place)
            return Adopted(len(urls), new, skipped, has_place)


def _take_place(
    context: Context, tx: Tx, work: Work, entries: dict[int, StoredChapter], index: int, words: str
) -> bool:
    """Moves the reader's place to the book's, unless it is further on already."""
    reached = [at for at, entry in entries.items() if at <= index and entry.version]
    if not reached or (chapter := chapters.by_id(tx, work.pk, entries[reached[-1]].id)) is None:
        return False
    html = chapters.html(tx, chapter.pk or 0, chapter.version or 0) or ""
    is_past = reached[-1] < index
    point = places.Point(places.LAST_PARAGRAPH if is_past else paragraph_with(html, words), finished=is_past)
    position, _ = places.positions(tx, work.pk).get(work.pk, (None, 0))
    ordinal = book.ordinal(chapter.id) if (book := repaired_book(tx, work.pk)) else chapter.ordinal
    if position is None or (position.ordinal, position.paragraph) < (ordinal, point.paragraph):
        places.move_in(context, tx, places.locate(tx, chapter), point, context.now())
    return True


def _secrets_of(book: Book) -> FullAddresses | None:
    """The secrets in the book's address, or else in its first chapter's, since some tools tidy only the book's."""
    if has_secret(home := clean_url(book.url)):
        return FullAddresses(home)
    first = next((each.url for each in book.chapters() if isinstance(each, BookChapter)), None)
    return FullAddresses(clean_url(first)) if first and surely_has_secret(clean_url(first)) else None


def _without_secrets(chapter: BookChapter, secrets: FullAddresses) -> BookChapter:
    if chapter.url and plain_url(chapter.url) not in secrets.signed:
        secrets.learn([chapter.url])
    return replace(chapter, url=chapter.url and secrets.hide_text(chapter.url), html=secrets.hide_text(chapter.html))


def _store(context: Context, tx: Tx, work: Work, read: Iterable[_Read]) -> tuple[int, dict[int, StoredChapter]]:
    """Stores the chapters that the work lacks. Returns how many, and all by their index in the book's spine.

    Refuses a book that has another story.
    """
    stored_work = StoredWork(context, work.pk, tx)
    held_before, known = stored_work.stored, _Namesakes(tx, stored_work)
    order: dict[int, StoredChapter] = {}
    shared: deque[tuple[StoredChapter, Copy]] = deque(maxlen=MOST_WITNESSES)
    for chapter in read:
        url, text = chapter.url, Text(chapter.title, *chapter.text)
        entry = stored_work.find(url) or known.take(chapter, text) or stored_work.create(url, chapter.title)
        order[chapter.spine_index] = entry
        if chapter.is_gap:
            if not entry.pk:
                entry.listed, entry.volume, entry.reason = True, chapter.volume, _NOT_IN_THE_BOOK
        elif entry.version is None:
            # As if the site had listed it, so that an update notices if it is gone or has a new address.
            entry.listed, entry.volume = True, entry.volume or chapter.volume
            stored_work.add_version(entry, 1, text)
            for source, data in chapter.images.items():
                saving.put_image(tx, work.pk, source, url, data, None if data else "The imported book lacks it.")
        elif entry.pk:
            shared.append((entry, copy_of(text)))
    witnesses = [Witness(stored_work.copy(entry, tx=tx), copy) for entry, copy in shared]
    heard = [testimony(each, witnesses, max(each.old.words, each.new.words)) for each in witnesses]
    if refusal(heard, Signs(carries_on=True)) is Refusal.ANOTHER_STORY:
        raise UnreadableFileError(f"it has another story at the addresses of {work.title}, which stays as it is")
    stored_work.arrange(joined(stored_work.entries, list(dict.fromkeys(order.values()))))
    stored_work.write(tx)
    confirm_chapters(tx, work.pk)
    regroup(tx, [work.host])
    return stored_work.stored - held_before, order


def _work_of(tx: Tx, book: Book, cover: bytes | None, urls: Sequence[str], now: float) -> Work:
    """Finds or makes the book's work. `urls` are the work's own address, and then some of its chapters'."""
    home = urls[0]
    known = (at_url(tx, url, hidden_too=True) for url in urls)
    work = next(filter(None, known), None)
    if work and chapters.count(tx, work.pk) and works.by_id(tx, work.id):
        return work
    work = following.record(tx, work, url=home, home=home, title=book.title, now=now)
    details = {"title": book.title, "author": book.author, "language": book.language, "description": book.description}
    works.change(tx, work.pk, **details, cover=blobs.put(tx, [cover])[0] if cover else work.cover)
    return work


def _addressed(home: str, found: Iterable[BookChapter]) -> Iterator[tuple[str, BookChapter]]:
    """Yields each chapter with its address. One that has none gets a made-up one, the same in every book."""
    taken, namesakes = set(), Counter[str]()
    for chapter in found:
        if chapter.url and page_key(chapter.url) not in taken:
            taken.add(page_key(chapter.url))
            yield clean_url(chapter.url), chapter
        else:
            name = id_from(chapter.volume or "", chapter.title)
            namesakes[name] += 1
            yield f"{home}{'&' if '?' in home else '?'}{IMPORTED_MARK}{name}-{namesakes[name]}", chapter


def _read(chapter: BookChapter, url: str) -> _Read:
    # Each chapter has its own folder, because two books may give different pictures one name.
    base = f"{_INSIDE}{id_from(url)}/book/text/"
    try:
        story = at_bounded_cost(
            partial(read_fragment, chapter.html, base), [Source(base, chapter.html.encode(errors="replace"))]
        ).value
    except UnreadablePageError as error:
        raise UnreadableFileError(f"its chapter {chapter.title!r} can't be read ({error})") from None
    embedded = {clean_url(join_url(base, source) or ""): data for source, data in chapter.images.items()}
    images = {source: embedded.get(clean_url(source)) for source in story.images if source.startswith(_INSIDE)}
    page = Page(url, "chapter", html=story.html, text=story.text, images=tuple(story.images))
    text = text_of(chapter.title, [page], ())
    fields = text.html, text.text_digest, text.words, list(text.images)
    return _Read(
        url, chapter.url is not None, chapter.title, chapter.volume, fields, images, chapter.index, chapter.is_gap
    )


class _Namesakes:
    """Finds the chapter that the library knows under another address: by title or number, and then by text."""

    def __init__(self, tx: Tx, stored: StoredWork) -> None:
        self._tx, self._stored = tx, stored
        self._by_name: defaultdict[Hashable, list[StoredChapter]] = defaultdict(list)
        for entry in stored.entries:
            self._by_name[chapter_number(entry.title) or entry.title].append(entry)

    def take(self, chapter: _Read, text: Text) -> StoredChapter | None:
        candidates = self._by_name[chapter_number(chapter.title) or chapter.title]
        for entry in candidates:
            if entry.version is None or chapter.is_gap:
                is_same = entry.title == chapter.title and not chapter.has_address
            else:
                is_same = likeness(copy_of(text), self._stored.copy(entry, tx=self._tx)) >= SAME_CHAPTER
            if is_same:
                candidates.remove(entry)
                return entry
        return None
