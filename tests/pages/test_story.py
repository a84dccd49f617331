import json

import pytest

from serialist.model.pages import Overrides, Source
from serialist.pages.clean.rendering import html_to_text, read_fragment
from serialist.pages.read import read_page
from tests.pages.samples import SITE, plain, prose, read, sentences, source, themed

STORY = prose()
LINES = sentences(1)
LONG = prose(9, 30)
NEXT = '<a href="/weir/chapter-3">Next</a>'
REPLIES = "".join(
    f'<div class="x"><div><a href="/u/{n}">reader{n}</a> <time>May</time></div>{prose(n, 9)}</div>'
    for n in range(20, 25)
)

LAYOUTS = {
    "named comments": (
        f'<article><h1>Chapter 2</h1><div class="entry-content">{STORY}</div></article><div id="comments">{LONG}</div>'
    ),
    "comments known by heading": (
        f"<div><h1>Chapter 2</h1><div>{STORY}</div></div><div><h3>41 Responses</h3><div>{LONG}</div></div>"
    ),
    "comments known by shape": f"<h1>Chapter 2</h1><div>{STORY}</div><div>{REPLIES}</div>",
    "comments in the story's element": f"<div><h1>Chapter 2</h1>{STORY}<h3>5 comments</h3>{REPLIES}</div>",
    "wrapper named for its sidebar": (
        f'<div class="content-sidebar-wrap"><main>{STORY}</main><aside>{LONG}</aside></div>'
    ),
    "page builder": (
        f'<div class="builder-widget builder-widget-text"><div class="builder-widget-container">{STORY}</div></div>'
        f'<div class="widget">{LONG}</div>'
    ),
    "blog in a widget": (
        f'<div class="widget Blog"><h3 class="post-title">Chapter 2</h3><div class="post-body">{STORY}</div><div '
        f'class="comments">{LONG}</div></div>'
    ),
    "line breaks": (
        f"<table><tr><td><a href='/'>Home</a><br><a href='/a'>About</a></td><td>{'<br><br>'.join(LINES)}</td></tr>"
        f"</table>"
    ),
    "single line breaks": f"<div id='t'>{'<br>'.join(LINES)}</div>",
    "a box for each paragraph": "<div>"
    + "".join(f'<div class="r"><p><span>{line}</span></p></div>' for line in LINES)
    + "</div>",
    "split by an advert": (
        f'<div><div class="part"><p>{"<p>".join(LINES[:6])}</div><div class="ad">Buy shoes</div><div class="part"><p>'
        f"{'<p>'.join(LINES[6:])}</div></div>"
    ),
    "plain text": "<div style='white-space: pre-wrap'>" + "\n\n".join(LINES) + "</div>",
    "bare body": (
        f"<p><a href='/'>Home</a> {NEXT}</p><h1>Chapter 2</h1>{STORY}<hr><p>{NEXT}</p><p>Made by hand, 1999.</p>"
    ),
    "share bar inside": (
        f'<div class="post-content">{STORY}<div class="share-bar"><h3>Share</h3><a href="https://s.example/">Post</a>'
        f"</div><p>Previous Chapter | {NEXT}</p></div>"
    ),
    "recommendations": (
        f"<div><h1>Chapter 2</h1><div>{STORY}</div><section><h2>You may also like</h2><div><a href='/x'>Other</a>"
        f"{LONG}</div></section></div>"
    ),
    "unclosed elements": "<div>" + "".join(f"<font size=2><div>{line}" for line in LINES),
    "heading said twice": f"<h1>Chapter 2</h1><div class='text'><p><b>Chapter 2</b></p>{STORY}</div>",
    "counters of comments": f"<pre>{STORY.replace('</p>', '<span class=comment-count>12</span></p>')}</pre>",
    "a synopsis in the same kind of box": (
        f'<div class="card">{STORY}</div><div class="card"><h4>Synopsis</h4>{prose(5, 3)}</div>'
    ),
    "mostly a letter": f'<div><p>{LINES[0]}</p><div class="letter"><p>{"<p>".join(LINES[1:])}</div></div>',
    "unclosed paragraphs in a font": f"<table><td><font><p>{'<p>'.join(LINES)}</font></table>",
    "remarks after the last link": f"<h1>Chapter 2</h1><div>{STORY}</div>{NEXT}<div id='z'>{LONG}</div>",
    "inside a form": f"<form id='page'><input type='hidden'><div>{STORY}</div></form>",
}


