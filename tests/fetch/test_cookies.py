import codecs
import json

import pytest

from serialist.fetch.cookie_files import parse_cookies
from serialist.fetch.cookies import Jar, cookie_header, parse_set_cookie
from serialist.fetch.targets import target_of
from serialist.model.errors import InputError
from tests.support.asking import get
from tests.support.site import Response

CLEAN = (
    "# Netscape HTTP Cookie File\n\n"
    "#HttpOnly_.stories.example\tTRUE\t/\tFALSE\t0\tlogin\ta=b\n"
    'stories.example\tFALSE\t/read\tTRUE\t4102444800\ttheme\t"dark café"\n'
    "stories.example\tFALSE\t/\tFALSE\t1\told\tgone\n"
    "stories.example\tFALSE\t/\tFALSE\t\tempty\t\n"
    ".bank.example\tTRUE\t/\tFALSE\t0\tbank\tsecret\n"
)
SAVED = {
    "windows": codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "ansi": CLEAN.encode("cp1252"),
    "spaces": CLEAN.replace("\t", "    ").encode(),
    "no header": CLEAN.split("\n", 2)[2].rstrip().encode(),
    "lower case": CLEAN.replace("TRUE", "true").replace("FALSE", "false").encode(),
}


def sent(cookies, url, typed="stories.example"):
    return cookie_header(Jar(cookies).cookies_for(target_of(url), typed))


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(how):
    assert parse_cookies(SAVED[how]) == parse_cookies(CLEAN.encode())


def test_cookies_go_by_domain_path_scheme_and_expiry_and_to_the_typed_site_only():
    cookies = parse_cookies(CLEAN.encode())
    assert sent(cookies, "https://stories.example/read/1") == 'theme="dark café"; login=a=b; empty='
    assert sent(cookies, "http://stories.example/read/1") == sent(cookies, "https://stories.example/ready")
    assert sent(cookies, "https://img.stories.example/read") == "login=a=b"
    assert sent(cookies, "https://otherstories.example/") == sent(cookies, "https://bank.example/") == ""


def test_an_extensions_json_is_read_too():
    saved = [{"domain": ".stories.example", "name": "login", "value": "1", "path": "/", "session": True}]
    assert sent(parse_cookies(json.dumps(saved).encode()), "http://www.stories.example/") == "login=1"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "no cookies"), (b"# hi\nlogin=secret", "line 2"), (b"[{", "JSON"), (b"[{}]", "entry 1")]
)
def test_a_bad_file_is_refused_without_quoting_it(data, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_cookies(data)
    assert "secret" not in str(refusal.value)


def test_a_missing_file_is_reported_before_anything_is_fetched(start, tmp_path):
    with pytest.raises(InputError, match="can't be read"):
        start(cookie_file=tmp_path / "none.txt")


@pytest.mark.parametrize(("domain", "kept"), [("stories.co.uk", True), ("co.uk", False), ("bank.co.uk", False)])
def test_a_site_sets_cookies_only_for_itself(domain, kept):
    assert bool(parse_set_cookie(f"a=1; Domain={domain}", target_of("https://www.stories.co.uk/"))) == kept


@pytest.mark.parametrize(
    ("expires", "header"),
    [("Thu, 01-Jan-70 00:00:01 GMT", ""), ("Fri, 31-Dec-9999 23:59:59 GMT", "a=1"), ("never", "a=1")],
)
def test_an_expiry_as_servers_write_it(expires, header):
    url = "https://stories.example/"
    assert sent([parse_set_cookie(f"a=1; Expires={expires}", target_of(url))], url) == header


def test_the_readers_login_does_not_follow_a_redirect_to_another_site(site, start, tmp_path):
    file = tmp_path / "cookies.txt"
    file.write_text("".join(f"{host}\tFALSE\t/\tFALSE\t0\tlogin\t1\n" for host in (site.host, "b.localhost")))
    fetcher = start(cookie_file=file)
    url = site.redirect("/1", site.put(site.url("/2", "b.localhost"), "text"))
    assert get(fetcher, url).used_cookies
    assert not get(fetcher, url, visitor="guest").used_cookies
    assert [request.headers["Cookie"] for request in site.requests()] == ["login=1", None, None, None]


def test_a_session_cookie_is_sent_back_by_its_own_visitor_until_it_is_cleared(site, start):
    fetcher, page = start(), site.put("/read/1", "text")
    gate = site.put("/gate", Response("", 302, headers={"Set-Cookie": "seen=1; Path=/", "Location": "/read/1"}))
    assert not get(fetcher, gate).used_cookies
    get(fetcher, page, visitor="guest")
    get(fetcher, site.put("/out", "", headers={"Set-Cookie": "seen=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"}))
    get(fetcher, page)
    assert [request.headers["Cookie"] for request in site.requests(page)] == ["seen=1", None, None]
