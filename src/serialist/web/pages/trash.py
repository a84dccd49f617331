"""The trash."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from serialist.library.works import trash
from serialist.model.text import counted
from serialist.web.middleware.access import Reader
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix="/trash")


@router.get("")
def trash_page(request: Request, context: Reader) -> Response:
    found, is_synced = trash.contents(context), trash.is_synced(context)
    return render(request, "trash.html", removed=found, days=trash.KEPT_DAYS, is_synced=is_synced, now=context.now())


@router.post("/restore")
def restore(context: Reader, work: Text) -> Response:
    [found] = trash.restore(context, [work])
    return redirect(f"/works/{found.id}", f"Restored {found.title}.")


@router.post("/empty")
def empty(context: Reader, work: Annotated[list[str], Form()]) -> Response:
    """Deletes for ever the works that the page showed, and none that came into the trash since."""
    return redirect("/trash", f"Deleted {counted(len(trash.empty(context, work)), 'work')}.")
