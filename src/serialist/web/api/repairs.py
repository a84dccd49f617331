"""Hiding, renaming and moving chapters."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from serialist.library.works import repairs
from serialist.web.api.library import Chapter
from serialist.web.middleware.access import Reader

router = APIRouter(prefix="/works/{work}/chapters/{chapter}", tags=["repairs"])


class Title(BaseModel):
    title: str = Field(min_length=1, max_length=repairs.LONGEST_TITLE)


class Destination(BaseModel):
    after: str | None = Field(description="The id of the chapter that it is to follow; null for the front.")


def _chapter(done: repairs.Outcome) -> Chapter:
    return Chapter.of(done.chapters[0][1])


@router.put("/hidden")
def hide_chapter(context: Reader, work: str, chapter: str) -> Chapter:
    """Leaves the chapter out of reading and of every book. It stays in the archive, and in the list of chapters."""
    return _chapter(repairs.hide(context, work, [chapter]))


@router.delete("/hidden")
def unhide_chapter(context: Reader, work: str, chapter: str) -> Chapter:
    return _chapter(repairs.unhide(context, work, [chapter]))


@router.put("/title")
def rename_chapter(context: Reader, work: str, chapter: str, body: Title) -> Chapter:
    return _chapter(repairs.rename(context, work, chapter, body.title))


@router.delete("/title")
def reset_chapter_title(context: Reader, work: str, chapter: str) -> Chapter:
    """Gives the chapter the site's title again."""
    return _chapter(repairs.rename(context, work, chapter, ""))


@router.put("/move")
def move_chapter(context: Reader, work: str, chapter: str, body: Destination) -> Chapter:
    return _chapter(repairs.move(context, work, [chapter], "0" if body.after is None else body.after))


@router.delete("/move")
def reset_chapter_move(context: Reader, work: str, chapter: str) -> Chapter:
    """Puts the chapter back where the site has it."""
    return _chapter(repairs.move_back(context, work, [chapter]))
