"""The checks that every request passes before any handler, and the headers that every answer carries."""

import ipaddress
from collections.abc import Collection, Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from serialist.model.urls import host_of

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
DEFAULT_BODY_LIMIT = 1 << 20
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # "no-referrer" would make browsers send "Origin: null" with our own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Back shows a stored page without asking, even after Log out.
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost" or host.lower().endswith(".localhost")


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str], body_limits: Mapping[str, int]) -> None:
        self._app = app
        self._names = {name.lower() for name in names}
        self._body_limits = body_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        limit = next(
            (size for prefix, size in self._body_limits.items() if scope["path"].startswith(prefix)), DEFAULT_BODY_LIMIT
        )
        too_large = f"That is more than the {limit >> 20} MB that this address takes."
        received, has_answered = 0, False

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                answer = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    answer.setdefault(name, value)
                # A picture that the browser keeps is for this log-in alone.
                if answer["Cache-Control"].startswith("private"):
                    answer.add_vary_header("Cookie, Authorization")
            await send(message)

        headers = Headers(scope=scope)
        refusal = self._refusal(scope["method"], headers)
        length = headers.get("content-length", "")
        if refusal is None and length.isdecimal() and int(length) > limit:
            refusal = PlainTextResponse(too_large, 413)
        try:
            await (refusal or self._app)(scope, receive_within_limit, send_with_headers)
        except Exception:
            if not has_answered:  # The error page failed too.
                await PlainTextResponse("This is a fault in Serialist.", 500)(scope, receive, send_with_headers)
            raise

    def _refusal(self, method: str, headers: Headers) -> PlainTextResponse | None:
        authority = headers.get("host", "").lower()
        host = host_of(f"//{authority}").removesuffix(".")
        # A hostile site can point its own name at this machine, but can't make its pages come from a bare address.
        if not (is_loopback(host) or is_address(host) or host in self._names):
            return PlainTextResponse("Serialist doesn't answer to this name. Add it to the allowed_hosts setting.", 400)
        if method in SAFE_METHODS:
            return None
        origin = headers.get("origin", "").lower()
        is_foreign = origin and origin not in (f"http://{authority}", f"https://{authority}")
        if is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return PlainTextResponse("Another site sent this request, so Serialist refused it.", 403)
        return None
