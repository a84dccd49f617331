"""A damaged or emptied library is named, and harms no backup or book."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

import serialist
from serialist.library.opening import open_context
from serialist.library.reading.shelf import open_chapter
from serialist.store.archive import blobs
from serialist.store.tables import works as tables
from tests.books.samples import bitmap
from tests.support.other_programs import names
from tests.support.site import Epub, Serial, picture
from tests.support.stocked_library import Stock, numbered


@pytest.fixture
def nightly(cli, home):
    with open_context(home) as context:
        Stock(context, numbered(1, 3))
    assert cli("backup", "nightly.db").status == 0
    return Path("nightly.db").read_bytes()


def flip_a_byte(home):
    """In a frame with no checksum, as the first release stored them."""
    packed = zstandard.compress(b"<p>Text 2.</p>").replace(b"Text", b"Tent")
    with closing(sqlite3.connect(home / "library.db")) as database, database:
        database.execute("UPDATE versions SET html = ? WHERE chapter_pk = 2", [packed])


@pytest.mark.parametrize("size", [0, 1, 4096, None], ids=["0", "1", "4096", "deleted"])
def test_a_library_that_was_cut_is_refused_and_nothing_is_touched(cli, home, nightly, size):
    library = home / "library.db"
    library.unlink() if size is None else os.truncate(library, size)
    commands = [["check"], ["backup", "nightly.db"], ["backup"], *[["list"]] * (size is not None)]
    for command in commands:
        done = cli(*command)
        assert (done.status, "restore" in done.err) == (1, True), command
    assert (names(), Path("nightly.db").read_bytes()) == (["nightly.db"], nightly)
    assert (library.stat().st_size if library.exists() else None) == size
    assert cli("restore", "nightly.db", *["--yes"] * (size == 4096), "--json").json["chapters"] == 3
    assert cli("check").status == 0


def test_a_library_that_began_again_does_not_replace_the_backup(cli, home, nightly):
    (home / "library.db").unlink()
    assert cli("list").status == 0
    assert (cli("backup", "nightly.db").status, Path("nightly.db").read_bytes()) == (1, nightly)
    with open_context(home) as context:
        Stock(context, numbered(1, 1), "Other", "other")
    assert "(earlier)" in cli("backup", "nightly.db", "--json").json["warnings"][0]
    assert cli("backup", "nightly.db").status == 0
    assert (len(names()), Path("nightly (earlier).db").read_bytes()) == (2, nightly)


def test_damaged_text_is_backed_up_only_when_asked_and_beside_the_whole_backup(cli, home, nightly):
    flip_a_byte(home)
    done = cli("backup", "nightly.db")
    assert (done.status, "damaged" in done.err, Path("nightly.db").read_bytes()) == (1, True, nightly)
    assert cli("backup", "nightly.db", "--even-if-damaged").status == 0
    assert Path("nightly (earlier).db").read_bytes() == nightly


@pytest.mark.parametrize("kind", ["book", "text", "library", "database"])
def test_a_backup_replaces_only_a_backup(cli, nightly, tmp_path, kind):
    path = tmp_path / "other/library.db" if kind == "library" else Path("book.epub")
    if kind == "book":
        cli("export", "salt", "-o", path)
    elif kind == "text":
        path.write_text("mine")
    elif kind == "library":
        open_context(path.parent).close()
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE works (id)")
    before = path.read_bytes()
    done = cli("backup", path)
    assert (done.status, "not a backup" in done.err, path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("kind", ["epub", "html", "md", "txt"])
def test_a_flipped_byte_is_a_named_gap(cli, home, nightly, kind):
    flip_a_byte(home)
    done = cli("export", "salt", "-o", f"a.{kind}", "--json")
    text = Epub("a.epub").text if kind == "epub" else Path(f"a.{kind}").read_text()
    assert (done.status, "Tent" in text, "Text 3." in text) == (3, False, True)
    assert [(gap["url"][-2:], "damaged" in gap["reason"]) for gap in done.json["missing"]] == [("/2", True)]


def test_a_flipped_byte_is_not_shown_to_the_reader(home, nightly):
    flip_a_byte(home)
    with open_context(home) as context, pytest.raises(serialist.StorageError, match="damaged"):
        open_chapter(context, "salt", "2")


def test_a_book_with_the_only_whole_copy_of_a_text_is_kept(cli, home, nightly):
    cli("export", "salt", "-o", "a.txt")
    flip_a_byte(home)
    for _ in range(2):
        assert cli("export", "salt", "-o", "a.txt").status == 3
    assert "Text 2." in Path("a (earlier).txt").read_text() and len(names()) == 3


def test_an_image_that_is_no_longer_what_was_stored_is_left_out_and_named(cli, context):
    stock = Stock(context)
    stock.add(stock.image("a.png", bitmap("PNG")))
    with context.write() as tx:
        tx.sql.execute(tables.blobs.update().values(data=blobs.pack(bitmap("PNG", (9, 9)))))
    assert len(cli("export", "salt", "--json").json["missing_images"]) == 1


def test_the_kept_book_keeps_an_image_that_is_damaged_here_and_gone_from_the_site(cli, context, site):
    serial, url = Serial(site, 3), site.put("/map.png", picture(), content_type="image/png")
    serial[2].paragraphs.insert(2, f'<img src="{url}">')
    serial.publish()
    book = Path(cli("get", serial.url(1), "--json").json["works"][0]["file"])
    with context.write() as tx:
        tx.sql.execute(tables.blobs.update().where(tables.blobs.c.hash == blobs.hash_of(picture())).values(data=b"rot"))
    site.remove("/map.png")
    assert cli("check").status == 3
    assert "1 picture" in cli("update").err
    assert picture() in book.read_bytes()


def test_the_apis_export_names_its_gaps(context, home):
    stock = Stock(context, ['<p>Text. <img src="https://salt.example/lost.png"/></p>', None])
    with serialist.open_library(home) as library, pytest.warns(UserWarning, match="2 gaps.*for patrons"):
        path = library.export("salt", "a.epub")
    assert (path, [gap.url for gap in path.missing]) == (
        Path.cwd() / "a.epub",
        [stock.url(2), f"{stock.base}/lost.png"],
    )


KILLED_RESTORE = """
import os, sys
from serialist.cli.main import run
from serialist.store import snapshot
snapshot.replace_all = lambda *_: (print(flush=True), sys.stdin.read(), os._exit(9))
run(["restore", "nightly.db", "--yes"])
"""


def test_a_killed_restores_folder_goes_with_the_next_command_and_a_running_ones_stays(cli, home, nightly):
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_RESTORE], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        assert cli("list").status == 0 and list(home.glob("restoring-*"))
    assert child.returncode == 9
    assert cli("list").status == 0 and not list(home.glob("restoring-*"))
