"""Sessions for browsers, and app passwords for other software. Only digests are stored."""

import hashlib
import secrets
from contextlib import AbstractContextManager

from serialist.library.auth.passwords import NO_PASSWORD, hash_password, matches
from serialist.library.context import Context
from serialist.model.clocks import is_ahead
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import new_id
from serialist.model.text import one_line, storable
from serialist.store.transaction import Tx
from serialist.store.web import credentials
from serialist.store.web.credentials import AppPassword

SESSION_SECONDS = 180 * 24 * 3600
# Twenty letters that can't be mistaken for each other: 90 bits, and bearable on an e-reader's keyboard.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_LENGTH = 20


def _digest(secret: str) -> str:
    """A quick hash is enough for secrets that are random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _write(context: Context) -> AbstractContextManager[Tx]:
    return context.database.write(context.actor)


def start_session(context: Context, subject: str) -> str:
    secret, now = secrets.token_urlsafe(32), context.now()
    with _write(context) as tx:
        credentials.add_session(tx, _digest(secret), subject, now, now + SESSION_SECONDS)
    return secret


def session_subject(context: Context, secret: str) -> str | None:
    now = context.now()
    with context.read() as tx:
        found = credentials.session(tx, _digest(secret), now)
    if found is None:
        return None
    subject, expires = found
    if is_ahead(expires - SESSION_SECONDS, now):
        with _write(context) as tx:
            credentials.shorten_sessions(tx, now + SESSION_SECONDS)
    return subject


def end_session(context: Context, secret: str) -> None:
    with _write(context) as tx:
        credentials.drop_session(tx, _digest(secret))


def key_of(password: str) -> str:
    """KOReader sends a password's MD5 in its place, so every app password is looked up by that."""
    return hashlib.md5(password.encode(errors="replace"), usedforsecurity=False).hexdigest()


def make_app_password(context: Context, subject: str, name: str) -> str:
    name = one_line(name)[:80]
    if not name:
        raise InputError("Say which device or program this password is for.")
    password = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
    with _write(context) as tx:
        credentials.add_app_password(tx, AppPassword(new_id(), subject, name, _digest(key_of(password)), context.now()))
    return password


def app_password_subject(context: Context, key: str) -> str | None:
    with context.read() as tx:
        return next((found.subject for found in credentials.find_app_passwords(tx, digest=_digest(key))), None)


def app_passwords(context: Context, subject: str) -> list[AppPassword]:
    with context.read() as tx:
        return credentials.find_app_passwords(tx, subject=subject)


def revoke_app_password(context: Context, subject: str, password_id: str) -> None:
    with _write(context) as tx:
        if not credentials.end_app_password(tx, subject, storable(password_id)):
            raise NotFoundError("There is no such app password.")


def register(context: Context, name: str, key: str) -> bool:
    """Keeps a name and key that KOReader chose, which count while no password is set. False if the name is taken."""
    chosen = AppPassword(new_id(), NO_PASSWORD, storable(name), hash_password(key), context.now())
    with _write(context) as tx:
        if credentials.find_app_passwords(tx, subject=NO_PASSWORD, name=chosen.name):
            return False
        credentials.add_app_password(tx, chosen)
    return True


def is_registered(context: Context, name: str, key: str) -> bool:
    with context.read() as tx:
        named = credentials.find_app_passwords(tx, subject=NO_PASSWORD, name=storable(name))
    return any(matches(found.digest, key) for found in named)
