import itertools
import tempfile
from collections import defaultdict
from urllib.parse import quote, unquote

import pytest

from serialist.library.captures import recording
from serialist.library.download.get import get_works, update_works
from serialist.library.reading import places
from serialist.library.reading import shelf as works
from serialist.library.works import following
from serialist.model.jobs import standing_notice
from serialist.model.network.fetching import Notice
from serialist.web.pages import (
    capture,
    connect,
    mending,
    offline,
    reader,
    search,
    several,
    shelf,
    sites,
    teaching,
    tools,
    work,
)
from tests.support.running_app import Offline, serving, until
from tests.support.site import Serial, Stall, busy, markers_in, picture
from tests.support.stocked_library import Stock, numbered
from tests.web.furnishing import Comic


def texts(tree, selector):
    return [node.text(strip=True) for node in tree.css(selector)]


def test_a_refused_address_stays_in_its_field(app):
    refused = app.post("/works", url="not an address")
    assert refused.status_code == 400
    assert 'value="not an address"' in refused.text
    assert "is not a web address" in refused.text


def test_a_failed_download_says_why_and_can_be_tried_again(app, site):
    serial = Serial(site, 2)
    site.remove(serial.url(1))
    app.post("/works", url=serial.url(1))
    assert "404" in until(lambda: app.page("/jobs").css_first("[data-state=failed]")).text()
    serial.publish()
    app.post(app.page("/").css_first("[formaction$=try-now]").attrs["formaction"])
    until(lambda: texts(app.page("/"), "#jobs .state") == ["2 new chapters."])


def test_asking_twice_is_one_job(app, site):
    serial = Serial(site, 2)
    site.fail(serial.url(1), Stall())
    assert app.jobs.add(app.context, serial.url(1)).id == app.jobs.add(app.context, f" {serial.url(1)}#top").id


def test_the_follower_leaves_a_work_to_the_job_that_is_fetching_it(app, site):
    serial = Serial(site, 3)
    site.fail(serial.url(3), Stall())
    app.jobs.add(app.context, serial.url(1))
    work_id = until(lambda: site.requests(serial.url(3)) and app.jobs.recent(app.context)[0].work)
    assert app.jobs.check_on_schedule(app.context, work_id) == []
    site.release()
    until(lambda: not app.jobs.recent(app.context)[0].is_active)
    serial.add()
    assert [result.new for result in app.jobs.check_on_schedule(app.context, work_id)] == [1]


@pytest.mark.parametrize(
    ("kinds", "shown"),
    [
        ("sent late", "late"),
        ("late abandoned paused waiting sent late", "abandoned"),
        ("unreachable sent abandoned", "unreachable"),
        ("unreachable recovered sent", "sent"),
    ],
)
def test_bad_news_stands_until_the_site_answers(kinds, shown):
    notice = None
    for kind in kinds.split():
        notice = standing_notice(notice, Notice(kind, "stories.example", ""))
    assert notice.kind == shown


def test_only_a_stale_followed_work_is_checked_on_opening(app, site):
    fresh = app.shelve(Serial(site, 2))
    unchecked, _ = following.follow(app.context, Serial(site, 2, seed=1).url(1))
    assert not app.page(fresh).css("[data-on-opening]")
    assert app.page(f"/works/{unchecked.id}").css("[data-on-opening]")
    app.post(f"/works/{unchecked.id}/following", follow="False")
    assert texts(app.page(f"/works/{unchecked.id}"), "#following") == ["Follow"]
    app.post(f"/works/{unchecked.id}/following", follow="True")
    assert works.entry(app.context, unchecked.id).work.following


def test_a_long_work_opens_at_the_readers_place_with_states_and_versions(any_context, site, monkeypatch):
    monkeypatch.setattr(work, "CHAPTERS_A_PAGE", 3)
    with serving(any_context) as app:
        serial = Serial(site, 8)
        path = app.shelve(serial)
        places.move(app.context, serial.url(5))
        old, new = serial.edit(4)
        serial.remove(6)
        update_works(app.context, recheck=True, fetcher=app.fetcher)
        assert texts(app.page(path), ".chapters .tag") == ["2 versions", "your place", "removed"]
        assert texts(app.page(f"{path}?page=99"), ".chapters .title") == serial.titles()[-2:]

        versions = f"{app.chapter(path, 4)}/versions"
        changes = app.page(versions)
        assert markers_in(" ".join(texts(changes, "del"))) == [old]
        assert markers_in(" ".join(texts(changes, "ins"))) == [new]
        app.post(versions, version="1")
        assert old in app.page(app.chapter(path, 4)).text()


def test_a_tab_that_was_left_open_does_not_drag_the_place_back(app, site):
    serial = Serial(site, 2)
    path = app.shelve(serial)
    places.move(app.context, serial.url(2), 3)
    assert app.post(f"{app.chapter(path, 1)}/place", paragraph="5").status_code == 409
    assert app.position(path) == (serial.url(2), 3)


def test_notes_can_be_edited_and_deleted(app, site):
    path = app.shelve(Serial(site, 2))
    app.post(f"{app.chapter(path, 2)}/notes", text="one")
    action = app.page(path).css_first(".notes form").attrs["action"]
    app.post(action, text="two")
    assert texts(app.page(app.chapter(path, 2)), ".note-text") == ["two"]
    assert texts(app.page(app.chapter(path, 1)), ".note-text") == []
    app.post(action, delete="true")
    assert texts(app.page(path), ".note-text") == []


