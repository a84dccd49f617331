"""The rules of the reader's place, in Chromium. The page's clock is the test's, so nothing waits for a timer."""

import os
import random

import pytest
from playwright.sync_api import expect

from serialist.library.reading import places, shelf
from tests.support.site import picture
from tests.support.stocked_library import Stock
from tests.web.browsing import opened

CHAPTERS, PARAGRAPHS = 10, 60
SCROLLED = """(element, top) => new Promise((done) => {
  const before = scrollY;
  addEventListener("scroll", done, { once: true });
  scrollBy(0, element.getBoundingClientRect().top - top);
  if (scrollY === before) done();
})"""
IS_SENT = "() => !Object.keys(localStorage).some((key) => key.startsWith('serialist.outbox.'))"


def text_of(number):
    return "".join(f"<p>Lamp{number}x{at} stood by the road. {'It rained on. ' * 9}</p>" for at in range(PARAGRAPHS))


class Reading:
    """What a reader does. Each step ends when the page has told the server all that it is going to."""

    def __init__(self, app, page, stock):
        self.app, self.page, self.stock, self.home = app, page, stock, f"/works/{stock.id}"
        page.clock.install()

    @property
    def place(self):
        url, paragraph = self.app.position(self.home)
        return int(url.rpartition("/")[2]), paragraph

    def settle(self, seconds=1.1):
        self.page.wait_for_selector("#story[data-mode]", state="attached")
        self.page.clock.run_for(int(seconds * 1000))
        self.page.wait_for_function(IS_SENT, polling=10)

    def open(self, number):
        self.page.goto(self.app.chapter(self.home, number))
        self.settle(0)

    def open_hit(self, number, paragraph):
        self.page.goto(f"/search?q=Lamp{number}x{paragraph}")
        self.follow(".rows a.title")

    def follow(self, selector):
        with self.page.expect_navigation():
            self.page.locator(selector).first.click()
        self.settle(0)

    def back(self):
        self.page.go_back()
        self.settle(0)

    def scroll_to(self, paragraph):
        self.page.locator("#story p").nth(paragraph).evaluate(SCROLLED, 60)
        self.settle()

    def rate(self):
        self.page.locator(".stars").evaluate(SCROLLED, 400)
        self.settle()
        self.page.locator(".stars button:not([aria-pressed=true])").first.click()
        self.settle()

    def read_from_here(self):
        self.page.locator("#reread button").evaluate("button => button.click()")
        self.settle()


@pytest.fixture
def stock(context):
    return Stock(context, [text_of(number) for number in range(1, CHAPTERS + 1)])


@pytest.fixture
def reading(app, page, stock):
    places.move(app.context, stock.url(3), 23)
    return Reading(app, page, stock)


def test_a_hit_opens_on_its_words_and_looking_around_it_moves_nothing(reading, page):
    reading.open_hit(3, 50)
    expect(page.locator("#story mark")).to_have_text("Lamp3x50")
    expect(page.locator("#story mark")).to_be_in_viewport()
    reading.scroll_to(45)
    reading.open_hit(9, 5)
    reading.follow("a[rel=prev]")
    reading.scroll_to(10)
    assert reading.place == (3, 23)

    reading.read_from_here()
    assert reading.place == (8, 10)
    reading.follow("a[rel=next]")
    reading.scroll_to(7)
    assert reading.place == (9, 7)


def test_going_down_to_rate_and_a_stray_next_leave_the_place(reading, page):
    reading.open(3)
    reading.rate()
    assert reading.place == (3, 23)
    reading.follow("a[rel=next]")
    assert reading.place == (4, 0)
    reading.back()
    assert reading.place == (3, 23)
    expect(page.locator("#story p").nth(23)).to_be_in_viewport()


def test_a_stale_tab_does_not_drag_the_place_back(reading, page, stock):
    reading.open(3)
    places.move(reading.app.context, stock.url(6), 12)
    reading.scroll_to(25)
    assert reading.place == (6, 12)
    expect(page.locator("#reread")).to_contain_text("Your place is in Chapter 6")


