"""What stands between a reader and a chapter is named, and never stored in its place."""

import gzip
import json

import pytest

from tests.end_to_end.kinds.reader import over
from tests.support.site import Cut, Reset, Response, Serial, Stall, busy
from tests.support.site import markup as m

QUICKLY = ("--max-wait", "1")


def all_but(serial, *numbers):
    return [marker for chapter in serial.chapters if chapter.number not in numbers for marker in chapter.markers]


@pytest.mark.parametrize(
    ("markup", "gate"),
    [
        (
            m.MANGA_THEME,
            '<div class="premium-block">This chapter is locked! <a href="/coins/">Unlock it for 40 coins</a></div>',
        ),
        (
            m.BLOCK_BLOG,
            '<div class="wp-block-group"><h3>Keep reading with a membership</h3><p>The rest of this post is for paying'
            ' subscribers.</p><a class="wp-block-button__link" href="/join/">Subscribe</a></div>',
        ),
        (m.CHINESE, '<div class="vip">本章为VIP章节，订阅后即可阅读全文。<a href="/pay/">立即订阅</a></div>'),
    ],
    ids=["coins", "members", "vip"],
)
def test_a_teaser_is_locked_and_a_later_run_fills_the_gap(site, reader, markup, gate):
    serial = Serial(site, 5, theme=markup, paragraphs=12)
    whole = serial[4].paragraphs
    serial[4].paragraphs = [*whole[:2], gate]
    serial.publish()
    outcome = reader.get(serial.url(2))
    assert (outcome.status, list(outcome.missing)) == (3, [serial.url(4)])
    assert reader.states() == ["stored", "stored", "stored", "locked", "stored"]
    assert outcome.markers == all_but(serial, 4)
    serial[4].paragraphs = whole
    serial.publish()
    reader.assert_exact(reader.update(), serial)


CHALLENGE = """<!DOCTYPE html><html><head><title>Just a moment...</title></head><body><div class="main-content">
<h1>stories.localhost</h1><h2>Checking if the site connection is secure</h2><noscript>Enable JavaScript and cookies to
continue</noscript><form id="challenge-form" method="POST"></form></div></body></html>"""


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        (m.FICTION_HOST, None),
        (m.NOVEL_PORTAL, 'Please verify that you are human to continue reading.<div class="g-recaptcha"></div>'),
        (
            m.CLASSIC_BLOG,
            "We have noticed unusual traffic from your network. Complete the check to prove you are no robot.",
        ),
        (m.CHINESE, "访问过于频繁，请输入验证码后继续阅读。"),
        (m.MANGA_THEME, "Error establishing a database connection. Please try again later."),
    ],
    ids=["whole_page", "captcha_in_template", "words_in_template", "chinese", "error_in_template"],
)
def test_a_bot_check_or_error_with_status_200_is_never_stored(site, reader, markup, words):
    serial = Serial(site, 5, theme=markup)
    whole = serial[5].paragraphs
    serial[5].paragraphs = [words or ""]
    serial.publish()
    if words is None:
        site.put(serial.url(5), CHALLENGE)
    outcome = reader.get(serial.url(1), *QUICKLY)
    assert outcome.status == 3
    assert serial.url(5) in outcome.missing
    assert reader.states()[4] == "missing"
    assert (words or "connection is secure")[:12] not in outcome.book.text
    assert len(site.requests(serial.url(5))) <= 3
    serial[5].paragraphs = whole
    serial.publish()
    reader.assert_exact(reader.get(serial.url(1), "--max-wait", "10"), serial)