@pytest.mark.parametrize("body", LAYOUTS.values(), ids=LAYOUTS)
def test_the_story_and_nothing_else(body):
    page = read(body)
    assert (page.kind, page.title, page.text) == ("chapter", "Chapter 2", plain())


def test_short_lines_verse_code_and_emphasis_are_kept():
    extra = (
        '<p>“No.”</p><p>* * *</p><hr><p>Low water,<br>slow <span style="font-style: italic">water</span></p><pre>a  '
        "&lt; b\n c</pre>"
    )
    page = read_page(themed(2, STORY + extra + STORY))
    assert (
        "<p>“No.”</p>\n<p>* * *</p>\n<hr/>\n<p>Low water,<br/>slow <em>water</em></p>\n<pre>a  &lt; b\n c</pre>"
        in page.html
    )


@pytest.mark.parametrize(
    ("style", "line"),
    [
        (".k9{display:none}", '<p class="k9">Stolen</p>'),
        ("/* x */ .a, .leaf span.k9 { speak: never; visibility : hidden }", '<span class="k9">Stolen</span>'),
        ("#k9{position:absolute;left:-9999px}", '<p id="k9">Stolen</p>'),
        ("p[data-k]{font-size:0}", "<p data-k>Stolen</p>"),
        ("", '<p style="height:0;overflow:hidden">Stolen</p>'),
        ("", "<p hidden>Stolen</p>"),
    ],
)
def test_hidden_lines_are_dropped(style, line):
    assert read_page(themed(2, STORY + line, head=f"<style>{style}</style>")).text == plain()


@pytest.mark.parametrize(
    "box",
    [
        '<div class="spoiler"><button>Show</button><div style="display:none">Secret</div></div>',
        "<details><summary>Open</summary><p>Secret</p></details>",
        '<div><input type="button" value="Show"><div class="k9">Secret</div></div>',
        '<p class="paper">Secret</p>',
    ],
)
def test_what_a_reader_can_see_or_open_is_kept(box):
    head = "<style>.k9{display:none} @media print { .paper{display:none} }</style>"
    assert "Secret" in read_page(themed(2, STORY + box, head=head)).text


def test_an_authors_note_outside_the_story_is_marked():
    page = read_page(themed(2, STORY, '<div class="author-note"><p>Late again, sorry.</p></div>'))
    assert page.html.endswith('<aside class="author-note"><p>Late again, sorry.</p></aside>')
    assert page.text == plain()


@pytest.mark.parametrize(
    ("reference", "after"),
    [
        (
            '<sup><a id="r1" href="#n1">1</a></sup>',
            '<ol class="footnotes"><li id="n1">A low dam. <a href="#r1">↩</a></li></ol>',
        ),
        ('<span class="tooltip" title="A low dam.">weir</span>', ""),
        ('<span class="tooltip">weir<span class="tooltiptext" style="display:none">A low dam.</span></span>', ""),
    ],
)
def test_footnotes_become_notes(reference, after):
    html = read_page(themed(2, f"<p>The weir{reference} held.</p>{STORY}", after)).html
    name = html.partition('role="doc-noteref" href="#')[2].partition('"')[0]
    assert html.endswith(f'<aside role="doc-footnote" id="{name}"><p>A low dam.</p></aside>')
    assert html.count("A low dam.") == 1


