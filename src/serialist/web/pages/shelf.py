"""The library's front page, adding a work, and the queue."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.library.reading import overview, places, shelf
from serialist.library.works import doubts, following
from serialist.model.errors import SerialistError
from serialist.model.jobs import Job
from serialist.model.urls import host_of
from serialist.model.works import ShelfEntry
from serialist.web.failures import headers_of, status_of
from serialist.web.middleware.access import Background, Reader, services_of
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()
View = Literal["recent", "unread", "title"]
Back = Annotated[str, Form()]
WORKS_A_PAGE = 40
CARDS = 3
_SHOWN_SECONDS = {"done": 60, "cancelled": 20, "failed": 300}


def _downloads(context: Context, jobs: Jobs) -> list[Job]:
    """The latest download of each address, while it runs and for a little after."""
    latest = {job.url: job for job in reversed(jobs.recent(context)) if job.kind == "add"}
    now = context.now()
    return [job for job in latest.values() if job.is_active or now - (job.ended or 0) < _SHOWN_SECONDS[job.state]]


def being_read(entries: list[ShelfEntry]) -> list[ShelfEntry]:
    begun = (entry for entry in entries if entry.position)
    return sorted(begun, key=lambda entry: -entry.position.at if entry.position else 0)


def _library(
    request: Request, context: Context, jobs: Jobs, view: View, page: int, status: int = 200, **values: object
) -> Response:
    # Jobs first: the shelf must not be older than the stage that the page reports for them.
    downloads = _downloads(context, jobs)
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
        continuing=being_read(entries)[:CARDS] if pages.number == 1 else [],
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
def add(request: Request, context: Reader, jobs: Background, url: Annotated[str, Form()] = "") -> Response:
    try:
        jobs.add(context, url)
    except SerialistError as error:
        refused = _library(request, context, jobs, "recent", 1, status_of(error), error=str(error), typed=url)
        refused.headers.update(headers_of(error))
        return refused
    return redirect("/")


@router.get("/jobs")
def downloads(request: Request, context: Reader, jobs: Background) -> Response:
    return render(request, "jobs.html", jobs=_downloads(context, jobs))


@router.post("/jobs/{job_id}/cancel")
def cancel(context: Reader, jobs: Background, job_id: str, back: Back = "/") -> Response:
    jobs.cancel(context, job_id)
    job = next((job for job in jobs.recent(context) if job.id == job_id), None)
    # Otherwise the follower would take up again the very download that the reader stopped.
    if job and job.kind == "add" and job.work and shelf.entry(context, job.work).work.added_at >= job.created:
        following.unfollow(context, [job.work])
    return redirect(own_path(back))


@router.post("/jobs/{job_id}/try-now")
def try_now(context: Reader, jobs: Background, job_id: str, back: Back = "/") -> Response:
    """Wakes a job that waits for its site, or starts again one that gave up."""
    job = next((job for job in jobs.recent(context) if job.id == job_id), None)
    if job:
        jobs.try_now(context, job.notice.host if job.notice else host_of(job.url))
        if job.kind == "check" and job.work:
            jobs.check(context, job.work)
        else:
            jobs.add(context, job.url)
    return redirect(own_path(back))


@router.get("/queue")
def queue(request: Request, context: Reader) -> Response:
    entries = {entry.work.id: entry for entry in shelf.shelf(context)}
    queued = [entries[work.id] for work in places.queue(context) if work.id in entries]
    return render(request, "queue.html", entries=queued)


@router.post("/queue/{work}")
def reorder(
    context: Reader,
    work: str,
    index: Annotated[int | None, Form(ge=0, le=1_000_000)] = None,
    remove: Annotated[bool, Form()] = False,
    back: Back = "/queue",
) -> Response:
    if remove:
        places.dequeue(context, work)
    else:
        places.enqueue(context, work, index)
    return redirect(own_path(back))
