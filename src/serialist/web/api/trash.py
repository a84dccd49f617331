"""The works that were removed in the last 30 days."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from serialist.library.works import trash
from serialist.model.errors import NotFoundError
from serialist.web.api.library import Work, get_work
from serialist.web.api.shapes import Page, Window, moment
from serialist.web.middleware.access import Reader

router = APIRouter(prefix="/trash", tags=["trash"])


class RemovedWork(BaseModel):
    work: str
    title: str
    kept_until: datetime


@router.get("")
def list_trash(context: Reader, window: Window) -> Page[RemovedWork]:
    """Lists the works in the trash, the latest first."""
    found = trash.contents(context)[window.span]
    return window.page([RemovedWork(work=e.work.id, title=e.work.title, kept_until=moment(e.until)) for e in found])


@router.post("/{work}/restore")
def restore_work(context: Reader, work: str) -> Work:
    return get_work(context, trash.restore(context, [work])[0].id)


@router.delete("/{work}", status_code=204)
def delete_work(context: Reader, work: str) -> None:
    """Deletes a work in the trash for ever, with its chapters, captures and notes, on all synced devices."""
    if not trash.empty(context, [work]):
        raise NotFoundError("No work in the trash has that id.")
