"""Any page of a work leads to all of its chapters, in reading order, and to nothing else."""

import pytest

from tests.end_to_end.kinds.reader import over, text_of
from tests.support.site import Serial, markers_in
from tests.support.site import markup as m
from tests.support.site.mixed import CLASSIC_FORUM, MODERN_FORUM, Blog


@over(*m.PROSE_MARKUPS)
def test_a_middle_chapter_gives_the_whole_book(site, reader, markup):
    reader.assert_gets_exactly(Serial(site, 5, theme=markup))


@over(m.MANGA_THEME, m.BLOCK_BLOG, m.HOSTED_BLOG, m.FAN_ARCHIVE, m.STATIC_BOOK)
def test_the_contents_page_gives_the_whole_book(site, reader, markup):
    reader.assert_gets_exactly(Serial(site, 4, theme=markup, seed=1), start=None)


@over(m.FICTION_HOST, m.NOVEL_PORTAL, m.MANGA_THEME, m.FAN_ARCHIVE, m.CHINESE, m.JAPANESE)
def test_the_book_has_the_works_author_and_language(site, reader, markup):
    serial = Serial(site, 3, theme=markup)
    book = reader.get(serial.url(2)).book
    assert book.metadata("creator") == serial.author
    assert book.metadata("language").split("-")[0] == serial.language


@over(m.NOVEL_PORTAL, m.FICTION_HOST, m.CHINESE_MOBILE, m.JAPANESE, m.KOREAN_BOARD)
def test_contents_over_several_pages_are_all_walked(site, reader, markup):
    # With no links between chapters, the contents are the only way to them.
    serial = Serial(site, 14, theme=markup.but(per_page=4, has_links=False), paragraphs=5)
    reader.assert_gets_exactly(serial, start=None)


@over(m.CLASSIC_BLOG, m.HOSTED_BLOG, m.BLOCK_BLOG)
def test_with_no_contents_the_chain_is_followed_both_ways(site, reader, markup):
    serial = Serial(site, 7, theme=markup.but(has_contents=False))
    reader.assert_complete(reader.get(serial.url(4)), serial)


@pytest.mark.parametrize(
    ("markup", "start"),
    [(m.CLASSIC_BLOG, None), (m.NOVEL_PORTAL, 7), (m.RUSSIAN, None)],
    ids=["blog", "past_end", "plain"],
)
def test_contents_that_stop_halfway_are_continued_by_the_chain(site, reader, markup, start):
    reader.assert_gets_exactly(Serial(site, 8, theme=markup.but(listed=4)), start)


@over(m.NOVEL_PORTAL, m.CLASSIC_BLOG.but(listed=3))
@pytest.mark.parametrize("end", ["self", "contents", "home", "404"])
def test_a_last_next_link_that_leads_nowhere_ends_the_book(site, reader, markup, end):
    serial = Serial(site, 4, theme=markup.but(last_next=end))
    reader.assert_gets_exactly(serial)


@over(
    m.FICTION_HOST.but(newest_first=True),
    m.HANDMADE.but(newest_first=True),
    m.NOVEL_PORTAL.but(latest=3),
    m.CHINESE.but(latest=4),
    m.CHINESE_MOBILE.but(latest=5, per_page=4),
)
def test_newest_first_and_latest_panels_give_reading_order(site, reader, markup):
    reader.assert_gets_exactly(Serial(site, 7, theme=markup), start=None)


@over(m.FICTION_HOST.but(chapter="/read/{cid}"), m.HOSTED_BLOG.but(chapter="/{cid}.html", newest_first=True))
def test_order_comes_from_the_site_when_ids_are_random_and_titles_have_no_numbers(site, reader, markup):
    serial = Serial(site, 6, theme=markup)
    for chapter in serial.chapters:
        chapter.title = chapter.name
    serial.publish()
    reader.assert_gets_exactly(serial)


