"""Two people and one browser."""

import base64

import pytest
from playwright.sync_api import expect

from serialist.library.auth.passwords import set_password
from serialist.library.download.get import get_works
from serialist.library.reading import places, shelf
from serialist.library.works import corrections
from tests.support.running_app import serving
from tests.support.shared_server import Server
from tests.support.site import Serial, picture
from tests.web.browsing import launched, opened

PASSWORD = "long enough"


@pytest.fixture(scope="module")
def browser(chromium):
    """As people run it: Playwright would turn off the keeping of live pages for Back."""
    with launched(chromium, ignore_default_args=["--disable-back-forward-cache"]) as running:
        yield running


@pytest.fixture
def readers(home):
    with Server(home) as server:
        yield server.context, server.user("ann", password=PASSWORD), server.user("bob", password=PASSWORD)


@pytest.fixture
def app(readers):
    with serving(readers[0]) as running:
        yield running


@pytest.fixture
def chapter(readers, site):
    """Both tenants have this work, and so the same address for its first chapter."""
    serial = Serial(site, 2, paragraphs=3)
    [work] = {get_works(reader, [serial.contents_url], write=False)[0].work for reader in readers[1:]}
    places.add_note(readers[1], serial.url(1), "Zanzibar, saved")
    corrections.correct(readers[1], work, title="Zanzibar Papers", cover=picture(40, 60))
    corrections.correct(readers[2], work, cover=picture(60, 40))
    return f"/works/{work}/chapters/{shelf.chapter_list(readers[1], work)[0][0].id}"


def log_in(page, name=None):
    if not page.url.endswith("/login"):
        page.goto("/login")
    if name:
        page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("link", name="More")).to_be_visible()


def log_out(page):
    page.goto("/more")
    page.get_by_role("button", name="Log out").click()
    # The page may leave by itself first, on word from another tab, and then the address has a query.
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def type_note(page, chapter, text):
    page.goto(chapter)
    page.get_by_label("Write a note").click()
    page.get_by_label("Your note").fill(text)


def everything_back(page):
    """The text and the fields of each page in the tab's history."""
    history = page.context.new_cdp_session(page)
    seen = []
    for entry in reversed(history.send("Page.getNavigationHistory")["entries"][1:-1]):
        history.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})
        # Playwright doesn't follow a page that comes back alive, so the browser itself is asked.
        seen.append(until_settled(history, page))
    return seen


def until_settled(history, page):
    read = """document.readyState == "complete" && document.querySelector("main") && document.title
        + document.body.textContent + [...document.querySelectorAll("textarea, input")].map(field => field.value)"""
    for _ in range(200):
        page.wait_for_timeout(150)
        if shown := history.send("Runtime.evaluate", {"expression": read})["result"].get("value"):
            return shown
    raise AssertionError("no page came")


@pytest.mark.parametrize("next_user", [None, "bob"])
def test_back_shows_nothing_of_the_user_who_left(page, chapter, next_user):
    log_in(page, "ann")
    expect(page.locator("main")).to_contain_text("Zanzibar")
    page.goto(chapter.partition("/chapters")[0])
    page.goto("/capture")
    page.locator("[name=note]").fill("Zanzibar, captured")
    type_note(page, chapter, "Zanzibar, unsent")
    log_out(page)
    if next_user:
        log_in(page, next_user)
    seen = everything_back(page)
    assert len(seen) >= 5 and [text for text in seen if "Zanzibar" in text] == []


def test_an_unsent_note_leaves_the_browser_and_waits_for_its_writer(page, chapter):
    log_in(page, "ann")
    type_note(page, chapter, "\nZanzibar </textarea>\nunsent")
    log_out(page)
    assert "Zanzibar" not in page.evaluate("JSON.stringify(localStorage)")
    log_in(page, "bob")
    page.goto(chapter)
    expect(page.get_by_label("Your note")).to_have_value("")
    type_note(page, chapter, "Bob's")

    log_in(page, "ann")  # Bob has not logged out.
    with page.expect_response("**/drafts"):
        page.goto(chapter)
    page.reload()
    expect(page.get_by_label("Your note")).to_have_value("\nZanzibar </textarea>\nunsent")
    page.get_by_label("Write a note").click()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator(".note-text")).to_have_count(2)
    page.reload()
    expect(page.get_by_label("Your note")).to_have_value("")


def test_other_tabs_and_kept_pictures_go_too(page, chapter):
    cover = chapter.partition("/chapters")[0] + "/cover"
    size = "address => fetch(address).then(answer => answer.blob()).then(createImageBitmap).then(each => each.width)"
    log_in(page, "ann")
    anns = page.evaluate(size, cover)
    other = page.context.new_page()
    other.goto(chapter)
    log_out(page)
    expect(other.get_by_role("button", name="Log in")).to_be_visible()
    log_in(page, "ann")
    assert page.evaluate(size, cover) == anns
    log_in(page, "bob")
    assert page.evaluate(size, cover) != anns


def test_a_form_from_one_users_page_is_neither_saved_for_the_next_nor_shown_to_them(app, readers, chapter):
    app.post("/login", name="ann", password=PASSWORD)
    fields = {each.attrs["name"]: each.attrs["value"] for each in app.page(chapter).css("#note-form input")}
    app.post("/logout")
    answers = [app.post(f"{chapter}/notes", text="Zanzibar", **fields)]
    app.post("/login", name="bob", password=PASSWORD)
    answers.append(app.post(f"{chapter}/notes", text="Zanzibar", **fields))
    assert [(each.status_code, "Zanzibar" in each.text) for each in answers] == [(401, False), (403, False)]
    assert places.notes(readers[2], chapter.split("/")[2]) == []


def test_one_persons_library_is_shut_after_log_out_though_the_browser_still_sends_a_password(browser, context, site):
    serial = Serial(site, 2, title="Zanzibar Papers")
    basic = {"Authorization": "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()}
    with serving(context) as app, opened(browser, app, extra_http_headers=basic) as page:
        chapter = app.chapter(app.shelve(serial), 1)
        set_password(context, PASSWORD)
        log_in(page)
        type_note(page, chapter, "Zanzibar, unsent")
        log_out(page)
        assert [text for text in everything_back(page) if "Zanzibar" in text] == []
        again = page.context.new_page()
        log_in(again)
        again.goto(chapter)
        expect(again.get_by_label("Your note")).to_have_value("Zanzibar, unsent")
