"""Repairs in the terminal, in books, and through all that a site does afterwards."""

import zipfile
from pathlib import Path

import pytest

import serialist
from serialist.library.reading import places
from serialist.library.works import repairs
from serialist.model.intent import SiteRecord
from serialist.store import intent
from serialist.store.archive import saving
from tests.library.works.views import listing, numbers_in
from tests.support.site import Epub, Serial, Theme, picture
from tests.support.stocked_library import Stock, numbered

REPAIRED = [6, 1, -2, "Mine", 3, 4]


@pytest.fixture
def do(cli):
    def run(*arguments, status=0):
        done = cli(*arguments, "--json")
        assert done.status == status, done.err
        return done.json

    return run


def get(do, serial, status=0):
    return do("get", serial.url(1), "-o", "kept.epub", status=status)["works"][0]["work"]


def repair(do, work):
    do("chapter", "hide", work, 2)
    do("chapter", "rename", work, 5, "Mine")
    do("chapter", "move", work, 5, "--after", 2)
    do("chapter", "move", work, 6, "--after", 0)


def test_repairs_reach_every_book_and_can_be_undone(do, any_context, serial, tmp_path):
    work = get(do, serial)
    before = do("show", work)
    repair(do, work)
    assert listing(do("show", work), serial) == REPAIRED
    assert [(each["chapters"], each["unread"]) for each in do("list")] == [(5, 5)]
    assert numbers_in("kept.epub", serial) == [6, 1, 5, 3, 4]
    assert [link.text for link in Epub("kept.epub").navigation.iter("{http://www.w3.org/1999/xhtml}a")][2] == "Mine"
    for kind in ("epub", "html", "md", "txt"):
        do("export", work, "-o", book := tmp_path / f"book.{kind}")
        assert numbers_in(book, serial) == [6, 1, 5, 3, 4]
        text = Epub(book).text if kind == "epub" else book.read_text()
        assert "Mine" in text and serial[5].title not in text and serial[2].title not in text
    do("export", work, "--chapters", "2-4", "-o", "part.txt")
    assert numbers_in("part.txt", serial) == [1, 5]
    with any_context.read() as tx:
        assert [entry.title for entry in saving.entries(tx, 1)] == serial.titles()

    do("chapter", "unhide", work, 3)
    do("chapter", "rename", work, "Mine", "--reset")
    do("chapter", "move", work, 1, 4, "--reset")
    assert (do("show", work), numbers_in("kept.epub", serial)) == (before, [1, 2, 3, 4, 5, 6])
    with any_context.read() as tx:
        assert intent.find(tx, SiteRecord) == []


def test_a_comic_is_repaired_too(do, context):
    stock = Stock(context)
    stock.add(*(stock.image(f"{width}.png", picture(width)) for width in (100, 200, 300)))
    do("chapter", "hide", stock.id, 2)
    do("chapter", "move", stock.id, 1, "--after", 3)
    do("export", stock.id, "-o", "comic.cbz")
    with zipfile.ZipFile("comic.cbz") as comic:
        assert [comic.read(name) for name in comic.namelist()[:-1]] == [picture(300), picture(100)]


def test_repairs_outlast_what_the_site_does(do, serial):
    work = get(do, serial)
    repair(do, work)
    serial.add()
    serial.insert(3)
    expected = [6, 1, -2, "Mine", 3, 3.5, 4, 7]

    def assert_stands(*command):
        result = do(*command)
        assert listing(do("show", work), serial) == expected, command
        assert numbers_in("kept.epub", serial) == [6, 1, 5, 3, 3.5, 4, 7], command
        return result

    assert assert_stands("update")["works"][0]["chapters"] == 7
    for number in (2, 5, 6):
        serial[number].slug += "-revised"
    serial.publish()
    assert_stands("update")
    serial[5].title = "Chapter 5: Retitled"
    for number in (2, 5, 6):
        serial.edit(number)
    assert_stands("update", "--recheck")
    assert_stands("reextract")
    serial.move("elsewhere.localhost")
    assert_stands("update")
    serial.move("third.localhost", status=None)
    do("move", work, serial.contents_url)
    assert_stands("update")
    assert_stands("check")
    backup = do("backup")["file"]
    do("chapter", "unhide", work, 3)
    do("restore", backup, "--yes")
    assert listing(do("show", work), serial) == expected


