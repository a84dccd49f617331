"""The library's front page, adding a work, and the queue."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from serialist.library.background import job_actions
from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.library.reading import overview, places, shelf
from serialist.library.reading.library_page import Filter, Order, Show, library_page
from serialist.library.sync import exchange
from serialist.model.errors import SerialistError
from serialist.model.facts import Status
from serialist.web.failures import headers_of, status_of
from serialist.web.middleware.access import Background, Reader, services_of
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.parameters import Flag, Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter()
WORKS_A_PAGE = 40
View = Literal["recent", "new", "unread", "title"]
_TABS: dict[View, Filter] = {
    "recent": Filter(),
    "new": Filter("new"),
    "unread": Filter("unread", "title"),
    "title": Filter(order="title"),
}


def _activity(context: Context, jobs: Jobs) -> dict[str, object]:
    return {
        "activity": job_actions.activity(context, jobs),
        "stamps": overview.stamps(context),
        "sync": exchange.status(context),
    }


def _library(
    request: Request, context: Context, jobs: Jobs, wanted: Filter, page: int, status: int = 200, **values: object
) -> Response:
    # This first: the shelf must not be older than the stage that the page reports.
    activity = _activity(context, jobs)
    found = library_page(context, wanted, page, WORKS_A_PAGE)
    view = next((name for name, each in _TABS.items() if each == wanted), None)
    return render(
        request,
        "library.html",
        status,
        library=found,
        unsorted=found.unsorted,
        paging=paging(request, page, found.matching, WORKS_A_PAGE, "/"),
        wanted=wanted,
        tab=view and ("" if view == "recent" else f"view={view}"),
        **{"typed": ""} | activity | values,
    )


@router.get("/")
def library(
    request: Request,
    context: Reader,
    jobs: Background,
    view: View | None = None,
    show: Show = "all",
    sort: Order = "recent",
    shelf: str = "",
    tag: str = "",
    status: Status | Literal[""] = "",
    page: PageNumber = 1,
) -> Response:
    if "x-refresh" not in request.headers:
        services_of(request).presence.touch(context)
    return _library(request, context, jobs, _TABS[view] if view else Filter(show, sort, shelf, tag, status), page)


@router.post("/check")
def check_all(context: Reader, jobs: Background) -> Response:
    followed = [work for work in shelf.titles(context) if work.following]
    jobs.check_all(context, followed)
    return redirect("/", "" if followed else "No work is followed, so there is nothing to check.")


@router.post("/works")
def add(request: Request, context: Reader, jobs: Background, url: Text = "") -> Response:
    try:
        jobs.add(context, url)
    except SerialistError as error:
        refused = _library(request, context, jobs, Filter(), 1, status_of(error), error=str(error), typed=url)
        refused.headers.update(headers_of(error))
        return refused
    return redirect("/")


@router.get("/jobs")
def downloads(request: Request, context: Reader, jobs: Background) -> Response:
    return render(request, "jobs.html", 200, **_activity(context, jobs))


@router.post("/jobs/{job_id}/cancel")
def cancel(context: Reader, jobs: Background, job_id: str, back: Text = "/") -> Response:
    job_actions.cancel(context, jobs, job_id)
    return redirect(own_path(back))


@router.post("/jobs/{job_id}/try-now")
def try_now(context: Reader, jobs: Background, job_id: str, back: Text = "/") -> Response:
    job_actions.try_now(context, jobs, job_id)
    return redirect(own_path(back))


@router.post("/jobs/{job_id}/whole-story")
def take_as_whole_story(context: Reader, jobs: Background, job_id: str) -> Response:
    job_actions.take_as_whole_story(context, jobs, job_id)
    return redirect("/")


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
