import gzip
import itertools
import ssl
import time
import zlib

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.fetch.bodies import Body
from serialist.model.network.fetching import MAX_PAGE_BYTES
from tests.support.asking import get, raw_server
from tests.support.site import Cut, Reset, Response, Stall

TEXT = b"<p>It was a long way down.</p>" * 500
OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\n"


def gzipped(body):
    return Response(body, headers={"Content-Encoding": "gzip"})


def test_a_request_says_who_we_are_and_keeps_its_escapes(site, start):
    site.put("/a b", TEXT)
    answer = get(start(), site.url("/a%20b?x=%2F%7e#part"), referer=f"http://me:secret@{site.host}/list#top")
    assert (answer.status, answer.body, answer.content_type) == (200, TEXT, "text/html; charset=utf-8")
    assert [request.target for request in site.log] == ["/robots.txt", "/a%20b?x=%2F%7e"]
    assert all(request.headers["User-Agent"].startswith("Serialist/") for request in site.log)
    assert site.log[1].headers["Referer"] == f"http://{site.host}/list"


def test_an_unchanged_page_is_a_304(site, start):
    fetcher, url = start(), site.put("/1", TEXT)
    assert get(fetcher, url, etag=get(fetcher, url).etag).status == 304


@pytest.mark.parametrize(
    "fault",
    [Cut(), Reset(), 503, gzipped(gzip.compress(TEXT)[:-9]), gzipped(b"not gzip"), Response(TEXT[:9], 206)],
    ids=["cut", "reset", "503", "half gzip", "damaged gzip", "partial"],
)
def test_a_broken_answer_is_asked_for_again_and_never_returned(site, start, fault):
    url = site.put("/1", gzipped(gzip.compress(TEXT)))
    site.fail(url, fault)
    assert get(start(), url).body == TEXT
    assert len(site.requests(url)) == 2


@pytest.mark.parametrize("mid_body", [False, True])
def test_a_stall_leaves_time_for_another_attempt(site, start, mid_body):
    url = site.put("/1", TEXT)
    site.fail(url, Stall(mid_body=mid_body))
    assert get(start(deadline=1.2), url).body == TEXT


def test_the_client_sends_nothing_again_by_itself(site, start):
    url = site.put("/1", TEXT)
    site.fail(url, *[Reset()] * 9)
    assert "dropped" in get(start(max_wait=0), url).reason
    assert len(site.requests(url)) == 3


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.binary(min_size=1), st.sampled_from(["gzip", "two members", "zlib", "bare", "junk after"]), st.integers(1, 9))
def test_every_packing_is_unpacked_however_it_arrives(text, packing, step):
    packed = {
        "gzip": gzip.compress(text),
        "two members": gzip.compress(text[:1]) + gzip.compress(text[1:]),
        "zlib": zlib.compress(text),
        "bare": zlib.compress(text, wbits=-15),
        "junk after": gzip.compress(text) + b"\n<!-- 0.2 s -->",
    }[packing]
    body = Body(1000, compressed=True)
    for at in range(0, len(packed), step):
        body.add(packed[at : at + step])
    assert body.whole() == text


@pytest.mark.parametrize(
    "pieces",
    [
        lambda: [OK, b"Content-Encoding: gzip\r\n\r\n", gzip.compress(bytes(MAX_PAGE_BYTES + 1), 1)],
        lambda: itertools.chain([OK, b"\r\n"], itertools.repeat(bytes(2**16), 2**12)),
        lambda: [OK, b"Content-Length: 99999999999\r\n\r\n"],
    ],
    ids=["bomb", "endless", "declared"],
)
def test_a_body_over_the_limit_is_refused(start, pieces):
    with raw_server(lambda _: pieces()) as port:
        failure = get(start(), f"http://localhost:{port}/")
    assert (failure.kind, "16 MiB" in failure.reason) == ("over_limit", True)


