"""Sites that need their scripts: whole with a browser, and whole or said without one."""

import io
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from serialist.fetch.browser import browser
from tests.support.running_app import until
from tests.support.site import Epub, Serial, Stall, markers_in, scripted

# Each theme, its length, and the chapter to start from, or else the contents.
KINDS = {
    "posted list": (scripted.PostedList, 3, None),
    "scrolled list": (scripted.ScrolledList, 6, None),
    "button list": (scripted.ButtonList, 6, 2),
    "tab list": (scripted.TabList, 3, None),
    "scrolled text": (scripted.ScrolledText, 3, 2),
    "next buttons": (scripted.NextButtons, 3, 2),
    "app": (scripted.App, 3, 2),
    "routes in the fragment": (scripted.HashApp, 3, 2),
    "one page": (scripted.OnePage, 3, None),
    "one page with cards": (scripted.OnePageWithCards, 3, None),
    "one page beside a panel": (scripted.OnePageBesideAPanel, 3, None),
    "one page with buttons": (scripted.OnePageWithButtons, 3, None),
}
COMICS = {"array": scripted.ArrayComic(scripted.PANEL_IN_MAIN), "api": scripted.ApiComic()}


def published(site, kind):
    theme, length, start = KINDS[kind]
    serial = Serial(site, length, theme=theme(scripted.PANEL_IN_MAIN) if kind == "posted list" else theme())
    return serial, serial.url(start) if start else serial.contents_url


@pytest.mark.parametrize("kind", KINDS)
def test_a_browser_gets_the_whole_book_and_it_can_be_read_again_offline(site, reader, chromium, kind):
    serial, url = published(site, kind)
    reader.assert_complete(reader.get(url), serial)
    assert not [request.path for request in site.log if request.path.startswith("/never/")]
    assert all(len(site.requests(file)) <= 1 for file in ("/app.js", "/app.css", "/js/work.js"))
    assert all("Serialist" in request.headers["User-Agent"] for request in site.log)
    site.off()
    assert reader.json("reextract", reader.work)["works"][0]["changed"] == 0
    assert markers_in(reader.export().text) == serial.markers()


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_browser_the_book_is_whole_or_the_run_asks_for_one(site, cli, kind):
    serial, url = published(site, kind)
    run = cli("get", url, "-o", "book.epub", "--json")
    [result] = run.json["works"]
    text = Epub(result["file"]).text if result["file"] else ""
    assert "another valley" not in text
    if markers_in(text) != serial.markers():
        assert run.status in (1, 3) and "browser" in run.out


def test_a_scripted_list_is_rendered_again_for_an_update(site, reader, chromium):
    serial, url = published(site, "posted list")
    reader.get(url)
    serial.add()
    reader.assert_complete(reader.update(), serial)
    assert len(site.requests(serial.url(1))) == len(site.requests(serial.url(4))) == 1


def test_text_that_was_cut_short_for_want_of_a_browser_stays_doubted_until_there_is_one(site, reader, chromium):
    serial, lacking = Serial(site, 2, theme=scripted.TextByLinkedScript()), ("--browser", "not-installed")
    assert reader.get(serial.url(1), *lacking).status == 3
    serial.add()
    updated = reader.update(*lacking)
    assert updated.status == 3 and "text_by_script" in updated.doubts
    reader.assert_complete(reader.update(), serial)
    serial.add()
    later = reader.update("--recheck", *lacking)
    assert (later.status, reader.states()) == (3, ["stored"] * 3 + ["missing"])
    assert later.markers == serial.markers()[:-8]


def test_a_view_ends_where_the_next_begins_though_its_text_is_never_twice_the_same(site, reader, chromium):
    serial = Serial(site, 3, theme=scripted.RestlessOnePage())
    reader.assert_complete(reader.get(serial.contents_url), serial)


def test_what_robots_txt_bars_is_not_fetched_for_a_script_and_the_run_says_so(site, cli, chromium):
    _, url = published(site, "scrolled list")
    site.robots("User-agent: *\nDisallow: /v2/")
    run = cli("get", url, "--json")
    assert not site.requests("/v2/parts")
    assert run.status == 3 and "robots.txt" in run.out


def pictures_of(book):
    return [Image.open(io.BytesIO(data)).size for _, data in book.images()[1:]]  # After the cover.


@pytest.mark.parametrize("theme", COMICS.values(), ids=COMICS)
def test_a_comic_has_every_picture_that_its_script_knows(site, reader, chromium, theme):
    serial = Serial(site, 3, theme=theme)
    outcome = reader.get(serial.url(2))
    assert (outcome.status, outcome.result["chapters"]) == (0, 3), outcome.said
    assert pictures_of(outcome.book) == [size for chapter in serial.chapters for size in theme.sizes(chapter)]


@pytest.mark.parametrize("theme", COMICS.values(), ids=COMICS)
def test_without_a_browser_a_comic_is_whole_or_the_run_asks_for_one(site, cli, theme):
    run = cli("get", Serial(site, 3, theme=theme).url(2), "-o", "book.epub", "--json")
    if run.status == 0:
        assert len(pictures_of(Epub("book.epub"))) == 9
    else:
        assert "browser" in run.out


def test_a_site_whose_scripts_bring_nothing_never_starts_the_browser(site, reader, chromium, monkeypatch):
    class Busy(scripted.Unlinked):
        def frame(self, serial, title, main):
            script = """<button onclick="document.body.classList.toggle('dark')">Night</button>
                <script>fetch("/count?page=" + location.pathname)</script>"""
            return super().frame(serial, title, main + script)

    looked_for = []
    monkeypatch.setattr(browser, "find_program", looked_for.append)
    serial = Serial(site, 4, theme=Busy())
    reader.assert_complete(reader.get(serial.url(2)), serial)
    assert not looked_for


@pytest.mark.parametrize("panel", [scripted.PANEL_IN_MAIN, scripted.Unlinked().panel], ids=["in main", "outside"])
def test_a_panel_of_other_works_is_never_taken_in_silence_for_a_list_that_is_absent(site, cli, panel):
    [result] = cli("get", Serial(site, 2, theme=scripted.Unlisted(panel)).contents_url, "--json").json["works"]
    assert result["error"] or result["doubts"]


def test_a_home_page_that_only_introduces_the_work_is_left_by_its_read_link(site, reader):
    serial = Serial(site, 3)
    about = scripted.paragraphs_of(serial.write())
    home = f'<title>{serial.title}</title><nav><a href="{serial.contents_url}">Read</a></nav><main>{about}</main>'
    reader.assert_complete(reader.get(site.put("/", home)), serial)


def living_among(processes):
    """Those that are alive of these processes and their descendants."""
    facts = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, *_ = path.read_text().rpartition(")")[2].split()
            facts |= {int(path.parent.name): int(parent)} if state != "Z" else {}
    found = set(processes)
    while children := {pid for pid, parent in facts.items() if parent in found} - found:
        found |= children
    return found & facts.keys()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ctrl_c_leaves_no_browser_behind(site, chromium):
    _, url = published(site, "app")
    site.fail("/v2/work", Stall())
    start = "import signal; signal.signal(2, signal.default_int_handler); from serialist.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", start, "get", url], start_new_session=True) as process:
        site.wait_for(lambda: site.requests("/v2/work"))
        started = living_among({process.pid})
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130 and len(started) > 2
    until(lambda: not living_among(started))
