import re

import pytest

from serialist.core.rules.forms import Rules
from serialist.core.rules.projection import FAILURES, in_order, project
from serialist.core.rules.suggesting import suggest_builtin
from tests.support.captured_sites import CONTENTS, FURNITURE, HOST, NOVELS, OPAQUE, pages_of, shelves, suggested

LATIN = [
    ("The Salt Road", "the-salt-road"),
    ("Paper, Ink and Bone", "paper-ink-and-bone"),
    ("86 Winters", "86-winters"),
]
JAPANESE = [("塩の道を行く少女", "shio"), ("雨の日の図書館", "ame"), ("猫と魔王", "neko")]
CHINESE = [("盐路行者", "yan"), ("九州灯塔录", "jiu"), ("青山不改", "qing")]
KOREAN = [("소금길의 여행자", "sogeum"), ("검은 강", "gang"), ("별의 요리사", "byeol")]
NAMES = {
    "latin": iter(("Ash", "The Ford", "Two Rats", "Smoke", "Debts", "Low Tide", "Fog", "Homecoming", "Old Friends")),
    "wide": iter(("出会い", "灰色", "約束", "秘密", "嵐の前", "帰郷", "仲間", "王都", "夜明け")),
}
NAMES = {script: list(names) for script, names in NAMES.items()}
AUTHORS = ["quillfeather", "Tern", "Mira Vale"]

LAYOUTS = [
    (LATIN, "{work} - Chapter {n}: {name} | Tales", "/read/{id}-{slug}/chapter/{page}/"),
    (LATIN, "{name} - {work} | Tales", "/fiction/{id}/{slug}/chapter/{page}/x"),
    (LATIN, "{work} - {name} - Tales", "/{page}-{slug}-x"),
    (LATIN, "Read {work} :: Episode {n} | Tales Comics", "/episode/{page}"),
    (LATIN, "Ep. {n} - {name} | {work}", "/en/drama/{slug}/ep-{n}/viewer?title_no={id}&episode_no={n}"),
    (LATIN, "Read {work} Chapter {n} {name} online for free - Tales", "/{slug}/chapter-{n}.html"),
    (LATIN, "{work} Chapter {n} - Tales", "/{slug}-chapter-{n}/"),
    (LATIN, "{work} Chapter {n}: {name}, a sea fanfic | Tales", "/s/{id}/{n}/{slug}"),
    (LATIN, "{work} - Chapter {n} - {author} - The Sea [Tales]", "/works/{id}/chapters/{page}"),
    (LATIN, "{work} by {author}", "/viewstory.php?sid={id}&chapter={n}"),
    (LATIN, "{work} – Chapter {n} – Moonlit Translations", "/2020/03/{n}/{slug}-chapter-{n}/"),
    (LATIN, "Chapter {n}: {name} – {work} – Quill Press", "/?p={page}"),
    (LATIN, "Read {work} Online", "/series/{slug}/chapter-{n}"),
    (LATIN, "{name} of {work} #{n}", "/read?story={id}&part={n}"),
    (JAPANESE, "{work} - {name}", "/n{id}ab/{n}/"),
    (JAPANESE, "第{n}話　{name} - {work}（{author}） - 物語", "/works/{id}/episodes/{page}"),
    (JAPANESE, "[第{n}話]{work} - {author} | 週刊まんが", "/episode/{page}"),
    (JAPANESE, "{work} - {author} / 第{n}話 {name} | まんが館", "/episode/{page}"),
    (JAPANESE, "【連載】{work} ({n}) {name} | 技術 | 日報", "/column/{slug}/0{n}/"),
    (CHINESE, "第{n}章 {name}_{work}_书阁", "/12_{id}/{page}.html"),
    (CHINESE, "第{n}章 {name} _《{work}》小说在线阅读 - 中文网", "/chapter/{id}/{page}/"),
    (CHINESE, "{work}第{n}章 {name}在线免费阅读_小说官网", "/reader/{page}"),
    (KOREAN, "{work} - {n}화 :: 웹툰", "/webtoon/detail?titleId={id}&no={n}&week=mon"),
]