@over(m.CHINESE, m.CHINESE_MOBILE, m.BLOCK_BLOG.but(later_part="{stem}{part}/"))
@pytest.mark.parametrize("from_second_page", [False, True])
def test_a_chapter_over_several_pages_is_joined(site, reader, markup, from_second_page):
    serial = Serial(site, 4, theme=markup.but(parts=3), paragraphs=12)
    url = serial.url(2)
    start = markup.later_part.format(stem=url.removesuffix(".html"), part=2) if from_second_page else url
    reader.assert_exact(reader.get(start), serial)


@pytest.mark.parametrize(("markup", "which"), [(m.CLASSIC_BLOG, 0), (m.BLOCK_BLOG, 1)], ids=["classic", "block"])
def test_a_blog_of_two_serials_gives_only_the_one_asked_for(site, reader, markup, which):
    blog = Blog(site, markup)
    serial = blog.serials[which]
    reader.assert_gets_exactly(serial)
    serial.add()
    blog.serials[1 - which].add()
    blog.publish()
    reader.assert_complete(reader.update(), serial)


@over(
    drop_down_of_numbers=m.DROP_DOWN.but(has_links=False),
    drop_down_of_addresses=m.MANGA_THEME.but(has_links=False, has_contents=False),
)
def test_a_drop_down_alone_finds_the_chapters(site, reader, markup):
    serial = Serial(site, 5, theme=markup)
    reader.assert_complete(reader.get(serial.url(3)), serial)


@pytest.mark.parametrize(
    "button",
    [
        """<button type="button" onclick="window.location.href='{url}'">{label}</button>""",
        """<input type="button" class="btn" value="{label}" onClick='location.assign("{url}"); return false;'>""",
    ],
    ids=["button", "input"],
)
def test_buttons_alone_find_the_chapters(site, reader, button):
    serial = Serial(site, 5, theme=m.HANDMADE.but(has_links=False, has_contents=False, chapter="/read/{cid}.html"))
    for chapter in serial.chapters:
        for label, other in zip(("« Back", "Next »"), serial.neighbours(chapter), strict=True):
            chapter.after += button.format(url=serial.url(other.number), label=label) if other else ""
    serial.publish()
    reader.assert_gets_exactly(serial)


@over(m.STATIC_BOOK, m.HANDMADE)
def test_links_that_are_only_icons_are_followed(site, reader, markup):
    serial = Serial(site, 5, theme=markup.but(has_contents=False))
    reader.assert_complete(reader.get(serial.url(3)), serial)


@over(
    m.FICTION_HOST.but(tracking="?utm_source=nav&utm_content={token}"),
    m.NOVEL_PORTAL.but(tracking="?PHPSESSID={token}"),
    m.MANGA_THEME.but(tracking="#top-{token}"),
)
def test_other_works_and_tracking_parameters_add_no_chapter(site, reader, markup):
    others = tuple(Serial(site, 3, seed=seed, theme=markup) for seed in (1, 2, 3))
    reader.assert_gets_exactly(Serial(site, 5, theme=markup.but(others=others)))
    assert [url for other in others for url in other.urls() if site.requests(url)] == []


@pytest.mark.parametrize(
    ("address", "label"), [("/diary/?page={}", "Next page"), ("/calendar/day-{}/", "Next »")], ids=["query", "calendar"]
)
def test_endless_pages_stop_at_a_stated_bound(site, reader, monkeypatch, address, label):
    monkeypatch.setenv("SERIALIST_MAX_PAGES", "12")
    writer = Serial(site, 0, host="elsewhere.localhost")

    def page(request):
        number = int("".join(filter(str.isdigit, request.target)) or 0)
        text = "".join(f"<p>{paragraph}</p>" for paragraph in writer.write())
        link = f'<a rel="next" href="{address.format(number + 1)}">{label}</a>'
        return f"<title>Day {number} - Diary</title><h1>Day {number}</h1><article>{text}</article>{link}"

    site.fallback = lambda request: page(request) if request.path.startswith(address[:6]) else None
    outcome = reader.get(site.url(address.format(1)))
    assert outcome.status == 3
    assert any("limit of 12 pages" in reason for reason in outcome.missing.values())
    assert len(site.requests()) < 30


