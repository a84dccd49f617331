"""What a file yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from serialist.model.captures import NewCapture
from serialist.model.errors import InputError


class UnreadableFileError(InputError):
    """Nothing in the file can be trusted. The message leaves out the file's name."""


class BadRowError(InputError):
    """One row is unusable, and the others are unaffected."""


@dataclass(frozen=True, slots=True)
class Subscription:
    url: str
    title: str
    feed: str


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    reason: str
    url: str | None = field(default=None, compare=False)
    """The row's address, if that much could be read."""
    is_broken: bool = field(default=False, compare=False)
    """It could not be taken apart, so nobody knows what it holds."""


Record = NewCapture | Subscription | Skipped


@dataclass(frozen=True, slots=True)
class RecordFile:
    format: str
    records: Callable[[], Iterator[Record]]
    """Each call reads from the start, a record at a time."""
    is_history: bool = False
    is_in_order: bool = False
    """The oldest is known to come first."""