def test_a_last_chapter_is_read_once_its_end_was_reached(reading, stock):
    def unread():
        return shelf.entry(reading.app.context, stock.id).unread

    places.move(reading.app.context, stock.url(CHAPTERS - 1), 30)
    reading.open(CHAPTERS - 1)
    reading.follow("a[rel=next]")
    assert (reading.place, unread()) == ((CHAPTERS, 0), 1)
    reading.scroll_to(PARAGRAPHS - 1)
    assert unread() == 0


def test_a_locked_chapter_that_was_passed_is_unread_when_it_arrives(app, page, context):
    stock = Stock(context, [text_of(1), None, text_of(3)])
    reading = Reading(app, page, stock)
    reading.open(1)
    reading.follow("a[rel=next]")
    reading.follow("a[rel=next]")
    reading.scroll_to(PARAGRAPHS - 1)
    assert shelf.entry(context, stock.id).unread == 0
    stock.edit(2, text_of(2))
    assert shelf.entry(context, stock.id).unread == 1
    page.goto(reading.home)
    reading.follow(".notice a")
    reading.scroll_to(PARAGRAPHS - 1)
    assert (shelf.entry(context, stock.id).unread, reading.place[0]) == (0, 3)


def test_a_tall_strip_is_continued_where_it_was_left(app, page, context, browser):
    stock = Stock(context)
    stock.add(*(f"<p>{stock.image(f'{number}.png', picture(800, 6000))}</p>" for number in (1, 2)))
    reading = Reading(app, page, stock)
    reading.open(1)
    page.wait_for_function("document.querySelector('#story img').complete")
    page.locator("#story img").evaluate(SCROLLED, -1500)
    reading.settle()
    with opened(browser, app) as other:
        other.goto(app.chapter(reading.home, 1))
        other.wait_for_function("Math.abs(document.querySelector('#story img').getBoundingClientRect().top + 1500) < 5")


def walk(reading, stock, chance, steps):
    """The model: `place` is where the reader should be, and `follows` says whether this page may move it."""
    place, here, follows = (3, 23), 3, True
    reading.open(3)
    for step in range(steps):
        action = chance.choice(
            ["scroll", "scroll", "next", "stray", "previous", "hit", "rate", "choose", "other", "continue"]
        )
        paragraph = chance.randrange(1, 40)
        if action == "scroll":
            reading.scroll_to(paragraph)
            place = (here, paragraph) if follows else place
        elif action == "rate":
            reading.rate()
            if follows:
                reading.scroll_to(place[1])
        elif action == "stray" and follows and here < CHAPTERS:
            reading.follow("a[rel=next]")
            reading.back()
        elif action == "next" and here < CHAPTERS:
            reading.follow("a[rel=next]")
            here += 1
            if follows:
                reading.scroll_to(paragraph)
                place = (here, paragraph)
            follows = here == place[0]
        elif action == "previous" and here > 1:
            reading.follow("a[rel=prev]")
            here -= 1
            follows = here == place[0]
        elif action == "hit":
            here, follows = chance.randint(1, CHAPTERS), False
            reading.open_hit(here, paragraph)
        elif action == "choose" and not follows:
            reading.scroll_to(paragraph)
            reading.read_from_here()
            place, follows = (here, paragraph), True
        elif action == "other" and follows and here < CHAPTERS:
            left, place, follows = place, (chance.randint(here + 1, CHAPTERS), paragraph), False
            places.move(reading.app.context, stock.url(place[0]), paragraph)
            reading.scroll_to(left[1] + 1)
        elif action == "continue":
            reading.page.goto(reading.home)
            reading.follow("#read")
            expect(reading.page.locator("#story p").nth(place[1])).to_be_in_viewport()
            here, follows = place[0], True
        assert reading.place == place, (step, action)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
def test_a_random_walk_keeps_the_rules(reading, stock, seed):
    walk(reading, stock, random.Random(seed), 20)
