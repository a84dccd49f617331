"""Logging in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from serialist.library.auth import sessions
from serialist.library.reading import drafts
from serialist.model.errors import OverLimitError
from serialist.web.middleware import identity
from serialist.web.middleware.access import SESSION_COOKIE, Library, Reader, services_of, verify
from serialist.web.middleware.csrf import set_cookie
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import drop_message, own_path, redirect, render

router = APIRouter()


def _form(request: Request, onward: str, name: str = "", error: str | None = None, status: int = 200) -> Response:
    asks_name = services_of(request).accounts.is_shared
    return render(request, "login.html", status, next=own_path(onward), name=name, error=error, asks_name=asks_name)


@router.get("/login")
def login_page(request: Request, onward: Annotated[str, Query(alias="next")] = "/") -> Response:
    return _form(request, onward) if services_of(request).accounts.needs_login() else redirect(own_path(onward))


@router.post("/login")
def log_in(
    request: Request,
    library: Library,
    name: Text = "",
    password: Text = "",
    onward: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    try:
        subject = verify(request, name.strip(), password)
    except OverLimitError as refusal:
        refused = _form(request, onward, name, str(refusal), 429)
        refused.headers["Retry-After"] = str(refusal.retry_after)
        return refused
    reader = subject and services_of(request).accounts.for_subject(subject)
    if not (subject and reader):
        return _form(request, onward, name, f"That {'name or ' if name else ''}password isn't right.", 401)
    response = redirect(own_path(onward))
    identity.welcome(request, response, reader)
    drop_message(response)
    set_cookie(request, response, SESSION_COOKIE, sessions.start_session(library, subject), sessions.SESSION_SECONDS)
    return response


@router.post("/logout")
def log_out(request: Request, library: Library) -> Response:
    sessions.end_session(library, request.cookies.get(SESSION_COOKIE, ""))
    response = redirect("/login")
    response.delete_cookie(SESSION_COOKIE)
    identity.forget(request, response)
    drop_message(response)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


@router.post("/drafts")
def keep_draft(context: Reader, page: Text = "", text: Text = "") -> Response:
    """Stores an unsent note at log-out. Its page takes it back later, and then sends no text, which deletes it."""
    drafts.keep(context, page, text)
    return Response(status_code=204)
