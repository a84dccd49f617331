"""A chapter is the author's words, all of them and nothing more."""

import io
from random import Random

import pytest
from PIL import Image

from tests.end_to_end.kinds.reader import over, squeezed, text_of
from tests.support.site import Response, Serial, markers_in, picture
from tests.support.site import markup as m

EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"


def with_paragraphs(site, markup, extra, **options):
    """A serial whose second chapter has these paragraphs in its middle."""
    serial = Serial(site, 4, theme=markup, **options)
    serial[2].paragraphs[3:3] = extra
    serial.publish()
    return serial


def get_with_intruders(reader, serial, intruder):
    """Serves each chapter with a line that isn't the author's, and leaves `serial` as the author wrote it."""
    originals = [list(chapter.paragraphs) for chapter in serial.chapters]
    for chapter in serial.chapters:
        intruder(chapter)
    serial.publish()
    for chapter, paragraphs in zip(serial.chapters, originals, strict=True):
        chapter.paragraphs = paragraphs
    return reader.get(serial.url(2))


def inside(body, *tags):
    return [text_of(element).strip() for tag in tags for element in body.findall(f".//{{*}}{tag}")]


@over(m.CLASSIC_BLOG, m.NOVEL_PORTAL, m.HOSTED_BLOG, m.FAN_ARCHIVE, m.KOREAN_BOARD)
def test_comments_longer_than_the_chapter_stay_out(site, reader, markup):
    reader.assert_gets_exactly(Serial(site, 4, theme=markup.but(comments=30), paragraphs=4))


@over(m.FICTION_HOST, m.CLASSIC_BLOG, m.HOSTED_BLOG.but(paragraph="{text}<br /><br />\n"))
def test_short_lines_verse_code_and_a_refrain_are_all_kept(site, reader, markup):
    refrain = "<i>And still the river ran.</i>"
    lines = ["“No.”", "“Yes.”", "“No.”", "Next.", "* * *", refrain, "She <em>would</em> go, <b>now</b>.", refrain]
    verse = "<blockquote>Salt for the ferry,<br>salt for the road,<br>none for the miller.</blockquote>"
    code = "<pre><code>if tide &lt; 3:\n    cross()</code></pre>"
    serial = with_paragraphs(site, markup, [*lines, "<hr>", verse, code, "“Share this,” he said.", "…"])
    for number in (1, 3, 4):
        serial[number].paragraphs[number + 1 : number + 1] = ["“No.”", "* * *"]
    serial.publish()
    body = reader.assert_gets_exactly(serial).document(serial[2])
    assert {"would", "And still the river ran."} <= set(inside(body, "em", "i"))
    assert "now" in inside(body, "b", "strong")
    assert "if tide < 3:\n    cross()" in inside(body, "pre")
    assert "“Yes.”" in inside(body, "p")
    assert len(body.findall(".//{*}hr")) >= 1
    assert len(body.find(".//{*}blockquote").findall(".//{*}br")) == 2


@pytest.mark.parametrize(
    ("markup", "rule", "line"),
    [
        (m.FICTION_HOST, ".{name}{{\n display: none;\n speak: never;\n}}", '<p class="{name}">{text}</p>'),
        (
            m.MANGA_THEME,
            ".reading-content span.{name} {{ position:absolute; left:-9999px; font-size:0 }}",
            '<span class="{name}">{text}</span>',
        ),
    ],
    ids=["display", "off_screen"],
)
def test_lines_hidden_by_the_pages_own_css_are_dropped(site, reader, markup, rule, line):
    warnings = [
        "This tale was taken without consent; report any sighting.",
        "Reading a stolen copy? The author posts it for free.",
        "Unauthorised use: this story belongs elsewhere.",
        "Support writers by visiting the original.",
    ]

    def name(chapter):
        return f"c{Random(chapter.number).getrandbits(96):x}"

    def hide(chapter):
        chapter.paragraphs.insert(chapter.number + 1, line.format(name=name(chapter), text=warnings.pop()))

    serial = Serial(site, 4, theme=markup.but(head=lambda chapter: f"<style>{rule.format(name=name(chapter))}</style>"))
    reader.assert_exact(get_with_intruders(reader, serial, hide), serial)


