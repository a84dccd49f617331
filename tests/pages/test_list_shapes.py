"""Lists of chapters in hand-made and generated markup, and what a page says of how far they go."""

import json

import pytest

from serialist import inspect_page
from serialist.model.pages import Source
from serialist.pages.find.links.navigation import navigation_of
from serialist.pages.find.lists.extent import absent_list_doubts
from serialist.pages.find.lists.listings import lists_of
from serialist.pages.parse.boxes import survey
from serialist.pages.parse.document import Document
from serialist.pages.read import read_page
from tests.pages.samples import SITE, chapter_urls, items, prose, read, source, urls

ALL = range(1, 7)
LIST = f"<ul>{items(ALL)}</ul>"
NAMES = ["Rain", "Mud", "Ice", "Thaw", "Flood", "Calm"]
PANEL = items(range(9), '<li><a href="/tale/{0}/">The Long Winter of Mister Number {0}</a></li>')
SCRIPT = '<script src="/app.js"></script>'


def contents(body, path="/weir/"):
    return read(f"<h1>The Weir</h1>{body}", path, "The Weir")


def lists(body, path="/weir/"):
    document = Document.parse(source(f"<h1>The Weir</h1>{body}", path, "The Weir"))
    return lists_of(document, survey(document), navigation_of(document, None))


def codes(body):
    return [doubt.code for doubt in lists(body)[0].doubts]


SHAPES = {
    "cards with a button": items(
        ALL, '<div class="c"><h3>Chapter {0}</h3><p>A blurb.</p><a href="/weir/chapter-{0}">Start reading →</a></div>'
    ),
    "cards with a button in any language": "".join(
        f'<div class="c"><h3>{name}</h3><p>A blurb.</p><a href="/weir/chapter-{n}">წაიკითხე</a></div>'
        for n, name in enumerate(NAMES, 1)
    ),
    "thumbnails": items(ALL, '<a href="/weir/chapter-{0}"><img src="/t/{0}.jpg"></a>'),
    "buttons": items(ALL, """<button onclick="location.href='/weir/chapter-{0}'">Chapter {0}</button>"""),
    "clicked rows": "<table>" + items(ALL, '<tr data-href="/weir/chapter-{0}"><td>Chapter {0}<td>May') + "</table>",
    "image map": "<div><map>" + items(ALL, '<area href="/weir/chapter-{0}" alt="Chapter {0}">') + "</map></div>",
    "nested parts": f"<ol><li>Part One<ol>{items([1, 2, 3])}</ol><li>Part Two<ol>{items([4, 5, 6])}</ol></ol>",
    "blocks": f'<div class="a"><ul>{items([1, 2, 3, 4])}</ul></div><div class="b"><ol>{items([5, 6])}</ol></div>',
    "a menu around it": f'<ul><li><a href="/weir/about">About</a>{items(ALL)}<li><a href="/weir/cast">Cast</a></ul>',
    "unlinked rows to come": f"<ul>{items(ALL)}<li>Chapter 7 (coming soon)<li><a href='#'>Chapter 8</a></ul>",
    "linked rows to come": f"<ul>{items(ALL)}<li><a href='/weir/chapter-7'>Chapter 7</a> <em>Coming soon</em></ul>",
    "start reading": f'<p><a href="/weir/chapter-1">Start reading</a></p>{LIST}',
    "the newest as a banner": f'<div><a href="/weir/chapter-6"><img src="/n.png" alt="Latest episode"></a></div>'
    f"<ul>{items(range(1, 6))}</ul>",
    "mirrors beside": "<ul>"
    + items(
        ALL, '<li><a href="/weir/chapter-{0}">Chapter {0}</a> <a href="https://aloud.example/{0}">Chapter {0} aloud</a>'
    )
    + "</ul>",
    "beside a side panel": f'{LIST}<div><h3>Popular this month</h3><ul class="x">{PANEL}</ul></div>',
    "records in code": "<div id=l></div><script>const parts = [\n"
    + items(ALL, "{{ no: {0}, titel: 'Kapitel {0}', datei: '/weir/chapter-{0}', }}, // done\n")
    + "];</script>",
    "addresses in code": "<script>var chapters = [" + items(ALL, '"/weir/chapter-{0}",') + "]</script>",
    "addresses built by code": "<script>let chapters = ["
    + items(ALL, '{{n: {0}, title: "It\\"s {0}"}},')
    + ']; list.innerHTML = chapters.map(c => `<a href="chapter-${c.n}">${c.title}</a>`)</script>',
}