def rows_of(works, title, path):
    names = NAMES["latin" if works is LATIN else "wide"]
    expected, rows = {}, []
    for index, (work, slug) in enumerate(works):
        for place, n in enumerate((2, 9, 10)):
            work_id = 41237 + 1013 * index
            values = {"work": work, "slug": slug, "id": work_id, "n": n, "page": work_id * 1000 + n}
            values |= {"name": names[3 * index + place], "author": AUTHORS[index]}
            rows.append((title.format(**values), path.format(**values)))
            expected.setdefault(work, []).append(rows[-1][1])
    return rows[::-1], expected


@pytest.mark.parametrize(("works", "title", "path"), LAYOUTS, ids=[layout[1] for layout in LAYOUTS])
@pytest.mark.parametrize("count", [1, 3])
def test_common_layouts_give_the_works_in_order(works, title, path, count):
    rows, expected = rows_of(works, title, path)
    rows = rows[-3 * count :]
    pages = pages_of(rows + FURNITURE)
    groups = project(suggested(rows + FURNITURE), pages, HOST).groups
    found = {
        g.name: [each.page.url.removeprefix(f"https://{HOST}") for each in in_order(g.readings)[0]] for g in groups
    }
    assert found == dict(list(expected.items())[:count])


@pytest.mark.parametrize(
    "rows",
    [
        [("Seed 1.9 | Salt Road", "/2012/01/03/seed-1-9/"), ("Root 2.1 | Salt Road", "/2012/02/03/root-2-1/")],
        [("1.05 | Salt Road", "/2017/03/03/1-05/"), ("Interlude – Rats | Salt Road", "/2017/04/03/interlude-rats/")],
        [("Salt Road: Names", "/9/"), ("Salt Road: Compiling", "/302/")],
        [("Salt Road", "/view.php?comic=9"), ("Salt Road", "/view.php?comic=302")],
        [("Intro :: Salt Road", "/00_intro.html"), ("Functions :: Salt Road", "/03_functions.html")],
    ],
)
def test_a_site_that_is_one_work(rows):
    host = "saltroad.example"
    assert shelves(suggested(rows, host), pages_of(rows[::-1], host), host) == {
        "Salt Road": [title for title, _ in rows]
    }


@pytest.mark.parametrize(
    ("title", "path", "numbers"),
    [
        ("{work} {n}편: 시작", "/library/novels/{slug}-ep{at}/", "123"),
        ("{work}（{n}） | 小站", "/2019/06/1{at}/{page}/", "一二三"),
        ("【同人】{work}（{n}） | 小站", "/2019/06/1{at}/{page}/", "四五六"),
        ("{work}其{n}: 夜雨 | 小站", "/posts/{slug}/x{at}y/", "一二四"),
        ("{work}{n} 罪與雨 | 小站", "/{slug}-{at}/index.html", "ⅠⅡⅢ"),
        ("{work} {n} - Low Tide | Quill", "/posts/{slug}-{at}/", ["I", "II", "III"]),
        ("{work} {n} | 小站", "/2020/03/2{at}/{work}{at}/index.html", "123"),
        ("{work} - Day {n} | Quill", "/posts/{slug}-day-{at}/", "123"),
    ],
)
def test_other_ways_to_count_chapters(title, path, numbers):
    works = LATIN[:2] if title.isascii() else KOREAN[:2] if "편" in title else CHINESE[:2]
    rows = {
        work: [
            (
                title.format(work=work, n=n),
                path.format(work=work, slug=f"{slug}-tale", at=at, page=f"p{len(slug)}{slug}{at}x"),
            )
            for at, n in enumerate(numbers, 1)
        ]
        for work, slug in works
    }
    every = [row for each in rows.values() for row in each][::-1]
    assert shelves(suggested(every), pages_of(every)) == {work: [row[0] for row in rows[work]] for work in rows}


