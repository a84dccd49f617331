"""Opens the one way to sites, with this library's settings and shared limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.request import getproxies

from serialist.model.fetching import AddressPolicy, Fetching

if TYPE_CHECKING:
    from serialist.library.context import Context


@contextmanager
def open_fetcher(
    context: "Context",
    *,
    max_wait: float | None = None,
    address_policy: AddressPolicy | None = None,
    cookies: Path | None = None,
) -> Iterator[Fetching]:
    from serialist.fetch.fetcher import Fetcher
    from serialist.fetch.options import FetchOptions

    options = FetchOptions(
        max_wait=600 if max_wait is None else max_wait,
        address_policy=address_policy or AddressPolicy(),
        proxies=getproxies(),
        cookie_file=cookies,
    )
    with Fetcher(options) as fetcher:
        yield fetcher