class Counted(Theme):
    def chapter_path(self, serial, chapter):
        return f"/{serial.slug}/{serial.chapters.index(chapter) + 1}"


def test_repairs_stay_with_their_text_where_addresses_count_positions(do, site):
    serial = Serial(site, 6, theme=Counted())
    work = get(do, serial)
    repair(do, work)
    serial.insert(1)
    do("update", "--recheck")
    assert listing(do("show", work), serial) == [6, 1, 1.5, -2, "Mine", 3, 4]


def test_a_hidden_gap_is_not_missing_and_its_late_text_is_named(do, cli, site, serial):
    site.remove(serial.url(3))
    work = get(do, serial, status=3)
    assert len(do("status", "--problems")["works"]) == 1
    do("chapter", "hide", work, 3)
    for command in (("update",), ("update", "--recheck"), ("get", serial.url(3), "-o", "kept.epub")):
        assert do(*command)["works"][0]["missing"] == []
    assert do("export", work)["missing"] == do("status", "--problems")["works"] == []
    assert serial[3].title not in Epub("kept.epub").text
    with serialist.open_library() as library:
        assert library.update()[0].missing == ()

    serial.publish()
    assert "has got its text since you hid it" in cli("update").err
    assert numbers_in("kept.epub", serial) == [1, 2, 4, 5, 6]
    do("chapter", "hide", work, 3)
    serial.add()
    assert "had no text" not in cli("update").err


def test_a_move_outlasts_the_gap_that_it_was_put_after(do, site, serial):
    site.remove(serial.url(3))
    work = get(do, serial, status=3)
    do("chapter", "move", work, 6, "--after", 3)
    serial.remove(3)
    do("doubts", "dismiss", work)
    with serialist.open_library() as library:
        library.update()
    assert [number for number in listing(do("show", work), serial) if number != 3] == [1, 2, 6, 4, 5]


def test_an_image_that_only_hidden_chapters_lack_is_not_missing(do, serial):
    for number, name in ((2, "own"), (2, "shared"), (4, "shared")):
        serial[number].paragraphs.insert(2, f'<img src="/{name}.png" alt="A map" width="600" height="400">')
    serial.publish()
    work = get(do, serial, status=3)
    do("chapter", "hide", work, 2)
    [result] = do("update", "--recheck", status=3)["works"]
    assert [gap["url"].rpartition("/")[2] for gap in result["missing"]] == ["shared.png"]


def test_a_doubt_goes_when_every_chapter_that_has_it_is_hidden(do, cli, site):
    serial = Serial(site, 12)
    serial[5].paragraphs = serial[4].paragraphs
    for number in (7, 9):
        serial[number].paragraphs = serial.write(1)
    serial.publish()
    work = get(do, serial, status=3)

    def codes():
        [result] = cli("update", "--json").json["works"]
        assert result["doubts"] == do("show", work)["doubts"] == do("status")["works"][0]["doubts"]
        assert len(result["warnings"]) == len(result["doubts"]) == len(do("doubts"))
        return {doubt["code"] for doubt in result["doubts"]}

    assert codes() == {"same_text", "short_text"}
    do("chapter", "hide", work, 4, 7)
    assert codes() == {"short_text"}
    do("chapter", "hide", work, 9)
    assert (codes(), cli("update").status) == (set(), 0)
    do("chapter", "unhide", work, "1-12")
    assert codes() == {"same_text", "short_text"}


def test_the_place_notes_and_search_follow_the_repairs(do, any_context):
    stock = Stock(any_context, numbered(1, 6))
    places.move(any_context, stock.url(2), 3)
    places.add_note(any_context, stock.url(2), "A remark")
    assert len(do("search", "text")) == 6
    repair(do, stock.id)
    assert (do("show", stock.id)["position"], do("list")[0]["unread"]) == (stock.url(2), 3)
    titles = ["Chapter 6", "Chapter 1", "Mine", "Chapter 3", "Chapter 4"]
    assert [hit["title"] for hit in do("search", "text")] == titles
    assert [hit["title"] for hit in do("search", "mine text")] == ["Mine"]
    assert do("search", '"chapter 5"') == []
    assert [hit["title"] for hit in do("search", "remark")] == ["Chapter 2"]
    assert "A remark" in Path(do("export", stock.id, "--notes")["files"][0]).read_text()
    do("export", stock.id, "--unread", "-o", "rest.epub")
    assert [word for word in Epub("rest.epub").text.split() if word[0].isdigit() and "." in word] == ["5.", "3.", "4."]


