import socket
import sys
import time
from concurrent.futures import CancelledError
from email.utils import formatdate

import pytest

from serialist.fetch.fetcher import Fetcher
from serialist.fetch.options import FetchOptions
from serialist.model.network.fetching import Failure
from tests.support.asking import Notices, ask, get, get_all, raw_server
from tests.support.site import Response, Stall, busy


def test_a_forbidden_page_is_never_requested_and_the_rule_is_quoted(site, start):
    site.robots("User-agent: *\nAllow: /\n\nUser-agent: serialist\nDisallow: /paid/ # members")
    failure = get(start(user_agent="MyReader/1"), site.put("/paid/1", "text"))
    assert (failure.kind, '"Disallow: /paid/ # members"' in failure.reason) == ("disallowed", True)
    assert [(request.path, request.headers["User-Agent"]) for request in site.log] == [("/robots.txt", "MyReader/1")]


def test_with_robots_txt_answering_503_nothing_else_is_requested(site, start):
    site.robots("down", status=503)
    fetcher, urls = start(max_wait=0.3), [site.put(f"/{number}", "text") for number in range(5)]
    outcomes = [*get_all(fetcher, urls[:4]), get(fetcher, urls[4])]
    assert all("robots.txt" in each.reason and "503" in each.reason for each in outcomes)
    assert [request.path for request in site.log] == ["/robots.txt"] * 3
    site.robots("")
    fetcher.try_now(site.host)
    assert get(fetcher, urls[0]).status == 200


@pytest.mark.parametrize(("to", "kind"), [("/rules", "disallowed"), ("/robots.txt", None)])
def test_robots_txt_may_redirect_and_a_loop_means_no_rules(site, start, to, kind):
    site.put("/rules", "User-agent: *\nDisallow: /")
    site.redirect("/robots.txt", to)
    assert getattr(get(start(), site.put("/1", "text")), "kind", None) == kind


@pytest.mark.parametrize("as_date", [False, True])
def test_a_pause_holds_every_host_of_the_origin_and_is_told(site, start, as_date):
    fetcher, notices, url = start(), Notices(), site.put("/1", "text")
    headers = {"Retry-After": formatdate(1_001, usegmt=True), "Date": formatdate(1_000, usegmt=True)}
    site.fail(url, Response("", 503, headers=headers) if as_date else busy(1))
    first = ask(fetcher, url, on_notice=notices)
    site.wait_for(lambda: site.requests())
    fetcher.try_now(site.host)
    assert (get(fetcher, site.url("/1", "b.localhost")).status, first.result(60).status) == (200, 200)
    refusal, following = site.log[1:3]
    assert following.started - refusal.finished >= 1


def test_a_long_pause_is_told_and_given_up_with_its_end(site, start):
    notices, url = Notices(), site.put("/1", busy(3_600))
    failure = get(start(max_wait=0.3), url, on_notice=notices)
    assert "asked us to wait until" in notices.next("paused").message
    assert failure.retry_at == pytest.approx(time.time() + 3_600, abs=120)
    assert len(site.requests()) == 1


def test_a_bot_check_pauses_the_site(site, start):
    fetcher, url = start(max_wait=0), site.put("/1", "Checking your browser")
    get(fetcher, url)
    fetcher.report_bot_check(url)
    assert get(fetcher, url).kind == "gave_up"
    declared = site.put("/2", Response("", 403, headers={"cf-mitigated": "challenge"}))
    assert get(start(), declared).kind == "bot_check"


def test_a_page_that_always_fails_is_named_and_costs_no_other(site, start):
    urls = [site.put("/1", Response("", 500)), *(site.put(f"/{number}", "text") for number in range(2, 9))]
    failure, *rest = get_all(start(max_wait=0.2), urls)
    assert (failure.kind, "500 Internal Server Error" in failure.reason) == ("gave_up", True)
    assert [each.status for each in rest] == [200] * 7


