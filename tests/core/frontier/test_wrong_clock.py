"""What a fast clock stored must not outlast its correction."""

import json
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
from sqlalchemy import select

from serialist.library.download.get import get_works, update_works
from serialist.library.network.fetchers import open_fetcher
from serialist.library.network.shared_limits import StoredLimits
from serialist.library.network.site_status import list_sites
from serialist.library.works import schedule
from serialist.library.works.status import status
from serialist.model.network.fetching import Response
from serialist.model.network.site_limits import LEASE_SECONDS, Changes
from serialist.store.tables.fetch import site_limits
from tests.support.asking import get
from tests.support.running_app import until
from tests.support.site import Serial, busy

HOUR, YEAR = 3600, 365 * 86400


@contextmanager
def clock_ahead(seconds):
    real = time.time
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: real() + seconds)
        yield


def fetch(context, url, max_wait=0):
    with open_fetcher(context, max_wait=max_wait) as fetcher:
        return get(fetcher, url)


def strip_dates(context):
    """Leaves the records as the last release wrote them."""
    with context.write() as tx:
        for key, text in tx.sql.execute(select(site_limits)).all():
            record = json.loads(text)
            record["pace"].pop("saved_at", None)
            tx.upsert(site_limits, [{"key": key, "record": json.dumps(record)}])


@pytest.mark.parametrize(("error", "is_dated"), [(YEAR, True), (YEAR, False), (2 * HOUR, True)])
def test_a_pause_keeps_its_length_and_then_ends(context, site, error, is_dated):
    url = site.put("/1", "text")
    site.fail(url, busy(600))
    with clock_ahead(error):
        assert fetch(context, url).kind == "gave_up"
    if not is_dated:
        strip_dates(context)
    [paused] = list_sites(context)
    assert paused.paused_until == pytest.approx(time.time() + 600, abs=120)
    assert max(paused.last_request, *(event.at for event in paused.history)) <= time.time()
    assert "asked us to wait" in fetch(context, url).reason
    with clock_ahead(660):
        assert fetch(context, url).status == 200


def test_robots_txt_from_the_future_is_fetched_again_once(context, site):
    url = site.put("/1", "text")
    site.robots("User-agent: *\nDisallow: /")
    with clock_ahead(YEAR):
        assert fetch(context, url).kind == "disallowed"
    site.robots("")
    assert [fetch(context, url, 60).status for _ in range(2)] == [200, 200]
    assert len(site.requests("/robots.txt")) == 2


def test_the_turn_of_a_fetcher_that_died_under_a_fast_clock_ends_after_one_lease(any_context):
    now = YEAR
    remote, local = (StoredLimits(any_context.database, lambda: now, machine) for machine in ("far", "near"))
    local.exchange(Changes(renew=True))
    assert remote.exchange(Changes(claims=["host:a"])).granted
    now = 0
    assert not local.exchange(Changes(claims=["host:a"])).granted
    now = LEASE_SECONDS
    assert local.exchange(Changes()).granted


@pytest.mark.parametrize("error", [2 * HOUR, 20 * 86400, YEAR])
def test_a_check_that_a_fast_clock_planned_is_due_once(context, site, error):
    serial = Serial(site, 2)
    work = get_works(replace(context, now=lambda: time.time() + error), [serial.url(1)], write=False)[0].work
    with context.read() as tx:
        assert [due.work for due in schedule.due(tx, time.time())] == [work]
    assert status(context)[0].next_check <= time.time()
    serial.add()
    assert update_works(context, [work], background=True)[0].new == 1
    with context.read() as tx:
        assert schedule.due(tx, time.time()) == []


def test_a_running_fetcher_comes_back_to_a_site_that_it_gave_up_under_a_fast_clock(context, site):
    url = site.put("/1", "text")
    site.fail(url, busy(2))
    with open_fetcher(context, max_wait=0) as fetcher:
        with clock_ahead(YEAR):
            assert get(fetcher, url).kind == "gave_up"
        until(lambda: isinstance(get(fetcher, url), Response), 30)
