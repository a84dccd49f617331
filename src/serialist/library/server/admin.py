"""What the operator does: tenants, projects, users and tokens."""

import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import regex

from serialist.library.auth.passwords import SHORTEST_PASSWORD, hash_password
from serialist.library.context import SERVER_CONFIG_FILE, Context
from serialist.library.policy import server_config
from serialist.library.server.accounts import TOKEN_PREFIX, mint_epoch, token_digest
from serialist.model.accounts import Project, Tenant, Token, User
from serialist.model.actor import OWNER, Actor
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import new_id
from serialist.model.text import storable
from serialist.store.server import accounts, jobs, locks
from serialist.store.transaction import Tx
from serialist.system.atomic_write import atomic_write

FIRST_PROJECT = "library"
_NAME = regex.compile(r"\w[\w.@+-]{0,63}")


@dataclass(frozen=True, slots=True)
class Directory:
    tenants: list[Tenant]
    projects: list[Project]
    users: list[User]
    tokens: list[Token]

    @property
    def names(self) -> dict[str, str]:
        records: list[Tenant | Project | User] = [*self.tenants, *self.projects, *self.users]
        return {record.id: record.name for record in records}


@contextmanager
def _writing(context: Context) -> Iterator[Tx]:
    server_config.of(context)
    with context.database.write(context.actor, lock="accounts") as tx:
        yield tx


def _folded(name: str) -> str:
    return storable(name).strip().casefold()


def _new_name(name: str, holder: object) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} can't be a name. Use up to 64 letters, digits and . _ - + @, with no spaces.")
    if holder:
        raise InputError(f"The name {name!r} is taken. See `serialist admin list`.")
    return name


def _missing(kind: str, name: str) -> NotFoundError:
    return NotFoundError(f"There is no {kind} {name!r}. See `serialist admin list`.")


def _tenant(tx: Tx, name: str) -> Tenant:
    if found := accounts.tenant(tx, _folded(name)):
        return found
    raise _missing("tenant", name)


def _project(tx: Tx, tenant_id: str, name: str) -> Project:
    if found := accounts.project(tx, tenant_id, _folded(name)):
        return found
    raise _missing("project of that tenant named", name)


def _user(tx: Tx, name: str) -> User:
    if found := accounts.user(tx, _folded(name)):
        return found
    raise _missing("user", name)


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return hash_password(password)


def make_shared(context: Context) -> bool:
    """Writes server.toml, unless there is one. What the library holds becomes the user `owner`'s."""
    with context.database.write(context.actor, lock="accounts") as tx:
        if accounts.tenant(tx, OWNER.tenant) is None and not (
            accounts.tenant(tx, "home") or accounts.user(tx, "owner")
        ):
            accounts.add(tx, Tenant(OWNER.tenant, "home"))
            accounts.add(tx, Project(OWNER.project, OWNER.tenant, FIRST_PROJECT))
            accounts.add(tx, User(OWNER.user, OWNER.tenant, OWNER.project, "owner", None, new_id()))
    if not context.shared:
        backend = "" if context.database.path else 'backend = "postgresql"\n'
        text = server_config.TEMPLATE.replace("budget_period", f"{backend}budget_period")
        with atomic_write(context.home / SERVER_CONFIG_FILE, mode=0o666) as draft:
            draft.write_text(text, encoding="utf-8")
    return not context.shared


def add_tenant(context: Context, name: str) -> tuple[Tenant, Project]:
    with _writing(context) as tx:
        name = _folded(name)
        tenant = Tenant(str(uuid.uuid4()), _new_name(name, accounts.tenant(tx, name)))
        project = Project(str(uuid.uuid4()), tenant.id, FIRST_PROJECT)
        accounts.add(tx, tenant)
        accounts.add(tx, project)
    return tenant, project


def add_project(context: Context, tenant: str, name: str) -> Project:
    with _writing(context) as tx:
        owner, name = _tenant(tx, tenant).id, _folded(name)
        project = Project(str(uuid.uuid4()), owner, _new_name(name, accounts.project(tx, owner, name)))
        accounts.add(tx, project)
    return project


def add_user(context: Context, tenant: str, name: str, project: str | None = None, password: str | None = None) -> User:
    """A user without a password can only use tokens."""
    hashed = None if password is None else _hashed(password)
    with _writing(context) as tx:
        home, name = _project(tx, _tenant(tx, tenant).id, project or FIRST_PROJECT), _folded(name)
        user = User(str(uuid.uuid4()), home.tenant, home.id, _new_name(name, accounts.user(tx, name)), hashed, new_id())
        accounts.add(tx, user)
    return user


def set_password(context: Context, name: str, password: str) -> None:
    """Also ends the user's sessions."""
    hashed = _hashed(password)
    with _writing(context) as tx:
        accounts.save_user(tx, replace(_user(tx, name), password_hash=hashed, stamp=new_id()))


def set_disabled(context: Context, name: str, disabled: bool) -> None:
    with _writing(context) as tx:
        user = _user(tx, name)
        accounts.save_user(tx, replace(user, disabled=disabled, stamp=new_id() if disabled else user.stamp))
        if disabled:
            jobs.cancel(tx, user.id, None, locks.now(tx))


def mint_token(
    context: Context, user: str, project: str | None = None, *, can_write: bool = True, label: str = ""
) -> tuple[Token, str]:
    """The token and its secret, which is not kept."""
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    with _writing(context) as tx:
        holder = _user(tx, user)
        actor = Actor(holder.tenant, _project(tx, holder.tenant, project or holder.project).id, holder.id)
        token = Token(new_id(), actor, storable(label), can_write, mint_epoch(tx, context, actor), context.now())
        accounts.add_token(tx, token, token_digest(secret))
    return token, secret


def revoke_token(context: Context, token_id: str) -> None:
    with _writing(context) as tx:
        if not accounts.delete_token(tx, _folded(token_id)):
            raise NotFoundError("No token has that id. See `serialist admin list`.")


def directory(context: Context) -> Directory:
    server_config.of(context)
    with context.read() as tx:
        return Directory(
            accounts.all_tenants(tx), accounts.all_projects(tx), accounts.all_users(tx), accounts.all_tokens(tx)
        )
