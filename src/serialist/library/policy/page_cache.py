"""Which answers tenants may share, and for how long."""

import hashlib
from contextlib import suppress

from serialist.library.context import Context
from serialist.library.policy import server_config
from serialist.model.errors import StorageError
from serialist.model.network.fetching import Request, Response
from serialist.store.server import locks, pages


def _key(request: Request) -> str:
    # The exact address: whoever doesn't know a secret in it can't get the page.
    how = request.render.steering.name if request.render else ""
    asked = f"{request.purpose} {request.is_adult} {how} {request.url if how else request.url.partition('#')[0]}"
    return hashlib.sha256(asked.encode(errors="replace")).hexdigest()


def find(context: Context, request: Request, *, own_copies: bool) -> Response | None:
    """A copy that is recent enough. A project that checks for news gets its own last look only if `own_copies`."""
    if request.cookie_file or request.secrets or request.form is not None:
        return None
    settings = server_config.of(context)
    age: float = settings.cache_days * 86400 if request.reusable else settings.cache_seconds
    if request.stored_age is not None and not request.reusable:
        age = min(age, request.stored_age)
    unless_for = None if request.reusable or own_copies else context.actor.project
    with suppress(StorageError), context.read() as tx:
        now = locks.now(tx)
        return pages.find(tx, _key(request), now - age, now, unless_for)
    return None


def keep(context: Context, request: Request, response: Response) -> None:
    if request.cookie_file or response.used_cookies or response.status not in (200, 304):
        return
    if request.form is not None:
        return
    with suppress(StorageError), context.database.write(context.actor, durable=False) as tx:
        now, project = locks.now(tx), context.actor.project
        if response.status == 200:
            pages.keep(tx, _key(request), response, now, project)
        else:
            pages.confirm(tx, _key(request), request.etag, request.last_modified, now, project)


def forget(context: Context, url: str) -> None:
    with suppress(StorageError), context.database.write(context.actor) as tx:
        pages.forget(tx, url)
