"""Several fetchers on one library, on both databases."""

import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import groupby, pairwise

import pytest

from serialist.fetch import process_claims
from serialist.library.network.fetchers import open_fetcher
from serialist.library.network.shared_limits import StoredLimits
from serialist.library.network.site_status import list_sites
from serialist.model.errors import StorageError, StoreUnavailableError
from serialist.model.network.site_limits import LEASE_SECONDS, Changes, LimitRecord
from tests.support.asking import ask, get, get_all
from tests.support.running_app import until
from tests.support.site import Stall, busy

KEY = "origin:203.0.113.7"
CHILD = """
import sys
from serialist.library.opening import open_context
from serialist.library.network.fetchers import open_fetcher
from serialist.model.network.fetching import Request

with open_context() as context, open_fetcher(context) as fetcher:
    futures = [fetcher.submit(Request(url, url)) for url in sys.argv[1:]]
    assert all(future.result().status == 200 for future in futures)
"""


@contextmanager
def another_process(*urls):
    with subprocess.Popen([sys.executable, "-c", CHILD, *urls]) as child:
        try:
            yield child
        finally:
            child.kill()


def test_rules_limits_and_pauses_outlive_the_fetcher(any_context, site):
    site.robots("User-agent: *\nDisallow: /shut")
    url = site.put("/1", "text")
    with open_fetcher(any_context) as fetcher:
        get_all(fetcher, [url] * 30)
    [learned] = list_sites(any_context)
    assert (learned.origin, learned.hosts, learned.state) == ("127.0.0.1", (site.host,), "ok")
    assert (learned.window, learned.requests) == (4, 31)
    site.fail(url, busy(3_600))
    with open_fetcher(any_context, max_wait=0) as fetcher:
        assert get(fetcher, site.url("/shut")).kind == "disallowed"
        assert get(fetcher, url).kind == "gave_up"
    with open_fetcher(any_context, max_wait=0) as fetcher:
        assert "asked us to wait" in get(fetcher, site.url("/1", "b.localhost")).reason
    assert len(site.log) == 32
    [paused] = list_sites(any_context)
    assert (paused.state, paused.window, paused.refusals) == ("paused", 2, 1)
    assert paused.paused_until == pytest.approx(time.time() + 3_600, abs=120)
    assert [window for _, window in paused.trend] == [1, 2, 3, 4, 2]
    assert "refused" in [event.kind for event in paused.history]


def test_a_host_that_is_given_up_before_its_first_request_is_listed_under_its_origin(context, site):
    site.fail(url := site.put("/1", "text"), busy(3_600))
    with open_fetcher(context, max_wait=0) as fetcher:
        get(fetcher, url)
    with open_fetcher(context, max_wait=0) as fetcher:
        get(fetcher, site.url("/1", "b.localhost"))
        until(lambda: any("b.localhost" in each.hosts for each in list_sites(context)))
    assert [(each.hosts, each.state) for each in list_sites(context)] == [(("b.localhost", site.host), "paused")]


def test_an_outage_is_listed_until_the_site_answers(context, site):
    url = site.put(site.url("/1", "127.0.0.1"), "text")
    for switch, state in (site.off, "unreachable"), (site.on, "ok"):
        switch()
        with open_fetcher(context, max_wait=0) as fetcher:
            get(fetcher, url)
        assert [each.state for each in list_sites(context)] == [state]


def test_two_processes_stay_inside_one_set_of_limits_and_take_turns(any_context, site, monkeypatch):
    """One has far more to fetch than there is time for, so the other finishes only if it gets turns."""
    monkeypatch.setenv("SERIALIST_MAX_WINDOW", "1")
    site.delay = 0.03
    site.fallback = lambda _: "text"
    with another_process(*[site.url("/endless")] * 5_000) as endless:
        site.wait_for(lambda: site.requests())
        with another_process(*[site.url("/few")] * 5) as few:
            assert few.wait(120) == 0
        seen = len(site.log)
        site.wait_for(lambda: len(site.log) > seen + 1)
        assert endless.poll() is None
    assert site.peak == 1
    assert len(site.requests("/robots.txt")) == 1


