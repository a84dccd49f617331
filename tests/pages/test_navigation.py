import pytest

from serialist import inspect_page
from serialist.model.labels.chapters import chapter_number
from tests.pages.samples import SITE, prose, read

STORY = f"<h1>Chapter 2</h1><div>{prose()}</div>"
LABELS = [
    ("Next Chapter »", "« Previous Chapter"),
    ("下一章", "上一章"),
    ("次の話へ", "前の話へ"),
    ("<span>次のエピソード</span><span>第3話 氷</span>", "<span>前のエピソード</span><span>第1話 雨</span>"),
    ("다음화", "이전화"),
    ("Следующая глава", "Предыдущая глава"),
    ("Chương sau", "Chương trước"),
    ("Bab Selanjutnya", "Bab Sebelumnya"),
    ("Capítulo siguiente", "Capítulo anterior"),
    ("Próximo capítulo", "Capítulo anterior"),
    ("Chapitre suivant", "Chapitre précédent"),
    ("Nächstes Kapitel", "Vorheriges Kapitel"),
    ("Next Chapter", "Last Chapter"),
    ("Next: The Ice", "Previous: The Rain"),
    ("→", "←"),
    ('<i class="fa fa-chevron-right"></i>', '<i class="fa fa-chevron-left"></i>'),
    ('<img src="/i/next.gif">', '<img src="/i/prev.gif">'),
    ("<svg><title>Next</title></svg>", "<svg><title>Previous</title></svg>"),
    ("Chapter 3: The Ice", "Chapter 1: The Rain"),
]


@pytest.mark.parametrize(("forward", "back"), LABELS)
def test_labels_and_icons(forward, back):
    page = read(f'{STORY}<div><a href="/r/aa">{back}</a> <a href="/r/bb?utm_source=x#top">{forward}</a></div>')
    assert (page.previous, page.next) == (f"{SITE}/r/aa", f"{SITE}/r/bb")


@pytest.mark.parametrize(
    "control",
    [
        "<button onclick=\"location.href='/weir/chapter-3'\">Next</button>",
        '<div class="nav-next"><a href="chapter-3">The Ice</a></div>',
        '<p>Next chapter: <a href="chapter-3">The Ice</a></p>',
        '<a href="javascript:go()">Next</a><script>var next_page = "/weir/chapter-3";</script>',
        '<select><option value="chapter-1">1. Rain<option value="chapter-2" selected>2. Mud<option value="chapter-3">'
        "3. Ice</select>",
        "<select onchange=\"location='/weir/chapter-'+this.value\"><option value=2>Chapter 2<option value=3>Chapter "
        "3</select>",
        '<form action="chapter-3"><input type="submit" value="Next"></form>',
        '<a href="chapter-3">Click here for the next chapter!</a>',
        '<a href="chapter-3">›</a> <a href="chapter-90">»</a>',
        '<a rel="next" href="/news">News</a> <a href="chapter-3">Next chapter</a>',
        '<div id="comments"><a href="?page=2">Next</a></div><a href="chapter-3">→</a>',
    ],
)
def test_other_ways_forward(control):
    page = read(STORY + control)
    assert (page.next, page.next_is_part) == (f"{SITE}/weir/chapter-3", False)


@pytest.mark.parametrize(
    "control",
    [
        '<a href="#">Next</a>',
        '<a href="chapter-2">Next</a>',
        '<a href="/">Next</a>',
        '<a href="/weir/">Next</a>',
        '<a href="/list">Contents</a> <a href="/list">Next</a>',
        '<a class="next" href="/other">Next story</a>',
        '<a href="/x">Next time we meet</a>',
    ],
)
def test_the_last_chapter_has_no_next(control):
    assert read(STORY + control).next is None


@pytest.mark.parametrize(
    ("here", "there", "label", "is_part"),
    [
        ("/b/8096.html", "/b/8096_2.html", "下一章", True),
        ("/b/8096_2.html", "/b/8096_3.html", "下一页", True),
        ("/b/8096_3.html", "/b/8097.html", "下一页", False),
        ("/weir/rain/", "/weir/rain/2/", "Next page", True),
        ("/weir/chapter-2", "/weir/chapter-2?page=2", "2", True),
        ("/b/12/3", "/b/12/4", "Next page", False),
        ("/weir/chapter-1", "/weir/chapter-2", "Next page", False),
        ("/weir/1-1", "/weir/1-2", "Next", False),
        ("/?p=1", "/?p=2", "Next", False),
    ],
)
def test_pages_of_one_chapter(here, there, label, is_part):
    page = read(f'{STORY}<a href="{there}">{label}</a>', here)
    assert (page.next, page.next_is_part) == (SITE + there, is_part)


def test_a_blogs_own_links_are_by_date_and_its_category_is_named():
    filed = '<a rel="category tag" href="/category/weir/">The Weir</a><aside><a href="/category/news/">News</a></aside>'
    page = read(f'{STORY}{filed}<nav class="post-navigation"><a rel="next" href="/news">A delay</a></nav>')
    assert page.links_by_date
    assert [link.title for link in page.categories] == ["The Weir"]


@pytest.mark.parametrize(
    ("title", "number"),
    [
        ("Chapter 12: The 3 Geese", (12,)),
        ("Book II, Chapter Twenty-One", (2, 21)),
        ("Chapter 12: The Geese", (12,)),
        ("Chapter 12 Part Two", (12, 2)),
        ("Ch. 10.5", (10, 5)),
        ("Chapter 4 (Part 2)", (4, 2)),
        ("第二卷 第一百零三章 雨", (2, 103)),
        ("第１２話", (12,)),
        ("제3화", (3,)),
        ("Глава двадцать первая", (21,)),
        ("Chương 7", (7,)),
        ("Chapitre quatre-vingt-dix", (90,)),
        ("Kapitel dreiundzwanzig", (23,)),
        ("Bab dua belas", (12,)),
        ("1.09", (1, 9)),
        ("Thaw 2.3", (2, 3)),
        ("Prologue", None),
        ("I Walk Home", None),
        ("May 5, 2020", None),
    ],
)
def test_chapter_numbers(title, number):
    assert chapter_number(title) == number


def test_a_route_leads_on_but_a_stand_in_for_one_does_not():
    def next_of(reference):
        body = f"<h1>Chapter 2</h1>{'<p>The tide came in, and the lamps were lit one by one.</p>' * 9}"
        return inspect_page(f'{body}<a href="{reference}">Next</a>', "https://a.example/salt-2/").next

    assert (next_of("#/ch/3"), next_of("#/next/")) == ("https://a.example/salt-2/#/ch/3", None)
