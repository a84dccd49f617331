"""Answers a form that is sent twice with its first answer, and does nothing more.

Each page's forms carry a random field `once`, so the same body comes again only by a second tap, a reload or a retry.
Only each sender's latest form is remembered.
"""

import asyncio
import hashlib
import time
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from serialist.web.middleware import csrf
from serialist.web.middleware.access import SESSION_COOKIE

_LONGEST_BODY = 1 << 20
_KEPT_SECONDS = 600
_MOST_KEPT = 200
_ALWAYS_DONE = ("/login", "/logout", "/check", "/try-now", "/sync")


@dataclass(slots=True)
class _Answer:
    form: bytes
    at: float = field(default_factory=time.monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    messages: list[Message] = field(default_factory=list)


class OnlyOnce:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers: dict[tuple[str, ...], _Answer] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope.get("method") == "POST" else Headers()
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _LONGEST_BODY or scope["path"].endswith(_ALWAYS_DONE):
            return await self._app(scope, receive, send)
        parts = [await receive()]
        while parts[-1].get("more_body"):
            parts.append(await receive())
        body = b"".join(part.get("body", b"") for part in parts)

        async def replay() -> Message:
            return parts.pop(0) if parts else await receive()

        if b"&once=" not in b"&" + body and b'name="once"' not in body:
            return await self._app(scope, replay, send)
        answer = self._answer_to(scope["path"], headers, body)
        async with answer.lock:
            if not (messages := answer.messages):
                messages = await self._ask(scope, replay)
                answer.messages = messages if messages[0]["status"] < 400 else []
        for message in messages:
            await send(dict(message))
        return None

    async def _ask(self, scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, keep)
        return messages

    def _answer_to(self, path: str, headers: Headers, body: bytes) -> _Answer:
        boundary = headers.get("content-type", "").partition("boundary=")[2].encode()
        form = hashlib.sha256(path.encode() + (body.replace(boundary, b"") if boundary else body)).digest()
        cookies = cookie_parser(headers.get("cookie", ""))
        sender = cookies.get(SESSION_COOKIE, ""), cookies.get(csrf.COOKIE, ""), headers.get("authorization", "")
        answer = self._answers.pop(sender, None)
        if answer is None or answer.form != form or answer.at < time.monotonic() - _KEPT_SECONDS:
            answer = _Answer(form)
        self._answers[sender] = answer
        if len(self._answers) > _MOST_KEPT:
            del self._answers[next(iter(self._answers))]
        return answer
