import json

import pytest

from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from tests.pages.samples import SITE, plain, prose, read, sentences, source, themed

FRAME = '<header><a href="/"><img src="/logo.png"></a></header>{}<a href="/3"><img src="/next.png" alt="Next"></a>'
STRIPS = {
    "named": '<div id="comic"><img src="/a.png" title="The goose knew."></div>' + f"<div class='news'>{prose()}</div>",
    "a link onward": '<center><a href="/3"><img src="/a.png" title="The goose knew."></a></center>',
    "large": '<p><img src="/a.png" width="900" height="300" title="The goose knew."></p><p>Drawn on a train.</p>',
    "alone": '<div><img src="/a.png" title="The goose knew."></div>',
}


@pytest.mark.parametrize("strip", STRIPS.values(), ids=STRIPS)
def test_a_strip_with_its_title_text(strip):
    page = read(FRAME.format(strip), "/2", "Geese")
    assert (page.kind, page.is_comic, page.images, page.next) == ("chapter", True, (f"{SITE}/a.png",), f"{SITE}/3")
    assert "<figcaption>The goose knew.</figcaption>" in page.html


def test_several_lazy_pages_in_order():
    pages = "".join(f'<div><img src="/loading.gif" data-src=" /p/{n}.webp"></div>' for n in range(6))
    assert read(FRAME.format(f'<div class="reader">{pages}</div>')).images == tuple(
        f"{SITE}/p/{n}.webp" for n in range(6)
    )


def test_an_illustrated_chapter_is_no_comic():
    page = read_page(themed(2, f'<img src="/map.png" width="800" height="600">{prose(1, 2)}'))
    assert (page.is_comic, page.images, page.text) == (False, (f"{SITE}/map.png",), plain(1, 2))


ENGINES = [
    '<div class="x" id="p{n}"><div><a href="/members/{who}">{who}</a> wrote on Monday</div><div>{text}</div></div>',
    '<article class="message" data-author="{who}" id="p{n}"><h4><a class="username" href="/m/{who}">{who}</a></h4>'
    '<div class="message-body"><div>{text}</div></div><aside class="message-signature">My other threads</aside>'
    "</article>",
    '<div class="post bg{n}" id="p{n}"><dl class="postprofile"><dt><a class="username" href="/m/{who}">{who}</a></dt>'
    "</dl>"
    '<div class="postbody"><h3><a href="#p{n}">Re: The Weir</a></h3><div class="content">{text}</div></div></div>',
    '<table class="post" id="p{n}"><tr><td class="poster"><b>{who}</b><br>Posts: 9</td><td class="post-text">'
    "{text}</td></tr></table>",
]


def thread(engine, path, posts):
    rows = "".join(engine.format(n=n, who=who, text=text) for n, (who, text) in enumerate(posts))
    return source(f'<h1>The Weir</h1><div>{rows}</div><a href="/threads/9/page-4">Next</a>', path, "The Weir | Forum")


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_starters_story_posts(engine):
    answer = f"<blockquote>{prose(7, 9)}</blockquote>Thanks!"
    first = thread(
        engine,
        "/threads/9/",
        [("odile", prose(1)), ("fan", prose(7, 20)), ("odile", answer), ("odile", f"<b>Chapter 2</b>{prose(2)}")],
    )
    page = read_page(first)
    assert [(post.anchor, post.title, post.text) for post in page.posts] == [
        ("p0", "", plain(1)),
        ("p3", "Chapter 2", plain(2)),
    ]
    assert (page.is_thread, page.author, page.work_title) == (True, "odile", "The Weir")

    second = thread(engine, "/threads/9/page-2", [("fan", prose(8, 30)), ("odile", prose(3))])
    template = learn_template([second, first])
    assert [post.text for post in read_page(second, template=template).posts] == [plain(3)]
    replies = thread(engine, "/threads/9/page-3", [("fan", prose(8)), ("critic", prose(9))])
    assert read_page(replies, template=template).posts == ()


