"""Ways in from outside the app: the bookmarklet, the manifest, and passwords for other software."""

import json
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from serialist.library.auth import sessions
from serialist.library.auth.passwords import NO_PASSWORD
from serialist.library.context import Context
from serialist.model.errors import InputError, NotLoggedInError
from serialist.web.middleware.access import Reader, services_of, session_subject
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render, static_prefix

router = APIRouter()

# The page goes by message, since a site's own policy may forbid posting a form to us. Only our window gets it.
_BOOKMARKLET = """(() => {
const home = %s, note = String(getSelection()).slice(0, 1000);
const query = new URLSearchParams({url: location.href, title: document.title, note});
const popup = open(home + "/capture?" + query, "_blank", "width=460,height=720");
if (!popup) location.href = home + "/capture?" + query;
addEventListener("message", (event) => {
if (event.source === popup && event.origin === home && event.data === "serialist:page")
popup.postMessage({html: "<!doctype html>" + document.documentElement.outerHTML}, home);
});
})()"""


def _subject(request: Request) -> str | None:
    """Whose app passwords this request may manage, or None. It takes a log-in with the real password, if one is set."""
    accounts, subject = services_of(request).accounts, session_subject(request)
    if not accounts.needs_login():
        return NO_PASSWORD
    return subject if subject is not None and accounts.for_subject(subject) else None


def _manager(request: Request) -> str:
    if subject := _subject(request):
        return subject
    raise NotLoggedInError("Log in with your own password to manage app passwords.")


def _connect(request: Request, context: Context, status: int = 200, **values: object) -> Response:
    root, subject = str(request.base_url).rstrip("/"), _subject(request)
    return render(
        request,
        "connect.html",
        status,
        root=root,
        bookmarklet="javascript:" + quote((_BOOKMARKLET % json.dumps(root)).replace("\n", " "), safe="(){};,:=/"),
        passwords=sessions.app_passwords(context, subject) if subject else [],
        needs_login=services_of(request).accounts.needs_login(),
        **{"made": None} | values,
    )


@router.get("/connect")
def connect_page(request: Request, context: Reader) -> Response:
    return _connect(request, context)


@router.post("/connect/passwords")
def make_password(request: Request, context: Reader, name: Text = "") -> Response:
    try:
        return _connect(request, context, made=sessions.make_app_password(context, _manager(request), name))
    except InputError as error:
        return _connect(request, context, 400, error=str(error))


@router.post("/connect/passwords/{password_id}/revoke")
def revoke_password(request: Request, context: Reader, password_id: str) -> Response:
    sessions.revoke_app_password(context, _manager(request), password_id)
    return redirect("/connect", "That password no longer works.")


@router.get("/more")
def more_page(request: Request, context: Reader) -> Response:
    return render(request, "more.html", needs_login=services_of(request).accounts.needs_login())


@router.get("/manifest.webmanifest")
def manifest() -> Response:
    """The web app manifest. Browsers ask without cookies, so it needs no log-in and says nothing of the library."""
    icons = [
        {
            "src": f"{static_prefix()}/icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    document = {
        "name": "Serialist",
        "short_name": "Serialist",
        "id": "/",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#faf8f3",
        "theme_color": "#faf8f3",
        "icons": icons,
        "share_target": {
            "action": "/capture",
            "method": "GET",
            "enctype": "application/x-www-form-urlencoded",
            "params": {"title": "title", "text": "text", "url": "url"},
        },
    }
    return JSONResponse(document, media_type="application/manifest+json")