def test_details_can_be_corrected_and_a_bad_cover_loses_nothing(app, site):
    path = app.shelve(Serial(site, 2))
    refused = app.post(f"{path}/edit", files={"cover": ("a.png", b"not a picture")}, title="Mine", author="Me")
    assert refused.status_code == 400
    assert 'value="Mine"' in refused.text
    app.post(f"{path}/edit", files={"cover": ("a.png", picture())}, title="Mine", author="Me")
    assert app.get(app.page("/").css_first("img.cover").attrs["src"]).headers["content-type"] == "image/jpeg"
    assert texts(app.page("/"), ".shelf .title") == ["Mine"]
    app.post(f"{path}/remove")
    assert "Removed Mine." in app.page("/").text()
    assert app.get(path).status_code == 404


def test_a_comic_is_shown_and_downloaded_from_the_archive(app, site, tmp_path, monkeypatch):
    path = app.shelve(Serial(site, 2, theme=Comic(), title="Ünï Panels"))
    site.off()
    sources = [image.attrs["src"] for image in app.page(app.chapter(path, 1)).css(".comic img")]
    assert [app.get(source).content for source in sources] == [picture(800, 601), picture(800, 602)]
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    for link in app.page(path).css(".formats a"):
        disposition = unquote(app.get(link.attrs["href"]).headers["content-disposition"])
        assert disposition.startswith("attachment")
        assert disposition.replace(".kepub.epub", ".kepub").endswith(
            f"Ünï Panels.{link.attrs['href'].rpartition('.')[2]}"
        )
    until(lambda: not list((tmp_path / "scratch").iterdir()))


def test_an_upload_is_imported_with_what_was_skipped_named_and_can_be_taught_at_once(app):
    rows = [
        f"https://{host}/s/salt/{n};Chapter {n} - Sält Road" for host in ("a.example", "b.example") for n in (1, 2, 3)
    ]
    sheet = "\r\n".join(["url;title", *rows, "no address;Lost"]).encode("utf-16")
    answer = app.post("/import", files=[("files", ("../my list.csv", sheet)), ("files", ("empty.json", b""))])
    assert "6 found, 6 new" in answer.text
    assert "1 skipped" in answer.text
    assert tempfile.gettempdir() not in answer.text
    app.post("/captures")
    assert texts(app.page("/"), ".shelf .title") == ["Sält Road"] * 2
    first = app.page("/").css_first(".shelf .title").attrs["href"]
    assert "isn’t stored" in app.page(app.page(first).css_first(".chapters a").attrs["href"]).text()


def test_the_share_target_finds_the_address_in_shared_text_and_changes_nothing(app):
    target = app.get("/manifest.webmanifest").json()["share_target"]
    form = app.page(f"{target['action']}?{target['params']['text']}=Chapter 4 - https://ink.example/4")
    assert [field.attrs["value"] for field in form.css("label input")] == ["https://ink.example/4", "Chapter 4"]
    assert app.get("/api/v1/captures").json()["items"] == []


def test_the_sites_page_charts_a_refusal(app, site):
    serial = Serial(site, 3)
    site.fail(serial.url(2), busy(0))
    app.shelve(serial)
    page = until(lambda: (page := app.page("/sites")).css(".chart .refusal") and page)
    assert "1 refusal" in page.css_first(".site").text()


def test_no_page_breaks_on_odd_addresses_or_fields(context, site):
    serial = Serial(site, 2)
    (result,) = get_works(context, [serial.url(1)], write=False)
    recording.capture(context, "https://ink.example/s/1", "Chapter 1 - Salt")
    own = (capture, connect, mending, offline, reader, search, several, shelf, sites, teaching, tools, work)
    routes = [route for module in own for route in module.router.routes if "remove" not in route.path]
    with serving(context, Offline()) as app:
        session = app.get("/captures/ink.example/teach").headers["location"].rpartition("/")[2]
        real = {"work": result.work, "chapter": "1", "host": "ink.example", "session": session}
        for odd in ("\0", "-1", "9" * 30, 'aside é["'):
            for route, known in itertools.product(routes, ({}, real)):
                path = route.path.format_map(defaultdict(lambda odd=odd: quote(odd), known))
                fields = {field.alias: odd for field in (*route.dependant.query_params, *route.dependant.body_params)}
                answer = app.get(path, params=fields) if "GET" in route.methods else app.post(path, **fields)
                assert answer.status_code < 500, (path, fields)


def test_the_front_page_pages_the_shelf_and_continues_what_was_last_read_wherever_it_stands(any_context, monkeypatch):
    monkeypatch.setattr(shelf, "WORKS_A_PAGE", 2)
    stocks = [Stock(any_context, numbered(1, 2), title, title.lower()) for title in "EDCBA"]
    for stock, number in ((stocks[0], 2), (stocks[4], 1), (stocks[2], 1), (stocks[3], 2)):
        places.move(any_context, stock.url(number))
    with serving(any_context, Offline()) as app:
        assert texts(app.page("/"), ".cards .title") == ["B", "C", "A"]
        for view, expected in (("recent", "EDCBA"), ("title", "ABCDE"), ("unread", "ACD")):
            pages = (app.page(f"/?view={view}&page={page + 1}") for page in range((len(expected) + 1) // 2))
            assert "".join(title for page in pages for title in texts(page, ".shelf .title")) == expected
