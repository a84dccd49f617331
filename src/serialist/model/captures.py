"""Pages that a reader has seen, on their way into the library."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NewCapture:
    """A page's address and title, exactly as seen."""

    url: str
    title: str = ""
    time: float | None = None
    """When it was read, if that is known."""
    note: str | None = None
    rating: int | None = None


def site_of(host: str) -> str:
    """A host and its `www.` are one site, as their pages are the same pages."""
    return host.removeprefix("www.")
