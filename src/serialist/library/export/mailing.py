"""Mails books to an e-reader's address. A chapter counts as sent only once the server has taken its message."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path

from serialist.books import formats
from serialist.books.book import Book
from serialist.books.names import safe_stem
from serialist.fetch.mail_server import MailError, MailServer
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.library.export.assemble import bind, with_damage_as_gaps
from serialist.library.export.export import gaps_of, written_epub
from serialist.library.file_locks import take_lock
from serialist.library.reading import shelf
from serialist.library.reading.koreader import editions
from serialist.library.reading.library_page import NEW_FOR
from serialist.model.errors import InputError, SerialistError
from serialist.model.exports import ExportOptions
from serialist.model.ids import id_from
from serialist.model.text import one_line, printable
from serialist.model.works import Gap, Work
from serialist.store import works
from serialist.store.archive import mailed

_HEADERS_BYTES = 4000
_BASE_64_GROWTH = 78 / 57


@dataclass(slots=True)
class Mailing:
    work: Work
    sent: list[str] = field(default_factory=list)
    """The names of the files that the server took."""
    missing: list[Gap] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True, slots=True)
class _Part:
    book: Book
    path: Path
    omissions: Sequence[Gap]


def is_set_up(context: Context) -> bool:
    return bool(context.settings.smtp_url and context.settings.send_to and not context.shared)


def send(context: Context, names: Sequence[str], options: ExportOptions) -> list[Mailing]:
    """Mails each work's book, in as many parts as the size limit calls for."""
    post = _Post(context)
    with context.read() as tx:
        chosen = [resolve(tx, name) for name in names]
    return [post.mail(work, options) for work in chosen]


def send_new(context: Context) -> list[str]:
    """With the setting `send_new`, mails the unread chapters that have lately arrived, each once. Returns warnings."""
    if not context.settings.send_new or context.shared or not (lock := take_lock(context, "mail", timeout=0)):
        return []
    try:
        with context.read() as tx:
            due = mailed.awaiting(tx, context.now() - NEW_FOR)
            followed = [work for work in works.on_shelf(tx) if work.pk in due and work.following] if due else []
            chosen = [each.work for each in shelf.entries_in(tx, followed, list(due)) if each.unread]
        post = _Post(context) if chosen else None
        done = [post.mail(work, ExportOptions(unread=True), due[work.pk]) for work in chosen if post]
        return [f"{each.work.title} was not mailed. {each.error}" for each in done if each.error]
    except SerialistError as error:
        return [f"New chapters were not mailed. {error}"]
    finally:
        lock.release()


class _Post:
    def __init__(self, context: Context) -> None:
        settings = context.settings
        if context.shared:
            raise InputError("A shared server sends no mail. Download the book, or use its catalogue.")
        if lacking := [name for name in ("smtp_url", "send_from", "send_to") if not getattr(settings, name)]:
            raise InputError(f"To mail books, set {', '.join(lacking)} in {context.home / 'config.toml'}.")
        self._context, self._server = context, MailServer(settings.smtp_url, settings.deadline)
        self._from, self._to = _address("send_from", settings.send_from), _address("send_to", settings.send_to)
        largest = min(settings.send_megabytes * 1e6, self._server.largest_message() or float("inf"))
        self._limit = int((largest - _HEADERS_BYTES) / _BASE_64_GROWTH)

    def mail(self, work: Work, options: ExportOptions, only: set[str] | None = None) -> Mailing:
        done = Mailing(work)
        with tempfile.TemporaryDirectory(prefix="serialist-") as folder:
            try:
                parts = list(self._parts(work, options, only, Path(folder)))
            except InputError as error:
                return replace(done, error=None if only else str(error))  # With `only`, all has been read.
            for part in parts:
                try:
                    done.sent.append(self._deliver(work, part))
                except MailError as error:
                    done.error = f"{error} Not sent: {', '.join(each.book.title for each in parts[len(done.sent) :])}."
                    break
                done.missing += [*gaps_of(part.book), *part.omissions]
        return done

    def _parts(self, work: Work, options: ExportOptions, only: set[str] | None, folder: Path) -> Iterator[_Part]:
        def save(part: Book, number: int, limit: int | None) -> _Part:
            part, path = book if len(part.chapters) == len(book.chapters) else part, folder / str(number)
            with path.open("wb") as file:
                omissions = formats.write(part, "epub", file)
                if limit is not None and file.tell() > limit:
                    raise formats.OversizeError(file.tell())
            return _Part(part, path, omissions)

        with self._context.read() as tx:
            book = with_damage_as_gaps(bind(tx, work, options))
            if only is not None:
                book = _with_only(book, work, only)
            yield from formats.save_parts(book, "epub", self._limit, save)

    def _deliver(self, work: Work, part: _Part) -> str:
        name, context = f"{safe_stem(part.book.title)}.epub", self._context
        if (size := part.path.stat().st_size) > self._limit:
            title = part.book.chapters[0].title
            raise MailError(f"{title} alone makes {size / 1e6:.1f} MB, which is more than one message can hold.")
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = self._from, self._to, printable(one_line(part.book.title))
        message["Date"], message["Message-ID"] = formatdate(context.now()), make_msgid(domain=self._from.domain)
        message.set_content("Sent by Serialist.")
        message.add_attachment(part.path.read_bytes(), maintype="application", subtype="epub+zip", filename=name)
        written = written_epub(part.book, part.path)
        self._server.send(message)
        with context.write() as tx:
            if works.by_id(tx, work.id):
                mailed.add(tx, work.pk, [chapter.id for chapter in part.book.chapters if chapter.gap is None])
                editions.remember(tx, work, written, [name], context.now())
        return name


def _with_only(book: Book, work: Work, ids: set[str]) -> Book:
    chapters = [chapter for chapter in book.chapters if chapter.id in ids and chapter.gap is None]
    span = " to ".join(dict.fromkeys(chapter.title for chapter in (*chapters[:1], *chapters[-1:])))
    identifier = formats.identifier_for(id_from(work.id, *(chapter.id for chapter in chapters)))
    return replace(book, chapters=chapters, title=f"{work.title} ({span})", identifier=identifier)


def _address(setting: str, text: str) -> Address:
    name, address = parseaddr(text)
    user, _, domain = address.rpartition("@")
    if not (user and domain) or text.count("@") > 1:
        raise InputError(f"The setting {setting} must be one e-mail address.")
    return Address(name, user, domain)
