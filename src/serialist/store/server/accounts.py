"""Tenants, projects, users and tokens."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import delete, insert, or_, select, update

from serialist.model.accounts import Project, Tenant, Token, User
from serialist.model.actor import Actor
from serialist.store.tables.server import api_tokens, projects, tenants, users
from serialist.store.transaction import Tx


def actor_columns(actor: Actor) -> dict[str, str]:
    return {"tenant": actor.tenant, "project": actor.project, "subject": actor.user}


def actor_of(row: Any) -> Actor:
    return Actor(row.tenant, row.project, row.subject)


def add(tx: Tx, record: Tenant | Project | User) -> None:
    table = {Tenant: tenants, Project: projects, User: users}[type(record)]
    tx.sql.execute(insert(table).values(asdict(record)))


def all_tenants(tx: Tx) -> list[Tenant]:
    return [Tenant(*row) for row in tx.sql.execute(select(tenants).order_by(tenants.c.name))]


def all_projects(tx: Tx) -> list[Project]:
    return [Project(*row) for row in tx.sql.execute(select(projects).order_by(projects.c.name))]


def all_users(tx: Tx) -> list[User]:
    return [User(*row) for row in tx.sql.execute(select(users).order_by(users.c.name))]


def tenant(tx: Tx, name_or_id: str) -> Tenant | None:
    row = tx.sql.execute(select(tenants).where(or_(tenants.c.name == name_or_id, tenants.c.id == name_or_id))).first()
    return Tenant(*row) if row else None


def project(tx: Tx, tenant_id: str, name_or_id: str) -> Project | None:
    named = or_(projects.c.name == name_or_id, projects.c.id == name_or_id)
    row = tx.sql.execute(select(projects).where(projects.c.tenant == tenant_id, named)).first()
    return Project(*row) if row else None


def user(tx: Tx, name_or_id: str) -> User | None:
    row = tx.sql.execute(select(users).where(or_(users.c.name == name_or_id, users.c.id == name_or_id))).first()
    return User(*row) if row else None


def members(tx: Tx) -> dict[str, list[Actor]]:
    """By project, the enabled users whose own project it is; failing those, all of its tenant's."""
    enabled = [each for each in all_users(tx) if not each.disabled]
    found = {}
    for place in all_projects(tx):
        own = [each for each in enabled if each.project == place.id]
        if people := own or [each for each in enabled if each.tenant == place.tenant]:
            found[place.id] = [Actor(place.tenant, place.id, each.id) for each in people]
    return found


def save_user(tx: Tx, changed: User) -> None:
    tx.sql.execute(update(users).where(users.c.id == changed.id).values(asdict(changed)))


def add_token(tx: Tx, token: Token, digest: str) -> None:
    row = {"id": token.id, "digest": digest, "label": token.label, "can_write": token.can_write}
    row |= {"mint_epoch": str(token.mint_epoch), "created": token.created, **actor_columns(token.actor)}
    tx.sql.execute(insert(api_tokens).values(row))


def _token(row: Any) -> Token:
    return Token(row.id, actor_of(row), row.label, row.can_write, int(row.mint_epoch), row.created)


def usable_token(tx: Tx, digest: str) -> Token | None:
    """The token, unless its user is disabled."""
    owned = select(api_tokens).join(users, users.c.id == api_tokens.c.subject)
    row = tx.sql.execute(owned.where(api_tokens.c.digest == digest, ~users.c.disabled)).first()
    return _token(row) if row else None


def all_tokens(tx: Tx) -> list[Token]:
    return [_token(row) for row in tx.sql.execute(select(api_tokens).order_by(api_tokens.c.created))]


def delete_token(tx: Tx, token_id: str) -> bool:
    return tx.sql.execute(delete(api_tokens).where(api_tokens.c.id == token_id)).rowcount > 0
