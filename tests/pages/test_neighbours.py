"""Next, previous, first, last and contents on hand-made pages and in blog themes."""

import pytest

from tests.pages.samples import SITE, items, prose, read

STORY = f"<h1>Chapter 2</h1><div>{prose()}</div>"
UNNUMBERED = f"<h1>Mud</h1><div>{prose()}</div>"
STRIP = '<h1>Geese</h1><img src="/art/geese.png" width="800" height="600">'


def neighbours(page):
    return tuple(url and url.removeprefix(SITE) for url in (page.previous, page.next))


def codes(page):
    return [doubt.code for doubt in page.doubts if doubt.code.startswith("next_")]


@pytest.mark.parametrize(
    ("back", "forward"),
    [
        ("ตอนก่อนหน้า", "ตอนถัดไป"),
        ("ÖNCEKİ BÖLÜM", "SONRAKİ BÖLÜM"),
        ("Poprzedni rozdział", "Następny rozdział"),
        ("فصل قبلی", "فصل بعدی"),
        ("पिछला अध्याय", "अगला अध्याय"),
        ("Nakaraang Kabanata", "Susunod na Kabanata"),
        ("Попередній розділ", "Наступний розділ"),
        ("আগের পর্ব", "পরের পর্ব"),
        ("Föregående kapitel", "Nästa kapitel"),
        ("Ir al capítulo anterior", "Ir al siguiente capítulo"),
        ("上一章雨水", "下一章冰河"),
        ("前の話に戻る", "次の話を読む"),
        ("이전 화로", "다음 화로"),
        ("← The Rain", "The Ice →"),
        ("❮❮", "❯❯"),
        ('<img src="/i/left.gif">', '<img src="/i/right.gif">'),
        ('<i data-lucide="chevron-left"></i>', '<i data-lucide="chevron-right"></i>'),
        ('<img src="/i/a.png" alt="previous page">', '<img src="/i/b.png" title="Next">'),
    ],
)
def test_labels_in_more_languages_and_signs(back, forward):
    page = read(f'{UNNUMBERED}<p><a href="rain">{back}</a> <a href="ice">{forward}</a></p>', "/weir/mud", "Mud")
    assert (neighbours(page), codes(page)) == (("/weir/rain", "/weir/ice"), [])


@pytest.mark.parametrize(
    "controls",
    [
        '<p><a href="rain">Rain</a> | <a href="./">Contents</a> | <a href="ice">Ice</a></p>',
        '<p>&larr; <a href="rain">Rain</a> | <a href="ice">Ice</a> &rarr;</p>',
        '<div class="prev"><h4><a href="rain">Rain</a></h4></div><div class="next"><h4><a href="ice">Ice</a></h4>',
        '<map name="m"><area href="rain" alt="Back"><area href="ice" alt="Next"></map>',
        """<img src="/prev.png" onclick="location='rain'"><img src="/next.png" onclick="location='ice'">""",
        """<script>onkeydown = e => { if (e.key === "ArrowLeft") location.href = "rain";
        if (e.keyCode == 39) { window.location = "ice" } }</script>""",
        """<button onclick="back()">Previous</button><button id="on">Next</button><script>
        function back() { location.href = "rain" }
        document.getElementById("on").addEventListener("click", () => { location.href = "ice" })</script>""",
    ],
)
def test_controls_without_words_or_addresses(controls):
    assert neighbours(read(UNNUMBERED + controls, "/weir/mud", "Mud")) == ("/weir/rain", "/weir/ice")


@pytest.mark.parametrize(
    "controls",
    [
        '<a href="6.html">ዳ</a> <a href="8.html">ቀ</a>',
        '<map name="m"><area href="6.html"><area href="8.html"></map>',
        '<a href="1.html"><img src="/b/a.gif"></a><a href="6.html"><img src="/b/b.gif"></a>'
        '<a href="8.html"><img src="/b/c.gif"></a><a href="20.html"><img src="/b/d.gif"></a>',
        items(range(1, 21), '<a href="{0}.html">{0}</a> '),
        '<button onclick="show(6)">Previous</button><button onclick="show(8)">Next</button>',
    ],
)
def test_addresses_that_count(controls):
    assert neighbours(read(STRIP + controls, "/geese/7.html", "Geese")) == ("/geese/6.html", "/geese/8.html")


