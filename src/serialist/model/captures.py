"""Pages that a reader has seen, on their way into the library."""

from dataclasses import dataclass

from serialist.model.errors import InputError
from serialist.model.patterns import lazy_pattern
from serialist.model.text import storable
from serialist.model.urls import page_key, typed_url

LONGEST_URL = 2000
# What a browser would leave as it is. Nearly every row of a history is, and parsing them all is slow.
_PLAIN_URL = lazy_pattern(r"https?://(?!.*xn--)(?:[a-z0-9-]+\.)+[a-z]+/[A-Za-z0-9/._~%=&?+,:@-]*")


@dataclass(frozen=True, slots=True)
class NewCapture:
    """A page's address and title, exactly as seen."""

    url: str
    title: str = ""
    time: float | None = None
    """When it was read, if that is known."""
    note: str | None = None
    rating: int | None = None


def captured_url(url: str) -> str:
    """An address fit to be stored: as it was given, if that was already whole."""
    if len(url) <= LONGEST_URL and _PLAIN_URL.fullmatch(url) and "/." not in url and "%2e" not in url.lower():
        return url
    given, whole = storable(url).strip(), typed_url(storable(url))
    if len(whole) > LONGEST_URL:
        raise InputError(f"That address is longer than {LONGEST_URL:,} characters. Give the page's plain address.")
    return given if given.startswith(("http://", "https://")) and page_key(given) == page_key(whole) else whole
