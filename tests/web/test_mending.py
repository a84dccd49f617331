"""Mending a wrong extraction by taps. Each site has two works, and one chapter of one is tapped."""

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from serialist.library.catalogue import overrides
from serialist.model.pages import Overrides
from tests.support.site import Serial, Theme, markers_in
from tests.support.stocked_library import Stock, numbered

CLUTTER = "Bramwell sharpened the axe for chapter {}, and was paid by a wheel of cheese."


class Cluttered(Theme):
    """The clutter stands at another place in each chapter, and reads like the story."""

    def __init__(self, paragraph, clutter):
        self._paragraph, self._clutter = paragraph, clutter

    def chapter_page(self, serial, chapter):
        blocks = [self._paragraph.format(text) for text in chapter.paragraphs]
        blocks.insert(2 + chapter.number, self._clutter.format(CLUTTER.format(chapter.number), n=chapter.number))
        links = zip(("prev", "next"), serial.neighbours(chapter), strict=True)
        nav = "".join(f'<a rel="{rel}" href="{self.chapter_path(serial, to)}">{rel}</a> ' for rel, to in links if to)
        verse = f'<aside id="side-{chapter.number}"><p>The verse of part {chapter.number} is sung.</p></aside>'
        main = f'<h1>{chapter.title}</h1><div class="text">{"".join(blocks)}</div><nav>{nav}</nav>{verse}'
        return self.frame(serial, f"{chapter.title} - {serial.title}", main)


def shelved(app, site, paragraph="<p>{}</p>", clutter="<p>{}</p>"):
    # Otherwise the line would be dropped by itself, as an advert.
    overrides.save(app.context, "stories.localhost", Overrides(keep_repeated=True))
    serials = [Serial(site, 3, seed=seed, paragraphs=9, theme=Cluttered(paragraph, clutter)) for seed in (0, 1)]
    return [(serial[n], app.chapter(path, n)) for serial in serials for path in [app.shelve(serial)] for n in (1, 2, 3)]


def story(app, address):
    return app.page(address).css_first("#story").text()


def tap(app, address, use, words):
    """The selector of the innermost part that has these words and takes this kind of tap."""
    parts = app.page(f"{address}/mend").css(f"#copy [data-{use}]")
    return [part.attributes[f"data-{use}"] for part in parts if words in part.text()][-1]


@pytest.mark.parametrize(
    ("paragraph", "clutter"),
    [
        ("<div>{}</div>", "<div>{}</div>"),
        ("<p>{}</p>", "<p>{}</p>"),
        ("<p>{}</p>", '<div id="blk-{n}">{}</div>'),
        ("{}<br><br>", "<p>{}</p>"),
        ("{}<br><br>", "{}<br><br>"),
    ],
)
def test_tapped_clutter_leaves_every_work_of_the_site_and_takes_no_story_along(app, site, paragraph, clutter):
    chapters = shelved(app, site, paragraph, clutter)
    address = chapters[1][1]
    assert "Bramwell" in story(app, address)
    app.post(f"{address}/mend", step="save", drop=tap(app, address, "drop", "Bramwell"))
    for chapter, each in chapters:
        assert (markers_in(story(app, each)), "Bramwell" in story(app, each)) == (chapter.markers, False)


def test_a_mend_that_would_empty_a_chapter_is_refused(app, site):
    (chapter, address), *_ = shelved(app, site)
    assert not [
        part for part in app.page(f"{address}/mend").css("#copy [data-drop]") if len(markers_in(part.text())) > 3
    ]
    for selector in ("div.text", "div.text > p:nth-child(n+3)"):
        answer = app.post(f"{address}/mend", step="save", drop=selector)
        assert answer.status_code == 400 and "not saved" in LexborHTMLParser(answer.text).css_first("#error").text()
    assert overrides.of_host(app.context, "stories.localhost").drop == ()
    assert markers_in(story(app, address)) == chapter.markers


def test_a_line_that_was_dropped_from_the_story_comes_back_where_it_stood(app, site):
    chapters = shelved(app, site, clutter='<div class="share-buttons">{}</div>')
    address = chapters[0][1]
    assert "Bramwell" not in story(app, address)
    app.post(f"{address}/mend", step="save", keep=tap(app, address, "keep", "Bramwell"))
    for chapter, each in chapters:
        before, _ = story(app, each).split("Bramwell")
        assert len(markers_in(before)) == 2 + chapter.number and markers_in(story(app, each)) == chapter.markers


def test_missing_text_is_added_after_a_preview_and_can_be_undone(app, page, site):
    chapters = shelved(app, site)
    asked = len(site.log)
    page.goto(chapters[0][1])
    page.get_by_role("link", name="Wrong text?").click()
    page.wait_for_load_state()
    page.get_by_text("The verse of").click()
    page.get_by_role("radio", name="Clutter").press("Space")
    page.get_by_text("Bramwell").click()
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("ins")).to_have_text([f"The verse of part {n} is sung." for n in (1, 2, 3)])
    expect(page.locator("del")).to_have_text([CLUTTER.format(n) for n in (1, 2, 3)])
    assert "The verse" not in story(app, chapters[0][1])

    page.get_by_role("button", name="Save").click()
    expect(page.locator(".lede")).to_have_text("6 chapters changed, in 2 works.")
    for chapter, address in chapters:
        assert story(app, address).strip().endswith("is sung.") and markers_in(story(app, address)) == chapter.markers
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#story")).to_contain_text("Bramwell")
    assert not any("The verse" in story(app, address) for _, address in chapters)
    assert len(site.log) == asked


def test_a_chapter_with_no_archived_page_says_so(app, context):
    address = app.chapter(f"/works/{Stock(context, numbered(1, 2)).id}", 1)
    assert app.page(f"{address}/mend").css_first("h1").text() == "There is no page to point at"