@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ("<b>one<p>two</b> three", "<p><b>one</b></p>\n<p><b>two</b> three</p>"),
        ("<li>stray</li>", "<p>stray</p>"),
        ("<p>a\x0b&#1;b &lt;Skill&gt; <Fire Bolt> c</p>", "<p>ab &lt;Skill&gt; &lt;Fire Bolt&gt; c</p>"),
        (
            '<table width="900"><tr><td style="width:9px" colspan="2">HP</td></tr></table>',
            '<table><tr><td colspan="2">HP</td></tr></table>',
        ),
        ("<ruby>堰<rp>(</rp><rt>せき</rt><rp>)</rp></ruby>", "<p><ruby>堰<rp>(</rp><rt>せき</rt><rp>)</rp></ruby></p>"),
        ('<p dir="RTL" onclick="x()">שלום</p><script>x()</script>', '<p dir="rtl">שלום</p>'),
        ('<a href="javascript:x()">a</a> <a href="b c|d">b</a>', f'<p>a <a href="{SITE}/b%20c%7Cd">b</a></p>'),
        ("<dl><dd>alone</dd></dl>", "<dl><dt></dt><dd>alone</dd></dl>"),
        (
            '<img src="blank.gif" data-src="a.webp"><img srcset="s.png 1x, l.png 2x"><img src="t.gif" width=1 '
            "height=1>",
            f'<p><img src="{SITE}/a.webp" alt=""/><img src="{SITE}/l.png" alt=""/></p>',
        ),
    ],
)
def test_markup_is_made_valid(markup, html):
    assert read_fragment(markup, SITE).html == html


def test_html_to_text():
    assert html_to_text("<p>a &amp; <em>b</em><br/>c</p><p>d</p>") == "a & b\nc\n\nd"


TEXTS = {
    "gbk": "磨坊主人在黄昏时分走到河边，看见水闸已经被人打开了。他没有说话，只是静静地站在那里。",
    "big5": "磨坊主人在黃昏時分走到河邊，看見水閘已經被人打開了。他沒有說話，只是靜靜地站在那裡。",
    "shift_jis": "粉屋は夕暮れに川まで歩いていき、水門が開いているのを見た。何も言わずに立っていた。",
    "euc-kr": "방앗간 주인은 해질 무렵 강가로 걸어가 수문이 열려 있는 것을 보았다. 그는 아무 말도 하지 않았다.",
    "windows-1251": "Мельник в сумерках пошёл к реке и увидел, что шлюз кто-то открыл. Он ничего не сказал.",
    "utf-8": "Le meunier s’arrêta près de l’écluse, déjà ouverte. Il ne dit rien.",
}


@pytest.mark.parametrize("declared", ["", "utf-8", "iso-8859-1", "gbk"])
@pytest.mark.parametrize("encoding", TEXTS)
def test_charsets_undeclared_or_wrongly_declared(encoding, declared):
    body = f"<html><meta charset='{declared}'><div>{f'<p>{TEXTS[encoding]}</p>' * 6}</div>".encode(encoding)
    assert read_page(Source(SITE, body, "text/html")).text.startswith(TEXTS[encoding])


@pytest.mark.parametrize("content_type", ["text/html; charset=iso-8859-1", "text/html; charset=utf-8", "text/html"])
def test_a_lone_accent_at_the_end_of_a_paragraph(content_type):
    body = f"<div>{STORY}<p>They met at the café</p></div>".encode("cp1252")
    assert read_page(Source(SITE, body, content_type)).text.endswith("the café")


def test_a_story_in_json():
    chapter = {"title": "Chapter 2: Ice", "content": STORY}
    data = json.dumps({"chapter": chapter, "nextChapter": {"slug": "chapter-3"}, "comments": [{"body": LONG}]})
    page = read(f'<div id="app"></div><script type="application/json">{data}</script>')
    assert (page.title, page.text, page.next) == ("Chapter 2: Ice", plain(), f"{SITE}/weir/chapter-3")


def test_overrides_win():
    body = (
        f'<div class="a">{LONG}</div><div class="b">{STORY}<p class="c">Not this.</p></div><a id="go" href="/z">z</a>'
        f"{NEXT}"
    )
    page = read_page(source(body), overrides=Overrides(body=".b", next="#go", drop=(".c",)))
    assert (page.text, page.next) == (plain(), f"{SITE}/z")


def test_what_a_chapter_says_of_its_work():
    head = (
        '<meta name="author" content="O. Marsh"><meta property="article:published_time" content="1970-01-02T00:00:00Z">'
    )
    page = read_page(themed(2, STORY, head=head))
    assert (page.title, page.work_title, page.author) == ("Chapter 2: Stage 2", "The Weir", "O. Marsh")
    assert (page.language, page.published, page.contents[0]) == ("en", 86400, f"{SITE}/weir/")
