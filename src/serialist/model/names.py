"""A possible name of a work or its author, as one page gives it."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["work", "author"]


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    role: Role
    features: tuple[tuple[str, float], ...] = ()
    """Where and how the page says it, for the weights of its role to judge."""
