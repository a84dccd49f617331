"""Writing a book never destroys the only copy of anything, and makes no needless second one."""

import json
import shutil
import threading
import zipfile
from pathlib import Path

import pytest

import serialist
from serialist.library.export.export import write_book
from serialist.library.opening import open_context
from serialist.library.reading import places
from serialist.library.works import corrections
from serialist.model.exports import FORMATS
from serialist.model.intent import Note
from serialist.store import intent
from tests.books.samples import bitmap
from tests.end_to_end.formats.conftest import release, thawed  # noqa: F401
from tests.support.other_programs import entries, names, rewrite
from tests.support.site import Epub, Serial, epub_text, markers_in, picture
from tests.support.stocked_library import Stock, numbered


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Switches the commands to another library."""
    return lambda name="other": monkeypatch.setenv("SERIALIST_HOME", str(tmp_path / name))


def got(cli, *arguments):
    done = cli(*arguments, "--json")
    assert done.status == 0, done.err
    [result] = done.json["works"]
    assert all(warning in done.err for warning in result["warnings"])
    return Path(result["file"]), result["warnings"]


def illustrated(context, count, **naming):
    stock = Stock(context, **naming)
    for n in range(1, count + 1):
        stock.add(
            f"<p>Text {n} of {stock.base}.</p><p>{stock.image(f'{n}.png', bitmap('PNG', (n + 9, len(stock.base))))}</p>"
        )
    return stock


@pytest.mark.parametrize("output", [(), ("-o", "book.epub")], ids=["folder", "named"])
def test_a_fresh_library_keeps_the_book_of_a_site_that_has_shrunk(cli, site, elsewhere, output):
    serial = Serial(site, 12)
    first, _ = got(cli, "get", serial.url(1), *output)
    whole = first.read_bytes()
    serial.remove(*range(4, 13))
    elsewhere()
    second, [warning] = got(cli, "get", serial.url(1), *output)
    kept = Path("book (earlier).epub") if output else first
    assert (kept.read_bytes(), second == first) == (whole, bool(output))
    assert "9 chapters" in warning and kept.name in warning and second.name in warning
    serial.add()
    assert got(cli, "update") == got(cli, "get", serial.url(1), *output) == (second, [])
    assert (markers_in(epub_text(second)), len(names())) == (serial.markers(), 2)


def test_a_fresh_library_replaces_a_book_that_it_has_all_of(cli, site, elsewhere):
    serial = Serial(site, 4)
    first, _ = got(cli, "get", serial.url(1))
    serial.add(2)
    elsewhere()
    assert got(cli, "get", serial.url(3)) == (first, [])
    serial.edit(2)
    elsewhere("third")
    assert "1 chapter " in got(cli, "get", serial.url(3))[1][0]


def test_check_after_a_restore_keeps_the_longer_book(cli, site):
    serial = Serial(site, 3)
    book, _ = got(cli, "get", serial.url(1))
    cli("backup", "saved/a.db")
    serial.add(3)
    cli("update")
    cli("restore", "saved/a.db", "--yes")
    checked = cli("check", "--json")
    assert markers_in(epub_text(book)) == serial.markers()
    assert (checked.status, len(names()), "3 chapters" in checked.json["warnings"][0]) == (0, 2, True)
    assert cli("check", "--json").json["warnings"] == []


def test_two_libraries_share_a_books_folder(cli, site, elsewhere, monkeypatch, tmp_path):
    monkeypatch.setenv("SERIALIST_BOOKS_FOLDER", str(tmp_path / "books"))
    serial = Serial(site, 5)
    for name in ("one", "two"):
        elsewhere(name)
        cli("get", serial.url(1), "-o", f"{name}.epub")
    for name in ("one", "two"):
        serial.add()
        elsewhere(name)
        assert got(cli, "update")[1] == []
    [shared] = (tmp_path / "books").iterdir()
    elsewhere("one")
    edited = cli("edit", serial.title, "--author", "Someone", "--json")
    assert markers_in(epub_text(shared)) == serial.markers()
    assert len(names("books")) == 2 and edited.json["warnings"][0] in edited.err


def test_the_api_says_when_both_are_kept(site, tmp_path):
    serial = Serial(site, 5)
    with serialist.open_library(tmp_path / "one") as library:
        library.get(serial.url(1), output="a.epub")
        library.export(serial.title, "a.txt")
    serial.remove(4, 5)
    with serialist.open_library(tmp_path / "two") as library:
        assert "a (earlier).epub" in library.get(serial.url(1), output="a.epub").warnings[0]
        with pytest.warns(serialist.SerialistWarning, match=r"a \(earlier\).txt"):
            assert len(library.export(serial.title, "a.txt").warnings) == 1


def test_ordinary_edits_make_no_duplicates(cli, site, tmp_path, monkeypatch):
    monkeypatch.setenv("SERIALIST_BOOKS_FOLDER", str(tmp_path / "books"))
    serial = Serial(site, 4)
    serial[2].paragraphs.append(f'<img src="{site.put("/map.png", picture(), content_type="image/png")}" alt="Map">')
    serial[3].paragraphs.insert(3, '<span class="aside">Only words that the reader will come to drop.</span>')
    serial.publish()
    work = cli("get", serial.url(1), "-o", "out/a.epub", "--json").json["works"][0]["work"]
    for number, kind in enumerate(("JPEG", "WEBP")):
        Path(f"{number}.pic").write_bytes(bitmap(kind))
    serial.edit(1)
    for command in (
        ["update", "--recheck"],
        ["revert", work, "1"],
        ["chapter", "rename", work, "3", "One"],
        ["chapter", "rename", work, "3", "Another"],
        ["chapter", "hide", work, "2"],
        ["edit", work, "--title", "Salt", "--cover", "1.pic"],
        ["edit", work, "--author", "Someone", "--cover", "0.pic"],
        ["override", site.host, "--drop", ".aside"],
        ["reextract"],
        ["check"],
    ):
        for done in (cli(*command), *(cli("export", work, "-o", f"out/b.{kind}") for kind in ("epub", "md"))):
            assert (done.status, "kept as" in done.err) == (0, False), (command, done.err)
        assert (names("out"), len(names("books"))) == (["a.epub", "b.epub", "b.md"], 1), command
    assert "come to drop" not in epub_text("out/a.epub") and len(Epub("out/a.epub").images()) == 1


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_replaced_only_by_a_library_that_has_all_of_it(cli, tmp_path, elsewhere, kind):
    for name, count in (("long", 4), ("longer", 5), ("short", 2)):
        with open_context(tmp_path / name) as context:
            stock = illustrated(context, count)
            if name == "longer":
                stock.edit(1, "<p>Rewritten.</p>")
                stock.add(None)
    for name, options in (("long", ["--eink"]), ("longer", []), ("longer", ["--chapters", "2"]), ("long", [])):
        elsewhere(name)
        cli("chapter", "hide", "salt", "3")
        cli("export", "salt", "-o", f"a.{kind}", *options)
        assert names() == [f"a.{kind}"], (name, options)
    longest = Path(f"a.{kind}").read_bytes()
    elsewhere("short")
    done = cli("export", "salt", "-o", f"a.{kind}", "--json")
    assert (done.status, done.json["warnings"][0] in done.err) == (0, True)
    assert Path(f"a (earlier).{kind}").read_bytes() == longest


@pytest.mark.parametrize(
    ("kind", "added"), [("html", "<!-- Mine -->"), ("md", "\n## Mine\n"), ("txt", "\nhttps://mine.example/link\n")]
)
def test_words_that_the_reader_added_are_kept(cli, context, kind, added):
    Stock(context, numbered(1, 2))
    path = Path(cli("export", "salt", "--format", kind, "--json").json["files"][0])
    path.write_text(mine := path.read_text() + added)
    for _ in range(2):
        assert cli("export", "salt", "--format", kind, "--json").json["warnings"]
    assert (path.read_text(), len(names())) == (mine, 2)


def test_a_comic_archive_carries_added_files_and_is_kept_for_added_details(cli, context):
    stock = illustrated(context, 2)
    cli("export", "salt", "-o", "a.cbz")
    with zipfile.ZipFile("a.cbz", "a") as archive:
        archive.writestr("notes.txt", "Mine.")
    for n in (3, 4):
        stock.add(stock.image(f"more{n}.png", bitmap("PNG", (n, n))))
        cli("export", "salt", "-o", "a.cbz")
    assert (names(), entries("a.cbz")["notes.txt"], len(entries("a.cbz"))) == (["a.cbz"], b"Mine.", 6)
    comment = zipfile.ZipFile("a.cbz").comment
    rewrite("a.cbz", {"ComicInfo.xml": lambda text: text.replace("<Pages>", "<Genre>Sea</Genre><Pages>")})
    with zipfile.ZipFile("a.cbz", "a") as archive:
        archive.comment = comment
    cli("export", "salt", "-o", "a.cbz")
    assert b"Genre" in entries("a (earlier).cbz")["ComicInfo.xml"]


def test_parts_are_replaced_as_they_shift_and_kept_when_they_have_more(cli, context, tmp_path, elsewhere):
    bodies = [f"<p>Text {n}. {f'{n} word ' * 2500}</p>" for n in range(6)]
    Stock(context, bodies)
    for size in ("60KB", "50KB", "80KB"):
        assert cli("export", "salt", "--split", size, "-o", "a.txt", "--json").json["warnings"] == []
    before = {name: Path(name).read_bytes() for name in names()}
    with open_context(tmp_path / "other") as other:
        Stock(other, bodies[:1])
    elsewhere()
    assert cli("export", "salt", "--split", "80KB", "-o", "a.txt", "--json").json["warnings"]
    assert {name: Path(name).read_bytes() for name in before} == before


@pytest.mark.parametrize("kind", ["epub", "txt"])
@pytest.mark.parametrize("fate", ["stays", "is in the trash", "is deleted"])
def test_another_works_book_is_replaced_only_while_that_work_is_on_the_shelf(cli, context, kind, fate):
    salt = illustrated(context, 2)
    illustrated(context, 1, title="Other", name="another")
    cli("export", "salt", "-o", f"a.{kind}")
    if fate != "stays":
        assert cli("remove", salt.id, "--yes", *["--forever"] * (fate == "is deleted")).status == 0
    assert cli("export", "other", "-o", f"a.{kind}").status == 0
    assert len(names()) == (1 if fate == "stays" else 2)


@pytest.mark.parametrize(
    "command", [["export", "salt"], ["export", "salt", "--notes"], ["demo"], ["rules", "export", "a.example"]]
)
def test_a_named_file_that_is_not_ours_is_renamed(cli, context, command):
    places.add_note(context, Stock(context, numbered(1, 1)).url(1), "A note.")
    cli("override", "a.example", "--drop", ".plug")
    for number in range(2):
        Path("thesis").write_text(f"Draft {number}")
        done = cli(*command, "-o", "thesis", "--json")
        assert (done.status, "(earlier)" in done.out, "(earlier)" in done.err) == (0, True, True)
    assert cli(*command, "-o", "thesis").status == 0
    assert [Path(name).read_text() for name in names()[1:]] == ["Draft 0", "Draft 1"]


def test_exported_notes_follow_edits_and_outlive_deletion(cli, context):
    stock = Stock(context, numbered(1, 2))
    for number in (1, 2):
        places.add_note(context, stock.url(number), f"Thought {number}.")
    cli("export", "salt", "--notes")
    with context.write() as tx:
        [second] = [note for note in intent.find(tx, Note) if "2" in note.text]
    places.edit_note(context, second.id, "Reworded.")
    cli("export", "salt", "--notes")
    [name] = names()
    with context.write() as tx:
        intent.drop(tx, intent.one(tx, Note, second.id))
    assert cli("export", "salt", "--notes", "--json").json["warnings"]
    assert "Reworded." in Path(name).read_text()


def test_exported_rules_follow_edits_and_another_librarys_are_kept(cli, elsewhere):
    for selector in (".one", ".two"):
        cli("override", "a.example", "--drop", selector)
        cli("rules", "export", "a.example", "-o", "rules.json")
    assert names() == ["rules.json"]
    elsewhere()
    cli("override", "b.example", "--drop", ".three")
    cli("rules", "export", "b.example", "-o", "rules.json")
    assert json.loads(Path("rules (earlier).json").read_text())["sites"][0]["host"] == "a.example"


@pytest.mark.parametrize("is_named", [False, True])
def test_an_export_without_images_does_not_strip_the_kept_book_for_good(cli, site, is_named):
    serial = Serial(site, 3)
    serial[2].paragraphs.append(f'<img src="{site.put("/map.png", picture(), content_type="image/png")}">')
    serial.publish()
    book, _ = got(cli, "get", serial.url(1))
    for _ in range(2):
        [bare] = cli("export", serial.title, "--no-images", *(["-o", book] * is_named), "--json").json["files"]
    assert picture() not in Path(bare).read_bytes()
    assert is_named or picture() in book.read_bytes()
    cli("update")
    assert (picture() in book.read_bytes(), len(names())) == (True, 1 if is_named else 2)


@pytest.mark.parametrize("is_one_work", [False, True])
def test_simultaneous_books_with_one_title(context, tmp_path, monkeypatch, is_one_work):
    """Each writer waits, with its name chosen and its book written, until the other is as far."""
    with open_context(tmp_path / "other") as other:
        stocks = [
            Stock(context, numbered(1, 1)),
            Stock(other, numbered(1, 1 + (not is_one_work)), name="salt" if is_one_work else "b"),
        ]
        barrier, waited, copymode = threading.Barrier(2, timeout=20), set(), shutil.copymode

        def meet(*paths):
            if threading.get_ident() not in waited:
                waited.add(threading.get_ident())
                barrier.wait()
                if threading.current_thread() is threads[1]:
                    threads[0].join()
            copymode(*paths)

        monkeypatch.setattr(shutil, "copymode", meet)
        threads = [
            threading.Thread(target=write_book, args=(each.context, each.id, None), kwargs={"is_folder": True})
            for each in stocks
        ]
        for thread in reversed(threads):
            thread.start()
        for thread in threads:
            thread.join()
    assert sorted(len(Epub(name).documents) for name in names()) == ([3] if is_one_work else [3, 4])


def test_a_cover_that_the_library_lacks_is_carried_over(context, tmp_path):
    stock = Stock(context, numbered(1, 2))
    corrections.correct(context, stock.id, cover=bitmap("JPEG"))
    path = write_book(context, stock.id, None, is_folder=True)
    with open_context(tmp_path / "other") as other:
        assert write_book(other, Stock(other, numbered(1, 3)).id, None, is_folder=True) == path
    assert Epub(path).images()[0][1] == bitmap("JPEG")


def test_what_the_first_release_exported_is_replaced_with_no_duplicates(thawed):  # noqa: F811
    """`released_exports.zip` is what 0.1.0 exported from the library that tests/end_to_end/formats has."""
    library = thawed("library")
    shutil.unpack_archive(Path(__file__).with_name("released_exports.zip"), "out")
    before = {name: Path("out", name).read_bytes() for name in names("out")}
    for command in (["revert", "ferry", "2"], ["chapter", "hide", "ferry", "5"], ["edit", "ferry", "--author", "Me"]):
        assert library.run(*command).status == 0
    library.run("chapter", "rename", "ferry", "1", "First")
    for options in (*(["--format", kind] for kind in FORMATS if kind != "kepub"), ["--notes"]):
        assert library.run("export", "ferry", "-o", "out/", *options, "--json").json["warnings"] == [], options
    assert names("out") == list(before) and len(before) == 6
    assert sum(Path("out", name).read_bytes() != data for name, data in before.items()) >= 5
    assert [name for name in names() if name.endswith(".epub")] == ["kept.epub"]