def codes(page):
    return [doubt.code for doubt in page.doubts]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_second_author_who_carries_the_numbering_on(engine):
    posts = [
        ("odile", f"<b>Chapter 1</b>{prose(1)}"),
        ("fan", f"<p>Chapter 1 was sad</p>{prose(7)}"),
        ("heron", f"<b>Chapter 2: Thaw</b>{prose(2)}"),
        ("critic", "Good."),
        ("odile", f"<b>Chapter 3</b>{prose(3)}"),
    ]
    page = read_page(thread(engine, "/threads/9/", posts))
    assert ([post.text for post in page.posts], codes(page)) == ([plain(1), plain(2), plain(3)], [])


SPEECH = "<p>“Who rang?”</p><p>“Not I.”</p><p>“The geese, then.”</p>"
MAY_BE_STORY = {
    "they take turns": [("heron", prose(2)), ("wren", prose(3))],
    "dialogue": [("heron", SPEECH + prose(2)), ("fan", "More!")],
    "a title": [("heron", f"<b>The Toll</b>{prose(2)}"), ("fan", "More!")],
}


@pytest.mark.parametrize("others", MAY_BE_STORY.values(), ids=MAY_BE_STORY)
def test_unnumbered_story_by_others_draws_a_doubt(others):
    page = read_page(thread(ENGINES[2], "/threads/9/", [("odile", prose(1)), *others]))
    assert codes(page) == ["thread_other_authors"]
    assert "heron" in page.doubts[0].message


def each(row, numbers=range(1, 6)):
    return "".join(row.format(number) for number in numbers)


PAGES = [f"/p/{number}.jpg" for number in range(1, 6)]
ROWS = {
    "a slider": '<div><img src="/p/1.jpg">'
    + each('<img src="/p/{}.jpg" style="display:none">', range(2, 6))
    + "</div>",
    "slides": each('<div class="slide"><img src="/p/{}.jpg"></div>', [1])
    + each('<div class="slide" hidden><img src="/p/{}.jpg"></div>', range(2, 6)),
    "picture elements": each('<picture><source srcset="/p/{}.jpg"><img alt=""></picture>'),
    "an unusual lazy attribute": each('<img data-page-file="/p/{}.jpg">'),
    "backgrounds": '<div class="comic">' + each('<div style="background-image:url(/p/{}.jpg)"></div>') + "</div>",
    "tags left open": each('<center><img src="/p/{}.jpg">'),
    "copies for phones": each('<img src="/p/{0}.jpg"><img class="d-md-none" src="/m/{0}.jpg">'),
    "two sizes": each('<img src="/p/{0}.jpg"><img src="/p/{0}-small.jpg">'),
    "a copy without scripts": each('<img data-src="/p/{0}.jpg"><noscript><img src="/p/{0}.jpg"></noscript>'),
    "a banner among them": "<div>"
    + each('<img src="/p/{}.jpg">', [1, 2])
    + '<a href="https://shop.example/"><img src="/p/mugs.jpg"></a>'
    + each('<img src="/p/{}.jpg">', [3, 4, 5])
    + "</div>",
    "thumbnails of other pages": "<div>"
    + each('<img src="/p/{}.jpg">')
    + "</div><ul>"
    + each('<li><a href="/other/{0}"><img src="/o/{0}.jpg"></a></li>')
    + "</ul>",
    "thin slices": "".join(
        f'<img src="/p/{n}.jpg" width="720" height="{60 if n == 3 else 1280}">' for n in range(1, 6)
    ),
    "long prose below": "<div>" + each('<img src="/p/{}.jpg">') + f"</div><div>{prose(1, 20)}</div>",
}


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_every_page_and_nothing_else(row):
    page = read(FRAME.format(row), "/weir/7", "The Weir 7")
    assert (page.is_comic, page.images, codes(page)) == (True, tuple(SITE + path for path in PAGES), [])


STRIP = '<div id="comic"><img src="/s/geese.png"></div>'
REVEALED = {
    "by id": '<a href="#" onclick="show(\'more\')">One more</a><p>Thanks.</p><div id="more" hidden>{}</div>',
    "details": "<details><summary>Afterwards</summary>{}</details>",
    "by name": '<div class="aftercomic" style="display:none">{}</div>',
    "by place": "<button>?</button><span hidden>{}</span>",
}


@pytest.mark.parametrize("markup", REVEALED.values(), ids=REVEALED)
def test_a_panel_that_the_reader_reveals_follows_its_strip(markup):
    page = read(FRAME.format(STRIP + markup.format('<img src="/x/wink.png">')))
    assert page.images == (f"{SITE}/s/geese.png", f"{SITE}/x/wink.png")


