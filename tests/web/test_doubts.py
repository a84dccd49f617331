from dataclasses import replace

from playwright.sync_api import expect

from tests.support.doubting import DEAD, LATE, documents, end_downloads_with, store
from tests.support.running_app import until
from tests.support.site import Serial


def texts(tree, selector):
    return [" ".join(node.text().split()) for node in tree.css(selector)]


def test_a_work_shows_its_doubts_as_text_until_they_are_dismissed(app, site):
    path = app.shelve(Serial(site, 2))
    assert not app.page(path).css("#doubts *") and not app.page("/").css(".shelf .tag")
    store(app.context, path[7:], LATE, replace(DEAD, url="javascript:alert(1)"))
    page = app.page(path)
    assert texts(page, "#doubts h2, #doubts bdi") == ["This book is probably not whole", LATE.message, DEAD.message]
    assert [link.attrs["href"] for link in page.css("#doubts a")] == [LATE.url, "#"]
    assert texts(app.page("/"), ".shelf .tag") == ["2 doubts"]

    assert app.post(f"{path}/doubts/dismiss", code=LATE.code).status_code == 303
    assert texts(app.page(path), "#doubts h2, #doubts bdi") == ["This book may not be right", DEAD.message]
    assert app.post(f"{path}/doubts/dismiss", code=LATE.code).status_code == 404


def test_a_finished_download_names_each_doubt_once(app, site, monkeypatch):
    end_downloads_with(monkeypatch, LATE, DEAD, warning="The cover is a guess.")
    app.post("/works", url=Serial(site, 2).url(1))
    until(lambda: not app.jobs.recent(app.context)[0].is_active)
    shown = app.page("/jobs")
    assert texts(shown, ".state.warn") == ["2 new chapters, with 2 doubts. The cover is a guess."]
    assert texts(shown, ".doubt bdi") == [LATE.message, DEAD.message]
    [job] = app.get("/api/v1/jobs").json()["items"]
    assert (job["doubts"], job["missing"]) == (documents(LATE, DEAD), 1)
    assert job["message"] == f"The cover is a guess. {LATE.message} {DEAD.message}"


def test_a_program_can_read_and_dismiss_them(app, site):
    path = f"/api/v1{app.shelve(Serial(site, 2))}"
    store(app.context, path.rpartition("/")[2], LATE, DEAD)
    listed = app.get("/api/v1/works").json()["items"][0]
    assert listed["doubts"] == app.get(path).json()["doubts"] == documents(LATE, DEAD)
    assert app.client.post(f"{path}/doubts/dismiss", json={"code": "typo"}).status_code == 404
    assert app.client.post(f"{path}/doubts/dismiss", json={"code": DEAD.code}).json()["doubts"] == documents(LATE)
    assert app.client.post(f"{path}/doubts/dismiss", json={}).json()["doubts"] == []


def test_a_check_brings_a_doubt_to_the_open_page_and_its_button_takes_it_away(app, site, page, monkeypatch):
    page.goto(app.shelve(Serial(site, 2)))
    end_downloads_with(monkeypatch, LATE)
    page.get_by_role("button", name="Check now").click()
    expect(page.locator("#doubts")).to_contain_text(LATE.message)
    expect(page.locator("#status")).to_contain_text("Nothing new, with 1 doubt.")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#doubts")).to_be_empty()
    expect(page.locator("#status .state.good")).to_have_text("Nothing new.")
