"""Reading a chapter, and what the reader leaves there: a place, notes and a rating."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from serialist.library.reading import places, shelf
from serialist.library.reading.overview import remarks
from serialist.web.middleware.access import Reader
from serialist.web.views import story
from serialist.web.views.parameters import Flag, PathChapter, Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()
CHAPTER = "/works/{work}/chapters/{chapter}"


def path_of(opened: shelf.OpenChapter) -> str:
    return CHAPTER.format(work=opened.work.id, chapter=opened.chapter.id)


@router.get(CHAPTER)
def chapter_page(request: Request, context: Reader, opened: PathChapter, peek: bool = False) -> Response:
    position = shelf.entry(context, opened.work.id).position
    said, chapter_id = remarks(context, opened.work), opened.chapter.id
    is_current = position is not None and position.chapter == chapter_id
    is_behind = opened.is_behind(position)
    return render(
        request,
        "chapter.html",
        opened=opened,
        work=opened.work,
        chapter=opened.chapter,
        path=path_of(opened),
        story=None if opened.html is None else story.shown(opened.html, opened.work.id),
        position=position,
        is_current=is_current,
        is_keeping=is_current or not (is_behind or peek or opened.html is None or opened.chapter.hidden),
        notes=[each for each in said.notes if each.chapter == chapter_id],
        stars=said.stars.get(chapter_id, 0),
    )


@router.post(f"{CHAPTER}/place")
def keep_place(
    context: Reader, opened: PathChapter, paragraph: Annotated[int, Form(ge=0, le=1_000_000)] = 0, back: Text = ""
) -> Response:
    """Saves the reader's place. The script (no `back`) can't go to an earlier chapter: its tab may be days old."""
    position = shelf.entry(context, opened.work.id).position
    if not back and opened.is_behind(position):
        return Response(status_code=409)
    places.move(context, opened.chapter, paragraph)
    return redirect(own_path(back)) if back else Response(status_code=204)


@router.post(f"{CHAPTER}/rating")
def rate(context: Reader, opened: PathChapter, stars: Annotated[int, Form()]) -> Response:
    places.rate(context, opened.chapter, stars or None)
    return redirect(f"{path_of(opened)}#notes")


@router.post(f"{CHAPTER}/notes")
def add_note(context: Reader, opened: PathChapter, text: Text = "") -> Response:
    places.add_note(context, opened.chapter, text)
    return redirect(f"{path_of(opened)}#notes")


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
