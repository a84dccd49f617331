"""Sessions and app passwords. They are looked up before anyone is known, so they belong to no project."""

from typing import NamedTuple

from sqlalchemy import select

from serialist.store.tables.web import app_passwords, web_sessions
from serialist.store.transaction import Tx

_NOBODY = "ended"
"""The subject of an app password that has ended. Its digest is kept, to tell a forgotten device from a guess."""


class AppPassword(NamedTuple):
    id: str
    subject: str
    name: str
    digest: str
    created: float


def add_session(tx: Tx, digest: str, subject: str, now: float, expires: float) -> None:
    tx.sql.execute(web_sessions.delete().where(web_sessions.c.expires <= now))
    shorten_sessions(tx, expires)
    tx.insert_new(web_sessions, [{"digest": digest, "subject": subject, "expires": expires}])


def session(tx: Tx, digest: str, now: float) -> tuple[str, float] | None:
    """Whose session has this digest, and when it ends. None if it is unknown or over."""
    query = select(web_sessions).where(web_sessions.c.digest == digest, web_sessions.c.expires > now)
    row = tx.sql.execute(query).first()
    return (row.subject, row.expires) if row else None


def shorten_sessions(tx: Tx, latest: float) -> None:
    tx.sql.execute(web_sessions.update().where(web_sessions.c.expires > latest).values(expires=latest))


def drop_session(tx: Tx, digest: str) -> None:
    tx.sql.execute(web_sessions.delete().where(web_sessions.c.digest == digest))


def add_app_password(tx: Tx, password: AppPassword) -> None:
    tx.insert_new(app_passwords, [password._asdict()])


def find_app_passwords(tx: Tx, **equal: str) -> list[AppPassword]:
    query = select(app_passwords).filter_by(**equal).order_by(app_passwords.c.created)
    return [AppPassword(*row) for row in tx.sql.execute(query)]


def end_app_password(tx: Tx, subject: str, password_id: str) -> bool:
    chosen = app_passwords.update().filter_by(subject=subject, id=password_id)
    return tx.sql.execute(chosen.values(subject=_NOBODY, name="")).rowcount > 0


def end_all(tx: Tx) -> None:
    tx.sql.execute(web_sessions.delete())
    tx.sql.execute(app_passwords.update().values(subject=_NOBODY, name=""))
