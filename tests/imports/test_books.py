"""Moving in from other downloaders."""

import re
import zipfile

import pytest

from serialist.pages.parse import cost
from tests.support.import_files import other_tools_epub
from tests.support.site import Epub, Serial, markers_in, picture

TOOLS = ["FanFicFare", "WebToEpub", "lightnovel-crawler"]


def exported(cli, serial):
    assert cli("export", serial.title, "-o", "out.epub").status == 0
    return Epub("out.epub")


@pytest.mark.parametrize("tool", TOOLS)
def test_old_chapters_come_along_and_only_new_ones_are_fetched(cli, site, tmp_path, tool):
    serial = Serial(site, 6)
    book = other_tools_epub(tmp_path / "old.zip", tool, serial)
    titles, markers, held = serial.titles(), serial.markers(), serial.urls()
    assert [cli("import", book, "--json").json["imported"] for _ in range(2)] == [6, 0]
    assert site.log == []
    assert [chapter["title"] for chapter in cli("show", serial.title, "--json").json["chapters"]] == titles
    assert cli("show", serial.title, "--json").json["series"] == ("Salt" if tool == "FanFicFare" else None)
    moved_in = exported(cli, serial)
    assert (moved_in.metadata("title"), moved_in.metadata("creator")) == (serial.title, serial.author)
    assert picture(417) in [data for _, data in moved_in.images()]
    assert "#1" not in moved_in.text

    serial.remove(1, 2)
    added = serial.add(2)
    [result] = cli("update", "--json").json["works"]
    assert (result["new"], result["chapters"], result["missing"]) == (2, 8, [])
    assert [url for url in held if site.requests(url)] == []
    assert not [request for request in site.log if request.query]
    assert cli("reextract", serial.title).status == 0
    assert markers_in(exported(cli, serial).text) == markers + [marker for new in added for marker in new.markers]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_book_that_is_up_to_date_costs_no_chapter_and_is_followed_from_then_on(cli, site, tmp_path, tool):
    serial = Serial(site, 6)
    cli("import", other_tools_epub(tmp_path / "old.epub", tool, serial))
    [result] = cli("update", "--json").json["works"]
    assert (result["new"], result["chapters"], result["missing"], result["doubts"]) == (0, 6, [], [])
    assert [request.target for request in site.log] == ["/robots.txt", f"/{serial.slug}/"]
    serial.add(2)
    assert cli("update", "--json").json["works"][0]["new"] == 2
    assert markers_in(exported(cli, serial).text) == serial.markers()


def test_a_front_page_that_lists_only_an_imported_books_chapters_hides_no_new_one(cli, site, tmp_path):
    serial = Serial(site, 6)
    cli("import", other_tools_epub(tmp_path / "old.epub", "FanFicFare", serial))
    opening = serial.theme.contents_page(serial)
    serial.add(3)
    everything = site.put(f"/{serial.slug}/all-chapters", serial.theme.contents_page(serial))
    site.put(serial.contents_url, re.sub("</[ou]l>", rf'\g<0><a href="{everything}">All chapters</a>', opening))
    cli("update")
    assert markers_in(exported(cli, serial).text) == serial.markers()


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("keeps", ["title", "chapters"])
def test_another_story_at_an_imported_books_addresses_is_refused(cli, site, tmp_path, tool, keeps):
    serial = Serial(site, 4)
    cli("import", other_tools_epub(tmp_path / "old.epub", tool, serial))
    ours, title = serial.markers(), serial.title
    serial.add(2)
    for chapter in serial.chapters:
        chapter.paragraphs = serial.write()
        chapter.title += "" if keeps == "chapters" else " at Sea"
    serial.title = title if keeps == "title" else "Glass Bees"
    serial.publish()
    assert "another story" in cli("update").err
    serial.title = title
    assert markers_in(exported(cli, serial).text) == ours


