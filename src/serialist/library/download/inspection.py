"""What Serialist sees in a saved page. It needs no library and no network."""

from pathlib import Path

from serialist.model.errors import InputError
from serialist.model.pages import Overrides, Page, Source
from serialist.model.secrets.full_addresses import hidden_in
from serialist.model.urls import typed_url
from serialist.pages.parse.limits import MOST_BYTES, UnreadablePageError
from serialist.pages.read import read_page


def inspect_file(path: Path, url: str, overrides: Overrides | None = None) -> Page:
    """Reads the file as the page at `url`, which its relative links need."""
    address = typed_url(url)
    try:
        with path.open("rb") as file:
            body = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Give a saved HTML page.") from error
    if not body.strip():
        raise InputError(f"{path} is empty. Save the page again.")
    try:
        return read_page(hidden_in(Source(address, body)), overrides=overrides)
    except UnreadablePageError as error:
        raise UnreadablePageError(f"{path}: {error}") from error
