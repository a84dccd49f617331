"""Reading with the server stopped, in Chromium at a phone's size."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from serialist.library.auth.passwords import set_password
from serialist.library.reading import places
from serialist.library.works import trash
from tests.support.running_app import Offline, serving, until
from tests.support.site import picture
from tests.support.stocked_library import Stock, numbered
from tests.web.browsing import opened
from tests.web.test_logging_out import PASSWORD, log_in

KEPT = """async () => {
  let text = JSON.stringify(localStorage);
  for (const name of await caches.keys()) {
    for (const answer of await (await caches.open(name)).matchAll()) text += await answer.text();
  }
  return text;
}"""


class Server:
    """An app that can be stopped, and started again at the same address."""

    def __init__(self, context):
        self._context, self._running, self._port = context, ExitStack(), 0
        self.start()

    def start(self):
        self.app = self._running.enter_context(serving(self._context, Offline(), self._port))
        self._port = int(self.app.url.rpartition(":")[2])

    def stop(self):
        self._running.close()


@pytest.fixture
def server(context):
    running = Server(context)
    yield running
    running.stop()


@pytest.fixture
def page(browser, server):
    with opened(browser, server.app, stores_pages=True) as showing:
        yield showing


@pytest.fixture
def stock(context):
    return Stock(context, numbered(1, 30), "Zanzibar Papers")


def store(page, address):
    page.goto(address)
    page.wait_for_selector("html[data-stored]", state="attached")


def write_note(page, text):
    page.get_by_label("Write a note").click()
    page.get_by_label("Your note").fill(text)
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#waiting")).to_contain_text(text)


def test_ten_chapters_are_read_with_no_server_and_the_place_and_a_note_arrive_later(server, page, stock, context):
    home, other = f"/works/{stock.id}", Stock(context, numbered(1, 20), "Glass Bees", "bees")
    places.move(context, other.url(5), 0)
    store(page, server.app.chapter(home, 1))
    server.stop()
    for number in range(2, 12):
        page.locator("a[rel=next]").click()
        expect(page.locator("#story[data-mode]")).to_have_text(f"Text {number}.")
    page.reload()
    write_note(page, "Written on a train.")

    page.goto("/")
    expect(page.locator("#unanswered")).to_be_visible()
    expect(page.locator("#on-device li", has_text="Zanzibar")).to_contain_text("Chapter 11")
    page.goto(server.app.chapter(f"/works/{other.id}", 15))
    expect(page.locator("#story")).to_have_text("Text 15.")
    page.goto(server.app.chapter(home, 25))
    expect(page.locator("h1")).to_contain_text("is not on this device")

    server.start()
    page.goto("/")
    until(lambda: server.app.position(home) == (stock.url(11), 0) and places.notes(context, stock.id))
    assert [(note.url, note.text) for note in places.notes(context, stock.id)] == [
        (stock.url(11), "Written on a train.")
    ]


def test_keep_offline_takes_a_whole_work_with_its_pictures_until_it_is_removed(server, page, stock, context):
    stock.add(f"<p>{stock.image('map.png', picture(30, 20))}</p>")
    home = f"/works/{stock.id}"
    store(page, home)
    page.get_by_role("button", name="Keep offline").click()
    expect(page.locator("#kept-offline")).to_have_text("31 of 31 chapters are on this device.")
    server.stop()
    page.goto(server.app.chapter(home, 31))
    page.wait_for_function("document.querySelector('#story img').naturalWidth === 30")

    trash.remove(context, [stock.id])
    server.start()
    store(page, "/")
    assert "Text 20." not in page.evaluate(KEPT)


def test_logging_out_with_no_server_asks_about_what_waits_and_clears_it_all(server, page, stock, context):
    chapter = server.app.chapter(f"/works/{stock.id}", 1)
    set_password(context, PASSWORD)
    log_in(page)
    store(page, chapter)
    server.stop()
    write_note(page, "Zanzibar, unsent")
    page.goto("/more")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Log out").click()
    assert "1 of your notes" in asked.value.message and "Zanzibar, unsent" in page.evaluate(KEPT)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("h1")).to_contain_text("is not on this device")
    assert "Zanzibar" not in page.evaluate(KEPT)
    server.start()
    page.goto(chapter)
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def test_a_log_in_that_has_ended_clears_the_library_at_the_next_contact(server, page, stock, context):
    chapter = server.app.chapter(f"/works/{stock.id}", 1)
    set_password(context, PASSWORD)
    log_in(page)
    store(page, chapter)
    server.stop()
    page.reload()
    expect(page.locator("#story")).to_have_text("Text 1.")
    set_password(context, f"another {PASSWORD}")
    server.start()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert "Zanzibar" not in page.evaluate(KEPT)


def test_over_plain_http_the_app_says_that_offline_needs_https(server, stock, browser):
    with opened(browser, server.app) as page:
        page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
        page.goto(f"/works/{stock.id}")
        expect(page.locator(".needs-https")).to_contain_text("HTTPS", use_inner_text=True)
        expect(page.locator("#keep-offline")).to_be_hidden()


def test_a_plan_that_was_asked_for_before_keep_offline_does_not_undo_it(server, page, stock):
    held = []
    page.route("**/offline/plan?full=true*", lambda route: held.append(route), times=1)
    with page.expect_request("**/offline/plan?full=true*"):
        page.goto(f"/works/{stock.id}")
    page.get_by_role("button", name="Keep offline").click()
    expect(page.locator("#kept-offline")).to_have_text("30 of 30 chapters are on this device.")
    held[0].continue_()
    page.wait_for_selector("html[data-stored]", state="attached")
    page.evaluate("navigator.locks.request('serialist.offline', () => {})")
    expect(page.locator("#keep-offline")).to_have_text("Stop keeping offline")
    server.stop()
    page.goto(server.app.chapter(f"/works/{stock.id}", 30))
    expect(page.locator("#story")).to_have_text("Text 30.")
