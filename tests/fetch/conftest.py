from contextlib import ExitStack

import pytest

from serialist.core.liveness import requests, servers
from serialist.fetch.fetcher import Fetcher
from serialist.fetch.options import FetchOptions


@pytest.fixture
def start():
    """Starts fetchers. `names` stands in for the name server, so that no test asks a real one."""
    with ExitStack() as stack:

        def start(*, ledger=None, names=None, **options):
            known = {} if names is None else names
            fetcher = Fetcher(FetchOptions(**options), ledger, lambda name: known.get(name, "does_not_exist"))
            return stack.enter_context(fetcher)

        yield start


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(requests, "_FIRST_RETRY_WAIT", 10)
    monkeypatch.setattr(servers, "FIRST_PROBE_WAIT", 100)
