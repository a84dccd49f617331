"""Repairing in the app, and reading a repaired book there."""

import pytest
from playwright.sync_api import expect

from serialist.library.reading import places, shelf
from serialist.library.works import following, repairs
from tests.support.stocked_library import Stock, numbered
from tests.web.test_koreader import ACCOUNT, partial_md5, pull, push, text_at


@pytest.fixture
def stock(context):
    return Stock(context, numbered(1, 5))


def titles(page):
    return [node.text() for node in page.css("#chapters a.title")]


def test_a_phone_hides_renames_moves_and_undoes(app, page, stock):
    following.unfollow(app.context, [stock.id])
    home, title = f"/works/{stock.id}", '<i>Mine</i> & "yours"'
    page.goto(home)
    page.get_by_role("link", name="Repair chapters").click()
    page.get_by_role("button", name="Hide", exact=True).click()
    expect(page.locator("#toast")).to_have_text("Choose at least one chapter.")
    for number in (2, 3):
        page.get_by_role("checkbox", name=f"Chapter {number}").check()
    page.get_by_role("button", name="Hide", exact=True).click()
    expect(page.locator("#repairs s")).to_have_text(["Chapter 2", "Chapter 3"])
    page.get_by_role("link", name="Edit Chapter 5").click()
    page.get_by_label("Title").fill(title)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=f"Edit {title}").click()
    page.get_by_label("Comes after").select_option("0")
    page.get_by_role("button", name="Move").click()
    expect(page.get_by_role("status").first).to_have_text(f"“{title}” is now number 1.")
    assert titles(app.page(home)) == [title, "Chapter 1", "Chapter 4"]
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")

    page.get_by_role("link", name=f"Edit {title}").click()
    page.get_by_role("button", name="Use the site’s place").click()
    page.get_by_role("link", name=f"Edit {title}").click()
    page.get_by_role("button", name="Use the site’s title").click()
    page.get_by_role("checkbox", name="Chapter 2").check()
    page.get_by_role("button", name="Unhide").click()
    expect(page.locator("#repairs s")).to_have_text(["Chapter 3"])
    page.goto(app.chapter(home, 3))
    page.get_by_role("button", name="Unhide").click()
    expect(page.get_by_role("button", name="Read from here")).to_be_visible()
    assert titles(app.page(home)) == [f"Chapter {number}" for number in range(1, 6)]
    assert app.position(home) is None


def test_reading_follows_the_repairs_in_both_directions(app, stock):
    repairs.hide(app.context, stock.id, ["1", "3"])
    repairs.move(app.context, stock.id, ["2"], "5")
    repairs.rename(app.context, stock.id, "Chapter 4", "Mine")
    link, seen = app.page(f"/works/{stock.id}").css_first("#read"), []
    for relation in ("next", "prev"):
        while link:
            page = app.page(address := link.attributes["href"])
            seen.append(page.css_first("h1").text())
            link = page.css_first(f"a[rel={relation}]")
        assert app.post(f"{address.partition('?')[0]}/place", finished=True).status_code == (
            204 if relation == "next" else 409
        )
        link = page.css_first("a[rel=prev]")
    assert seen == ["Mine", "Chapter 5", "Chapter 2", "Chapter 5", "Mine"]
    feed = app.get("/feed.atom").text
    assert "Mine" in feed and not any(f"Chapter {number}" in feed for number in (1, 3, 4))
    assert "3 chapters, 0 unread" in app.get("/opds/all").text


@pytest.mark.parametrize(("hidden", "onward"), [(2, 3), (5, 4)])
def test_continue_leaves_a_hidden_place_and_its_note_stays(app, stock, hidden, onward):
    home = f"/works/{stock.id}"
    places.move(app.context, stock.url(hidden), 7)
    places.add_note(app.context, stock.url(hidden), "A remark")
    repairs.hide(app.context, stock.id, [str(hidden)])
    target = app.chapter(home, onward)
    assert app.page(home).css_first("#read").attributes["href"] == target
    assert app.page("/").css_first(".cards a").attributes["href"] == target
    assert "A remark" in app.page(home).text()
    assert "hidden" in app.page(target).css_first("#reread").attributes
    assert app.position(home) == (stock.url(hidden), 7)
    assert app.post(f"{target}/place").status_code == 204


def test_the_api_repairs(app, stock):
    ids = [chapter.id for chapter in shelf.chapter_list(app.context, stock.id)[0]]
    base = f"/api/v1/works/{stock.id}/chapters"
    before = app.get(base).json()
    assert app.client.put(f"{base}/{ids[0]}/hidden").json()["hidden"] is True
    assert app.client.put(f"{base}/{ids[1]}/title", json={"title": "Mine"}).json()["site_title"] == "Chapter 2"
    assert app.client.put(f"{base}/{ids[4]}/move", json={"after": None}).json()["moved"] is True
    listed = [(each["title"], each["hidden"]) for each in app.get(f"{base}?limit=3").json()["items"]]
    assert listed == [("Chapter 5", False), ("Chapter 1", True), ("Mine", False)]
    assert app.client.put(f"{base}/{ids[2]}/move", json={"after": ids[2]}).status_code == 400
    assert app.client.put(f"{base}/9/hidden").status_code == 404
    for index, what in ((0, "hidden"), (1, "title"), (4, "move")):
        assert app.client.delete(f"{base}/{ids[index]}/{what}").status_code == 200
    assert app.get(base).json() == before


def test_an_e_reader_follows_the_repaired_order(app, stock):
    home = f"/works/{stock.id}"
    app.client.post("/users/create", json=ACCOUNT)
    places.move(app.context, stock.url(2), 0)
    repairs.hide(app.context, stock.id, ["2"])
    repairs.move(app.context, stock.id, ["1"], "5")
    epub = app.get(f"/opds{home}/book.epub").content
    assert text_at(epub, pull(app, partial_md5(epub))["progress"]) == "Text 3."
    push(app, document=partial_md5(epub), progress="/body/DocFragment[6]/body/p[1].0")
    assert app.position(home) == (stock.url(1), 0)