@over(m.FAN_ARCHIVE, m.CLASSIC_BLOG)
def test_the_readers_cookies_open_their_site_and_go_nowhere_else(site, reader, tmp_path, markup):
    serial = Serial(site, 4, theme=markup)
    serial[2].paragraphs.append(f'<img src="{site.url("/pixel.png", "cdn.localhost")}" alt="">')
    serial.publish()
    form = '<form method="post"><input name="user"><input type="password" name="pass"></form>'
    site.put("/login", f"<title>Log in</title><h1>Log in</h1><p>You must be logged in to read this.</p>{form}")
    refusal = Response("", 302, headers={"Location": "/login"}) if markup is m.FAN_ARCHIVE else site.page("/login")

    def members_only(request):
        is_guarded = site.url(request.path) in serial.urls()[2:]
        return refusal if is_guarded and "session=open-sesame" not in request.headers.get("Cookie", "") else None

    site.intercept = members_only
    outcome = reader.get(serial.url(1), *QUICKLY)
    assert (outcome.status, outcome.markers) == (3, all_but(serial, 3, 4))

    cookies = tmp_path / "cookies.txt"
    cookies.write_text(
        f"# Netscape HTTP Cookie File\n#HttpOnly_{serial.host}\tFALSE\t/\tFALSE\t0\tsession\topen-sesame\n"
    )
    assert reader.get(serial.url(1), "--cookies", cookies).markers == serial.markers()
    assert {request.host for request in site.log if request.headers.get("Cookie")} == {serial.host}


@over(m.FICTION_HOST, m.HOSTED_BLOG.but(has_contents=False))
def test_refusals_resets_and_cut_bodies_are_retried(site, reader, markup):
    serial = Serial(site, 6, theme=markup)
    whole = gzip.compress(site.page(serial.url(6))(None).body)
    half = Response(whole[: len(whole) * 2 // 3], headers={"Content-Encoding": "gzip"})
    for number, fault in {1: 502, 2: busy(1), 4: Reset(), 5: Cut(), 6: half}.items():
        site.fail(serial.url(number), fault)
    reader.assert_gets_exactly(serial)


@over(m.NOVEL_PORTAL, m.JAPANESE)
def test_a_rerun_fetches_only_the_gaps(site, reader, markup, monkeypatch):
    monkeypatch.setenv("SERIALIST_DEADLINE", "9")
    serial = Serial(site, 6, theme=markup)
    site.remove(serial.url(2))
    site.fail(serial.url(6), *[Stall(mid_body=True)] * 9)
    outcome = reader.get(serial.url(3), *QUICKLY)
    assert (outcome.status, list(outcome.missing)) == (3, [serial.url(2), serial.url(6)])
    assert "404" in outcome.missing[serial.url(2)]
    assert outcome.markers == all_but(serial, 2, 6)
    assert serial[2].title in outcome.book.text

    site.fail(serial.url(6))
    site.release()
    serial.publish()
    site.log.clear()
    reader.assert_gets_exactly(serial, start=None)
    assert [url for url in serial.urls() if site.requests(url)] == [serial.url(2), serial.url(6)]


def scripted_serial(site, how):
    serial = Serial(site, 3, theme=m.SCRIPT_SHELL if how == "fetched" else m.NOVEL_PORTAL)
    for chapter in serial.chapters:
        html = serial.theme.text(chapter.paragraphs)
        data = json.dumps({"title": chapter.title, "html": html})
        site.put(f"/api/text/{chapter.number}", data, content_type="application/json")
        if how == "written":
            site.put(f"/js/{chapter.number}.js", f"document.write({json.dumps(html)})", content_type="text/javascript")
    if how == "written":
        stories = [chapter.paragraphs for chapter in serial.chapters]
        for chapter in serial.chapters:
            chapter.paragraphs = [f'<div><script src="/js/{chapter.number}.js"></script></div>']
        serial.publish()
        for chapter, story in zip(serial.chapters, stories, strict=True):
            chapter.paragraphs = story
    return serial


@pytest.mark.parametrize("how", ["fetched", "written"])
def test_an_empty_shell_is_missing_with_the_reason(site, reader, how):
    serial = scripted_serial(site, how)
    run = reader.cli("get", serial.contents_url, "-o", f"{reader.folder}/", "--browser", "not-installed")
    assert run.status in (1, 3)
    assert "script" in run.err
    assert [chapter["state"] for chapter in reader.json("show", serial.contents_url)["chapters"]] == ["missing"] * 3


@pytest.mark.parametrize("how", ["fetched", "written"])
def test_the_browser_renders_an_empty_shell(site, reader, chromium, how):
    serial = scripted_serial(site, how)
    reader.assert_exact(reader.get(serial.contents_url, "--browser", chromium), serial)