@over(m.JSON_APP, m.LINKED_DATA)
@pytest.mark.parametrize("start", [None, 2])
def test_text_and_lists_are_read_from_json_in_the_page(site, reader, markup, start):
    reader.assert_gets_exactly(Serial(site, 4, theme=markup), start)


@pytest.mark.parametrize(("markup", "start"), [(MODERN_FORUM, 1), (CLASSIC_FORUM, 3)], ids=["modern", "classic"])
def test_a_forum_thread_gives_the_authors_story_posts(site, reader, markup, start):
    serial = Serial(site, 4, theme=markup, paragraphs=14)
    reader.assert_gets_exactly(serial, start)
    serial.add()
    reader.assert_exact(reader.update(), serial)


@over(m.JAPANESE, m.CHINESE, m.MANGA_THEME, m.CLASSIC_BLOG, m.BLOCK_BLOG, m.STATIC_BOOK)
def test_volumes_become_nested_navigation(site, reader, markup):
    serial = Serial(site, 6, theme=markup)
    names = {"ja": ["第一章 旅立ち", "第二章 王都"], "zh": ["第一卷 出山", "第二卷 入城"]}
    volumes = names.get(serial.language, ["Book One: Salt", "Book Two: Iron"])
    for chapter in serial.chapters:
        chapter.volume = volumes[chapter.number > 3]
    serial.publish()
    outcome = reader.get(serial.url(2))
    reader.assert_complete(outcome, serial)
    parents = [item for item in outcome.book.navigation.findall(".//{*}li") if item.find("{*}ol") is not None]
    nested = [(text_of(item[0]), [text_of(child).strip() for child in item.find("{*}ol")]) for item in parents]
    assert nested == [(volumes[0], serial.titles()[:3]), (volumes[1], serial.titles()[3:])]


@pytest.mark.parametrize("language", ["en", "zh", "ja", "ko", "ru", "vi", "id", "es", "pt", "fr", "de"])
def test_navigation_words_are_known_in_each_language(site, reader, language):
    # Nothing but the words tells which link is which: no rel, no class, no number in the address.
    markup = m.HANDMADE.but(has_links=False, has_contents=False, chapter="/t/{cid}.html")
    serial = Serial(site, 4, theme=markup, language=language)
    for chapter in serial.chapters:
        links = zip(("previous", "next"), serial.neighbours(chapter), strict=True)
        anchors = [f'<a href="{serial.url(other.number)}">{serial.words[word]}</a>' for word, other in links if other]
        chapter.after = f"<div>{' | '.join(anchors)}</div>"
    serial.publish()
    reader.assert_gets_exactly(serial, start=2)


@pytest.mark.parametrize("language", ["zh", "ja", "ko", "ru", "vi", "fr"])
def test_numerals_in_each_language_put_a_reversed_list_in_order(site, reader, language):
    markup = m.NOVEL_PORTAL.but(has_links=False, newest_first=True, chapter="/t/{cid}.html")
    reader.assert_gets_exactly(Serial(site, 5, theme=markup, language=language), start=None)


@over(m.NOVEL_PORTAL, m.CHINESE)
def test_a_chapter_that_the_contents_omit_is_found_by_the_chain(site, reader, markup):
    serial = Serial(site, 6, theme=markup)
    whole = list(serial.chapters)
    serial.remove(4)
    short_contents = site.page(serial.contents_url)(None)
    serial.chapters = whole
    serial.publish()
    site.put(serial.contents_url, short_contents)
    reader.assert_gets_exactly(serial, start=None)


@over(m.FICTION_HOST, m.JAPANESE)
def test_a_hole_in_the_numbering_is_reported(site, reader, markup):
    serial = Serial(site, 7, theme=markup)
    serial.remove(4)
    outcome = reader.get(serial.url(2))
    assert markers_in(outcome.book.text) == serial.markers()
    assert (outcome.status, outcome.doubts) == (3, ["hole"])
    assert "skips chapter 4 " in outcome.missing[serial.url(5)]
