"""Notes, counters, pictures and formulas inside a story."""

import json
from base64 import b64decode, b64encode
from xml.etree import ElementTree

import pytest

from serialist.books.svg import clean_svg
from serialist.pages.clean.extraction import extract
from serialist.pages.clean.lines import Lines
from serialist.pages.clean.rendering import read_fragment
from serialist.pages.find.names.title import Heading
from serialist.pages.parse.document import Document
from serialist.pages.read import read_page
from tests.pages.samples import SITE, plain, prose, read, sentences, themed
from tests.support.site import picture

NOTE = "A low dam."


def notes_of(page):
    root = ElementTree.fromstring(f"<body>{page.html}</body>")
    notes = {f"#{aside.get('id')}": "".join(aside.itertext()) for aside in root.iter("aside")}
    return [notes[link.get("href")] for link in root.iter("a") if link.get("role")]


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    ("call", "elsewhere"),
    [
        ('<span data-for="g4">weir</span>', f'<div id="g4" hidden><p>{NOTE}</p></div>'),
        ('<abbr aria-describedby="g4">weir</abbr>', f'<div id="g4" role="tooltip">{NOTE}</div>'),
        ('<a href="#g4">weir</a>', f'<div style="display:none"><p id="g4">{NOTE}</p></div>'),
        ('<button popovertarget="g4">weir</button>', f'<div id="g4" popover>{NOTE}</div>'),
        ('<span data-tooltip-content="#g4">weir</span>', f'<template id="g4"><b>{NOTE}</b></template>'),
        ("<u onclick=\"pop('g4')\">weir</u>", f'<style>.off{{display:none}}</style><p id="g4" class="off">{NOTE}</p>'),
        ('<span data-note="4">weir</span>', f'<div class="note-body" data-note="4" hidden>{NOTE}</div>'),
        ('<span data-note="4">weir</span>', f'<div id="note-4" hidden>{NOTE}</div>'),
        (
            f'<span class="w">weir<span class="x">{NOTE}</span></span>',
            "<style>.x{display:none;position:absolute} .w:hover .x{display:block}</style>",
        ),
        ('<span data-k="g4">weir</span>', script(f"const footnotes = {{g4: '{NOTE}', g5: `Unused`,}};")),
        ('weir<sup data-id="7">1</sup>', script(f"app = {json.dumps({'c': {'notes': [{'id': 7, 'text': NOTE}]}})}")),
        ("weir<sup>2</sup>", script(f'var tlNotes = ["Unused", "<i>{NOTE}</i>"]')),
        ("weir[1]", f'<script type="application/json" id="chapter-notes">{{"1": "{NOTE}"}}</script>'),
        ('weir<a href="javascript:show(3)">[3]</a>', script(f"var notes = []; notes[3] = '{NOTE}';")),
        ("weir[^w]", script(f'window.annotations = [{{key: "w", body: "{NOTE}"}}]')),
    ],
)
def test_a_note_kept_elsewhere_becomes_a_footnote(call, elsewhere):
    page = read_page(themed(2, f"{prose()}<p>The {call} held.</p>", elsewhere))
    assert notes_of(page) == [NOTE]
    assert page.html.count(NOTE) == 1
    assert "The weir" in page.text
    assert "Unused" not in page.html


@pytest.mark.parametrize(
    "markup",
    [
        '<p>See <a href="#later">the map</a> below.</p><p id="later">A map.</p>',
        '<p><button aria-controls="more">Show</button></p><div id="more" hidden>A map.</div>',
        f"<p>A map. It had 4 m<sup>2</sup> [1].</p>{script('var sizes = [1, 2]')}",
    ],
)
def test_other_references_are_no_footnotes(markup):
    page = read_page(themed(2, prose() + markup))
    assert notes_of(page) == []
    assert "A map." in page.text


@pytest.mark.parametrize(
    "counter",
    [
        '<span class="q" role="button" title="Comments">{}</span>',
        ' <a href="#comments"><i class="icon"></i> {}</a>',
        '<sup class="cnt" data-p="x">{}</sup>',
        '<span class="q" onclick="talk(this)">({})</span>',
        '<em class="q">💬 {}</em>',
        '<small class="q">{}条评论</small>',
    ],
)
def test_counts_of_comments_are_dropped(counter):
    rows = (f"<p>{line}{counter.format(n * 37 % 23)}</p>" for n, line in enumerate(sentences(1)))
    page = read_page(themed(2, "".join(rows)))
    assert (page.text, notes_of(page)) == (plain(), [])


