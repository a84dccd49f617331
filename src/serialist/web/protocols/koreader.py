"""KOReader's progress-sync protocol, with the routes, statuses and error codes of its own server."""

import json
import math
import re
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from serialist.library.auth import sessions
from serialist.library.context import Context
from serialist.library.reading.koreader import progress
from serialist.web.middleware.access import is_from_another_machine, services_of, with_app_password

router = APIRouter(include_in_schema=False)
_DOCUMENT = re.compile(r"\w{1,200}", re.ASCII)


def _error(status: int, code: int, message: str) -> Response:
    return JSONResponse({"code": code, "message": message}, status)


def _unauthorized() -> Response:
    return _error(401, 2001, "Unauthorized")


def _invalid() -> Response:
    return _error(403, 2003, "Invalid request")


def _no_document() -> Response:
    return _error(403, 2004, "Field 'document' not provided.")


async def _fields(request: Request) -> dict[str, Any]:
    try:
        fields = json.loads(await request.body())
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _sender(request: Request) -> Context | None:
    services = services_of(request)
    name, key = request.headers.get("x-auth-user"), request.headers.get("x-auth-key")
    if not name or not key:
        return None
    if context := with_app_password(request, key):
        return context
    if services.accounts.needs_login() or is_from_another_machine(request):
        return None
    return services.library if sessions.is_registered(services.library, name, key) else None


Fields = Annotated[dict[str, Any], Depends(_fields)]
Sender = Annotated[Context | None, Depends(_sender)]


@router.get("/healthcheck")
def healthcheck() -> Response:
    return JSONResponse({"state": "OK"})


@router.post("/users/create")
def register(request: Request, fields: Fields) -> Response:
    services, name, key = services_of(request), fields.get("username"), fields.get("password")
    if not (isinstance(name, str) and isinstance(key, str) and name and key and name.isprintable()) or ":" in name:
        return _invalid()
    if not with_app_password(request, key):
        if services.accounts.needs_login() or is_from_another_machine(request):
            return _error(402, 2005, "Registration is off. Log in with an app password from Serialist's Connect page.")
        if not sessions.register(services.library, name, key):
            return _error(402, 2002, "Username is already registered.")
    return JSONResponse({"username": name}, 201)


@router.get("/users/auth")
def authorize(context: Sender) -> Response:
    return JSONResponse({"authorized": "OK"}) if context else _unauthorized()


@router.put("/syncs/progress")
def update_progress(context: Sender, fields: Fields) -> Response:
    if context is None:
        return _unauthorized()
    document = fields.get("document")
    if not isinstance(document, str) or not _DOCUMENT.fullmatch(document):
        return _no_document()
    try:
        percentage = float(str(fields.get("percentage")))
    except ValueError:
        return _invalid()
    # A book with fixed pages reports its page as a number.
    place, device, device_id = (fields.get(name) for name in ("progress", "device", "device_id"))
    if not (math.isfinite(percentage) and isinstance(place, str | int) and isinstance(device, str)):
        return _invalid()
    said = progress.report(
        context, document, str(place), percentage, device, None if device_id is None else str(device_id)
    )
    return JSONResponse({"document": document, "timestamp": int(said.at)})


@router.get("/syncs/progress/{document}")
def get_progress(context: Sender, document: str) -> Response:
    if context is None:
        return _unauthorized()
    if not _DOCUMENT.fullmatch(document):
        return _no_document()
    said = progress.latest(context, document)
    if said is None:
        return JSONResponse({})
    answer = {"document": document, "timestamp": int(said.at)} | said._asdict()
    return JSONResponse({name: value for name, value in answer.items() if name != "at" and value is not None})
