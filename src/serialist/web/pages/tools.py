"""What is seldom done to a work: looking for edits, giving cookies, moving, merging, splitting and mailing."""

from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from serialist.library.captures import merging
from serialist.library.export import mailing
from serialist.library.network import given_cookies
from serialist.library.reading import shelf
from serialist.library.works import following
from serialist.model.errors import InputError
from serialist.model.exports import ExportOptions
from serialist.model.text import counted
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.parameters import Flag, PathWork, Text
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix="/works/{work}")
_MOST_LISTED = 500


@router.get("/tools")
def tools_page(request: Request, context: Reader, found: PathWork) -> Response:
    captured = shelf.only_captured(context, found)
    return render(
        request,
        "work/tools.html",
        work=found,
        others=[each for each in shelf.titles(context) if each.id != found.id],
        captured=captured[-_MOST_LISTED:],
        is_regrouped=merging.is_regrouped(context, found),
        has_cookies=given_cookies.are_given(context, found.host),
    )


@router.post("/recheck")
def recheck(
    context: Reader,
    jobs: Background,
    found: PathWork,
    kind: Annotated[Literal["recheck", "same_work"], Form()] = "recheck",
) -> Response:
    jobs.check(context, found.id, kind)
    return redirect(f"/works/{found.id}")


@router.post("/cookies")
def give_cookies(
    context: Reader,
    jobs: Background,
    found: PathWork,
    file: Annotated[UploadFile | None, File()] = None,
    pasted: Text = "",
    forget: Flag = False,
) -> Response:
    if forget:
        given_cookies.forget(context, found.host)
        return redirect(f"/works/{found.id}/tools", f"The cookies for {found.host} are deleted.")
    count = given_cookies.give(context, found.host, (file and file.file.read()) or pasted.encode(errors="replace"))
    jobs.check(context, found.id)
    return redirect(f"/works/{found.id}", f"Kept {counted(count, 'cookie')} for {found.host}.")


@router.post("/move")
def move(context: Reader, jobs: Background, found: PathWork, url: Text = "") -> Response:
    moved = following.move(context, found.id, url)
    jobs.check(context, moved.id)
    return redirect(f"/works/{moved.id}", f"It is now looked for at {moved.host}.")


@router.post("/merge")
def merge(context: Reader, found: PathWork, other: Text) -> Response:
    result = merging.merge(context, [found.id, other])
    return redirect(f"/works/{result.work}", " ".join((f"Merged into {result.title}.", *result.warnings)))


@router.post("/split")
def split(
    context: Reader, found: PathWork, title: Text = "", page: Annotated[list[str] | None, Form()] = None
) -> Response:
    made = merging.split(context, found.id, page or [], title)
    return redirect(f"/works/{made.id}", f"Moved {counted(len(page or []), 'page')} into {made.title}.")


@router.post("/unmerge")
def unmerge(context: Reader, found: PathWork) -> Response:
    titles = ", ".join(each.title for each in merging.unmerge(context, found.id))
    return redirect("/", f"The pages are now in {titles or 'no work'}.")


@router.post("/send")
def send(context: Reader, found: PathWork, unread: Flag = False) -> Response:
    [done] = mailing.send(context, [found.id], ExportOptions(unread=unread))
    sent = f"Sent {counted(len(done.sent), 'message')} to {context.settings.send_to}."
    if done.error:
        raise InputError(f"{sent} {done.error}" if done.sent else done.error)
    gaps = f" It has {counted(len(done.missing), 'gap')}." if done.missing else ""
    return redirect(f"/works/{found.id}", sent + gaps)