@pytest.mark.parametrize("known_before", [False, True])
def test_an_unreachable_server_is_probed_and_its_work_resumes(site, start, known_before):
    fetcher, notices, url = start(), Notices(), site.put(site.url("/1", "127.0.0.1"), "text")
    if known_before:
        get(fetcher, url)
    site.off()
    future = ask(fetcher, url, on_notice=notices)
    outage = notices.next("unreachable")
    assert outage.since < outage.until
    site.on()
    assert future.result(60).status == 200
    assert notices.next("recovered")


def test_a_name_that_does_not_exist_ends_at_once_and_a_failed_look_up_is_tried_again(site, start):
    names, notices = {"flaky.example": "failed"}, Notices()
    fetcher, url = start(names=names), site.put(site.url("/1", "flaky.example"), "text")
    assert get(fetcher, site.url("/1", "gone.example")).kind == "does_not_exist"
    future = ask(fetcher, url, on_notice=notices)
    assert "looked up" in notices.next("unreachable").message
    names["flaky.example"] = ["127.0.0.1"]
    assert future.result(50).status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses")
def test_a_names_next_address_is_tried_when_the_first_refuses(site, start):
    with socket.socket() as shut:
        shut.bind(("127.0.0.10", site.port))
        with raw_server(lambda _: [b"HTTP/1.0 200 OK\r\n\r\nsecond"], address=("127.0.0.11", site.port)):
            fetcher = start(names={"two.example": ["127.0.0.11", "127.0.0.10"]}, max_wait=0)
            assert get(fetcher, site.url("/", "two.example")).body == b"second"


def test_slow_is_not_gone_until_two_calls_are_abandoned(site, start):
    fetcher, notices, url = start(deadline=0.7), Notices(), site.put("/1", "text")
    get(fetcher, url)
    site.intercept = lambda _: Stall()
    future = ask(fetcher, url, screen_is_waiting=True, stored_age=100, on_notice=notices)
    notices.next("unreachable")
    site.intercept = None
    site.release()
    assert future.result(60).status == 200
    kinds = [notice.kind for notice in notices.all if notice.kind in ("sent", "late", "abandoned", "recovered")]
    assert kinds == ["sent", "late", "abandoned", "recovered"]
    assert all(notice.stored_age >= 100 for notice in notices.all)


def test_the_screens_deadline_ends_no_request(site, start):
    fetcher, notices, url = start(screen_deadline=0.1), Notices(), site.put("/1", "text")
    site.fail(url, Stall())
    future = ask(fetcher, url, screen_is_waiting=True, on_notice=notices)
    site.wait_for(lambda: site.requests(url))
    notices.next("abandoned")
    site.release()
    assert (future.result(60).status, len(site.requests(url))) == (200, 1)
    assert "unreachable" not in [notice.kind for notice in notices.all]


def test_cancelling_frees_the_slot_and_drops_what_is_queued(site, start):
    fetcher, urls = start(), [site.put(f"/{number}", "text") for number in range(3)]
    site.fail(urls[0], Stall())
    sent, queued = ask(fetcher, urls[0]), ask(fetcher, urls[1])
    site.wait_for(lambda: site.requests())
    assert queued.cancel()
    assert sent.cancel()
    assert get(fetcher, urls[2]).status == 200
    assert site.requests(urls[1]) == []
    with pytest.raises(CancelledError):
        sent.result()


def test_closing_gives_every_request_an_outcome(site):
    site.intercept = lambda _: Stall()
    with Fetcher(FetchOptions()) as fetcher:
        future = ask(fetcher, site.url())
        site.wait_for(lambda: site.log)
    assert "stopped" in future.result(10).reason
    assert "stopped" in get(fetcher, site.url()).reason


class Toll:
    def __init__(self, requests):
        self.left, self.paid = requests, []

    def admit(self):
        self.left -= 1
        return self.paid.append if self.left >= 0 else Failure("over_budget", "spent")


def test_a_toll_is_paid_for_exactly_what_the_site_saw(site, start):
    fetcher, url = start(), site.redirect("/old", site.put("/1", "text"))
    site.fail("/1", 503)
    assert get(fetcher, url, toll=Toll(0)).kind == "over_budget"
    assert site.log == []
    toll = Toll(9)
    assert get(fetcher, url, toll=toll).status == 200
    assert (len(toll.paid), len(site.log), toll.paid[-1]) == (4, 4, len("text"))