@pytest.mark.parametrize(
    ("markup", "box"),
    [
        (
            m.FICTION_HOST,
            '<div class="spoiler"><div class="smalltext"><input class="spoilerButton" type="button" value="Show"></div>'
            '<div class="spoiler-inner" style="display: none"><p>{}</p></div></div>',
        ),
        (m.BLOCK_BLOG, '<details class="wp-block-details"><summary>Status</summary><p>{}</p></details>'),
        (
            m.HOSTED_BLOG,
            "<div><button onclick=\"document.getElementById('more').style.display=''\">Open</button>"
            '<div id="more" style="display:none">{}</div></div>',
        ),
    ],
    ids=["class", "details", "script"],
)
def test_spoiler_boxes_are_kept(site, reader, markup, box):
    serial = Serial(site, 4, theme=markup)
    serial[2].paragraphs[3] = box.format(serial[2].paragraphs[3])
    serial.publish()
    reader.assert_complete(reader.get(serial.url(3)), serial)


ADVERTS = {
    "en": [
        "Read the latest chapters first at novelnook dot example!",
        "Read the latest chapters first at n0velnook dot example!",
        "Read the newest chapters first at NovelNook dot example.",
        "Read the latest chapters first at novel-nook dot example!!",
        "Read latest chapters first at novelnook (dot) example!",
    ],
    "zh": [f"请记住本书首发域名：moxiang{n}.example。墨香阁手机版更新最快{end}" for n, end in enumerate("！。!～…")],
}


@over(m.NOVEL_PORTAL, m.CHINESE)
def test_a_recurring_advert_is_dropped_and_can_be_restored(site, reader, markup):
    serial = Serial(site, 5, theme=markup)
    adverts = ADVERTS[serial.language]
    outcome = get_with_intruders(reader, serial, lambda c: c.paragraphs.insert(c.number + 1, adverts[c.number - 1]))
    reader.assert_exact(outcome, serial)
    site.off()
    assert reader.cli("override", serial.host, "--keep-repeated").status == 0
    assert reader.cli("reextract", reader.work).status == 0
    restored = squeezed(reader.export().text)
    assert [advert for advert in adverts if squeezed(advert) not in restored] == []


@over(m.FICTION_HOST, m.FAN_ARCHIVE, m.JAPANESE)
def test_authors_notes_are_kept_marked_and_optional(site, reader, markup):
    serial = Serial(site, 4, theme=markup)
    chapter = serial[2]
    chapter.foreword, chapter.afterword = serial.write(2)
    serial.publish()
    body = reader.get(serial.url(3)).document(chapter)
    notes = markers_in(chapter.foreword + chapter.afterword)
    assert markers_in(text_of(body)) == [notes[0], *chapter.markers, notes[1]]
    assert markers_in(" ".join(inside(body, "aside"))) == notes
    assert markers_in(reader.export("--no-author-notes").text) == serial.markers()


@pytest.mark.parametrize(
    ("markup", "repeat"),
    [(m.NOVEL_PORTAL, "<h3>{}</h3>"), (m.MANGA_THEME, "<strong>{}</strong>"), (m.CHINESE, "{}")],
    ids=["heading", "bold", "plain"],
)
def test_a_heading_repeated_in_the_body_shows_once(site, reader, markup, repeat):
    serial = Serial(site, 4, theme=markup)
    outcome = get_with_intruders(reader, serial, lambda c: c.paragraphs.insert(0, repeat.format(c.title)))
    reader.assert_exact(outcome, serial)


@pytest.mark.parametrize(
    ("markup", "call", "notes"),
    [
        (
            m.MANGA_THEME,
            '<sup class="modern-footnotes-footnote" data-mfn="1"><a href="javascript:void(0)" role="button">1</a></sup>'
            '<span class="modern-footnotes-footnote__note" tabindex="0" data-mfn="1">{}</span>',
            "",
        ),
        (m.NOVEL_PORTAL, '<span class="tooltip" data-toggle="tooltip" title="{}"><sup>[1]</sup></span>', ""),
        (
            m.STATIC_BOOK,
            '<sup id="fnref:1"><a href="#fn:1" class="footnote" rel="footnote">1</a></sup>',
            '<div class="footnotes"><ol><li id="fn:1"><p>{} <a href="#fnref:1">↩</a></p></li></ol></div>',
        ),
    ],
    ids=["inline", "tooltip", "end_note"],
)
def test_footnotes_become_epub_notes(site, reader, markup, call, notes):
    note = "A li is about a third of a mile."
    serial = with_paragraphs(site, markup, [f"They walked ten li{call.format(note)} before noon."])
    serial[2].paragraphs += [notes.format(note)] if notes else []
    serial.publish()
    outcome = reader.get(serial.url(3))
    reader.assert_complete(outcome, serial)
    body = outcome.document(serial[2])
    [reference] = [link for link in body.iter() if link.get(EPUB_TYPE) == "noteref"]
    [target] = [element for element in body.iter() if f"#{element.get('id')}" == reference.get("href")]
    assert target.get(EPUB_TYPE) in ("footnote", "endnote")
    assert note in text_of(target)
    assert text_of(body).count(note) == 1