def test_a_row_of_numbers_over_addresses_that_do_not_count():
    row = '<p><a href="egg">1</a> <a href="nest">2</a> <b>3</b> <a href="pond">4</a> <a href="sky">5</a></p>'
    assert neighbours(read(STRIP + row, "/geese/fox", "Geese")) == ("/geese/nest", "/geese/pond")


def test_a_list_that_holds_the_page_gives_an_interlude_its_place():
    rows = f'{items([1, 2])}<li><a href="/weir/rest">Interlude</a></li>{items([3, 4])}'
    assert neighbours(read(f"<aside><ul>{rows}</ul></aside>{STORY}")) == ("/weir/chapter-1", "/weir/rest")


@pytest.mark.parametrize(
    "others",
    [
        '<p><a href="index.html">Home</a> <a href="about.html">About</a> <a href="cast.html">Cast</a></p>',
        '<p><a href="shop.html">Buy a print →</a></p>',
        '<p><a href="a.html">Read more →</a></p><p><a href="b.html">Read more →</a></p>',
        '<p>She had read <a href="tides.html">«Tides»</a> twice.</p>',
        '<ul><li class="disabled"><a href="ice.html">Next</a></li></ul>',
        '<a class="button is-disabled" href="ice.html">Next</a>',
        '<a href="view.php?day=">Next</a>',
    ],
)
def test_links_that_are_no_way_forward(others):
    page = read(UNNUMBERED + others, "/weir/mud.html", "Mud")
    assert (page.next, codes(page)) == (None, [])


def test_a_next_link_that_starts_over_ends_the_book():
    assert read(f'{STORY}<a href="chapter-1">Next</a>', "/weir/chapter-9").next is None


@pytest.mark.parametrize(
    ("paths", "titles"),
    [
        (("/p/a", "/p/b", "/p/c"), ("Chapter 1: Rain", "Chapter 2: Mud", "Chapter 3: Ice")),
        (("/p/a", "/p/b", "/p/c"), ("Weir Notes 9, Rain", "Weir Notes 10, Mud", "Weir Notes 11, Ice")),
        (("/p/a", "/p/b", "/p/c"), ("Prologue", "Chapter 1", "A delay")),
        (("/2031/01/30/a/", "/2031/02/06/b/", "/2031/02/13/c/"), ("Rain", "Mud", "Ice")),
    ],
)
@pytest.mark.parametrize("is_backwards", [False, True])
def test_a_theme_whose_previous_is_the_newer_post(paths, titles, is_backwards):
    earlier, later = ("Next", "Previous") if is_backwards else ("Previous", "Next")
    links = "".join(
        f'<a href="{paths[place]}"><small>{word}</small><b>{titles[place]}</b></a>'
        for place, word in ((0, earlier), (2, later))
    )
    page = read(f'<h1>{titles[1]}</h1><div>{prose()}</div><nav class="post-nav">{links}</nav>', paths[1], titles[1])
    assert (neighbours(page), page.links_by_date) == ((paths[0], paths[2]), True)


def test_an_authors_own_labels_outweigh_dates():
    links = '<a href="/2031/03/01/a/">Previous chapter</a> <a href="/2031/01/01/c/">Next chapter</a>'
    assert read(UNNUMBERED + links, "/2031/02/01/b/", "Mud").next == f"{SITE}/2031/01/01/c/"


def test_arrows_in_a_right_to_left_page():
    page = read(f'{UNNUMBERED}<a href="rain">→</a> <a href="ice">←</a>', "/weir/mud", "Mud", attributes='dir="rtl"')
    assert neighbours(page) == ("/weir/rain", "/weir/ice")


@pytest.mark.parametrize(
    "labels",
    [
        ("First", "Back", "Next", "Latest"),
        ("|&lt;", "&lt;", "&gt;", "&gt;|"),
        ("«", "‹", "›", "»"),
        ("最初", "前へ", "次へ", "最新"),
    ],
)
def test_first_and_last(labels):
    bar = "".join(f'<a href="{number}">{label}</a> ' for number, label in zip((1, 6, 8, 40), labels, strict=True))
    page = read(f"{STRIP}<p>{bar}</p>", "/geese/7", "Geese")
    assert (page.first, page.previous, page.next, page.last) == tuple(f"{SITE}/geese/{n}" for n in (1, 6, 8, 40))


