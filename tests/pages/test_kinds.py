"""Whether a page is a chapter, the contents or neither."""

import pytest

from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from tests.pages.samples import SITE, chapter_urls, items, prose, read, source, themed, urls

LIST = f"<ul>{items(range(1, 41))}</ul>"
NAMED = items(("mill", "ford", "geese", "bell", "frost", "thaw"), '<li><a href="/weir/{0}">The {0}</a></li>')
POPULAR = f"<aside><h3>Popular</h3><ul>{items(range(6), '<li><a href=/tale-{0}/>Tale {0}</a></li>')}</ul></aside>"
POSTS = "".join(f'<article><h2><a href="/2020/{n}/">Day {n}</a></h2>{prose(n, 5)}</article>' for n in (3, 2))


@pytest.mark.parametrize("side", ["<nav>{}</nav>", '<div class="k">{}</div>'])
@pytest.mark.parametrize("paragraphs", [1, 20])
def test_a_chapter_with_every_chapter_beside_it(side, paragraphs):
    page = read(f"{side.format(LIST)}<div><h1>Chapter 2</h1>{prose(1, paragraphs)}</div>")
    assert (page.kind, urls(page), page.doubts) == ("chapter", chapter_urls(range(1, 41)), ())


def test_an_unnumbered_chapter_with_every_chapter_beside_it():
    page = read(f"<div><ul>{NAMED}</ul></div><div><h1>The ford</h1>{prose()}</div>", "/weir/ford", "The ford")
    assert page.kind == "chapter"


@pytest.mark.parametrize("rows", [items((1, 2, 3)), NAMED])
@pytest.mark.parametrize("paragraphs", [0, 3, 15])
def test_a_synopsis_and_a_list_are_the_contents(rows, paragraphs):
    page = read(f"<h1>The Weir</h1><div>{prose(1, paragraphs)}</div><ol>{rows}</ol>", "/weir/", "The Weir")
    assert (page.kind, len(page.chapters)) == ("contents", rows.count("<li>"))


def test_a_side_panel_makes_no_contents():
    assert read(f"<h1>About</h1><p>Hello.</p>{POPULAR}", "/about", "About").kind == "other"


def test_a_blogs_front_page_is_no_chapter():
    assert read(f'<h1>Tales</h1>{POSTS}<a href="/page/2/">Older posts</a>', "/", "Tales").kind != "chapter"


def test_a_full_read_has_each_link_in_the_site_once():
    links = (
        '<a href="/a"><img src="a.png"></a> <a href="https://x.example/">X</a> <a href="/b#c">B</a> <a href="/a">A</a>'
    )
    page = read(f'{prose()}{links} <a href="#top">Top</a> <a href="/w.pdf">PDF</a>')
    assert [(link.url, link.title) for link in page.links] == [(f"{SITE}/a", "A"), (f"{SITE}/b", "B")]


@pytest.fixture(scope="module")
def template():
    return learn_template([themed(number, prose(number)) for number in (2, 3, 4)])


def test_the_contents_in_the_chapters_template(template):
    body = f'<div class="wrap"><h1>The Weir</h1><div class="leaf">{prose(1, 2)}{LIST}</div></div>'
    assert read_page(source(body, "/weir/", "The Weir"), template=template).kind == "contents"


@pytest.mark.parametrize("learned", [False, True])
def test_a_page_that_forwards_is_no_chapter(template, learned):
    moved = themed(5, prose(5, 1), head='<meta http-equiv="refresh" content="0; url=/new/5">')
    page = read_page(moved, template=template if learned else None)
    assert (page.kind, page.forwards_to, page.doubts) == ("other", f"{SITE}/new/5", ())


@pytest.mark.parametrize(("paragraphs", "codes"), [(4, ["kind_uncertain"]), (40, [])])
def test_a_text_that_stands_alone_is_doubted_if_it_is_as_short_as_a_blurb(paragraphs, codes):
    page = read(f"<h1>The Weir</h1>{prose(1, paragraphs)}", "/weir", "The Weir")
    assert [doubt.code for doubt in page.doubts] == codes
