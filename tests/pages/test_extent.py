"""How far the story goes, where no one element holds just the story."""

import pytest

from serialist.pages.read import read_page
from tests.pages.samples import plain, prose, read, sentences, themed

LINES = sentences(1)
HEADING = "<h1>Chapter 2</h1>"
BAR = '<p><a href="/weir/chapter-1">Previous</a> <a href="/weir/chapter-3">Next</a></p>'
QUIZ = "".join(
    f'<div><p>{line}</p><label><input type="radio" name="q{n}">Yes</label><label><input type="radio">No</label></div>'
    for n, line in enumerate(sentences(7, 14))
)
REMARKS = "".join(
    f'<div><div><a href="/people/{n}">Gosling {n}</a> 3.4.2020</div><div>{prose(n, 12)}</div></div>' for n in (4, 5, 6)
)
CARDS = "".join(f'<div><h3><a href="/tale-{n}/">Tale {n}</a></h3>{prose(n, 10)}</div>' for n in (4, 5, 6))


def part(start, end=None, row="<p>{}</p>"):
    return "".join(map(row.format, LINES[start:end]))


WHOLE = {
    "a class for each paragraph": "<section>"
    + "".join(f'<div class="{"hjkmnvwz"[n] * 3}">{line}</div>' for n, line in enumerate(LINES))
    + "</section>",
    "an id for each paragraph": "<div>"
    + "".join(f'<div id="{"hjkmnvwz"[n]}x"><span>{line}</span></div>' for n, line in enumerate(LINES))
    + "</div>",
    "an early stray end tag": f'<div><div class="post-body">{part(0, 1)}</div>{part(1)}</div></div>',
    "a late stray end tag": f'<div><div class="post-body">{part(0, 7)}</div>{part(7)}</div></div>',
    "two stray end tags": f'<div><div><div id="words">{part(0, 3)}</div>{part(3, 6)}</div>{part(6)}</div>',
    "a stray end tag in bare text": f"<div><div id=t>{part(0, 6, '{}<br><br>')}</div>{part(6, 8, '{}<br><br>')}</div>",
    "a second block with no name": f'<div class="chapter-text">{part(0, 4)}</div><div class="zz">{part(4)}</div>',
    "a second block past an advert": (
        f'<div class="a">{part(0, 6)}</div><div class="ad"><a href="/x">Shoes</a></div><div class="b">{part(6)}</div>'
    ),
    "panels with pictures": part(0, 8, '<div class="cell"><img src="a.png"><div class="say">{}</div></div>'),
    "panels left open": part(0, 8, '<div class="cell"><div class="say">{}</div>'),
    "rows of a grid": "".join(
        f'<div class="row"><div class="col"><div class="box">{part(n, n + 4)}</div></div></div>' for n in (0, 4)
    ),
    "scenes": f'<section id="dawn">{part(0, 2)}</section><section id="dusk">{part(2)}</section>',
    "an opening outside the story": f'<p class="lead">{LINES[0]}</p><div class="story">{part(1)}</div>',
    "text straight in the body": part(0, 8, "{}<br><br>"),
    "paragraphs set as headings": part(0, 8, "<h4>{}</h4>"),
    "dated entries": part(0, 1) + part(1, 8, '<div class="day"><div class="date"></div><p>{}</p></div>'),
    "the rest behind a button": f'<div id="k">{part(0, 4)}</div><button>More</button><div hidden>{part(4)}</div>',
    "a longer quiz": f"<div>{part(0)}</div><div><h3>Did you follow?</h3>{QUIZ}</div>",
    "a quiz in the same element": f"<div>{part(0)}<form>{QUIZ}</form></div>",
    "longer remarks with no name": f"<div>{part(0)}</div><div>{REMARKS}</div>",
    "longer remarks in the same element": f"<div>{part(0)}<div>{REMARKS}</div></div>",
    "longer teasers of other works": f"<div>{part(0)}</div><div>{CARDS}</div>",
    "a column beside it": (
        f'<table><tr><td>{part(0)}</td><td class="right"><b>News</b>{prose(5, 2)}</td></tr></table>'
    ),
}


@pytest.mark.parametrize("around", ["{}", "<main>{}</main>"])
@pytest.mark.parametrize("body", WHOLE.values(), ids=WHOLE)
def test_all_of_the_story_and_no_more(body, around):
    page = read("<div><a href='/'>Tales</a> Tales for the fireside.</div>" + around.format(HEADING + body + BAR))
    assert (page.kind, page.title, page.text, page.doubts) == ("chapter", "Chapter 2", plain(), ())


def test_a_sites_lines_in_the_body_stay_out():
    page = read(f"<p>Welcome to my pages.</p>{BAR}{HEADING}{part(0)}{BAR}<div>Hosted on a shelf since 2003</div>")
    assert page.text == plain()


@pytest.mark.parametrize(
    "ending",
    [
        "<table><tr><td>Wit: 12/20</td><td>Luck: 3/20</td></tr></table>",
        '<div class="system">Wit: 12/20<br>Luck: 3/20</div>',
        '<p class="signed">Wit, and nothing else</p>',
        "<ul><li>Wit<li>Luck</ul>",
    ],
)
def test_an_ending_that_is_no_prose_is_kept(ending):
    assert "Wit" in read_page(themed(2, prose() + ending)).text


