"""Works that break the tidy pattern, and stories that only look like trouble."""

import pytest

from tests.end_to_end.kinds.reader import over
from tests.support.site import Serial
from tests.support.site import markup as m


def titled(site, markup, titles):
    serial = Serial(site, len(titles), theme=markup)
    for chapter, title in zip(serial.chapters, titles, strict=True):
        chapter.title = title
    serial.publish()
    return serial


TITLES = {
    "extras": ["Prologue", "Chapter 1", "Chapter 2", "Interlude: Pell", "Chapter 2.5", "Chapter 3", "Epilogue"],
    "restarts": ["Chapter 1: Ash", "Chapter 2: Rope", "Chapter 3: Tea", "Chapter 1: Thaw", "Chapter 2: Crows"],
    "arcs": ["Ebb 1.1", "Ebb 1.2", "Ebb 1.x (Interlude)", "Flood 2.1", "Flood 2.2"],
    "countdown": ["Ten Days Left", "Nine Days Left", "Eight Days Left", "Seven Days Left"],
}


@over(m.FICTION_HOST, m.CLASSIC_BLOG.but(has_contents=False))
@pytest.mark.parametrize("titles", TITLES.values(), ids=TITLES)
def test_the_sites_order_stands_whatever_the_titles_say(site, reader, markup, titles):
    reader.assert_gets_exactly(titled(site, markup, titles), start=2)


@over(m.FICTION_HOST, m.CHINESE)
def test_a_work_of_one_chapter_can_be_followed_from_its_first_day(site, reader, markup):
    serial = Serial(site, 2, theme=markup)
    serial.chapters.pop()
    serial.publish()
    reader.assert_gets_exactly(serial, start=1)
    serial.add(2)
    reader.assert_exact(reader.update(), serial)


@over(m.NOVEL_PORTAL, m.CLASSIC_BLOG)
def test_short_chapters_and_words_of_alarm_in_a_story_are_story(site, reader, markup):
    serial = Serial(site, 5, theme=markup)
    serial[2].paragraphs = serial[2].paragraphs[:1]
    serial[3].title = "Chapter 3: Access Denied"
    serial[3].paragraphs[1:1] = ["“Please verify that you are human,” said the door.", "Error 404: soul not found."]
    serial[4].paragraphs += ["The gate was locked. It would take forty coins to unlock it."]
    serial.publish()
    reader.assert_exact(reader.get(serial.url(3)), serial, doubts=["short_text"])


@over(m.CLASSIC_BLOG, m.HANDMADE)
def test_a_break_in_the_only_chain_is_never_taken_for_the_start(site, reader, markup):
    serial = Serial(site, 6, theme=markup.but(has_contents=False))
    site.remove(serial.url(2))
    outcome = reader.get(serial.url(4))
    assert outcome.status == 3
    assert serial.url(2) in outcome.missing


@over(m.FICTION_HOST, m.MANGA_THEME)
def test_a_last_next_link_into_another_work_ends_the_book(site, reader, markup):
    serial, sequel = Serial(site, 3, theme=markup), Serial(site, 3, seed=1, theme=markup)
    serial[3].after = f'<p><a href="{sequel.url(1)}">Next: {sequel.title} »</a></p>'
    serial.publish()
    reader.assert_complete(reader.get(serial.url(2)), serial)


@over(m.NOVEL_PORTAL, m.CHINESE)
def test_a_front_page_with_only_the_latest_leads_to_the_full_list(site, reader, markup):
    serial = Serial(site, 9, theme=markup.but(has_links=markup is m.CHINESE))
    latest = "".join(f'<li><a href="{serial.url(n)}">{serial[n].title}</a></li>' for n in (9, 8, 7))
    words = "查看全部章节" if serial.language == "zh" else "View all chapters"
    front = f"""<meta charset="utf-8"><title>{serial.title}</title><h1>{serial.title}</h1><p>{serial.author}</p>
        <ul>{latest}</ul><a href="{serial.contents_url}">{words}</a>"""
    reader.assert_complete(reader.get(site.put(f"/info/{serial.id}", front)), serial)


def test_contents_may_live_on_another_host(site, reader):
    serial = Serial(site, 4, theme=m.HOSTED_BLOG.but(has_contents=False, has_links=False))
    items = "".join(f'<li><a href="{serial.url(each.number)}">{each.title}</a></li>' for each in serial.chapters)
    index = site.put(site.url("/salt", "index.localhost"), f"<title>{serial.title}</title><ol>{items}</ol>")
    reader.assert_complete(reader.get(index), serial)


@pytest.mark.parametrize("source", ["feed", "sitemap"])
def test_a_feed_or_sitemap_finds_chapters_that_nothing_links_to(site, reader, source):
    feed = '<link rel="alternate" type="application/atom+xml" href="/atom.xml">' if source == "feed" else ""
    serial = Serial(site, 5, theme=m.HANDMADE.but(has_contents=False, has_links=False, head=lambda _: feed))
    if source == "feed":
        entries = "".join(
            f'<entry><title>{each.title}</title><link href="{serial.url(each.number)}"/>'
            f"<updated>2023-01-0{each.number}T00:00:00Z</updated></entry>"
            for each in reversed(serial.chapters)
        )
        page = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{serial.title}</title>{entries}</feed>'
        site.put("/atom.xml", page, content_type="application/atom+xml")
    else:
        urls = "".join(f"<url><loc>{url}</loc></url>" for url in [site.url("/~wren/links.html"), *serial.urls()[::-1]])
        page = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        site.robots(f"Sitemap: {site.put('/sitemap.xml', page, content_type='application/xml')}\n")
    reader.assert_complete(reader.get(serial.url(3)), serial)


@over(m.FICTION_HOST, m.CLASSIC_BLOG)
def test_a_stale_link_that_redirects_to_a_chapter_adds_no_copy(site, reader, markup):
    serial = Serial(site, 5, theme=markup)
    old = serial.url(4)
    stale = {url: site.page(url)(None) for url in (serial.contents_url, serial.url(3))}
    serial[4].slug = "chapter-4-retitled"
    serial.publish()
    for url, page in stale.items():
        site.put(url, page)
    site.redirect(old, serial.url(4))
    reader.assert_gets_exactly(serial, start=5)


@over(m.NOVEL_PORTAL, m.JAPANESE)
def test_a_chapter_that_redirects_to_the_contents_is_a_gap(site, reader, markup):
    serial = Serial(site, 4, theme=markup)
    site.redirect(serial.url(3), serial.contents_url, 302)
    outcome = reader.get(serial.url(1))
    assert (outcome.status, list(outcome.missing)) == (3, [serial.url(3)])
