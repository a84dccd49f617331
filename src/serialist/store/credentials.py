"""Sessions and app passwords. They are looked up before anyone is known, so they belong to no project."""

from typing import NamedTuple

from sqlalchemy import select

from serialist.store.tables.web import app_passwords, web_sessions
from serialist.store.transaction import Tx


class AppPassword(NamedTuple):
    id: str
    subject: str
    name: str
    digest: str
    created: float


def add_session(tx: Tx, digest: str, subject: str, now: float, expires: float) -> None:
    tx.sql.execute(web_sessions.delete().where(web_sessions.c.expires <= now))
    tx.insert_new(web_sessions, [{"digest": digest, "subject": subject, "expires": expires}])


def session_subject(tx: Tx, digest: str, now: float) -> str | None:
    query = select(web_sessions.c.subject).where(web_sessions.c.digest == digest, web_sessions.c.expires > now)
    subject: str | None = tx.sql.scalar(query)
    return subject


def drop_session(tx: Tx, digest: str) -> None:
    tx.sql.execute(web_sessions.delete().where(web_sessions.c.digest == digest))


def add_app_password(tx: Tx, password: AppPassword) -> None:
    tx.insert_new(app_passwords, [password._asdict()])


def find_app_passwords(tx: Tx, **equal: str) -> list[AppPassword]:
    query = select(app_passwords).filter_by(**equal).order_by(app_passwords.c.created)
    return [AppPassword(*row) for row in tx.sql.execute(query)]


def drop_app_password(tx: Tx, subject: str, password_id: str) -> bool:
    return tx.sql.execute(app_passwords.delete().filter_by(subject=subject, id=password_id)).rowcount > 0