def test_three_fetchers_keep_one_crawl_delay_and_none_is_passed_over(context, site, start, monkeypatch):
    monkeypatch.setattr(process_claims, "SLICE", 0)
    site.robots("User-agent: *\nCrawl-delay: 0.2")
    site.fallback = lambda _: "text"
    fetchers = [start(ledger=StoredLimits(context.database)) for _ in range(3)]
    for number, fetcher in enumerate(fetchers):
        for _ in range(500):
            ask(fetcher, site.url(f"/{number}"))
    site.wait_for(lambda: len(list(groupby(request.path for request in site.requests()))) >= 6)
    requests = site.requests()
    assert {request.path for request in requests} == {"/0", "/1", "/2"}
    assert sum(later.started - earlier.started for earlier, later in pairwise(requests)) > 0.2 * (len(requests) - 3)


def test_a_killed_process_leaves_its_pause_and_none_of_its_slots(context, site):
    url = site.put("/1", "text")
    site.fail(url, busy(1), Stall())
    with another_process(url) as child:
        site.wait_for(lambda: len(site.requests()) == 2)
        ledger = StoredLimits(context.database, now=lambda: 0)  # no lease ever ends by this clock
        assert not ledger.exchange(Changes(claims=["origin:127.0.0.1"])).granted
        child.kill()
        child.wait()
        assert ledger.exchange(Changes()).granted["origin:127.0.0.1"].refusals == 1


def test_a_remote_worker_keeps_its_turn_until_its_lease_ends_and_then_cannot_write(any_context):
    now = 0
    remote, local = (StoredLimits(any_context.database, lambda: now, machine) for machine in ("far", "near"))
    assert KEY in remote.exchange(Changes(claims=[KEY])).granted
    assert not local.exchange(Changes(claims=[KEY])).granted
    assert remote.exchange(Changes()).contested == {KEY}
    now = LEASE_SECONDS - 1
    assert not local.exchange(Changes(renew=True)).granted
    now = LEASE_SECONDS
    assert local.exchange(Changes()).granted == {KEY: None}
    stale = remote.exchange(Changes(claims=[KEY], limits=[LimitRecord(KEY, {}, 0)]))
    assert (stale.evicted, stale.granted) == (True, {})
    local.leave(Changes())
    assert remote.exchange(Changes()).granted == {KEY: None}


class WatchedLedger(StoredLimits):
    reads = writes = 0
    errors = ()

    def exchange(self, changes):
        if self.errors:
            raise self.errors.pop()
        self.reads += 1
        self.writes += bool(changes)
        return super().exchange(changes)


def test_a_request_costs_no_write_when_nobody_else_wants_the_origin(context, site, start):
    ledger = WatchedLedger(context.database)
    get_all(start(ledger=ledger), [site.put("/1", "text")] * 300)
    assert ledger.writes < 30


def test_a_turn_lasts_until_its_requests_end_and_nobody_spins_meanwhile(context, site, start, monkeypatch):
    monkeypatch.setattr(process_claims, "SLICE", 0)
    first, second = WatchedLedger(context.database), WatchedLedger(context.database)
    url, started = site.put("/1", "text"), time.monotonic()
    site.fail(url, Stall(seconds=1))
    ask(start(ledger=first), url)
    site.wait_for(lambda: site.requests())
    assert get(start(ledger=second), url).status == 200
    assert site.peak == 1
    assert max(first.reads, second.reads) < 20 + (time.monotonic() - started) * 25


def test_a_database_that_is_away_is_waited_for_and_a_full_disk_is_reported(context, site, start):
    away, full = WatchedLedger(context.database), WatchedLedger(context.database)
    away.errors, full.errors = [StoreUnavailableError("restarting")], [StorageError("disk full")] * 100
    url = site.put("/1", "text")
    assert get(start(ledger=full), url).reason == "disk full"
    assert get(start(ledger=away), url).status == 200
