"""Each gets one clear message and the right exit status, and nothing is lost."""

import gzip

import pytest

from tests.support.site import Response, Serial, epub_text, markers_in


def assert_refused(run, status, word):
    assert run.status == status
    assert 1 <= len(run.err.splitlines()) <= 2, run.err
    assert word in run.err.lower()


@pytest.mark.parametrize(
    "text", ["not a url", "", "ftp://stories.localhost/a", "file:///story.html", "javascript:go()"]
)
def test_what_is_no_web_address(cli, text):
    assert_refused(cli("get", text), 2, "http")


@pytest.mark.parametrize("content_type", ["application/pdf", "text/html"])
def test_a_pdf(cli, site, content_type):
    url = site.put("/story", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<<>>\nendobj\n", content_type=content_type)
    assert_refused(cli("get", url), 2, "pdf")
    assert cli("list", "--json").json == []


@pytest.mark.parametrize(
    "page",
    [
        "<title>Ink Plumbing</title><nav><a href=/>Home</a><a href=/contact>Contact</a></nav><h1>Call us today</h1>",
        "<title>Search</title><form><input name=q><button>Search</button></form>",
        "",
    ],
    ids=["shop_front", "form", "empty"],
)
def test_a_page_that_is_no_serial(cli, site, page, tmp_path):
    assert_refused(cli("get", site.put("/", page)), 2, "chapter")
    assert cli("list", "--json").json == []
    assert not list(tmp_path.glob("*.epub"))


def test_a_page_that_is_not_there(cli, site):
    run = cli("get", site.url("/nothing"))
    assert run.status in (1, 2)
    assert "404" in run.err
    assert cli("list", "--json").json == []


def test_a_site_that_is_down(cli, site):
    site.off()
    run = cli("get", site.url("/story"), "--max-wait", "1")
    assert run.status == 1
    assert site.host in run.err


@pytest.mark.parametrize("spell", ["  {} \n".format, lambda url: url.removeprefix("http://")], ids=["spaces", "bare"])
def test_a_carelessly_pasted_url_works(site, reader, spell):
    serial = Serial(site, 3)
    reader.assert_complete(reader.get(spell(serial.url(2))), serial)


def test_an_unwritable_path(cli, site, tmp_path):
    serial = Serial(site, 3)
    (tmp_path / "file").write_text("mine")
    run = cli("get", serial.url(2), "-o", tmp_path / "file" / "book.epub")
    assert run.status in (1, 2)
    assert str(tmp_path / "file") in run.err
    assert (tmp_path / "file").read_text() == "mine"


def test_an_unrelated_file_is_overwritten_only_when_named(cli, site, tmp_path):
    serial = Serial(site, 3)
    mine = tmp_path / f"{serial.title}.epub"
    mine.write_text("mine")
    [result] = cli("get", serial.url(2), "--json").json["works"]
    assert (mine.read_text(), markers_in(epub_text(result["file"]))) == ("mine", serial.markers())
    cli("get", serial.url(2), "-o", mine)
    assert markers_in(epub_text(mine)) == serial.markers()


def test_one_bad_url_among_several_costs_only_itself(cli, site):
    serial = Serial(site, 3)
    run = cli("get", site.url("/nothing"), serial.url(2), "--json")
    assert run.status != 0
    assert [work["chapters"] for work in run.json["works"] if work["file"]] == [3]


@pytest.mark.parametrize("fault", ["bomb", "loop", "nesting", "other_scheme"])
def test_a_chapter_past_a_limit_is_a_named_gap(site, reader, fault):
    serial = Serial(site, 4)
    url = serial.url(3)
    if fault == "bomb":
        site.put(url, Response(gzip.compress(bytes(200 << 20), 1), headers={"Content-Encoding": "gzip"}))
    elif fault == "nesting":
        site.put(url, "<div>" * 200_000)
    else:
        site.redirect(url, url if fault == "loop" else "ftp://stories.localhost/chapter", 302)
    outcome = reader.get(serial.url(1), "--max-wait", "5")
    assert (outcome.status, list(outcome.missing)) == (3, [url])
    assert reader.states() == ["stored", "stored", "missing", "stored"]
    assert len(site.requests(url)) <= 25


def test_a_forbidden_chapter_is_never_requested_and_the_rule_is_quoted(site, reader):
    serial = Serial(site, 4)
    site.robots("User-agent: *\nDisallow: /*/chapter-3$\n")
    outcome = reader.get(serial.url(1))
    assert "Disallow: /*/chapter-3$" in outcome.missing[serial.url(3)]
    assert site.requests(serial.url(3)) == []


def test_while_robots_txt_fails_nothing_else_is_requested(cli, site):
    serial = Serial(site, 3)
    site.robots("", status=503)
    run = cli("get", serial.url(1), "--max-wait", "1")
    assert (run.status, site.requests()) == (1, [])
    assert "robots.txt" in run.err
