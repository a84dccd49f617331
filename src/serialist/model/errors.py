"""Failures that a user can act on. Each message gives the cause and what to do."""

from typing import Literal

from serialist.model.secrets.url_parts import without_secrets


class SerialistError(Exception):
    """The root of every expected failure. Its message may quote what was typed, but never the secret in that."""

    def __str__(self) -> str:
        return without_secrets(super().__str__())


class InputError(SerialistError):
    """The call or its input is unusable."""


class NotFoundError(InputError):
    """No such object, or it is someone else's."""


class StorageError(SerialistError):
    """The library or an output file can't be read or written."""


class DamagedError(StorageError):
    """Something in the archive is no longer what was stored."""


class StoreUnavailableError(StorageError):
    """The database can't be reached now. The same call may work later."""


class SerialistWarning(UserWarning):
    """A call did its work, but its caller should know something that its result has no place for."""


Limit = Literal["subject_budget", "scope_budget", "concurrency", "log_in_attempts"]


class OverLimitError(SerialistError):
    """A limit has no room now. The message says which, how much is used, and when to come back."""

    def __init__(self, message: str, *, limit: Limit, used: int, allowed: int, retry_after: int) -> None:
        super().__init__(message)
        self.limit = limit
        self.used = used
        self.allowed = allowed
        self.retry_after = retry_after


class FencedError(SerialistError):
    """The writer's lease has ended, or its policy is not the published one. Nothing was written."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The server refused this write ({reason}). Run it again.")
        self.reason = reason


class NotLoggedInError(SerialistError):
    """The password or token is wrong, revoked or too old."""


class ReadOnlyTokenError(SerialistError):
    """The token is good, but may only read."""