def test_the_storys_numbers_and_footnote_marks_stay():
    stats = "".join(f'<p>Wits: <span class="count" data-stat="w">{n}</span></p>' for n in (14, 9, 31))
    marks = "".join(
        f'<p>It held.<span class="badge" role="button" title="Dam {c}.">{n}</span></p>' for n, c in enumerate("abc", 1)
    )
    page = read_page(themed(2, prose() + stats + marks))
    assert "Wits: 14\n\nWits: 9\n\nWits: 31" in page.text
    assert notes_of(page) == ["Dam a.", "Dam b.", "Dam c."]


def test_a_note_that_is_not_in_the_page_is_said():
    page = read_page(themed(2, f'{prose()}<p>The weir<sup data-footnote-id="88">1</sup> held.</p>'))
    assert [doubt.code for doubt in page.doubts] == ["notes_missing"]


def test_a_masked_address_is_unmasked():
    masked = bytes([9, *(byte ^ 9 for byte in "Zoë@<mill>".encode())]).hex()
    span = f'<span class="__cf_email__" data-cfemail="{masked}">[email&#160;protected]</span>'
    markup = f'<p><a href="/cdn-cgi/l/email-protection#{masked}">{span}</a> left. <i data-cfemail="zz">So.</i></p>'
    assert read_fragment(markup, SITE).html == "<p>Zoë@&lt;mill&gt; left. <i>So.</i></p>"


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<a href="/full/a.JPG?v=2"><span><img src="/t/a.jpg"></span></a>', "/full/a.JPG?v=2"),
        ('<a href="/media/41" data-lightbox="set"><img src="/t/a.jpg"></a>', "/media/41"),
        ('<img src="/t/a.jpg" width="150" srcset="/t/a.jpg 150w, /a.jpg 900w">', "/a.jpg"),
        ('<a href="/wiki/File:a.jpg"><img src="/t/a.jpg"></a>', "/t/a.jpg"),
        ('<a href="/gallery/"><img src="/t/a.jpg"></a>', "/t/a.jpg"),
    ],
)
def test_a_thumbnail_gives_way_to_its_picture(markup, path):
    assert read_fragment(markup, SITE).images == (SITE + path,)


def test_a_picture_in_a_data_address_is_kept_and_a_placeholder_is_not():
    data, dot = (b64encode(picture(*size)).decode() for size in ((60, 40), (1, 1)))
    markup = f'<img src="data:image/png;base64,{data[:20]}\n{data[20:]}"><img src="data:image/png;base64,{dot}">'
    story = read_fragment(f'{markup}<img src="data:image/png;base64,A">', SITE)
    assert story.images == (f"data:image/png;base64,{data}",)


def test_a_drawing_becomes_a_picture_and_an_icon_does_not():
    shapes = '<circle r="9" onclick="x()"/><text>Mill&nbsp;pond</text><script>x()</script>'
    story = read_fragment(f'<svg viewBox="0 0 300 200">{shapes}</svg><svg width="16"><path d="M0 0"/></svg>', SITE)
    [address] = story.images
    drawing = clean_svg(b64decode(address.partition(",")[2])).decode()
    assert 'viewBox="0 0 300 200"' in drawing
    assert "Mill\xa0pond" in drawing
    assert "x()" not in drawing


def test_a_formula_stays_mathml_and_is_said_once():
    row = "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mi>b</mi></mfrac>"
    math = f"<math><semantics>{row}<annotation>tex</annotation></semantics></math>"
    twins = f'<span style="clip:rect(1px,1px,1px,1px)">{math}</span><span aria-hidden="true">ba+1</span>'
    page = read_page(themed(2, f"{prose()}<p>So {twins}.</p>"))
    assert row in page.html
    assert page.text.endswith("So (a + 1)/b.")
    assert "<mfrac" not in read_fragment("<math><mfrac><mi>a</mi></mfrac></math>", SITE).html