def test_an_imported_book_with_only_numbers_for_titles_notices_that_its_addresses_have_shifted(cli, site, tmp_path):
    serial = Serial(site, 5)
    for chapter in serial.chapters:
        chapter.title = f"Chapter {chapter.number}"
    cli("import", other_tools_epub(tmp_path / "old.epub", "FanFicFare", serial))
    texts = [chapter.paragraphs for chapter in serial.chapters]
    texts.insert(2, serial.write())
    serial.add(1)
    for chapter, text in zip(serial.chapters, texts, strict=True):
        chapter.title, chapter.paragraphs = f"Chapter {chapter.number}", text
    serial.publish()
    cli("update")
    assert markers_in(exported(cli, serial).text) == serial.markers()


@pytest.mark.parametrize("tool", TOOLS)
def test_a_book_fills_in_what_the_site_had_already_dropped(cli, site, tmp_path, tool):
    serial = Serial(site, 6)
    book = other_tools_epub(tmp_path / "old.epub", tool, serial)
    dropped = serial[1].markers + serial[2].markers
    serial.remove(1, 2)
    serial.edit(4)
    cli("get", serial.url(4))
    assert cli("import", book, "--json").json["imported"] == 2
    assert len(cli("list", "--json").json) == 1
    assert markers_in(exported(cli, serial).text) == dropped + serial.markers()


def test_books_of_one_work_join_in_order(any_context, cli, site, tmp_path):
    serial = Serial(site, 6)
    whole, markers = serial.chapters, serial.markers()
    for name, part in {"second": whole[3:], "first": whole[:3]}.items():
        serial.chapters = part
        assert cli("import", other_tools_epub(tmp_path / name, "WebToEpub", serial)).status == 0
    assert markers_in(exported(cli, serial).text) == markers


def test_scripts_stay_out_and_placeholders_are_named(cli, site, tmp_path):
    serial = Serial(site, 3)
    serial[1].paragraphs.append('<script>alert(1)</script><b onclick="alert(2)">Bold</b>')
    serial[2].paragraphs = ["<em>No content available</em>"]
    run = cli("import", other_tools_epub(tmp_path / "old.epub", "FanFicFare", serial), "--json")
    assert (run.status, run.json["imported"]) == (3, 2)
    assert serial[2].title in run.json["skipped"][0]["reason"]
    assert cli("export", serial.title, "-o", "out.epub").status == 3
    assert not [name for name, data in Epub("out.epub").files.items() if b"alert" in data]


def test_a_zip_bomb_is_refused_unopened(cli, site, tmp_path):
    book = other_tools_epub(tmp_path / "bomb.epub", "FanFicFare", Serial(site, 2))
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("OEBPS/big.xhtml", bytes(20 << 20))
    run = cli("import", book)
    assert (run.status, "zip bomb" in run.err) == (2, True)
    assert cli("list", "--json").json == []


def test_a_chapter_is_read_under_the_caps_of_a_page(cli, site, tmp_path, monkeypatch):
    serial = Serial(site, 2)
    serial[2].paragraphs = serial.write(4000)
    book = other_tools_epub(tmp_path / "old.epub", "FanFicFare", serial)
    with monkeypatch.context() as patched:
        patched.setattr(cost, "_seconds_for", lambda _: 0.001)
        run = cli("import", book)
    assert (run.status, serial[2].title in run.err, "more time to read" in run.err) == (2, True, True)
    assert cli("import", book, "--json").json["imported"] == 2
    assert markers_in(exported(cli, serial).text) == serial.markers()


def test_a_book_damaged_near_its_end_imports_nothing(cli, site, tmp_path):
    book = other_tools_epub(tmp_path / "old.epub", "FanFicFare", Serial(site, 4))
    with zipfile.ZipFile(book) as archive:
        at = archive.infolist()[-1].header_offset + 200
    data = book.read_bytes()
    book.write_bytes(data[:at] + bytes(50) + data[at + 50 :])
    run = cli("import", book)
    assert (run.status, "damaged" in run.err) == (2, True)
    assert cli("list", "--json").json == []
