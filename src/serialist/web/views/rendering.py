"""Templates, and the answers that are made from them."""

import hashlib
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from markupsafe import Markup

from serialist.library.reading import drafts
from serialist.model.ids import new_id
from serialist.web.middleware import csrf, identity
from serialist.web.views import wording

STATIC = Path(__file__).parents[1] / "static"
_FLASH = "serialist_flash"
_HIDDEN = Markup('<input type="hidden" name="{}" value="{}">')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def static_prefix() -> str:
    """An address that changes with the files, so that browsers may keep them for ever."""
    digest = hashlib.sha256()
    for path in sorted(STATIC.glob("*.*")):
        digest.update(path.read_bytes())
    return f"/static/{digest.hexdigest()[:10]}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("serialist.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(wording.FILTERS)
    templates.globals["static"] = static_prefix()
    return templates


def render(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    token = csrf.token_for(request)
    # A part that refreshes itself must leave the message for the page that the reader will see.
    flash = "" if "x-refresh" in request.headers else unquote(request.cookies.get(_FLASH, ""))
    while "x-refresh" not in request.headers and (waiting := getattr(request.state, "warnings", None)):
        flash = f"{flash} {waiting.pop(0)}".lstrip()
    reader, mark = identity.reader_of(request), identity.mark(request)
    fields = _HIDDEN.format("csrf", token) + _HIDDEN.format("once", new_id())
    fields += _HIDDEN.format("reader", mark) if mark else ""
    came_from = urlsplit(request.headers.get("referer", "/"))
    common = {
        "request": request,
        "csrf_field": fields,
        "csrf_token": token,
        "is_admitted": hasattr(request.state, "began"),
        "is_copy": request.headers.get("x-refresh") == "copy",
        "drawn_at": getattr(request.state, "began", 0),
        "address": own_path(f"{came_from.path}?{came_from.query}".rstrip("?")) if request.method == "POST" else "",
        "reader_mark": mark,
        "is_shared": reader is not None and reader.shared,
        "unsent_note": lambda: drafts.kept(reader, request.url.path) if reader else "",
        "flash": flash,
        "error": None,
    }
    page = _templates().get_template(template).render(common | values)
    response = HTMLResponse(page.encode(errors="replace"), status)
    csrf.remember_token(request, response, token)
    identity.remember(request, response)
    if flash:
        drop_message(response)
    return response


def render_xml(request: Request, template: str, media_type: str, **values: object) -> Response:
    document = _templates().get_template(template).render(values, root=str(request.base_url).rstrip("/"))
    return Response(_NOT_IN_XML.sub("", document), media_type=media_type)


def redirect(path: str, message: str = "") -> RedirectResponse:
    """Ends an action that worked. The next page shows the message once."""
    response = RedirectResponse(path, 303)
    if message:
        response.set_cookie(_FLASH, quote(message[:300], safe=""), 60, httponly=True, samesite="lax")
    return response


def drop_message(response: Response) -> None:
    response.delete_cookie(_FLASH)


def own_path(text: str) -> str:
    """A return address that a form gave, unless it leads to another site."""
    return text if re.fullmatch(r"/(?!/)[^\\\x00-\x20]*", text) else "/"
