"""Organising the library: what is known of works, shelves, filters, and actions on several."""

import io
import re
import zipfile
from urllib.parse import urlsplit

from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from serialist.library.reading import places, shelf
from serialist.library.works import following, shelves
from serialist.store.tables.__init__ import metadata
from tests.support.captured_sites import NOVELS, accept_all, add
from tests.support.running_app import until
from tests.support.site import Serial, Theme
from tests.support.stocked_library import Stock, numbered
from tests.web.furnishing import furnish
from tests.web.test_truth import ADVICE

SUMMARY = "A keeper of lamps sets out along the coast to learn why the tides have stopped, and who gains by it."


class Described(Theme):
    def contents_page(self, serial):
        about = f"""<p>{SUMMARY}</p><p><b>Tags:</b> Fantasy, Slow &amp; Steady<br><b>Status:</b> Completed<br>
            <b>Series:</b> Tide Cycle #2<br><b>Published:</b> 5 March 2021<br><b>Words:</b> 12,345</p><h2>"""
        return super().contents_page(serial).replace("<h2>", about, 1)


def titles(app, query):
    return [node.text() for node in app.page(f"/?{query}").css(".shelf .title")]


def test_what_a_works_page_says_reaches_every_place(app, site, cli):
    serial = Serial(site, 3, theme=Described())
    path = app.shelve(serial)
    Stock(app.context, numbered(1, 2), "Glass Bees")
    cli("shelf", "add", "Evenings", path[7:])
    shown = cli("show", path[7:], "--json").json
    keys = ("summary", "tags", "status", "series", "words", "published", "updated", "shelves")
    expected = [
        SUMMARY,
        ["Fantasy", "Slow & Steady"],
        "complete",
        "Tide Cycle",
        12_345,
        "2021-03-05",
        None,
        ["Evenings"],
    ]
    assert [shown[key] for key in keys] == expected
    for flags in (("--tag", "fantasy"), ("--shelf", "evenings")):
        assert [each["title"] for each in cli("list", *flags, "--json").json] == [serial.title]
    assert (
        titles(app, "tag=Fantasy") == titles(app, "status=complete") == titles(app, "shelf=Evenings") == [serial.title]
    )
    book = zipfile.ZipFile(io.BytesIO(app.get(f"{path}/book.epub").content))
    package = book.read(next(name for name in book.namelist() if name.endswith(".opf"))).decode()
    for text in (package, app.get("/opds/all").text, app.get(path).text):
        assert all(each in text for each in (SUMMARY, "Slow &amp; Steady", "Tide Cycle"))


def test_the_library_checks_everything_tells_new_from_backlog_and_acts_on_several(app, page, site):
    first, second = (Serial(site, 3, seed=seed, paragraphs=3) for seed in (0, 1))
    ids = [app.shelve(serial)[7:] for serial in (first, second)]
    page.goto("/")
    first.add()
    first.add()
    page.get_by_role("button", name="Check all").click()
    expect(page.locator(".shelf li", has_text=first.title).locator(".counts")).to_have_text("2 new 5 unread")
    expect(page.locator(".shelf li", has_text=second.title).locator(".counts")).to_have_text("3 unread")

    for action in ("Put on shelf", "Mark as read", "Unfollow"):
        page.get_by_label("Select", exact=True).check()
        page.get_by_role("button", name="All", exact=True).click()
        page.get_by_label("What to do with them").select_option(label=action)
        page.get_by_label("Shelf’s name").evaluate("field => field.value = 'Evenings'")
        with page.expect_navigation():
            page.get_by_role("button", name="Do it").click()
    assert shelves.everything(app.context) == {"Evenings": set(ids)}
    assert [entry.unread for entry in shelf.shelf(app.context)] == [0, 0]
    expect(page.locator(".shelf .tag")).to_have_text(["unfollowed"] * 2)


def test_a_long_work_opens_at_the_place_and_goes_to_a_chapter(app, page):
    stock = Stock(app.context, numbered(1, 350))
    following.unfollow(app.context, [stock.id])
    places.move(app.context, stock.url(260))
    page.goto(f"/works/{stock.id}")
    expect(page.get_by_role("link", name="Chapter 260")).to_be_in_viewport()
    page.get_by_label("Go to chapter").fill("17")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Chapter 17")


