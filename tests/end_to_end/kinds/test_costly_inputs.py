"""What costs too much to read is refused and named, and the rest of the book stays whole."""

import pytest

from benchmarks.costly_inputs import INPUTS, SENTENCE, numbered
from serialist.books import pictures
from serialist.library.archive.page_reader import PageReader
from serialist.library.opening import open_context
from serialist.pages.parse import cost
from serialist.pages.parse.limits import UnreadablePageError
from serialist.store import works
from serialist.system.capped import Caps
from tests.support.site import Serial

ENDLESS = "<span>" * 9000 + "</x>" * 400_000


@pytest.fixture
def short_caps(monkeypatch):
    """Each input here would take many times as long."""
    monkeypatch.setattr(cost, "SECONDS", 0.5)
    monkeypatch.setattr(pictures, "_CAPS", Caps(1, 280))


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (ENDLESS, "more time to read"),
        (f"<style>.z::before{{content:'{'word ' * 3000}'}}</style>" + "<b class=z>a</b>" * 2500, "in its styles"),
        (f"<b {numbered('a@ ', 1900)}>" + "<p>a" * 5000, "to read than"),
        (f"<style>{numbered('p:nth-last-of-type(@n){color:red}', 5000)}</style>" + "<p>a" * 5000, "more time to read"),
    ],
    ids=["parser", "styles", "small, with copies", "small, with slow rules"],
)
def test_a_costly_chapter_is_named_and_fetched_once_it_is_mended(reader, site, short_caps, markup, reason):
    serial = Serial(site, 4)
    serial[3].paragraphs.insert(2, markup)
    serial.publish()
    outcome = reader.get(serial.url(1))
    assert (outcome.status, list(outcome.missing)) == (3, [serial.url(3)])
    assert reason in outcome.missing[serial.url(3)]
    assert outcome.markers == [marker for number in (1, 2, 4) for marker in serial[number].markers]
    del serial[3].paragraphs[2]
    serial.publish()
    reader.assert_complete(reader.update(), serial)


def test_a_large_chapter_reads_as_a_small_one_does(reader, site):
    serial = Serial(site, 4)
    serial[3].paragraphs[2:2] = [f"{number} {SENTENCE * 3}".strip() for number in range(3500)]
    serial.publish()
    reader.assert_exact(reader.get(serial.url(1)), serial)


def test_a_contents_page_gets_time_for_its_links_and_a_chapter_does_not(reader, site, monkeypatch):
    serial, links = Serial(site, 4), numbered('<a href="/tag/@">Tag @</a>', 10_000)
    serial[3].after = f"<aside>{links}</aside>"
    serial.publish()
    site.put(serial.contents_url, serial.theme.contents_page(serial).replace("</body>", f"<aside>{links}</aside>"))
    given, run_capped = {}, cost.run_capped

    def noting(call, caps):
        given[getattr(call.args[0], "url", "several pages")] = caps.seconds
        return run_capped(call, caps._replace(seconds=60))

    monkeypatch.setattr(cost, "run_capped", noting)
    reader.assert_exact(reader.get(serial.contents_url), serial)
    assert given[serial.contents_url] >= given[serial.url(3)] + 1.9


def test_a_site_whose_pages_are_all_large_is_still_learned(reader, site):
    serial = Serial(site, 7)
    for chapter in serial.chapters:
        chapter.after = f"<script>var settings = [{numbered('@,', 50_000)}]</script>"
    serial.publish()
    reader.assert_exact(reader.get(serial.url(1)), serial)
    with open_context() as context, context.read() as tx:
        assert "chapter-text" in works.learned(tx, works.by_id(tx, reader.work).pk)[0]


@pytest.mark.parametrize("name", ["feed: 15 MB of entries", "sitemap: 200 MB, compressed"])
def test_a_costly_list_is_named_and_the_other_gives_the_book(reader, site, short_caps, name):
    serial, url, _ = INPUTS[name](site)
    outcome = reader.get(serial.url(1))
    assert outcome.markers == serial.markers()
    assert any(warning.startswith(f"{url} was not used") for warning in outcome.result["warnings"])


def test_a_costly_sheet_costs_no_chapter(reader, site, monkeypatch):
    serial, url, _ = INPUTS["sheet: nested rules"](site)
    read = PageReader.read

    def refusing(self, source, **options):
        if any(sheet.body for sheet in source.sheets):
            raise UnreadablePageError("It is too costly.")
        return read(self, source, **options)

    monkeypatch.setattr(PageReader, "read", refusing)
    outcome = reader.get(serial.url(1))
    assert (outcome.markers, outcome.missing) == (serial.markers(), {})
    assert outcome.result["warnings"].count(f"{url} was not used. It is too costly.") == len(site.requests(url)) == 1


def test_a_costly_image_is_named(reader, site, short_caps):
    serial, url, _ = INPUTS["image: 5,000 scans of 25 megapixels"](site)
    outcome = reader.get(serial.url(1))
    assert (outcome.status, outcome.markers) == (3, serial.markers())
    assert outcome.missing == {url: "the image takes too much time to read"}