@pytest.mark.parametrize("body", SHAPES.values(), ids=SHAPES)
def test_shapes_of_list(body):
    page = contents(body)
    assert (urls(page), page.listings[0].confidence > 0.8, codes(body)) == (chapter_urls(ALL), True, [])


def test_titles_that_are_sorted_as_text():
    assert urls(contents(f"<ul>{items(sorted(range(1, 13), key=str))}</ul>")) == chapter_urls(range(1, 13))


def test_a_prologue_and_an_epilogue_set_apart():
    body = f"""<div class="a"><a href="/weir/before">Prologue</a></div><h2>Book One</h2>{LIST}
    <div class="z"><h3>Epilogue: <a href="/weir/after">Calm</a></h3></div>"""
    assert urls(contents(body)) == [f"{SITE}/weir/before", *chapter_urls(ALL), f"{SITE}/weir/after"]


@pytest.mark.parametrize("title", ["Chapter {0}", "{0}. Sluices", "Sluices of the {1}"])
def test_chapters_on_another_host_are_kept(title):
    hosts = {n: SITE if n < 5 else "https://friend.example/2031" for n in ALL}
    rows = "".join(f'<li><a href="{hosts[n]}/weir/c{n}">{title.format(n, NAMES[n - 1])}</a></li>' for n in ALL)
    assert urls(contents(f"<ol>{rows}</ol>")) == [f"{hosts[n]}/weir/c{n}" for n in ALL]


@pytest.mark.parametrize("path", ["/weir/{1}{0}", "/weir/{1}/{0}", "/{1}/weir/{0}"])
def test_both_translations_are_listed(path):
    pairs = [(n, team) for n in ALL for team in ("owl", "wren")]
    rows = "".join(f'<li><a href="{path.format(n, team)}">Chapter {n}</a> <i>{team}</i></li>' for n, team in pairs)
    assert urls(contents(f"<ul>{rows}</ul>")) == [SITE + path.format(*pair) for pair in pairs]


@pytest.mark.parametrize(
    "panel",
    [
        "<div><h3>Trending</h3><ul>{}</ul></div>",
        "<div><h4>Recent posts</h4><ul class='r'>{}</ul></div><p>"
        + "<a href='/a'>Elsewhere on this fine site</a>" * 20,
        "<div><b>Populaires</b><ul>{}</ul></div>",
        "<div class='related'><ul>{}</ul></div>",
        "<aside><ul>{}</ul></aside>",
    ],
)
def test_a_side_panel_is_never_the_list(panel):
    assert not any(
        PANEL.count(link.title)
        for found in lists(prose(1, 2) + panel.format(PANEL))[:1]
        for link in found.listing.links
    )


def test_rivals_follow_the_best_list_and_panels_come_last():
    other = items(ALL, '<li><a href="/moor/{0}">Chapter {0}</a></li>')
    found = lists(f'<aside><h3>Popular</h3><ul>{PANEL}</ul></aside>{LIST}<h2>The Moor</h2><ol class="m">{other}</ol>')
    assert [(each.listing.links[0].url.removeprefix(SITE), each.listing.is_panel) for each in found] == [
        ("/weir/chapter-1", False),
        ("/moor/1", False),
        ("/tale/0/", True),
    ]
    assert found[0].listing.confidence > found[1].listing.confidence > 0.5 > found[2].listing.confidence