@pytest.mark.parametrize(
    ("markup", "table"),
    [
        (m.FICTION_HOST, '<table style="width: 720px"><tbody><tr><td style="width: 360px">{}</td><td>{}</td></table>'),
        (m.CLASSIC_BLOG, '<table width="720" border="1"><col width="360"><tr><th width="360">{}<td>{}</table>'),
    ],
    ids=["styles", "attributes"],
)
def test_status_tables_are_kept_without_fixed_widths(site, reader, markup, table):
    serial = with_paragraphs(site, markup, [table.format("Strength", "14")])
    kept = reader.assert_gets_exactly(serial).document(serial[2]).find(".//{*}table")
    assert inside(kept, "th", "td") == ["Strength", "14"]
    assert not any("720" in str(element.attrib) or "360" in str(element.attrib) for element in kept.iter())


@pytest.mark.parametrize(
    ("markup", "ruby"),
    [
        (m.JAPANESE, "<ruby><rb>渡守</rb><rp>(</rp><rt>わたしもり</rt><rp>)</rp></ruby>"),
        (m.HOSTED_BLOG, "<ruby>渡守<rt>わたしもり</ruby>"),
    ],
    ids=["full", "bare"],
)
def test_ruby_is_kept(site, reader, markup, ruby):
    serial = with_paragraphs(site, markup, [f"{ruby}は何も言わなかった。"], language="ja")
    kept = reader.get(serial.url(3)).document(serial[2]).find(".//{*}ruby")
    assert text_of(kept).startswith("渡守")
    assert inside(kept, "rt") == ["わたしもり"]


@over(m.MANGA_THEME, m.HOSTED_BLOG)
def test_right_to_left_text_keeps_its_direction(site, reader, markup):
    serial = Serial(site, 4, theme=markup, language="ar")
    book = reader.assert_gets_exactly(serial).book
    assert book.package.find("{*}spine").get("page-progression-direction") == "rtl"
    chapters = [document for document in book.documents.values() if markers_in(text_of(document))]
    assert all(any(element.get("dir") == "rtl" for element in chapter.iter()) for chapter in chapters)


