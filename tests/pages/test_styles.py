"""A story reads as a browser shows it, and keeps the styling that means something."""

import re
from dataclasses import replace

import pytest

from serialist.model.pages import Source
from serialist.pages.clean.rendering import read_fragment
from serialist.pages.parse.sheets import is_for_screen
from serialist.pages.read import read_page
from tests.pages.samples import SITE, plain, prose, sentences, themed

LINK = '<link rel="stylesheet" href="/look.css">'


def styled(story, css=""):
    return read_page(themed(2, story, head=f"<style>{css}</style>"))


def linked(story, css):
    return read_page(replace(themed(2, story, head=LINK), sheets=(Source(f"{SITE}/look.css", css.encode()),)))


def amid(markup):
    return prose(1, 4) + markup + prose(2, 4)


def middle(page):
    return "".join(page.html.split("\n")[4:-4])


either_sheet = pytest.mark.parametrize("read", [styled, linked])


@either_sheet
@pytest.mark.parametrize(
    ("css", "markup"),
    [
        ('.a::before{content:"The {bell} "} .a:after{content:" twice."}', '<p class="a">rang</p>'),
        ("[data-w]::before{content:attr(data-w)}", '<p>The {bell} <span data-w="rang"></span> twice.</p>'),
        (r"#z::after{content:'r\61 ' 'ng'}", '<p>The {bell} <i id="z"></i> twice.</p>'),
        ('.a::before{content:"fell"} .leaf .a::before{content:"rang"}', '<p>The {bell} <u class="a"></u> twice.</p>'),
        (':root{--w:"rang"} .a::before{content:var(--w)}', '<p>The {bell} <x-w class="a"></x-w> twice.</p>'),
        (".a{direction:rtl;unicode-bidi:bidi-override}", '<p>The {bell} <span class="a">gnar</span> twice.</p>'),
        (r'.a::before{content:"\f101"} .b::after{content:"❦"}', '<p class="b"><i class="a"></i>The {bell} rang twice.'),
        (".a:hover::after{content:'x'} @media print{.a::after{content:'y'}}", '<p class="a">The {bell} rang twice.'),
    ],
)
def test_words_written_by_css(read, css, markup):
    assert read(amid(markup), css).text == f"{plain(1, 4)}\n\nThe {{bell}} rang twice.\n\n{plain(2, 4)}"


SHUFFLE = [3, 0, 6, 1, 7, 2, 5, 4]


@either_sheet
@pytest.mark.parametrize(
    ("css", "row"),
    [
        (".leaf{display:flex;flex-flow:column}", '<p style="order: {0}">{1}</p>'),
        (".leaf{display:grid}" + "".join(f".k{n}{{order:{n - 4}}}" for n in range(8)), '<p class="k{0}">{1}</p>'),
        (".leaf{display:grid}", '<p style="grid-row: 1{0} / auto">{1}</p>'),
        (".leaf{display:flex} .leaf > p{order:var(--n)}", '<p style="--n:{0}">{1}</p>'),
        (
            ".leaf{display:flex}" + "".join(f".leaf p:nth-child({at}){{order:{n}}}" for at, n in enumerate(SHUFFLE, 1)),
            "<p>{1}</p>",
        ),
    ],
)
def test_paragraphs_ordered_by_css(read, css, row):
    assert read("".join(row.format(n, sentences(1)[n]) for n in SHUFFLE), css).text == plain()


def test_a_reversed_column_and_an_order_that_does_nothing():
    backwards = "".join(f"<p>{line}</p>" for line in sentences(1)[::-1])
    assert styled(backwards, ".leaf{display:flex;flex-direction:column-reverse}").text == plain()
    assert styled("".join(f'<p style="order:{-n}">{line}</p>' for n, line in enumerate(sentences(1)))).text == plain()


