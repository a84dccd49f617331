"""Marks each page with its user, so that one left open, or come back to, shows and does nothing for the next."""

from fastapi import HTTPException, Request, Response

from serialist.library.auth.sessions import SESSION_SECONDS
from serialist.library.context import Context
from serialist.model.ids import id_from

_COOKIE = "serialist_reader"
"""No secret: the pages' script compares it with their own mark."""
_LOGGED_OUT = "nobody"


def _mark_of(context: Context) -> str:
    return id_from("reader", context.actor.project, context.actor.user)


def _sent_mark(request: Request) -> object:
    return getattr(request.state, "form", {}).get("reader")


def recognise(request: Request, context: Context) -> None:
    """Notes who is logged in, and refuses a form from somebody else's page."""
    request.state.reader = context
    if _sent_mark(request) not in (None, _mark_of(context)):
        raise HTTPException(403, "This page was opened by another user. Reload it and try again.")


def reader_of(request: Request) -> Context | None:
    reader: Context | None = getattr(request.state, "reader", None)
    return reader


def mark(request: Request) -> str:
    """The id that marks the logged-in user's pages, or "" when nobody is logged in."""
    reader = reader_of(request)
    return _mark_of(reader) if reader else ""


def is_own_form(request: Request) -> bool:
    return _sent_mark(request) in (None, request.cookies.get(_COOKIE))


def is_nobody(request: Request) -> bool:
    return request.cookies.get(_COOKIE) == _LOGGED_OUT


def has_logged_out(request: Request) -> bool:
    """Whether this is a browser that has logged out. It may still send a password, and no page can make it stop."""
    return is_nobody(request) and "text/html" in request.headers.get("accept", "")


def remember(request: Request, response: Response) -> None:
    if (own := mark(request)) and request.cookies.get(_COOKIE) != own:
        _set(request, response, own)


def welcome(request: Request, response: Response, reader: Context) -> None:
    _set(request, response, _mark_of(reader))


def forget(request: Request, response: Response) -> None:
    _set(request, response, _LOGGED_OUT)


def _set(request: Request, response: Response, value: str) -> None:
    response.set_cookie(_COOKIE, value, SESSION_SECONDS, samesite="lax", secure=request.url.scheme == "https")
