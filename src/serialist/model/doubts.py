"""What Serialist could not show to be right about a page or a book."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Doubt:
    code: str
    """Its kind, such as `starts_late`. docs/doubts.md lists them."""
    url: str
    message: str
    """What was seen, and what the reader can do about it."""
    is_loss: bool = False
    """Story is probably missing, so it is also named under `missing`."""
