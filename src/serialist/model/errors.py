"""Failures that a user can act on. Each message gives the cause and what to do."""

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