@pytest.mark.parametrize(
    ("name", "titles", "path"),
    [
        ("The Tide Archive", [f"The Tide Archive Chapter {n} - Quill" for n in range(1, 5)], "/read/8{}17"),
        ("Otter Comic", [f"Otter Comic - {n}" for n in range(1, 5)], "/comic/{}/"),
        ("Room No 8", [f"Read Room No 8 Manga Chapter {n} Online" for n in range(1, 5)], "/manga/chapter-{}.html"),
        ("第七日の雨", [f"第七日の雨 0{n} | Quill" for n in range(1, 5)], "/rain_{}/index.html"),
        ("Otter", [f"Otter - strip published 2001010{n}" for n in range(1, 5)], "/otter/o2001010{}.html"),
        ("Otter", [*(f"The Ford (Page {n}) - Otter" for n in (1, 2, 3)), "Low Tide - Otter"], "/comic/{}/"),
    ],
)
def test_a_comics_name_is_told_from_its_labels_and_its_arcs(name, titles, path):
    rows, host = [(title, path.format(n)) for n, title in enumerate(titles, 1)], "otter.example"
    assert shelves(suggested(rows, host), pages_of(rows, host), host) == {name: titles}


@pytest.mark.parametrize(
    "works",
    [
        [  # Only the slugs name the works.
            [(f"第{n}話", f"/tales/2015/03/12/{slug}-{n}.html") for n in (1, 2, 3)]
            for slug in ("salt-road", "low-tide")
        ],
        [  # The one name is the site's.
            [(f"Chapter {n}: Ash | Quill", f"/posts/{slug}/page_{n}/") for n in numbers]
            for slug, numbers in (("salt", (1, 2)), ("tide", (1, 3, 30)), ("fog", (109, 110, 111)))
        ],
        [  # The works count by different words.
            [(f"{unit} {n} - Quill", f"/{slug}/0{n}/") for n in (1, 2, 3)]
            for slug, unit in (("salt", "Chapter"), ("tide", "Act"))
        ],
        [  # Only one work's chapters have names.
            [(f"Capítulo {n}{name and ' - ' + name}", f"/{slug}/capitulo{n}.html") for n, name in enumerate(names, 1)]
            for slug, names in (("sal", ("", "", "")), ("faro", ("", "", "")), ("vado", ("Niebla", "Ceniza", "El río")))
        ],
        [  # The chapters come in runs of one name.
            [
                (f"第{n}章 - {name} ({part})", f"/tale/chapters/{n}.html")
                for n, name, part in ((1, "夜雨", 1), (2, "夜雨", 2), (3, "青山", 1), (4, "青山", 2), (90, "灯塔", 2))
            ]
        ],
        [  # The deepest folders are sections.
            [(f"{name} - {work} - Quill", f"/books/{slug}/{folder}/index.html") for name, folder in pages]
            for work, slug, pages in (
                ("Tides", "sea", (("Neap", "moon/neap"), ("Ports", "ports"))),
                ("Bees", "hive", (("Wax", "comb/wax"), ("Smoke", "smoke"))),
            )
        ],
        [  # One work's titles name its chapters instead, and another's its seasons.
            [(f"Capítulo {n} | {name}", f"/novelas/mar/{folder}/capitulo{n}.html") for n, name, folder in pages]
            for pages in (
                ((1, "La sal", "sal/temporada1"), (2, "La sal", "sal/temporada1")),
                ((1, "Niebla", "faro/temporada1"), (2, "Ceniza", "faro/temporada1")),
                ((1, "El vado", "vado/temporada1"), (1, "El vado - Temporada 2", "vado/temporada2")),
            )
        ],
    ],
)
def test_addresses_part_the_works_where_titles_mislead(works):
    rows = [row for work in works for row in work]
    groups = project(suggested(rows), pages_of(rows), HOST).groups
    found = {frozenset(each.page.url.removeprefix(f"https://{HOST}") for each in group.readings) for group in groups}
    assert found == {frozenset(path for _, path in work) for work in works}


