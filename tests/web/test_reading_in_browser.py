import re

from playwright.sync_api import expect

from serialist.library.captures import recording
from serialist.library.reading import places, shelf
from tests.support.running_app import until
from tests.support.site import Response, Serial, Stall, markers_in
from tests.web.browsing import opened


def tab_to(page, name):
    """Presses Tab until the control with this name has the focus."""
    for _ in range(80):
        page.keyboard.press("Tab")
        label = page.evaluate("(e => e.ariaLabel ?? e.innerText)(document.activeElement)")
        if label.strip().startswith(name):
            return
    raise AssertionError(f"the keyboard never reached {name}")


def press(page, name):
    tab_to(page, name)
    page.keyboard.press("Enter")


def ready(page, heading):
    expect(page.locator("h1")).to_have_text(heading)
    page.wait_for_load_state()


def top_of(paragraph):
    return paragraph.bounding_box()["y"]


def test_add_a_work_read_it_and_come_back_to_the_same_paragraph(app, page, site, browser):
    serial = Serial(site, 3, paragraphs=40)
    page.goto("/")
    expect(page.get_by_text("Your shelf is empty")).to_be_visible()
    page.get_by_label("Address of any chapter").fill(serial.url(2))
    page.get_by_role("button", name="Add").click()
    page.locator(".shelf li", has_text="3 unread").get_by_role("link").click()
    page.get_by_role("link", name="Start reading").click()
    page.locator("a[rel=next]").click()
    ready(page, serial[2].title)
    assert markers_in(page.locator("#story").inner_text()) == serial[2].markers

    page.locator("#story p").nth(25).evaluate("p => scrollBy(0, p.getBoundingClientRect().top - 60)")
    expect(page.locator("#story")).to_have_attribute("data-saved", "25")

    with opened(browser, app, viewport={"width": 1280, "height": 800}) as desk:
        desk.goto("/")
        expect(desk.get_by_text("1 unread")).to_be_visible()
        desk.locator(".cards a").click()
        ready(desk, serial[2].title)
        paragraph = desk.locator("#story p").nth(25)
        until(lambda: abs(top_of(paragraph) - 64) < 3)
        desk.keyboard.press("t")
        desk.get_by_label("Largest").check()
        desk.get_by_label("Dark").check()
        until(lambda: abs(top_of(paragraph) - 64) < 3)
        desk.reload()
        expect(desk.locator("#story")).to_have_css("font-size", "26px")
        expect(desk.locator("body")).to_have_css("background-color", "rgb(23, 22, 20)")
        until(lambda: abs(top_of(paragraph) - 64) < 3)


def test_a_whole_visit_by_keyboard(app, page, site):
    first, second = (Serial(site, 3, seed=seed, paragraphs=3) for seed in (0, 1))
    path = app.shelve(first)
    places.enqueue(app.context, app.shelve(second)[7:])
    page.goto("/")
    press(page, first.title)
    ready(page, first.title)
    press(page, "Add to queue")
    expect(page.get_by_role("button", name="Take off queue")).to_be_focused()
    press(page, first[1].title)
    ready(page, first[1].title)
    page.keyboard.press("ArrowRight")
    ready(page, first[2].title)
    page.keyboard.press("n")
    page.keyboard.type("Nice turn, that.")
    press(page, "Save note")
    expect(page.locator(".note-text")).to_have_text("Nice turn, that.")
    press(page, "4 stars")
    expect(page.locator(".stars .lit")).to_have_count(4)
    assert [(note.url, note.text) for note in places.notes(app.context, path[7:])] == [
        (first.url(2), "Nice turn, that.")
    ]

    page.goto("/queue")
    press(page, f"Move {first.title} up")
    expect(page.locator("#queue .title")).to_have_text([first.title, second.title])


def test_looking_back_moves_the_place_only_when_asked(app, page, site):
    serial = Serial(site, 3)
    path = app.shelve(serial)
    places.move(app.context, serial.url(3), 2)
    page.goto(app.chapter(path, 1))
    expect(page.get_by_text("Your place is in")).to_be_visible()
    assert app.position(path) == (serial.url(3), 2)
    page.get_by_role("button", name="Read from here").click()
    expect(page.get_by_text("Your place is in")).to_be_hidden()
    until(lambda: app.position(path) == (serial.url(1), 0))


def test_a_note_that_could_not_be_saved_is_kept(app, page, site):
    page.goto(app.chapter(app.shelve(Serial(site, 2)), 1))
    page.route("**/notes", lambda route: route.abort())
    page.get_by_label("Write a note").click()
    page.get_by_label("Your note").fill("Don't lose this.")
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#waiting")).to_contain_text("Don't lose this.")
    page.reload()
    expect(page.locator("#waiting")).to_contain_text("Don't lose this.")
    page.unroute("**/notes")
    expect(page.locator("#notes .note-text")).to_have_text(["Don't lose this."])


def test_a_swipe_turns_the_way_the_script_runs(app, browser, site):
    for language, distance in (("en", -150), ("ar", 150)):
        serial = Serial(site, 2, language=language, host=f"{language}.localhost")
        with opened(browser, app, has_touch=True) as page:
            page.goto(app.chapter(app.shelve(serial), 1))
            fingers = page.context.new_cdp_session(page)
            for kind, x, at in (("touchStart", 195, 0), ("touchMove", 195 + distance, 0.1), ("touchEnd", None, 0.2)):
                points = [] if x is None else [{"x": x, "y": 400}]
                fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": 2e9 + at})
            ready(page, serial[2].title)


