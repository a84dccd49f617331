"""Where the bookmarklet and the share sheet land. Opening the page changes nothing."""

import re
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from serialist.library.captures import recording
from serialist.library.works.hand_over import hand_over
from serialist.model.errors import InputError, SerialistError
from serialist.model.urls import host_of, typed_url
from serialist.web.failures import status_of
from serialist.web.middleware.access import Background, Reader, services_of
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render
from serialist.web.views.wording import segment

router = APIRouter()
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


@router.get("/capture")
def capture_page(
    request: Request, context: Reader, url: str = "", title: str = "", text: str = "", note: str = ""
) -> Response:
    # Android's share sheet puts the address in the text, often after the title.
    if not url and (found := _ADDRESS.search(text)):
        url, title = found[0], title or text[: found.start()].strip(" \n-:")
    return render(request, "capture.html", url=url, title=title, note=note)


@router.post("/capture")
def capture(
    request: Request,
    context: Reader,
    jobs: Background,
    url: Text = "",
    title: Text = "",
    note: Text = "",
    action: Annotated[Literal["record", "add", "archive"], Form()] = "record",
    page: Annotated[UploadFile | None, File()] = None,
) -> Response:
    try:
        address = typed_url(url)
        if action == "archive":
            if not (page and page.size):
                raise InputError("The page didn't arrive. Press the bookmarklet on it again.")
            if refusal := hand_over(context, address, page.file.read().decode(errors="replace")).error:
                raise InputError(refusal)
        recorded = recording.capture(context, url, title, note=note)
    except SerialistError as error:
        return render(request, "capture.html", status_of(error), url=url, title=title, note=note, error=str(error))
    if action == "add":
        jobs.add(context, address)
        return redirect("/")
    services_of(request).presence.touch(context, has_news=True)
    onward = f"/works/{recorded.work}" if recorded.work else f"/captures/{segment(host_of(address))}"
    return redirect(onward, "The chapter is stored." if action == "archive" else "Recorded.")