def test_a_note_beside_a_story_in_two_blocks_stays_a_note():
    blocks = f'<div class="a">{part(0, 4)}</div><div class="a">{part(4)}</div>'
    page = read(f'<div>{HEADING}{blocks}<div class="author-note">Late again.</div>{BAR}</div>')
    assert page.text == plain()
    assert page.html.endswith('<aside class="author-note"><p>Late again.</p></aside>')


def test_every_section_of_a_manual_is_kept():
    sections = "".join(
        f'<section id="{name}"><h2>1.2.{n} {name}<a href="#{name}">¶</a></h2>{prose(n, size)}</section>'
        for n, (name, size) in enumerate({"tips": 1, "sluices": 9, "notice": 1}.items())
    )
    text = read(f"<section>{HEADING}{sections}</section>").text
    assert all(line in text for line in (*sentences(0, 1), *sentences(1, 9), *sentences(2, 1)))


def codes(page):
    return [doubt.code for doubt in page.doubts]


def test_long_prose_that_is_left_out_is_named():
    page = read(f'{HEADING}<div class="chapter-text">{part(0, 3)}</div>{BAR}<div class="k">{prose(4, 7)}</div>')
    assert (page.text, codes(page)) == (plain(1, 3), ["text_left_out"])
    assert sentences(4)[0][:30] in page.doubts[0].message


@pytest.mark.parametrize(("hidden", "expected"), [(part(4), ["text_left_out"]), (part(0, 4), [])])
def test_a_hidden_block_is_named_unless_it_repeats_the_story(hidden, expected):
    page = read(f'{HEADING}<div class="leaf">{part(0, 4)}</div><div class="leaf" hidden>{hidden}</div>{BAR}')
    assert (page.text, codes(page)) == (plain(1, 4), expected)


def test_an_unclosed_last_line_takes_in_no_footer():
    page = read(
        f"{HEADING}<opus>{part(0, 8, '<dd>{}')}</opus><center>{BAR}</center><center>Write to the keeper</center>"
    )
    assert page.text == plain()


@pytest.mark.parametrize(
    ("story", "after", "code"),
    [
        (f"{part(0, 3)}<p>{LINES[3][:90]} […]</p>", "", "text_cut_short"),
        (f"{part(0, 3)}<p>{LINES[3][:90]}…</p>", '<a href="/app">Weiterlesen</a>', "text_cut_short"),
        (f'{part(0, 3)}<p>{LINES[3]} The miller</p><div class="fade-out"></div>', "", "text_cut_short"),
        (f'{part(0)}<div id="rest-of-text" data-src="/api/2"></div>', "", "text_by_script"),
        (f'{part(0)}<p class="wait">Cargando…</p><script src="a.js"></script>', "", "text_by_script"),
        (f'{part(0, 3)}<canvas width="700" height="2000"></canvas>', "", "text_on_canvas"),
    ],
)
def test_a_text_that_stops_short_is_doubted(story, after, code):
    assert code in codes(read_page(themed(2, story, after)))


@pytest.mark.parametrize(
    ("story", "after"),
    [
        (f"{part(0, 7)}<p>{LINES[7][:90]}…</p>", ""),
        (f"{part(0, 5)}<p>{LINES[5][:90]}…</p>", '<p><a href="/weir/chapter-3">Continue reading</a></p>'),
        (prose(1, 30), '<div class="fade"><button>Show more</button></div>'),
        (f"{part(0, 2)}<p>To be continued...</p>", ""),
    ],
)
def test_a_cliffhanger_or_a_folded_chapter_is_not(story, after):
    assert codes(read_page(themed(2, story, after))) == []


def test_sections_whose_headings_cite_chapters():
    sections = "".join(f"<section><h2>On chapter {n}</h2><div>{part(n, n + 4)}</div></section>" for n in (0, 4))
    text = read(f"<div><h1>Chapter 2</h1>{sections}</div>", title="Tales").text
    assert all(line in text for line in LINES)


def test_a_linked_line_after_a_story_in_bare_text_stays_out():
    line = '<p>Lue myös <a href="/kuu/">Kuu</a>, joka kertoo aivan muusta.</p>'
    assert read(f"{HEADING}<div>{part(0, 8, '{}<br><br>')}{line}</div>").text == plain()


def test_a_notes_link_back_takes_no_paragraph_out_of_the_story():
    first, *rest = sentences(1)
    story = f'<p>{first}<a id="r1" href="#n1"><sup>1</sup></a></p><p>' + "</p><p>".join(rest)
    page = read(f'{story}</p><h5><a id="n1" href="#r1">(1)</a></h5><p>{sentences(2)[0]}</p>')
    assert page.text == plain(1).replace(first, f"{first}1", 1) + f"\n\n{sentences(2)[0]}"


def test_the_prose_above_a_long_listing_is_story():
    words = "A weir of 12 stakes holds 3 nets. One of 20 holds 5, and 8 in spring. Count them as below, from 0 to 19."
    listing = "\n".join(sentences(3, 12))
    table = f"<div><table><tr><td><pre>{listing}</pre></td></tr></table></div>"
    assert read(f'<div class="SECT1"><h1>Chapter 2</h1><p>{words} {words}</p>{table}</div>').text.startswith(words)


def test_a_scrap_on_a_page_of_scripts_is_doubted():
    scrap = "<div>Everything here was gathered from elsewhere, and we answer for none of it. Write to us.</div>"
    ways = '<a href="chapter-1">Previous</a> <a href="chapter-3">Next</a>'
    page = read(ways + scrap + '<script src="/a.js"></script>' * 3)
    assert [doubt.code for doubt in page.doubts] == ["text_by_script"]
