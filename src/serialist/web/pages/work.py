"""One work: its chapters, its site's state, its details and its files."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.library.reading import pictures, places, shelf
from serialist.library.reading.overview import overview, remarks, version_counts
from serialist.library.works import corrections, doubts, following, trash
from serialist.model.errors import InputError
from serialist.model.jobs import Job
from serialist.model.works import Work
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.paging import paging
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix="/works/{work}")
CHAPTERS_A_PAGE = 100
STALE_SECONDS = 15 * 60
"""Opening a followed work checks its site when the last check is older than this."""
_KEPT_A_DAY = {"Cache-Control": "private, max-age=86400"}
_INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def _job_of(context: Context, jobs: Jobs, work: Work) -> Job | None:
    own = [job for job in jobs.recent(context) if job.work == work.id]
    job = next((job for job in own if job.is_active), own[0] if own else None)
    # A failure is old news once a later check, such as the follower's, got through.
    return None if job and job.ended and job.ended < (work.checked_at or 0) <= context.now() else job


@router.get("")
def work_page(
    request: Request,
    context: Reader,
    jobs: Background,
    work: str,
    page: Annotated[int | None, Query(ge=1, le=1_000_000)] = None,
) -> Response:
    entry = shelf.entry(context, work)
    found = entry.work
    job = _job_of(context, jobs, found)
    about, said = overview(context, entry), remarks(context, found)
    pages = paging(request, page or about.place_index // CHAPTERS_A_PAGE + 1, about.listed, CHAPTERS_A_PAGE)
    chapters, _ = shelf.chapter_list(context, found.id, offset=pages.offset, limit=pages.size)
    return render(
        request,
        "work.html",
        entry=entry,
        work=found,
        about=about,
        numbered=list(enumerate(chapters, pages.offset)),
        paging=pages,
        said=said,
        versions=version_counts(context, chapters),
        noted=Counter(note.chapter for note in said.notes),
        is_queued=any(other.id == found.id for other in places.queue(context)),
        job=job,
        doubts=doubts.of_work(context, found),
        is_stale=found.following and not job and abs(context.now() - (found.checked_at or 0)) > STALE_SECONDS,
    )


@router.get("/status")
def status(request: Request, context: Reader, jobs: Background, work: str) -> Response:
    found = shelf.entry(context, work).work
    job = _job_of(context, jobs, found)
    return render(request, "status.html", work=found, job=job, doubts=doubts.of_work(context, found), is_stale=False)


@router.post("/check")
def check(context: Reader, jobs: Background, work: str) -> Response:
    found = shelf.entry(context, work).work
    jobs.check(context, found.id)
    return redirect(f"/works/{found.id}")


@router.post("/doubts/dismiss")
def dismiss_doubts(context: Reader, work: str, code: Annotated[str | None, Form()] = None) -> Response:
    found, _ = doubts.dismiss(context, work, code)
    return redirect(f"/works/{found.id}")


@router.post("/following")
def set_following(context: Reader, work: str, follow: Annotated[bool, Form()]) -> Response:
    found = shelf.entry(context, work).work
    if follow:
        following.follow(context, found.id)
    else:
        following.unfollow(context, [found.id])
    return redirect(f"/works/{found.id}")


@router.get("/edit")
def edit_page(request: Request, context: Reader, work: str) -> Response:
    found = shelf.entry(context, work).work
    return render(request, "edit.html", work=found, title=found.title, author=found.author or "")


@router.post("/edit")
def edit(
    request: Request,
    context: Reader,
    work: str,
    title: Annotated[str, Form()] = "",
    author: Annotated[str, Form()] = "",
    cover: Annotated[UploadFile | None, File()] = None,
    reset_cover: Annotated[bool, Form()] = False,
) -> Response:
    found = shelf.entry(context, work).work
    try:
        # A field that was left as it was keeps following the site.
        corrections.correct(
            context,
            found.id,
            title=None if title == found.title else title,
            author=None if author == (found.author or "") else author,
            cover=b"" if reset_cover else (cover and cover.file.read()) or None,
        )
    except InputError as error:
        return render(request, "edit.html", 400, work=found, title=title, author=author, error=str(error))
    return redirect(f"/works/{found.id}", "Saved.")


@router.post("/remove")
def remove(context: Reader, jobs: Background, work: str) -> Response:
    found = shelf.entry(context, work).work
    if (job := _job_of(context, jobs, found)) and job.is_active:
        jobs.cancel(context, job.id)
    trash.remove(context, [found.id])
    return redirect("/", f"Removed {found.title}. You can restore it from the trash, under More.")


@router.get("/cover")
def cover(context: Reader, work: str) -> Response:
    return Response(pictures.thumbnail(context, work), headers=_KEPT_A_DAY, media_type="image/jpeg")


@router.get("/images/{image_id}")
def image(context: Reader, work: str, image_id: str) -> Response:
    data, media_type = pictures.illustration(context, work, image_id)
    return Response(data, headers=_KEPT_A_DAY | _INERT, media_type=media_type)