@pytest.mark.parametrize(
    ("said", "count"),
    [
        ("<p>12 chapters</p>", 12),
        ("<p>Ongoing · 1,204 Chapters · 3M words</p>", 1204),
        ("<dl><dt>Chapters:</dt><dd>12/30</dd><dt>Words:</dt><dd>9000</dd></dl>", 12),
        ("<div><b>12</b><span>Episodes</span></div>", 12),
        ("<h2>Chapters (12)</h2>", 12),
        ("<p>连载中（共 120 章）</p>", 120),
        ("<p>全12話</p>", 12),
        ("<p>Всего глав: 12</p>", 12),
        ("<p>Số chương: 12</p>", 12),
        ("<p>Showing 1-6 of 12 chapters</p>", 12),
        ("<p>I post 3 chapters a week.</p>", None),
        ("<p>Chapters 1-50</p>", None),
        ("<h2>Volume 1 (12 chapters)</h2>", None),
        ("<div><h3>You may also like</h3><a href='/moor/'>The Moor</a> <span>40 chapters</span></div>", None),
        ("<div><p><a href='/a/'>A</a><i>40 chapters</i><p><a href='/b/'>B</a><i>9 chapters</i></div>", None),
    ],
)
def test_the_stated_count(said, count):
    best = lists(f"{said}<h2>Contents</h2>{LIST}")[0]
    assert (best.listing.stated_count, [doubt.code for doubt in best.doubts]) == (count, ["list_short"] * bool(count))


@pytest.mark.parametrize(
    "control",
    [
        '<button data-url="/weir/rest">Load more</button>',
        '<div><button hx-get="/weir/rest">Mehr anzeigen</button></div>',
        '<p><a href="/weir/rest">查看全部章节</a></p>',
        '<div hx-get="/weir/rest" hx-trigger="revealed"></div>',
        """<button class="load-more" onclick="load('/weir/rest')">+</button>""",
    ],
)
def test_a_load_more_address(control):
    listing = lists(LIST + control)[0].listing
    assert (len(listing.links), listing.more, listing.goes_on) == (6, (f"{SITE}/weir/rest",), False)


@pytest.mark.parametrize(
    ("body", "goes_on"),
    [
        (f"{LIST}<button>Show all</button>", True),
        (f'{LIST}<a href="#">Показать ещё</a>', True),
        (f'{LIST}<div class="infinite-loader"></div>', True),
        (f"{LIST}<div><button>1</button><button>2</button><button>3</button></div>", True),
        (f"<ul>{items(range(1, 11))}</ul><script>onscroll = () => fetch(next())</script>", True),
        (f"<p>2 parts</p>{LIST}<button>Show all</button>", True),
        (f"{prose(1, 1)}<button>Show more</button>{LIST}", False),
        (f"{LIST}<button>Show more comments</button>", False),
        (f"<p>6 chapters</p>{LIST}<button>Show all</button>", False),
        (f"<ul>{items(reversed(ALL))}</ul><button>Show more</button>", False),
        (f"<ul>{items(range(1, 5))}</ul><ul hidden>{items([5, 6])}</ul><button>Show more</button>", False),
    ],
)
def test_a_list_that_goes_on_without_an_address(body, goes_on):
    assert (lists(body)[0].listing.goes_on, codes(body)) == (goes_on, ["list_goes_on"] * goes_on)


def test_a_list_of_only_the_newest_is_doubted():
    assert codes(f"<ul>{items([90, 89, 88])}</ul>") == ["list_partial"]


@pytest.mark.parametrize(
    ("reply", "more"),
    [
        (items([7, 8]), ()),
        (json.dumps({"ok": True, "data": {"html": items([7, 8])}, "next": "?page=3"}), ("page=3",)),
        (json.dumps([{"name": f"Chapter {n}", "url": f"/weir/chapter-{n}"} for n in (7, 8)]), ()),
        (
            json.dumps({"pages": 3, "rows": [{"title": "<b>", "href": f"/weir/chapter-{n}"} for n in (7, 8)]}),
            ("page=3",),
        ),
    ],
)
def test_what_a_load_more_address_returns(reply, more):
    page = read_page(Source(f"{SITE}/api/rows?page=2", reply.encode(), "application/json"))
    assert (page.kind, urls(page)) == ("contents", chapter_urls([7, 8]))
    assert tuple(url.partition("?")[2] for url in page.listings[0].more) == more