PAGE = b"<html><body>" + TEXT + b"</body></html>"


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [([PAGE], PAGE), ([PAGE[:900], PAGE[:5000], PAGE], PAGE), ([PAGE[:-14]] * 2, PAGE[:-14])],
    ids=["whole", "cut twice", "never had closing tags"],
)
def test_a_page_without_a_length_must_end_like_a_page_or_come_twice(start, bodies, expected):
    left = list(bodies)
    with raw_server(lambda _: [OK + b"\r\n" + left.pop(0)]) as port:
        assert (get(start(), f"http://localhost:{port}/").body, left) == (expected, [])


def test_a_reset_is_not_the_end_of_a_body_without_a_length(start):
    with raw_server(lambda _: [OK + b"\r\n" + TEXT, Reset()]) as port:
        assert get(start(max_wait=0), f"http://localhost:{port}/").kind == "gave_up"


def test_a_trickle_is_refused_at_the_deadline(start):
    def trickle(_):
        yield OK + b"\r\n"
        for _ in range(2_000):
            time.sleep(0.02)
            yield b"."

    with raw_server(trickle) as port:
        failure = get(start(deadline=1), f"http://localhost:{port}/")
    assert (failure.kind, "trickling" in failure.reason) == ("over_limit", True)


def test_redirects_are_followed_and_each_hop_obeys_its_own_robots_txt(site, start):
    fetcher = start()
    site.robots("User-agent: *\nDisallow: /shut", host="b.localhost")
    final = site.put("/章", TEXT)
    moved = get(fetcher, site.redirect("/old", "/章"))
    assert (moved.url, moved.moved_permanently) == (site.url("/%E7%AB%A0"), True)
    assert not get(fetcher, site.redirect("/soon", final, 302)).moved_permanently
    assert get(fetcher, site.redirect("/away", site.url("/shut", "b.localhost"))).kind == "disallowed"
    assert site.requests("/shut") == []


def test_a_redirect_loop_or_to_another_scheme_is_refused(site, start):
    fetcher = start()
    assert get(fetcher, site.redirect("/loop", "/loop")).kind == "over_limit"
    assert len(site.requests("/loop")) == 21
    assert "not a web address" in get(fetcher, site.redirect("/mail", "mailto:me@stories.localhost")).reason


@pytest.mark.parametrize(
    ("trusted", "name"), [(True, "stories.localhost"), (True, "b.localhost"), (False, "stories.localhost")]
)
def test_a_certificate_must_be_trusted_and_for_the_name(start, tmp_path, monkeypatch, trusted, name):
    authority, tls, greetings = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert(name).configure_cert(tls)
    tls.sni_callback = lambda _, asked, __: greetings.append(asked)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with raw_server(lambda _: [OK, b"Content-Length: 2\r\n\r\nhi"], tls) as port:
        outcome = get(start(), f"https://stories.localhost:{port}/")
    if trusted and name == "stories.localhost":
        assert outcome.body == b"hi"
    else:
        assert (outcome.kind, greetings) == ("untrusted_certificate", ["stories.localhost"])


def test_https_to_a_plain_server_says_so(start):
    with raw_server(lambda _: [b"HTTP/1.1 400 Bad\r\n\r\n"]) as port:
        assert "only speak http" in get(start(), f"https://localhost:{port}/").reason


def test_a_proxy_resolves_for_us_unless_the_host_is_exempt(site, start):
    heads = []
    with raw_server(lambda head: heads.append(head) or [OK, b"\r\nproxied"]) as port:
        fetcher = start(proxies={"http": f"me:pw@127.0.0.1:{port}", "no": "other.test, .localhost"})
        assert get(fetcher, "http://stories.example/1").body == b"proxied"
        assert get(fetcher, site.put("/1", TEXT)).body == TEXT
    assert heads[0].startswith(b"GET http://stories.example/1 ")
    assert b"Proxy-Authorization: Basic bWU6cHc=" in heads[0]