@either_sheet
@pytest.mark.parametrize(
    ("css", "is_shown"),
    [
        (".a{display:none}", False),
        (".a{display:none} .a.b{display:block}", True),
        (".leaf .a{display:none} .a{display:block}", False),
        (".a{display:none!important} #c{display:block}", False),
        ("@media (min-width: 40em){.a{display:none}}", False),
        ("@media screen and (max-width: 600px){.a{display:none}}", True),
        ("@layer x{#c{display:none}} .a{display:block}", True),
        (".wrap{color:red; .a{display:none}}", False),
        (".sidebar .a{display:none}", True),
        ("p + .a{display:none}", False),
        ('.x::after{content:"}"} /* .a{display:block} */ .b{visibility:hidden}', False),
        (".a{font-size:1.4px}", False),
        (".a{opacity:0;transition:opacity 1s}", True),
        (".a{display:none} .a.active{display:block}", True),
        ("body{background:#fafafa} .a{color:#FAFAFA}", False),
        (".a{color:#000;background:#000}", True),
    ],
)
def test_the_cascade_decides_what_is_hidden(read, css, is_shown):
    assert ("Ninepence" in read(amid('<p class="a b" id="c">Ninepence.</p>'), css).text) == is_shown


def test_a_story_that_a_script_unveils_is_kept():
    assert styled(prose().replace("<p>", '<p class="v">'), ".v{opacity:0}").text == plain()


@pytest.mark.parametrize(
    ("query", "holds"),
    [("", True), ("print, screen", True), ("not print", True), ("(width >= 768px)", True), ("print", False)],
)
def test_media_queries(query, holds):
    assert is_for_screen(query) == holds


@either_sheet
@pytest.mark.parametrize(
    ("css", "markup", "html"),
    [
        (".wrap .t{font-style:italic}", '<p>So <span class="t">no</span></p>', "<p>So <em>no</em></p>"),
        (".t p{font:italic 1em serif}", '<div class="t"><p>No.</p></div>', "<p><em>No.</em></p>"),
        (".t{font-style:italic} .t.u{font-style:normal}", '<p class="t u">No.</p>', "<p>No.</p>"),
        ("", '<p><font color="Teal">No.</font></p>', '<p><span style="color: #008080">No.</span></p>'),
        (
            "body{--v:hsl(0 100% 25%)} .t{color:var(--v)}",
            '<p class="t">No.</p>',
            '<p><span style="color: #800000">No.</span></p>',
        ),
        ("", '<p style="color:#ff0">No.</p>', '<p><span style="color: #9e9e00">No.</span></p>'),
        ("", '<p style="color:#222;background:white">No.</p>', "<p>No.</p>"),
        (".leaf{color:#346}", '<p style="color:#346">No.</p>', "<p>No.</p>"),
        (".t{text-align:right}", '<p class="t">No.</p>', '<p style="text-align: right">No.</p>'),
        ("", '<div align="CENTER"><p>No.</p></div>', '<p style="text-align: center">No.</p>'),
        (
            ".t{font-variant-caps:small-caps}",
            '<p><span class="t">No.</span></p>',
            '<p><span style="font-variant: small-caps">No.</span></p>',
        ),
        (
            ".t{border:2px double navy;white-space:pre-line}",
            '<div class="t">Wits 4\nLuck 2</div>',
            '<div class="boxed"><p>Wits 4<br/>Luck 2</p></div>',
        ),
        (".t{background:#dde}", '<p class="t">Wits 4</p>', '<div class="boxed"><p>Wits 4</p></div>'),
        (
            ".t{display:block;outline:1px solid}",
            '<span class="t">Wits 4</span>',
            '<div class="boxed"><p>Wits 4</p></div>',
        ),
        (".t{border:0 solid}", '<p class="t">No.</p>', "<p>No.</p>"),
        ("", '<b style="font-weight:normal"><p>No.</p></b>', "<p>No.</p>"),
    ],
)
def test_styling_that_sets_a_passage_off(read, css, markup, html):
    assert middle(read(amid(markup), css)) == html
    assert middle(read_fragment(amid(html), SITE)) == html


@pytest.mark.parametrize(
    ("css", "row"),
    [
        (".leaf p{color:#357;text-align:center}", "<p>{}</p>"),
        (".t{color:#357;font-style:italic;border:1px solid;font-family:monospace}", '<p class="t">{}</p>'),
        ("", '<p align="center"><span style="color:#357">{}</span></p>'),
    ],
)
def test_styling_of_the_whole_text_is_dropped(css, row):
    page = styled("".join(map(row.format, sentences(1))), css)
    assert page.html.replace("\n", "") == prose()


def test_two_voices_that_share_the_whole_text_keep_their_colours():
    rows = (f'<p style="color:{("#a00", "#00a")[n % 2]}">{line}</p>' for n, line in enumerate(sentences(1)))
    assert re.findall("#[0-9a-f]+", styled("".join(rows)).html) == ["#aa0000", "#0000aa"] * 4