def test_a_reload_after_a_bad_address_shows_the_library(app, page):
    page.goto("/")
    page.get_by_label("Address of any chapter").fill("not an address")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_be_visible()
    page.wait_for_load_state()
    assert (page.reload().status, urlsplit(page.url).path) == (200, "/")


def test_an_import_takes_a_date_order_and_the_library_then_points_at_its_pages(app):
    rows = {"files": ("read.csv", "url,title,time\nhttps://ink.example/s/1,Chapter 1 - Salt,01/02/2024\n")}
    assert "choose a date order" in app.post("/import", files=rows).text
    assert "1 new" in app.post("/import", files=rows, dates="dmy").text
    assert app.page("/").css_first("h1").text() == "1 page to sort into works"


def test_works_are_merged_split_and_moved_with_no_terminal(app, site):
    add(app.context, NOVELS)
    accept_all(app.context)
    ferry, salt = (entry.work.id for entry in shelf.shelf(app.context))
    merged = app.post(f"/works/{salt}/merge", other=ferry).headers["location"]
    pages = [box.attrs["value"] for box in app.page(f"{merged}/tools").css("input[name=page]")]
    assert len(pages) == len(NOVELS)
    app.post(f"{merged}/split", page=pages[:2], title="Apart")
    assert sorted(entry.chapters for entry in shelf.shelf(app.context)) == [2, 3]
    stock = Stock(app.context, numbered(1, 2), "Moving")
    app.post(f"/works/{stock.id}/move", url=site.url("/moved/"))
    assert shelf.entry(app.context, stock.id).work.host == site.host


def rows_stored(context):
    with context.read() as tx:
        kept = ("notes", "site_records", "captures", "follows", "app_passwords", "queues", "corrections")
        return {name: set(tx.sql.execute(table.select())) for name, table in metadata.tables.items() if name in kept}


def test_every_form_is_safe_to_send_twice_and_no_page_advises_a_command(app, site):
    sent = set()
    addresses = furnish(app, site)
    app.post("/captures")
    for address in addresses.values():
        html = app.get(address, follow_redirects=True).text
        assert not ADVICE.search(html), address
        for form in LexborHTMLParser(html).css("form[method=post]"):
            fields = {
                each.attrs["name"]: each.attrs.get("value") or "Words" for each in form.css("input[name], textarea")
            }
            assert "once" in fields, form.html
            for button in form.css("button:not([type=button])"):
                action = button.attrs.get("formaction") or form.attrs["action"]
                kind = re.sub("[0-9a-f]{16}", "", action), button.attrs.get("name")
                if kind in sent or re.search(r"remove|check|/works$|/devices/start", action):
                    continue
                sent.add(kind)
                data = fields | ({kind[1]: button.attrs.get("value") or ""} if kind[1] else {})
                first, stored = app.client.post(action, data=data), rows_stored(app.context)
                second = app.client.post(action, data=data)
                assert (second.status_code, rows_stored(app.context)) == (first.status_code, stored), action
                assert first.status_code < 500
    until(lambda: not any(job.is_active for job in app.jobs.recent(app.context)))
    assert len(sent) > 25


def test_adding_checking_starting_sync_and_removing_are_safe_to_send_twice(app, site, tmp_path):
    serial = Serial(site, 3)

    def send_twice(action, **fields):
        hidden = app.page("/").css('form[action="/works"] input[type=hidden]')
        data, outcomes = fields | {each.attrs["name"]: each.attrs["value"] for each in hidden}, []
        for _ in range(2):
            answer = app.client.post(action, data=data)
            until(lambda: not any(job.is_active for job in app.jobs.recent(app.context)))
            # A check that has ended may be asked for again.
            jobs = [job.id for job in app.jobs.recent(app.context) if job.kind != "check"]
            outcomes.append((answer.status_code, jobs, [each.unread for each in shelf.shelf(app.context)]))
        assert outcomes[0] == outcomes[1] and outcomes[0][0] < 400, action

    send_twice("/works", url=serial.url(1))
    (entry,) = shelf.shelf(app.context)
    send_twice("/check")
    send_twice(f"/works/{entry.work.id}/check")
    send_twice("/devices/start", location=str(tmp_path / "sync"), name="Desk")
    send_twice(f"/works/{entry.work.id}/remove")
    assert shelf.shelf(app.context) == []
