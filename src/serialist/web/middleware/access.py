"""From a request to the library as its sender may see it."""

import base64
import time
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from serialist.library.auth import sessions
from serialist.library.auth.passwords import Accounts
from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.model.errors import NotLoggedInError
from serialist.web.middleware import identity
from serialist.web.middleware.guard import SAFE_METHODS, is_loopback
from serialist.web.middleware.presence import Presence
from serialist.web.middleware.throttle import Throttle

SESSION_COOKIE = "serialist_session"
_ENDED = "an app password that has ended"
"""These count as one guess together, or the devices that a new password cut off would lock its owner out."""


@dataclass(frozen=True, slots=True)
class Services:
    library: Context
    accounts: Accounts
    jobs: Jobs
    presence: Presence = field(default_factory=Presence)
    throttle: Throttle = field(default_factory=Throttle)


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def client_of(request: Request) -> str:
    return request.client.host if request.client else ""


def verify(request: Request, name: str, password: str) -> str | None:
    """The subject whose password this is. Guesses are rationed."""
    services = services_of(request)
    # One password tried on many users is many guesses.
    guess = sessions.key_of(password) + (name if services.accounts.is_shared else "")
    return services.throttle.try_password(client_of(request), guess, lambda: services.accounts.verify(name, password))


def with_app_password(request: Request, key: str) -> Context | None:
    """`key` is as `sessions.key_of` gives it. Guesses are rationed."""
    return _with_key(request, key, sessions.app_password_subject(services_of(request).library, key))


def _with_key(request: Request, key: str, subject: str | None) -> Context | None:
    services = services_of(request)
    context = None if subject is None else services.accounts.for_subject(subject)
    if services.accounts.needs_login():
        has_ended = subject is not None and context is None
        services.throttle.try_key(client_of(request), _ENDED if has_ended else key, is_right=context is not None)
    return context


def session_subject(request: Request) -> str | None:
    secret = request.cookies.get(SESSION_COOKIE)
    return sessions.session_subject(services_of(request).library, secret) if secret else None


def _from_header(request: Request, header: str) -> Context | None:
    services = services_of(request)
    scheme, _, secret = header.partition(" ")
    name, secret = None, secret.strip()
    if scheme.lower() == "basic":
        try:
            name, _, secret = base64.b64decode(secret).decode().partition(":")
        except ValueError:
            return None
    elif scheme.lower() != "bearer":
        return None
    if not secret:
        return None
    key = sessions.key_of(secret)
    if context := services.accounts.for_token(secret, writing=request.method not in SAFE_METHODS):
        services.throttle.try_key(client_of(request), key, is_right=True)
        return context
    subject = sessions.app_password_subject(services.library, key)
    if subject is not None or name is None:
        return _with_key(request, key, subject)
    subject = verify(request, name, secret)
    return None if subject is None else services.accounts.for_subject(subject)


def _reader(request: Request) -> Context:
    """The sender's library. What it warns of, such as a book kept beside a new one, waits for their next page."""
    context, request.state.began = _sender(request), time.time()
    request.state.warnings = waiting = context.kept(list[str], "warnings", context.actor)
    return context.warning_to(waiting.append)


def is_from_another_machine(request: Request) -> bool:
    """With no password the app listens only on loopback, so only a proxy can have passed this on."""
    return "x-forwarded-for" in request.headers and not is_loopback(client_of(request))


def _sender(request: Request) -> Context:
    services = services_of(request)
    if not services.accounts.needs_login():
        if is_from_another_machine(request):
            raise HTTPException(403, "This library has no password, so it answers only on its own machine.")
        return services.library
    if identity.is_nobody(request) and (secret := request.cookies.get(SESSION_COOKIE)):
        sessions.end_session(services.library, secret)  # The reader logged out while there was no server.
    subject = session_subject(request)
    context = None if subject is None else services.accounts.for_subject(subject)
    if context is not None:
        identity.recognise(request, context)
    elif (header := request.headers.get("authorization")) and not identity.has_logged_out(request):
        context = _from_header(request, header)
    if context is None:
        raise NotLoggedInError("Log in, or send a password or a token.")
    return context


async def _library(request: Request) -> Context:
    return services_of(request).library


async def _jobs(request: Request) -> Jobs:
    return services_of(request).jobs


Reader = Annotated[Context, Depends(_reader)]
"""Bound to whoever sent the request."""
Library = Annotated[Context, Depends(_library)]
"""The process's own context, with no log-in. A route that takes it guards itself."""
Background = Annotated[Jobs, Depends(_jobs)]