def test_extraction_leaves_the_page_as_it_was():
    story = (
        f'<p>Two.</p><p style="order:-1" class="a">One[1] <span title="{NOTE}">2</span></p><p hidden>No</p>{prose()}'
        '<div class="share"><a href="/s">Share</a></div><p><a href="/weir/chapter-3">Next</a></p>'
    )
    head = "<style>.leaf{display:flex} .a::before{content:'So '}</style>" + script("notes = ['Here.']")
    document = Document.parse(themed(2, story, head=head))
    before, node = document.body.html, document.body.css_first(".leaf")
    first, second = (extract(document, node, Heading(""), Lines(), set()).story for _ in range(2))
    assert first == second
    assert "So One[1]" in first.text
    assert document.body.html == before


@pytest.mark.parametrize("line", ["Chapter Two", "<h3>II. Stage 2</h3>", "第二章", "1,204 words · 6 min read"])
def test_the_title_or_a_byline_does_not_open_the_story(line):
    assert read_page(themed(2, f"<div>{line}</div>{prose()}")).text == plain()


def test_a_sections_number_is_not_the_chapters():
    assert read_page(themed(2, f"<p>II</p>{prose()}<p>III</p>{prose()}")).text.startswith("II\n")


@pytest.mark.parametrize(
    "clutter",
    [
        '<time datetime="2021-03-04T10:00">4 March 2021</time>',
        '<ul><li><i class="pen"></i> <a href="/u/7">O. Marsh</a></li><li>1,902 words</li></ul>',
        '<p>Published 4 March 2021 by <a href="/u/7">O. Marsh</a></p>',
        '<div>Font size: <span onclick="f(-1)">A-</span> <span onclick="f(1)">A+</span></div>',
        "<div><label>Theme</label> <select><option>Day<option>Night</select></div>",
    ],
)
def test_bylines_and_settings_bars_are_dropped(clutter):
    assert read(f"<main><h1>Chapter 2</h1>{clutter}{prose()}</main>").text == plain()


@pytest.mark.parametrize("opening", ["4 March 1921, 10:15", "By the weir, 1921.", "She had written 300 words."])
def test_a_story_may_open_with_a_date_or_a_count(opening):
    assert read(f"<main><h1>Chapter 2</h1><p>{opening}</p>{prose()}</main>").text == f"{opening}\n\n{plain()}"


def test_numbers_of_paragraphs_and_of_lines_of_code_are_dropped():
    rows = (f'<p><span class="n">{n} <a href="#{n}">¶</a></span>{line}</p>' for n, line in enumerate(sentences(1)))
    code = '<table><td class="gutter"><pre>1\n2</pre><td><pre>ring()\nwait()</pre></table>'
    assert read_page(themed(2, "".join(rows) + code)).text == f"{plain()}\n\nring()\nwait()"


def test_an_afterword_below_the_links_is_kept():
    afterword = sentences(3, 1)[0]
    body = f'<h1>Chapter 2</h1>{prose()}<p><a href="/weir/chapter-3">Next</a></p><h2>Sources</h2><p>{afterword}</p>'
    assert read(body).text == f"{plain()}\n\nSources\n\n{afterword}"


COSTLY = {
    "dots": (f"<p>x.com {'.' * 4900}a</p>" * 100, ""),
    "pictures in one link": ("<a href=/a.png>" + "<img src=/b.png>" * 4000, ""),
    "rules for siblings": (
        "<p class=a>Line.</p>" * 3000,
        "".join(f"p ~ p ~ .a:not(.b{n}){{color:red}}" for n in range(3000)),
    ),
}


@pytest.mark.parametrize(("markup", "css"), COSTLY.values(), ids=COSTLY)
def test_the_story_is_read_beside_costly_markup(markup, css):
    assert plain() in read_page(themed(2, prose() + markup, head=f"<style>{css}</style>")).text


def test_a_paragraph_that_is_named_for_its_place_is_story():
    assert "ferry" in read(f'<div class="t">{prose()}<p id="before-footer">Then the ferry left.</p></div>').text


def test_a_word_that_opens_a_popup_gets_a_footnote():
    word = '<a class="popup">weir<span class="popuptext">A low dam across a river.</span></a>'
    page = read(f'<div class="t">{prose()}<p>They met at the {word} that night.</p></div>')
    assert "the weir" in page.text
    assert "A low dam" in page.html.partition("that night")[2]