def test_a_large_sites_name_is_not_taken_for_its_one_work():
    rows = [
        (f"#{n} {name} | {work} - {author} - quill", f"/novel/show.php?id={30180 + 977 * at}")
        for at, (n, name, work, author) in enumerate(
            [(2, "灰色", "塩の道", "ミラ"), (3, "約束", "塩の道", "ミラ"), (1, "秘密", "猫と魔王", "テン")]
        )
    ]
    found = suggest_builtin("quill.example", pages_of(rows, "quill.example"), Rules())
    assert found is None or {group.name for group in found.projection.groups} == {"塩の道", "猫と魔王"}


def test_names_that_change_with_every_number_are_one_works_chapters():
    names = ["The Book of Vale", "The House of Vale", "The Vale Inheritance", "The Divided House", "Old Sir Vale"]
    rows = [
        (f"Vol. {n} — {name}", f"/era-{n}.html") for n, name in zip(["I", "II", "III", "IV", "V"], names, strict=True)
    ]
    assert list(shelves(suggested(rows), pages_of(rows)).values()) == [[title for title, _ in rows]]


def test_a_blog_with_two_nameless_series_gets_no_suggestion():
    rows = [(f"Chapter {n} - Tales", f"/{year}/08/chapter-{n}/") for year in (2007, 2016) for n in (1, 2, 3)]
    assert suggest_builtin(HOST, pages_of(rows), Rules()) is None


def test_a_side_series_under_the_main_ones_name_gets_no_suggestion():
    rows = [(f"Page {n} - Salt Road", f"{folder}/comic/00{n}/") for folder in ("", "/extras/fog") for n in (1, 2, 3)]
    assert suggest_builtin(HOST, pages_of(rows), Rules()) is None


def test_home_search_profile_and_contents_pages_neither_veto_nor_become_works():
    rows = [*NOVELS, *FURNITURE, *CONTENTS, ("Unread Book | Tales", "/series/unread-book"), ("Best | Tales", "/best")]
    projection = project(suggested(rows), pages_of(rows), HOST)
    assert [each.status for each in projection.readings] == ["placed"] * 5 + ["aside"] * 6


def test_a_blogs_announcements_are_set_aside():
    rows = [
        (f"{w} – Chapter {n} – Moon", f"/2020/0{n}/11/{w.lower()}-{n}/") for w in ("Salt", "Ferry") for n in (1, 2, 3)
    ]
    rows += [("Hiatus – Moon", "/2020/05/05/hiatus/"), ("March 2020 – Moon", "/2020/03/")]
    assert {name: len(titles) for name, titles in shelves(suggested(rows), pages_of(rows)).items()} == {
        "Salt": 3,
        "Ferry": 3,
    }


def test_a_one_shot_is_a_work_of_one_chapter():
    rows = [
        ("Salt - Chapter 1 - mira - Sea [Tales]", "/works/11111/chapters/555551"),
        ("Salt - Chapter 2 - mira - Sea [Tales]", "/works/11111/chapters/555559?adult=true"),
        ("Ash - A Tale - Chapter 4 - oak - Sky [Tales]", "/works/33333/chapters/777771"),
        ("Fog - tern - Sky - All Media [Tales]", "/works/22222"),
        ("Rain - mira - Sea [Tales]", "/works/44444"),
    ]
    assert set(shelves(suggested(rows), pages_of(rows))) == {"Salt", "Ash - A Tale", "Fog", "Rain"}


def test_an_older_title_format_joins_the_same_work():
    rows = [*NOVELS, ("Salt Road: Chapter 1", "/series/salt-road/chapter-1")]
    assert shelves(suggested(rows), pages_of(rows))["Salt Road"][1] == "Salt Road: Chapter 1"


def test_the_address_settles_a_name_that_holds_the_delimiter():
    rows = [*NOVELS, ("Chapter 1 - Tide - A Saga | Tales", "/series/tide-a-saga/chapter-1")]
    assert "Tide - A Saga" in shelves(suggested(rows), pages_of(rows))


def test_an_error_pages_title_is_placed_by_its_address():
    rows = [*NOVELS, ("Just a moment...", "/series/salt-road/chapter-11"), ("", "/series/salt-road/chapter-12")]
    projection = project(suggested(rows), pages_of(rows), HOST)
    assert [each.name for each in projection.readings[-2:]] == ["Salt Road"] * 2
    assert not projection.count(*FAILURES)


