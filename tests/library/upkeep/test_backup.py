import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path

import pytest

from serialist.library.export.export import export
from serialist.library.opening import open_context
from serialist.library.reading import places, shelf
from serialist.library.reading.search import search
from serialist.library.upkeep.backup import backup, restore
from serialist.model.exports import FORMATS, ExportOptions
from serialist.store.archive import blobs
from serialist.store.tables import web
from serialist.store.tables import works as tables
from tests.books.samples import bitmap
from tests.support.site import Serial, epub_text, markers_in, picture
from tests.support.stocked_library import Stock, numbered


def illustrated(context):
    stock = Stock(context, numbered(1, 3))
    stock.add(stock.image("a.webp", bitmap("WEBP")), None)
    places.add_note(context, stock.url(2), "A clue.")
    return stock


def every_book(context, folder):
    return [export(context, "salt", folder / f"a.{kind}", ExportOptions()).files[0].read_bytes() for kind in FORMATS]


def test_a_restored_backup_exports_the_same_bytes(any_context, tmp_path, monkeypatch):
    illustrated(any_context)
    saved = backup(any_context).file
    monkeypatch.delenv("SERIALIST_DATABASE_URL", raising=False)
    assert restore(saved, pytest.fail, tmp_path / "new").earlier is None
    with open_context(tmp_path / "new") as restored:
        assert every_book(restored, tmp_path / "after") == every_book(any_context, tmp_path / "before")
        assert [hit.kind for hit in search(restored, "clue")] == ["note"]


def test_restoring_over_a_live_library_asks_and_keeps_what_it_replaces(cli, any_context):
    stock = illustrated(any_context)
    assert cli("backup", "saved.db").status == 0
    stock.add(*numbered(6, 6))
    assert len(search(any_context, "text")) == 4
    assert cli("restore", "saved.db").status == 2
    earlier = cli("restore", "saved.db", "--yes", "--json").json["earlier"]
    assert len(search(any_context, "text")) == 3
    Stock(any_context, numbered(1, 1), "Other", "other")
    assert cli("restore", earlier, "--yes", "--json").json["chapters"] == 5


def test_a_backup_is_one_moment_of_a_library_that_is_being_written(context, tmp_path):
    stock, done = Stock(context, numbered(1, 2)), threading.Event()

    def write_pairs():
        while stock.count < 400 and not done.is_set():
            stock.add(*numbered(1, 2))

    writer = threading.Thread(target=write_pairs)
    writer.start()
    saved = backup(context)
    done.set()
    writer.join()
    restored = restore(saved.file, pytest.fail, tmp_path / "new")
    assert (restored.chapters, restored.chapters % 2, restored.damage) == (saved.chapters, 0, ())


def test_a_backup_is_private_and_holds_no_login(context):
    with context.write() as tx:
        tx.sql.execute(web.web_sessions.insert(), {"digest": "telltale", "subject": "me", "expires": 1})
    saved = backup(context).file
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert b"telltale" not in saved.read_bytes()


@pytest.mark.parametrize("fault", ["cut", "empty", "text", "foreign", "newer", "absent"])
def test_an_unusable_backup_changes_nothing(cli, context, home, fault):
    illustrated(context)
    path = backup(context).file
    if fault in ("foreign", "newer"):
        with closing(sqlite3.connect(path)) as database, database:
            newer = "UPDATE serialist_version SET version_num = '9999'"
            database.execute(newer if fault == "newer" else "DROP TABLE serialist_version")
    elif fault == "absent":
        path.unlink()
    else:
        path.write_bytes({"cut": path.read_bytes()[:-5000], "empty": b"", "text": b"hello" * 9}[fault])
    result = cli("restore", path, "--yes")
    assert (result.status, path.name in result.err) == (2, True), result.err
    assert shelf.entry(context, "salt").chapters == 4
    assert not list(home.glob("*restor*"))


def test_a_damaged_library_is_named_by_check_and_can_be_restored(cli, home):
    with open_context(home) as context:
        illustrated(context)
        saved = backup(context).file
    data = (home / "library.db").read_bytes()
    (home / "library.db").write_bytes(data[: len(data) // 2] + b"\xff" * (len(data) // 2))
    result = cli("check")
    assert (result.status, "damaged" in result.err) == (1, True), result.err
    assert Path(cli("restore", saved, "--yes", "--json").json["earlier"]).stat().st_size == len(data)
    assert cli("check").status == 0


def test_check_mends_a_text_from_its_page_and_has_an_image_fetched_again(cli, any_context, site):
    serial = Serial(site, 3)
    serial[2].paragraphs.insert(2, f'<img src="{site.put("/map.png", picture(), content_type="image/png")}">')
    serial.publish()
    book = Path(cli("get", serial.url(1), "--json").json["works"][0]["file"])
    assert cli("check", "--json").json == {"works": 1, "chapters": 3, "mended": [], "damaged": [], "warnings": []}
    with any_context.write() as tx:
        tx.sql.execute(tables.versions.update().values(html=blobs.pack(b"<p>rot</p>")))
        tx.sql.execute(tables.blobs.update().where(tables.blobs.c.hash == blobs.hash_of(picture())).values(data=b"rot"))
    result = cli("check", "--json")
    assert result.status == 3
    assert [item["url"] for item in result.json["mended"]] == serial.urls()
    assert [item["part"] for item in result.json["damaged"]] == ["image"]
    assert cli("update").status == cli("check").status == 0
    assert markers_in(epub_text(book)) == serial.markers()
    assert picture() in book.read_bytes()
