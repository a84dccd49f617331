"""From a request to the library as its sender may see it."""

import base64
import hmac
import secrets
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from serialist.library import credentials
from serialist.library.access import Accounts
from serialist.library.context import Context
from serialist.library.jobs import Jobs
from serialist.model.limits import NotLoggedInError
from serialist.web.guard import SAFE_METHODS
from serialist.web.presence import Presence
from serialist.web.throttle import Throttle

SESSION_COOKIE = "serialist_session"


@dataclass(frozen=True, slots=True)
class Services:
    library: Context
    accounts: Accounts
    jobs: Jobs
    presence: Presence = field(default_factory=Presence)
    throttle: Throttle = field(default_factory=Throttle)
    verified: dict[bytes, str] = field(default_factory=dict)
    """Subjects by a keyed hash of name and password: a catalogue sends those with every cover, and argon2 is slow."""
    key: bytes = field(default_factory=secrets.token_bytes)


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def client_of(request: Request) -> str:
    return request.client.host if request.client else ""


def verify(request: Request, name: str, password: str) -> str | None:
    """The subject whose password this is. Guesses are rationed."""
    services = services_of(request)
    digest = hmac.digest(services.key, ascii((name, password)).encode(), "sha256")
    subject = services.verified.get(digest)
    if subject is None or services.accounts.for_subject(subject) is None:
        subject = services.throttle.attempt(client_of(request), lambda: services.accounts.verify(name, password))
    if subject is not None:
        services.verified[digest] = subject
    return subject


def session_subject(request: Request) -> str | None:
    secret = request.cookies.get(SESSION_COOKIE)
    return credentials.session_subject(services_of(request).library, secret) if secret else None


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
    if context := services.accounts.for_token(secret, writing=request.method not in SAFE_METHODS):
        return context
    subject = credentials.app_password_subject(services.library, credentials.key_of(secret))
    if subject is None and name is not None and secret:
        subject = verify(request, name, secret)
    return None if subject is None else services.accounts.for_subject(subject)


def _reader(request: Request) -> Context:
    services = services_of(request)
    if not services.accounts.needs_login():
        return services.library
    subject = session_subject(request)
    context = None if subject is None else services.accounts.for_subject(subject)
    if context is None and (header := request.headers.get("authorization")):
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
