import pytest

from serialist.model.pages import Link, Page
from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from serialist.pages.template.work_names import chapter_title, describe_work
from tests.pages.samples import SITE, items, plain, prose, read, source

NAMES = {1: "Frost", 2: "Thaw", 3: "Cider", 4: "Geese"}
MASTHEAD = '<header><a class="site-title" href="/">Tales</a></header>'


def chapter(number, top, tab, *, inside="", below="", head="", folder="/w/", masthead=MASTHEAD):
    fill = {"n": number, "name": NAMES[number]}
    links = f'<p><a href="{folder}{number - 1}">Previous</a> <a href="{folder}{number + 1}">Next</a></p>'
    body = f'{masthead}<main>{top}<div class="leaf">{inside}{prose(number)}</div>{links}{below}</main>'
    return source(body.format(**fill), f"{folder}{number}", tab.format(**fill), head)


def chapters(*args, **options):
    return [read_page(chapter(number, *args, **options)) for number in NAMES]


TWO_LINES = {
    "under the work's title": ("<h1>The Weir</h1><p>{name}</p>", "The Weir Chapter {n} - Tales", ""),
    "a lesser heading under it": ("<h1>The Weir</h1><h3>{name}</h3>", "The Weir | Chapter {n}", ""),
    "in bold in the story": ("<h1>The Weir</h1>", "The Weir Chapter {n}", "<p><b>{name}</b></p>"),
    "under its number": ("<h1>Chapter {n}</h1><h2>{name}</h2>", "Chapter {n} | Tales", ""),
    "under a small number": ('<p class="kicker">Chapter {n}</p><h1>{name}</h1>', "{name} | Tales", ""),
    "both in the story": ("", "Tales", '<h2>Chapter {n}</h2><hr><p class="subtitle">{name}</p>'),
    "the number only in the tab": ("<h1>{name}</h1>", "Chapter {n} - {name} | Tales", ""),
}


@pytest.mark.parametrize(("top", "tab", "inside"), TWO_LINES.values(), ids=TWO_LINES)
def test_a_number_and_a_name_are_one_title(top, tab, inside):
    sources = [chapter(number, top, tab, inside=inside) for number in NAMES]
    for template in (None, learn_template(sources)):
        page = read_page(sources[2], template=template)
        assert (chapter_title(page, "", "The Weir"), page.text) == ("Chapter 3: Cider", plain(3))


@pytest.mark.parametrize("line", ["<h3>by Odile Marsh</h3>", '<h4 class="date">Friday</h4>', "<h2>Tales</h2>"])
def test_other_lines_are_not_the_chapters_name(line):
    assert read_page(chapter(3, "<h1>Chapter {n}</h1>" + line, "Chapter {n} | Tales")).title == "Chapter 3"


def test_a_label_in_plain_markup_is_the_heading():
    page = read_page(chapter(3, "", "Tales", inside="<center><font>Chapter 3</font></center>"))
    assert (page.title, page.text) == ("Chapter 3", plain(3))


@pytest.mark.parametrize(
    ("title", "label", "expected"),
    [
        ("Chapter 3", "Chapter 3: Cider", "Chapter 3: Cider"),
        ("Cider", "Chapter 3: Cider", "Chapter 3: Cider"),
        ("The Weir", "Chapter 3: Cider", "Chapter 3: Cider"),
        ("The Weir Chapter 3", "", "Chapter 3"),
        ("Chapter 3", "Chapter 3 - 12 May 2020", "Chapter 3"),
        ("Chapter 3", "Chapter 4: Geese", "Chapter 3"),
        ("Chapter 3: Cider", "Chapter 3: Perry", "Chapter 3: Cider"),
        ("", "", "Untitled"),
    ],
)
def test_the_lists_label_completes_a_title(title, label, expected):
    assert chapter_title(Page(SITE, "chapter", title=title), label, "The Weir") == expected


ON_ONE_PAGE = {
    "between the chapter and the site": ("<h1>{name}</h1>", "{name} | The Weir | Tales"),
    "before the number": ("<h1>Chapter {n}</h1>", "Read The Weir Manga Chapter {n} Online Free - Tales"),
    "in title marks": ("<h1>《The Weir》{name}</h1>", "Tales"),
    "a crumb": (
        '<div class="crumbs"><a href="/">Home</a> <a href="/f">Fantasy</a> <a href="/w/">The Weir</a></div>'
        "<h1>{name}</h1>",
        "{name} - Tales",
    ),
    "after its author": ("<h1>Chapter {n}</h1><p>© O Marsh</p>", "O Marsh. The Weir. Chapter {n}"),
    "a named element": ('<div class="book-title">The Weir</div><h1>{name}</h1>', "{name}"),
    "a category": (
        '<h1>Chapter {n}</h1><a rel="category tag" href="/category/x/">The Weir</a>',
        "Chapter {n} | Tales",
    ),
}


@pytest.mark.parametrize(("top", "tab"), ON_ONE_PAGE.values(), ids=ON_ONE_PAGE)
def test_the_works_title_on_a_chapters_page(top, tab):
    assert read_page(chapter(3, top, tab)).work_title == "The Weir"


def contents(top, tab, path="/w/", head=""):
    return read(f"{MASTHEAD}<main>{top}<ul>{items(range(1, 9))}</ul></main>", path, tab, head)


