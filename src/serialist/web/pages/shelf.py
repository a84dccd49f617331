"""The library's front page, adding a work, and the queue."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from serialist.library.background import job_actions
from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.library.reading import overview, places, shelf
from serialist.library.works import doubts
from serialist.model.errors import SerialistError
from serialist.web.failures import headers_of, status_of
from serialist.web.middleware.access import Background, Reader, services_of
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.parameters import Flag, Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()
View = Literal["recent", "unread", "title"]
WORKS_A_PAGE = 40
CARDS = 3


def _library(
    request: Request, context: Context, jobs: Jobs, view: View, page: int, status: int = 200, **values: object
) -> Response:
    # Jobs first: the shelf must not be older than the stage that the page reports for them.
    downloads = job_actions.downloads(context, jobs)
    total = overview.shelf_size(context)
    if view == "recent":
        pages = paging(request, page, total, WORKS_A_PAGE, "/")
        shown, entries = overview.front_page(context, pages.offset, pages.size)
    else:
        listed = entries = shelf.shelf(context)
        if view == "unread":
            listed = sorted((entry for entry in entries if entry.unread), key=lambda entry: -entry.work.changed_at)
        pages = paging(request, page, len(listed), WORKS_A_PAGE, "/")
        shown = listed[pages.span]
    return render(
        request,
        "library.html",
        status,
        total=total,
        continuing=shelf.being_read(entries)[:CARDS] if pages.number == 1 else [],
        entries=shown,
        doubts=doubts.by_row(context, (entry.work for entry in shown)),
        paging=pages,
        view=view,
        jobs=downloads,
        **{"typed": ""} | values,
    )


@router.get("/")
def library(
    request: Request, context: Reader, jobs: Background, view: View = "recent", page: PageNumber = 1
) -> Response:
    services_of(request).presence.touch(context)
    return _library(request, context, jobs, view, page)


@router.post("/works")
def add(request: Request, context: Reader, jobs: Background, url: Text = "") -> Response:
    try:
        jobs.add(context, url)
    except SerialistError as error:
        refused = _library(request, context, jobs, "recent", 1, status_of(error), error=str(error), typed=url)
        refused.headers.update(headers_of(error))
        return refused
    return redirect("/")


@router.get("/jobs")
def downloads(request: Request, context: Reader, jobs: Background) -> Response:
    return render(request, "jobs.html", jobs=job_actions.downloads(context, jobs))


@router.post("/jobs/{job_id}/cancel")
def cancel(context: Reader, jobs: Background, job_id: str, back: Text = "/") -> Response:
    job_actions.cancel(context, jobs, job_id)
    return redirect(own_path(back))


@router.post("/jobs/{job_id}/try-now")
def try_now(context: Reader, jobs: Background, job_id: str, back: Text = "/") -> Response:
    job_actions.try_now(context, jobs, job_id)
    return redirect(own_path(back))


@router.get("/queue")
def queue(request: Request, context: Reader) -> Response:
    return render(request, "queue.html", entries=shelf.queued(context))


@router.post("/queue/{work}")
def reorder(
    context: Reader,
    work: str,
    index: Annotated[int | None, Form(ge=0, le=1_000_000)] = None,
    remove: Flag = False,
    back: Text = "/queue",
) -> Response:
    if remove:
        places.dequeue(context, work)
    else:
        places.enqueue(context, work, index)
    return redirect(own_path(back))
