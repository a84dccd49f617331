"""The ways in which a shared server says no."""

from typing import Literal

from serialist.model.errors import SerialistError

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
