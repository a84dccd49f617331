"""From a password, a session or a token to the library as that user sees it."""

import hashlib
import secrets
from functools import cache

from serialist.core.policy.admission import admits_token
from serialist.library.auth.passwords import Matcher, hash_password
from serialist.library.context import Context
from serialist.library.policy import revisions
from serialist.model.actor import Actor
from serialist.model.errors import ReadOnlyTokenError
from serialist.model.text import storable
from serialist.store.server import accounts
from serialist.store.transaction import Tx

TOKEN_PREFIX = "srl_"


def token_digest(secret: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(storable(secret).encode()).hexdigest()


def mint_epoch(tx: Tx, context: Context, actor: Actor) -> int:
    """The floor as it stands, so that every later rise refuses what is minted now."""
    return revisions.governing(tx, context, actor).limits.minimum_token_epoch


@cache
def _decoy_hash() -> str:
    return hash_password(secrets.token_hex())


class SharedAccounts:
    is_shared = True

    def __init__(self, context: Context) -> None:
        self._context = context
        self._matcher = Matcher()

    def needs_login(self) -> bool:
        return True

    def verify(self, name: str, password: str) -> str | None:
        """`name` is a user, or USER/PROJECT. The subject carries the user's stamp and its mint epoch."""
        user_name, _, project_name = storable(name).strip().casefold().partition("/")
        with self._context.read() as tx:
            user = accounts.user(tx, user_name)
            project = user and accounts.project(tx, user.tenant, project_name or user.project)
            epoch = mint_epoch(tx, self._context, Actor(user.tenant, project.id, user.id)) if user and project else 0
        # An unknown name takes as long as a wrong password.
        if not self._matcher.matches((user and user.password_hash) or _decoy_hash(), password, name):
            return None
        return f"{user.id} {project.id} {user.stamp} {epoch}" if user and project and not user.disabled else None

    def for_subject(self, subject: str) -> Context | None:
        match subject.split(" "):
            case [user_id, project_id, stamp, epoch] if epoch.isdecimal():
                with self._context.read() as tx:
                    user = accounts.user(tx, user_id)
                    if user and not user.disabled and user.stamp == stamp:
                        return self._admitted(tx, Actor(user.tenant, project_id, user.id), int(epoch))
        return None

    def for_token(self, token: str, *, writing: bool) -> Context | None:
        if not token.startswith(TOKEN_PREFIX):
            return None
        with self._context.read() as tx:
            found = accounts.usable_token(tx, token_digest(token))
            context = self._admitted(tx, found.actor, found.mint_epoch) if found else None
        if context and found and writing and not found.can_write:
            raise ReadOnlyTokenError("This token may only read. Ask for one with the write scope.")
        return context

    def _admitted(self, tx: Tx, actor: Actor, epoch: int) -> Context | None:
        limits = revisions.governing(tx, self._context, actor).limits
        return self._context.acting_as(actor) if admits_token(limits, epoch) else None
