"""What a download asks of the reader: whether they are of age, and which of several works they want."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from serialist.library.background import job_actions
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import own_path, redirect, render

router = APIRouter(prefix="/jobs/{job_id}")


@router.post("/of-age")
def of_age(context: Reader, jobs: Background, job_id: str, back: Text = "/") -> Response:
    job_actions.confirm_age(context, jobs, job_id)
    return redirect(own_path(back))


@router.get("/works")
def offer(request: Request, context: Reader, jobs: Background, job_id: str) -> Response:
    return render(request, "choose.html", job=job_actions.find(context, jobs, job_id))


@router.post("/works")
def take(context: Reader, jobs: Background, job_id: str, place: Annotated[list[int] | None, Form()] = None) -> Response:
    job_actions.take_works(context, jobs, job_id, place or [])
    return redirect("/")
