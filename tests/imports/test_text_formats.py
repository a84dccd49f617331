"""However a file was saved, it gives the rows of the clean one, or says which it couldn't read."""

import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.imports.formats import read_text
from serialist.imports.records import Subscription, UnreadableFileError
from serialist.model.captures import NewCapture
from tests.support.import_files import read

ONE, TWO = "https://ink.example/salt/1", "https://ink.example/salt/2?a=1,2"
EVENING = datetime(2024, 3, 25, 18, 30).timestamp()
EVENING_UTC = datetime(2024, 3, 25, 18, 30, tzinfo=UTC).timestamp()
ROWS = [NewCapture(ONE, "Chapitre 1 – L’été, à Noël", EVENING), NewCapture(TWO, 'The "Ash"; Part 2', None)]
CLEAN = f'url,title,time\n{ONE},"Chapitre 1 – L’été, à Noël",2024-03-25 18:30\n"{TWO}","The ""Ash""; Part 2",\n'
SEMICOLONS = f'url;title;time\n{ONE};Chapitre 1 – L’été, à Noël;25.03.2024 18:30\n{TWO};"The ""Ash""; Part 2";\n'
TABS = f'Title\tURL\tTime\nChapitre 1 – L’été, à Noël\t{ONE}\t3/25/24 6:30 PM\nThe "Ash"; Part 2\t{TWO}\n'
OBJECTS = [{"url": ONE, "title": ROWS[0].title, "time": EVENING}, {"url": TWO, "title": ROWS[1].title, "time": None}]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in OBJECTS)

SPELLINGS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "separator_line": f"sep=;\n{SEMICOLONS}",
    "tabs": TABS,
    "utf16": TABS.encode("utf-16"),
    "windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "old_mac": CLEAN.replace("\n", "\r"),
    "byte_order_mark": CLEAN.encode("utf-8-sig"),
    "title_above": f"My reading, 2024\n\n{CLEAN}",
    "other_names": CLEAN.replace("url,title,time", " LINK , Page Title ,Visited_At"),
    "empty_rows": CLEAN.replace("\n", "\n,,\n\n"),
    "repeated_header": CLEAN.replace("18:30\n", "18:30\n\ufeffurl,title,time\n"),
    "no_header": CLEAN.partition("\n")[2],
    "padded": CLEAN.replace('",2024', '" , 2024'),
    "pasted": f"```csv\n{CLEAN}```\n".replace("Chapitre 1", "Chapitre\u00a01"),
    "german": SEMICOLONS.replace("url;title;time", "Adresse;Titel;Datum"),
    "json_lines": JSON_LINES,
    "json_utf16": JSON_LINES.replace('"url"', '"URL"').replace("\n", "\r\n\r\n").encode("utf-16"),
    "json_array": json.dumps(OBJECTS, indent=2),
    "json_indented": "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
    "json_folders": json.dumps({"roots": {"bar": {"name": "Bar", "children": OBJECTS}, "other": {"children": []}}}),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_each_spelling_gives_the_clean_rows(tmp_path, content):
    assert read(tmp_path, content) == (ROWS, {})


@pytest.mark.parametrize(
    ("title", "encoding"), [("Глава 1. Соляная дорога", "cp1251"), ("第1話 塩の道", "cp932"), ("第一章 盐路行", "gbk")]
)
def test_windows_code_pages(tmp_path, title, encoding):
    assert read(tmp_path, f"url,title\r\n{ONE},{title}\r\n".encode(encoding))[0] == [NewCapture(ONE, title)]


def test_a_named_encoding_is_obeyed(tmp_path):
    assert read(tmp_path, CLEAN.encode("utf-16-le"), encoding="utf-16-le") == (ROWS, {})


def times(tmp_path, *spellings, **options):
    rows, skipped = read(tmp_path, "url\ttime\n" + "".join(f"{ONE}\t{text}\n" for text in spellings), **options)
    return [row.time for row in rows], skipped


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        *((text, EVENING) for text in ("2024/3/25 18:30", "25/03/2024 18:30:00", "March 25th, 2024 at 6:30 pm")),
        *((text, EVENING) for text in ("25-Mar-24 18:30", "2024年3月25日 18:30", "45376,7708333", "202403251830")),
        *((text, EVENING_UTC) for text in ("2024-03-25T20:30+02:00", "Mon, 25 Mar 2024 14:30:00 EDT", "1711391400")),
        *((text, EVENING_UTC) for text in ("1711391400000", "1711391400000000", "13355865000000000")),
        ("Mon Mar 25 2024 19:30:00 GMT+0100 (Central European Standard Time)", EVENING_UTC),
        ("N/A", None),
    ],
)
def test_usual_dates(tmp_path, spelling, expected):
    assert times(tmp_path, spelling) == ([expected], {})


@pytest.mark.parametrize("spelling", ["yesterday", "March 2024", "18:30", "31/02/2024", "7", "1.71139E+12"])
def test_a_date_is_never_made_up(tmp_path, spelling):
    rows, skipped = times(tmp_path, spelling)
    assert rows == [None]
    assert spelling in skipped["line 2"]


