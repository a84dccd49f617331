"""Reading a chapter, and what the reader leaves there: a place, notes and a rating."""

import time
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse

from serialist.library.reading import app_place, places, shelf
from serialist.library.reading.overview import remarks
from serialist.model.errors import NotFoundError
from serialist.model.urls import typed_url
from serialist.model.works import Position
from serialist.web.middleware.access import Reader
from serialist.web.views import story
from serialist.web.views.parameters import Flag, PathChapter, Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()
CHAPTER = "/works/{work}/chapters/{chapter}"
MadeId = Annotated[str | None, Form(alias="id", pattern="^[0-9a-f]{16}$")]
"""The browser makes it, so that what it sends again is known."""


def place_document(position: Position | None) -> dict[str, object] | None:
    """The place as the pages' scripts know it."""
    names = ("id", "chapter", "resume", "title", "ordinal", "paragraph", "share", "finished")
    return {name: getattr(position, name) for name in names} if position else None


def path_of(opened: shelf.OpenChapter) -> str:
    return CHAPTER.format(work=opened.work.id, chapter=opened.chapter.id)


@router.get(CHAPTER)
def chapter_page(request: Request, context: Reader, opened: PathChapter, peek: bool = False) -> Response:
    position = shelf.entry(context, opened.work.id).position
    said, chapter_id = remarks(context, opened.work), opened.chapter.id
    is_readable = opened.html is not None and not opened.chapter.hidden
    facts = {
        "work": opened.work.id,
        "chapter": chapter_id,
        "ordinal": opened.chapter.ordinal,
        "title": opened.chapter.title,
    }
    return render(
        request,
        "chapter.html",
        opened=opened,
        work=opened.work,
        chapter=opened.chapter,
        path=path_of(opened),
        story=None if opened.html is None else story.shown(opened.html, opened.work.id),
        position=position,
        place=place_document(position),
        facts=facts | {"isReadable": is_readable, "late": position is not None and chapter_id in position.late},
        is_looking=peek or opened.is_behind(position),
        notes=[each for each in said.notes if each.chapter == chapter_id],
        stars=said.stars.get(chapter_id, 0),
    )


@router.post(f"{CHAPTER}/place")
def keep_place(
    context: Reader,
    opened: PathChapter,
    paragraph: Annotated[int, Form(ge=0, le=1_000_000)] = 0,
    share: Annotated[float, Form(ge=0, le=1)] = 0,
    finished: Flag = False,
    place_id: MadeId = None,
    seen: Annotated[list[str] | None, Form()] = None,
    asked: Flag = False,
    back: Text = "",
) -> Response:
    """Saves the reader's place. A page that has missed a move is answered with 409, and the place that stands."""
    said = app_place.Report(places.Point(paragraph, share, finished, place_id), seen or (), asked or bool(back))
    position, is_taken = app_place.report(context, opened, said)
    if back:
        return redirect(own_path(back))
    now = {"X-Now": str(time.time())}
    return Response(status_code=204, headers=now) if is_taken else JSONResponse(place_document(position), 409, now)


@router.post(f"{CHAPTER}/caught-up", status_code=204)
def catch_up(context: Reader, opened: PathChapter) -> None:
    app_place.catch_up(context, opened)


@router.post(f"{CHAPTER}/rating")
def rate(context: Reader, opened: PathChapter, stars: Annotated[int, Form()], quiet: Flag = False) -> Response:
    places.rate(context, opened.chapter, stars or None)
    return Response(status_code=204) if quiet else redirect(f"{path_of(opened)}#notes")


@router.post(f"{CHAPTER}/notes")
def add_note(
    context: Reader, work: str, chapter: str, text: Text = "", url: Text = "", note_id: MadeId = None
) -> Response:
    """A note that has waited on a device may outlast its chapter, and then stays with the page's address."""
    try:
        opened = shelf.open_chapter(context, work, chapter)
    except NotFoundError:
        if not (url and note_id):
            raise
        places.add_note(context, typed_url(url), text, note_id)
        return Response(status_code=204)
    places.add_note(context, opened.chapter, text, note_id)
    return Response(status_code=204) if note_id else redirect(f"{path_of(opened)}#notes")


@router.post("/notes/{note_id}")
def change_note(
    context: Reader,
    note_id: str,
    text: Text = "",
    shown: Annotated[str | None, Form()] = None,
    delete: Flag = False,
    back: Text = "/",
) -> Response:
    if delete:
        places.delete_note(context, note_id, shown)
    else:
        places.edit_note(context, note_id, text, shown)
    return redirect(own_path(back))
