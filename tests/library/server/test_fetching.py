from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from serialist.core.liveness import servers
from serialist.library.network.fetchers import open_fetcher, open_raw_fetcher
from serialist.library.policy.metered_fetcher import MeteredFetcher
from serialist.library.server import usage
from serialist.model.errors import StoreUnavailableError
from serialist.model.network.fetching import Request, Response
from tests.support.shared_server import PRICE, eventually
from tests.support.site import Stall


def fetch(reader, url, **details):
    with open_fetcher(reader) as fetcher:
        return fetcher.submit(Request(url, url, **details)).result(60)


def test_the_worst_case_must_fit_before_a_request_goes_out(make_server, site):
    ann = make_server(prices={"fetch": PRICE, "megabyte": 1_000_000}).user("ann")
    assert fetch(ann, site.put("/page", "x")).kind == "over_budget"
    assert site.log == []


def test_robots_redirects_and_retries_are_in_the_ledger(any_server, site):
    ann = any_server.user("ann")
    site.redirect("/old", site.put("/page", "x" * 1000))
    site.fail("/page", 500)
    assert fetch(ann, site.url("/old")).status == 200
    after = usage.of(ann)
    assert (after.spent.fetches, after.spent.microdollars, after.held, after.in_flight) == (4, 4 * PRICE, 0, 0)
    assert len(site.log) == 4 and after.spent.size > 1000


def test_over_budget_nothing_goes_out(server, site):
    ann = server.user("ann")
    server.publish(ann, budget_limit_microdollars=2 * PRICE)
    assert fetch(ann, site.put("/1", "one")).status == 200
    refused = fetch(ann, site.put("/2", "two"))
    assert refused.kind == "over_budget" and refused.retry_at and len(site.log) == 2


def test_a_public_page_is_fetched_once_for_two_tenants(any_server, site, clock):
    ann, bob = any_server.user("ann"), any_server.user("bob")
    url = site.put("/page", "text")
    assert fetch(ann, url).body == fetch(bob, url).body == b"text"
    clock(86400)
    assert fetch(bob, url, reusable=True).body == b"text"
    assert (len(site.requests()), usage.of(bob).spent.microdollars) == (1, 0)


def test_a_look_for_news_is_not_answered_with_an_old_copy_or_ones_own(server, site, clock):
    ann, bob = server.user("ann"), server.user("bob")
    etag = fetch(ann, site.put("/page", "one")).etag
    clock(301)
    assert fetch(ann, site.url("/page"), etag=etag).status == 304
    assert (fetch(bob, site.url("/page")).body, len(site.requests())) == (b"one", 2)
    assert fetch(ann, site.put("/page", "two")).body == b"two"
    clock(301)
    assert fetch(bob, site.put("/page", "three")).body == b"three"


def test_what_is_fetched_with_cookies_is_never_shared(server, site):
    ann, bob = server.user("ann"), server.user("bob")
    (server.home / "cookies").mkdir()
    jar = f"# Netscape HTTP Cookie File\n{site.host}\tFALSE\t/\tFALSE\t0\tmember\tann\n"
    (server.home / "cookies" / f"{ann.actor.user}.txt").write_text(jar)
    url = site.put("/page", lambda request: request.headers.get("Cookie", "teaser"))
    assert [fetch(reader, url, reusable=True).body for reader in (ann, bob, ann)] == [
        b"member=ann",
        b"teaser",
        b"member=ann",
    ]


def test_a_bot_check_is_taken_out_of_the_cache(server):
    class Answering:
        calls = 0

        def submit(self, request):
            self.calls += 1
            answer = Future()
            answer.set_result(Response(request.url, 200, b"Just a moment"))
            return answer

        def report_bot_check(self, url):
            pass

    raw, request = Answering(), Request("http://a.localhost/", "", reusable=True)
    with closing(MeteredFetcher(server.user("ann"), raw)) as fetcher:
        for _ in range(2):
            fetcher.report_bot_check(fetcher.submit(request).result(60).url)
    assert raw.calls == 2


def test_loopback_is_refused_unless_server_toml_lists_it(make_server, site):
    ann = make_server(allowed_networks=[]).user("ann")
    for host in (site.host, "127.0.0.1"):
        assert fetch(ann, site.url("/", host)).kind == "forbidden_address"
    assert site.log == []


class Away:
    @contextmanager
    def read(self, *_, **__):
        raise StoreUnavailableError("Can't reach the database.")
        yield

    write = read


@pytest.mark.parametrize(("stance", "requests"), [("deny", 0), ("allow", 1)])
def test_without_the_ledger_server_toml_decides(make_server, site, stance, requests):
    ann, url = make_server(on_unavailable=stance).user("ann"), site.put("/page", "text")
    with open_raw_fetcher(ann) as raw, closing(MeteredFetcher(replace(ann, database=Away()), raw)) as fetcher:
        outcome = fetcher.submit(Request(url, url)).result(60)
    assert (isinstance(outcome, Response), len(site.requests())) == (bool(requests), requests)


def test_a_cancelled_request_is_still_settled(server, site):
    ann, url = server.user("ann"), site.put("/page", "text")
    site.fail(url, Stall())
    with open_fetcher(ann) as fetcher:
        answer = fetcher.submit(Request(url, url))
        site.wait_for(lambda: site.requests())
        answer.cancel()
    eventually(lambda: server.charged() == len(site.log))
    assert usage.of(ann).held == 0


def test_a_site_that_is_back_is_found_though_the_job_that_met_the_outage_has_ended(server, site, monkeypatch):
    monkeypatch.setattr(servers, "FIRST_PROBE_WAIT", 50)
    monkeypatch.setattr(servers, "LONGEST_PROBE_WAIT", 100)
    ann, url = server.user("ann"), site.put(site.url("/page", "127.0.0.1"), "text")

    def check():
        with closing(MeteredFetcher(ann, raw)) as fetcher:
            return fetcher.submit(Request(url, url, background=True)).result(60)

    with open_raw_fetcher(ann, max_wait=0.5) as raw:
        site.off()
        assert check().kind == "unreachable"
        site.on()
        eventually(lambda: isinstance(check(), Response), 15)
    assert server.charged() == len(site.log)