@pytest.mark.parametrize(
    ("markup", "encoding", "wrongly"),
    [
        (m.CHINESE, "gbk", "utf-8"),
        (m.CHINESE_MOBILE, "big5", "iso-8859-1"),
        (m.JAPANESE, "shift_jis", "utf-8"),
        (m.KOREAN_BOARD, "euc-kr", "iso-8859-1"),
        (m.RUSSIAN, "windows-1251", "utf-8"),
        (m.CHINESE, "utf-8", "gb2312"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.template,
)
@pytest.mark.parametrize("is_declared", [False, True], ids=["undeclared", "wrongly_declared"])
def test_legacy_encodings_give_the_right_characters(site, reader, markup, encoding, wrongly, is_declared):
    markup = markup.but(encoding=encoding, declared=wrongly if is_declared else None)
    reader.assert_gets_exactly(Serial(site, 3, theme=markup), start=2)


def widths(book):
    """Test pictures are told apart by their width. All are 300 high; a cover isn't."""
    sizes = [Image.open(io.BytesIO(data)).size for _, data in book.images()]
    return [width for width, height in sizes if height in (300, 1300)]


@over(m.MANGA_THEME, m.FICTION_HOST)
def test_lazy_webp_and_guarded_images_are_embedded_in_order(site, reader, markup):
    def guarded(request):
        allowed = request.headers.get("Referer", "").startswith(site.url(""))
        return Response(picture(404), content_type="image/png") if allowed else Response("No hotlinking", 403)

    site.put("/i/lazy.png", picture(401), content_type="image/png")
    site.put("/i/large.jpg", picture(402, kind="JPEG"), content_type="image/jpeg")
    site.put("/i/map.webp", picture(403, kind="WEBP"), content_type="image/webp")
    site.put("/i/guarded.png", guarded)
    site.put("/i/broken.png", b"\x89PNG not really", content_type="image/png")
    blank = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
    images = [
        f'<img class="lazyload" src="{blank}" data-src="/i/lazy.png"><noscript><img src="/i/lazy.png"></noscript>',
        '<img srcset="/i/small.jpg 200w, /i/large.jpg 402w" sizes="100vw" alt="The ferry">',
        '<img src="/i/gone.png"><img src="/i/broken.png">',
        '<figure><picture><img src="/i/map.webp"></picture></figure>',
        f'<img src="{site.url("/i/guarded.png", "cdn.localhost")}">',
    ]
    serial = with_paragraphs(site, markup, images)
    outcome = reader.get(serial.url(3))
    assert outcome.markers == serial.markers()
    assert widths(outcome.book) == [401, 402, 403, 404]


@pytest.mark.parametrize(
    ("markup", "image", "each"),
    [
        (m.COMIC_STRIP, '<img src="{url}" title="{joke}" alt="{name}">', 1),
        (m.COMIC_BLOG, '<img src="{url}" alt="{joke}" title="{joke}" width="900">', 1),
        (m.COMIC_BLOG.but(has_contents=False), '<img src="{url}" title="{joke}">', 2),
        (m.COMIC_SCROLL, '<img data-src="\n\t{url}" class="wp-manga-chapter-img lazyload">', 3),
    ],
    ids=["strip", "blog", "no_archive", "scroll"],
)
def test_a_comics_pages_come_in_order_with_their_title_text(site, reader, markup, image, each):
    serial = Serial(site, 4, theme=markup)
    expected = []
    for chapter in serial.chapters:
        jokes, chapter.paragraphs = chapter.paragraphs[:each], []
        for joke in jokes:
            expected.append(900 + len(expected))
            url = site.put(f"/comics/{expected[-1]}.png", picture(expected[-1], 1300), content_type="image/png")
            chapter.paragraphs.append(image.format(url=url, joke=joke, name=chapter.name))
    serial.publish()
    outcome = reader.get(serial.url(2))
    assert widths(outcome.book) == expected
    assert outcome.result["chapters"] == 4
    assert [marker for marker in outcome.markers if marker in serial.markers()] == list(dict.fromkeys(serial.markers()))
    assert not [marker for marker in outcome.markers if marker.startswith("zq0")]


@over(m.FICTION_HOST, m.HANDMADE, m.CHINESE)
def test_broken_markup_gives_valid_xhtml_with_the_prose_whole(site, reader, markup):
    extra = [
        "She gained &lt;Keen Eye&gt; & then <Second Wind> at level 3 < 4.",
        "A form\x0c feed, a bell\x07 and&#11; an escape\x1b stood in the file.",
        "<b>Bold that <i>crosses</b> italics</i> and <u>never closes.",
        "<li>A stray item.</li></span><o:p>Pasted from a word processor.</o:p>",
    ]
    serial = with_paragraphs(site, markup, extra)
    outcome = reader.get(serial.url(3))
    reader.assert_complete(outcome, serial)
    expected = """She gained <Keen Eye> & then <Second Wind> at level 3 < 4. A form feed, a bell and an escape stood in
        the file. Bold that crosses italics and never closes. A stray item. Pasted from a word processor."""
    assert squeezed(expected) in squeezed(outcome.book.text)


@pytest.mark.parametrize(("old", "new"), [(m.CLASSIC_BLOG, m.BLOCK_BLOG), (m.NOVEL_PORTAL, m.FICTION_HOST)], ids="ab")
def test_a_redesign_in_mid_book_loses_nothing(site, reader, old, new):
    new = old.but(template=new.template)
    serial = Serial(site, 8, theme=old)
    for where, page in new.pages(serial):
        if site.url(where) in serial.urls()[4:]:
            site.put(site.url(where), page)
    reader.assert_gets_exactly(serial)
    serial.theme = new
    serial.add(2)
    outcome = reader.update("--recheck")
    reader.assert_exact(outcome, serial)
    assert (outcome.result["new"], outcome.result["edited"]) == (2, 0)
