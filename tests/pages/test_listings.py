import gzip
import json

import pytest

from serialist.model.pages import Source
from serialist.pages.feeds import read_feed, read_sitemap
from tests.pages.samples import SITE, chapter_urls, items, prose, read, urls

ALL = range(1, 13)
OTHERS = items(range(30), '<li><a href="/work-{0}/">Another tale</a> <a href="/work-{0}/chapter-9">Chapter 9</a></li>')
LISTS = {
    "plain": f"<ul>{items(ALL)}</ul>",
    "newest first": f"<ul>{items(reversed(ALL))}</ul>",
    "latest on top": f"<h2>Latest</h2><ul>{items([12, 11, 10])}</ul><h2>All</h2><ul>{items(ALL)}</ul>",
    "latest, of a later page": (
        f"<h2>Latest chapters</h2><ul>{items([90, 89, 88])}</ul><h2>All</h2><ul>{items(ALL)}</ul>"
    ),
    "latest unlabelled": f"<ul>{items([12, 11, 10])}{items(ALL)}</ul>",
    "a link to the newest": f"<p><a href='/weir/chapter-90'>Chapter 90</a></p><ul>{items(ALL)}</ul>",
    "read down the columns": f"<ul>{items(row + column for row in (1, 2, 3, 4) for column in (0, 4, 8))}</ul>",
    "latest below": f"<ul>{items(ALL)}</ul><ul>{items([12, 11, 10])}</ul>",
    "beside other works": f"<div><ul>{items(ALL)}</ul></div><div class='col'><ul>{OTHERS}</ul></div>",
    "table with extras": "<table>"
    + items(
        ALL,
        '<tr><td><a href="/weir/chapter-{0}?utm_medium=t">Chapter {0}</a><td><a href="/weir/chapter-{0}">{0} days '
        'ago</a><td><a href="/pdf/{0}/get">Download</a>',
    )
    + "</table>",
    "lines in a post": f"<div class='entry-content'>{prose()}<p>"
    + items(ALL, '<a href="/weir/chapter-{0}">1.{0}</a><br>')
    + "</p></div>",
    "cards": "<div>"
    + items(ALL, '<div class="card"><a href="/weir/chapter-{0}"><h3>Chapter {0}</h3><time>May</time></a></div>')
    + "</div>",
    "drop-down": "<select>" + items(ALL, '<option value="/weir/chapter-{0}">Chapter {0}') + "</select>",
    "json": "<script>window.state = "
    + json.dumps({"chapters": [{"title": f"Chapter {n}", "slug": f"chapter-{n}"} for n in ALL]})
    + ";</script>",
}


@pytest.mark.parametrize("body", LISTS.values(), ids=LISTS)
def test_contents_in_reading_order(body):
    page = read(f"<nav><a href='/a'>About</a><a href='/b'>Shop</a></nav><h1>The Weir</h1>{body}", "/weir/", "The Weir")
    assert (page.kind, page.work_title, urls(page)) == ("contents", "The Weir", chapter_urls(ALL))


def test_random_ids_keep_the_printed_order():
    names = ["Rain", "Mud", "Ice", "Thaw", "Flood"]
    rows = "".join(f'<li><a href="/r/{n}">{name}</a></li>' for n, name in zip([91, 17, 55, 12, 40], names, strict=True))
    assert [link.title for link in read(f"<h1>The Weir</h1><ol>{rows}</ol>", "/weir/", "The Weir").chapters] == names


def test_volumes_and_locks():
    locked = '<li class="row"><a href="/weir/chapter-6">Chapter 6</a> <i class="fa fa-lock"></i></li>'
    body = f"<h3>Volume 2</h3><ul>{items([4, 5])}{locked}</ul><h3>Volume 1</h3><ul>{items([1, 2, 3])}</ul>"
    links = read(body, "/weir/", "The Weir").chapters
    assert [(link.volume, link.locked) for link in links] == [("Volume 1", False)] * 3 + [("Volume 2", False)] * 2 + [
        ("Volume 2", True)
    ]


