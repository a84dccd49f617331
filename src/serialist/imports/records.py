"""What a file yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from serialist.model.captures import NewCapture
from serialist.model.errors import InputError


class UnreadableFileError(InputError):
    """Nothing in the file can be trusted. The message leaves out the file's name."""


class BadRowError(InputError):
    """One row is unusable, and the others are unaffected."""


class AmbiguousDateError(BadRowError):
    """The row can be imported whole once the reader says which order its date is in."""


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


@dataclass(frozen=True, slots=True, kw_only=True)
class PartlyRead(NewCapture):
    """A row that is kept, though one of its cells can't be read."""

    lost: Skipped


Record = NewCapture | Subscription | Skipped


@dataclass(frozen=True, slots=True)
class RecordFile:
    format: str
    records: Callable[[], Iterator[Record]]
    """Each call reads from the start, a record at a time."""
    is_history: bool = False
    is_in_order: bool = False
    """The oldest is known to come first."""
    ignored: tuple[str, ...] = ()
    """The columns or keys that are not read."""