@pytest.mark.parametrize("older", ["index2.html", "/search/label/Weir?updated-max=2031-01-01"])
def test_a_tag_pages_dated_rows_and_its_pager(older):
    rows = "".join(f'<p><a href="/2031/02/0{9 - n}/{name}/">{name}</a></p>' for n, name in enumerate(NAMES))
    listing = contents(f'{rows}<div><a href="{older}">Older posts</a></div>', "/tags/weir/").listings[0]
    assert (listing.source, [link.title for link in listing.links], len(listing.more)) == ("archive", NAMES[::-1], 1)


@pytest.mark.parametrize(
    ("body", "is_absent"),
    [
        (f'<div id="chapter-list"></div>{SCRIPT}', True),
        (f"<h2>Chapters</h2><div>Loading…</div>{SCRIPT}", True),
        (f'<a href="#toc">Table of contents</a>{SCRIPT}', True),
        (f"<p>35 chapters</p>{SCRIPT}", True),
        (f"<p>Chapters: 1/1</p>{SCRIPT}", False),
        (f"<p>35 chapters</p>{LIST}{SCRIPT}", False),
    ],
)
def test_a_list_that_a_script_has_yet_to_fill(body, is_absent):
    document = Document.parse(source(prose(1, 2) + body))
    doubts = absent_list_doubts(document, survey(document), [found.listing for found in lists(body)])
    assert [doubt.code for doubt in doubts] == ["list_absent"] * is_absent


def named(row, names=NAMES):
    """Rows with neither a number in their titles nor in their addresses. `{1}` counts down."""
    return "".join(row.format(name, 20 - place) for place, name in enumerate(names))


def titles(body):
    return [link.title for link in contents(body).chapters]


@pytest.mark.parametrize(
    "row",
    [
        '<li>#{1} <a href="{0}">{0}</a>',
        '<li>{1}. März 2031 <a href="{0}">{0}</a>',
        '<li><a href="{0}">{0}</a> 03/{1}/2031',
        '<li><a href="{0}">{0}</a> <span>{1}/03/31</span>',
        '<li><span>Mar {1}</span> <a href="{0}">{0}</a>',
    ],
)
def test_a_number_or_a_date_in_each_row_shows_newest_first(row):
    assert titles(f"<ul>{named(row, NAMES[::-1])}</ul>") == NAMES


def test_ages_and_a_list_that_counts_down_show_newest_first():
    aged = "".join(f'<li><a href="{name}">{name}</a> hace {days} días' for days, name in enumerate(NAMES[::-1], 2))
    plain = named('<li><a href="{0}">{0}</a>', NAMES[::-1])
    assert titles(f"<ul>{aged}</ul>") == titles(f"<ol reversed>{plain}</ol>") == NAMES


@pytest.mark.parametrize(
    "page",
    [
        '<a href="about">About</a> <a href="guestbook">Guestbook</a><hr>{}<hr><a href="contact">Contact</a>',
        '<h2>Chapters</h2>{}<h2>Popular today</h2><p><a href="moor">Moor</a><p><a href="fen">Fen</a>',
        '<h2>Chapters</h2>{}<h2>News</h2><p><a href="late">Late again</a><p><a href="hello">Hello</a>',
    ],
)
def test_other_links_in_the_same_markup_are_left_out(page):
    assert titles(page.format(named('<p><a href="{0}">{0}</a></p>'))) == NAMES


def test_a_link_to_each_chapters_notes_is_no_chapter():
    assert titles("<ul>" + named('<li><a href="{0}">{0}</a> <a href="{0}-notes">notes</a>') + "</ul>") == NAMES


def test_titles_that_read_like_controls():
    names = ["Rain", "The Next Day", "Last Day", "Home", "Flood", "Winter Is Coming Soon"]
    assert titles("<ul>" + named('<li><a href="c{1}x{1}">{0}</a>', names[::-1]) + "</ul>") == names