@pytest.mark.parametrize(
    ("markup", "is_break"),
    [
        ("<p>&nbsp;</p>", True),
        ("<p><br></p><p><br></p>", True),
        ("<p><span>\u3000</span></p>", True),
        ('<div style="height:3em"></div>', True),
        ('<div class="tall"> </div>', True),
        ('<div class="scene-break"></div>', True),
        ('<div style="padding:30px 0"></div>', True),
        ("<p></p>", True),
        ("<p><script>show()</script></p>", False),
        ('<div class="k" data-unit="7" style="height:120px"></div>', False),
        ('<div class="ad-slot" style="height:48px"></div>', False),
        ('<div id="k7" style="width:728px;height:90px"></div>', False),
        ("<br><script>show()</script><br>", False),
        ("<p>&nbsp;</p><p>* * *</p><p>&nbsp;</p>", False),
    ],
)
def test_empty_space_between_scenes(markup, is_break):
    assert ("<hr/>" in middle(styled(amid(markup), ".tall{height:60px}"))) == is_break


@pytest.mark.parametrize(("usual", "extra"), [("<p>&nbsp;</p>", "<p>&nbsp;</p>"), ("<br><br>", "<br><br>")])
def test_only_a_gap_wider_than_the_usual_one_is_a_break(usual, extra):
    lines = [(f"<p>{line}</p>" if "<p>" in usual else line) + usual for line in sentences(1)]
    assert "<hr" not in styled("".join(lines)).html
    assert styled("".join([*lines[:3], extra, *lines[3:]])).html.split("\n").index("<hr/>") == 3


SHEETS = (
    '<link rel="stylesheet" href="/paper.css" media="print"><link rel="stylesheet" href="/fonts/serif.css">'
    f'<link rel="stylesheet" href="https://cdn.example/npm/kit.css"><style>.known{{margin:0}}</style>{LINK}'
)


@pytest.mark.parametrize(
    ("story", "is_wanted"),
    [
        (prose(), False),
        (prose().replace("<p>", '<p class="para">'), False),
        ("".join(f'<p id="p{n}">{line}</p>' for n, line in enumerate(sentences(1))), False),
        (amid('<p class="known">No.</p><div class="share"><a href="/s"><span class="k">Share</span></a></div>'), False),
        (amid('<p class="k">No.</p>'), True),
        (amid('<p>So <span id="k">no</span>.</p>'), True),
    ],
)
def test_a_sheet_is_wanted_only_if_it_could_change_the_story(story, is_wanted):
    assert read_page(themed(2, story, head=SHEETS)).wanted_sheets == (f"{SITE}/look.css",) * is_wanted


def test_a_fetched_sheet_is_not_wanted_again_but_its_import_is():
    story = amid('<p class="k">No.</p>')
    assert linked(story, "").wanted_sheets == ()
    assert linked(story, '@import url("parts/more.css");').wanted_sheets == (f"{SITE}/parts/more.css",)


def test_a_likely_decoy_is_said_when_its_sheet_could_not_be_read():
    story = amid('<p class="k9">This chapter was stolen; support the author.</p>')
    assert [doubt.code for doubt in linked(story, "").doubts] == ["hidden_line"]
    assert linked(story, "p{margin:0}").doubts == linked(amid('<p class="k9">No.</p>'), "").doubts == ()


def test_holes_in_sentences_that_no_sheet_explains_are_said():
    story = amid("".join(f'<p>The <span class="w{n}"></span> rang.</p>' for n in range(3)))
    assert [doubt.code for doubt in linked(story, "").doubts] == ["words_missing"]
    assert linked(story, ".w0::after,.w1::after,.w2::after{content:'bell'}").doubts == ()


@pytest.mark.parametrize(
    "css",
    [
        "{" * 100_000,
        '"\\' * 100_000,
        "(" * 100_000 + "{color:red}",
        ".k{color:" + "(" * 9000 + "}",
        ".k{--a:var(--a) var(--a);color:var(--a)}",
        ".k{color:rgb(1e999 0 0);height:1e999px;order:" + "9" * 9000 + "}",
        ".k,.k{" * 5000 + "color:red",
    ],
    ids=range(7),
)
def test_a_broken_sheet_changes_nothing(css):
    assert "Ninepence" in linked(amid('<p class="k">Ninepence.</p>'), css).text
