"""A possible name of a work or its author, as one page gives it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Name:
    text: str