def test_volumes_in_folders_that_each_count_from_one():
    seasons = ("spring", "summer", "autumn")
    rows = {name: items([1, 2, 3], f'<li><a href="{name}/{{0}}">Chapter {{0}}</a>') for name in seasons}
    page = contents("".join(f"<h2>{name}</h2><ul>{rows[name]}</ul>" for name in seasons))
    assert urls(page) == [f"{SITE}/weir/{name}/{number}" for name in seasons for number in (1, 2, 3)]


def test_a_comics_pages_are_no_pager():
    page = contents(items(ALL, '<a href="page-{0}">Page {0}</a> '))
    assert (urls(page), page.listings[0].more) == ([f"{SITE}/weir/page-{number}" for number in ALL], ())


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        (LIST, []),
        (f"<ul>{items([1, 2, 3, 4, 6, 7, 8])}</ul>", ["list_skips"]),
        (f"<ul>{items([*range(1, 8), 10, 11, 8, 9, *range(12, 16)])}</ul>", []),
        (f"<ul>{items([*range(1, 8), 10, 11, 8, 9, *range(13, 16)])}</ul>", ["list_order"]),
        (f'{LIST}<p>{prose(1, 1)[3:-4]} See also <a href="/weir/chapter-40">Chapter 40</a>.</p>', ["list_left_out"]),
        (f'{LIST}<a href="/weir/?page=2">2</a> <a href="/weir/?page=3">3</a>', ["list_continues"]),
    ],
)
def test_a_list_says_what_it_shows_against_itself(body, codes):
    assert [doubt.code for doubt in contents(body).doubts] == codes


def test_numbers_beside_each_title_are_no_chapters():
    views = "".join(f' <a href="/weir/chapter-{{0}}-by-{size}">{size}</a>' for size in (5, 20))
    page = contents("<ul>" + items(ALL, f'<li><a href="/weir/chapter-{{0}}">The Weir {{0}}</a>{views}</li>') + "</ul>")
    assert urls(page) == chapter_urls(ALL)


def test_a_list_of_one_chapter_whose_date_is_a_link_too():
    row = '<tr><td><a href="/weir/c/{0}">Chapter {0}</a><td><a href="/weir/c/{0}"><time>3 days</time> ago</a>'
    others = f"<p>Recommended: {PANEL.replace('<li>', '').replace('</li>', ' ')}</p>"
    page = contents(f'<table id="chapters">{row.format(1)}</table>{others}')
    assert (page.kind, urls(page), page.doubts) == ("contents", [f"{SITE}/weir/c/1"], ())


@pytest.mark.parametrize(
    "body",
    [
        f'<h2>Introduction</h2><div>{prose(1, 20)}</div><div id="chapter-list"></div>',
        '<img src="/up/7.jpg" width=600 height=800><button role="tab">Chapters (38)</button>',
    ],
    ids=["long summary", "cover"],
)
def test_a_works_page_whose_list_is_yet_to_come_is_doubted(body):
    assert [doubt.code for doubt in contents(body + SCRIPT).doubts] == ["list_absent"]


def test_an_accordions_closed_sections_are_part_of_its_list():
    names = iter(["salt", "rope", "tide", "lamp", "gull", "keel", "mist", "oar", "wrack"])
    sections, urls = "", []
    for part, (count, state) in enumerate([(5, "open"), (2, "shut"), (2, "shut")], 1):
        rows = [(f"https://a.example/?{part}.{at}.{next(names)}", at) for at in range(1, count + 1)]
        links = "".join(f'<li><a href="{url}">{at}. The {url.rpartition(".")[2]}</a></li>' for url, at in rows)
        sections += f'<div>Stage {part}</div><ul class="{state}">{links}</ul>'
        urls += [url for url, _ in rows]
    seen = inspect_page(f"<title>Salt</title><h1>Salt</h1><div>{sections}</div>", "https://a.example/")
    assert len(seen.chapters) == len(urls)
