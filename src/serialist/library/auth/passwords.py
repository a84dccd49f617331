"""Who may use the reading app."""

import hashlib
import hmac
import secrets
import threading
import unicodedata
from typing import Protocol

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from serialist.library.context import Context
from serialist.model.errors import InputError, StorageError
from serialist.store.web import credentials
from serialist.system.atomic_write import atomic_write

PASSWORD_FILE = "password"
SHORTEST_PASSWORD = 8
NO_PASSWORD = "open"
"""The subject of everyone while no password is set."""
_MOST_REMEMBERED = 4096


class Accounts(Protocol):
    """A subject is an opaque text that stands for one user with one password. Sessions and app passwords hold it."""

    is_shared: bool

    def needs_login(self) -> bool: ...

    def verify(self, name: str, password: str) -> str | None:
        """The subject, if the password is right."""

    def for_subject(self, subject: str) -> Context | None:
        """None once the subject was revoked, as by a new password."""

    def for_token(self, token: str, *, writing: bool) -> Context | None: ...


def hash_password(password: str) -> str:
    return PasswordHasher().hash(_normal(password))


def matches(hashed: str, password: str) -> bool:
    try:
        return PasswordHasher().verify(hashed, _normal(password))
    except (VerificationError, InvalidHashError):
        return False


def _normal(password: str) -> bytes:
    """Keyboards differ in how they compose accents."""
    return unicodedata.normalize("NFC", password).encode(errors="replace")


class Matcher:
    """Remembers what `matches` said: programs send one password, right or wrong, with every request."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes()
        self._known: dict[bytes, bool] = {}
        self._lock = threading.Lock()

    def matches(self, hashed: str, password: str, name: str = "") -> bool:
        """`name` keeps apart unknown users, whom a quick answer would otherwise give away."""
        digest = hmac.digest(self._key, ascii((hashed, password, name)).encode(), "sha256")
        with self._lock:
            if digest not in self._known:
                if len(self._known) >= _MOST_REMEMBERED:
                    self._known.clear()
                self._known[digest] = matches(hashed, password)
            return self._known[digest]


class OnePassword:
    """A personal library. The file is read each time, so a new password needs no restart."""

    is_shared = False

    def __init__(self, context: Context, *, exposed: bool = False) -> None:
        self._context = context
        # Other machines can reach it, so taking the password away must lock the door and not open it.
        self._exposed = exposed
        self._matcher = Matcher()

    def needs_login(self) -> bool:
        return self._exposed or self._hash() is not None

    def verify(self, name: str, password: str) -> str | None:
        hashed = self._hash()
        return _subject(hashed) if hashed and self._matcher.matches(hashed, password) else None

    def for_subject(self, subject: str) -> Context | None:
        hashed = self._hash()
        if hashed is None:
            return self._context if subject == NO_PASSWORD and not self._exposed else None
        return self._context if subject == _subject(hashed) else None

    def for_token(self, token: str, *, writing: bool) -> Context | None:
        return None

    def _hash(self) -> str | None:
        path = self._context.home / PASSWORD_FILE
        try:
            return path.read_text("ascii", "ignore").strip()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError(f"Can't read {path}: {error.strerror}. Run `serialist password` again.") from error


def _subject(hashed: str) -> str:
    return hashlib.sha256(hashed.encode()).hexdigest()


def set_password(context: Context, password: str | None) -> None:
    """None removes it. Either way, every session and app password ends."""
    if context.shared:
        raise InputError("On a shared server each user has their own password. Use `serialist admin`.")
    if password is not None and len(password) < SHORTEST_PASSWORD:
        raise InputError(f"That password is too short. Use at least {SHORTEST_PASSWORD} characters.")
    with context.database.write(context.actor) as tx:
        credentials.end_all(tx)
    path = context.home / PASSWORD_FILE
    if password is None:
        path.unlink(missing_ok=True)
        return
    with atomic_write(path) as draft:
        draft.write_text(hash_password(password) + "\n", "ascii")