def test_an_ambiguous_date_is_named_unless_the_file_or_the_reader_settles_it(tmp_path):
    february, january = datetime(2024, 2, 1).timestamp(), datetime(2024, 1, 2).timestamp()
    rows, skipped = times(tmp_path, "01/02/2024", "2024-02-01")
    assert rows == [february]
    assert "'01/02/2024' is ambiguous" in skipped["line 2"]
    assert times(tmp_path, "01/02/2024", "25/02/2024")[0][0] == february
    assert times(tmp_path, "01/02/2024", "02/25/2024")[0][0] == january
    assert times(tmp_path, "01/02/2024", order="mdy")[0] == [january]
    assert "ambiguous" in times(tmp_path, "01/02/2024", "25/02/2024", "02/25/2024")[1]["line 2"]


def test_a_bad_row_costs_only_itself(tmp_path):
    lines = [
        "url,title,note",
        f'{ONE},"Never closed,',
        "not a link,Title,",
        f"{ONE},Unquoted, with, commas",
        ",No address,",
        f'{ONE},"Good, whole","Two\nlines"',
        "javascript:alert(1),Script,",
    ]
    rows, skipped = read(tmp_path, "\n".join(lines))
    assert rows == [NewCapture(ONE, "Good, whole", note="Two\nlines")]
    assert list(skipped) == ["line 2", "line 3", "line 4", "line 5", "line 8"]


def test_two_stray_quotes_do_not_swallow_the_rows_between(tmp_path):
    rows, skipped = read(tmp_path, f'url,title\n{ONE},"Open\n{ONE},Between\n{ONE},Six feet 2"\n')
    assert "Between" in [row.title for row in rows]
    assert "line 2" in skipped


def test_a_bad_json_line_costs_only_itself(tmp_path):
    bad = ['{"url": "https://ink.exa', "", '{"title": "x"}', '{"url": ["a"]}', "[" * 5000]
    rows, skipped = read(tmp_path, "\n".join([*bad, f'{{"url": "{ONE}", "title": 1.10, "rating": 4}}']))
    assert rows == [NewCapture(ONE, "1.10", rating=4)]
    assert list(skipped) == ["line 1", "line 3", "line 4", "line 5"]


def test_onetab_and_plain_lists(tmp_path):
    onetab = f"{ONE} | Ch. 1 | Salt Road, Book 1\n\n{TWO} | \n"
    assert read(tmp_path, onetab) == ([NewCapture(ONE, "Ch. 1 | Salt Road, Book 1"), NewCapture(TWO)], {})
    rows, skipped = read(tmp_path, f"# to read\n {ONE} \n{TWO}\nink.example/salt/1\n- [Ash]({ONE})\nbuy milk\n")
    assert rows == [NewCapture(ONE), NewCapture(TWO), NewCapture(ONE), NewCapture(ONE, "Ash")]
    assert list(skipped) == ["line 6"]


def test_bookmarks(tmp_path):
    rows, skipped = read(
        tmp_path,
        f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
        <TITLE>Bookmarks</TITLE><DL><p><DT><H3 ADD_DATE="1">Serials</H3><DD>A folder's description<DL><p>
        <DT><A HREF="{ONE}" ADD_DATE="1711391400">Salt &amp; Ash</A>
        <DD>Stopped here
        <DT><A HREF="place:sort=8">Most visited</A>
        </DL><p><DT><A HREF="{TWO}">Two</A></DL>""",
    )
    assert rows == [NewCapture(ONE, "Salt & Ash", EVENING_UTC, "Stopped here"), NewCapture(TWO, "Two")]
    assert list(skipped) == ["line 5"]


def test_opml(tmp_path):
    rows, skipped = read(
        tmp_path,
        f"""<?xml version="1.0" encoding="UTF-16"?><opml version="2.0"><body><outline text="Serials">
        <outline type="rss" text="Salt & Ash" xmlUrl="https://ink.example/?feed=rss&cat=2" htmlUrl="{ONE}"/>
        <outline title="Bare" xmlurl="feed://bare.example/rss"/>
        <outline type="rss" text="Lost"/>
        </outline><outline type="link" text="Two" url="{TWO}"/></body></opml>""".encode("utf-16"),
    )
    assert rows == [
        Subscription(ONE, "Salt & Ash", "https://ink.example/?feed=rss&cat=2"),
        Subscription("http://bare.example/rss", "Bare", "http://bare.example/rss"),
        NewCapture(TWO, "Two"),
    ]
    assert list(skipped) == ["line 4"]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear diary,\nnothing happened.", "no URLs"),
        (b"%PDF-1.7 https://ink.example/", "not browser history"),
        ("<html><a href='https://ink.example/'>A saved page</a>", "neither"),
        (json.dumps(OBJECTS, indent=1)[:-20], "JSON is broken at line"),
        ("<opml><body><outline", "XML is broken"),
        (f'<!DOCTYPE opml [<!ENTITY e0 "ha">{LAUGHS}]><opml><outline text="&e10;"/></opml>', "entities"),
        ("<opml>" + "<outline>" * 5000, "levels"),
        (b"SQLite format 3\0" + b"\7" * 5000, "damaged"),
        (b"PK\3\4 cut short", "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(tmp_path, content)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.text(" ,;|\"\\'<{#aé字1", max_size=12).map(lambda text: " ".join(text.split())), min_size=1, max_size=5
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations(["url", "title", "extra"]),
)
def test_whatever_a_csv_writer_writes_is_read_back(titles, delimiter, quoting, columns):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows({"url": TWO, "title": title, "extra": title[::-1]} for title in titles)
    assert list(read_text(text.getvalue()).records()) == [replace(ROWS[1], title=title) for title in titles]