def test_the_latest_in_a_sites_menu_is_not_the_works():
    menu = '<nav><a href="/">Tales</a> <a href="/new">Latest</a></nav>'
    assert read(f'{menu}<main>{STORY}<p><a href="chapter-3">Next</a></p></main>').last is None


def test_a_button_that_a_script_works_is_doubted_unless_it_is_the_end():
    script = '<script src="/reader.js"></script>'
    worked = read(f'{STORY}<button onclick="turn(this)">Next chapter</button>{script}')
    ended = read(f'{STORY}<a href="chapter-1">Previous</a><button>Next chapter</button>{script}')
    assert (worked.next, codes(worked), codes(ended)) == (None, ["next_scripted"], [])


def test_two_next_links_that_disagree_are_doubted():
    page = read(f'{UNNUMBERED}<a href="ice">Next</a> <a href="fog">Next</a>', "/weir/mud", "Mud")
    assert codes(page) == ["next_uncertain"]


def test_guesses_at_the_contents_end_with_the_front_page():
    links = """<a href="/">Home</a> <a href="/archive.html">Archive</a> <a href="/users/ann">Ann</a>
    <ol class="breadcrumb"><li><a href="/shelf/">Shelf</a><li><a href="/shelf/weir/">The Weir</a></ol>"""
    page = read(links + STORY, "/shelf/weir/two", "Chapter 2 | The Weir")
    assert [url.removeprefix(SITE) for url in page.contents] == ["/shelf/weir/", "/archive.html", "/shelf/", "/"]


def test_a_link_back_to_the_front_page_is_a_guess_and_no_neighbour():
    page = read(f'{STORY}<a href="index.html">Back</a>', "/two.html")
    assert (page.previous, page.contents) == (None, (f"{SITE}/index.html",))


@pytest.mark.parametrize(
    "controls",
    [
        '<p>To be continued in <a href="ice.html">Ice</a></p>',
        '<a class="button" href="ice.html">Continue reading</a>',
        '<a href="ice.html">继续阅读下一章</a>',
        '<div><a style="float:left" href="rain.html">Rain</a><a style="float:right" href="ice.html">Ice</a></div>',
        '<div class="chapter-nav"><a href="rain.html">Rain</a><a href="ice.html">Ice</a></div>',
        '<a href="rain.html"><svg></svg></a><a href="./"><svg></svg></a><a href="ice.html"><svg></svg></a>',
        '<div id="bar" data-next="ice.html"></div>',
        '<script>const chapters = ["rain.html", "mud.html", "ice.html"]</script>',
    ],
)
def test_a_way_forward_that_never_says_next(controls):
    page = read(UNNUMBERED + controls, "/weir/mud.html", "Mud")
    assert (page.next, codes(page)) == (f"{SITE}/weir/ice.html", [])


def test_a_form_with_hidden_fields():
    form = '<form action="read.php"><input type="hidden" name="ch" value="3"><input type="submit" value="Next"></form>'
    assert read(STORY + form, "/read.php?ch=2").next == f"{SITE}/read.php?ch=3"


@pytest.mark.parametrize("link", ['<a href="/works/13">A Tale</a>', '<p>Next story: <a href="/works/13">Tale</a></p>'])
def test_another_work_with_the_following_id_is_no_next_chapter(link):
    page = read(UNNUMBERED + link, "/works/12", "Mud")
    assert (page.next, codes(page)) == (None, [])


def test_a_chapters_number_in_its_address_counts_whatever_follows_it():
    page = read(f'{STORY}<a href="chapter-3-the-long-frost">ቀጣይ</a>', "/weir/chapter-2-mud")
    assert page.next == f"{SITE}/weir/chapter-3-the-long-frost"


@pytest.mark.parametrize(("data", "following"), [('{"next": 78}', None), ('{"nextSlug": "ice"}', f"{SITE}/weir/ice")])
def test_json_names_a_neighbour_only_by_an_address_or_a_slug(data, following):
    assert read(f"{UNNUMBERED}<script>var keys = {data}</script>", "/weir/mud", "Mud").next == following
