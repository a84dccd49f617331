"""Hiding, renaming and moving chapters."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from serialist.library.reading import shelf
from serialist.library.reading.overview import overview
from serialist.library.works import repairs
from serialist.model.text import counted
from serialist.web.middleware.access import Reader
from serialist.web.pages.reader import CHAPTER, path_of
from serialist.web.pages.work import CHAPTERS_A_PAGE
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.parameters import Flag, PathChapter, Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()


def _back_to_list(done: repairs.Outcome, message: str, back: str = "") -> Response:
    number, chapter = done.chapters[0]
    row = f"/works/{done.work.id}/repair?page={(number - 1) // CHAPTERS_A_PAGE + 1}#r-{chapter.id}"
    return redirect(own_path(back) if back else row, done.warning or message)


@router.get("/works/{work}/repair")
def list_page(request: Request, context: Reader, work: str, page: PageNumber = 1) -> Response:
    entry = shelf.entry(context, work)
    pages = paging(request, page, sum(overview(context, entry).states.values()), CHAPTERS_A_PAGE)
    listed, _ = shelf.chapter_list(context, entry.work.id, offset=pages.offset, limit=pages.size)
    return render(
        request, "work/repairs.html", work=entry.work, chapters=[each for each in listed if each.pk], paging=pages
    )


@router.post("/works/{work}/repair")
def set_hidden(
    context: Reader,
    work: str,
    chapters: Annotated[list[str] | None, Form(alias="chapter")] = None,
    hidden: Flag = True,
    back: Text = "",
) -> Response:
    done = (repairs.hide if hidden else repairs.unhide)(context, work, chapters or [])
    which = f"“{done.chapters[0][1].title}”" if len(done.chapters) == 1 else counted(len(done.chapters), "chapter")
    return _back_to_list(done, f"Hid {which}." if hidden else f"Put {which} back in the book.", back)


@router.get(f"{CHAPTER}/repair")
def chapter_page(request: Request, context: Reader, opened: PathChapter) -> Response:
    listed = [each for each in shelf.chapter_list(context, opened.work.id)[0] if each.pk]
    return render(
        request,
        "work/repair.html",
        opened=opened,
        path=path_of(opened),
        chapters=listed,
        page=(opened.number - 1) // CHAPTERS_A_PAGE + 1,
        longest_title=repairs.LONGEST_TITLE,
    )


@router.post(f"{CHAPTER}/title")
def rename(context: Reader, work: str, chapter: str, title: Text = "", reset: Flag = False) -> Response:
    done = repairs.rename(context, work, chapter, "" if reset else title)
    return _back_to_list(done, f"It is now “{done.chapters[0][1].title}”.")


@router.post(f"{CHAPTER}/move")
def move(context: Reader, work: str, chapter: str, after: Text = "", reset: Flag = False) -> Response:
    done = repairs.move_back(context, work, [chapter]) if reset else repairs.move(context, work, [chapter], after)
    number, moved = done.chapters[0]
    return _back_to_list(done, f"“{moved.title}” is now number {number:,}.")
