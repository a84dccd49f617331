"""What a failure looks like: a page for people, and JSON for programs."""

from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from serialist.model.errors import (
    FencedError,
    InputError,
    NotFoundError,
    NotLoggedInError,
    OverLimitError,
    ReadOnlyTokenError,
    SerialistError,
    StorageError,
)
from serialist.web.middleware import identity
from serialist.web.middleware.access import services_of
from serialist.web.views.rendering import redirect, render

_FOR_PROGRAMS = ("/api/", "/opds", "/feed.atom", "/mailbox/", "/openapi.json", "/metrics", "/healthz")
_FOR_KOREADER = ("/users/", "/syncs/")
_STATUSES: tuple[tuple[type[SerialistError], int], ...] = (
    (NotLoggedInError, 401),
    (ReadOnlyTokenError, 403),
    (NotFoundError, 404),
    (OverLimitError, 429),
    (InputError, 400),
    (FencedError, 503),
    (StorageError, 503),
)
_HEADINGS = {404: "Not here", 429: "Not just now", 500: "Something went wrong", 503: "Not just now"}
_FORM_PAGES = ("/devices", "/connect", "/trash", "/sites", "/captures", "/queue")
_TYPED_FIELDS = ("text", "note", "url")


def status_of(error: SerialistError) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 409)


def headers_of(error: SerialistError) -> dict[str, str]:
    if isinstance(error, OverLimitError):
        return {"Retry-After": str(error.retry_after)}
    return {"Retry-After": "5"} if status_of(error) == 503 else {}


def _answer(request: Request, status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    response: Response
    is_for_program = request.url.path.startswith(_FOR_PROGRAMS) or "authorization" in request.headers
    if request.url.path.startswith(_FOR_KOREADER):
        # 2000 is its server's code for any other error.
        response = JSONResponse({"code": 2000, "message": message.encode(errors="replace").decode()}, status)
    elif is_for_program and not identity.has_logged_out(request):
        response = JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
        if status == 401:
            response.headers["WWW-Authenticate"] = 'Basic realm="Serialist", charset="UTF-8"'
    elif status == 401 and request.method == "GET":
        return redirect("/login?" + urlencode({"next": f"{request.url.path}?{request.url.query}".rstrip("?")}))
    else:
        form = getattr(request.state, "form", {}) if identity.is_own_form(request) else {}
        typed = [form[name] for name in _TYPED_FIELDS if form.get(name)]
        heading = _HEADINGS.get(status, "That didn't work")
        response = render(request, "error.html", status, heading=heading, error=message, typed=typed)
    response.headers.update(headers or {})
    return response


def install(app: FastAPI) -> None:
    @app.exception_handler(SerialistError)
    async def expected(request: Request, error: SerialistError) -> Response:
        # A storage error names the database's host, which is no business of a shared server's users.
        is_private = isinstance(error, StorageError) and services_of(request).accounts.is_shared
        message = "The library can't be reached just now. Try again shortly." if is_private else str(error)
        return _answer(request, status_of(error), message, headers_of(error))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        path = request.url.path
        if error.status_code == 405 and request.method == "GET" and not path.startswith(_FOR_PROGRAMS + _FOR_KOREADER):
            # The address of a form's answer, which the browser has come back to.
            return redirect(next((each for each in _FORM_PAGES if path.startswith(each)), "/"))
        is_bare = error.detail == HTTPStatus.NOT_FOUND.phrase
        message = "There is nothing at this address." if is_bare else error.detail
        return _answer(request, error.status_code, message, dict(error.headers or {}))

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}." for fault in error.errors())
        return _answer(request, 422, " ".join(faults))

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return _answer(request, 500, "This is a fault in Serialist. The server's log has the details.")
