"""Other tests trust what the site logs and how it fails, so that is checked here."""

import http.client
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.support.site import Cut, Reset, Serial, Site, Stall, busy, markers_in


@pytest.fixture
def site():
    with Site() as running:
        yield running


def ask(url, **headers):
    parts = urlsplit(url)
    with closing(http.client.HTTPConnection("127.0.0.1", parts.port, timeout=30)) as connection:
        connection.request("GET", parts.path, headers={"Host": parts.netloc, **headers})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def test_hosts_have_their_own_pages_and_markers(site):
    one, other = Serial(site, 3), Serial(site, 3, host="other.localhost")
    assert markers_in(ask(one.url(2))[1]) == one[2].markers
    assert markers_in(ask(other.url(2))[1]) == other[2].markers
    assert len({*one.markers(), *other.markers()}) == 48


def test_an_etag_holds_until_the_page_changes(site):
    serial = Serial(site)
    validator = {"If-None-Match": ask(serial.url(2))[2]["ETag"]}
    assert ask(serial.url(2), **validator)[0] == 304
    _, new = serial.edit(2)
    assert new in ask(serial.url(2), **validator)[1]


def test_faults_come_in_turn_and_then_the_page(site):
    url = site.put("/page", "whole page")
    site.fail(url, 503, busy(2), Reset(), Cut())
    assert ask(url)[0] == 503
    assert ask(url)[2]["Retry-After"] == "2"
    with pytest.raises(ConnectionError):
        ask(url)
    with pytest.raises(http.client.IncompleteRead):
        ask(url)
    assert ask(url)[:2] == (200, "whole page")
    assert len(site.requests(url)) == 5


def test_stalled_requests_count_towards_the_peak(site):
    url = site.put("/page", "whole page")
    site.fail(url, Stall(), Stall(mid_body=True), Stall())
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(ask, [url] * 3)
        site.wait_for(lambda: len(site.log) == 3)
        site.release()
        assert [answer[1] for answer in answers] == ["whole page"] * 3
    assert site.peak == 3


def test_it_comes_back_on_the_same_port(site):
    url = site.put("/page", "here")
    ask(url)
    site.off()
    with pytest.raises(OSError):
        ask(url)
    site.on()
    assert ask(url)[1] == "here"
