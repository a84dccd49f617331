"""A Calibre library, with what readers and other tools have left in its books."""

import base64
import json
from pathlib import Path

import pytest

import serialist
from tests.support import other_programs as calibre
from tests.support.import_files import other_tools_epub
from tests.support.site import Serial
from tests.web.test_library_page import Described

DETAILS = """<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject>Comfort read</dc:subject><dc:subject>In-Progress</dc:subject>
<dc:subject>Last Update: 2020/01/02</dc:subject>
<meta name="calibre:series" content="Tides"/><meta name="calibre:series_index" content="2.0"/></metadata></package>"""
TRACEBACK = "Traceback (most recent call last):\n" + '  File "adapter.py", line 1, in get\n' * 40


def shelved(serial, tool="FanFicFare"):
    folder = Path("Calibre", serial.author, f"{serial.title} (1)")
    folder.mkdir(parents=True)
    (folder / "metadata.opf").write_text(DETAILS)
    (folder / "cover.jpg").write_bytes(b"\xff\xd8")
    return other_tools_epub(folder / "Book.epub", tool, serial)


def in_koreader(book, *lines):
    book.with_suffix(".sdr").mkdir()
    (book.with_suffix(".sdr") / "metadata.epub.lua").write_text("return {\n" + ",\n".join(lines) + "\n}")


def in_calibre(book, *entries):
    calibre.rewrite(
        book, {calibre.BOOKMARKS: b"encoding=json+base64:\n" + base64.encodebytes(json.dumps(entries).encode())}
    )


def test_a_folder_brings_its_books_with_their_places_tags_and_series(cli, site, home):
    serials = [Serial(site, 4, seed=seed, theme=Described()) for seed in range(5)]
    books = list(map(shelved, serials))
    in_koreader(books[0], '["last_xpointer"] = "/body/DocFragment[3]/body/p[4]/text().12"')
    in_koreader(
        books[1], '["last_xpointer"] = "/body/DocFragment[2]/body"', '["summary"] = { ["status"] = "complete" }'
    )
    in_calibre(
        books[2],
        {"type": "bookmark", "pos": "epubcfi(/10/2/4)"},
        {"type": "last-read", "pos": "epubcfi(/8/2/4/6[x]/1:5)"},
    )
    calibre.rewrite(books[3], {calibre.BOOKMARKS: b"calibre_current_page_bookmark*|!|?|*2*|!|?|*/2/4/8/1:0"})
    Path("Calibre/metadata.db").write_bytes(b"SQLite format 3\0")
    Path("Calibre/.caltrash").mkdir()
    other_tools_epub(Path("Calibre/.caltrash/gone.epub"), "FanFicFare", Serial(site, 2, seed=5))
    Path("Calibre/More").mkdir()
    Path("Calibre/More/novel.txt").write_text("It rained.\nhttps://ink.example/\nIt stopped.\nThe end.\n")
    Path("Calibre/Kindle only").mkdir()
    Path("Calibre/Kindle only/metadata.opf").write_text(DETAILS)
    Path("Calibre/More/broken.epub").write_bytes(b"PK\3\4")

    run = cli("import", "Calibre", "--json")
    assert (run.status, run.json["books"], run.json["imported"], run.json["places"]) == (3, 5, 20, 4)
    assert [Path(each["where"]).name for each in run.json["skipped"]] == ["Kindle only", "broken.epub"]
    with serialist.open_library(home) as library:
        found = [library.place(serial.title) for serial in serials]
        assert [(found[at].url, found[at].paragraph) for at in (0, 2, 3)] == [
            (serials[0].url(2), 3),
            (serials[2].url(3), 1),
            (serials[3].url(2), 2),
        ]
        assert {each.title: each.unread for each in library.list()} == dict(
            zip((s.title for s in serials), (2, 0, 1, 2, 4), strict=True)
        )
        library.set_place(serials[0].title, 4, 2)
        assert library.import_files("Calibre").imported == 0 and library.place(serials[0].title).url == serials[0].url(
            4
        )
    shown = cli("show", serials[0].title, "--json").json
    assert (shown["tags"], shown["series"], shown["status"]) == (["Comfort read"], "Tides", "ongoing")
    cli("update", serials[0].title)
    assert cli("show", serials[0].title, "--json").json["tags"] == ["Fantasy", "Slow & Steady", "Comfort read"]


@pytest.mark.parametrize("tool", ["FanFicFare", "lightnovel-crawler"])
def test_another_tools_failure_page_is_a_gap_that_the_next_update_fills(cli, site, tool):
    serial = Serial(site, 4)
    whole, url = serial[2].paragraphs, serial.url(2)
    failed = ["<b>Error</b>", "FanFicFare failed to download this chapter.", f'<a href="{url}">{url}</a>', TRACEBACK]
    serial[2].paragraphs = failed if tool == "FanFicFare" else ["<i>Failed to download chapter body</i>"]
    book = shelved(serial, tool)
    if tool == "FanFicFare":
        calibre.rewrite(
            book, {"OEBPS/file0002.xhtml": lambda text: text.replace(url, "chapter url removed due to failure", 1)}
        )
    serial[2].paragraphs = whole

    def states():
        return [(each["title"], each["state"]) for each in cli("show", serial.title, "--json").json["chapters"]]

    assert cli("import", book).status == 3
    assert states() == list(zip(serial.titles(), ["stored", "missing", "stored", "stored"], strict=True))
    assert cli("update").status == 0 and [each for each in serial.urls() if site.requests(each)] == [url]
    assert states() == [(title, "stored") for title in serial.titles()]


def test_front_matter_is_told_from_chapters_that_are_named_like_it(cli, site):
    serial = Serial(site, 3)
    book = shelved(serial, "WebToEpub")
    names = {"0001_Chapter": "0001_Intro", "0002_Chapter": "0002_Cover", "0000_Information": "frontmatter"}
    files = calibre.entries(book)
    for old, new in names.items():
        renamed = dict.fromkeys(
            ("OEBPS/content.opf", "OEBPS/toc.ncx"), lambda text, old=old, new=new: text.replace(old, new)
        )
        calibre.rewrite(book, renamed | {f"OEBPS/{old}.xhtml": None, f"OEBPS/{new}.xhtml": files[f"OEBPS/{old}.xhtml"]})
    assert cli("import", book, "--json").json["found"] == 3


def test_our_own_book_imports_as_its_chapters(cli, site):
    serial = Serial(site, 5)
    cli("get", serial.url(1), "-o", "own.epub")
    cli("remove", serial.title, "--forever", "--yes")
    assert cli("import", "own.epub", "--json").json["imported"] == 5
    assert [each["title"] for each in cli("show", serial.title, "--json").json["chapters"]] == serial.titles()


def test_mark_read_says_that_the_reader_is_caught_up(cli, site, home):
    first, second = (Serial(site, 4, seed=seed) for seed in (0, 1))
    with serialist.open_library(home) as library:
        library.get(first.url(1))
        assert library.follow(second.url(1)) in [each.work for each in library.list()]
        assert [hit.url for hit in library.search(first[3].markers[0])] == [first.url(3)]
    for arguments, unread in (((first.title, "--to", "3"), [0, 1]), (("--all",), [0, 0])):
        assert cli("mark-read", *arguments).status == 0
        assert sorted(each["unread"] for each in cli("list", "--json").json) == unread
    assert [cli("mark-read", *each).status for each in ((), ("--all", first.title), (first.title, "--to", "9"))] == [
        2
    ] * 3
