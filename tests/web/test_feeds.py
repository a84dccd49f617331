import feedparser
from defusedxml.ElementTree import fromstring

from serialist.library.captures import recording
from serialist.library.download.get import update_works
from serialist.library.reading import places
from serialist.library.works import following
from serialist.web.protocols import feeds
from tests.support.running_app import serving
from tests.support.site import Serial, epub_text, markers_in


def parsed(app, address):
    response = app.get(address)
    feed = feedparser.parse(response.content)
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert feed.feed.id and feed.feed.updated_parsed
    return feed, response.headers["content-type"]


def link(item, relation):
    return next((each for each in item.links if each.rel == relation), None)


def test_an_e_reader_can_browse_page_search_and_download(app, site, tmp_path, monkeypatch):
    monkeypatch.setattr(feeds, "BOOKS_A_PAGE", 2)
    serials = [Serial(site, 2, seed=seed) for seed in range(3)]
    paths = [app.shelve(serial) for serial in serials]
    following.follow(app.context, site.url("/never-fetched/1"))
    recording.capture(app.context, serials[1].url(1), "One")
    places.enqueue(app.context, paths[2][7:])

    start, kind = parsed(app, "/opds")
    assert kind.startswith("application/atom+xml;profile=opds-catalog;kind=navigation")
    shelves = {}
    for entry in start.entries:
        onward, shelves[entry.title] = link(entry, "subsection"), []
        while onward:
            page, kind = parsed(app, onward.href)
            assert kind.startswith(onward.type)
            shelves[entry.title] += [book.title for book in page.entries]
            onward = link(page.feed, "next")
    titles = [serial.title for serial in serials]
    assert shelves == {
        "Continue reading": [titles[1]],
        "Recently updated": titles[::-1],
        "Queue": [titles[2]],
        "All works": sorted(titles),
    }

    template = fromstring(app.get(link(start.feed, "search").href).content).find("{*}Url").get("template")
    (book,) = parsed(app, template.replace("{searchTerms}", "S%C3%81LT+road"))[0].entries
    assert (book.title, book.author) == (titles[0], serials[0].author)
    assert app.get(link(book, "http://opds-spec.org/image/thumbnail").href).content.startswith(b"\xff\xd8")
    (tmp_path / "book.epub").write_bytes(app.get(link(book, "http://opds-spec.org/acquisition").href).content)
    assert markers_in(epub_text(tmp_path / "book.epub")) == serials[0].markers()


def test_the_feed_lists_new_chapters_newest_first_and_an_edit_is_not_news(any_context, site):
    with serving(any_context) as app:
        assert parsed(app, "/feed.atom")[0].entries == []
        first, second = Serial(site, 2), Serial(site, 2, seed=1)
        app.shelve(first), app.shelve(second)
        before = {entry.id for entry in parsed(app, "/feed.atom")[0].entries}
        first.add()
        update_works(app.context, fetcher=app.fetcher)
        second.edit(1)
        update_works(app.context, recheck=True, fetcher=app.fetcher)
        newest, *rest = parsed(app, "/feed.atom")[0].entries
        assert newest.title == f"{first.title}: {first[3].title}"
        assert {entry.id for entry in rest} == before
        assert markers_in(app.page(newest.link).css_first("#story").text()) == first[3].markers
