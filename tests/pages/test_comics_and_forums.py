import pytest

from serialist.pages import learn_template, read_page
from tests.pages.samples import SITE, plain, prose, read, source, themed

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
