"""Refuses forged forms: a form must repeat a cookie that other sites can't read."""

import re
import secrets

from fastapi import HTTPException, Request, Response

from serialist.web.middleware.guard import SAFE_METHODS

COOKIE = "serialist_csrf"
_SHAPE = re.compile(r"[\w-]{43}", re.ASCII)
_YEAR = 365 * 24 * 3600


def set_cookie(request: Request, response: Response, name: str, value: str, max_age: int) -> None:
    response.set_cookie(name, value, max_age, httponly=True, samesite="lax", secure=request.url.scheme == "https")


def token_for(request: Request) -> str:
    known = request.cookies.get(COOKIE, "")
    return known if _SHAPE.fullmatch(known) else secrets.token_urlsafe(32)


def remember_token(request: Request, response: Response, token: str) -> None:
    if request.cookies.get(COOKIE) != token:
        set_cookie(request, response, COOKIE, token, _YEAR)


async def require_token(request: Request) -> None:
    if request.method in SAFE_METHODS:
        return
    # Kept so that an error page can give the reader back what they typed.
    request.state.form = await request.form()
    sent = request.state.form.get("csrf")
    if not isinstance(sent, str) or not secrets.compare_digest(sent.encode(), token_for(request).encode()):
        raise HTTPException(403, "This form has expired, or cookies are off. Go back, reload the page and try again.")