TOPICS = ["Heat", "Salt", "Top 10 ferries", "Rain"]


@pytest.mark.parametrize(
    ("title", "path"),
    [
        ("{topic} | World | Daily Post", "/world/2021/may/0{n}/{slug}"),
        ("{topic} - Daily News", "/news/world-1234567{n}"),
        ("{topic} · Issue #{n} · mira/tool · Forge", "/mira/tool/issues/{n}"),
        ("{topic} - Encyclopedia", "/wiki/{slug}"),
        ("{topic} - Tube", "/watch?v=x{n}yz"),
        ("{topic} – Mira's Blog", "/2020/0{n}/11/{slug}/"),
        ("{topic} (199{n}) - Films", "/title/tt012345{n}/"),
        ("{topic} - Bank", "/{slug}"),
    ],
)
def test_sites_that_hold_no_serial_get_no_suggestion(title, path):
    values = [{"topic": topic, "slug": topic.lower().replace(" ", "-"), "n": n} for n, topic in enumerate(TOPICS, 1)]
    assert suggested([(title.format(**each), path.format(**each)) for each in values]) is None


def test_nothing_is_suggested_without_evidence_or_for_articles():
    assert suggested(OPAQUE) is None
    assert suggested(FURNITURE) is None
    assert suggest_builtin(HOST, pages_of(NOVELS), Rules(mode="articles")) is None


def test_a_large_untidy_history_is_judged_rightly_from_a_sample():
    rows, expected = [(f"Search {n} | Tales", f"/fictions/search?title=a{n}") for n in range(80)], {}
    for index in range(120):
        work = f"{NAMES['latin'][index % 9]} Saga{index}{('', '', ' - A Tale', ' (Book 2)', ': Reborn')[index % 5]}"
        base = f"/fiction/{1000 + index}/{'-'.join(re.findall(r'[a-z0-9]+', work.lower()))}"
        form = ("Chapter {n} - {name}", "{n}. {name}", "Book 1: Chapter {n}", "B2 | Chapter {n}")[index % 4]
        rows.append((f"{work} | Tales", base))
        for n in range(1, (0, 1, 0, 5, 0, 30, 2)[index % 7] + 1):
            rows.append(
                (f"{form.format(n=n, name=NAMES['latin'][n % 9])} - {work} | Tales", f"{base}/chapter/{index}{n}/x")
            )
            expected.setdefault(work, []).append(rows[-1][0])
    assert shelves(suggested(rows), pages_of(rows)) == expected


CREDITED = [("The Salt Road", "Wren Halloway"), ("Glass Bees", "okapi_77"), ("Ninth Bell", "Marrow")]


def credited(form, works=CREDITED):
    return [
        (form.format(work=work, author=author, n=n), f"/read/{48213 + at}/{n}")
        for at, (work, author) in enumerate(works)
        for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    "form",
    [
        "{work} von {author} :: Kapitel {n} :: Tales",
        "{author}'s {work}, Chapter {n} ~ Tales",
        "{author}「{work}」第{n}回 | Tales",
        "{work}　漫画：{author}　第{n}話 ‐ Tales",
        "{work} [{author}] Ch. {n} → Tales",
        "Chapter {n} ❖ {work} ❖ Tales",
    ],
)
def test_a_credit_or_an_unusual_separator_is_no_part_of_a_works_name(form):
    rows = credited(form)
    assert set(shelves(suggested(rows), pages_of(rows))) == {work for work, _ in CREDITED}


@pytest.mark.parametrize("names", [("Sal de Mar", "Glass Bees", "Tales"), ("Tide (Arc One)", "Tide (Arc Two)")])
def test_words_of_a_name_are_not_taken_for_a_credit_or_for_the_site(names):
    rows = credited("{work} - Chapter {n} | Tales", [(name, "") for name in names])
    assert set(shelves(suggested(rows), pages_of(rows))) == set(names)
