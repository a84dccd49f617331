"""What a reader sees of the fetcher, through `serialist get`."""

import pytest

from tests.support.site import Response, Serial, busy


def test_eight_hostnames_lose_nothing_to_a_limit_that_the_server_never_states(cli, site):
    serials = [Serial(site, 5, seed=number, host=f"site{number}.localhost") for number in range(8)]
    site.delay = 0.02
    site.intercept = lambda request: busy(1) if request.concurrent > 2 else None
    done = cli("get", "--json", "-o", "books/", *(serial.url(3) for serial in serials))
    assert (done.status, [work["chapters"] for work in done.json["works"]]) == (0, [5] * 8)
    assert sum(request.status == 429 for request in site.log) <= 4


def test_a_forbidden_chapter_is_a_named_gap_with_its_rule(cli, site):
    serial = Serial(site, 4)
    rule = f"Disallow: {serial.url(3).removeprefix(site.url(''))}$"
    site.robots(f"User-agent: *\n{rule}")
    done = cli("get", "--json", serial.url(1))
    [missing] = done.json["works"][0]["missing"]
    assert (done.status, missing["url"], rule in missing["reason"]) == (3, serial.url(3), True)
    assert site.requests(serial.url(3)) == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda site: site.off(), "connection was refused"),
        (lambda site: site.put("/1", Response("", 500)), "500 Internal Server Error"),
        (lambda site: site.robots("", status=503), "robots.txt"),
    ],
    ids=["dead port", "always 500", "robots.txt 503"],
)
def test_a_typed_address_that_keeps_failing_gives_its_cause(cli, site, spoil, cause):
    spoil(site)
    done = cli("get", "--max-wait", 0, site.url("/1", "127.0.0.1"))
    assert (done.status, cause in done.err) == (1, True)
