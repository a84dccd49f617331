"""One work: its chapters, its site's state, its details and its files."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from serialist.library.background import job_actions
from serialist.library.export import mailing
from serialist.library.reading import places, shelf
from serialist.library.reading.overview import last_check, overview, remarks, version_counts, words
from serialist.library.works import corrections, doubts, following, shelves
from serialist.model.errors import InputError, NotFoundError
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.paging import paging
from serialist.web.views.parameters import Flag, PathWork, Text
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix="/works/{work}")
CHAPTERS_A_PAGE = 100
STALE_SECONDS = 15 * 60
"""Opening a followed work checks its site when the last check is older than this."""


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
    job = job_actions.job_of(context, jobs, found)
    about, said = overview(context, entry), remarks(context, found)
    pages = paging(request, page or about.place_index // CHAPTERS_A_PAGE + 1, about.listed, CHAPTERS_A_PAGE)
    chapters, _ = shelf.chapter_list(context, found.id, offset=pages.offset, limit=pages.size)
    return render(
        request,
        "work/work.html",
        can_mail=mailing.is_set_up(context),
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
        last_check=last_check(context, found),
        length=words(context, found),
        shelves=shelves.everything(context),
        doubts=doubts.of_work(context, found),
        is_stale=found.following and not job and abs(context.now() - (found.checked_at or 0)) > STALE_SECONDS,
    )


@router.get("/status")
def status(request: Request, context: Reader, jobs: Background, found: PathWork) -> Response:
    job = job_actions.job_of(context, jobs, found)
    doubted, checked = doubts.of_work(context, found), last_check(context, found)
    return render(request, "work/status.html", work=found, job=job, doubts=doubted, last_check=checked, is_stale=False)


@router.get("/go")
def go_to_chapter(context: Reader, found: PathWork, to: str = "") -> Response:
    """By its number in the list, or part of its title."""
    try:
        return redirect(f"/works/{found.id}/chapters/{shelf.open_chapter(context, found.id, to).chapter.id}")
    except NotFoundError as error:
        return redirect(f"/works/{found.id}", str(error))


@router.post("/check")
def check(context: Reader, jobs: Background, found: PathWork) -> Response:
    jobs.check(context, found.id)
    return redirect(f"/works/{found.id}")


@router.post("/doubts/dismiss")
def dismiss_doubts(context: Reader, work: str, code: Annotated[str | None, Form()] = None) -> Response:
    found, _ = doubts.dismiss(context, work, code)
    return redirect(f"/works/{found.id}")


@router.post("/following")
def set_following(context: Reader, found: PathWork, follow: Flag) -> Response:
    if follow:
        following.follow(context, found.id)
    else:
        following.unfollow(context, [found.id])
    return redirect(f"/works/{found.id}")


@router.get("/edit")
def edit_page(request: Request, context: Reader, found: PathWork) -> Response:
    return render(request, "work/edit.html", work=found, title=found.title, author=found.author or "")


@router.post("/edit")
def edit(
    request: Request,
    context: Reader,
    found: PathWork,
    title: Text = "",
    author: Text = "",
    cover: Annotated[UploadFile | None, File()] = None,
    reset_cover: Flag = False,
) -> Response:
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
        return render(request, "work/edit.html", 400, work=found, title=title, author=author, error=str(error))
    return redirect(f"/works/{found.id}", "Saved.")


@router.post("/remove")
def remove(context: Reader, jobs: Background, found: PathWork) -> Response:
    job_actions.remove(context, jobs, [found])
    return redirect("/", f"Removed {found.title}. You can restore it from the trash, under More.")
