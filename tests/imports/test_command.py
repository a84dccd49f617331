"""`serialist import`, from files to the library."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.import_files import firefox_history
from tests.support.site import Serial
from tests.support.site import markup as m
from tests.support.site.mixed import Blog

READING = [
    (f"https://www.ink.example/salt-road/chapter-{n}", f"Chapter {n} - The Salt Road | Ink", 1_700_000_000 + at)
    for at, n in enumerate([1, 2, 3, 4, 2])
]
PRIVATE = [
    ("https://bank.example/accounts/1", "Current account", 1_700_000_100),
    ("https://search.example/?q=salt+road+chapter+3", "salt road chapter 3 - Search", 1_700_000_101),
    ("file:///home/me/taxes.pdf", "taxes.pdf", 1_700_000_102),
]


@pytest.fixture
def history(tmp_path):
    with closing(firefox_history(tmp_path / "places.sqlite", READING + PRIVATE)):
        yield tmp_path / "places.sqlite"


def captured(cli):
    return sorted({capture["url"] for capture in cli("captures", "--json").json})


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_history_that_firefox_holds_gives_its_serials_and_the_place(cli, history):
    with pytest.raises(sqlite3.OperationalError, match="locked"), closing(sqlite3.connect(history, timeout=0)) as other:
        other.execute("SELECT * FROM moz_places")
    run = cli("import", history, "--json")
    assert (run.status, run.json["imported"], run.json["sites"]) == (0, 5, [{"host": "www.ink.example", "visits": 5}])
    assert captured(cli) == [url for url, _, _ in READING[:4]]
    cli("rules", "suggest", "--all", "--accept")
    assert READING[1][0] in str(cli("show", "Salt Road", "--json").json["position"])


def test_importing_twice_changes_nothing(any_context, cli, history, tmp_path):
    listed = write(tmp_path / "list", "url,title,note\nhttps://a.example/1,One,Good\nhttps://a.example/2,Two,\n")
    assert cli("import", history, listed, "--json").json["imported"] == 7
    before = cli("captures", "--json").json
    assert cli("import", listed, history, "--json").json["imported"] == 0
    assert cli("captures", "--json").json == before


def test_a_dry_run_shows_the_sites_and_stores_nothing(cli, history):
    run = cli("import", history, "--dry-run")
    assert "www.ink.example" in run.out
    assert "2 other sites" in run.out
    assert "bank" not in run.out
    assert captured(cli) == []


def test_host_takes_that_site_whatever_it_looks_like(cli, history):
    cli("import", history, "--host", "BANK.example")
    assert captured(cli) == [PRIVATE[0][0]]


def test_a_host_that_matches_nothing_is_named(cli, history):
    assert "inc.example" in cli("import", history, "--host", "inc.example").err


def test_other_formats_keep_every_row_as_written(cli, tmp_path):
    urls = ["https://bank.example", "https://ink.example/塩/1"]
    assert cli("import", write(tmp_path / "tabs", "\n".join(urls))).status == 0
    assert captured(cli) == urls


def test_a_bad_row_is_named_with_its_line(cli, tmp_path):
    run = cli("import", write(tmp_path / "rows.csv", "url,title\nhttps://a.example/1,One\nnonsense,Two\n"), "--json")
    assert (run.status, run.json["imported"]) == (3, 1)
    assert [skip["where"] for skip in run.json["skipped"]] == [f"{tmp_path / 'rows.csv'}, line 3"]


def test_a_file_that_breaks_late_imports_nothing(cli, tmp_path):
    rows = "".join(f'{{\n "url": "https://a.example/{n}"\n}}\n' for n in range(6000))
    broken = write(tmp_path / "broken.json", rows + '{\n "url": ')
    run = cli("import", broken)
    assert (run.status, len(run.err.splitlines())) == (2, 1)
    assert captured(cli) == []
    run = cli("import", broken, tmp_path / "absent", write(tmp_path / "good", "https://b.example/1"), "--json")
    assert (run.status, len(run.json["skipped"])) == (3, 2)
    assert captured(cli) == ["https://b.example/1"]


@pytest.mark.parametrize("has_page", [True, False])
def test_feeds_become_follows_with_no_request(cli, site, tmp_path, has_page):
    blog = Blog(site, m.CLASSIC_BLOG, chapters=3)
    serial = blog.serials[0]
    category = site.url(f"/category/{serial.slug}/")
    page = f'htmlUrl="{category}"' if has_page else ""
    opml = write(tmp_path / "feeds", f'<opml><outline text="{serial.title}" xmlUrl="{category}feed/" {page}/></opml>')
    assert [cli("import", opml, "--json").json["imported"] for _ in range(2)] == [1, 0]
    assert [work["title"] for work in cli("list", "--json").json] == [serial.title]
    assert site.log == []
    cli("update")
    assert [chapter["url"] for chapter in cli("show", serial.title, "--json").json["chapters"]] == serial.urls()


def test_a_history_that_chromium_wrote_gives_the_works_and_positions(cli, site, chromium, tmp_path):
    from playwright.sync_api import sync_playwright

    serials = [
        Serial(site, 6, seed=0, theme=m.FICTION_HOST, host="harbour.localhost"),
        Serial(site, 6, seed=1, theme=m.FICTION_HOST, host="harbour.localhost"),
        Serial(site, 6, seed=2, theme=m.JAPANESE, host="shosetsu.localhost"),
    ]
    stops = [4, 2, 3]
    shortcut = site.redirect(site.url("/latest", "harbour.localhost"), serials[1].url(2), 302)
    bank = site.put(site.url("/accounts", "bank.localhost"), "<title>Your accounts</title>")
    visits = [bank, serials[0].contents_url, *serials[0].urls()[:4], *serials[1].urls()[:3], *serials[2].urls()[:3]]
    profile = tmp_path / "profile"
    only_loopback = "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(profile, executable_path=chromium, args=[only_loopback])
        for url in [*visits, shortcut]:
            browser.pages[0].goto(url)
        browser.close()

    run = cli("import", profile / "Default" / "History", "--json")
    assert {entry["host"] for entry in run.json["sites"]} == {"harbour.localhost", "shosetsu.localhost"}
    assert captured(cli) == sorted(visits[1:])
    cli("rules", "suggest", "--all", "--accept")
    assert sorted(work["title"] for work in cli("list", "--json").json) == sorted(serial.title for serial in serials)
    for serial, stop in zip(serials, stops, strict=True):
        assert serial.url(stop) in str(cli("show", serial.title, "--json").json["position"])
