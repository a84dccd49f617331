"""Hiding, renaming and moving chapters."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from serialist.library.repairs import editing
from serialist.web.access import Reader
from serialist.web.api.library import Chapter

router = APIRouter(prefix="/works/{work}/chapters/{chapter}", tags=["repairs"])


class Title(BaseModel):
    title: str = Field(min_length=1, max_length=editing.LONGEST_TITLE)


class Destination(BaseModel):
    after: str | None = Field(description="The id of the chapter that it is to follow; null for the front.")


def _chapter(done: editing.Outcome) -> Chapter:
    return Chapter.of(done.chapters[0][1])


@router.put("/hidden")
def hide_chapter(context: Reader, work: str, chapter: str) -> Chapter:
    """Leaves it out of reading and of every book. It stays in the archive, and in the list of chapters."""
    return _chapter(editing.hide(context, work, [chapter]))


@router.delete("/hidden")
def unhide_chapter(context: Reader, work: str, chapter: str) -> Chapter:
    return _chapter(editing.unhide(context, work, [chapter]))


@router.put("/title")
def rename_chapter(context: Reader, work: str, chapter: str, body: Title) -> Chapter:
    return _chapter(editing.rename(context, work, chapter, body.title))


@router.delete("/title")
def reset_chapter_title(context: Reader, work: str, chapter: str) -> Chapter:
    """Goes back to the site's title."""
    return _chapter(editing.rename(context, work, chapter, ""))


@router.put("/move")
def move_chapter(context: Reader, work: str, chapter: str, body: Destination) -> Chapter:
    return _chapter(editing.move(context, work, [chapter], "0" if body.after is None else body.after))


@router.delete("/move")
def reset_chapter_move(context: Reader, work: str, chapter: str) -> Chapter:
    """Goes back to where the site has it."""
    return _chapter(editing.move_back(context, work, [chapter]))