def test_the_four_states_against_a_slow_then_dead_then_recovered_site(app, page, site):
    serial = Serial(site, 3)
    page.goto(app.shelve(serial))
    status, chapters = page.locator("#status"), page.locator(".chapters .title")

    page.get_by_role("button", name="Check now").click()
    expect(status.locator("[data-state=fresh]")).to_contain_text("Nothing new")

    site.intercept = lambda request: Stall()
    page.get_by_role("button", name="Check now").click()
    expect(status.locator("[data-state=late]")).to_contain_text("Still checking")
    expect(status).to_contain_text(re.compile("stored copy, checked (just now|.* ago)"))
    expect(chapters).to_have_count(3)
    expect(status.locator("[data-state=abandoned]")).to_contain_text("No answer")

    site.off()
    site.intercept = None
    site.release()
    expect(status.locator("[data-state=unreachable]")).to_contain_text(re.compile(r"since .*Next try at \d", re.DOTALL))
    expect(chapters).to_have_count(3)
    until(lambda: app.page("/sites").css_first("[data-state=unreachable]"))

    serial.add()
    # The button is pressed while the site is still down, since a probe could otherwise get there first.
    with page.expect_response("**/try-now") as tried:
        page.get_by_role("button", name="Try now").click()
    assert tried.value.status == 303
    site.on()
    expect(status.locator("[data-state=fresh]")).to_contain_text("1 new chapter")
    expect(chapters).to_have_count(4)


def test_a_download_shows_its_progress_and_can_be_cancelled(app, page, site):
    serial = Serial(site, 8)
    site.intercept = lambda request: Stall() if request.path.endswith("chapter-8") else None
    page.goto("/")
    page.get_by_label("Address of any chapter").fill(serial.url(1))
    page.keyboard.press("Enter")
    expect(page.locator("#jobs")).to_contain_text(re.compile("[1-7] of 8 chapters"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#jobs")).to_contain_text("Stopped")
    (entry,) = shelf.shelf(app.context)
    assert 0 < entry.chapters < 8
    until(lambda: not shelf.shelf(app.context)[0].work.following)


def read_elsewhere(context, host="ink.example"):
    for slug, name in (("salt-road", "Salt Road"), ("glass-bees", "Glass Bees")):
        for number in (2, 10, 1):
            recording.capture(context, f"https://{host}/s/{slug}/{number}", f"Chapter {number} - {name} | Ink")


def test_accept_a_suggestion_and_undo_it(app, page):
    read_elsewhere(app.context)
    page.goto("/captures")
    page.locator("li", has_text="suggestion ready").get_by_role("link").click()
    page.get_by_role("link", name="Teach this site").click()
    expect(page.get_by_text("Suggested", exact=True)).to_have_count(2)
    expect(page.locator("#projection .title")).to_have_text(["Glass Bees", "Salt Road"])
    assert shelf.shelf(app.context) == []

    page.get_by_label("Clear the suggestion for the title").click()
    expect(page.get_by_text("Suggested", exact=True)).to_have_count(1)
    page.get_by_role("button", name="Suggest", exact=True).click()
    expect(page.get_by_text("Suggested", exact=True)).to_have_count(2)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".chapters .title")).to_have_text(["Chapter 1", "Chapter 2", "Chapter 10"] * 2)
    assert [entry.work.title for entry in shelf.shelf(app.context)] == ["Glass Bees", "Salt Road"]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("undone")).to_be_visible()
    assert shelf.shelf(app.context) == []


def test_correct_a_suggestion_by_keyboard(app, page):
    for number in (1, 2, 3):
        for slug, name in (("salt-road", "Salt Road"), ("glass-bees", "Glass Bees")):
            recording.capture(
                app.context, f"https://ink.example/s/{slug}/{number}", f"Chapter {number} - {name} Redux | Ink"
            )
    page.goto("/captures/ink.example/teach")
    expect(page.locator("#projection .title")).to_have_text(["Glass Bees Redux", "Salt Road Redux"])
    page.get_by_role("radio", name="Split").press("Space")
    press(page, "Glass Bees Redux")
    expect(page.locator("[data-side=title] .chip.work")).to_have_count(3)
    page.get_by_role("radio", name="Mark work").press("Space")
    press(page, "Redux")
    expect(page.locator("#projection .title")).to_have_text(["Glass Bees", "Salt Road"])
    expect(page.locator("[data-side=title]")).not_to_contain_text("Suggested")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert [entry.work.title for entry in shelf.shelf(app.context)] == ["Glass Bees", "Salt Road"]


def test_the_bookmarklet_hands_over_a_page_that_only_the_browser_can_see(app, page, site):
    serial = Serial(site, 3)
    members_only = serial.url(3)
    site.intercept = lambda request: (
        Response("Members only", status=403)
        if request.path.endswith("chapter-3") and "Chrome" not in request.headers["user-agent"]
        else None
    )
    path = app.shelve(serial)
    assert "isn’t stored" in app.page(app.chapter(path, 3)).text()
    page.goto("/connect")
    bookmarklet = page.locator("#bookmarklet").get_attribute("href")

    tab = page.context.new_page()
    tab.goto(members_only)
    with tab.expect_popup() as opening:
        tab.evaluate("address => { location.href = address }", bookmarklet)
    popup = opening.value
    expect(popup.get_by_label("Address")).to_have_value(members_only)
    popup.get_by_role("button", name="Store this chapter").click()
    expect(popup.get_by_text("The chapter is stored.")).to_be_visible()
    assert markers_in(app.page(app.chapter(path, 3)).css_first("#story").text()) == serial[3].markers