@pytest.mark.parametrize(
    "pager",
    [
        '<div><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a> <a href="?page=2">Next</a></div>',
        '<div><a href="?page=2">13-24</a> <a href="?page=3">25-36</a></div>',
        '<select><option value="?page=1">1-12<option value="?page=2">13-24<option value="?page=3">25-36</select>',
    ],
)
def test_the_lists_other_pages(pager):
    page = read(f"<ul>{items(ALL)}</ul>{pager}", "/weir/", "The Weir")
    assert (urls(page), page.next) == (chapter_urls(ALL), None)
    assert page.listings[0].more[-2:] == (f"{SITE}/weir/?page=2", f"{SITE}/weir/?page=3")


def test_a_middle_page_of_contents_with_dividers():
    rows = items([5, 6], '<div class="row"><a href="/weir/chapter-{0}">第{0}話</a></div>')
    pager = '<a href="/weir/?p=1">前へ</a><a href="/weir/?p=3">次へ</a>'
    page = read(
        f'{prose(1, 2)}{pager}<div><div class="arc-title">第二章 雨</div>{rows}<div class="arc-title">第三章 氷</div>'
        f"{rows.replace('5', '7').replace('6', '8')}</div>",
        "/weir/?p=2",
        "堰",
    )
    assert (page.kind, page.listings[0].more) == ("contents", (f"{SITE}/weir/?p=1", f"{SITE}/weir/?p=3"))
    assert [link.volume for link in page.chapters] == ["第二章 雨"] * 2 + ["第三章 氷"] * 2


def test_a_category_archive_is_newest_first():
    posts = "".join(
        f'<article><h2><a href="/{name}/">{name}</a></h2>{prose(1, 2)}</article>' for name in ("ice", "mud", "rain")
    )
    older = '<a href="/category/weir/page/2/">Older posts</a>'
    page = read(
        f"<h1>Category: Weir</h1>{posts}{older}", "/category/weir/", "Weir", attributes='class="archive category"'
    )
    listing = page.listings[0]
    assert (listing.source, listing.newest_first, page.work_title) == ("archive", True, "Weir")
    assert ([link.title for link in listing.links], listing.more) == (
        ["rain", "mud", "ice"],
        (f"{SITE}/category/weir/page/2/",),
    )


def test_a_chapter_with_a_sidebar_is_a_chapter():
    page = read(f"<nav><ol>{items(ALL)}</ol></nav><main><h1>Chapter 2</h1>{prose(1, 2)}</main>")
    assert (page.kind, page.listings[0].source, urls(page)) == ("chapter", "sidebar", chapter_urls(ALL))


def test_a_chapter_that_lists_its_sections_is_a_chapter():
    sections = items(range(1, 9), '<li><a href="s{0}.html">2.{0} A section with a long name</a></li>')
    bar = '<p><a href="one.html">Prev</a> <a href="s1.html">Next</a></p>'
    assert read(f"{bar}<h1>2 Sluices</h1>{prose(1, 1)}<ul>{sections}</ul>", "/two.html", "Sluices").kind == "chapter"


def test_feeds_are_read_oldest_first():
    entries = items([3, 2, 1], "<item><title>Part {0}</title><link>/weir/chapter-{0}?utm_source=rss</link></item>")
    feed = read_feed(Source(SITE, f'<rss version="2.0"><channel>{entries}</channel></rss>'.encode()))
    assert [link.url for link in feed.links] == chapter_urls([1, 2, 3])
    assert read_feed(Source(SITE, b"<html><p>No feed</p></html>")) is None


def test_sitemaps():
    space = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    pages = f"<urlset {space}>{items([1, 2], '<url><loc>/weir/chapter-{0}</loc></url>')}</urlset>".encode()
    index = f"<sitemapindex {space}><sitemap><loc>/a.xml</loc></sitemap></sitemapindex>".encode()
    assert [link.url for link in read_sitemap(Source(SITE, gzip.compress(pages))).links] == chapter_urls([1, 2])
    assert read_sitemap(Source(SITE, index)).more == (f"{SITE}/a.xml",)
    assert read_sitemap(Source(SITE, b'<!DOCTYPE u [<!ENTITY a "b">]><urlset>&a;</urlset>')) is None