def test_hidden_neighbours_are_not_the_strip():
    neighbours = '<img src="/s/6.png" hidden><img src="/s/8.png" hidden>'
    page = read(FRAME.format(f'<div id="comic"><img src="/s/7.png">{neighbours}</div>'), "/7")
    assert page.images == (f"{SITE}/s/7.png",)


LAYOUTS = {
    "a masthead beside it": ('<img src="/i/top.jpg"><br><img src="/i/7.jpg"><br><img src="/links.gif">', ["/i/7.jpg"]),
    "pages with names": (
        each('<img src="/a/{}.jpg">', ["title", "01", "02", "last"]),
        ["/a/title.jpg", "/a/01.jpg", "/a/02.jpg", "/a/last.jpg"],
    ),
    "wrappers that differ": (
        '<p><img src="/u/a.jpg" width="800"></p><div><figure><img src="/u/b.jpg" width="1600"></figure></div>',
        ["/u/a.jpg", "/u/b.jpg"],
    ),
    "a hidden second half": ('<img src="/7a.png"><img src="/7b.png" hidden>', ["/7a.png", "/7b.png"]),
}


@pytest.mark.parametrize(("markup", "paths"), LAYOUTS.values(), ids=LAYOUTS)
def test_which_pictures_belong_together(markup, paths):
    assert read(FRAME.format(f"<div>{markup}</div>"), "/7").images == tuple(SITE + path for path in paths)


def test_a_page_of_one_bare_picture():
    page = read('<img src="/s/7.png">', "/7.html", "")
    assert (page.kind, page.images) == ("chapter", (f"{SITE}/s/7.png",))


def test_words_between_the_pictures_are_kept():
    lines = sentences(1, 5)
    panels = "".join(f'<div><img src="/p/{n}.jpg"><p>{line}</p></div>' for n, line in enumerate(lines, 1))
    page = read(FRAME.format(f"<div>{panels}</div>"))
    assert page.images == tuple(SITE + path for path in PAGES)
    assert [page.text.count(line) for line in lines] == [1] * 5


def test_pictures_listed_in_a_script_are_taken_with_a_doubt():
    listed = json.dumps(PAGES).replace("/", "\\/")
    for shown in ("", '<img src="/p/1.jpg">'):
        page = read(FRAME.format(f'<div id="view">{shown}</div><script>show({listed})</script>'))
        assert (page.images, codes(page)) == (tuple(SITE + path for path in PAGES), ["comic_from_script"])


DOUBTED = {
    "comic_in_script": '<img id="v" src="/p/1.jpg"><script>v.onclick = () => v.src = `/p/${++page}.jpg`</script>',
    "comic_on_canvas": '<div class="viewer"><canvas></canvas></div>',
    "comic_choice": '<div><img src="/a/x.png"></div><section><p><b><img src="/b/y.png"></b></p></section>',
}


@pytest.mark.parametrize(("code", "markup"), DOUBTED.items())
def test_what_cannot_be_read_is_doubted(code, markup):
    assert code in codes(read(FRAME.format(markup)))


def test_a_gallery_in_a_script_does_not_make_a_story_a_comic():
    page = read_page(themed(2, prose(1, 4), f"<script>var images = {json.dumps(PAGES)}</script><canvas></canvas>"))
    assert (page.is_comic, page.text) == (False, plain(1, 4))
    assert not any(code.startswith("comic_") for code in codes(page))


@pytest.mark.parametrize("line", ["'{0}',", 'shots.push("{0}");\n'])
def test_a_scripts_pictures_may_each_have_a_folder_of_their_own(line):
    pictures = [f"https://art.example/{key}/{number}.jpg" for number, key in enumerate(["x7f", "q2", "m91k", "z"])]
    script = "<script>var shots = [" + "".join(map(line.format, pictures)) + "];</script>"
    page = read(f'<div id="reader"><img data-src="#"></div><a href="/weir/chapter-3">Next chapter</a>{script}')
    assert (list(page.images), [doubt.code for doubt in page.doubts]) == (pictures, ["comic_from_script"])
