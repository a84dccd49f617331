"""Ways of marking up a serial that differ from the usual template."""

import pytest

from tests.pages.samples import SITE, chapter_urls, items, plain, prose, read, urls

STORY = f'<h1>Chapter 2</h1><div class="chapter-content">{prose()}</div>'
NAMES = ["mill", "ford", "geese", "bell", "frost"]


@pytest.mark.parametrize(
    "line",
    [
        "<p>Follow new chapters on mirror-shelf.com</p>",
        "<p>[Previous Chapter] [Contents] [Next Chapter]</p>",
        "<p>- Advertisement -</p>",
        "<p>请收藏本站：https://mirror.example</p>",
        '<p><a href="https://tips.example/odile">Buy me a coffee</a></p>',
        "<p>Post views: 1,204</p>",
    ],
)
def test_a_sites_line_is_dropped_from_a_wrapped_story(line):
    assert read(f'<h1>Chapter 2</h1><div class="chapter-content"><div>{prose()}{line}</div></div>').text == plain()


@pytest.mark.parametrize("line", ["Next day", "Read the chapter again, the miller told himself.", "[Back] [Forward]"])
def test_a_like_line_of_the_story_is_kept(line):
    assert line in read(f'<div class="chapter-content">{prose()}<p>{line}</p>{prose(2)}</div>').text


def test_a_story_in_a_page_builders_blocks_is_whole():
    blocks = "".join(f'<div class="block" id="block-{n}f3a"><div class="words">{prose(n)}</div></div>' for n in (1, 2))
    assert read(f"<h1>Chapter 2</h1><div>{blocks}</div>").text == f"{plain(1)}\n\n{plain(2)}"


def test_an_embedded_picture_is_kept():
    address = f"data:image/png;base64,{'A' * 3000}"
    assert read(STORY.replace("</div>", f'<img alt="Map" src="{address}"></div>')).images == (address,)


@pytest.mark.parametrize(
    ("markup", "leads_on"),
    [
        ('<div><span>Next chapter</span><h4><a href="/weir/mill">The Mill</a></h4></div>', True),
        ("""<button @click="location.href='/weir/mill'">Next</button>""", True),
        ('<a href="/weir/mill">Читать далее</a>', True),
        ('<a href="/weir/mill" aria-disabled="true">Next</a>', False),
        ('<a href="/weir/undefined">Next</a>', False),
    ],
)
def test_next_links(markup, leads_on):
    assert read(STORY + markup).next == (f"{SITE}/weir/mill" if leads_on else None)


def test_a_blogs_titled_link_goes_by_date():
    assert read(f'{STORY}<a rel="prev" href="/2024/03/moon-1/">Moon 1</a>', "/2024/03/weir-2/").links_by_date


def test_a_manuals_index_ranks_below_up():
    assert read(f'{STORY}<a href="/words">Index</a> <a href="/part" rel="up">Up</a>').contents[0] == f"{SITE}/part"


def test_read_buttons_are_named_by_their_rows():
    rows = items((3, 2, 1), '<tr><td>Chapter {0}</td><td><a href="/weir/chapter-{0}">Read</a></td></tr>')
    page = read(f"<h1>Weir</h1><table>{rows}</table>", "/weir/", "Weir")
    assert [link.title for link in page.chapters] == ["Chapter 1", "Chapter 2", "Chapter 3"]


@pytest.mark.parametrize("dates", [[f"March {9 - n}, 2020" for n in range(5)], [f"{n + 2} days ago" for n in range(5)]])
def test_printed_dates_tell_the_direction(dates):
    rows = "".join(
        f'<li><a href="/weir/{name}">{name}</a> {date}</li>' for name, date in zip(NAMES, dates, strict=True)
    )
    assert urls(read(f"<h1>Weir</h1><ul>{rows}</ul>", "/weir/", "Weir")) == [f"{SITE}/weir/{n}" for n in NAMES[::-1]]


def test_unwritten_chapters_and_recent_posts_are_left_out():
    recent = items(range(60, 40, -1), '<li><a href="/moon-{0}">Moon Chapter {0}</a></li>')
    listed = f'{items((1, 2, 3))}<li><a href="/weir/chapter-4?action=edit">Chapter 4</a></li>'
    page = read(f"<h1>Weir</h1><ul>{listed}</ul><div><h2>Recent Posts</h2><ul>{recent}</ul></div>", "/weir/", "Weir")
    assert urls(page) == chapter_urls((1, 2, 3))


def test_an_unnamed_picture_above_the_buttons_is_a_comic():
    page = read(f'<center><img src="/art/mill.png"><a href="/ford">Next</a></center><div>{prose(1, 3)}</div>', "/mill")
    assert (page.is_comic, page.images) == (True, (f"{SITE}/art/mill.png",))


def test_the_last_page_of_a_list_may_have_one_link():
    pager = '<div class="pager"><a href="/weir/?page=1">1</a> <a href="/weir/?page=2">2</a> 3</div>'
    page = read(f'<h1>Weir</h1><ul><li><a href="/weir/mill">The mill</a></li></ul>{pager}', "/weir/?page=3", "Weir")
    assert (page.kind, urls(page)) == ("contents", [f"{SITE}/weir/mill"])
