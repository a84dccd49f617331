"""Pages that a reader has seen, on their way into the library."""

from dataclasses import dataclass

from serialist.model.errors import InputError
from serialist.model.text import storable
from serialist.model.urls import page_key, typed_url

LONGEST_URL = 2000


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


def captured_url(url: str) -> str:
    """An address fit to be stored: as it was given, if that was already whole."""
    given, whole = storable(url).strip(), typed_url(storable(url))
    if len(whole) > LONGEST_URL:
        raise InputError(f"That address is longer than {LONGEST_URL:,} characters. Give the page's plain address.")
    return given if given.startswith(("http://", "https://")) and page_key(given) == page_key(whole) else whole