@pytest.mark.parametrize(
    ("top", "tab", "path"),
    [
        ("<h1>Posts</h1>", "Posts | The Weir", "/posts/"),
        ("<h1>Index</h1>", "Index", "/w/"),
        ("<h1>A novel of geese and debt</h1>", "The Weir | A novel of geese and debt", "/"),
        ("<h1>The Weir: Inhaltsverzeichnis</h1>", "The Weir: Inhaltsverzeichnis", "/w/"),
        ("<h1>46</h1>", "46", "/46/"),
    ],
)
def test_a_work_is_titled_by_what_its_pages_share(top, tab, path):
    pages = chapters("<h1>{name}</h1>", "Chapter {n} - {name} - The Weir")
    assert describe_work(pages, contents(top, tab, path)).title == describe_work(pages).title == "The Weir"


def test_a_chapter_that_holds_the_list_does_not_name_the_work():
    *pages, last = chapters("<h1>{name}</h1>", "{name} | The Weir", masthead="")
    assert describe_work(pages, last).title == "The Weir"


def test_a_heading_that_every_chapter_has_is_the_works():
    assert describe_work(chapters("<h1>The Weir</h1>", "The Weir", masthead="")).title == "The Weir"


def test_a_serial_on_a_blog_is_not_titled_as_the_blog():
    pages = chapters("<h1>{name}</h1>", "{name} | Tales")
    assert describe_work(pages, contents("<h1>Tag: The Weir</h1>", "Tales", "/tags/the-weir/")).title == "The Weir"
    assert describe_work(pages, None, (), "The Weir").title == "The Weir"
    links = [Link(f"{SITE}/w/{number}", f"The Weir {number}: {name}") for number, name in NAMES.items()]
    assert describe_work(pages, None, links).title == "The Weir"


def test_a_work_with_no_title_is_named_for_its_folder_and_not_for_a_chapter():
    pages = chapters("<h1>{name}</h1>", "{name}", folder="/the-weir/", masthead="")
    assert describe_work(pages).title == "The weir"


SITE_WIDE = '<meta name="author" content="Tales Staff"><meta property="og:image" content="/i/share.png">'
BYLINES = [
    "<p>by Odile Marsh</p>",
    '<p>Written by <a href="/o">Odile Marsh</a> on 3 May 2020</p>',
    "<dl><dt>Author</dt><dd>Odile Marsh</dd></dl>",
    "<table><tr><th>Yazar:</th><td>Odile Marsh</td></tr></table>",
    "<p>作者：Odile Marsh</p>",
    "<p>Un roman de Odile Marsh</p>",
    '<span class="story-author">Odile Marsh</span>',
    '<p>Posted by <a class="author" href="/u/2">pip</a></p><p><b>Author:</b> Odile Marsh</p>',
]


@pytest.mark.parametrize("byline", BYLINES)
def test_the_works_own_byline_and_cover_beat_the_sites(byline):
    page = contents(
        f'<img src="/i/77.jpg" alt="The Weir"><h1>The Weir</h1>{byline}', "The Weir - Tales", head=SITE_WIDE
    )
    about = describe_work(chapters("<h1>{name}</h1>", "{name} - Tales", head=SITE_WIDE), page)
    assert (page.author, page.cover) == (about.author, about.cover) == ("Odile Marsh", f"{SITE}/i/77.jpg")


@pytest.mark.parametrize(
    "below",
    [
        '<div id="comments"><span class="author">pip</span></div>',
        '<footer>Theme <a href="/t">Slate</a> by <a href="/m">Pip</a>. Powered by Hugo</footer>',
        '<p>Author: Unknown</p><a href="/authors/">Authors</a>',
    ],
)
def test_others_are_not_the_author(below):
    assert read_page(chapter(3, "<h1>{name}</h1>", "{name}", below=below)).author is None


def test_a_logo_or_another_works_picture_is_no_cover():
    others = '<a href="/other/"><img class="cover" src="/covers/9.jpg"></a>'
    head = '<meta property="og:image" content="/i/site-logo.png">'
    assert contents(f"<h1>The Weir</h1>{others}", "The Weir", head=head).cover is None


def test_the_heading_of_the_chapters_folder_outweighs_the_masthead():
    masthead = '<header><div class="logo"><a href="/shelf/">Inkpot</a></div></header>'
    rows = items(range(1, 5), '<li><a href="/shelf/w/{0}/">Chapter {0}</a></li>')
    front = read(
        f"{masthead}<h1>The Weir (Web Novel)</h1><ul>{rows}</ul>", "/shelf/w/", "The Weir (Web Novel) | Inkpot"
    )
    chapters = [
        read(f"{masthead}<h1>Chapter {n}</h1><div>{prose(n)}</div>", f"/shelf/w/{n}/", f"Chapter {n} | Inkpot")
        for n in (1, 2, 3)
    ]
    assert describe_work(chapters, front).title == "The Weir"


def test_a_works_title_may_follow_a_generic_one_in_brackets():
    assert read(f"<ul>{items(range(1, 5))}</ul>", "/weir/", "Table of Contents (The Weir)").work_title == "The Weir"


def test_words_for_search_engines_are_no_chapters_name():
    page = read(f"<h1>The Weir Chapter 2 English</h1><div>{prose()}</div>", title="The Weir Chapter 2 English | Tales")
    assert (page.title, page.work_title) == ("Chapter 2", "The Weir")


def test_a_label_outside_a_form_may_introduce_the_author():
    body = f"<h1>The Weir</h1><p><label>Author(s):</label>Odile Marsh</p><ul>{items(range(1, 5))}</ul>"
    assert read(body, "/weir/", "The Weir").author == "Odile Marsh"
