"""Opens the one way to sites, with this library's settings and shared limits."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from urllib.request import getproxies

from serialist.core.frontier.limits import Politeness
from serialist.fetch.options import DEFAULT_USER_AGENT, FetchOptions
from serialist.library.context import Context
from serialist.library.network.shared_limits import StoredLimits
from serialist.model.network.fetching import Fetching


@contextmanager
def open_fetcher(context: Context, *, max_wait: float | None = None) -> Iterator[Fetching]:
    """Opens a fetcher for the context's actor. On a shared server, every request is charged to their budget."""
    with open_raw_fetcher(context, max_wait=max_wait) as raw, context.deployment.metered(context, raw) as fetcher:
        yield fetcher


def open_raw_fetcher(context: Context, *, max_wait: float | None = None) -> AbstractContextManager[Fetching]:
    """Opens a fetcher that is polite and guarded, but charged to nobody. A worker shares one between all tenants."""
    from serialist.fetch.fetcher import Fetcher  # Heavy: aiohttp.

    settings = context.settings
    options = FetchOptions(
        user_agent=settings.user_agent or DEFAULT_USER_AGENT,
        politeness=Politeness(
            settings.min_window,
            settings.max_window,
            settings.egress_window,
            settings.increase_after,
            settings.decrease_percent,
            None if settings.min_gap is None else round(min(settings.min_gap, 86_400) * 1000),
        ),
        origin_by_network=settings.origin_by_network,
        max_wait=settings.max_wait if max_wait is None else max_wait,
        deadline=settings.deadline,
        address_policy=context.deployment.address_policy,
        proxies=getproxies(),
        cookie_file=settings.cookies,
        browser=settings.browser,
    )
    return Fetcher(options, StoredLimits(context.database))
