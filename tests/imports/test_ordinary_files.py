"""Files as people type them and programs save them, which were once misread or refused."""

from datetime import datetime
from pathlib import Path

import pytest

from serialist.fetch.cookie_files import parse_cookies
from serialist.library.settings import load_settings
from serialist.model.errors import InputError
from tests.support.import_files import read

ONE, TWO = "https://ink.example/salt/1", "https://ink.example/salt/2"
FEED = '<outline text="{0}" htmlUrl="https://blog.example/" xmlUrl="https://blog.example/{0}"/>'


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE},\r\n{TWO},\r\n",
        f'"{ONE}",\n"{TWO}"\n',
        f"'{ONE}',\n'{TWO}',\n",
        f"{ONE};\n{TWO};",
        f"{ONE} {TWO}",
        f"{ONE},{TWO}",
        f"{ONE}, {TWO}",
        f"{ONE}\t{TWO}\n",
        f'"{ONE}","{TWO}"',
        f'=HYPERLINK("{ONE}")\n=HYPERLINK("{TWO}")',
    ],
)
def test_the_marks_of_a_list_are_no_part_of_its_addresses(tmp_path, text):
    records, skipped = read(tmp_path, text)
    assert ([(each.url, each.title) for each in records], skipped) == ([(ONE, ""), (TWO, "")], {})


@pytest.mark.parametrize(
    "text",
    [
        f"- [ ] [Chapter 1]({ONE})",
        f"* [x] {ONE} Chapter 1",
        f"{ONE}, Chapter 1",
        f'Link,Note\n"=HYPERLINK(""{ONE}"",""Chapter 1"")",\n',
        f'Link;Note\r\n=HYPERLINK("{ONE}"; "Chapter 1");\r\n',
    ],
)
def test_a_title_is_read_from_beside_its_address(tmp_path, text):
    assert [(each.url, each.title) for each in read(tmp_path, text)[0]] == [(ONE, "Chapter 1")]


def test_a_bookmarks_address_is_read_as_written(tmp_path):
    links = '<DT><A HREF="https://t.example/v.php?sid=1&section=3&copy=1">A</A><DT><A HREF="https://t.example/?a=1&amp;b=2">B</A>'
    expected = ["https://t.example/v.php?sid=1&section=3&copy=1", "https://t.example/?a=1&b=2"]
    assert [each.url for each in read(tmp_path, f"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>{links}</DL>")[0]] == expected


def test_each_category_feed_of_a_blog_is_a_work(tmp_path):
    feeds = ("category/salt/feed/", "category/bees/feed/", "?cat=7&amp;feed=rss2", "category/salt/feed/atom/")
    records, _ = read(tmp_path, f"<opml><body>{''.join(map(FEED.format, feeds))}</body></opml>")
    assert {each.url.removeprefix("https://blog.example/") for each in records} == {
        "category/salt/",
        "category/bees/",
        "?cat=7",
    }
    records, _ = read(tmp_path, f"<opml><body>{FEED.format('feed/')}{FEED.format('comments/feed/')}</body></opml>")
    assert {each.url for each in records} == {"https://blog.example/"}


@pytest.mark.parametrize(
    ("cell", "stars"), [("4.5", 5), ('"3,2"', 3), ("n/a", None), ("★★★★", 4), ("★★☆☆☆", 2), ("⭐️⭐️⭐️", 3), ("8/10", 4)]
)
def test_ratings_as_people_write_them(tmp_path, cell, stars):
    [record], skipped = read(tmp_path, f"URL,My Rating\n{ONE},{cell}\n")
    assert (record.rating, skipped) == (stars, {})


@pytest.mark.parametrize(
    "day", ["25 März 2024", "25. März 2024", "25 mars 2024", "25 de marzo de 2024", "25 марта 2024"]
)
def test_a_month_may_be_named_in_another_language(tmp_path, day):
    [record], skipped = read(tmp_path, f"URL;Date Read;My Notes\n{ONE};{day};Good\n")
    assert (record.time, record.note, skipped) == (datetime(2024, 3, 25).timestamp(), "Good", {})


def test_an_unreadable_cell_costs_only_itself_and_an_ignored_column_is_named(cli):
    Path("read.csv").write_text(f"URL,Title,Date Read,My Rating,Mood\n{ONE},Chapter 1,last spring,great,calm\n")
    run = cli("import", "read.csv", "--json")
    assert (run.status, run.json["imported"], run.json["ignored"]) == (3, 1, ["Mood"])
    assert all(words in run.err for words in ("'last spring'", "'great'", "rest of the row is kept", "not read: Mood"))


def test_a_windows_shortcut_is_a_page_that_is_named_by_its_file(cli):
    text = f"[{{000214A0-0000}}]\r\nProp3=19,11\r\n[InternetShortcut]\r\nIDList=\r\nURL={ONE}?a=%20\r\n"
    Path("Chapter 1 - Salt.url").write_bytes(text.encode())
    assert cli("import", "Chapter 1 - Salt.url").status == 0
    assert [(each["url"], each["title"]) for each in cli("captures", "--json").json] == [
        (f"{ONE}?a=%20", "Chapter 1 - Salt")
    ]


def test_a_list_of_works_offers_to_follow_them_and_one_of_chapters_does_not(cli):
    Path("works.txt").write_text("https://ink.example/salt-road/\nhttps://ink.example/s/77\n")
    Path("read.txt").write_text("https://ink.example/a/chapter-1\nhttps://ink.example/a/chapter-2\n")
    assert ["--follow" in cli("import", name).err for name in ("works.txt", "read.txt")] == [True, False]
    assert cli("list", "--json").json == []
    cli("import", "works.txt", "--follow")
    assert [each["following"] for each in cli("list", "--json").json] == [True, True]


def test_one_odd_cookie_costs_only_itself():
    lines = [
        "ink.example\tFALSE\t/\tFALSE\t0\tid\t7",
        "ads.example\tFALSE\t/\tFALSE\t0\tx\ta;\x01b",
        "b.example\tFALSE\t/\tFALSE\t0\tk\tv",
        "odd",
    ]
    assert [each.name for each in parse_cookies("\n".join(lines).encode())] == ["id", "k"]


@pytest.mark.parametrize("folder", [r"D:\books\new", r"C:\Users\me\Books"])
def test_backslashes_in_double_quotes_are_named_as_the_cause(tmp_path, folder):
    (tmp_path / "config.toml").write_text(f'books_folder = "{folder}"')
    with pytest.raises(InputError, match=r"backslash.*single quotes"):
        load_settings(tmp_path, {})


def test_a_path_may_begin_with_a_variable(tmp_path):
    for start in ("$HOME", "${HOME}", "~"):
        (tmp_path / "config.toml").write_text(f'books_folder = "{start}/A$AP"')
        assert load_settings(tmp_path, {}).books_folder == Path.home() / "A$AP"
    with pytest.raises(InputError, match="%NO_SUCH%, which is not set"):
        load_settings(tmp_path, {"books_folder": "%NO_SUCH%/Books"})
