"""Works, chapters, places, notes and the queue. Keys that the command line also prints have the same names."""

from datetime import datetime
from typing import Self

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from serialist.library.context import Context
from serialist.library.reading import places, shelf
from serialist.library.works import doubts, trash
from serialist.model import intent
from serialist.model import works as model
from serialist.model.errors import NotFoundError
from serialist.model.facts import Status
from serialist.web.api.shapes import Doubt, Page, Window, moment
from serialist.web.files import MEDIA_TYPES, download_book
from serialist.web.middleware.access import Reader
from serialist.web.views import story

router = APIRouter(tags=["library"])


class Position(BaseModel):
    chapter: str
    paragraph: int = Field(0, ge=0, le=1_000_000)


class Work(BaseModel):
    work: str
    title: str
    author: str | None
    language: str | None
    host: str
    url: str
    following: bool
    chapters: int
    unread: int
    position: Position | None
    changed: datetime
    summary: str | None
    tags: list[str]
    status: Status | None
    series: str | None
    doubts: list[Doubt] = Field(description="Those that are not dismissed.")

    @classmethod
    def of(cls, entry: model.ShelfEntry, doubted: list[Doubt]) -> Self:
        work, position = entry.work, entry.position
        return cls(
            work=work.id,
            title=work.title,
            author=work.author,
            language=work.language,
            host=work.host,
            url=work.contents_url or work.url,
            following=work.following,
            chapters=entry.chapters,
            unread=entry.unread,
            position=Position(chapter=position.chapter, paragraph=position.paragraph) if position else None,
            changed=moment(work.changed_at),
            summary=work.description,
            tags=list(work.facts.tags),
            status=work.facts.status,
            series=work.facts.series,
            doubts=doubted,
        )


class Chapter(BaseModel):
    chapter: str
    title: str
    volume: str | None
    url: str
    state: model.ChapterState
    reason: str | None = Field(description="Why it is not stored.")
    hidden: bool = Field(description="The reader has left it out of the book.")
    moved: bool = Field(description="The reader has given it this place.")
    site_title: str | None = Field(description="Null unless `title` is the reader's own.")

    @classmethod
    def of(cls, each: model.Chapter) -> Self:
        return cls(
            chapter=each.id,
            title=each.title,
            volume=each.volume,
            url=each.url,
            state=each.state,
            reason=each.reason,
            hidden=each.hidden,
            moved=each.moved,
            site_title=each.site_title,
        )


class ChapterText(Chapter):
    html: str | None = Field(None, description="Sanitised; null when no text is stored.")


class NoteText(BaseModel):
    text: str


class NoteEdit(NoteText):
    shown: str | None = Field(None, description="The text that was edited. What others have written since is kept.")


class Note(NoteText):
    note: str
    url: str
    written: datetime

    @classmethod
    def of(cls, note: intent.Note) -> Self:
        return cls(note=note.id, url=note.url, text=note.text, written=moment(note.at))


class Dismissal(BaseModel):
    code: str | None = Field(None, description="Null dismisses all the work's doubts.")


class Queue(BaseModel):
    works: list[str]


def _exactly(context: Context, work: str) -> str:
    """Returns `work` if it is a work's exact id. A part of a title won't do where a slip would delete something."""
    if shelf.entry(context, work).work.id != work:
        raise NotFoundError("No work has that id.")
    return work


@router.get("/works")
def list_works(context: Reader, window: Window) -> Page[Work]:
    """Lists the works, by title."""
    entries = shelf.shelf(context)[window.span]
    doubted = doubts.by_row(context, (entry.work for entry in entries))
    return window.page([Work.of(entry, Doubt.all_of(doubted.get(entry.work.pk, ()))) for entry in entries])


@router.get("/works/{work}")
def get_work(context: Reader, work: str) -> Work:
    entry = shelf.entry(context, work)
    return Work.of(entry, Doubt.all_of(doubts.of_work(context, entry.work)))


@router.post("/works/{work}/doubts/dismiss")
def dismiss_doubts(context: Reader, work: str, body: Dismissal) -> Work:
    """Says that the book is right as it is. The doubts stay away until their evidence changes."""
    found, _ = doubts.dismiss(context, _exactly(context, work), body.code)
    return get_work(context, found.id)


@router.delete("/works/{work}", status_code=204)
def remove_work(context: Reader, work: str) -> None:
    """Moves the work to the trash, on all synced devices."""
    trash.remove(context, [_exactly(context, work)])


router.add_api_route(
    "/works/{work}/book.{extension}",
    download_book,
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)


@router.get("/works/{work}/chapters")
def list_chapters(context: Reader, work: str, window: Window) -> Page[Chapter]:
    """Lists the work's chapters in reading order, hidden ones too."""
    chapters, _ = shelf.chapter_list(context, work, offset=window.offset, limit=window.limit + 1)
    return window.page([Chapter.of(chapter) for chapter in chapters])


@router.get("/works/{work}/chapters/{chapter}")
def get_chapter(context: Reader, work: str, chapter: str) -> ChapterText:
    opened = shelf.open_chapter(context, work, chapter)
    answer = ChapterText.of(opened.chapter)
    answer.html = None if opened.html is None else str(story.shown(opened.html, opened.work.id))
    return answer


@router.put("/works/{work}/position")
def set_position(context: Reader, work: str, position: Position) -> Work:
    places.move(context, shelf.open_chapter(context, work, position.chapter).chapter, position.paragraph)
    return get_work(context, work)


@router.get("/works/{work}/notes")
def list_notes(context: Reader, work: str, window: Window) -> Page[Note]:
    """Lists your notes on the work, oldest first."""
    return window.page([Note.of(note) for note in places.notes(context, work)[window.span]])


@router.post("/works/{work}/chapters/{chapter}/notes", status_code=201)
def add_note(context: Reader, work: str, chapter: str, body: NoteText) -> Note:
    return Note.of(places.add_note(context, shelf.open_chapter(context, work, chapter).chapter, body.text))


@router.put("/notes/{note}")
def edit_note(context: Reader, note: str, body: NoteEdit) -> Note:
    return Note.of(places.edit_note(context, note, body.text, body.shown))


@router.delete("/notes/{note}", status_code=204)
def delete_note(context: Reader, note: str) -> None:
    places.delete_note(context, note)


@router.get("/queue")
def get_queue(context: Reader) -> Queue:
    return Queue(works=[work.id for work in places.queue(context)])


@router.put("/queue")
def set_queue(context: Reader, queue: Queue) -> Queue:
    places.set_queue(context, queue.works)
    return get_queue(context)