def test_ranges_move_in_the_order_given_and_a_move_back_leaves_nothing(do, context):
    work = Stock(context, numbered(1, 6)).id

    def after(*arguments):
        do("chapter", "move", work, *arguments)
        return "".join(each["title"][-1] + "*" * each["moved"] for each in do("show", work)["chapters"])

    assert after("4-5", "--after", 1) == "14*5*236"
    assert after(2, "--reset") == "15*2346"
    assert after(2, "--after", 5) == "123456"
    assert after("6-1", "--after", 0) == "6*5*4*3*2*1*"
    assert after("1,2,3-", "--reset") == "123456"
    assert do("chapter", "move", work, 3, "--after", 2)["changed"] is False


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("hide", 0), "no chapter 0"),
        (("hide", 1, 41), "no chapter 41"),
        (("hide", "2-99999999999"), "no chapter 99999999999"),
        (("hide", "9" * 5000), "No chapter matches"),
        (("hide", ""), "empty"),
        (("hide", "1-3"), "hide all"),
        (("unhide", "Chapter"), "3 chapters match"),
        (("rename", "1-2", "Both"), "one at a time"),
        (("rename", 1, "x" * 501), "at most 500"),
        (("rename", 1), "either a TITLE"),
        (("move", 1), "either --after"),
        (("move", 2, "--after", 2), "after itself"),
        (("move", 2, "--after", -1), "no chapter -1"),
        (("move", 3, "--after", "1-2"), "several chapters"),
    ],
)
def test_a_wrong_call_names_its_cause_and_changes_nothing(cli, do, context, arguments, cause):
    work = Stock(context, numbered(1, 3)).id
    do("chapter", "rename", work, 3, "Chapter 41 of 50")
    before = do("show", work)
    done = cli("chapter", arguments[0], work, *arguments[1:])
    assert (done.status, done.err.count("\n"), do("show", work)) == (2, 1, before)
    assert cause in done.err


def test_a_title_stays_text(cli, do, serial):
    work = get(do, serial)
    done = cli("chapter", "rename", work, 1, '<b>A & "B"</b>\n\x1b[31m\0\udc80 %s')
    assert done.status == 0 and "\x1b" not in done.out + cli("show", work).out
    assert '<b>A & "B"</b> ' in Epub("kept.epub").text


def test_a_book_that_cannot_be_rewritten_is_named_and_the_repair_stays(cli, do, context, tmp_path):
    work = Stock(context, numbered(1, 3)).id
    (tmp_path / "file").write_text("In the way")
    done = cli("chapter", "hide", work, 1, "--books-folder", tmp_path / "file/books")
    assert (done.status, "was not rewritten" in done.err, do("list")[0]["chapters"]) == (3, True, 2)


def test_removing_a_work_takes_its_repairs(do, serial):
    work = get(do, serial)
    repair(do, work)
    do("remove", work, "--forever", "--yes")
    assert listing(do("show", get(do, serial)), serial) == [1, 2, 3, 4, 5, 6]


def test_a_repair_from_a_newer_release_is_left_alone(do, context):
    stock = Stock(context, numbered(1, 3))
    bodies = ['{"version": 2}', '{"version": 1, "action": "split"}', "[", "[]"]
    with context.write() as tx:
        intent.put(tx, *(SiteRecord(body, "salt.example", f"repair:{stock.id}", body, 1) for body in bodies))
    repairs.hide(context, stock.id, ["1"])
    repairs.unhide(context, stock.id, ["1"])
    with context.read() as tx:
        assert ({record.body for record in intent.find(tx, SiteRecord)}, do("list")[0]["chapters"]) == ({*bodies}, 3)


def test_a_program_can_repair(context):
    work = Stock(context, numbered(1, 3)).id
    with serialist.open_library() as library:
        before = library.show(work)
        library.hide_chapters(work, 1)
        library.rename_chapter(work, 2, "Mine")
        library.move_chapter(work, 3, after=0)
        shown = [(each.title, each.hidden) for each in library.show(work).chapters]
        assert shown == [("Chapter 3", False), ("Chapter 1", True), ("Mine", False)]
        library.move_chapter(work, 1, after=None)
        library.rename_chapter(work, "Mine", None)
        library.unhide_chapters(work, 1)
        assert library.show(work) == before
