"""Who is acting."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is acting. Works and rules belong to the project; captures, notes, places and the queue to its user."""

    tenant: str
    project: str
    user: str


OWNER = Actor(
    tenant="00000000-0000-4000-8000-000000000001",
    project="00000000-0000-4000-8000-000000000002",
    user="00000000-0000-4000-8000-000000000003",
)
"""The one person of a library that is not a shared server."""
